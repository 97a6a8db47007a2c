//! The first moments of words that were cut off, as when a bot gives way just after a pause.

use std::ops::Range;

use audio::Span;

use super::frames::{TICKS_PER_FRAME, runs, span_of_ticks};
use super::scene::Scene;

/// In ticks: how far past speech a stub is sought, the gaps that it may hold, and how long it is.
const REACH: usize = 1000;
const BRIDGE: usize = 20;
const LENGTHS: Range<usize> = 20..200;
const ENDING: usize = 10;
/// As shares of power. Under the speech before it: 28 dB for a stub's edges, and 20 dB for its peak.
const EDGE: f32 = 0.0016;
const FAINTEST: f32 = 0.01;
/// Its ending is at most 6 dB under its mean.
const FAINTEST_ENDING: f32 = 0.25;

/// A stub is the first sound after speech, is about as loud, and ends at full strength, where a knock dies away.
pub(crate) fn find(scene: &Scene, speech: &[Span], tones: &[Span]) -> Vec<Span> {
    let end = scene.frames.ticks.len().min(scene.prominence.len() * TICKS_PER_FRAME);
    let ticks = |span: &Span| span.start.0 as usize..span.end.0 as usize;
    let nexts = speech.iter().skip(1).map(|next| ticks(next).start).chain([end]);
    let after = |(spoken, next): (Range<usize>, usize)| {
        let (peak, pause) = (scene.peak(&spoken), spoken.end..next.min(end).min(spoken.end + REACH));
        let sounds = |tick: usize| {
            scene.power(tick.saturating_sub(2)..tick + 3) >= EDGE * peak && scene.is_loud(tick / TICKS_PER_FRAME)
        };
        let stub = runs(pause.clone(), BRIDGE, sounds).into_iter().find(|run| run.start > pause.start + BRIDGE)?;
        let is_stub = LENGTHS.contains(&stub.len())
            && stub.end + BRIDGE < pause.end
            && scene.peak(&stub) >= FAINTEST * peak
            && scene.power(stub.end - ENDING..stub.end) >= FAINTEST_ENDING * scene.power(stub.clone())
            // What is left of an echo comes in bursts that stop as suddenly.
            && stub.clone().all(|tick| scene.echo_at(tick) <= scene.noise_at(tick));
        is_stub.then(|| span_of_ticks(stub))
    };
    let stubs = speech.iter().map(ticks).zip(nexts).filter_map(after);
    stubs.filter(|&stub| tones.iter().all(|tone| tone.overlap(stub).is_none())).collect()
}
