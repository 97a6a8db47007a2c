//! Faults in a reply's words that need no expectation in the case.

mod digits;
mod language;
mod markup;
mod repetition;

use audio::{Millis, Span};
use base::Result;
use format::case::{Case, ReplyKind};
use format::evidence::{CallEvidence, Finding, Transcript, TurnEvidence};

use super::surveyed::Call;
use super::telemetry::spoken;
use crate::evidence::{Reader, phrase, turns};

/// For a call in voice.
pub(super) fn add(call: &mut Call, evidence: &mut CallEvidence) -> Result<()> {
    let (case, track) = (call.case, call.timeline.bot_alone());
    let reader = Reader::for_language(&call.recording.header.target.policy, case.language().unwrap_or_default());
    for index in (0..evidence.turns.len()).filter(|&index| is_bots_own(case, index)) {
        let turns = &evidence.turns;
        call.transcriber.hear_again(turns[index].heard_again_by.is_some());
        let mut hear = |span: Span, language| turns::said_in(call.transcriber, track, span, Some(language));
        let unwritten = repetition::unwritten_copy(&turns[index].said, &mut hear)?;
        let mut callers_words = |index: usize| match case.turns[index].text() {
            Some(words) => Ok(words),
            None => turns::said_in(call.transcriber, call.caller, turns[index].timing.caller_span(), case.language())
                .map(|said| said.text),
        };
        let repetition = repetition::find(case, &turns[..=index], unwritten, reader.as_ref(), &mut callers_words)?;
        let found = &mut evidence.turns[index];
        found.content.markup = markup::find(case, index, &found.said, false);
        found.content.language = language::in_voice(call, index, found)?;
        found.content.repetition = repetition;
        let Some((meant, came)) = found.telemetry.meant_to_say.as_ref().zip(found.reply_text()) else { continue };
        let (language, was_interrupted) = (found.said[0].language, was_interrupted(found));
        let mut listen_for = |phrase: &str| {
            Ok(call.listen_for(phrase, &found.said, track)?.map_or(Finding::Unsure, |evidence| evidence.finding))
        };
        found.misspoken = spoken::differences(meant, &came, language, was_interrupted, &mut listen_for)?;
        if found.content.language.is_none() {
            let mut lead_of = |said: &Transcript, bytes, wordings: &[String]| {
                phrase::lead_over(wordings, bytes, said, track, call.transcriber)
            };
            found.content.digits = digits::find(meant, &found.said, was_interrupted, &mut lead_of)?;
        }
    }
    Ok(())
}

/// For a call in text.
pub(super) fn add_written(case: &Case, reader: Option<&Reader>, evidence: &mut CallEvidence) -> Result<()> {
    for index in 0..evidence.turns.len().min(case.turns.len()) {
        let mut callers_words = |index: usize| Ok(case.turns[index].text().unwrap_or_default());
        let repetition = repetition::find(case, &evidence.turns[..=index], None, reader, &mut callers_words)?;
        let found = &mut evidence.turns[index];
        found.content.markup = markup::find(case, index, &found.said, true);
        found.content.language = language::in_text(case, index, &found.said);
        found.content.repetition = repetition;
    }
    Ok(())
}

/// A song's words are not the bot's.
fn is_bots_own(case: &Case, index: usize) -> bool {
    case.turns[index].expected_reply() != Some(ReplyKind::Media)
}

fn was_interrupted(turn: &TurnEvidence) -> bool {
    turn.last_reply.is_some_and(|reply| reply.end > turn.window.end - Millis(300.0))
}

/// What the case has the caller say up to this turn, and what it expects of this turn's reply.
fn asked_for(case: &Case, index: usize) -> impl Iterator<Item = String> {
    let expect = &case.turns[index].expect;
    let expected = [&expect.says, &expect.says_any, &expect.read_back].into_iter().flat_map(|phrases| phrases.iter());
    case.turns[..=index].iter().filter_map(|turn| turn.text()).chain(expected.cloned())
}
