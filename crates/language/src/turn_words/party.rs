//! Words that show whose they are, and words that ask for nothing.

use serde::Serialize;

use super::{clauses, has, sentences};
use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    Caller,
    Bot,
}

/// The clauses that only one party to a service call would say.
pub fn parties(text: &str, language: Language) -> impl Iterator<Item = (Party, &str)> {
    sentences(text).flat_map(clauses).filter_map(move |clause| {
        match (has("serving", clause, language), has("served", clause, language)) {
            (true, false) => Some((Party::Bot, clause)),
            (false, true) => Some((Party::Caller, clause)),
            _ => None,
        }
    })
}

/// Whether the text only shows that the other was heard: "Okay", "Mm-hm, got it".
pub fn is_acknowledgement(text: &str, language: Language) -> bool {
    has("only-assent", text, language)
}

/// Whether the caller answers a holding phrase: "Sure, take your time."
pub fn agrees_to_wait(text: &str, language: Language) -> bool {
    has("will-wait", text, language)
}

pub fn is_farewell(text: &str, language: Language) -> bool {
    has("farewell", text, language)
}
