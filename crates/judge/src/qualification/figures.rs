//! Rates, latencies and the shortest pause, each with its 95% interval.

use std::hash::Hash;

use audio::{Millis, Percentiles};
use itertools::Itertools;
use serde::Serialize;

use crate::stats::{Interval, clustered_rate, ranks_around, wilson};

/// A pause works if this percentage of the wakes with it, and with each longer one, get the right response.
const WORKS: f64 = 80.0;

/// A bound is `None` where the trials set none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub(super) fn bounds(self) -> [f64; 2] {
        [self.low.unwrap_or(f64::NEG_INFINITY), self.high.unwrap_or(f64::INFINITY)]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rate {
    pub count: usize,
    /// The trials that were sure.
    pub of: usize,
    pub unsure: usize,
    /// The interval allows for each unsure trial going either way.
    pub percent: Estimate,
}

impl Rate {
    /// Each trial is what was played, and whether it counts if that is known. Playing one clip again tells less than a
    /// new clip would, and the interval allows for that.
    pub(super) fn of<K: Hash + Eq>(trials: impl Iterator<Item = (K, Option<bool>)>) -> Self {
        let groups: Vec<Vec<Option<bool>>> = trials.into_group_map().into_values().sorted().collect();
        let number = |outcome| groups.iter().flatten().filter(|it| **it == outcome).count();
        let (count, unsure) = (number(Some(true)), number(None));
        let of = count + number(Some(false));
        let interval = |unsure_counts: bool| -> Option<Interval> {
            let counting = |group: &[Option<bool>]| group.iter().filter(|it| it.unwrap_or(unsure_counts)).count();
            let bunches = groups.iter().map(|group| (counting(group), group.len())).collect_vec();
            match bunches.iter().map(|bunch| bunch.0).sum() {
                // Where all agree, nothing shows that a clip's second playing was any news.
                0 => wilson(0, bunches.len()),
                all if all == of + unsure => wilson(bunches.len(), bunches.len()),
                some if bunches.len() == of + unsure => wilson(some, bunches.len()),
                _ => clustered_rate(&bunches),
            }
        };
        let percent = Estimate {
            value: (of > 0).then(|| 100.0 * count as f64 / of as f64),
            low: interval(false).map(|it| 100.0 * it.low),
            high: interval(true).map(|it| 100.0 * it.high),
        };
        Self { count, of, unsure, percent }
    }

    /// The percentage with no unsure trial counted, and with all.
    pub(super) fn counted(&self) -> [f64; 2] {
        match (self.of + self.unsure) as f64 {
            0.0 => [0.0, 100.0],
            all => [self.count, self.count + self.unsure].map(|count| 100.0 * count as f64 / all),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Latency {
    pub count: usize,
    pub median_ms: Estimate,
    pub p95_ms: Estimate,
}

impl Latency {
    pub(super) fn of(times: impl Iterator<Item = Millis>) -> Self {
        let times = times.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let spread = Percentiles::of(times.iter().copied());
        let estimate = |share: f64, value: Option<Millis>| {
            let [low, high] = ranks_around(share, times.len()).map(|rank| rank.map(|rank| times[rank].0));
            Estimate { value: value.map(|value| value.0), low, high }
        };
        let (median_ms, p95_ms) = (estimate(0.5, spread.map(|it| it.p50)), estimate(0.95, spread.map(|it| it.p95)));
        Self { count: times.len(), median_ms, p95_ms }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pauses {
    /// One of those that were tried, or `None` if none works. It runs from the shortest that may work to the shortest
    /// that surely does.
    pub shortest_ms: Estimate,
    /// The shortest first.
    pub tried: Vec<PauseResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PauseResult {
    #[serde(rename = "pause_ms")]
    pub pause: Millis,
    pub right: Rate,
}

impl Pauses {
    /// A trial with no outcome did not wake the device. `None` for no trials.
    pub(super) fn of(mut trials: Vec<(Millis, Option<Option<bool>>)>) -> Option<Self> {
        trials.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let result = |trials: &[(Millis, Option<Option<bool>>)]| PauseResult {
            pause: trials[0].0,
            right: Rate::of(trials.iter().filter_map(|trial| trial.1).enumerate()),
        };
        let tried = trials.chunk_by(|a, b| a.0 == b.0).map(result).collect_vec();
        let shortest_ms = Estimate {
            value: shortest(&tried, |rate| rate.percent.value.unwrap_or(0.0)),
            low: shortest(&tried, |rate| rate.percent.bounds()[1]).or(Some(tried.last()?.pause.0.next_up())),
            high: shortest(&tried, |rate| rate.percent.bounds()[0]),
        };
        Some(Self { shortest_ms, tried })
    }

    /// As the unsure trials go one way or the other. Where no pause works, it is longer than the longest tried.
    pub(super) fn counted(&self) -> [f64; 2] {
        let beyond = self.tried.last().map_or(0.0, |longest| longest.pause.0.next_up());
        let at = |side: usize| shortest(&self.tried, |rate| rate.counted()[side]);
        [at(1).unwrap_or(beyond), at(0).unwrap_or(f64::INFINITY)]
    }
}

fn shortest(tried: &[PauseResult], percent: impl Fn(&Rate) -> f64) -> Option<f64> {
    tried.iter().rev().take_while(|it| percent(&it.right) >= WORKS).last().map(|it| it.pause.0)
}
