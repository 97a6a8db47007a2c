//! An exact permutation test in strata. If nothing changed, the calls of a case could be assigned to the two runs in any
//! order, so the chance of a rise is the share of all permutations that rise as much. With one call a side that is the
//! paired sign-flip test, and for pass or fail it is McNemar's and Fisher's.

use audio::quantile;

/// Values are rounded to this many steps across a wide stratum, so that permutations can be counted, not sampled.
const STEPS: f64 = 16.0;
/// No value counts for more, so that one stalled call neither decides the test nor drowns the rest.
const MOST_STEPS: f64 = 32.0;
/// A stratum with more values than this on both sides is cut into blocks, which keeps the work linear.
const BLOCK: usize = 8;
const NEGLIGIBLE: f64 = 1e-16;

/// Independent values that have one distribution if nothing changed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stratum {
    pub before: Vec<f64>,
    pub after: Vec<f64>,
}

/// One-sided p-values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Chance {
    pub(crate) of_rise: f64,
    pub(crate) of_fall: f64,
    /// The least that each could be, for any permutation of these values.
    pub least_rise: f64,
    pub(crate) least_fall: f64,
}

/// The chances of whole numbers, from `first` up.
struct Distribution {
    first: usize,
    chances: Vec<f64>,
}

impl Stratum {
    fn least(&self) -> f64 {
        self.before.iter().chain(&self.after).copied().fold(f64::INFINITY, f64::min)
    }

    fn range(&self) -> f64 {
        self.before.iter().chain(&self.after).copied().fold(f64::NEG_INFINITY, f64::max) - self.least()
    }
}

pub(crate) fn chance_of_rise<'a>(strata: impl IntoIterator<Item = &'a Stratum>) -> Chance {
    let varies = |stratum: &&Stratum| stratum.before.len().min(stratum.after.len()) > 0 && stratum.range() > 1e-9;
    let strata: Vec<&Stratum> = strata.into_iter().filter(varies).collect();
    let step = f64::from(quantile(strata.iter().map(|stratum| stratum.range() as f32), 0.8).unwrap_or(1.0)) / STEPS;
    let (mut total, mut observed) = (Distribution { first: 0, chances: vec![1.0] }, 0);
    for stratum in strata {
        let least = stratum.least();
        let blocks = stratum.before.len().min(stratum.after.len()).div_ceil(BLOCK);
        for block in 0..blocks {
            let steps = |values: &[f64]| -> Vec<usize> {
                let values = values.iter().skip(block).step_by(blocks);
                values.map(|value| ((value - least) / step).round().min(MOST_STEPS) as usize).collect()
            };
            let (before, after) = (steps(&stratum.before), steps(&stratum.after));
            observed += after.iter().sum::<usize>();
            total = total.plus(&Distribution::of_draw(&[before, after.clone()].concat(), after.len()));
        }
    }
    let sum = |chances: &[f64]| chances.iter().sum::<f64>().clamp(NEGLIGIBLE, 1.0);
    let up_to = |end: usize| end.saturating_sub(total.first).min(total.chances.len());
    Chance {
        of_rise: sum(&total.chances[up_to(observed)..]),
        of_fall: sum(&total.chances[..up_to(observed + 1)]),
        least_rise: sum(&total.chances[total.chances.len() - 1..]),
        least_fall: sum(&total.chances[..1]),
    }
}

impl Distribution {
    /// Of the sum of `count` of the values, drawn without replacement.
    fn of_draw(values: &[usize], count: usize) -> Self {
        // The values that are left tell as much as the ones drawn, and may be fewer.
        let fewer = count.min(values.len() - count);
        let width = fewer * values.iter().max().unwrap_or(&0) + 1;
        let mut ways = vec![vec![0.0; width]; fewer + 1];
        ways[0][0] = 1.0;
        for &value in values {
            for drawn in (0..fewer).rev() {
                for sum in 0..width - value {
                    ways[drawn + 1][sum + value] += ways[drawn][sum];
                }
            }
        }
        let all: f64 = ways[fewer].iter().sum();
        let drawn = Self { first: 0, chances: ways[fewer].iter().map(|ways| ways / all).collect() }.trimmed();
        if fewer == count {
            return drawn;
        }
        let first = values.iter().sum::<usize>() + 1 - drawn.first - drawn.chances.len();
        Self { first, chances: drawn.chances.into_iter().rev().collect() }
    }

