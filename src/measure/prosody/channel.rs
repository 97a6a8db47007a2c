//! The kind of line that speech came over, as far as its sound shows.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Frame;
use crate::measure::percentiles::quantile;

/// Even speech without a hiss in it has treble within this many decibels of the band below.
const FAINTEST_TREBLE: f32 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    PhoneBand,
    WideBand,
}

impl Display for Channel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::PhoneBand => "phone-band",
            Self::WideBand => "wide-band",
        })
    }
}

pub fn of(frames: &[Frame]) -> Option<Channel> {
    let loud = |band: fn(&Frame) -> f32| quantile(frames.iter().filter(|frame| frame.sounding).map(band), 0.9);
    let missing = loud(|frame| frame.presence.0)? - loud(|frame| frame.treble.0)?;
    Some(if missing > FAINTEST_TREBLE { Channel::PhoneBand } else { Channel::WideBand })
}
