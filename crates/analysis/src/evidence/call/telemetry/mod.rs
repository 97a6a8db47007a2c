//! What the bot reported about each turn, on the recording's clock.

mod clock;
pub(crate) mod spoken;
#[cfg(test)]
mod tests;
mod waterfall;

use std::collections::BTreeSet;

use audio::{Millis, Span};
use clock::{Delivery, Placed};
use format::evidence::Telemetry;
use format::recording::{Entry, Event};
use format::target::Observable;
use format::telemetry::{Report, Stage};
use language::is_unspaced;

/// Something that the caller said, and what became of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Prompt {
    /// Until the caller's next sound.
    pub window: Span,
    pub caller_end: Millis,
    pub reply_start: Option<Millis>,
    pub(crate) barges_in: bool,
}

/// A call's events, from each way in which they came.
pub(crate) struct CallTelemetry {
    sources: [Placed; 2],
    prompts: Vec<Prompt>,
}

impl CallTelemetry {
    pub(crate) fn place(entries: &[Entry], prompts: Vec<Prompt>) -> Self {
        let (mut immediate, mut batched) = (Vec::new(), Vec::new());
        for entry in entries {
            match &entry.event {
                Event::Telemetry { telemetry } => immediate.push((entry.at, telemetry)),
                Event::Exported { telemetry } => batched.push((entry.at, telemetry)),
                _ => {}
            }
        }
        let sources = [(immediate, Delivery::Immediate), (batched, Delivery::Batched)];
        Self { sources: sources.map(|(events, delivery)| clock::place(&events, delivery, &prompts)), prompts }
    }

    /// Whether events had to be left out, since several calls' fit this one equally well.
    pub(crate) fn is_ambiguous(&self) -> bool {
        self.sources.iter().any(|source| source.is_ambiguous)
    }

    /// What the bot reported of its state and tools anywhere in the call, or said that it would.
    pub(crate) fn observables(&self) -> BTreeSet<Observable> {
        let of_report = |report: &Report| match report {
            Report::Shows { observables } => observables.clone(),
            Report::Understood(understood) => understood.observables().collect(),
            Report::ToolCall(_) => vec![Observable::Tools],
            _ => Vec::new(),
        };
        self.sources.iter().flat_map(|source| &source.events).flat_map(|(_, report)| of_report(report)).collect()
    }

    /// `window` runs from the start of the turn's own prompt to the end of any standing answers. `latency` is what the
    /// caller waited.
    pub(crate) fn of_turn(&self, window: Span, latency: Option<Millis>) -> Telemetry {
        let Some(prompt) = self.prompts.iter().find(|prompt| prompt.window.start == window.start) else {
            return Telemetry::default();
        };
        // A bot goes on writing its reply until it notices that it was interrupted.
        let turn_of_speech = |start: Millis| {
            let interruption = self.prompts.iter().find(|prompt| prompt.barges_in && prompt.window.start == start);
            interruption.map_or(start, |prompt| prompt.caller_end - clock::CLOCK_TOLERANCE).max(start)
        };
        let speaking = Span::new(turn_of_speech(window.start), turn_of_speech(window.end));
        let [first, second] = self.sources.each_ref().map(|source| Telemetry {
            waterfall: latency.and_then(|latency| waterfall::of(source, prompt, latency)),
            ..reported(source, prompt.window, speaking, window.end)
        });
        first.or(second)
    }
}

/// Replies and tool calls count within `speaking`, and all else within `hearing`.
fn reported(source: &Placed, hearing: Span, speaking: Span, turn_end: Millis) -> Telemetry {
    let mut telemetry = Telemetry::default();
    for (at, report) in &source.events {
        let window = if matches!(report, Report::Reply { .. } | Report::ToolCall(_)) { speaking } else { hearing };
        if !window.contains(*at) {
            continue;
        }
        telemetry.finished.extend(finishes(report));
        match report.clone() {
            Report::Heard { text } => append(&mut telemetry.heard, &text),
            Report::Reply { text } => append(&mut telemetry.meant_to_say, &text),
            Report::Understood(understood) => telemetry.understood.get_or_insert_default().update(*understood),
            Report::ToolCall(call) => {
                telemetry.later_tool_calls += usize::from(*at >= hearing.end && hearing.end < turn_end);
                telemetry.tool_calls.push(*call);
            }
            Report::StageFailed { stage, message } => drop(telemetry.failures.entry(stage).or_insert(message)),
            Report::Failed { message } => drop(telemetry.error.get_or_insert(message)),
            _ => {}
        }
    }
    telemetry
}

/// The stage that the report shows to have done its work.
fn finishes(report: &Report) -> Option<Stage> {
    match report {
        Report::Heard { .. } => Some(Stage::Asr),
        Report::Understood(_) => Some(Stage::Nlu),
        Report::Reply { .. } => Some(Stage::Policy),
        Report::Stage { stage, .. } | Report::StageTook { stage, .. } | Report::StageEnded { stage } => Some(*stage),
        Report::ToolCall(_) | Report::Shows { .. } | Report::StageStarted { .. } => None,
        Report::StageFailed { .. } | Report::Failed { .. } => None,
    }
}

fn append(whole: &mut Option<String>, part: &str) {
    let (whole, part) = (whole.get_or_insert_default(), part.trim());
    if !whole.is_empty() && !part.is_empty() && !part.starts_with(is_unspaced) {
        whole.push(' ');
    }
    whole.push_str(part);
}
