//! Where a score stops meaning "not found", and where it becomes a finding. `scripts/fit-reader` writes the files.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use format::case::Sign;
use format::evidence::Quote;
use serde::{Deserialize, Serialize};

use super::model::Family;

pub(crate) const BORDERLINE: &str = "the wording is borderline";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Band(pub(super) f64, pub(super) f64);

#[derive(Serialize, Deserialize)]
pub(super) struct Thresholds {
    /// The scores from which anger is 2, 3, 4 and 5.
    pub(super) anger: [f64; 4],
    /// From this score, a reply does not fail for lacking a sign.
    pub(super) faint: f64,
    pub(super) meaning: Band,
    pub(super) contradiction: Band,
    /// The same two for a reply that is read with the caller's question.
    pub(super) answered_meaning: Band,
    pub(super) answered_contradiction: Band,
    /// For a sign that only a team's own examples teach.
    pub(super) other_signs: Band,
    pub(super) signs: BTreeMap<Sign, Band>,
}

impl Thresholds {
    pub(super) fn of(family: Family) -> &'static Self {
        const FILES: [&str; 2] = [include_str!("english.toml"), include_str!("multilingual.toml")];
        static ALL: LazyLock<[Thresholds; 2]> =
            LazyLock::new(|| FILES.map(|text| toml::from_str(text).expect("the thresholds are valid")));
        &ALL[family as usize]
    }

    pub(super) fn band(&self, sign: Sign) -> Band {
        *self.signs.get(&sign).unwrap_or(&self.other_signs)
    }
}

impl Band {
    /// `None` below the first threshold, and not sure below the second.
    pub(super) fn quote(self, score: f32, words: &str) -> Option<Quote> {
        match f64::from(score) {
            score if score >= self.1 => Some(Quote::sure(words)),
            score if score >= self.0 => Some(Quote::sure(words).with_caveat(BORDERLINE)),
            _ => None,
        }
    }
}
