//! Exact 95% intervals for a count of rare events, and for a percentile.

use statrs::distribution::{Binomial, DiscreteCDF};
use statrs::function::gamma::gamma_lr;

use super::Interval;

const TAIL: f64 = 0.025;

/// Garwood's interval for the mean of a Poisson count.
pub(crate) fn poisson(count: usize) -> Interval {
    // The mean at which `events` or more have this chance.
    let mean_with = |events: usize, chance: f64| {
        let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
            middle if gamma_lr(events as f64, middle) < chance => (middle, high),
            middle => (low, middle),
        };
        (0..60).fold((0.0, 2.0 * events as f64 + 10.0), halve).1
    };
    Interval { low: if count == 0 { 0.0 } else { mean_with(count, TAIL) }, high: mean_with(count + 1, 1.0 - TAIL) }
}

/// The places, among `count` sorted values, between which a percentile lies. `None` on a side where there are too few
/// values to bound it.
pub(crate) fn ranks_around(share: f64, count: usize) -> [Option<usize>; 2] {
    let Ok(below) = Binomial::new(share, count as u64) else { return [None; 2] };
    let at_most = |rank: &usize| below.cdf(*rank as u64);
    [(0..count).rfind(|rank| at_most(rank) <= TAIL), (0..count).find(|rank| at_most(rank) >= 1.0 - TAIL)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_are_those_of_the_published_tables() {
        for (count, low, high) in [(0, 0.0, 3.689), (1, 0.025, 5.572), (3, 0.619, 8.767), (100, 81.364, 121.627)] {
            let found = poisson(count);
            assert!((found.low - low).abs() < 1e-3 && (found.high - high).abs() < 1e-3, "{count}: {found:?}");
        }
        // The tables count from 1: the 6th to the 15th of 20, and the 40th to the 61st of 100.
        assert_eq!([20, 100].map(|count| ranks_around(0.5, count)), [[Some(5), Some(14)], [Some(39), Some(60)]]);
        assert_eq!([ranks_around(0.5, 5), ranks_around(0.5, 0)], [[None; 2]; 2]);
        assert_eq!([71, 72].map(|count| ranks_around(0.95, count)[1]), [None, Some(71)]);
    }
}
