//! Counts and means that add up exactly across calls.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

impl Share {
    pub(crate) fn tally(&mut self, counts: bool) {
        self.pool(Self { count: counts.into(), of: 1 });
    }

    pub(crate) fn pool(&mut self, other: Self) {
        *self = Self { count: self.count + other.count, of: self.of + other.of };
    }
}

impl Extend<bool> for Share {
    fn extend<I: IntoIterator<Item = bool>>(&mut self, trials: I) {
        trials.into_iter().for_each(|counts| self.tally(counts));
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(trials: I) -> Self {
        let mut share = Self::default();
        share.extend(trials);
        share
    }
}

/// It keeps its sum, so that the means of calls add up exactly.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    /// To two decimals. `None` with no values.
    pub mean: Option<f64>,
    pub sum: i64,
    pub n: usize,
}

impl Mean {
    pub fn count(&mut self, value: impl Into<i64>) {
        self.add(Self { mean: None, sum: value.into(), n: 1 });
    }

    pub fn add(&mut self, other: Self) {
        let (sum, n) = (self.sum + other.sum, self.n + other.n);
        *self = Self { mean: (n > 0).then(|| (100.0 * sum as f64 / n as f64).round() / 100.0), sum, n };
    }
}
