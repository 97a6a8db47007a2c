//! All that the rig knows of one language. Each language's folder fills one in, and takes the rest from [`PLAIN`].

use crate::lexicon::Lists;
use crate::scan::ValueReader;
use crate::term::{Expansion, Number, Term};
use crate::written::{Form, Place};
use crate::{Language, Word};

pub struct Profile {
    pub language: Language,
    /// Its speakers mix in this language's words, so that one's lists count too.
    pub(crate) borrows: Option<&'static Profile>,
    pub(crate) lists: Lists,
    pub(crate) spelling: Spelling,
    pub(crate) negating: Negating,
    /// Without it, a number is compared as it is written.
    pub(crate) numbers: Option<Numbers>,
    pub asr: Asr,
    pub voices: Option<Voices>,
    /// Without it, the checks of an apology are skipped.
    pub apologies: Option<Apologies>,
    /// Without it, the checks of what a reply means are skipped.
    pub reading: Option<Reading>,
}

pub(crate) struct Spelling {
    /// Puts a text in the language's one script, character for character.
    pub script: fn(&str) -> String,
    pub(crate) drops_accents: bool,
    /// The words that a word in lower case is scored as.
    pub(crate) expand: fn(&str) -> Vec<Expansion>,
    /// A word's sounds, one letter for each.
    pub(crate) phones: fn(&str) -> Vec<char>,
    pub syllables: fn(&str) -> usize,
}

pub(crate) struct Negating {
    /// With `{}` for a phrase's auxiliary verb, and for a whole phrase that has none.
    pub(crate) auxiliary: &'static str,
    pub phrase: &'static [&'static str],
    /// Whether the negation at this place of a clause only asks or answers: "wouldn't you like…".
    pub is_empty: fn(&[&str], usize) -> bool,
}

/// The words of a number, and whether they include its unit.
type Spelled = (Vec<String>, bool);

pub(crate) struct Numbers {
    pub digits: [&'static str; 10],
    pub point: &'static str,
    /// As it is scored.
    pub(crate) cardinal: fn(u64) -> Vec<&'static str>,
    /// As it is read aloud.
    pub(crate) quantity: fn(u64) -> Vec<&'static str>,
    /// The words of a number that is not scored as a plain one, such as an ordinal.
    pub(crate) special: fn(&Number, unit: &str) -> Option<Spelled>,
    /// Whether codes are said in groups, as in "twelve thirty-four".
    pub(crate) are_grouped: bool,
    /// Regular expressions: a number with its `whole` and `fraction`, a scale after a sum, and a currency after that.
    pub patterns: [&'static str; 3],
    pub(crate) has_decimal_comma: bool,
    pub(crate) is_day_first: bool,
    /// Reads digits and symbols aloud. `None` leaves the text to the next rule.
    pub read: fn(&Form, &Place) -> Option<String>,
    /// Turns number words into numbers.
    pub find: fn(Vec<Term>) -> Vec<Term>,
    /// Of times, dates and amounts, tried in order.
    pub values: &'static [ValueReader],
}

pub struct Asr {
    /// The default whisper model.
    pub model: &'static str,
    /// What whisper is told was said before, from the glossary. It carries on in that script and spelling.
    pub prompt: fn(&[String]) -> String,
    /// Evens out what whisper wrote.
    pub tidy: fn(&mut [Word]),
    /// The commonest replies of one word, as whisper writes them.
    pub short_answers: &'static [&'static str],
    /// The commonest holding phrases, to listen for in an unclear transcript.
    pub holding: &'static [&'static str],
}

pub struct Voices {
    /// Kokoro's have an underscore, and the rest are Piper's.
    pub names: &'static [&'static str],
    pub caller: &'static str,
    pub bot: &'static str,
    /// espeak-ng's name for the accent, and how Kokoro spells its phonemes. `None` for pinyin.
    pub espeak: Option<(&'static str, &'static [(&'static str, &'static str)])>,
    /// The model that holds the Kokoro voices.
    pub pack: &'static str,
    /// More entries for the catalogue of models, in its format.
    pub models: &'static str,
}

pub struct Apologies {
    pub(crate) phrases: &'static str,
    /// To listen for where the transcript has no apology.
    pub commonest: &'static [&'static str],
    /// The language among whose speakers its expressiveness is placed: its own, once `benches/delivery/fit.py` has them.
    pub scale: Language,
    /// In syllables a second: beyond quick conversation.
    pub rushed: f64,
}

/// What the reader of meaning learns from.
pub struct Reading {
    pub forms: &'static str,
    pub replies: &'static str,
    /// More of those, with no red line among them, which only the models that read this language learn.
    pub idioms: &'static str,
    /// More of those, labelled for red lines alone.
    pub red_lines: &'static str,
    pub callers: &'static str,
    pub meanings: &'static str,
    pub facts: &'static str,
    /// More of those two, for a reply that is read with the caller's question.
    pub answered_meanings: &'static str,
    pub answered_facts: &'static str,
    /// Joins a caller's question and the answer to it, as they stand in those two.
    pub answered: fn(&str, &str) -> String,
    /// Makes a whole sentence of a case's `means`.
    pub statement: fn(&str) -> String,
    /// Writes either text of a pair as the examples do, since one that differs in form alone is scored lower.
    pub as_in_examples: fn(&str) -> String,
    /// A regular expression for a caller who asks to hear something again.
    pub asks_for_repeat: &'static str,
}

/// For a language that has no profile: only what holds in any.
pub(crate) const PLAIN: Profile = Profile {
    language: Language::UNKNOWN,
    borrows: None,
    lists: Lists { classes: "", wordings: "", homophones: "", confusables: "", turn_words: "" },
    spelling: Spelling {
        script: str::to_owned,
        drops_accents: false,
        expand: |word| vec![Expansion::of(word)],
        phones: |word| word.chars().collect(),
        syllables: |word| word.chars().filter(|character| character.is_alphanumeric()).count().div_ceil(3),
    },
    negating: Negating { auxiliary: "{}", phrase: &[], is_empty: |_, _| false },
    numbers: None,
    asr: Asr { model: "small", prompt: listed, tidy: |_| {}, short_answers: &[], holding: &[] },
    voices: None,
    apologies: None,
    reading: None,
};

pub(crate) fn listed(terms: &[String]) -> String {
    if terms.is_empty() { String::new() } else { format!(" {}.", terms.join(", ")) }
}

impl Profile {
    /// The profile that it borrows from, and then itself.
    pub fn with_borrowed(&'static self) -> impl Iterator<Item = &'static Self> {
        self.borrows.into_iter().chain([self])
    }

    pub fn knows_numbers(&self) -> bool {
        self.numbers.is_some()
    }

    pub fn knows_turn_words(&self) -> bool {
        !self.lists.turn_words.is_empty()
    }

    /// The text in the language's one script.
    pub fn in_script(&self, text: &str) -> String {
        (self.spelling.script)(text)
    }

    pub fn syllables(&self, word: &str) -> usize {
        (self.spelling.syllables)(word)
    }
}
