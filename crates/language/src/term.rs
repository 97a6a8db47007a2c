//! Splits text into terms: words in one spelling, with contractions expanded and fillers gone.

use std::ops::Range;
use std::sync::Arc;

use unicode_normalization::char::is_combining_mark;

use super::fold::Folded;
use super::value::Value;
use super::{Class, Language, is_unspaced, written};

/// What separates a term from the one before, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    #[default]
    Touching,
    Hyphen,
    Space,
    Comma,
    Stop,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Number {
    /// ASCII digits; leading zeros count.
    pub whole: String,
    /// ASCII digits, with no trailing zeros.
    pub fraction: String,
    pub(crate) is_ordinal: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Term {
    /// Empty once the term has become a number.
    pub word: String,
    pub number: Option<Number>,
    /// Another word that the same writing may stand for: "has" beside the "is" of "it's".
    pub or_else: Option<&'static str>,
    /// Bytes of the original text.
    pub source: Range<usize>,
    pub gap: Gap,
    /// It was written as digits or a symbol.
    pub is_written: bool,
    /// It only looks like a numeral or a negation, or is a numeral that joins no other.
    pub(crate) is_fixed: bool,
    /// A reader may leave it out, as the "number" of #12.
    pub is_optional: bool,
    /// It is part of 3:30 or "half past three", whose numbers can only be a time.
    pub(crate) is_clock: bool,
    /// It was written with 's, which may be a possessive or stand for "is".
    pub(crate) may_be_contracted: bool,
    /// The time, date or amount that it is part of.
    pub value: Option<Arc<Value>>,
}

/// One of the words that a written word is scored as.
#[derive(Default)]
pub(crate) struct Expansion {
    pub word: String,
    pub or_else: Option<&'static str>,
    pub(crate) may_be_contracted: bool,
}

impl Expansion {
    pub(crate) fn of(word: &str) -> Self {
        Self { word: word.into(), ..Self::default() }
    }
}

/// How many terms a rule replaces, and with what.
pub(crate) type Rewritten = Option<(usize, Vec<Term>)>;

impl Term {
    /// One number in place of several terms.
    pub(crate) fn number_from(terms: &[Term], number: Number) -> Self {
        let source = terms[0].source.start..terms[terms.len() - 1].source.end;
        let is_written = terms.iter().any(|term| term.is_written);
        let Term { gap, is_clock, .. } = terms[0];
        Self {
            number: Some(number),
            source,
            gap,
            is_written,
            is_clock,
            value: terms[0].value.clone(),
            ..Self::default()
        }
    }

    /// A word that is understood at this term's place.
    pub(crate) fn implying(&self, word: &str) -> Self {
        Self { word: word.into(), source: self.source.clone(), gap: Gap::Space, ..Self::default() }
    }

    /// The value of a whole number, cardinal or ordinal.
    pub(crate) fn integer(&self) -> Option<u64> {
        self.number.as_ref().filter(|number| number.fraction.is_empty())?.whole.parse().ok()
    }

    pub(crate) fn is_letter(&self) -> bool {
        self.word.len() == 1
    }

    /// Whether one number may run on from `previous` into this term. In "20 5" and 200一个 it may not.
    pub(crate) fn may_continue(&self, previous: &Term) -> bool {
        self.source == previous.source || !self.is_written && !previous.is_written
    }
}

impl Number {
    pub(crate) fn whole(digits: impl ToString) -> Self {
        Self { whole: digits.to_string(), ..Self::default() }
    }

    /// `whole.fraction` times a power of ten.
    pub(crate) fn decimal(whole: u64, fraction: &str, scale: u64) -> Self {
        let places = scale.ilog10() as usize;
        let padded = format!("{fraction:0<places$}");
        let (raised, fraction) = padded.split_at(places);
        let whole = format!("{:0>1}", format!("{whole}{raised}").trim_start_matches('0'));
        Self { whole, fraction: fraction.trim_end_matches('0').into(), is_ordinal: false }
    }
}

/// The word at `index`; empty for a number, and past the end.
pub(crate) fn word_at(terms: &[Term], index: usize) -> &str {
    terms.get(index).map_or("", |term| &term.word)
}

/// Passes over the terms from left to right. `rule` sees those done and those left, and may return how many of the
/// latter to replace, and with what.
pub(crate) fn rewrite(terms: Vec<Term>, rule: impl Fn(&[Term], &[Term]) -> Rewritten) -> Vec<Term> {
    let mut done = Vec::with_capacity(terms.len());
    let mut rest = &terms[..];
    while let Some(first) = rest.first() {
        let (used, replacement) = rule(&done, rest).unwrap_or_else(|| (1, vec![first.clone()]));
        done.extend(replacement);
        rest = &rest[used..];
    }
    done
}

pub(crate) fn split(text: &str, language: Language) -> Vec<Term> {
    let folded = Folded::new(text, language);
    let mut splitter = Splitter { language, terms: Vec::new(), fillers: Vec::new(), gap: Gap::Touching };
    let mut done = 0;
    for reading in written::readings(&folded.text, language) {
        splitter.plain(&folded, done..reading.stretch.start);
        done = reading.stretch.end;
        let is_optional = matches!(&folded.text[reading.stretch.clone()], "#" | "+");
        let is_clock = folded.text[reading.stretch.clone()].contains(':');
        let template =
            Term { source: folded.origin(reading.stretch), is_written: true, is_optional, is_clock, ..Term::default() };
        for piece in pieces(&reading.words) {
            splitter.piece(&reading.words[piece], &template);
        }
    }
    splitter.plain(&folded, done..folded.text.len());
    // Where nothing else is said, 嗯 is an answer.
    if splitter.terms.is_empty() { splitter.fillers } else { splitter.terms }
}

/// Cuts text into words, characters of unspaced scripts, and punctuation marks.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let is_letter = |character: char| character.is_alphanumeric() && !is_unspaced(character);
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut is_in_word = false;
    for (start, character) in text.char_indices() {
        let end = start + character.len_utf8();
        let belongs = is_letter(character) || character == '\'' && is_in_word && text[end..].starts_with(is_letter);
        match pieces.last_mut() {
            Some(word) if belongs && is_in_word => word.end = end,
            Some(word) if is_combining_mark(character) && text[word.clone()].starts_with(char::is_alphabetic) => {
                word.end = end;
                continue;
            }
            _ => pieces.push(start..end),
        }
        is_in_word = belongs;
    }
    pieces
}

