//! Puts a bot's events on the recording's clock. The bot's clock must be steady, and may have any offset.
//!
//! No event arrives before it happens, so the one that came quickest gives the latest that they can all be placed. For
//! events that are sent as they happen, that is the place. Those that came late are moved back to where their stages
//! fall between the ends of the caller's turns and the starts of the replies.

use std::collections::{BTreeSet, HashSet};

use audio::{Millis, Span, median_by};
use format::telemetry::{BotEvent, Report, Stage};

use super::Prompt;

/// How far a bot's idea of the end of the caller's speech may lie before the rig's.
pub(super) const CLOCK_TOLERANCE: Millis = Millis(300.0);
/// The rig looks for events once in a frame of audio, and a sound card's position runs ahead by its buffer.
const ARRIVAL_TOLERANCE: Millis = Millis(100.0);
/// An event that is further than this from the others is on another clock.
const STRAY: Millis = Millis(600_000.0);
const ROUNDING: Millis = Millis(0.05);
/// Bounds the search when a bot floods the rig.
const MOST_TRIALS: usize = 2000;
const MOST_CALLS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Delivery {
    Immediate,
    Batched,
}

#[derive(Default)]
pub(super) struct Placed {
    /// In order, with all their times on the caller track.
    pub events: Vec<(Millis, Report)>,
    /// Whether the events are known to lie here, and not just somewhere within the waits.
    pub(crate) is_anchored: bool,
    pub(crate) is_ambiguous: bool,
    fits: usize,
}

/// An event, and when it arrived.
pub(super) type Arrival<'a> = (Millis, &'a BotEvent);

/// Where the events name several calls, takes the one that fits this recording best.
pub(super) fn place(arrivals: &[Arrival], delivery: Delivery, prompts: &[Prompt]) -> Placed {
    // An exporter may try again, and a bot may write to its log what it sends over the line.
    let mut seen = HashSet::new();
    let is_new = |(_, event): &&Arrival| event.at.is_none_or(|at| seen.insert(format!("{at:?}{:?}", event.report)));
    let in_order = arrivals.iter().filter(|(_, event)| event.call.is_none());
    let in_order = in_order.chain(arrivals.iter().filter(|(_, event)| event.call.is_some()));
    let arrivals: Vec<Arrival> = in_order.filter(is_new).copied().collect();

    let calls: BTreeSet<&String> = arrivals.iter().filter_map(|(_, event)| event.call.as_ref()).collect();
    let of_call = |call: Option<&String>| {
        let own = arrivals.iter().filter(|(_, event)| event.call.is_none() || event.call.as_ref() == call);
        place_call(&own.copied().collect::<Vec<_>>(), delivery, prompts)
    };
    let unnamed = of_call(None);
    let mut rivals: Vec<Placed> = calls.iter().take(MOST_CALLS).map(|call| of_call(Some(call))).collect();
    rivals.sort_by_key(|placed| placed.fits);
    match (rivals.pop(), rivals.last()) {
        (Some(best), Some(second)) if best.fits == second.fits || calls.len() > MOST_CALLS => {
            Placed { is_ambiguous: best.fits > unnamed.fits, ..unnamed }
        }
        (best, _) => best.unwrap_or(unnamed),
    }
}

fn place_call(arrivals: &[Arrival], delivery: Delivery, prompts: &[Prompt]) -> Placed {
    let lag = |(arrival, event): &Arrival| Some(*arrival - stamp(event)?);
    let usual_lag = median(arrivals.iter().filter_map(lag)).unwrap_or_default();
    let is_timed = |arrival: &&Arrival| lag(arrival).is_some_and(|lag| (lag - usual_lag).abs() < STRAY);
    let (timed, untimed): (Vec<&Arrival>, Vec<&Arrival>) = arrivals.iter().partition(is_timed);
    let latest = timed.iter().copied().filter_map(lag).reduce(Millis::min).unwrap_or_default();
    let marks: Vec<Mark> = timed.iter().filter_map(|(_, event)| Mark::of(event, stamp(event)?)).collect();
    let (offset, is_anchored) = offset(&marks, latest, delivery, prompts);

    let by_stamp = timed.iter().filter_map(|(_, event)| Some(shifted(event, stamp(event)?, offset)));
    let by_arrival = untimed.iter().map(|(arrival, event)| {
        let stamp = stamp(event).unwrap_or(*arrival);
        shifted(event, stamp, *arrival - stamp)
    });
    let mut events: Vec<(Millis, Report)> = by_stamp.chain(by_arrival).collect();
    events.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    let unstamped = untimed.iter().filter(|(_, event)| stamp(event).is_none());
    let untimed_marks: Vec<Mark> = unstamped.filter_map(|(at, event)| Mark::of(event, *at)).collect();
    let fits = fits(&marks, offset, prompts).union(&fits(&untimed_marks, Millis::ZERO, prompts)).count();
    Placed { events, is_anchored, is_ambiguous: false, fits }
}

