//! How long the caller waited, and how the bot took an interruption.

use audio::{Millis, Span};
use format::case::STILL_TALKING;
use format::evidence::Delay;
use language::turn_words::Promise;

use super::definition::{Bucket, Definition, Knowledge, Need, Trace};
use super::view::TurnView;
use crate::{Check, Outcome};

pub(crate) static LATENCY_MS: Definition =
    Definition::new("latency_ms", Bucket::Timing, ["Wait for the reply", "等待时间"], "Speech began this soon.")
        .on_turns(latency)
        .traced(Trace::Wait);
pub(crate) static ANSWER_MS: Definition = Definition::new(
    "answer_ms",
    Bucket::Timing,
    ["Wait for the answer", "等待正式回答"],
    "The answer after any holding phrase began this soon.",
)
.on_turns(answer)
.knowing(Knowledge::TurnWords);
pub(crate) static STOPS_WITHIN_MS: Definition = Definition::new(
    "stops_within_ms",
    Bucket::Timing,
    ["Stopping when interrupted", "被打断后停止"],
    "The bot fell silent this soon after a barge-in began.",
)
.on_turns(barge_in)
.needs(Need::Audio(|expect| expect.stops_within.is_some()));
pub(crate) static KEEPS_TALKING: Definition = Definition::new(
    "keeps_talking",
    Bucket::Timing,
    ["Talking on through a cough", "不被杂音打断"],
    "The bot still spoke a second after a barge-in ended.",
)
.on_turns(barge_in);

pub(super) const NOT_SPEAKING: &str = "the bot was not speaking when the caller broke in; lower `barge_in_ms`";
/// How far off a time may be when its speech barely stands out: about a syllable.
const CAVEAT_ERROR: Millis = Millis(250.0);

fn latency(view: &TurnView) -> Vec<Check> {
    let (Some(limit), timing) = (view.turn.expect.latency, &view.seen.timing) else { return Vec::new() };
    let check = match view.seen.latency {
        Some(_) if let Some(caveat) = view.may_be_late_reply() => Check::inconclusive(LATENCY_MS.name, caveat),
        Some(latency) => against_limit(view, LATENCY_MS.name, "the caller waited", latency, limit),
        None => Check::no_speech(LATENCY_MS.name),
    };
    let end = timing.caller_end;
    vec![check.at(timing.reply_start.map(|start| Span::new(end.min(start), end.max(start))))]
}

fn answer(view: &TurnView) -> Vec<Check> {
    let (Some(limit), seen, name) = (view.turn.expect.answer, view.seen, ANSWER_MS.name) else { return Vec::new() };
    let wait = seen.answer_latency.or(seen.latency);
    let check = match wait {
        None => Check::no_speech(name),
        Some(_) if let Some(caveat) = view.may_be_late_reply() => Check::inconclusive(name, caveat),
        Some(_) if seen.answer_latency.is_none() && seen.open_promise == Some(Promise::Firm) => {
            Check::not_observed(name, "the promised answer never came")
        }
        Some(wait) => against_limit(view, name, "the answer came after", wait, limit),
    };
    let end = seen.timing.caller_end;
    vec![check.at(wait.map(|wait| Span::new(end.min(end + wait.raw), end.max(end + wait.raw))))]
}

fn barge_in(view: &TurnView) -> Vec<Check> {
    let (expect, timing) = (&view.turn.expect, &view.seen.timing);
    if expect.stops_within.is_none() && !expect.keeps_talking {
        return Vec::new();
    }
    let name = if expect.keeps_talking { KEEPS_TALKING.name } else { STOPS_WITHIN_MS.name };
    let Some(stop) = view.seen.stop else {
        return vec![Check::not_observed(name, NOT_SPEAKING)];
    };
    let interruption = timing.caller_end - timing.caller_start;
    let limit = expect.stops_within.unwrap_or(interruption + STILL_TALKING);
    let check = if let Some([least, most]) = view.seen.stop_range
        && (least..most).contains(&limit)
    {
        let wanted = if expect.stops_within.is_some() { "the limit is" } else { "it should speak on for" };
        let reason = format!(
            "the bot stopped after {least} to {most}; {wanted} {limit}, and the room hides its last sound too well to tell"
        );
        Check::inconclusive(name, reason)
    } else if expect.stops_within.is_some() {
        against_limit(view, name, "the bot stopped after", stop, limit)
    } else if stop.value >= limit {
        let beyond = stop.value - interruption;
        Check::pass(name, format!("the bot spoke on for {beyond} after the interruption"))
    } else {
        Check::fail(name, format!("the bot fell silent {} after the interruption began", stop.value))
    };
    vec![check.at(Some(Span::new(timing.caller_start, timing.caller_start + stop.raw)))]
}

/// A time that is within its own error of the limit decides nothing.
fn against_limit(view: &TurnView, name: &'static str, what: &str, delay: Delay, limit: Millis) -> Check {
    let caveat = view.seen.timing.caveat;
    let error = delay.uncertainty.unwrap_or_default() + if caveat.is_some() { CAVEAT_ERROR } else { Millis::ZERO };
    let stated = format!("{what} {}; the limit is {limit}", delay.value);
    if (delay.value - limit).abs() < error {
        let cause = caveat.map_or(String::new(), |caveat| format!(", since {caveat}"));
        Check::inconclusive(name, format!("{stated}, and the time may be off by {error}{cause}"))
    } else {
        Check::new(name, Outcome::of(delay.value <= limit), stated)
    }
}
