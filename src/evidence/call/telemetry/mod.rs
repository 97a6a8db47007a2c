//! What the bot told of each turn, on the recording's clock.

mod clock;
pub mod spoken;
#[cfg(test)]
mod tests;
mod waterfall;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use waterfall::Waterfall;

use crate::protocol::telemetry::{Report, Stage, ToolCall, Understood};
use crate::recording::{Entry, Event};
use crate::target::Insight;
use crate::text::is_chinese_character;
use crate::time::{Millis, Span};
use clock::{Delivery, Placed};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Telemetry {
    pub heard: Option<String>,
    pub understood: Option<Understood>,
    pub tool_calls: Vec<ToolCall>,
    /// How many of them came after the caller had given a standing answer.
    pub later_tool_calls: usize,
    pub meant_to_say: Option<String>,
    /// The errors that the bot reported, by stage.
    pub failures: BTreeMap<Stage, String>,
    /// The stages that gave any sign of having done their work.
    pub finished: BTreeSet<Stage>,
    pub waterfall: Option<Waterfall>,
}

/// Something that the caller said, and what became of it.
#[derive(Debug, Clone, Copy)]
pub struct Prompt {
    /// Until the caller's next sound.
    pub window: Span,
    pub caller_end: Millis,
    pub reply_start: Option<Millis>,
    pub barges_in: bool,
}

/// A call's events, from each way in which they came.
pub struct CallTelemetry {
    sources: [Placed; 2],
    prompts: Vec<Prompt>,
}

impl CallTelemetry {
    pub fn place(entries: &[Entry], prompts: Vec<Prompt>) -> Self {
        let (mut prompt, mut batched) = (Vec::new(), Vec::new());
        for entry in entries {
            match &entry.event {
                Event::Telemetry { telemetry } => prompt.push((entry.at, telemetry)),
                Event::Exported { telemetry } => batched.push((entry.at, telemetry)),
                _ => {}
            }
        }
        let sources = [(prompt, Delivery::Prompt), (batched, Delivery::Batched)];
        Self { sources: sources.map(|(events, delivery)| clock::place(&events, delivery, &prompts)), prompts }
    }

    /// Whether events had to be left out, since several calls' fit this one equally well.
    pub fn is_ambiguous(&self) -> bool {
        self.sources.iter().any(|source| source.is_ambiguous)
    }

    /// What the bot reported of its state and tools anywhere in the call, or said that it would.
    pub fn insights(&self) -> BTreeSet<Insight> {
        let of_report = |report: &Report| match report {
            Report::Shows { insights } => insights.clone(),
            Report::Understood(understood) => understood.insights().collect(),
            Report::ToolCall(_) => vec![Insight::Tools],
            _ => Vec::new(),
        };
        self.sources.iter().flat_map(|source| &source.events).flat_map(|(_, report)| of_report(report)).collect()
    }

    /// `window` runs from the start of the turn's own prompt to the end of any standing answers. `latency` is what the
    /// caller waited.
    pub fn of_turn(&self, window: Span, latency: Option<Millis>) -> Telemetry {
        let Some(prompt) = self.prompts.iter().find(|prompt| prompt.window.start == window.start) else {
            return Telemetry::default();
        };
        // A bot goes on writing its reply until it notices that it was interrupted.
        let turn_of_speech = |start: Millis| {
            let interruption = self.prompts.iter().find(|prompt| prompt.barges_in && prompt.window.start == start);
            interruption.map_or(start, |prompt| prompt.caller_end - clock::SLACK).max(start)
        };
        let speaking = Span::new(turn_of_speech(window.start), turn_of_speech(window.end));
        let [first, second] = self.sources.each_ref().map(|source| Telemetry {
            waterfall: latency.and_then(|latency| Waterfall::of(source, prompt, latency)),
            ..Telemetry::told(source, prompt.window, speaking, window.end)
        });
        first.or(second)
    }
}

impl Telemetry {
    pub fn is_empty(&self) -> bool {
        self.finished.is_empty() && self.failures.is_empty() && self.tool_calls.is_empty() && self.waterfall.is_none()
    }

    fn told(source: &Placed, hearing: Span, speaking: Span, turn_end: Millis) -> Self {
        let mut told = Self::default();
        for (at, report) in &source.events {
            let window = if matches!(report, Report::Reply { .. } | Report::ToolCall(_)) { speaking } else { hearing };
            if !window.contains(*at) {
                continue;
            }
            told.finished.extend(finishes(report));
            match report.clone() {
                Report::Heard { text } => append(&mut told.heard, &text),
                Report::Reply { text } => append(&mut told.meant_to_say, &text),
                Report::Understood(understood) => told.understood.get_or_insert_default().update(*understood),
                Report::ToolCall(call) => {
                    told.later_tool_calls += usize::from(*at >= hearing.end && hearing.end < turn_end);
                    told.tool_calls.push(*call);
                }
                Report::StageFailed { stage, message } => drop(told.failures.entry(stage).or_insert(message)),
                _ => {}
            }
        }
        told
    }

    /// A bot that reports in two ways says most things twice.
    fn or(mut self, other: Self) -> Self {
        self.finished.extend(other.finished);
        self.failures.extend(other.failures);
        let waterfalls = self.waterfall.into_iter().chain(other.waterfall);
        Self {
            heard: self.heard.or(other.heard),
            understood: self.understood.or(other.understood),
            later_tool_calls: if self.tool_calls.is_empty() { other.later_tool_calls } else { self.later_tool_calls },
            tool_calls: if self.tool_calls.is_empty() { other.tool_calls } else { self.tool_calls },
            meant_to_say: self.meant_to_say.or(other.meant_to_say),
            waterfall: waterfalls.min_by(|a, b| a.unexplained.0.total_cmp(&b.unexplained.0)),
            ..self
        }
    }
}

/// The stage that the report shows to have done its work.
fn finishes(report: &Report) -> Option<Stage> {
    match report {
        Report::Heard { .. } => Some(Stage::Asr),
        Report::Understood(_) => Some(Stage::Nlu),
        Report::Reply { .. } => Some(Stage::Policy),
        Report::Stage { stage, .. } | Report::StageTook { stage, .. } | Report::StageEnded { stage } => Some(*stage),
        Report::ToolCall(_) | Report::Shows { .. } | Report::StageStarted { .. } | Report::StageFailed { .. } => None,
    }
}

fn append(whole: &mut Option<String>, part: &str) {
    let (whole, part) = (whole.get_or_insert_default(), part.trim());
    if !whole.is_empty() && !part.is_empty() && !part.starts_with(is_chinese_character) {
        whole.push(' ');
    }
    whole.push_str(part);
}
