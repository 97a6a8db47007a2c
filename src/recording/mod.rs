//! A call as saved: a caller track, a bot track and events.

mod event;

pub use event::{Anchor, Cue, Entry, Event, Side};

use serde::{Deserialize, Serialize};

use crate::time::Rate;

/// What a line declares about itself.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LineInfo {
    pub kind: LineKind,
    pub caller_rate: Rate,
    pub bot_rate: Rate,
    /// Whether the rig also records its own output.
    pub loopback: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    SoundCard,
    Network,
}
