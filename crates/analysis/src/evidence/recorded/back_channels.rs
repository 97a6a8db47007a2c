//! Which of the caller's remarks ask nothing of the bot, by the words of both sides.

use audio::{Millis, Span};
use base::Result;
use format::evidence::{TimingCaveat, TurnTiming};
use language::Language;
use language::turn_words::{Promise, agrees_to_wait, invites_caller, is_acknowledgement, is_notice, punctuated};

use super::CallersWords;
use crate::evidence::Transcriber;
use crate::evidence::turns::{promise_in, said_in};
use measure::Timeline;
use measure::timing::{BACK_CHANNEL, overlaps_bot};

/// "Sure, take your time" and "Hello? Are you still there?" are shorter. More is a turn, even while the caller is on hold.
const LONGEST: Millis = Millis(4000.0);
/// The end of the bot's remark that shows how it leaves the caller.
const LAST_WORDS: Millis = Millis(6000.0);

/// How the bot left the caller.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Lead {
    /// On a holding phrase, or a notice that the greeting will follow.
    Hold,
    /// On words that may be its last: "Let me cancel that."
    LoosePromise,
    Question,
    Statement,
}

/// In order. The shortest are told by their timing, since whisper makes any word of a murmur.
pub(super) fn find(timeline: &Timeline, words: &mut CallersWords, transcriber: &mut Transcriber) -> Result<Vec<Span>> {
    let (mut found, language) = (timeline.back_channels(BACK_CHANNEL), words.language);
    let mut last_turn: Option<Span> = None;
    for turn in timeline.turns_without(&found) {
        // What the bot said before the last turn is answered already.
        let is_fresh = |remark: &Span| last_turn.is_none_or(|last| remark.end > last.end);
        let remark = timeline.remark_before(&turn).filter(is_fresh);
        let said = turn.caller_span();
        let mut is_found = false;
        if let Some(remark) = remark.filter(|_| said.duration() <= LONGEST) {
            let span = Span::new(remark.start.max(remark.end - LAST_WORDS), remark.end);
            let heard = said_in(transcriber, timeline.bot_alone(), span, Some(language))?;
            let promise = promise_in(&heard, timeline.bot_alone(), transcriber)?;
            let lead = Lead::of(&punctuated(&heard.words), promise, last_turn.is_none(), language);
            is_found = is_back_channel(&turn, &words.within(said, transcriber)?, lead, language);
        }
        if is_found {
            found.push(said);
        } else {
            last_turn = Some(said);
        }
    }
    found.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
    Ok(found)
}

impl Lead {
    fn of(text: &str, promise: Option<Promise>, opens_call: bool, language: Language) -> Self {
        match promise {
            Some(Promise::Firm) => Self::Hold,
            _ if opens_call && is_notice(text, language) => Self::Hold,
            _ if invites_caller(text, language) => Self::Question,
            Some(Promise::Loose) => Self::LoosePromise,
            None => Self::Statement,
        }
    }
}

fn is_back_channel(turn: &TurnTiming, said: &str, lead: Lead, language: Language) -> bool {
    let only_acknowledges = said.is_empty() || is_acknowledgement(said, language);
    match lead {
        // The bot owes more whatever the caller says, so the wait goes on.
        Lead::Hold => true,
        Lead::LoosePromise | Lead::Statement if agrees_to_wait(said, language) => true,
        Lead::LoosePromise => only_acknowledges,
        Lead::Question => only_acknowledges && turn.caveat == Some(TimingCaveat::TalkedThrough),
        // Said into a silence, "Okay" may be what the bot was waiting for.
        Lead::Statement => only_acknowledges && (overlaps_bot(turn) || turn.reply_start.is_none()),
    }
}

#[cfg(test)]
mod tests {
    use format::evidence::BargeIn;
    use language::turn_words::promise;

    use super::*;

    #[test]
    fn a_remark_is_a_turn_only_if_the_bot_has_to_answer_it() {
        let latency = Some(Millis(3300.0));
        let after = TurnTiming { latency, reply_start: latency, ..TurnTiming::default() };
        let over = TurnTiming { barge_in: Some(BargeIn { stop: Millis(300.0), yielded: true }), ..after.clone() };
        let through = TurnTiming { caveat: Some(TimingCaveat::TalkedThrough), ..over.clone() };
        for (bot, turn, caller, is_turn) in [
            ("You are booked for Monday.", &over, "Okay.", false),
            ("You are booked for Monday.", &over, "No, Tuesday.", true),
            ("You are booked for Monday.", &after, "Okay.", true),
            ("It is on Monday. Is that right?", &over, "Yes.", true),
            ("It is on Monday. Is that right?", &through, "Uh-huh, got it.", false),
            ("One moment, please.", &after, "Hello? Are you still there?", false),
            ("One mobile, look up your record.", &after, "Okay. I'll wait.", false),
            ("Let me cancel that for you.", &after, "Okay, thanks.", false),
            ("Let me cancel that for you.", &after, "No, keep it.", true),
            ("This call may be recorded.", &after, "Hello?", false),
            ("已经为您预约了周一。", &over, "嗯，好的。", false),
        ] {
            let language = Language::ENGLISH;
            let lead = Lead::of(bot, promise(bot, language), true, language);
            assert_eq!(is_back_channel(turn, caller, lead, language), !is_turn, "{bot} {caller}");
        }
    }
}
