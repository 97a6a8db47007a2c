//! The spread of a set of times, and quantiles in general.

use serde::{Deserialize, Serialize};

use crate::Millis;

/// Nearest-rank percentiles: each is a time that was really measured. Under 20 times p95 is the greatest of them,
/// and under 100 so is p99, which is why the count goes with them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[display("p50 {p50}, p95 {p95}, p99 {p99} (n = {count})")]
pub struct Percentiles {
    pub count: usize,
    #[serde(rename = "p50_ms")]
    pub p50: Millis,
    #[serde(rename = "p95_ms")]
    pub p95: Millis,
    #[serde(rename = "p99_ms")]
    pub p99: Millis,
}

impl Percentiles {
    /// `None` for no times.
    pub fn of(times: impl IntoIterator<Item = Millis>) -> Option<Self> {
        let mut times: Vec<Millis> = times.into_iter().collect();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = times.len();
        let at = |percent: usize| times[(count * percent).div_ceil(100) - 1];
        (count > 0).then(|| Self { count, p50: at(50), p95: at(95), p99: at(99) })
    }
}

/// The value that `share` of the values lie below; `None` for no values.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    quantile_by(values, share, |value| f64::from(*value))
}

/// Of an even number, the upper of the middle two.
pub fn median_by<T: Copy>(values: impl IntoIterator<Item = T>, size: impl Fn(&T) -> f64) -> Option<T> {
    quantile_by(values, 0.5, size)
}

pub fn quantile_by<T: Copy>(values: impl IntoIterator<Item = T>, share: f32, size: impl Fn(&T) -> f64) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, |a, b| size(a).total_cmp(&size(b))).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_measured_times_whatever_the_order() {
        let mut times: Vec<Millis> = (1..=200).map(|n| Millis(f64::from(n))).collect();
        fastrand::Rng::with_seed(5).shuffle(&mut times);
        let expected = Percentiles { count: 200, p50: Millis(100.0), p95: Millis(190.0), p99: Millis(198.0) };
        assert_eq!(Percentiles::of(times), Some(expected));
    }

    #[test]
    fn few_times_give_their_greatest_as_the_tail_and_none_give_nothing() {
        let few = Percentiles::of([Millis(900.0), Millis(-50.0), Millis(300.0)]).unwrap();
        assert_eq!(few.to_string(), "p50 300 ms, p95 900 ms, p99 900 ms (n = 3)");
        assert_eq!(Percentiles::of([]), None);
        assert_eq!(quantile([], 0.5), None);
    }
}