/// The moment that an event speaks of, by the bot's clock.
fn stamp(event: &BotEvent) -> Option<Millis> {
    match event.report {
        Report::Stage { span, .. } => Some(span.end),
        _ => event.at,
    }
}

fn shifted(event: &BotEvent, stamp: Millis, by: Millis) -> (Millis, Report) {
    match event.report.clone() {
        Report::Stage { stage, span } => (stamp + by, Report::Stage { stage, span: span.shifted(by) }),
        report => (stamp + by, report),
    }
}

/// Something that belongs between the end of the caller's speech and the start of the reply.
struct Mark {
    stage: Stage,
    span: Span,
    /// Its start is the end of the caller's speech.
    opens: bool,
}

impl Mark {
    fn of(event: &BotEvent, at: Millis) -> Option<Self> {
        let moment = |at| Span::new(at, at);
        let (stage, span, opens) = match event.report {
            Report::Heard { .. } => (Stage::Asr, moment(at), false),
            // A recogniser may have run all through the speech, and a language model may run on into the reply.
            Report::Stage { stage: Stage::Asr, span } => (Stage::Asr, moment(span.end), false),
            Report::Stage { stage: Stage::Policy, span } => (Stage::Policy, moment(span.start), false),
            Report::Stage { stage, span } => (stage, span, stage == Stage::Mic),
            Report::StageStarted { stage } => (stage, moment(at), stage == Stage::Mic),
            Report::StageEnded { stage } => (stage, moment(at), false),
            _ => return None,
        };
        Some(Self { stage, span, opens })
    }

    fn fits(&self, offset: Millis, prompt: &Prompt) -> bool {
        let (span, end) = (self.span.shifted(offset), prompt.reply_start.unwrap_or(prompt.window.end));
        span.start >= (prompt.caller_end - CLOCK_TOLERANCE).max(prompt.window.start) && span.end <= end + ROUNDING
    }
}

/// Which stages fall into the wait of which prompts.
fn fits(marks: &[Mark], offset: Millis, prompts: &[Prompt]) -> BTreeSet<(usize, Stage)> {
    let fit = |mark: &Mark| {
        let index = prompts.partition_point(|prompt| prompt.window.start <= mark.span.end + offset).checked_sub(1)?;
        mark.fits(offset, &prompts[index]).then_some((index, mark.stage))
    };
    marks.iter().filter_map(fit).collect()
}

/// What to add to the bot's times, and whether that is known or only possible.
fn offset(marks: &[Mark], latest: Millis, delivery: Delivery, prompts: &[Prompt]) -> (Millis, bool) {
    let marks = &marks[..marks.len().min(MOST_TRIALS)];
    let replies = || prompts.iter().filter_map(|prompt| prompt.reply_start);
    let mut trials: Vec<Millis> = marks.iter().flat_map(|mark| replies().map(|start| start - mark.span.end)).collect();
    // A wait with no reply lasts until the caller speaks again.
    let unanswered = || prompts.iter().filter(|prompt| prompt.reply_start.is_none());
    let wait_ends = || unanswered().map(|prompt| prompt.window.end - ROUNDING * 2.0);
    trials.extend(marks.iter().flat_map(|mark| wait_ends().map(|end| end - mark.span.end)));
    trials.retain(|&trial| trial < latest);
    trials.sort_by(|a, b| b.0.total_cmp(&a.0));

    let on_arrival = fits(marks, latest, prompts);
    let (mut best, mut best_fits) = (latest, on_arrival.clone());
    for trial in trials.into_iter().take(MOST_TRIALS) {
        let found = fits(marks, trial, prompts);
        // A log may be buffered. But one event fits anywhere, and a filler is heard before the answer is ready.
        let may_move = delivery == Delivery::Batched || (found.len() > 1 && found.is_superset(&on_arrival));
        if may_move && found.len() > best_fits.len() {
            (best, best_fits) = (trial, found);
        }
    }
    if delivery == Delivery::Immediate && latest - best <= ARRIVAL_TOLERANCE {
        return (best, true);
    }
    // `best` is the latest place that fits. The bot's own idea of when the caller stopped tells how much earlier.
    let excess = |prompt: &Prompt| {
        let own = marks.iter().filter(|mark| mark.opens && mark.fits(best, prompt));
        Some(own.map(|mark| mark.span.start + best).reduce(Millis::min)? - prompt.caller_end)
    };
    median(prompts.iter().filter_map(excess)).map_or((best, false), |excess| (best - excess.max(Millis::ZERO), true))
}

/// Of an even number, the lesser of the middle two.
fn median(times: impl Iterator<Item = Millis>) -> Option<Millis> {
    median_by(times, |time| -time.0)
}
