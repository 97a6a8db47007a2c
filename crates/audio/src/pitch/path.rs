//! Chooses a candidate, or none, in each frame, by the Viterbi algorithm. Costs are in units of candidate strength.

use std::ops::Range;

use super::candidates::{Candidate, Frame, MOST_CANDIDATES};
use crate::quantile;

const UNVOICED: usize = MOST_CANDIDATES;
const STATES: usize = MOST_CANDIDATES + 1;

/// Low enough for a man's voice in a room, and above what noise sustains.
pub const VOICING_THRESHOLD: f32 = 0.31;
/// The threshold rises for frames this many decibels below the loudest one nearby: hum, breaths, a room's tail.
const QUIET_DECIBELS: f32 = 22.0;
const COST_PER_QUIET_DECIBEL: f32 = 0.03;
const COST_PER_OCTAVE_JUMPED: f32 = 1.1;
const COST_OF_VOICING_CHANGE: f32 = 0.3;
/// A voice moves freely within these octaves of its usual pitch; beyond, a weak candidate is probably an error.
const FREE_OCTAVES: Range<f32> = -0.6..0.7;
const COST_PER_OCTAVE_STRAYED: f32 = 0.5;

/// The loudest level and the usual pitch are taken anew for each block of frames, from [`NEARBY`] frames each way.
const BLOCK: usize = 25;
const NEARBY: usize = 150;

/// A first pass finds the speaker's usual pitch, and the second prefers to stay near it.
/// A frame is voiced from a strength of about `threshold`.
pub(crate) fn likeliest(frames: &[Frame], threshold: f32) -> Vec<Option<Candidate>> {
    let loudest = by_block(frames, |nearby| nearby.iter().map(|frame| frame.level.0).fold(f32::MIN, f32::max));
    let first = search(frames, &loudest, &vec![None; loudest.len()], threshold);
    let usual = by_block(&first, |nearby| quantile(nearby.iter().flatten().map(|chosen| chosen.octaves), 0.5));
    search(frames, &loudest, &usual, threshold)
}

fn by_block<T, U>(values: &[T], summarise: impl Fn(&[T]) -> U) -> Vec<U> {
    let nearby = |start: usize| start.saturating_sub(NEARBY)..(start + BLOCK + NEARBY).min(values.len());
    (0..values.len()).step_by(BLOCK).map(|start| summarise(&values[nearby(start)])).collect()
}

fn search(frames: &[Frame], loudest: &[f32], usual: &[Option<f32>], threshold: f32) -> Vec<Option<Candidate>> {
    let mut scores = [0f32; STATES];
    let mut origins: Vec<[u8; STATES]> = Vec::with_capacity(frames.len());
    for (index, frame) in frames.iter().enumerate() {
        let previous = &frames[index.saturating_sub(1)];
        let arrivals: [(usize, f32); STATES] = std::array::from_fn(|to| {
            best(std::array::from_fn(|from| {
                scores[from] - cost_of_moving(previous.candidates.get(from), frame.candidates.get(to))
            }))
        });
        let quietness = (loudest[index / BLOCK] - frame.level.0 - QUIET_DECIBELS).max(0.0);
        scores = std::array::from_fn(|state| {
            let merit = match state {
                UNVOICED => threshold + COST_PER_QUIET_DECIBEL * quietness,
                _ => merit_of(frame.candidates[state], usual[index / BLOCK]),
            };
            // Counting from the unvoiced state keeps the sums small, and so precise, over hours.
            arrivals[state].1 - arrivals[UNVOICED].1 + merit
        });
        origins.push(arrivals.map(|(from, _)| from as u8));
    }
    let mut state = best(scores).0;
    let mut path = vec![None; frames.len()];
    for index in (0..frames.len()).rev() {
        path[index] = frames[index].candidates.get(state).copied();
        state = usize::from(origins[index][state]);
    }
    path
}

fn best(scores: [f32; STATES]) -> (usize, f32) {
    scores.into_iter().enumerate().fold((UNVOICED, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
}

fn cost_of_moving(from: Option<&Candidate>, to: Option<&Candidate>) -> f32 {
    match (from, to) {
        (Some(from), Some(to)) => COST_PER_OCTAVE_JUMPED * (from.octaves - to.octaves).abs(),
        (None, None) => 0.0,
        _ => COST_OF_VOICING_CHANGE,
    }
}

fn merit_of(candidate: Candidate, usual: Option<f32>) -> f32 {
    let offset = usual.map_or(0.0, |usual| candidate.octaves - usual);
    let strayed = (offset - offset.clamp(FREE_OCTAVES.start, FREE_OCTAVES.end)).abs();
    // A clearly periodic leap upwards is emphasis, and must not be folded down an octave.
    let weakness = if offset > 0.0 { (3.0 * (0.9 - candidate.strength)).clamp(0.0, 1.0) } else { 1.0 };
    candidate.strength - COST_PER_OCTAVE_STRAYED * strayed * weakness
}
