//! Marks the values in a row of terms, with the readers of a profile. Places are indices, and an end is the first term not taken.

use std::ops::Range;
use std::sync::Arc;

use crate::term::{Gap, Term, word_at};
use crate::value::{Meaning, Time, Value};
use crate::{Class, Language};

/// The end of the value that starts at a place, and the value.
pub(crate) type ValueReader = fn(&Scan, usize) -> Option<(usize, Value)>;

pub(crate) struct Scan<'a> {
    pub terms: &'a [Term],
    pub joins: &'a [bool],
    pub text: &'a str,
    pub language: Language,
}

/// A number, which may be said in parts: "twelve fifty".
pub(crate) struct Run<'a> {
    pub parts: &'a [Term],
    pub end: usize,
    pub whole: String,
    pub fraction: &'a str,
    /// As the text has it.
    pub written: &'a str,
}

impl Run<'_> {
    pub(crate) fn integer(&self) -> Option<u64> {
        self.whole.parse().ok().filter(|_| self.fraction.is_empty())
    }

    /// Whether it is a number and then two digits, as in "twelve fifty" and "twelve oh five", but not 1250.
    pub(crate) fn is_pair(&self) -> bool {
        let values: Option<Vec<u64>> = self.parts.iter().map(Term::integer).collect();
        matches!(values.as_deref(), Some([1..1000, 10..100] | [1..1000, 0, 1..10]))
            && self.parts[0].source != self.parts[1].source
    }

    /// Whether it is written with two decimals, as prices are.
    pub(crate) fn has_two_decimals(&self) -> bool {
        self.parts.len() == 1 && self.written.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 2)
    }
}

impl<'a> Scan<'a> {
    pub(crate) fn word(&self, at: usize) -> &'a str {
        word_at(self.terms, at)
    }

    /// Those of the lexicon.
    pub(crate) fn wordings(&self, label: &str) -> &'static str {
        self.language.lexicon().wordings(label)
    }

    pub(crate) fn word_before(&self, at: usize) -> &'a str {
        self.word(at.wrapping_sub(1))
    }

    /// Whether there is a term here, with no punctuation before it.
    pub(crate) fn is_close(&self, at: usize) -> bool {
        self.terms.get(at).is_some_and(|term| term.gap <= Gap::Space)
    }

    pub(crate) fn is_unit(&self, at: usize) -> bool {
        self.is_close(at) && self.language.lists(Class::Unit, self.word(at))
    }

    /// The end of the first of these wordings that starts here. They are parted by `|`.
    pub(crate) fn starts(&self, at: usize, wordings: &str) -> Option<usize> {
        wordings.split_terminator('|').find_map(|wording| {
            let (mut rest, mut end) = (wording, at);
            while !rest.is_empty() {
                let word = Some(self.word(end)).filter(|word| !word.is_empty() && (end == at || self.is_close(end)))?;
                rest = rest.strip_prefix(word)?;
                if !word.contains(crate::is_unspaced) && !rest.is_empty() {
                    rest = rest.strip_prefix(' ')?;
                }
                end += 1;
            }
            Some(end)
        })
    }

    /// The same, where the wording must go on from the term before.
    pub(crate) fn follows(&self, at: usize, wordings: &str) -> Option<usize> {
        self.starts(at, wordings).filter(|_| self.is_close(at))
    }

    /// The end of these wordings if one follows, and else `at`.
    pub(crate) fn past(&self, at: usize, wordings: &str) -> usize {
        self.follows(at, wordings).unwrap_or(at)
    }

    /// Whether one of these wordings ends just before `at`.
    pub(crate) fn is_after(&self, at: usize, wordings: &str) -> bool {
        self.is_close(at) && (at.saturating_sub(3)..at).any(|start| self.starts(start, wordings) == Some(at))
    }

    /// The cardinal number that starts here.
    pub(crate) fn run(&self, at: usize) -> Option<Run<'a>> {
        self.terms.get(at)?.number.as_ref().filter(|number| !number.is_ordinal && !self.joins[at])?;
        let end = at + 1 + self.joins[at + 1..].iter().take_while(|&&joins| joins).count();
        let parts = &self.terms[at..end];
        let last = &parts[parts.len() - 1];
        Some(Run {
            parts,
            end,
            whole: parts.iter().flat_map(|part| &part.number).map(|number| number.whole.as_str()).collect(),
            fraction: &last.number.as_ref()?.fraction,
            written: &self.text[parts[0].source.start..last.source.end],
        })
    }

    /// The end and value of a whole number in this range.
    pub(crate) fn integer(&self, at: usize, range: std::ops::RangeInclusive<u64>) -> Option<(usize, u64)> {
        let run = self.run(at)?;
        Some((run.end, run.integer().filter(|value| range.contains(value))?))
    }
}

/// Gives each term that is part of a value that value. `joins` has, for each term, whether it carries on a number.
pub(crate) fn mark(terms: &mut [Term], joins: &[bool], text: &str, language: Language) {
    let scan = Scan { terms, joins, text, language };
    let readers = language.profile().numbers.as_ref().map_or(&[][..], |numbers| numbers.values);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < terms.len() {
        match readers.iter().find_map(|read| read(&scan, at)) {
            Some((end, value)) => found.push((std::mem::replace(&mut at, end)..end, value)),
            None => at += 1,
        }
    }
    complete_ranges(&scan, &mut found);
    for (stretch, value) in found {
        let value = Arc::new(value);
        terms[stretch].iter_mut().for_each(|term| term.value = Some(value.clone()));
    }
}

fn complete_ranges(scan: &Scan, values: &mut [(Range<usize>, Value)]) {
    for index in 1..values.len() {
        if let [(before, first), (after, second)] = &mut values[index - 1..=index]
            && scan.follows(before.end, scan.wordings("range")) == Some(after.start)
            && let (Some(Meaning::Time(from)), Some(Meaning::Time(to))) =
                (first.meanings.last_mut(), second.meanings.last_mut())
        {
            Time::complete_range(from, to);
        }
    }
}
