//! What the bot's words say about whose turn it is: a promise of more, a transfer, a greeting.

mod greeting;
mod holding;
#[cfg(test)]
mod tests;
mod transfer;

use audio::time::Millis;
pub use greeting::{invites_caller, is_greeting, is_notice, may_prompt_greeting, offers_service};
pub use holding::{Promise, promise};
use pinyin::ToPinyin;
use regex::Regex;
pub use transfer::{Transfer, transfer};

use crate::{Word, joined};

/// A pause this long ends a sentence. Whisper often leaves Mandarin without punctuation.
const SENTENCE_PAUSE: Millis = Millis(600.0);
const FULL_STOPS: [char; 8] = ['.', '!', '?', ';', '。', '！', '？', '；'];
const COMMAS: [char; 7] = [',', ':', '—', '…', '，', '、', '：'];

/// The words as text, with a full stop at each long pause.
pub fn punctuated(words: &[Word]) -> String {
    let sentences = words.chunk_by(|word, next| next.span.start - word.span.end < SENTENCE_PAUSE);
    sentences.fold(String::new(), |text, sentence| continued(&text, &joined(sentence)))
}

/// `text`, and what was said after a long pause.
pub fn continued(text: &str, more: &str) -> String {
    let is_closed = text.ends_with(FULL_STOPS) || text.ends_with(COMMAS);
    match (text, more) {
        ("", only) | (only, "") => only.into(),
        _ => format!("{text}{} {more}", if is_closed { "" } else { "." }),
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(FULL_STOPS).map(str::trim).filter(|sentence| sentence.contains(char::is_alphanumeric))
}

fn clauses(sentence: &str) -> impl Iterator<Item = &str> {
    sentence.split(COMMAS).map(str::trim).filter(|clause| clause.contains(char::is_alphanumeric))
}

fn is_question(sentence: &str) -> bool {
    sentence.ends_with(['?', '？']) || sentence.trim_end_matches(FULL_STOPS).ends_with('吗')
}

/// A regular expression over words in lower case, without apostrophes or punctuation. A Chinese character stands for
/// its syllable without the tone, since whisper writes 请烧等 as readily as 请稍等, and `@` stands for any syllable.
struct Pattern(Regex);

impl Pattern {
    fn new(source: &str) -> Self {
        let piece = |character: char| match character.to_pinyin() {
            Some(syllable) => format!("(?:<{}>)", syllable.plain()),
            None if character == '@' => r"(?:<\w+>)".into(),
            None => character.to_string(),
        };
        Self(Regex::new(&source.chars().map(piece).collect::<String>()).expect("the pattern is valid"))
    }

    fn is_in(&self, text: &str) -> bool {
        let piece = |character: char| match character.to_pinyin() {
            Some(syllable) => format!("<{}>", syllable.plain()),
            None if character.is_alphanumeric() => character.to_lowercase().to_string(),
            None if matches!(character, '\'' | '’') => String::new(),
            None => " ".into(),
        };
        let spaced: String = text.chars().map(piece).collect();
        self.0.is_match(&spaced.split_whitespace().collect::<Vec<_>>().join(" ").replace("> <", "><"))
    }
}
