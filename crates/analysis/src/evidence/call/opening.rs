//! What the bot said before the caller's first turn, and whether its greeting ran into that turn.

use audio::{Millis, Span};
use base::Result;
use format::evidence::{CallEvidence, RigFault, Transcript};
use language::turn_words::{invites_caller, is_greeting, is_notice, may_prompt_greeting, offers_service};

use super::surveyed::Call;
use crate::evidence::turns;

/// `spoken` is the bot's greeting, and its replies to the preamble.
pub(super) fn add(call: &mut Call, evidence: &mut CallEvidence, spoken: &[Option<Span>]) -> Result<()> {
    let (case, track) = (call.case, call.timeline.bot_alone());
    let mut said = Vec::new();
    for (place, span) in spoken.iter().enumerate() {
        let Some(span) = span.filter(|_| place == 0 || !case.expect.greeting.is_empty()) else { continue };
        let transcript = turns::said_in(call.transcriber, track, span, case.language())?;
        if place == 0 {
            evidence.greeting = Some(transcript.text.clone());
        }
        said.push(transcript);
    }
    for wanted in case.expect.greeting.iter() {
        evidence.greeting_phrases.extend(call.listen_for(wanted, &said, track)?);
    }
    Ok(())
}

/// A bot that greets only after the first turn has begun may not have heard it, and its greeting is no reply.
pub(super) fn late_greeting(call: &Call, evidence: &CallEvidence) -> Option<RigFault> {
    let (turn, seen) = (call.case.turns.first()?, evidence.turns.first()?);
    let &Transcript { ref text, language, .. } = seen.said.first()?;
    let has_invited = evidence.greeting.as_deref().is_some_and(|greeting| invites_caller(greeting, language));
    if has_invited || seen.wake_word_played || turn.barge_in.is_some() || !seen.timing.caller_spoke {
        return None;
    }
    let is_late = match seen.timing.cut_in {
        Some(cut_in) => {
            is_greeting(text, language)
                || is_notice(text, language)
                || (cut_in.pause.is_none() && offers_service(text, language))
        }
        None => {
            let is_prompted = turn.text().is_some_and(|words| may_prompt_greeting(&words, language));
            evidence.greeting.is_none() && !is_prompted && is_greeting(text, language) && invites_caller(text, language)
        }
    };
    let reason = format!("the bot's greeting, \"{text}\", came only after turn 1 had begun; raise `greeting_wait_ms`");
    is_late.then(|| RigFault { at: seen.window.start + Millis(1.0), reason })
}
