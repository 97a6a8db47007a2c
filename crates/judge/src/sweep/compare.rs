//! Whether a sweep is worse than an earlier one, clip by clip on the same degraded audio.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use serde::Serialize;

use super::figures::by_item;
use super::{Measure, Sweep, Trial};
use crate::Verdict;
use crate::stats::{Chance, Stratum, chance_of_rise, holm};

/// The chance of any false alarm in one comparison.
const ALARM: f64 = 0.05;
const MEASURES: [Measure; 4] = [Measure::ErrorRate, Measure::KeywordErrors, Measure::TaskSuccess, Measure::ReAskRate];
pub const ALL_CONDITIONS: &str = "all conditions";

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub verdict: Verdict,
    /// Why the two cannot be compared, or not in full.
    #[serde(rename = "doubts")]
    pub caveats: Vec<String>,
    pub changes: Vec<Change>,
    /// The worst first. Some may be chance, which is for `changes` to tell.
    pub worse: Vec<WorseTrial>,
}

/// A clip or case that fared worse than in the baseline, under one condition.
#[derive(Debug, Serialize)]
pub struct WorseTrial {
    pub condition: String,
    pub item: String,
    pub said: String,
    pub baseline_heard: Option<String>,
    pub heard: Option<String>,
    /// Those in which it did.
    pub measures: Vec<Measure>,
    /// Relative to the candidate's folder. The baseline was played the same.
    pub audio: Vec<String>,
}

/// One measure under one condition, over the items that both sweeps measured.
#[derive(Debug, Serialize)]
pub struct Change {
    pub condition: String,
    pub measure: Measure,
    pub items: usize,
    pub baseline: f64,
    pub candidate: f64,
    /// The chance of so great a worsening if nothing had changed, corrected for the number of tests.
    pub adjusted_p: f64,
    pub trend: Trend,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Better,
    /// Within the tolerance.
    Same,
    /// Worse or better by more than the tolerance, and by no more than chance could make it.
    Unproven,
    Worse,
}

/// `tolerance` is the rise in a rate, as a fraction, that is let pass however sure it is.
pub fn compare(baseline: &Sweep, candidate: &Sweep, tolerance: f64) -> Comparison {
    let unlike = unlike(baseline, candidate);
    let played: HashSet<(&String, &String)> = candidate.items.iter().map(|item| (&item.name, &item.digest)).collect();
    let same = baseline.items.iter().filter(|item| played.contains(&(&item.name, &item.digest)));
    let same: HashSet<&String> = same.map(|item| &item.name).collect();
    let asked = baseline.asked_for().map(|point| &point.condition);
    let (shared, dropped): (Vec<&String>, Vec<&String>) =
        asked.partition(|name| candidate.trials.iter().any(|trial| trial.condition == **name));
    let [before, after] = [baseline, candidate].map(|sweep| {
        let is_shared = |trial: &&Trial| same.contains(&trial.item) && shared.contains(&&trial.condition);
        sweep.trials.iter().filter(is_shared).collect::<Vec<_>>()
    });
    let pairs = paired(&before, &after);
    let mut tests = Vec::new();
    for (condition, measure) in shared.iter().map(Some).chain([None]).cartesian_product(MEASURES) {
        let chosen = pairs.iter().filter(|pair| condition.is_none_or(|name| pair[0].condition == **name));
        let chosen: Vec<_> =
            chosen.filter(|pair| pair.iter().all(|trial| trial.counts.contains_key(&measure))).collect();
        // A small harm everywhere shows only in the sum, so that gets as much of the alarm's chance as all the rest.
        let weight = if condition.is_some() { 1.0 } else { shared.len() as f64 };
        tests.extend(Test::of(condition.map_or(ALL_CONDITIONS, |name| name.as_str()), measure, &chosen, weight));
    }
    let adjusted =
        |chance: fn(&Test) -> f64| holm(&tests.iter().map(|test| (chance(test), test.weight)).collect::<Vec<_>>());
    let (rises, falls) = (adjusted(|test| test.chance.of_rise), adjusted(|test| test.chance.of_fall));
    let all_weight: f64 = tests.iter().map(|test| test.weight).sum();
    let could_show = tests.iter().any(|test| 0.5f64.powi(test.change.items as i32) * all_weight / test.weight <= ALARM);
    let judge = |((test, adjusted_p), of_fall): ((Test, f64), f64)| {
        let trend = match test.worsening {
            worse if worse.abs() <= tolerance + 1e-12 => Trend::Same,
            worse if worse > 0.0 && adjusted_p <= ALARM => Trend::Worse,
            worse if worse < 0.0 && of_fall <= ALARM => Trend::Better,
            _ => Trend::Unproven,
        };
        (Change { adjusted_p, trend, ..test.change }, test.worsening)
    };
    let (changes, worsenings): (Vec<Change>, Vec<f64>) = tests.into_iter().zip(rises).zip(falls).map(judge).unzip();

    let measured =
        |trials: &[&Trial]| trials.iter().flat_map(|trial| trial.counts.keys()).copied().collect::<BTreeSet<_>>();
    let (missing, unmeasured) = (baseline.items.len() - same.len(), before.len() - pairs.len());
    let gaps = [
        (missing > 0).then(|| format!("{missing} of the baseline's clips or cases were not played, or have changed")),
        (!dropped.is_empty()).then(|| format!("the candidate lacks {}", dropped.iter().join(", "))),
        (unmeasured > 0).then(|| format!("{unmeasured} trials gave no result in one of the two")),
        (!measured(&before).is_subset(&measured(&after)))
            .then(|| "the candidate lacks a measure that the baseline has".into()),
        (!could_show && worsenings.iter().any(|worse| *worse > tolerance + 1e-12))
            .then(|| format!("it looks worse, but {} clips or cases are too few to tell", same.len())),
        baseline.stopped.as_ref().map(|reason| format!("the baseline is not whole: {reason}")),
        candidate.stopped.as_ref().map(|reason| format!("the candidate is not whole: {reason}")),
        changes.is_empty().then(|| "they have no result in common".into()),
    ];
    let is_worse = unlike.is_empty() && changes.iter().any(|change| change.trend == Trend::Worse);
    let worse = if unlike.is_empty() { worse_trials(&pairs, candidate) } else { Vec::new() };
    let caveats: Vec<String> = unlike.into_iter().chain(gaps.into_iter().flatten()).collect();
    let verdict = match (is_worse, caveats.is_empty()) {
        (true, _) => Verdict::Fail,
        (_, true) => Verdict::Pass,
        _ => Verdict::Inconclusive,
    };
    Comparison { verdict, caveats, changes, worse }
}

