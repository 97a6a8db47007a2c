//! The tokens that are scored: words, or the characters of an unspaced script, with each number spelled from its value.

use std::ops::Range;
use std::sync::Arc;

use super::term::{self, Gap, Number, Term, word_at};
use super::value::Value;
use super::{Class, Language, scan};

/// The scoring tokens of a text. To compare two texts, use `mishearing`, which also allows for spacing and
/// for words that a reader may leave out.
pub fn normalize(text: &str, language: Language) -> Vec<String> {
    tokenize(text, language).into_iter().map(|token| token.text).collect()
}

/// As `normalize`, with what is known about each token.
pub fn tokenize(text: &str, language: Language) -> Vec<Token> {
    spell(text, language, Style::AsRead)
}

/// Tokens for searching: every number digit by digit, so that a part of a run of numbers can be found.
pub fn searchable(text: &str, language: Language) -> Vec<Token> {
    spell(text, language, Style::Digits)
}

/// Each number in digits, however it was written or said, and whether a unit follows it.
pub fn numbers(text: &str, language: Language) -> Vec<(String, bool)> {
    let names = language.digit_by_digit("0123456789");
    let digit = |token: &Token| names.iter().position(|name| *name == token.text).map(|value| value.to_string());
    let tokens = searchable(text, language);
    let mut runs = tokens.chunk_by(|_, next| next.link != Link::Apart).peekable();
    let mut numbers = Vec::new();
    while let Some(run) = runs.next() {
        let is_counted = runs.peek().is_some_and(|next| language.lists(Class::Unit, &next[0].text));
        numbers.extend(run.iter().map(digit).collect::<Option<String>>().map(|digits| (digits, is_counted)));
    }
    numbers
}

/// The digits of all the numbers in a text, however they were written or said.
pub fn digits(text: &str, language: Language) -> String {
    let terms = terms(text, language);
    terms.into_iter().filter_map(|term| term.number).map(|number| number.whole + &number.fraction).collect()
}

/// What a token does, where mishearing it changes what a caller gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Negation,
    /// A quantity, a sum, a time or a date, with its unit.
    Amount,
    /// An order number, a phone number or another code.
    Identifier,
}

/// How a token belongs to the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    Apart,
    /// Perhaps one number, perhaps two: "555, 0100".
    Loose,
    /// One number.
    Tight,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub text: String,
    /// Bytes of the original text. Tokens that come from one contraction or number share them.
    pub source: Range<usize>,
    pub role: Option<Role>,
    /// Writing implies it, and a reader may leave it out: the "o'clock" of 3:00.
    pub is_optional: bool,
    pub(super) language: Language,
    pub(super) or_else: Option<&'static str>,
    pub(super) link: Link,
    pub(super) gap: Gap,
    pub(super) may_be_contracted: bool,
    pub(super) value: Option<Arc<Value>>,
}

impl Token {
    pub(super) fn matches(&self, other: &Token) -> bool {
        self.text == other.text || self.or_else == Some(&other.text) || other.or_else == Some(&self.text)
    }