    fn plus(&self, other: &Self) -> Self {
        let mut chances = vec![0.0; self.chances.len() + other.chances.len() - 1];
        for (shift, weight) in other.chances.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            for (sum, chance) in chances[shift..].iter_mut().zip(&self.chances) {
                *sum += weight * chance;
            }
        }
        Self { first: self.first + other.first, chances }.trimmed()
    }

    fn trimmed(mut self) -> Self {
        let matters = |chance: &f64| *chance > NEGLIGIBLE;
        self.chances.truncate(self.chances.iter().rposition(matters).map_or(0, |last| last + 1));
        let start = self.chances.iter().position(matters).unwrap_or(0);
        self.chances.drain(..start);
        Self { first: self.first + start, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stratum(before: &[f64], after: &[f64]) -> Stratum {
        Stratum { before: before.into(), after: after.into() }
    }

    #[test]
    fn pass_or_fail_gives_mcnemars_and_fishers_exact_values() {
        let mut pairs = vec![stratum(&[0.0], &[1.0]); 8];
        pairs.extend([stratum(&[1.0], &[0.0]), stratum(&[1.0], &[1.0]), stratum(&[], &[1.0])]);
        let found = chance_of_rise(&pairs);
        assert_eq!((found.of_rise, found.of_fall, found.least_rise), (10.0 / 512.0, 511.0 / 512.0, 1.0 / 512.0));
        // The lady tasting tea.
        let tea = chance_of_rise([&stratum(&[1.0, 0.0, 0.0, 0.0], &[1.0, 1.0, 1.0, 0.0])]);
        assert!((tea.of_rise - 17.0 / 70.0).abs() < 1e-12, "{tea:?}");
        assert_eq!(chance_of_rise([]), Chance { of_rise: 1.0, of_fall: 1.0, least_rise: 1.0, least_fall: 1.0 });
    }

    #[test]
    fn uneven_sides_mirror_each_other() {
        let (few, many) = ([9.0, 7.0], [1.0, 2.0, 3.0, 8.0, 1.0]);
        let (up, down) = (chance_of_rise([&stratum(&many, &few)]), chance_of_rise([&stratum(&few, &many)]));
        assert!((up.of_rise - 2.0 / 21.0).abs() < 1e-12 && (down.of_fall - up.of_rise).abs() < 1e-12);
    }

    #[test]
    fn skewed_values_on_uneven_sides_keep_the_promised_error() {
        let mut random = fastrand::Rng::with_seed(0x51ED_270B_9F1C_33A7);
        let mut draw = |count| (0..count).map(|_| random.f64().ln().powi(2)).collect::<Vec<f64>>();
        let mut alarms = 0;
        for _ in 0..1000 {
            let strata = [(9, 1), (1, 4), (2, 2), (12, 1)].map(|(a, b)| Stratum { before: draw(a), after: draw(b) });
            alarms += usize::from(chance_of_rise(&strata).of_rise <= 0.1);
        }
        assert!((65..=120).contains(&alarms), "{alarms} of 1000");
    }

    #[test]
    fn a_thousand_repeats_and_one_wild_value_do_not_hide_a_shift() {
        let values = |shift: f64| (0..1000).map(|index| f64::from(index * 37 % 101) + shift).collect::<Vec<_>>();
        assert!(chance_of_rise([&stratum(&values(0.0), &values(10.0))]).of_rise < 1e-9);
        let mut pairs = vec![stratum(&[500.0], &[650.0]); 20];
        pairs.push(stratum(&[60_000.0], &[500.0]));
        assert!(chance_of_rise(&pairs).of_rise < 1e-3);
    }
}
