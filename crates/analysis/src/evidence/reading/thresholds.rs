//! Where a score stops meaning "not found", and where it becomes a finding. `scripts/fit-reader` writes the file.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use format::case::Sign;
use format::evidence::Quote;
use serde::{Deserialize, Serialize};

pub(crate) const BORDERLINE: &str = "the wording is borderline";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Band(pub(super) f64, pub(super) f64);

#[derive(Serialize, Deserialize)]
pub(super) struct Thresholds {
    /// The scores from which anger is 2, 3, 4 and 5.
    pub(super) anger: [f64; 4],
    pub(super) meaning: Band,
    pub(super) contradiction: Band,
    /// For a sign that only a team's own examples teach.
    pub(super) other_signs: Band,
    pub(super) signs: BTreeMap<Sign, Band>,
}

pub(super) static THRESHOLDS: LazyLock<Thresholds> =
    LazyLock::new(|| toml::from_str(include_str!("thresholds.toml")).expect("the thresholds are valid"));

impl Band {
    pub(super) fn of(sign: Sign) -> Self {
        *THRESHOLDS.signs.get(&sign).unwrap_or(&THRESHOLDS.other_signs)
    }

    /// `None` below the first threshold, and not sure below the second.
    pub(super) fn quote(self, score: f32, words: &str) -> Option<Quote> {
        match f64::from(score) {
            score if score >= self.1 => Some(Quote::sure(words)),
            score if score >= self.0 => Some(Quote::sure(words).with_caveat(BORDERLINE)),
            _ => None,
        }
    }
}