struct Splitter {
    language: Language,
    terms: Vec<Term>,
    fillers: Vec<Term>,
    gap: Gap,
}

impl Splitter {
    fn plain(&mut self, folded: &Folded, stretch: Range<usize>) {
        for piece in pieces(&folded.text[stretch.clone()]) {
            let piece = stretch.start + piece.start..stretch.start + piece.end;
            let (before, word, after) =
                (&folded.text[..piece.start], &folded.text[piece.clone()], &folded.text[piece.end..]);
            if is_spelled(before, word, after, self.language) {
                for at in piece {
                    let template = Term { source: folded.origin(at..at + 1), ..Term::default() };
                    self.push(&folded.text[at..=at].to_lowercase(), None, &template);
                }
            } else {
                self.piece(word, &Term { source: folded.origin(piece), ..Term::default() });
            }
        }
    }

    fn piece(&mut self, piece: &str, template: &Term) {
        if !piece.starts_with(char::is_alphanumeric) {
            self.gap = self.gap.max(match piece {
                "-" | "_" | "/" => Gap::Hyphen,
                "," | "，" | "、" | "—" | ":" => Gap::Comma,
                "." | "。" | "।" | "!" | "?" | ";" | "\n" => Gap::Stop,
                _ => Gap::Space,
            });
            return;
        }
        let word = piece.to_lowercase();
        if self.language.lists(Class::Filler, &word) && piece != "ER" {
            self.fillers.push(Term { word, ..template.clone() });
        } else {
            for Expansion { word, or_else, may_be_contracted } in (self.language.profile().spelling.expand)(&word) {
                self.push(&word, or_else, &Term { may_be_contracted, ..template.clone() });
            }
        }
    }

    fn push(&mut self, word: &str, or_else: Option<&'static str>, template: &Term) {
        let gap = std::mem::take(&mut self.gap);
        self.terms.push(Term { word: word.into(), or_else, gap, ..template.clone() });
    }
}

/// Whether a word is the letters of a code, as in AB12 and ab-12, but not in "top-10" or "5days".
fn is_spelled(before: &str, word: &str, after: &str, language: Language) -> bool {
    if word.len() > 4
        || !word.bytes().all(|byte| byte.is_ascii_alphabetic())
        || language.lists(Class::Unit, &word.to_lowercase())
    {
        return false;
    }
    let is_digit = |character: char| character.is_ascii_digit();
    let is_capitals = word.bytes().all(|byte| byte.is_ascii_uppercase());
    let touches = before.ends_with(is_digit) || after.starts_with(is_digit);
    let is_hyphened = after.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_digit));
    (touches || is_hyphened) && (is_capitals || word.len() <= 2)
}
