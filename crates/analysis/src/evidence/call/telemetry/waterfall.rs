//! Shares the caller's wait out among the bot's stages. No moment is counted twice.

use std::collections::{BTreeMap, BTreeSet};

use audio::{Millis, Span};
use format::evidence::Waterfall;
use format::telemetry::{Report, Stage};

use super::Prompt;
use super::clock::{CLOCK_TOLERANCE, Placed};

/// Stages that start this close together were opened together.
const TOGETHER: Millis = Millis(20.0);

/// `latency` is less than the wait on the tracks by the rig's own delay. `None` if no stage was timed.
pub(super) fn of(source: &Placed, prompt: &Prompt, latency: Millis) -> Option<Waterfall> {
    let wait = Span::new(prompt.caller_end, prompt.reply_start?);
    let events: Vec<&(Millis, Report)> = source.events.iter().filter(|(at, _)| prompt.window.contains(*at)).collect();
    let durations = durations(&events, wait);
    let mut spans = spans(&events, &durations, wait);
    if latency <= Millis::ZERO || (spans.is_empty() && durations.is_empty()) {
        return None;
    }
    end_where_the_next_begins(&mut spans, wait);
    let mut stages = shares(&spans, wait);
    let inferred = if source.is_anchored { edges(&spans, &durations, wait) } else { Vec::new() };
    stages.extend(inferred.iter().copied());
    for (stage, duration) in durations {
        let room = (wait.duration() - stages.values().copied().sum()).max(Millis::ZERO);
        stages.entry(stage).or_insert(duration.min(room));
    }
    // The rig's own delay lies at the two ends of the wait.
    let mut excess = stages.values().copied().sum::<Millis>() - latency;
    for stage in [Stage::Playback, Stage::Mic, Stage::Tts, Stage::Asr, Stage::Policy, Stage::Nlu] {
        if let Some(time) = stages.get_mut(&stage).filter(|_| excess > Millis::ZERO) {
            let taken = excess.min(*time);
            (*time, excess) = (*time - taken, excess - taken);
        }
    }
    let inferred = inferred.into_iter().map(|(stage, _)| stage).collect();
    Some(Waterfall { stages, inferred, unexplained: (-excess).max(Millis::ZERO) })
}

/// Of a recogniser the last run counts, of a synthesiser the first, and of a language model all before the reply.
fn durations(events: &[&(Millis, Report)], wait: Span) -> BTreeMap<Stage, Millis> {
    let mut durations = BTreeMap::new();
    for (at, report) in events.iter().filter(|(at, _)| *at >= wait.start - CLOCK_TOLERANCE) {
        let Report::StageTook { stage, duration } = *report else { continue };
        let duration = duration.max(Millis::ZERO);
        match durations.get_mut(&stage) {
            None => drop(durations.insert(stage, duration)),
            Some(_) if *at > wait.end || stage > Stage::Policy => {}
            Some(total) if stage == Stage::Policy => *total += duration,
            Some(last) => *last = duration,
        }
    }
    durations
}

/// The runs that could have held up the reply.
fn spans(events: &[&(Millis, Report)], durations: &BTreeMap<Stage, Millis>, wait: Span) -> Vec<(Stage, Span)> {
    let (mut spans, mut started): (Vec<(Stage, Span)>, BTreeMap<Stage, Millis>) = Default::default();
    for (at, report) in events {
        match *report {
            Report::Stage { stage, span } => spans.push((stage, Span::new(span.start.min(span.end), span.end))),
            Report::StageStarted { stage } => drop(started.entry(stage).or_insert(*at)),
            Report::StageEnded { stage } => {
                let is_first = !spans.iter().any(|(other, span)| *other == stage && span.end > wait.start);
                let after_previous = || {
                    // Otherwise it would be charged for a stage that says nothing. Many bots have no NLU.
                    let is_previous = |other: Stage| {
                        other as u8 + 1 == stage as u8 || (stage == Stage::Policy && other == Stage::Asr)
                    };
                    let ends = spans.iter().filter(|(other, _)| is_previous(*other)).map(|(_, span)| span.end);
                    ends.reduce(Millis::max).or((stage == Stage::Mic).then_some(wait.start))
                };
                let implied = || durations.get(&stage).map(|duration| *at - *duration).or_else(after_previous);
                let start = started.remove(&stage).or_else(|| is_first.then(implied)?);
                spans.extend(start.map(|start| (stage, Span::new(start.min(*at), *at))));
            }
            _ => {}
        }
    }
    // A stage that streams may be done before the caller is. Speech that was ready by then is the last reply's.
    spans.retain(|(stage, span)| span.start <= wait.end && (span.end >= wait.start || *stage < Stage::Tts));
    spans
}

/// A language model writes on while its first words are spoken, but holds up the reply only until then. The same goes
/// for any stage that is still running when the reply is heard.
fn end_where_the_next_begins(spans: &mut [(Stage, Span)], wait: Span) {
    let mut starts: BTreeMap<Stage, Millis> = BTreeMap::new();
    for (stage, span) in spans.iter().filter(|(_, span)| span.end >= wait.start) {
        starts.entry(*stage).and_modify(|start| *start = start.min(span.start)).or_insert(span.start);
    }
    for (stage, span) in spans.iter_mut().filter(|(stage, span)| *stage == Stage::Policy || span.end > wait.end) {
        let later = starts.iter().filter(|(other, start)| *other > stage && **start > span.start + TOGETHER);
        span.end = later.map(|(_, start)| *start).fold(span.end, Millis::min);
    }
}

/// Where stages overlap, the time is the earlier one's, since the later cannot finish without it.
fn shares(spans: &[(Stage, Span)], wait: Span) -> BTreeMap<Stage, Millis> {
    let mut within: Vec<(Stage, Span)> =
        spans.iter().filter_map(|(stage, span)| Some((*stage, span.overlap(wait)?))).collect();
    within.sort_by(|a, b| a.1.start.0.total_cmp(&b.1.start.0));
    let covered_up_to = |last: Stage| {
        let cover = |(total, reached): (Millis, Millis), (_, span): &(Stage, Span)| {
            (total + (span.end - span.start.max(reached)).max(Millis::ZERO), reached.max(span.end))
        };
        within.iter().filter(|(stage, _)| *stage <= last).fold((Millis::ZERO, wait.start), cover).0
    };
    let stages: BTreeSet<Stage> = spans.iter().map(|(stage, _)| *stage).collect();
    let mut before = Millis::ZERO;
    let share = |stage| {
        let covered = covered_up_to(stage);
        (stage, covered - std::mem::replace(&mut before, covered))
    };
    stages.into_iter().map(share).collect()
}

/// The wait before the recogniser began and after the audio was ready, where the bot did not time those itself.
fn edges(spans: &[(Stage, Span)], durations: &BTreeMap<Stage, Millis>, wait: Span) -> Vec<(Stage, Millis)> {
    let has_span = |wanted| spans.iter().any(|(stage, _)| *stage == wanted);
    let has = |wanted| durations.contains_key(&wanted) || has_span(wanted);
    let first_start = spans.iter().map(|(_, span)| span.start).fold(wait.end, Millis::min);
    let last_end = spans.iter().map(|(_, span)| span.end).fold(wait.start, Millis::max);
    let mic = (has_span(Stage::Asr) && !has(Stage::Mic) && first_start > wait.start + TOGETHER)
        .then_some((Stage::Mic, first_start - wait.start));
    let playback = (has_span(Stage::Tts) && !has(Stage::Playback))
        .then_some((Stage::Playback, (wait.end - last_end).max(Millis::ZERO)));
    mic.into_iter().chain(playback).collect()
}
