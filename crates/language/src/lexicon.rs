//! The word lists in `data/`. Each file explains its own format; `#` starts a comment line.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

type Word = &'static str;

fn lines(file: Word) -> impl Iterator<Item = Word> {
    file.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Entries are separated by commas or line ends.
fn entries(file: Word) -> impl Iterator<Item = Word> {
    lines(file).flat_map(|line| line.split(',')).map(str::trim).filter(|entry| !entry.is_empty())
}

/// Each entry with the label of its line, from lines of the form `label: entry, entry`.
pub fn labelled(file: Word) -> impl Iterator<Item = (Word, Word)> {
    let labelled = lines(file).filter_map(|line| line.split_once(':'));
    labelled.flat_map(|(label, rest)| entries(rest).map(move |entry| (label, entry)))
}

fn replacements(file: Word) -> HashMap<Word, Word> {
    entries(file).filter_map(|entry| entry.split_once(" = ")).collect()
}

fn groups(file: Word) -> impl Iterator<Item = Vec<Word>> {
    entries(file).map(|entry| entry.split('/').collect())
}

/// A kind of word, listed under its name in `data/classes.txt`.
#[derive(Clone, Copy)]
pub enum Class {
    Auxiliary,
    Filler,
    /// A Mandarin word that holds a numeral or a negation without being one: 一直, 非常.
    Fixed,
    /// Announces an identifier: "order", 尾号.
    IdentifierCue,
    Negation,
    /// Takes a contracted "is" or "has".
    Pronoun,
    /// What a number counts: "days", 元.
    Unit,
}

impl Class {
    pub fn holds(self, word: &str) -> bool {
        static CLASSES: LazyLock<HashMap<Word, HashSet<Word>>> = LazyLock::new(|| {
            let mut classes = HashMap::<_, HashSet<_>>::new();
            for (name, words) in lines(include_str!("data/classes.txt")).filter_map(|line| line.split_once(':')) {
                classes.entry(name).or_default().extend(words.split_whitespace());
            }
            classes
        });
        let name = match self {
            Self::Auxiliary => "auxiliary",
            Self::Filler => "filler",
            Self::Fixed => "fixed",
            Self::IdentifierCue => "identifier-cue",
            Self::Negation => "negation",
            Self::Pronoun => "pronoun",
            Self::Unit => "unit",
        };
        CLASSES[name].contains(word)
    }
}

/// The full form of an irregular contraction, an abbreviation or a variant: one word or several.
pub fn full_form(word: &str) -> Option<Word> {
    static FORMS: LazyLock<HashMap<Word, Word>> = LazyLock::new(|| replacements(include_str!("data/forms.txt")));
    FORMS.get(word).copied()
}

/// The American spelling of a lower-case word.
pub fn american(word: &str) -> String {
    static STEMS: LazyLock<HashMap<Word, Word>> = LazyLock::new(|| replacements(include_str!("data/spellings.txt")));
    static ISE: LazyLock<regex::Regex> = LazyLock::new(|| {
        let pattern = "^(.{2,}(?:[aiou]l|[aeiorg]n|[aeou]r|[aei]t|[aio]m|og|ic|as|[dirs]d|th|iv)i|.+aly)s(e[drs]?|ers|ing|able|ation(?:s|al)?)$";
        regex::Regex::new(pattern).expect("the pattern is valid")
    });
    for prefix in ["", "un", "re", "dis", "mis"] {
        let Some(rest) = word.strip_prefix(prefix).filter(|rest| rest.is_ascii() && rest.len() < 24) else { continue };
        if let Some((stem, length)) = (3..=rest.len()).rev().find_map(|end| Some((STEMS.get(&rest[..end])?, end))) {
            return format!("{prefix}{stem}{}", &rest[length..]);
        }
    }
    ISE.replace(word, "${1}z$2").into_owned()
}

/// The English singular and the Mandarin for a unit's symbol.
pub fn unit_names(symbol: &str) -> Option<(Word, Word)> {
    static UNITS: LazyLock<HashMap<Word, Word>> = LazyLock::new(|| replacements(include_str!("data/units.txt")));
    UNITS.get(symbol)?.split_once('/')
}

/// The first of the spellings that sound like this one, which stands for them all.
pub fn homophone(word: &str) -> Option<Word> {
    static FIRST: LazyLock<HashMap<Word, Word>> = LazyLock::new(|| {
        let with_first = |group: Vec<Word>| group.iter().map(|&word| (word, group[0])).collect::<Vec<_>>();
        groups(include_str!("data/homophones.txt")).flat_map(with_first).collect()
    });
    FIRST.get(word).copied()
}

/// Words that recognisers take for this one.
pub fn confusables(word: &str) -> Vec<Word> {
    static GROUPS: LazyLock<Vec<Vec<Word>>> = LazyLock::new(|| groups(include_str!("data/confusables.txt")).collect());
    GROUPS.iter().filter(|group| group.contains(&word)).flatten().copied().filter(|&other| other != word).collect()
}
