//! The sentences that the model learns from: those of each profile, and a team's own.

use format::case::{Policy, Sign};
use language::Language;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Speaker {
    Bot,
    Caller,
}

#[derive(Debug)]
pub(crate) struct Example<'a> {
    pub text: &'a str,
    /// It shows no other.
    pub(crate) signs: Vec<Sign>,
}

/// All languages' together, since the model gives a sentence and its translation much the same vector.
pub(crate) fn of(speaker: Speaker, policy: &Policy) -> Vec<Example<'_>> {
    let readings = language::PROFILES.iter().filter_map(|profile| profile.reading.as_ref());
    let files = readings.map(|reading| if speaker == Speaker::Bot { reading.replies } else { reading.callers });
    let mut examples: Vec<Example> = files.flat_map(parse).collect();
    let built_in = examples.len();
    for (&sign, texts) in policy.examples.iter().filter(|(sign, _)| sign.is_callers() == (speaker == Speaker::Caller)) {
        for text in texts {
            match examples.iter().rposition(|example| example.text == text) {
                Some(at) if at >= built_in => examples[at].signs.push(sign),
                _ => examples.push(Example { text, signs: vec![sign] }),
            }
        }
    }
    examples
}

pub(crate) fn mandarin_examples() -> String {
    Language::MANDARIN.profile().reading.iter().flat_map(|reading| [reading.replies, reading.callers]).collect()
}

fn parse(file: &str) -> Vec<Example<'_>> {
    let sign = |name| Sign::deserialize(StrDeserializer::<Error>::new(name)).expect("the built-in headings are valid");
    let (mut examples, mut signs) = (Vec::new(), Vec::new());
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(heading) => signs = heading.split(' ').map(sign).collect(),
            None => examples.push(Example { text: line, signs: signs.clone() }),
        }
    }
    examples
}
