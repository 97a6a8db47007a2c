//! Holding phrases, such as "let me check" and 请稍等, which promise that more will follow.

use serde::{Deserialize, Serialize};

use super::{Transfer, clauses, has, is_question, sentences, transfer};
use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Promise {
    /// It may as well be the bot's last word: "I'll look into it."
    Loose,
    /// Silence after it is dead air: "One moment."
    Firm,
}

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Wait(Promise),
    Lookup(Promise),
    /// "I'll check": firm only if the caller has been told nothing yet.
    Intention,
    Courtesy,
    Question,
    Request,
    Statement,
}

/// Whether the text ends on a holding phrase.
pub fn promise(text: &str, language: Language) -> Option<Promise> {
    if matches!(transfer(text, language), Some(Transfer::Announced(_))) {
        return None;
    }
    let all: Vec<Clause> = sentences(text).flat_map(|sentence| classified(sentence, language)).collect();
    let place = all.iter().rposition(|clause| matches!(clause, Clause::Question | Clause::Request | Clause::Statement));
    let before = place.map(|place| all[place]);
    let promises = all[place.map_or(0, |place| place + 1)..].iter().filter_map(|&clause| match (clause, before) {
        (Clause::Wait(promise), _) => Some(promise),
        // "Tell me the number, and I'll check."
        (_, Some(Clause::Request)) => None,
        (Clause::Lookup(_), Some(Clause::Question)) | (Clause::Intention, Some(_)) => Some(Promise::Loose),
        (Clause::Lookup(promise), _) => Some(promise),
        (Clause::Intention, None) => Some(Promise::Firm),
        _ => None,
    });
    promises.max()
}

/// Whether the text is polite, and tells the caller nothing: "Got it, thanks."
pub fn is_courtesy(text: &str, language: Language) -> bool {
    let mut all = sentences(text).flat_map(|sentence| classified(sentence, language)).peekable();
    all.peek().is_some() && all.all(|clause| clause == Clause::Courtesy)
}

fn classified(sentence: &str, language: Language) -> impl Iterator<Item = Clause> {
    let mut has_request = false;
    clauses(sentence).enumerate().map(move |(place, clause)| {
        let kind = kind(clause, language);
        has_request |= kind == Clause::Request;
        match kind {
            // The bot may wait for a yes to "Could you hold?".
            Clause::Wait(_) if is_question(sentence, language) => Clause::Wait(Promise::Loose),
            Clause::Wait(_) => kind,
            _ if has_request => Clause::Request,
            _ if is_question(sentence, language) => Clause::Question,
            Clause::Statement if place > 0 && is_name(clause) => Clause::Courtesy,
            _ => kind,
        }
    })
}

fn kind(clause: &str, language: Language) -> Clause {
    match clause {
        _ if has("settled", clause, language) => Clause::Statement,
        _ if has("wait", clause, language) => Clause::Wait(Promise::Firm),
        _ if has("request", clause, language) => Clause::Request,
        _ if has("looking", clause, language) => Clause::Lookup(Promise::Firm),
        _ if has("will-look", clause, language) => Clause::Intention,
        _ if has("may-go-on", clause, language) => Clause::Lookup(Promise::Loose),
        _ if has("only-courtesy", clause, language) => Clause::Courtesy,
        _ => Clause::Statement,
    }
}

/// As in "One moment, Sarah."
fn is_name(clause: &str) -> bool {
    let words: Vec<&str> = clause.split_whitespace().collect();
    words.len() <= 2 && words.iter().all(|word| word.starts_with(char::is_uppercase) && !word.starts_with("I'"))
}
