//! What the bot told of one turn.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::protocol::telemetry::{Report, Stage};
use crate::recording::{Entry, Event};
use crate::time::{Millis, Span};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Telemetry {
    pub heard: Option<String>,
    pub intent: Option<String>,
    pub meant_to_say: Option<String>,
    /// How long each stage took, the last time that it ran before the reply.
    #[serde(rename = "stages_ms")]
    pub stages: BTreeMap<Stage, Millis>,
}

impl Telemetry {
    /// From the events that arrived within `window`.
    pub fn within(entries: &[Entry], window: Span) -> Self {
        let mut telemetry = Self::default();
        let append = |whole: &mut Option<String>, part: &str| {
            *whole = Some(whole.take().map_or(part.into(), |before| format!("{before} {part}")));
        };
        for entry in entries.iter().filter(|entry| window.contains(entry.at)) {
            let Event::Telemetry { telemetry: event } = &entry.event else { continue };
            match &event.report {
                Report::Heard { text } => append(&mut telemetry.heard, text),
                Report::Reply { text } => append(&mut telemetry.meant_to_say, text),
                Report::Understood { intent, .. } => telemetry.intent = intent.clone(),
                Report::Stage { stage, span } => drop(telemetry.stages.insert(*stage, span.duration())),
                _ => {}
            }
        }
        telemetry
    }

    pub fn is_empty(&self) -> bool {
        self.heard.is_none() && self.intent.is_none() && self.meant_to_say.is_none() && self.stages.is_empty()
    }
}
