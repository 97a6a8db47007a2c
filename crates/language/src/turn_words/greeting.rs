//! The words with which a call opens.

use super::{has, is_question, sentences};
use crate::Language;

/// Whether somebody takes the call with these words: a hello, with a name or an offer of help.
pub fn is_greeting(text: &str, language: Language) -> bool {
    has("greeting", text, language)
}

/// Whether the text ends on a notice such as "this call may be recorded", which a greeting usually follows.
pub fn is_notice(text: &str, language: Language) -> bool {
    !invites_caller(text, language) && has("notice", text, language)
}

/// Whether the text asks the caller to speak.
pub fn invites_caller(text: &str, language: Language) -> bool {
    sentences(text).any(|sentence| is_question(sentence, language) || has("invitation", sentence, language))
}

/// The same, short of a question that could as well be part of a reply.
pub fn offers_service(text: &str, language: Language) -> bool {
    has("invitation", text, language)
}

/// Whether a greeting would be a fair reply to these words of the caller's.
pub fn may_prompt_greeting(text: &str, language: Language) -> bool {
    has("opener", text, language)
}
