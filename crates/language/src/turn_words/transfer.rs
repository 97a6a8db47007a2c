//! Words about passing the call to a person.

use super::{clauses, has, is_question, sentences};
use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transfer<'a> {
    /// The bot keeps the call until the caller agrees.
    Offered(&'a str),
    Announced(&'a str),
    /// The bot says that nobody took the call, or will.
    Failed,
}

/// Where things stand at the end of the text.
pub fn transfer(text: &str, language: Language) -> Option<Transfer<'_>> {
    let mut found = None;
    for sentence in sentences(text) {
        for clause in clauses(sentence) {
            let is_offer = has("possible", clause, language)
                || has("condition", sentence, language)
                || is_question(sentence, language);
            found = match found {
                _ if has("no-transfer", clause, language) && !has("queue", text, language) => Some(Transfer::Failed),
                _ if has("no-transfer", clause, language) || !has("transfer", clause, language) => found,
                Some(Transfer::Announced(_)) => found,
                _ if is_offer && !has("under-way", sentence, language) => Some(Transfer::Offered(sentence)),
                _ => Some(Transfer::Announced(sentence)),
            };
        }
    }
    found
}
