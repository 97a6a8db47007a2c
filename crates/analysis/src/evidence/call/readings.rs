//! What is read in a turn, whether it was spoken or written.

use base::Result;
use format::case::{Case, Policy, Turn};
use format::evidence::{Quote, TurnEvidence};

use crate::evidence::Reader;
use crate::evidence::phrase::SURE_WORD;
use crate::evidence::reading::{contradictions, meanings};

/// `seen` has its `reply_reading` already.
pub(super) fn add(reader: &Reader, policy: &Policy, case: &Case, turn: &Turn, seen: &mut TurnEvidence) -> Result<()> {
    let language = case.language().unwrap_or_default();
    let text = turn.text();
    let caller = text.as_deref();
    seen.caller_reading = caller.map(|words| reader.caller(words, language)).transpose()?;
    for answer in &seen.standing_answers {
        let answer = reader.caller(answer, language)?;
        seen.standing_answer_agrees = answer.agrees;
        seen.standing_answers_give.extend(answer.gives);
    }
    let (Some(reply), Some(reading)) = (seen.reply_text(), &seen.reply_reading) else { return Ok(()) };
    seen.meanings = meanings(&reply, caller, turn.expect.meanings(), language)?;
    seen.facts = contradictions(&reply, caller, case.facts.iter().chain(policy.facts.iter()), language)?;
    let add_caveat = |quote: &mut Quote, caveat: &str| *quote = quote.clone().with_caveat(caveat);
    // "Fifteen" heard as "fifty" would contradict a fact.
    let words = seen.said.iter().flat_map(|said| &said.words).filter(|word| word.confidence < SURE_WORD);
    for figure in words.map(|word| word.text.trim()).filter(|word| !language::numbers(word, language).is_empty()) {
        let quotes =
            seen.facts.iter_mut().filter_map(|fact| fact.quote.as_mut()).filter(|it| it.words.contains(figure));
        quotes.for_each(|quote| add_caveat(quote, &format!("the rig may have misheard \"{figure}\"")));
    }
    if let Some(caveat) = &reading.unclear {
        let quotes = seen.meanings.iter_mut().chain(&mut seen.facts).filter_map(|meaning| meaning.quote.as_mut());
        quotes.for_each(|quote| add_caveat(quote, caveat));
    }
    Ok(())
}
