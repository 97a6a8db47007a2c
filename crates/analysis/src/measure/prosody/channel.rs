//! The kind of line that speech came over, as far as its sound shows.

use audio::quantile;
use format::evidence::Channel;

use super::Frame;

/// Even speech without a hiss in it has treble within this many decibels of the band below.
const FAINTEST_TREBLE: f32 = 30.0;

pub(crate) fn of(frames: &[Frame]) -> Option<Channel> {
    let loud = |band: fn(&Frame) -> f32| quantile(frames.iter().filter(|frame| frame.sounding).map(band), 0.9);
    let missing = loud(|frame| frame.presence.0)? - loud(|frame| frame.treble.0)?;
    Some(if missing > FAINTEST_TREBLE { Channel::PhoneBand } else { Channel::WideBand })
}