    fn new(term: &Term, text: &str, role: Option<Role>, link: Link, language: Language) -> Self {
        let Term { is_optional, or_else, gap, may_be_contracted, .. } = *term;
        let (source, value) = (term.source.clone(), term.value.clone());
        Self { text: text.into(), source, role, is_optional, language, or_else, link, gap, may_be_contracted, value }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    AsRead,
    Digits,
}

fn terms(text: &str, language: Language) -> Vec<Term> {
    let finders = language.profile().with_borrowed().filter_map(|profile| profile.numbers.as_ref());
    finders.fold(term::split(text, language), |terms, numbers| (numbers.find)(terms))
}

fn spell(text: &str, language: Language, style: Style) -> Vec<Token> {
    let mut terms = terms(text, language);
    let links = links(&terms, language);
    // What is spelled as one number is one value.
    let joins = |link: &Link| *link == Link::Tight || *link == Link::Loose && style == Style::AsRead;
    scan::mark(&mut terms, &links.iter().map(joins).collect::<Vec<_>>(), text, language);
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < terms.len() {
        let mut end = start + 1 + links[start + 1..].iter().take_while(|&&link| link != Link::Apart).count();
        let Some(last) = &terms[end - 1].number else {
            tokens.push(Token::new(
                &terms[start],
                &terms[start].word,
                word_role(&terms, start, language),
                Link::Apart,
                language,
            ));
            start = end;
            continue;
        };
        let role = number_role(&terms, start..end, language);
        let mut push = |term: &Term, words: Vec<String>, link: Link| {
            let links = std::iter::once(link).chain(std::iter::repeat(Link::Tight));
            tokens.extend(words.iter().zip(links).map(|(word, link)| Token::new(term, word, role, link, language)));
        };
        if style == Style::Digits {
            for (term, &link) in terms[start..end].iter().zip(&links[start..end]) {
                push(
                    term,
                    term.number.as_ref().map_or(Vec::new(), |number| words(number, "", language, style).0),
                    link,
                );
            }
        } else {
            let whole = terms[start..end].iter().flat_map(|term| &term.number).map(|number| &*number.whole).collect();
            let number = Number { whole, ..last.clone() };
            let (spelled, has_unit) = words(&number, word_at(&terms, end), language, style);
            end += usize::from(has_unit);
            push(&Term::number_from(&terms[start..end], number), spelled, Link::Apart);
        }
        start = end;
    }
    tokens
}

/// Short and round numbers are read as quantities, and the rest digit by digit, whichever way they were said. Also
/// gives whether the words take in `unit`.
fn words(number: &Number, unit: &str, language: Language, style: Style) -> (Vec<String>, bool) {
    let Some(numbers) = &language.profile().numbers else { return (Vec::new(), false) };
    (numbers.special)(number, unit).unwrap_or_else(|| {
        let is_round = number.whole.trim_end_matches('0').len() <= 2 && !number.whole.starts_with('0');
        let mut words = match number.whole.parse() {
            Ok(value) if is_round && style == Style::AsRead => (numbers.cardinal)(value),
            _ => language.digit_by_digit(&number.whole),
        };
        if !number.fraction.is_empty() {
            words.push(numbers.point);
            words.extend(language.digit_by_digit(&number.fraction));
        }
        (words.into_iter().map(String::from).collect(), false)
    })
}

pub(crate) fn as_read(number: &Number, language: Language) -> Vec<String> {
    words(number, "", language, Style::AsRead).0
}

/// For each term, whether it carries on the number before it, as in "twelve thirty-four" and 幺三八.
fn links(terms: &[Term], language: Language) -> Vec<Link> {
    let are_grouped = language.profile().numbers.as_ref().is_some_and(|numbers| numbers.are_grouped);
    let length = |at: usize| {
        let number =
            terms.get(at)?.number.as_ref().filter(|number| !number.is_ordinal && number.fraction.is_empty())?;
        let is_part = are_grouped || number.whole.len() == 1 || terms[at].is_written;
        (is_part && !terms[at].is_fixed).then_some(number.whole.len())
    };
    let continues = |at: usize| at > 0 && length(at - 1).is_some() && length(at).is_some();
    let is_close = |at: usize| continues(at) && terms[at].gap <= Gap::Space;
    let link = |at: usize| {
        if !continues(at) {
            return Link::Apart;
        }
        let are_digits = length(at - 1) == Some(1) && length(at) == Some(1);
        let is_pair = !continues(at - 1) && !continues(at + 1);
        let is_one_writing = terms[at].source == terms[at - 1].source;
        let is_counted = language.lists(Class::Unit, word_at(terms, at + 1));
        let (first, second) = (terms[at - 1].integer().unwrap_or(0), terms[at].integer().unwrap_or(0));
        // "two, three days" and 三五天 are estimates.
        let is_estimate =
            are_digits && is_pair && is_counted && first > 0 && (second == first + 1 || (first, second) == (3, 5));
        let is_mixed = terms[at].is_written != terms[at - 1].is_written;
        let is_round_list = terms[at].gap == Gap::Comma && first % 10 == 0 && second % 10 == 0 && second > 0;
        match terms[at].gap {
            _ if is_one_writing => Link::Tight,
            _ if is_estimate => Link::Apart,
            // 200一个 and 100，200 would be two numbers if they were said.
            _ if !are_grouped && !are_digits && (is_mixed || is_round_list) => Link::Apart,
            Gap::Stop | Gap::Comma if is_counted && (is_pair || length(at) > Some(1)) => Link::Apart,
            Gap::Stop | Gap::Comma if are_digits && !is_close(at - 1) && !is_close(at + 1) && !is_pair => Link::Tight,
            Gap::Stop => Link::Apart,
            Gap::Comma => Link::Loose,
            _ if is_mixed => Link::Loose,
            Gap::Space if [at - 1, at].iter().any(|&at| terms[at].is_written && terms[at].source.len() >= 3) => {
                Link::Loose
            }
            _ => Link::Tight,
        }
    };
    (0..terms.len()).map(link).collect()
}

fn is_beside_number(terms: &[Term], at: usize) -> bool {
    let is_number = |at: usize| terms.get(at).is_some_and(|term| term.number.is_some());
    is_number(at.wrapping_sub(1)) || is_number(at + 1)
}

/// Whether the letter at `at` is one of a row of letters that touches a number.
fn is_in_code(terms: &[Term], at: usize, language: Language) -> bool {
    let is_letter = |at: &usize| terms[*at].is_letter();
    let row = (0..at).rev().take(8).take_while(is_letter).chain((at..terms.len()).take(8).take_while(is_letter));
    let row: Vec<_> = row.collect();
    let is_word = row.len() == 1 && language.lists(Class::LetterWord, word_at(terms, at));
    let touches = terms.get(at + 1).is_some_and(|next| next.gap == Gap::Touching);
    is_letter(&at) && (!is_word || touches) && row.iter().any(|&at| is_beside_number(terms, at))
}

fn word_role(terms: &[Term], at: usize, language: Language) -> Option<Role> {
    let word = terms[at].word.as_str();
    let is_number = |at: usize| terms.get(at).is_some_and(|term| term.number.is_some());
    let is_unit = language.lists(Class::Unit, word)
        && at > 0
        && is_number(at - 1)
        && number_role(terms, at - 1..at, language).is_some();
    let is_month = language.lists(Class::Month, word) && (is_beside_number(terms, at) || is_number(at.wrapping_sub(2)));
    if language.lists(Class::Negation, word) && !terms[at].is_fixed {
        Some(Role::Negation)
    } else if is_unit || is_month || language.lists(Class::Minus, word) && is_number(at + 1) {
        Some(Role::Amount)
    } else {
        is_in_code(terms, at, language).then_some(Role::Identifier)
    }
}

fn number_role(terms: &[Term], run: Range<usize>, language: Language) -> Option<Role> {
    let (first, next) = (&terms[run.start], word_at(terms, run.end));
    let number = first.number.as_ref()?;
    let before = &terms[run.start.saturating_sub(3)..run.start];
    let is_dated =
        before.iter().chain(terms[run.end..].iter().take(2)).any(|term| language.lists(Class::Month, &term.word));
    let is_counted = language.lists(Class::Unit, next) && !language.lists(Class::WeakUnit, next);
    let is_cued = before.iter().any(|term| language.lists(Class::IdentifierCue, &term.word));
    let has_letters = run.start > 0 && is_in_code(terms, run.start - 1, language)
        || run.end < terms.len() && is_in_code(terms, run.end, language);
    // "one moment", "first of all" and 一个 count nothing that could be got wrong.
    let is_idiom = run.len() == 1
        && !first.is_written
        && number.fraction.is_empty()
        && (number.whole == "1" || number.is_ordinal && number.whole == "2");
    if is_counted || is_dated || !number.fraction.is_empty() {
        Some(Role::Amount)
    } else if has_letters || run.len() > 2 || is_cued && !is_idiom && !language.lists(Class::Unit, next) {
        Some(Role::Identifier)
    } else {
        (!is_idiom).then_some(Role::Amount)
    }
}
