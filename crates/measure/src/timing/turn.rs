//! The timing of one turn, worked out from the spans in which each side speaks.

use audio::{Decibels, Millis, Span};
use format::evidence::{BargeIn, CutIn, TimingCaveat, TurnTiming};

use super::Stop;
use crate::activity::{Activity, Speech};

/// A pause this long inside a reply is dead air. The bot's speech on both sides of a shorter one is one remark.
pub const DEAD_AIR: Millis = Millis(700.0);
/// A remark shorter than this, made while the other side has the floor, only shows attention: "mm-hm", "嗯".
pub const BACK_CHANNEL: Millis = Millis(600.0);
/// People begin to answer this much before the other's last syllable has died away, and nobody minds.
pub(super) const TOLERATED_OVERLAP: Millis = Millis(200.0);
/// With less room than this over the noise or the echo, a soft first or last sound is hidden.
const LEAST_CLEARANCE: Decibels = Decibels(14.0);

/// The caller's side of a turn.
pub(crate) struct Prompt<'a> {
    pub span: Span,
    pub speech: &'a [Speech],
}

/// The span from the first start to the last end.
pub(crate) fn extent(speech: &[Speech]) -> Option<Span> {
    Some(Span::new(speech.first()?.span.start, speech.last()?.span.end))
}

/// Speech grouped into remarks, which dead air parts.
pub(crate) fn remarks(speech: &[Speech]) -> impl Iterator<Item = (Span, &[Speech])> {
    let groups = speech.chunk_by(|earlier, later| later.span.start - earlier.span.end < DEAD_AIR);
    groups.filter_map(|remark| Some((extent(remark)?, remark)))
}

/// For how long `speech` sounds within `span`.
pub(crate) fn spoken_within(speech: &[Speech], span: Span) -> Millis {
    speech.iter().filter_map(|speech| speech.span.overlap(span)).map(Span::duration).sum()
}

/// The part of `speech` that starts within `span`.
pub(crate) fn starting_within(speech: &[Speech], span: Span) -> &[Speech] {
    let before = |time: Millis| speech.partition_point(|speech| speech.span.start < time);
    &speech[before(span.start)..before(span.end.max(span.start))]
}

/// Speech that starts before `earlier_reply_end` or from `next_turn` on belongs to other turns.
pub(super) fn of(
    prompt: &Prompt,
    earlier_reply_end: Option<Millis>,
    next_turn: Millis,
    activity: &Activity,
    noticed: &[Span],
) -> TurnTiming {
    let bot = &activity.speech[..];
    let caller = prompt.span;
    let stopped = interrupted_until(caller, bot, &activity.stubs);
    let fresh = starting_within(bot, Span::new(earlier_reply_end.or(stopped).unwrap_or(caller.start), next_turn));
    // What the bot says wholly inside the caller's turn is the reply only if nothing follows.
    let remarks: Vec<(Span, &[Speech])> = remarks(fresh).collect();
    let is_aside = |remark: &[Speech]| {
        extent(remark).is_some_and(|span| span.end < caller.end - TOLERATED_OVERLAP && span.duration() < BACK_CHANNEL)
    };
    let outlasting = remarks.iter().find(|(span, _)| span.end > caller.end);
    let first = outlasting.or_else(|| remarks.iter().rfind(|(_, remark)| !is_aside(remark)));
    let reply = first.map_or(&[][..], |(span, _)| starting_within(fresh, Span::new(span.start, next_turn)));
    let whole = extent(reply);
    let sound = noticed.iter().map(|sound| sound.start).find(|&start| Span::new(caller.end, next_turn).contains(start));
    let pauses = reply.windows(2).map(|pair| Span::new(pair[0].span.end, pair[1].span.start));
    let wait = Span::new(caller.end, whole.map_or(next_turn, |reply| reply.start));
    let is_unsure = activity.unsure.iter().any(|sound| wait.contains(sound.start));
    let caller_spoke = !prompt.speech.is_empty();
    let early = |(span, remark): &&(Span, &[Speech])| span.start < caller.end - TOLERATED_OVERLAP && !is_aside(remark);
    let cut_in = remarks.iter().find(early).filter(|_| caller_spoke).map(|&(remark, _)| {
        let pauses = prompt.speech.windows(2).filter(|pair| pair[0].span.end < remark.start);
        let pause = pauses.map(|pair| pair[1].span.start.min(remark.start) - pair[0].span.end).reduce(Millis::max);
        CutIn { remark, pause }
    });
    TurnTiming {
        caller_start: caller.start,
        caller_end: caller.end,
        caller_spoke,
        first_sound: sound.into_iter().chain(whole.map(|reply| reply.start)).reduce(Millis::min),
        reply_start: whole.map(|reply| reply.start),
        reply_end: whole.map(|reply| reply.end),
        latency: whole.map(|reply| reply.start - caller.end),
        reply_spans: reply.iter().map(|speech| speech.span).collect(),
        dead_air: pauses.filter(|pause| pause.duration() >= DEAD_AIR).collect(),
        talk_over: prompt.speech.iter().map(|speech| spoken_within(bot, speech.span)).sum(),
        cut_off: cut_in.is_some(),
        cut_in,
        earlier_reply_end,
        barge_in: stopped.map(|end| BargeIn { stop: end - caller.start, yielded: end < caller.end }),
        caveat: caveat(prompt.speech.last(), reply.first()).or(is_unsure.then_some(TimingCaveat::UnclearSound)),
        no_reply_due: None,
    }
}

