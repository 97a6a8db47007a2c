//! A profile's word lists. In their files, `#` starts a comment line.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::{Language, PerLanguage};

type Word = &'static str;

/// The lines of the form `label: rest`.
pub(crate) fn labelled(file: Word) -> impl Iterator<Item = (Word, Word)> {
    lines(file).filter_map(|line| line.split_once(':')).map(|(label, rest)| (label, rest.trim()))
}

fn lines(file: Word) -> impl Iterator<Item = Word> {
    file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Entries are separated by commas or line ends.
pub(crate) fn entries(file: Word) -> impl Iterator<Item = Word> {
    lines(file).flat_map(|line| line.split(',')).map(str::trim).filter(|entry| !entry.is_empty())
}

/// The texts of data files. The English ones explain their formats.
pub(crate) struct Lists {
    pub(crate) classes: &'static str,
    pub wordings: &'static str,
    pub(crate) homophones: &'static str,
    pub(crate) confusables: &'static str,
    /// Without them, the checks of holding phrases and transfers are skipped.
    pub turn_words: &'static str,
}

/// A kind of word, in its normalised form.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Auxiliary,
    /// A hyphen after it is a minus sign.
    BeforeSign,
    /// May stand between an identifier and its cue: "is".
    Copula,
    Determiner,
    /// The number after it is a phone number.
    Dial,
    Filler,
    /// Holds a numeral or a negation without being one: 一直, 非常.
    Fixed,
    /// Announces an identifier: "order", 尾号.
    IdentifierCue,
    /// One letter long, and more often a word than part of a code.
    LetterWord,
    /// Shows that the commas before it part a list.
    ListEnd,
    Minus,
    Month,
    Negation,
    /// Negates a noun, and not the clause.
    NounNegation,
    Preposition,
    /// Takes a contracted "is" or "has".
    Pronoun,
    /// Ends a question that has no question mark.
    QuestionParticle,
    /// After digits, it makes them a quantity.
    Scale,
    /// Carries on a negation, where another would cancel it.
    SecondNegation,
    Subject,
    /// Is there only to carry a "not".
    Support,
    /// What a number counts: "days", 元.
    Unit,
    /// A mere murmur, which whisper fills in by habit.
    Unstressed,
    /// A unit that does not make a number an amount.
    WeakUnit,
}

/// A profile's lists, with those that it borrows.
#[derive(Default)]
pub(crate) struct Lexicon {
    classes: HashSet<(Class, Word)>,
    /// By label, parted by `|`.
    wordings: HashMap<Word, String>,
    symbols: HashMap<Word, Word>,
    homophones: HashMap<Word, Word>,
    confusables: Vec<Vec<Word>>,
}

impl Lexicon {
    pub(crate) fn of(all_lists: impl Iterator<Item = &'static Lists>) -> Self {
        let (mut all, groups) =
            (Self::default(), |file| entries(file).map(|entry| entry.split('/').collect::<Vec<_>>()));
        for lists in all_lists {
            for (name, words) in labelled(lists.classes) {
                let class = Class::deserialize(StrDeserializer::<Error>::new(name)).expect("a test reads the lists");
                all.classes.extend(words.split_whitespace().map(|word| (class, word)));
            }
            for (label, wording) in
                labelled(lists.wordings).flat_map(|(label, rest)| entries(rest).map(move |it| (label, it)))
            {
                match wording.split_once(" = ") {
                    Some((symbol, name)) => drop(all.symbols.insert(symbol, name)),
                    None => drop(
                        all.wordings
                            .entry(label)
                            .and_modify(|all| *all += &format!("|{wording}"))
                            .or_insert(wording.into()),
                    ),
                }
            }
            for group in groups(lists.homophones) {
                all.homophones.extend(group.iter().map(|&word| (word, group[0])));
            }
            all.confusables.extend(groups(lists.confusables));
        }
        all
    }

    /// Those of one label, parted by `|`.
    pub(crate) fn wordings(&self, label: &str) -> &str {
        self.wordings.get(label).map_or("", String::as_str)
    }

    pub(crate) fn all_wordings(&self) -> impl Iterator<Item = (Word, &str)> {
        self.wordings.iter().flat_map(|(label, all)| all.split('|').map(|wording| (*label, wording)))
    }

    /// What a symbol after a number is read as.
    pub(crate) fn unit_name(&self, symbol: &str) -> Option<Word> {
        self.symbols.get(symbol).copied()
    }

    /// The first of the spellings that sound like this one, which stands for them all.
    pub(crate) fn homophone<'a>(&self, word: &'a str) -> &'a str {
        self.homophones.get(word).copied().unwrap_or(word)
    }

    /// Words that recognisers take for this one.
    pub(crate) fn confusables(&self, word: &str) -> Vec<Word> {
        let groups = self.confusables.iter().filter(|group| group.contains(&word));
        groups.flatten().copied().filter(|&other| other != word).collect()
    }
}

impl Language {
    pub(crate) fn lexicon(self) -> &'static Lexicon {
        static LEXICONS: PerLanguage<Lexicon> = PerLanguage::new();
        LEXICONS.get(self, |profile| Lexicon::of(profile.with_borrowed().map(|profile| &profile.lists)))
    }

    pub fn lists(self, class: Class, word: &str) -> bool {
        let classes: &HashSet<(Class, &str)> = &self.lexicon().classes;
        classes.contains(&(class, word))
    }
}
