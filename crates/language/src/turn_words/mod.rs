//! What the bot's words say about whose turn it is: a promise of more, a transfer, a greeting.

mod greeting;
mod holding;
mod party;
#[cfg(test)]
mod tests;
mod transfer;

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use audio::Millis;
pub use greeting::{invites_caller, is_greeting, is_notice, may_prompt_greeting, offers_service};
pub use holding::{Promise, is_courtesy, promise};
pub use party::{Party, agrees_to_wait, is_acknowledgement, is_farewell, parties};
use pinyin::ToPinyin;
use regex::{Captures, Regex};
pub use transfer::{Transfer, transfer};

use crate::lexicon::labelled;
use crate::{Class, Language, PerLanguage, Profile, Word, joined};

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

fn is_question(sentence: &str, language: Language) -> bool {
    let last = sentence.trim_end_matches(FULL_STOPS).chars().next_back().unwrap_or_default();
    sentence.ends_with(['?', '？']) || language.for_text(sentence).lists(Class::QuestionParticle, &last.to_string())
}

/// By name: its alternatives, compiled when first used.
type Patterns = HashMap<&'static str, (String, OnceLock<Regex>)>;

fn patterns(profile: &'static Profile) -> Patterns {
    let files = [include_str!("frames.txt")].into_iter().chain(profile.with_borrowed().map(|it| it.lists.turn_words));
    let mut all = Patterns::new();
    for (name, pattern) in files.flat_map(labelled) {
        all.entry(name)
            .and_modify(|(source, _)| *source += &format!("|{pattern}"))
            .or_insert((pattern.into(), OnceLock::new()));
    }
    all
}

fn expanded(name: &str, all: &Patterns) -> String {
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([a-z-]+)\}").expect("the pattern is valid"));
    let source = all.get(name).map_or(r"[^\s\S]", |(source, _)| source);
    format!("(?:{})", NAME.replace_all(source, |found: &Captures| expanded(&found[1], all)))
}

/// Whether the pattern of this name is in the text. `frames.txt` explains the patterns.
fn has(name: &str, text: &str, language: Language) -> bool {
    static PATTERNS: PerLanguage<Patterns> = PerLanguage::new();
    let all = PATTERNS.get(language.for_text(text), patterns);
    let Some((_, compiled)) = all.get(name) else { return false };
    let in_pattern = |character: char| match character.to_pinyin() {
        Some(syllable) => format!("(?:<{}>)", syllable.plain()),
        None if character == '@' => r"(?:<\w+>)".into(),
        None => character.to_string(),
    };
    let in_text = |character: char| match character.to_pinyin() {
        Some(syllable) => format!("<{}>", syllable.plain()),
        None if character.is_alphanumeric() => character.to_lowercase().to_string(),
        None if matches!(character, '\'' | '’') => String::new(),
        None => " ".into(),
    };
    let compile =
        || Regex::new(&expanded(name, all).chars().map(in_pattern).collect::<String>()).expect("the pattern is valid");
    let spaced: String = text.chars().map(in_text).collect();
    compiled
        .get_or_init(compile)
        .is_match(&spaced.split_whitespace().collect::<Vec<_>>().join(" ").replace("> <", "><"))
}