/// When the bot, if it was interrupted, was heard to fall silent.
pub fn stop_of(turn: &TurnTiming) -> Option<Stop> {
    turn.barge_in.map(|barge_in| Stop { at: turn.caller_start + barge_in.stop, between: None })
}

/// The end of the first remark that the bot begins too soon to be answering `caller`, or else `None`.
pub(super) fn early_remark_end(caller: Span, next_turn: Millis, bot: &[Speech]) -> Option<Millis> {
    let (remark, _) = remarks(starting_within(bot, Span::new(caller.start, next_turn))).next()?;
    (remark.start < caller.end + TOLERATED_OVERLAP).then_some(remark.end)
}

/// If the bot is in the middle of a remark when the caller starts: when that remark ends.
fn interrupted_until(caller: Span, bot: &[Speech], stubs: &[Span]) -> Option<Millis> {
    /// A bot that goes on this soon has paused for breath or between sentences, not given way.
    const BREATH: Millis = Millis(500.0);
    let (earlier, later) = bot.split_at(bot.partition_point(|speech| speech.span.start < caller.start));
    let mut end = earlier.last()?.span.end;
    for next in later {
        // A bot that had talked through the whole turn is still on its old remark; one that gave way is replying.
        let goes_on = if next.span.start < caller.end {
            next.span.start - end < DEAD_AIR
        } else {
            end >= caller.end && next.span.start - end < BREATH
        };
        if !goes_on {
            break;
        }
        end = next.span.end;
    }
    let resumed =
        stubs.iter().find(|stub| Span::new(end, end + DEAD_AIR).contains(stub.start) && stub.end < caller.end);
    let end = resumed.map_or(end, |stub| stub.end);
    (end > caller.start).then_some(end)
}

fn caveat(caller: Option<&Speech>, reply: Option<&Speech>) -> Option<TimingCaveat> {
    if reply.is_some_and(|reply| reply.over_noise < LEAST_CLEARANCE) {
        Some(TimingCaveat::FaintReply)
    } else if reply.is_some_and(|reply| reply.over_echo < LEAST_CLEARANCE) {
        Some(TimingCaveat::EchoRemains)
    } else {
        caller.filter(|caller| caller.over_noise < LEAST_CLEARANCE).map(|_| TimingCaveat::FaintCaller)
    }
}
