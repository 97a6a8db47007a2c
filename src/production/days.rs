//! Figures for each day, and whether the last days are worse than those before.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use judge::ANGRY;
use judge::stats::{Interval, mean, wilson};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::Review;

/// The last days are held against at most this many before them.
const MOST_USUAL_DAYS: usize = 28;
/// For each metric, the chance of an alert on a day when nothing has changed.
const FALSE_ALARMS: f64 = 0.005;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Metric {
    AngryShare,
    MeanIntensity,
    HandoffRate,
}

impl Metric {
    const ALL: [Self; 3] = [Self::AngryShare, Self::MeanIntensity, Self::HandoffRate];

    /// With many calls, a rise too small to matter is still beyond chance.
    fn least_rise(self) -> f64 {
        if self == Self::MeanIntensity { 0.1 } else { 0.02 }
    }
}

/// A count of calls, with each metric's sum and sum of squares.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally {
    calls: usize,
    sums: [[f64; 2]; 3],
    complaints: BTreeMap<String, usize>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Day {
    /// `None` for the calls that have no date.
    pub(crate) day: Option<NaiveDate>,
    pub(crate) calls: usize,
    pub(crate) angry_share: f64,
    pub(crate) angry_interval: Option<Interval>,
    /// Of each call's highest anger, from 1 to 5.
    pub(crate) mean_intensity: f64,
    pub(crate) handoff_rate: f64,
    /// The commonest first.
    pub(crate) keywords: Vec<Keyword>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Keyword {
    pub(crate) keyword: String,
    pub(crate) calls: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct Alert {
    pub(crate) metric: Metric,
    pub(crate) since: NaiveDate,
    pub(crate) usual: f64,
    pub(crate) recent: f64,
}

impl Tally {
    pub(crate) fn add<'a>(&mut self, review: &Review, complaints: impl Iterator<Item = &'a str>) {
        let peak = review.anger.iter().copied().max().unwrap_or(1);
        self.count([f64::from(peak >= ANGRY), peak.into(), review.handed_off.into()]);
        complaints.for_each(|name| *self.complaints.entry(name.into()).or_default() += 1);
    }

    fn count(&mut self, values: [f64; 3]) {
        self.calls += 1;
        for ([sum, squares], value) in self.sums.iter_mut().zip(values) {
            (*sum, *squares) = (*sum + value, *squares + value * value);
        }
    }

    fn mean(&self, metric: Metric) -> f64 {
        self.sums[metric as usize][0] / self.calls as f64
    }

    pub(crate) fn figures(&self, day: Option<NaiveDate>) -> Day {
        let mut keywords: Vec<Keyword> =
            self.complaints.iter().map(|(keyword, &calls)| Keyword { keyword: keyword.clone(), calls }).collect();
        keywords.sort_by_key(|keyword| std::cmp::Reverse(keyword.calls));
        Day {
            day,
            calls: self.calls,
            angry_share: self.mean(Metric::AngryShare),
            angry_interval: wilson(self.sums[Metric::AngryShare as usize][0] as usize, self.calls),
            mean_intensity: self.mean(Metric::MeanIntensity),
            handoff_rate: self.mean(Metric::HandoffRate),
            keywords,
        }
    }
}

/// The metrics that have risen over the last `count` days. `None` unless there are earlier days to hold them against.
pub(crate) fn alerts(days: &[(NaiveDate, &Tally)], count: usize) -> Option<Vec<Alert>> {
    let (earlier, recent) = days.split_at(days.len().checked_sub(count).filter(|&before| before > 0)?);
    let usual = &earlier[earlier.len().saturating_sub(MOST_USUAL_DAYS)..];
    Some(Metric::ALL.into_iter().filter_map(|metric| rise(metric, usual, recent)).collect())
}

/// Every recent day must be above the usual, and their mean further above it than chance explains: neither that between
/// calls, nor that between days, which differ by more than their calls' numbers suggest.
fn rise(metric: Metric, usual: &[(NaiveDate, &Tally)], recent: &[(NaiveDate, &Tally)]) -> Option<Alert> {
    let totals = |days: &[(NaiveDate, &Tally)]| {
        let sum = |power: usize| days.iter().map(|(_, day)| day.sums[metric as usize][power]).sum::<f64>();
        (days.iter().map(|(_, day)| day.calls).sum::<usize>() as f64, sum(0), sum(1))
    };
    let (before, after) = (totals(usual), totals(recent));
    let (calls, overall) = (before.0 + after.0, (before.1 + after.1) / (before.0 + after.0));
    let (level, now) = (before.1 / before.0, after.1 / after.0);
    let of_calls = ((before.2 + after.2) / calls - overall * overall) * (1.0 / before.0 + 1.0 / after.0);
    let bound = |variance: f64, freedom: f64| {
        StudentsT::new(0.0, 1.0, freedom).map_or(0.0, |t| t.inverse_cdf(1.0 - FALSE_ALARMS) * variance.max(0.0).sqrt())
    };
    let days = usual.len() as f64;
    let spread = mean(usual.iter().map(|(_, day)| (day.mean(metric) - level).powi(2)))? * days / (days - 1.0);
    // Fewer days say too little of their spread.
    let of_days =
        if usual.len() < 5 { 0.0 } else { bound(spread * (1.0 / days + 1.0 / recent.len() as f64), days - 1.0) };
    let least = bound(of_calls, (calls - 2.0).max(1.0)).max(of_days).max(metric.least_rise());
    let is_sustained = recent.iter().all(|(_, day)| day.mean(metric) > level + metric.least_rise() / 2.0);
    (is_sustained && now - level > least).then(|| Alert { metric, since: recent[0].0, usual: level, recent: now })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether days with these shares of angry calls, each off by up to `wobble`, raise an alert.
    fn alerted(shares: &[f64], calls: usize, wobble: f64, random: &mut fastrand::Rng) -> bool {
        let mut day = |share: f64| {
            let (mut tally, share) = (Tally::default(), share + wobble * (random.f64() - random.f64()));
            for _ in 0..calls {
                let is_angry = random.f64() < share;
                tally.count([is_angry.into(), if is_angry { 4.0 } else { 1.0 }, (random.f64() < 0.1).into()]);
            }
            tally
        };
        let tallies: Vec<Tally> = shares.iter().map(|&share| day(share)).collect();
        !alerts(&NaiveDate::default().iter_days().zip(&tallies).collect::<Vec<_>>(), 3).unwrap().is_empty()
    }

    #[test]
    fn a_rise_that_lasts_alerts_and_noise_or_one_bad_day_does_not() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut of_200 = |last: [f64; 3], calls, wobble| {
            (0..200).filter(|_| alerted(&[&[0.15; 14][..], &last].concat(), calls, wobble, &mut random)).count()
        };
        assert!(of_200([0.15; 3], 30, 0.0) <= 5);
        assert!(of_200([0.15; 3], 600, 0.1) <= 5, "days that differ by themselves");
        assert!(of_200([0.1, 0.6, 0.1], 300, 0.0) <= 1);
        assert!(of_200([0.25, 0.3, 0.3], 200, 0.02) >= 190);
    }

    #[test]
    fn without_earlier_days_nothing_is_judged() {
        let tally = Tally { calls: 9, ..Tally::default() };
        assert!(alerts(&NaiveDate::default().iter_days().zip([&tally; 3]).collect::<Vec<_>>(), 3).is_none());
    }
}
