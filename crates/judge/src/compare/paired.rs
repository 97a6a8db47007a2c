//! From the calls of paired cases to a change, with its interval and its chance.
//!
//! A turn is held only against the same turn of the same case, and a call counts once however many turns it has, since
//! a call that is slow in one turn tends to be slow in the next.

use std::collections::BTreeMap;

use super::measure::Reading;
use super::{Change, Gate, Metric, Pair, Trend};
use crate::CallResult;
use crate::stats::{Chance, Interval, Stratum, chance_of_rise, holm, mean};

/// One case's part in one measure.
pub(crate) struct Sample {
    /// For each call, how much worse it is than is usual for the case.
    stratum: Stratum,
    /// The base of a usual call, over the turns that both runs show.
    weight: f64,
    /// The amounts at that base.
    baseline: f64,
    candidate: f64,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    amount: f64,
    base: f64,
    count: f64,
}

impl Sample {
    /// `None` unless both runs show it in some turn.
    pub(crate) fn of(pair: &Pair, metric: Metric, read: impl Fn(&CallResult) -> Vec<Reading>) -> Option<Self> {
        if (metric.is_judged() && pair.is_edited()) || (metric == Metric::Latency && !pair.is_timed_alike) {
            return None;
        }
        let sides: [Vec<Vec<Reading>>; 2] = [&pair.baseline, &pair.candidate]
            .map(|side| side.calls.iter().map(|call| read(call)).filter(|readings| !readings.is_empty()).collect());
        let mut turns: BTreeMap<usize, [Totals; 2]> = BTreeMap::new();
        for (side, calls) in sides.iter().enumerate() {
            for reading in calls.iter().flatten() {
                let totals = &mut turns.entry(reading.turn).or_default()[side];
                totals.amount += reading.amount;
                totals.base += reading.base;
                totals.count += 1.0;
            }
        }
        let sign = if metric.rises_when_worse() { 1.0 } else { -1.0 };
        let excess = |reading: &Reading| {
            let [before, after] = turns[&reading.turn];
            sign * (reading.amount - reading.base * (before.amount + after.amount) / (before.base + after.base))
        };
        let [before, after] = sides.map(|calls| calls.iter().map(|call| call.iter().map(excess).sum()).collect());
        let mut sample = Self { stratum: Stratum { before, after }, weight: 0.0, baseline: 0.0, candidate: 0.0 };
        for [before, after] in turns.values().filter(|[before, after]| before.count.min(after.count) > 0.0) {
            let weight = (before.base + after.base) / (before.count + after.count);
            sample.weight += weight;
            sample.baseline += weight * before.amount / before.base;
            sample.candidate += weight * after.amount / after.base;
        }
        (sample.weight > 0.0).then_some(sample)
    }

    /// For each run, the variance of its mean and the degrees of freedom of that. `None` without repeats in both.
    fn variances(&self) -> Option<[(f64, f64); 2]> {
        let of = |values: &[f64]| {
            let (centre, count) = (mean(values.iter().copied())?, values.len() as f64);
            let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
            (count > 1.0).then(|| (squares / (count - 1.0) / count, count - 1.0))
        };
        Some([of(&self.stratum.before)?, of(&self.stratum.after)?])
    }
}

/// A change that has yet to be weighed against the others.
pub(crate) struct Test {
    change: Change,
    chance: Chance,
}

impl Test {
    /// `None` for no samples.
    pub(crate) fn of(metric: Metric, samples: &[&Sample]) -> Option<Self> {
        let weight: f64 = samples.iter().map(|sample| sample.weight).sum();
        let over = |amount: fn(&Sample) -> f64| samples.iter().map(|sample| amount(sample)).sum::<f64>() / weight;
        let (baseline, candidate) = (over(|sample| sample.baseline), over(|sample| sample.candidate));
        let chance = chance_of_rise(samples.iter().map(|sample| &sample.stratum));
        let change = Change {
            metric,
            baseline,
            candidate,
            interval: interval(samples, candidate - baseline, weight).map(|found| match metric.is_judged() {
                true => Interval { low: found.low.max(-1.0), high: found.high.min(1.0) },
                false => found,
            }),
            cases: samples.len(),
            p: chance.of_rise,
            adjusted_p: 1.0,
            trend: Trend::Unclear,
        };
        (!samples.is_empty()).then_some(Self { change, chance })
    }
}

