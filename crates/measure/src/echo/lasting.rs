//! Tells an echo from a similar sound. Two utterances of one voice can match in a vowel as closely as an echo does,
//! and a bot may well speak with its caller's synthesised voice. Only an echo matches from beginning to end.

use std::f64::consts::TAU;
use std::ops::Range;

use audio::{Complex, Track, mean_power};
use base::Result;
use itertools::Itertools;

use super::delay::{Correlator, Delay};
use crate::activity::frames::padded;

/// 128 ms.
const SNIPPET: usize = 2048;
/// The snippets that one long syllable can fill.
const SYLLABLE: usize = 3;
/// In standard deviations of chance. It is low, since leaving out the best snippets puts chance well under zero.
const LEAST_MATCH: f32 = 1.2;

/// Whether the `pieces` of `played` still match `heard` at this delay when their best moments are left out.
pub(crate) fn holds(played: &Track, heard: &Track, pieces: &[Range<usize>], delay: &Delay) -> Result<bool> {
    let mut correlator = Correlator::new(SNIPPET);
    let mut snippets = Vec::new();
    for start in pieces.iter().flat_map(|piece| (piece.start..piece.end.saturating_sub(SNIPPET / 2)).step_by(SNIPPET)) {
        let lag = delay.lag_at((start + SNIPPET / 2) as f64);
        let [own, other] = [(played, 0.0), (heard, lag.round())]
            .map(|(track, lag)| padded(track, start as isize + lag as isize, SNIPPET));
        let own = own?;
        let rotation = |bin: usize| Complex::cis((TAU * (lag - lag.round()) * bin as f64 / SNIPPET as f64) as f32);
        let phases = correlator.phases(&own, &other?).map(|(bin, phase)| (phase * rotation(bin)).re).collect_vec();
        snippets.push((mean_power(&own), phases.iter().sum::<f32>() / (phases.len() as f32 / 2.0).sqrt()));
    }
    let loudest = snippets.iter().map(|(power, _)| *power).fold(0.0, f32::max);
    // A path may invert the signal's polarity.
    let sign = snippets.iter().map(|(_, strength)| strength).sum::<f32>().signum();
    let sounding = snippets.iter().filter(|(power, _)| *power > loudest / 1000.0);
    let mut matches = sounding.map(|(_, strength)| sign * strength).sorted_by(f32::total_cmp).collect_vec();
    matches.truncate(matches.len() - SYLLABLE.min(matches.len() / 2));
    Ok(matches.iter().sum::<f32>() > LEAST_MATCH * (matches.len() as f32).sqrt())
}
