//! Intervals and tests. Every interval is two-sided, at 95%.

pub mod agreement;
mod bounds;
mod exact;
mod holm;

pub(crate) use bounds::{poisson, ranks_around};
pub(crate) use exact::{Chance, Stratum, chance_of_rise};
pub(crate) use holm::holm;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

const NORMAL_QUANTILE: f64 = 1.959_963_985;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// By Student's t. `None` with under one degree of freedom.
    pub fn around(estimate: f64, standard_error: f64, freedom: f64) -> Option<Self> {
        let student = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| freedom >= 1.0)?;
        let margin = student.inverse_cdf(0.975) * standard_error;
        margin.is_finite().then_some(Self { low: estimate - margin, high: estimate + margin })
    }
}

/// Wilson's interval for a share of independent trials, from 0 to 1. `None` for no trials.
pub fn wilson(count: usize, of: usize) -> Option<Interval> {
    (of > 0).then(|| wilson_around(count as f64 / of as f64, of as f64))
}

fn wilson_around(share: f64, trials: f64) -> Interval {
    let (share, weight) = (share.min(1.0), NORMAL_QUANTILE.powi(2) / trials);
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    Interval { low: (centre - margin).clamp(0.0, share), high: (centre + margin).clamp(share, 1.0) }
}

/// The interval for a rate whose events come in bunches, as word errors do in clips. Each item is `(count, of)` for one
/// independent bunch. It is Wilson's, with as many trials as the spread between the bunches warrants.
pub(crate) fn clustered_rate(bunches: &[(usize, usize)]) -> Option<Interval> {
    let (count, of) = bunches.iter().fold((0.0, 0.0), |sum, bunch| (sum.0 + bunch.0 as f64, sum.1 + bunch.1 as f64));
    let (rate, number) = (count / of, bunches.len() as f64);
    if of == 0.0 || bunches.len() < 2 {
        return None;
    }
    let squares: f64 = bunches.iter().map(|&(count, of)| (count as f64 - rate * of as f64).powi(2)).sum();
    let spread = Interval::around(rate, (squares * number / (number - 1.0)).sqrt() / of, number - 1.0)?;
    // Insertions can take an error rate past 1, where it is no share any more.
    if rate >= 1.0 && squares > 0.0 {
        return Some(Interval { low: spread.low.max(0.0), ..spread });
    }
    let variance = ((spread.high - rate) / NORMAL_QUANTILE).powi(2);
    let trials = if squares > 0.0 { (rate * (1.0 - rate) / variance).min(of) } else { of };
    let interval = wilson_around(rate, trials);
    Some(Interval { high: interval.high.max(rate), ..interval })
}

/// `None` for no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_the_published_values() {
        // Newcombe (1998), table II.
        for (count, of, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)] {
            let found = wilson(count, of).unwrap();
            assert!((found.low - low).abs() < 1e-4 && (found.high - high).abs() < 1e-4, "{found:?}");
        }
        assert_eq!((wilson(0, 0), wilson(7, 7).unwrap().high), (None, 1.0));
    }

    #[test]
    fn a_clustered_interval_covers_a_rate_whose_errors_come_in_bunches() {
        let mut random = fastrand::Rng::with_seed(0x9E37_79B9_7F4A_7C15);
        let (mut clustered, mut naive) = (0, 0);
        for _ in 0..400 {
            // One clip in five loses half of its words.
            let clips: Vec<(usize, usize)> = (0..40).map(|_| (if random.f64() < 0.2 { 6 } else { 0 }, 12)).collect();
            let covers = |interval: Interval| usize::from((interval.low..=interval.high).contains(&0.1));
            clustered += covers(clustered_rate(&clips).unwrap());
            naive += covers(wilson(clips.iter().map(|clip| clip.0).sum(), 480).unwrap());
        }
        assert!(clustered >= 372 && naive < 300, "{clustered} and {naive} of 400");
        assert_eq!(clustered_rate(&[(1, 9)]), None);
    }
}
