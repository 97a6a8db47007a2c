//! Finds the caller's turns in a call that the rig did not conduct, by following who has the floor.

use audio::{Millis, Span};
use format::evidence::{TimingCaveat, TurnTiming};
use format::recording::NoReplyDue;

use super::turn::{BACK_CHANNEL, Prompt, TOLERATED_OVERLAP, extent, remarks, spoken_within, stop_of};
use crate::activity::Speech;

/// A caller who is silent this long was waiting for a reply, even if none came.
const WAITING: Millis = Millis(3000.0);
/// A shorter pause is the caller's own, unless the bot fills it with more than a back-channel.
const HESITATION: Millis = Millis(900.0);
/// The longest that a word or two take: "Okay", "Got it".
pub const SHORT_REMARK: Millis = Millis(1200.0);
/// After this much silence the bot has failed to reply. A caller who goes on sooner may only have paused.
const OVERDUE: Millis = Millis(5000.0);
/// The same at the end of a recording, which runs on until somebody hangs up.
const OVERDUE_AT_THE_END: Millis = Millis(10_000.0);

/// The caller's remarks, shorter than `longest`, that begin over the bot's speech and that nothing comes of: the bot
/// talks on, or it was a false start. A word in a silence of the bot's is an answer, however short.
pub(super) fn back_channels(caller: &[Speech], bot: &[Speech], longest: Millis) -> Vec<Span> {
    let [said, heard] = [caller, bot].map(|speech| remarks(speech).map(|(span, _)| span).collect::<Vec<_>>());
    let is_back_channel = |&(index, own): &(usize, &Span)| {
        let (earlier, later) = heard.split_at(heard.partition_point(|remark| remark.start < own.start));
        let Some(under) = earlier.last().filter(|remark| remark.end > own.start) else { return false };
        let starts_again = said.get(index + 1).is_some_and(|next| {
            next.start - own.end < WAITING && later.first().is_none_or(|reply| reply.start > next.start)
        });
        own.duration() < longest && (under.end > own.end + BACK_CHANNEL || starts_again)
    };
    said.iter().enumerate().filter(is_back_channel).map(|(_, span)| *span).collect()
}

pub(super) fn prompts<'a>(caller: &'a [Speech], bot: &[Speech]) -> Vec<Prompt<'a>> {
    let same_turn = |earlier: &Speech, later: &Speech| {
        let pause = Span::new(earlier.span.end, later.span.start);
        let filled = spoken_within(bot, pause);
        match pause.duration() {
            length if length >= WAITING => false,
            length if length >= HESITATION => filled < Millis(100.0) && !answers(bot, earlier.span, pause),
            _ => filled < BACK_CHANNEL,
        }
    };
    caller.chunk_by(same_turn).filter_map(|speech| Some(Prompt { span: extent(speech)?, speech })).collect()
}

/// Whether the bot began to speak during `said` and went on to its very end.
fn answers(bot: &[Speech], said: Span, pause: Span) -> bool {
    bot.iter().any(|speech| said.contains(speech.span.start) && speech.span.end > pause.start - Millis(200.0))
}

/// Marks the turns that hold no wait, and those whose silence proves nothing. The recording stops at `end`.
pub(super) fn qualify(turns: &mut [TurnTiming], end: Millis) {
    for index in 0..turns.len() {
        let next = turns.get(index + 1).map(|next| next.caller_start);
        let turn = &mut turns[index];
        let silence = next.unwrap_or(end) - stop_of(turn).map_or(turn.caller_end, |stop| stop.at.max(turn.caller_end));
        turn.no_reply_due = excuse(silence, next.is_none()).filter(|_| turn.reply_start.is_none());
        if is_talked_through(turn) {
            turn.caveat = Some(TimingCaveat::TalkedThrough);
        }
    }
}

/// Why so much silence from a bot that owes an answer proves nothing, if so.
pub fn excuse(silence: Millis, ends_recording: bool) -> Option<NoReplyDue> {
    match ends_recording {
        true => (silence < OVERDUE_AT_THE_END).then_some(NoReplyDue::RecordingEnds),
        false => (silence < OVERDUE).then_some(NoReplyDue::CallerGoesOn),
    }
}

/// Whether the bot spoke on well past the caller's end, so that the caller did not spend the latency waiting.
pub fn is_talked_through(turn: &TurnTiming) -> bool {
    stop_of(turn).is_some_and(|stop| stop.at > turn.caller_end + BACK_CHANNEL)
}

/// Whether the caller began over the bot's speech, or the bot went on too soon to be answering.
pub fn overlaps_bot(turn: &TurnTiming) -> bool {
    turn.barge_in.is_some() || turn.latency.is_some_and(|latency| latency < TOLERATED_OVERLAP)
}
