//! How agitated a voice sounds, from three marks of raised vocal effort that a change of gain leaves alone:
//! a brighter spectrum, a pitch that moves faster, and a higher pitch.
//!
//! Voices and lines differ in all three, so the score ranks clips of one speaker on one kind of line.

use audio::pitch::FRAME_STEP;
use audio::{Decibels, Hertz, quantile};
use format::evidence::rounded;

use super::Frame;
use crate::logistic;

/// A voice in ordinary conversation, which scores about a third.
const CALM_EFFORT: Decibels = Decibels(-4.0);
const CALM_SEMITONES_PER_SECOND: f32 = 17.0;
const CALM_PITCH: Hertz = Hertz(160.0);
const CALM_LOG_ODDS: f32 = -0.7;

pub(crate) fn score(frames: &[Frame], effort: Decibels, pitch: Hertz) -> Option<f64> {
    let moves = frames.array_windows().filter_map(|[before, after]| Some(after.pitch?.above(before.pitch?).0.abs()));
    let semitones_per_second = quantile(moves, 0.5)? / FRAME_STEP.seconds() as f32;
    let log_odds = CALM_LOG_ODDS
        + (effort.0 - CALM_EFFORT.0) / 6.0
        + (semitones_per_second - CALM_SEMITONES_PER_SECOND) / 20.0
        + pitch.above(CALM_PITCH).0 / 36.0;
    Some(rounded(logistic(log_odds.into())))
}
