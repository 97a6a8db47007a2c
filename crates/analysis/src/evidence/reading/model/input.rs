//! A text, or a pair of them, as a classifier takes it.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::encoder::PAIRING;
use super::terms::terms;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    /// What the models read.
    pub(super) text: String,
    /// What the terms are taken from, if not that.
    notes: Option<String>,
}

impl Input {
    pub(crate) fn of(text: &str) -> Self {
        Self::simplified(&one_line(text))
    }

    /// Without a full stop, which a clause may or may not have, and with one number for any long one, so that a reply
    /// which differs only in an order number is remembered.
    pub(super) fn simplified(text: &str) -> Self {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]{4,}").expect("the pattern is valid"));
        Self { text: NUMBER.replace_all(text.trim_end_matches(['.', '。']), "1234").into(), notes: None }
    }

    /// `notes` are words for how the two compare.
    pub(crate) fn pair(first: &str, second: &str, notes: String) -> Self {
        Self { text: format!("{}{PAIRING}{}", one_line(first), one_line(second)), notes: Some(notes) }
    }

    pub(super) fn terms(&self) -> Vec<u64> {
        terms(self.notes.as_ref().unwrap_or(&self.text))
    }
}

fn one_line(text: &str) -> String {
    language::simplified(&text[..text.floor_char_boundary(1000)]).split_whitespace().join(" ")
}