fn worse_trials(pairs: &[[&Trial; 2]], candidate: &Sweep) -> Vec<WorseTrial> {
    let texts: HashMap<&String, &String> = candidate.items.iter().map(|item| (&item.name, &item.text)).collect();
    let worse = |[before, after]: &[&Trial; 2]| {
        let rise = |measure: Measure| {
            let failures = |trial: &Trial| Some(failure_rate(measure, *trial.counts.get(&measure)?));
            Some((measure, failures(after)? - failures(before)?)).filter(|(_, rise)| *rise > 0.0)
        };
        let (measures, rises): (Vec<Measure>, Vec<f64>) = MEASURES.into_iter().filter_map(rise).unzip();
        let Trial { condition, item, heard, audio, .. } = (!measures.is_empty()).then(|| (*after).clone())?;
        let (said, baseline_heard) = ((*texts.get(&item)?).clone(), before.heard.clone());
        Some((rises.iter().sum::<f64>(), WorseTrial { condition, item, said, baseline_heard, heard, measures, audio }))
    };
    pairs.iter().filter_map(worse).sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, trial)| trial).collect()
}

/// Up to a constant, since only its changes are used.
fn failure_rate(measure: Measure, (count, of): (usize, usize)) -> f64 {
    let rate = count as f64 / of as f64;
    if measure == Measure::TaskSuccess { -rate } else { rate }
}

/// Why the same condition was not the same sound in both.
pub fn unlike(baseline: &Sweep, candidate: &Sweep) -> Vec<String> {
    let changed = baseline.recordings.iter();
    let changed = changed.filter(|(name, digest)| candidate.recordings.get(*name).is_some_and(|it| it != *digest));
    let general = [
        (baseline.seed != candidate.seed)
            .then(|| format!("the seeds differ: {} and {}", baseline.seed, candidate.seed)),
        (baseline.base != candidate.base).then(|| "they differ in --with".into()),
    ];
    general.into_iter().flatten().chain(changed.map(|(name, _)| format!("the files of {name} have changed"))).collect()
}

fn paired<'a>(before: &[&'a Trial], after: &[&'a Trial]) -> Vec<[&'a Trial; 2]> {
    let after: HashMap<_, _> = after.iter().map(|trial| ((&trial.condition, &trial.item), *trial)).collect();
    let pairs = before.iter().filter_map(|trial| Some([*trial, *after.get(&(&trial.condition, &trial.item))?]));
    pairs.filter(|pair| pair.iter().all(|trial| trial.fault.is_none())).collect()
}

struct Test {
    change: Change,
    /// The rise in failures, as a fraction.
    worsening: f64,
    chance: Chance,
    weight: f64,
}

