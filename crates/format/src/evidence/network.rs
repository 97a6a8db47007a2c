//! How a call's packets travelled.

use audio::{Millis, Span};
use serde::{Deserialize, Serialize};

use crate::recording::{Entry, Event, Quality};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Network {
    #[serde(flatten)]
    pub quality: Quality,
    /// From dialling, or from beginning to wait for a call.
    pub(crate) answered_after_ms: Option<Millis>,
    pub holds: Vec<Span>,
    /// The telephone keys that the bot pressed.
    pub keys_received: String,
}

impl Network {
    /// `None` on a line without RTP.
    pub fn of(entries: &[Entry]) -> Option<Self> {
        let (_, quality) = qualities(entries).last()?;
        let mut network = Self { quality: quality.clone(), ..Self::default() };
        let end = entries.iter().map(|entry| entry.at).fold(Millis::ZERO, Millis::max);
        for entry in entries {
            match (&entry.event, network.holds.last_mut()) {
                (Event::Answered, _) => network.answered_after_ms = Some(entry.at),
                (Event::Held, _) => network.holds.push(Span::new(entry.at, end)),
                (Event::Resumed, Some(hold)) => hold.end = entry.at,
                (Event::Key { key }, _) => network.keys_received.push(*key),
                _ => {}
            }
        }
        Some(network)
    }
}

pub fn qualities(entries: &[Entry]) -> impl Iterator<Item = (Millis, &Quality)> {
    entries.iter().filter_map(|entry| match &entry.event {
        Event::Network(quality) => Some((entry.at, quality)),
        _ => None,
    })
}
