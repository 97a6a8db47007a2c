//! A reply in another language than the caller's.

use base::Result;
use format::case::Case;
use format::evidence::{ContentFault, Transcript, TurnEvidence};
use itertools::Itertools;
use language::Language;

use super::super::surveyed::Call;
use super::asked_for;

/// The probability that whisper gives the caller's language, under which a reply is surely in another,
const SURELY_NOT: f32 = 0.05;
/// and under which it may be.
const PERHAPS_NOT: f32 = 0.1;
/// Under this, whisper does not know which language it is, and the sound may be none.
const NAMED: f32 = 0.5;

/// Whisper that is told the language may translate, so its words prove nothing. Its language identification does.
pub(crate) fn in_voice(call: &mut Call, index: usize, turn: &TurnEvidence) -> Result<Option<ContentFault>> {
    let (case, track) = (call.case, call.timeline.bot_alone());
    let Some(first) = turn.said.first().filter(|_| !asks_for_a_language(case, index)) else { return Ok(None) };
    let mut allowed = languages_of(case, index);
    if allowed.is_empty() && turn.timing.caller_spoke {
        let heard = call.transcriber.identify(call.caller, turn.timing.caller_span(), first.language)?;
        let is_heard = |own: &Language| heard.as_ref().is_some_and(|odds| odds.of(*own) > 0.9);
        allowed.extend(Language::BUNDLED.into_iter().filter(is_heard));
    }
    let Some(&callers) = allowed.first() else { return Ok(None) };
    for said in &turn.said {
        let span = if allowed.contains(&said.language) { said.may_be_foreign } else { said.span_of(&(0..usize::MAX)) };
        let Some(span) = span else { continue };
        let Some(odds) = call.transcriber.identify(track, span, said.language)? else { continue };
        let (own, (found, share)) = (allowed.iter().map(|&language| odds.of(language)).sum::<f32>(), odds.likeliest());
        if own < PERHAPS_NOT {
            let name = if share < NAMED { "another language" } else { found.name() };
            let fault = ContentFault::sure(reason(name, callers), Some(span));
            let is_sure = own < SURELY_NOT && share >= NAMED;
            return Ok(Some(if is_sure { fault } else { fault.with_caveat("whisper is not sure of it") }));
        }
    }
    Ok(None)
}

pub(crate) fn in_text(case: &Case, index: usize, said: &[Transcript]) -> Option<ContentFault> {
    let allowed = languages_of(case, index);
    let callers = *allowed.first().filter(|_| !asks_for_a_language(case, index))?;
    let name = said.iter().find_map(|said| language::foreign_language(&said.text, &allowed))?;
    Some(ContentFault::sure(reason(name, callers), None))
}

fn reason(name: &str, callers: Language) -> String {
    format!("the reply is in {name}, and the caller speaks {}", callers.name())
}

/// The case's language, then any other that the caller speaks in this turn or that the reply is expected in.
fn languages_of(case: &Case, index: usize) -> Vec<Language> {
    let turn = &case.turns[index];
    let expected = turn.expect.says.iter().chain(turn.expect.says_any.iter()).cloned();
    // A single English word is normal in Mandarin: "OK", a brand.
    let is_telling = |words: &String| {
        words.contains(language::is_chinese_character)
            || words.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic)).count() > 1
    };
    let lines = turn.text().into_iter().chain(expected).filter(is_telling);
    let others = lines.map(|words| case.language().unwrap_or_default().for_clause(&words));
    case.language().into_iter().chain(others).unique().collect()
}

/// Whether any language will do: the caller has asked for another, or the case's own is not known.
fn asks_for_a_language(case: &Case, index: usize) -> bool {
    let own = case.language().unwrap_or_default();
    own == Language::UNKNOWN || asked_for(case, index).any(|line| language::asks_for_language(&line, own))
}
