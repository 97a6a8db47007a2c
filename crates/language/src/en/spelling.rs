//! One spelling for each English word, with contractions written out.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::lexicon::entries;
use crate::term::Expansion;
use crate::{Class, Language, is_chinese_character};

type Word = &'static str;

pub(crate) fn expand(word: &str) -> Vec<Expansion> {
    let (mut stem, mut endings) = (word, Vec::new());
    while let Some((rest, ending)) = contraction(stem).filter(|_| full_form(stem).is_none()) {
        stem = rest;
        endings.push(ending);
    }
    // A possessive sounds like a plural.
    let full = full_form(stem).map_or_else(|| american(&stem.replace('\'', "")), str::to_owned);
    let may_be_contracted = stem.ends_with("'s") && full_form(stem).is_none();
    let parts = full.split(' ').map(|part| Expansion { may_be_contracted, ..Expansion::of(part) });
    parts.chain(endings.into_iter().rev().map(|(word, or_else)| Expansion { or_else, ..Expansion::of(word) })).collect()
}

/// The stem of a regular contraction, and the words that its ending may stand for.
fn contraction(word: &str) -> Option<(&str, (&'static str, Option<&'static str>))> {
    let (stem, ending) = word.rsplit_once('\'')?;
    Some(match ending {
        "t" => (stem.strip_suffix('n').filter(|stem| !stem.is_empty())?, ("not", None)),
        "m" => (stem, ("am", None)),
        "re" => (stem, ("are", None)),
        "ve" => (stem, ("have", None)),
        "ll" => (stem, ("will", Some("shall"))),
        "d" => (stem, ("would", Some("had"))),
        "s" if Language::ENGLISH.lists(Class::Pronoun, stem) => (stem, ("is", Some("has"))),
        _ => return None,
    })
}

fn replacements(file: Word) -> HashMap<Word, Word> {
    entries(file).filter_map(|entry| entry.split_once(" = ")).collect()
}

/// The full form of an irregular contraction, an abbreviation or a variant: one word or several.
fn full_form(word: &str) -> Option<Word> {
    static FORMS: LazyLock<HashMap<Word, Word>> = LazyLock::new(|| replacements(include_str!("forms.txt")));
    FORMS.get(word).copied()
}

/// The American spelling of a lower-case word.
fn american(word: &str) -> String {
    static STEMS: LazyLock<HashMap<Word, Word>> = LazyLock::new(|| replacements(include_str!("spellings.txt")));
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

/// Exact for Chinese characters; for English, a reading of the spelling that is right for most words.
pub(crate) fn syllables(word: &str) -> usize {
    let letters: String = word.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let vowel_groups = letters.as_bytes().chunk_by(|a, b| is_vowel(a) == is_vowel(b)).filter(|run| is_vowel(&run[0]));
    let silent_after = |ending: &str, sounded_after: &[u8]| {
        let stem = letters.strip_suffix(ending).map_or(&[][..], str::as_bytes);
        let syllabic_l = matches!(stem, [.., before, b'l'] if !is_vowel(before) && *before != b'l');
        stem.last().is_some_and(|last| !is_vowel(last) && !sounded_after.contains(last)) && !syllabic_l
    };
    let silent_e = [("e", &b""[..]), ("ed", b"td"), ("es", b"cghsxz"), ("ely", b""), ("ement", b"l")]
        .into_iter()
        .any(|(ending, sounded_after)| silent_after(ending, sounded_after));
    let spelt = vowel_groups.count().saturating_sub(usize::from(silent_e)).max(usize::from(!letters.is_empty()));
    spelt + word.chars().filter(|&character| character.is_numeric() || is_chinese_character(character)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syllables_are_counted_from_the_spelling() {
        for (text, count) in [
            ("I'm so sorry about that.", 7),
            ("We sincerely apologize for the trouble.", 12),
            ("Your replacement shipped, and we refunded the charges.", 13),
            ("非常抱歉，给您带来不便。", 10),
            ("code 678", 4),
            ("…", 0),
        ] {
            assert_eq!(text.split(' ').map(syllables).sum::<usize>(), count, "{text}");
        }
    }
}