/// From the spread between repeats where every case has them, and otherwise from that between the cases' own changes.
fn interval(samples: &[&Sample], step: f64, weight: f64) -> Option<Interval> {
    let within: Option<Vec<_>> = samples.iter().map(|sample| sample.variances()).collect();
    let (variance, freedom) = if let Some(within) = within {
        let variance: f64 = within.iter().flatten().map(|(variance, _)| variance).sum();
        let spread: f64 = within.iter().flatten().map(|(variance, freedom)| variance.powi(2) / freedom).sum();
        (variance, variance.powi(2) / spread)
    } else {
        let count = samples.len() as f64;
        let off = |sample: &&Sample| (sample.candidate - sample.baseline - step * sample.weight).powi(2);
        (samples.iter().map(off).sum::<f64>() * count / (count - 1.0), count - 1.0)
    };
    // That a few values agree is no proof of a difference known exactly.
    (variance > 1e-12).then(|| Interval::around(step, variance.sqrt() / weight, freedom)).flatten()
}

/// Where a test stands in the comparison.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Overall,
    Bucket,
    Slice,
    /// A slice with the same cases as another, or as the whole, whose test of this number it repeats.
    SameAs(usize),
}

/// The shares of the false-alarm rate. The error rate has most, since a few points of it are the hardest change to see.
const SHARES: [f64; 5] = [0.5, 0.08, 0.12, 0.1, 0.2];

fn share_index(scope: Scope, metric: Metric) -> Option<usize> {
    match (scope, metric) {
        (Scope::Overall, Metric::ErrorRate) => Some(0),
        (Scope::Overall, Metric::Latency) => Some(1),
        (Scope::Overall, Metric::PassRate) => Some(2),
        (Scope::Overall | Scope::Bucket, _) => Some(3),
        (Scope::Slice, _) => Some(4),
        (Scope::SameAs(_), _) => None,
    }
}

/// Corrects all of a comparison's tests together, and gives each change its trend.
pub(crate) fn settle(tests: &[(Scope, &Test)], gate: &Gate) -> Vec<Change> {
    // A test that no permutation of its values could trip would only take power from the rest (Tarone's rule).
    let adjust = |pick: fn(&Chance) -> (f64, f64)| {
        let share = |&(scope, test): &(Scope, &Test)| {
            share_index(scope, test.change.metric).filter(|_| pick(&test.chance).1 <= gate.false_alarm_rate)
        };
        let mut sharers = [0.0; SHARES.len()];
        tests.iter().filter_map(share).for_each(|index| sharers[index] += 1.0);
        let weight = |test| share(test).map_or(0.0, |index| SHARES[index] / sharers[index]);
        holm(&tests.iter().map(|test| (pick(&test.1.chance).0, weight(test))).collect::<Vec<_>>())
    };
    let worse = adjust(|chance| (chance.of_rise, chance.least_rise));
    let better = adjust(|chance| (chance.of_fall, chance.least_fall));
    let settled = |(index, (scope, Test { change, .. })): (usize, &(Scope, &Test))| {
        let index = if let Scope::SameAs(first) = *scope { first } else { index };
        let rise = change.candidate - change.baseline;
        let loss = if change.metric.rises_when_worse() { rise } else { -rise };
        let tolerance = gate.tolerance.of(change.metric);
        let trend = if worse[index] <= gate.false_alarm_rate && loss > tolerance {
            Trend::Worse
        } else if better[index] <= gate.false_alarm_rate && -loss > tolerance {
            Trend::Better
        } else {
            Trend::Unclear
        };
        Change { adjusted_p: worse[index], trend, ..change.clone() }
    };
    tests.iter().enumerate().map(settled).collect()
}

/// Whether there are enough calls to show any change: enough permutations for a significant p-value.
pub(crate) fn has_power(pairs: &[Pair], gate: &Gate) -> bool {
    let permutations = |pair: &Pair| {
        let (before, after) = (pair.baseline.calls.len(), pair.candidate.calls.len());
        (1..=after).map(|drawn| (before + drawn) as f64 / drawn as f64).product::<f64>()
    };
    pairs.iter().map(permutations).product::<f64>() * gate.false_alarm_rate * SHARES[1] >= 1.0
}
