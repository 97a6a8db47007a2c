//! Times, dates and amounts as values, so that "three p.m." is 15:00 and "the third of March" is March 3.
//!
//! Reading a value changes no token. It marks the terms that state it, and two texts are then compared mark to mark.

mod amount;
mod date;
mod scan;
mod time;

use std::collections::HashSet;
use std::sync::Arc;

use amount::Currency;
use scan::Scan;
use time::Time;

use super::Language;
use super::term::Term;
use super::token::{self, Token};

/// All that a stretch of words may mean: "twelve fifty" is a number, a price or a time.
#[derive(Debug, Clone, PartialEq)]
pub struct Value {
    meanings: Vec<Meaning>,
}

#[derive(Debug, Clone, PartialEq)]
enum Meaning {
    Time(Time),
    Date {
        month: u64,
        day: u64,
    },
    /// Monday is 1.
    Weekday(usize),
    /// In ASCII, with a point and no trailing zeros.
    Amount(String, Currency),
}

/// How well a value that was found answers one that is wanted, in rising order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It says less: "three o'clock" for 15:00.
    Vague,
    /// It says more: "3 p.m." for 3:00.
    Fuller,
    Same,
}

impl Value {
    fn of(meanings: impl IntoIterator<Item = Meaning>) -> Self {
        Self { meanings: meanings.into_iter().collect() }
    }

    /// Whether it can be nothing else. The digits of 15:00 are no use to find it by: they are in "15 days" too.
    pub fn is_time(&self) -> bool {
        matches!(self.meanings[..], [Meaning::Time(_)])
    }

    /// `None` if the values differ.
    pub fn fit(&self, found: &Self) -> Option<Fit> {
        let fit = |wanted: &Meaning, found: &Meaning| match (wanted, found) {
            (Meaning::Time(wanted), Meaning::Time(found)) => wanted.fit(*found),
            (Meaning::Amount(digits, wanted), Meaning::Amount(other, found)) if digits == other => wanted.fit(*found),
            _ => (wanted == found).then_some(Fit::Same),
        };
        self.meanings.iter().flat_map(|wanted| found.meanings.iter().filter_map(move |found| fit(wanted, found))).max()
    }
}

/// Gives each term that is part of a value that value. `joins` has, for each term, whether it carries on a number.
pub fn mark(terms: &mut [Term], joins: &[bool], text: &str) {
    let scan = Scan { terms, joins, text };
    let (mut found, mut at) = (Vec::new(), 0);
    while at < terms.len() {
        match time::read(&scan, at).or_else(|| date::read(&scan, at)).or_else(|| amount::read(&scan, at)) {
            Some((end, value)) => found.push((std::mem::replace(&mut at, end)..end, value)),
            None => at += 1,
        }
    }
    time::complete_ranges(&scan, &mut found);
    for (stretch, value) in found {
        let value = Arc::new(value);
        terms[stretch].iter_mut().for_each(|term| term.value = Some(value.clone()));
    }
}

fn are_one(first: &Token, second: &Token) -> bool {
    first.value.as_ref().zip(second.value.as_ref()).is_some_and(|(first, second)| Arc::ptr_eq(first, second))
}

/// The value that starts at a token, and how many tokens it takes.
pub fn starting_at(tokens: &[Token], at: usize) -> Option<(&Value, usize)> {
    let first = tokens.get(at).filter(|first| at == 0 || !are_one(&tokens[at - 1], first))?;
    Some((first.value.as_deref()?, tokens[at..].iter().take_while(|token| are_one(first, token)).count()))
}

/// Whether each text is one value and nothing else, and they are the same.
pub fn is_same_value(first: &str, second: &str, language: Language) -> bool {
    let [first, second] = [first, second].map(|text| token::searchable(text, language));
    let [first, second] = [&first, &second].map(|all| starting_at(all, 0).filter(|(_, length)| *length == all.len()));
    first.zip(second).is_some_and(|((first, _), (second, _))| first.fit(second) == Some(Fit::Same))
}

/// Whether a stretch that ends here takes the 10 of 10k.
pub fn splits_thousands(tokens: &[Token], end: usize) -> bool {
    let is_thousand = |token: &Token| amount::THOUSAND.split('|').any(|word| word == token.text);
    tokens.get(end).is_some_and(|next| is_thousand(next) && are_one(&tokens[end - 1], next))
}

/// Puts each value of `tokens` in the words that `model` has for the same value.
pub fn restate(tokens: Vec<Token>, model: &[Token]) -> Vec<Token> {
    fn words(tokens: &[Token]) -> Vec<&str> {
        tokens.iter().map(|token| token.text.as_str()).collect()
    }
    let mut known = HashSet::new();
    let mut forms: Vec<&[Token]> = model.chunk_by(are_one).filter(|form| form[0].value.is_some()).collect();
    forms.retain(|form| known.insert(words(form)));
    let restated = |own: &[Token]| {
        let value = own[0].value.as_ref().filter(|_| !known.contains(&words(own)))?;
        let is_same = |form: &&&[Token]| form[0].value.as_ref().and_then(|other| other.fit(value)) == Some(Fit::Same);
        let source = own[0].source.start..own[own.len() - 1].source.end;
        Some(
            forms.iter().find(is_same)?.iter().map(|token| Token { source: source.clone(), ..token.clone() }).collect(),
        )
    };
    tokens.chunk_by(are_one).flat_map(|own| restated(own).unwrap_or_else(|| own.to_vec())).collect()
}

#[cfg(test)]
mod tests;