impl Test {
    fn of(condition: &str, measure: Measure, pairs: &[&[&Trial; 2]], weight: f64) -> Option<Self> {
        let [before, after] = [0, 1].map(|side| {
            let items = by_item(&pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>());
            items.into_values().map(|counts| counts[&measure]).collect::<Vec<_>>()
        });
        let rate = |units: &[(usize, usize)]| {
            units.iter().map(|unit| unit.0).sum::<usize>() as f64
                / units.iter().map(|unit| unit.1).sum::<usize>() as f64
        };
        let sign = if measure == Measure::TaskSuccess { -1.0 } else { 1.0 };
        let failures = |unit: &(usize, usize)| vec![failure_rate(measure, *unit)];
        let stratum = |(before, after)| Stratum { before: failures(before), after: failures(after) };
        let strata = before.iter().zip(&after).map(stratum).collect_vec();
        let (chance, baseline, candidate) = (chance_of_rise(&strata), rate(&before), rate(&after));
        let change = Change {
            condition: condition.into(),
            measure,
            items: strata.len(),
            baseline,
            candidate,
            adjusted_p: 1.0,
            trend: Trend::Same,
        };
        let worsening = sign * (candidate - baseline);
        (!strata.is_empty()).then_some(Self { change, worsening, chance, weight })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sweep::{Axis, Curve, Item, Point};

    /// Clips of ten words under six conditions. `chance` is that of an error, by clip and condition.
    fn sweep(clips: usize, random: &mut fastrand::Rng, chance: impl Fn(usize, usize) -> f64) -> Sweep {
        let point = |condition: usize| Point { condition: condition.to_string(), ..Point::default() };
        let item = |clip: usize| {
            let fields = serde_json::json!({ "name": clip.to_string(), "digest": "", "text": "", "language": "en" });
            serde_json::from_value::<Item>(fields).unwrap()
        };
        let trial = |(clip, condition): (usize, usize)| {
            let errors = (0..10).filter(|_| random.f64() < chance(clip, condition)).count();
            let counts = [(Measure::ErrorRate, (errors, 10))].into();
            Trial { condition: condition.to_string(), item: clip.to_string(), counts, ..Trial::default() }
        };
        let points = (1..6).map(point).collect();
        let curve = Curve { name: "noise".into(), axis: Axis::Snr, points, breaking_points: Vec::new() };
        Sweep {
            clean: point(0),
            curves: vec![curve],
            items: (0..clips).map(item).collect(),
            trials: (0..clips).flat_map(|clip| (0..6).map(move |condition| (clip, condition))).map(trial).collect(),
            ..Sweep::default()
        }
    }

    #[test]
    fn an_unchanged_noisy_recogniser_seldom_fails_and_a_harmed_one_nearly_always() {
        let mut random = fastrand::Rng::with_seed(0x94D0_49BB_1331_11EB);
        let usual = |clip: usize, condition: usize| 0.02 * (condition * (1 + clip % 4)) as f64;
        let mut fails = |rounds: usize, harm: fn(usize) -> f64| {
            let mut round = || {
                let baseline = sweep(40, &mut random, usual);
                let candidate = sweep(40, &mut random, |clip, condition| usual(clip, condition) + harm(condition));
                compare(&baseline, &candidate, 0.01).verdict
            };
            (0..rounds).filter(|_| round() == Verdict::Fail).count()
        };
        let found =
            [fails(200, |_| 0.0), fails(40, |_| 0.05), fails(40, |condition| if condition == 5 { 0.2 } else { 0.0 })];
        assert!(found[0] <= 12 && found[1] >= 38 && found[2] >= 38, "{found:?}");
    }

    #[test]
    fn what_is_missing_or_not_alike_is_never_a_pass_nor_the_recognisers_failure() {
        let mut random = fastrand::Rng::with_seed(1);
        let [good, bad] = [0.0, 1.0].map(|chance| sweep(20, &mut random, |_, _| chance));
        let verdict = |candidate: &Sweep, edit: fn(&mut Sweep)| {
            let mut candidate = candidate.clone();
            edit(&mut candidate);
            compare(&good, &candidate, 0.01).verdict
        };
        assert_eq!([verdict(&good, |_| {}), verdict(&bad, |_| {})], [Verdict::Pass, Verdict::Fail]);
        assert_eq!(compare(&bad, &good, 0.01).changes[0].trend, Trend::Better);
        let edits: [fn(&mut Sweep); 4] = [
            |sweep| sweep.items[3].digest = "another".into(),
            |sweep| sweep.trials.retain(|trial| trial.condition != "5"),
            |sweep| sweep.trials[7].fault = Some("HTTP 500".into()),
            |sweep| sweep.trials.iter_mut().for_each(|trial| trial.counts.clear()),
        ];
        assert_eq!(edits.map(|edit| verdict(&good, edit)), [Verdict::Inconclusive; 4]);
        assert_eq!(verdict(&bad, |sweep| sweep.seed = 2), Verdict::Inconclusive);
        assert_eq!([compare(&good, &bad, 0.01).worse.len(), compare(&bad, &good, 0.01).worse.len()], [120, 0]);
        let [good, bad] = [0.0, 1.0].map(|chance| sweep(3, &mut random, |_, _| chance));
        assert_eq!(compare(&good, &bad, 0.01).verdict, Verdict::Inconclusive);
    }
}
