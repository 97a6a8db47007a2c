//! How busy the bot was during a call, and whether the rig kept up.

use audio::{Millis, Span};

use super::{CallEvidence, TurnEvidence};
use crate::recording::{Entry, Event, Recording};

#[derive(Debug, Clone, PartialEq)]
pub struct CallLoad {
    /// When it was dialled, itself included.
    pub calls: usize,
    pub turns: Vec<TurnLoad>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TurnLoad {
    /// Halfway through the wait for the reply.
    pub at: Millis,
    pub calls: usize,
    /// The rig's longest hold-up from the start of the turn to the start of the reply.
    pub rig_late: Millis,
}

impl CallLoad {
    pub fn of(recording: &Recording, evidence: &CallEvidence) -> Self {
        let count = |entry: &Entry| match entry.event {
            Event::InProgress { calls } => Some((entry.at, calls)),
            _ => None,
        };
        let calls_at = |time: Millis| {
            let counted = recording.entries.iter().filter_map(count).take_while(|(at, _)| *at <= time).last();
            counted.map_or(1, |(_, calls)| calls)
        };
        let turn = |turn: &TurnEvidence| {
            let answered = turn.timing.reply_start.unwrap_or(turn.window.end);
            let at = (turn.timing.caller_end + answered) / 2.0;
            let rig_late = recording.longest_hold_up(Span::new(turn.window.start, answered));
            TurnLoad { at, calls: calls_at(at), rig_late }
        };
        Self { calls: calls_at(Millis::ZERO), turns: evidence.turns.iter().map(turn).collect() }
    }
}
