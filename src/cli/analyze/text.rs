//! Analysed calls as terminal text.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use analysis::evidence::{RecordedTurn, Remark};
use audio::{Millis, Span};
use format::evidence::TurnTiming;
use itertools::Itertools;
use judge::{Outcome, Results, Verdict};
use report::{counted, printable, terminal};

use super::Analysis;
use super::figures::Figures;

const WORST_SHOWN: usize = 5;
/// A shorter pause in a reply is only one between sentences.
const LONG_PAUSE: Millis = Millis(2000.0);
/// The width of the columns before a turn's words.
const INDENT: usize = 35;

pub(super) fn call(path: &Path, Analysis { channels, call, .. }: &Analysis) -> String {
    let mut lines = vec![format!("{} ({:.1} s)", path.display(), call.duration_ms.seconds())];
    lines.extend(channels.iter().map(|channels| format!("  {channels}")));
    if let Some(echo) = call.echo {
        lines.push(format!("  echo of the caller, cancelled: {} late at {}", echo.delay, echo.level));
    }
    if let Some(Remark { span, text }) = &call.greeting {
        let text = text.as_deref().unwrap_or_default();
        lines.push(format!("  greeting from {:.2} to {:.2} s  {text}", span.start.seconds(), span.end.seconds()));
    }
    let heading = "  turn   caller (s)       latency";
    lines.push(if call.turns.is_empty() { "  the caller takes no turn" } else { heading }.into());
    for (index, turn) in call.turns.iter().enumerate() {
        let timing = &turn.timing;
        let until = call.turns.get(index + 1).map_or(call.duration_ms, |next| next.timing.caller_start);
        let is_within = |remark: &&Remark| Span::new(timing.caller_start, until).contains(remark.span.start);
        let back_channels = call.back_channels.iter().filter(is_within).map(back_channel);
        let handoff = call.handoff.iter().filter(is_within).map(|_| "the bot passes the call on".into());
        let notes = notes(turn).into_iter().map(|note| format!("! {note}"));
        let mut rows = words(turn, until).into_iter().chain(back_channels).chain(handoff).chain(notes);
        let caller = format!("{:.2}–{:.2}", timing.caller_start.seconds(), timing.caller_end.seconds());
        let latency = timing.latency.map_or("–".into(), |latency| latency.to_string());
        lines.push(format!("  {:>4}   {caller:<15} {latency:>8}  {}", index + 1, rows.next().unwrap_or_default()));
        lines.extend(rows.map(|row| format!("{:INDENT$}{row}", "")));
    }
    lines.extend(waits(&Figures::of(call)));
    lines.iter().map(|line| line.trim_end()).join("\n") + "\n"
}

fn words(RecordedTurn { timing, caller_text, reply, .. }: &RecordedTurn, until: Millis) -> Vec<String> {
    let silence = (until - timing.caller_end).seconds();
    let reply = match (reply, timing.reply(), timing.no_reply_due) {
        (Some(reply), ..) => format!("bot: {}", reply.text),
        (_, Some(span), _) => format!("a reply of {:.1} s", span.duration().seconds()),
        (.., Some(because)) => format!("{because} ({silence:.1} s later)"),
        _ => format!("! no reply in {silence:.1} s"),
    };
    caller_text.iter().map(|text| format!("caller: {text}")).chain([reply]).collect()
}

fn back_channel(Remark { span, text }: &Remark) -> String {
    let text = text.as_ref().filter(|text| !text.is_empty()).map_or(String::new(), |text| format!(": {text}"));
    format!("back-channel at {:.2} s{text}", span.start.seconds())
}

fn notes(turn: &RecordedTurn) -> Vec<String> {
    let timing @ TurnTiming { caller_end, reply_start, .. } = &turn.timing;
    let early_sound = timing.first_sound.filter(|&sound| reply_start.is_none_or(|start| start - sound > Millis(100.0)));
    let notes = [
        timing.caveat.map(|caveat| format!("not counted: {caveat}")),
        timing.barge_in.map(|barge_in| format!("the caller broke in, and the bot spoke on for {}", barge_in.stop)),
        timing.cut_off.then(|| format!("the bot cut the caller off, with {} of talk-over", timing.talk_over)),
        early_sound.map(|sound| format!("a sound that is not speech after {}", sound - *caller_end)),
        turn.filler.as_ref().map(|_| match (turn.answer_latency_ms, timing.no_reply_due) {
            (Some(wait), _) => format!("a filler first; the answer after {wait}"),
            (None, Some(because)) => format!("a filler, and then {because}"),
            (None, None) => "a filler, and no answer".into(),
        }),
    ];
    let pauses = timing.dead_air.iter().filter(|pause| pause.duration() >= LONG_PAUSE);
    let dead_air = |pause: &Span| format!("{} of dead air at {:.2} s", pause.duration(), pause.start.seconds());
    notes.into_iter().flatten().chain(pauses.map(dead_air)).collect()
}

fn waits(figures: &Figures) -> impl Iterator<Item = String> + use<> {
    let answer = figures.answer().filter(|_| figures.fillers > 0);
    let answer =
        answer.map(|answer| format!("  answer  {answer}, with a filler in {}", counted(figures.fillers, "turn")));
    figures.latency().map(|latency| format!("  latency {latency}")).into_iter().chain(answer)
}

/// The calls together, and those with the most unanswered turns and the longest waits.
pub(super) fn pooled(mut calls: Vec<(PathBuf, Figures)>) -> String {
    let mut all = Figures::default();
    calls.iter().for_each(|(_, figures)| all.pool(figures));
    let (count, turns) = (counted(calls.len(), "call"), counted(all.turns, "turn"));
    let mut lines = vec![format!("{count}, {turns}: {} unanswered, {} not counted", all.unanswered, all.doubtful)];
    lines.extend(waits(&all));
    calls.sort_by_key(|(_, figures)| Reverse((figures.unanswered, figures.longest_wait().map(Millis::to_duration))));
    lines.push("Worst first:".into());
    for (path, figures) in calls.iter().take(WORST_SHOWN) {
        let unanswered = (figures.unanswered > 0).then(|| counted(figures.unanswered, "unanswered turn"));
        let wait = figures.longest_wait().map_or("no wait was timed".into(), |wait| format!("a wait of {wait}"));
        lines.push(format!("  {}: {}", path.display(), unanswered.into_iter().chain([wait]).join(", ")));
    }
    lines.join("\n")
}

/// The first calls that did not pass, with the checks that stood in the way.
pub(super) fn worst(results: &Results) -> String {
    let mut lines = Vec::new();
    for call in results.calls.iter().filter(|call| call.verdict != Verdict::Pass).take(WORST_SHOWN) {
        lines.push(format!("{}  {}", terminal::verdict(call.verdict), call.case));
        lines.extend(call.rig_fault.iter().map(|reason| format!("  {}", printable(reason))));
        let outcome = if call.verdict == Verdict::Fail { Outcome::Fail } else { Outcome::Inconclusive };
        let of_turns = (1..).zip(&call.turns).map(|(number, turn)| (format!("turn {number}: "), &turn.checks));
        for (place, checks) in [(String::new(), &call.checks)].into_iter().chain(of_turns) {
            let against = checks.iter().filter(|check| check.outcome == outcome);
            lines.extend(against.map(|check| format!("  {place}{}: {}", check.name, printable(&check.reason))));
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
