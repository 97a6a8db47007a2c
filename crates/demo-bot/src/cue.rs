//! Finds the script's cues in a transcript, tolerating small recognition errors.

use language::Language;
use pinyin::ToPinyin;
use serde::Deserialize;

const WORD_ENDINGS: [&str; 5] = ["s", "d", "ed", "ing", "ly"];
/// In shorter words, one wrong letter makes another word.
const SHORTEST_FUZZY_MATCH: usize = 6;

#[derive(PartialEq)]
pub(crate) struct Word {
    text: String,
    sound: Option<String>,
}

pub(crate) fn words(text: &str, language: Language) -> Vec<Word> {
    language::normalize(text, language).into_iter().map(|text| Word { sound: sound_of(&text), text }).collect()
}

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub(crate) struct Cues(Vec<Vec<Word>>);

impl From<Vec<String>> for Cues {
    fn from(cues: Vec<String>) -> Self {
        Self(cues.iter().map(|cue| words(cue, Language::ENGLISH.for_text(cue))).collect())
    }
}

impl Cues {
    pub(crate) fn count_in(&self, heard: &[Word]) -> usize {
        self.0.iter().filter(|cue| holds(heard, cue)).count()
    }

    pub(crate) fn are_in(&self, heard: &[Word]) -> bool {
        self.0.iter().any(|cue| holds(heard, cue))
    }

    /// Whether every word is part of some cue.
    pub(crate) fn cover(&self, heard: &[Word]) -> bool {
        heard.iter().all(|word| self.0.iter().any(|cue| cue.contains(word)))
    }
}

fn holds(heard: &[Word], cue: &[Word]) -> bool {
    let resembles = |(word, wanted): (&Word, &Word)| match (&word.sound, &wanted.sound) {
        _ if word.text == wanted.text => true,
        (Some(sound), Some(wanted)) => cue.len() > 1 && sound == wanted,
        _ => is_spelled_like(&word.text, &wanted.text),
    };
    !cue.is_empty() && heard.windows(cue.len()).any(|window| window.iter().zip(cue).all(resembles))
}

fn is_spelled_like(word: &str, wanted: &str) -> bool {
    let is_inflected = word.strip_prefix(wanted).is_some_and(|ending| WORD_ENDINGS.contains(&ending));
    // A different first letter is seldom a slip: "resume" and "presume".
    let may_be_misspelt = wanted.len() >= SHORTEST_FUZZY_MATCH && word.bytes().next() == wanted.bytes().next();
    (wanted.len() > 3 && is_inflected) || (may_be_misspelt && strsim::levenshtein(word, wanted) <= 1)
}

/// A Chinese character's pinyin, without the tone and the contrasts that many accents lack.
pub(crate) fn sound_of(word: &str) -> Option<String> {
    let pinyin = word.chars().next()?.to_pinyin()?.plain();
    let mergers = [("zh", "z"), ("ch", "c"), ("sh", "s"), ("ng", "n")];
    Some(mergers.iter().fold(pinyin.into(), |sound: String, (full, merged)| sound.replace(full, merged)))
}
