//! Finds what could identify a person in a text, and takes it out of text and audio.
//!
//! It errs on the side of finding too much, and still misses names that nothing announces: a person must review it.

mod names;
mod numbers;
mod places;
#[cfg(test)]
mod tests;

use std::ops::Range;

use audio::{Clip, Millis, Span};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::Language;

/// Outside a blanked span, so that its edge does not click.
const FADE: Millis = Millis(5.0);

/// Where findings overlap, the earliest kind in this list names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Email,
    Address,
    Phone,
    /// Of an order, an account, a card or an identity document.
    Number,
    Name,
    /// Listed by the user.
    Term,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub bytes: Range<usize>,
}

/// The text with each finding replaced by its kind, such as `[phone]`. `terms` are rare words to take out as well.
pub fn redact(text: &str, terms: &[String]) -> String {
    replace(text, find(text, terms))
}

/// In order, and with no overlap. The text may be in either language, or in both.
pub fn find(text: &str, terms: &[String]) -> Vec<Finding> {
    let language = Language::ENGLISH.for_text(text);
    let listed = terms.iter().flat_map(|term| occurrences(text, term)).map(|bytes| Finding { kind: Kind::Term, bytes });
    merged([numbers::find(text, language), places::find(text), names::find(text), listed.collect()].concat())
}

/// Each place where the text holds the words, however their numbers are written.
pub fn occurrences(text: &str, words: &str) -> Vec<Range<usize>> {
    let (words, is_in_word) = (words.trim(), |character: char| character.is_ascii_alphanumeric());
    let is_whole = |bytes: &Range<usize>| {
        let splits = |at: usize| text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word);
        !bytes.is_empty() && !splits(bytes.start) && !splits(bytes.end)
    };
    // As typed too, which finds a name in its possessive.
    let (lower, wanted) = (text.to_ascii_lowercase(), words.to_ascii_lowercase());
    let typed: Vec<_> =
        lower.match_indices(&wanted).map(|(start, _)| start..start + wanted.len()).filter(is_whole).collect();
    let mut reworded = crate::find_phrase(text, words, Language::ENGLISH.for_text(text));
    reworded.retain(|found| {
        !typed.iter().any(|typed| typed.start == found.start && text[typed.end..].starts_with(['\'', '’']))
    });
    let all = typed.into_iter().chain(reworded);
    merged(all.map(|bytes| Finding { kind: Kind::Term, bytes }).collect())
        .into_iter()
        .map(|found| found.bytes)
        .collect()
}

pub fn replace(text: &str, findings: Vec<Finding>) -> String {
    let mut redacted = text.to_owned();
    for Finding { kind, bytes } in merged(findings).into_iter().rev() {
        redacted.replace_range(bytes, &format!("[{kind}]"));
    }
    redacted
}

/// Silences the spans, and leaves every time where it was.
pub fn blank(clip: &mut Clip, spans: &[Span]) {
    let (fade, length) = (clip.rate.samples_in(FADE).max(1), clip.samples.len());
    for range in spans.iter().map(|&span| clip.rate.range_of(span)).filter(|range| !range.is_empty()) {
        for index in range.start.saturating_sub(fade).min(length)..range.end.saturating_add(fade).min(length) {
            let outside = range.start.saturating_sub(index).max((index + 1).saturating_sub(range.end));
            clip.samples[index] *= outside as f32 / (fade + 1) as f32;
        }
    }
}

fn merged(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.bytes.start);
    findings.dedup_by(|next, last| {
        let overlaps = next.bytes.start < last.bytes.end;
        if overlaps {
            (last.kind, last.bytes.end) = (last.kind.min(next.kind), last.bytes.end.max(next.bytes.end));
        }
        overlaps
    });
    findings
}

/// In a pattern, `<class>` stands for any word of that class in `words.txt`.
fn pattern(source: &str) -> Regex {
    let classes = Regex::new("<([a-z-]+)>").expect("the pattern is valid");
    let any_of = |found: &regex::Captures| match words(&found[1]).collect::<Vec<_>>() {
        words if words.is_empty() => found[0].to_owned(),
        words => format!("(?:{})", words.join("|").replace('_', " ")),
    };
    Regex::new(&classes.replace_all(source, any_of)).expect("the pattern is valid")
}

fn words(class: &str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("words.txt").lines().filter_map(|line| line.split_once(':'));
    lines.filter(move |(name, _)| *name == class).flat_map(|(_, words)| words.split_whitespace())
}

/// The group `it` of each match, or else the whole match.
fn matches(patterns: &[Regex], text: &str, kind: Kind) -> Vec<Finding> {
    let all = patterns.iter().flat_map(|pattern| pattern.captures_iter(text));
    all.map(|found| Finding { kind, bytes: found.name("it").unwrap_or(found.get_match()).range() }).collect()
}
