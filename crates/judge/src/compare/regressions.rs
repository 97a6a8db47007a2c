//! What got worse, and in which stage.

use std::collections::BTreeMap;

use audio::Millis;
use format::telemetry::Stage;
use itertools::Itertools;

use super::measure::slices_of;
use super::{Apologies, Change, Comparison, Group, Metric, Pair, Played, Regression, Shift, StageChange, Trend};
use crate::checks::apology::{APOLOGY, APOLOGY_LIKE, EXPRESSIVENESS};
use crate::checks::beyond::LATENCY_P95_MS;
use crate::checks::timing::LATENCY_MS;
use crate::stats::mean;
use crate::{Check, Outcome, TurnResult, Verdict};

/// A stage that slowed by less is not named.
const LEAST_SLOWING: Millis = Millis(30.0);
/// How many times as much as the next one a stage must have slowed, to be named alone.
const LEAD: f64 = 1.5;

/// The stages' times, over the turns that both runs timed in the same stages.
pub(crate) fn stage_changes<'a>(pairs: impl IntoIterator<Item = &'a Pair<'a>>) -> Vec<StageChange> {
    type BeforeAndAfter = (f64, f64);
    let mut times: BTreeMap<(bool, Option<Stage>), Vec<BeforeAndAfter>> = BTreeMap::new();
    for pair in pairs.into_iter().filter(|pair| pair.is_timed_alike) {
        for index in 0..pair.candidate.calls[0].turns.len() {
            let [before, after] = [&pair.baseline, &pair.candidate].map(|side| {
                let turns = side.calls.iter().filter_map(|call| call.turns.get(index));
                turns.filter(|turn| turn.unexplained_ms.is_some()).collect::<Vec<_>>()
            });
            let Some((first, other)) = before.first().zip(after.first()) else { continue };
            let is_alike = first.stages_ms.keys().eq(other.stages_ms.keys());
            for stage in first.stages_ms.keys().copied().map(Some).chain([None]).filter(|_| is_alike) {
                let time = |turns: &[&TurnResult]| mean(turns.iter().filter_map(|turn| Some(turn.time_in(stage)?.0)));
                times.entry((stage.is_none(), stage)).or_default().extend(time(&before).zip(time(&after)));
            }
        }
    }
    let change = |((_, stage), times): (_, Vec<(f64, f64)>)| {
        let baseline_ms = Millis(mean(times.iter().map(|time| time.0))?);
        Some(StageChange { stage, baseline_ms, candidate_ms: Millis(mean(times.iter().map(|time| time.1))?) })
    };
    times.into_iter().filter_map(change).collect()
}

/// The stage that slowed most, if it stands out, and a clause that says how much.
fn slowed(changes: &[StageChange]) -> (Option<Stage>, String) {
    let slowing = |change: &StageChange| change.candidate_ms - change.baseline_ms;
    let most = changes.iter().map(slowing).fold(LEAST_SLOWING, Millis::max);
    let slowest: Vec<&StageChange> = changes.iter().filter(|change| slowing(change) * LEAD > most).collect();
    let clause = |change: &&StageChange| {
        let name = change.stage.map_or("the unexplained rest".into(), |stage| stage.to_string());
        format!("; {name} went from {} to {}", change.baseline_ms, change.candidate_ms)
    };
    let alone = slowest.first().filter(|change| slowest.len() == 1 && slowing(change) >= LEAST_SLOWING);
    (alone.and_then(|change| change.stage), slowest.iter().map(clause).collect())
}

pub(crate) fn regressions(comparison: &Comparison, pairs: &[Pair]) -> Vec<Regression> {
    let mut found: Vec<Regression> = Vec::new();
    for new in pairs.iter().flat_map(broken_checks) {
        match found.iter_mut().find(|known| (&known.what, known.stage) == (&new.what, new.stage)) {
            Some(known) if known.cases.last() == new.cases.last() => {}
            Some(known) => known.cases.extend(new.cases),
            None => found.push(new),
        }
    }
    found.sort_by_key(|regression| std::cmp::Reverse(regression.cases.len()));
    let is_of_apology =
        |known: &&Regression| [APOLOGY.name, APOLOGY_LIKE.name, EXPRESSIVENESS.name].contains(&&*known.what);
    let is_told = |case: &String| found.iter().filter(is_of_apology).any(|known| known.cases.contains(case));
    let flatter = flatter_apologies(&comparison.apologies).filter(|flatter| !flatter.cases.iter().all(is_told));
    found.extend(flatter);

    let all: Vec<&Pair> = pairs.iter().collect();
    found.extend(comparison.overall.worse().map(|change| of_change(change, None, &all)));
    for bucket in &comparison.buckets {
        let name = || Some(bucket.bucket.to_string());
        found.extend(only_here(&bucket.group, &comparison.overall).map(|change| of_change(change, name(), &[])));
    }
    for slice in &comparison.slices {
        for change in only_here(&slice.group, &comparison.overall) {
            let is_member = |pair: &&Pair| {
                slices_of(pair.candidate.calls[0]).iter().any(|(by, name)| *by == slice.by && *name == slice.name)
            };
            found.push(of_change(change, Some(slice.to_string()), &pairs.iter().filter(is_member).collect::<Vec<_>>()));
        }
    }
    found
}

fn only_here<'a>(group: &'a Group, overall: &'a Group) -> impl Iterator<Item = &'a Change> {
    group.worse().filter(|change| overall.worse().all(|whole| whole.metric != change.metric))
}

impl Group {
    pub fn worse(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.trend == Trend::Worse)
    }
}

fn of_change(change: &Change, slice: Option<String>, pairs: &[&Pair]) -> Regression {
    let (stage, clause) = match change.metric {
        Metric::Latency => slowed(&stage_changes(pairs.iter().copied())),
        metric => (metric.stage(), String::new()),
    };
    let reason = format!("{change}{clause}");
    Regression { what: change.metric.name().into(), stage, cases: Vec::new(), slice, reason }
}

fn flatter_apologies(apologies: &Apologies) -> Option<Regression> {
    let first = apologies.flatter.first()?;
    let cases = apologies.flatter.iter().map(|flatter| flatter.case.clone()).dedup().collect();
    let reason = format!("the apology is flatter: {}", first.reason);
    Some(Regression { what: "prosody".into(), stage: Some(Stage::Tts), cases, slice: None, reason })
}

/// The checks that make a case fail, and that the baseline did better in.
fn broken_checks(pair: &Pair) -> Vec<Regression> {
    if pair.candidate.result.true_verdict() != Verdict::Fail {
        return Vec::new();
    }
    let is_new = |&(turn, check): &(usize, &Check)| {
        let is_same =
            |&(at, other): &(usize, &Check)| (at, other.name, &other.subject) == (turn, check.name, &check.subject);
        let failures = |side: &Played| {
            let failed = side.checks().filter(is_same).filter(|(_, other)| other.outcome == Outcome::Fail);
            failed.count() as f64 / side.calls.len() as f64
        };
        let before = failures(&pair.baseline);
        before == 0.0 || (pair.shift == Shift::Broke && failures(&pair.candidate) > before)
    };
    let mut failed = pair.candidate.checks().filter(|(_, check)| check.outcome == Outcome::Fail).collect_vec();
    failed.sort_by_key(|(turn, check)| (*turn, check.name, &check.subject));
    failed.dedup_by_key(|(turn, check)| (*turn, check.name, check.subject.clone(), check.stage));
    let regression = |(_, check): (usize, &Check)| {
        // The baseline is a better yardstick for a slow stage than anything within the run.
        let changes =
            if check.is(&LATENCY_MS) || check.is(&LATENCY_P95_MS) { stage_changes([pair]) } else { Vec::new() };
        let (stage, clause) = if changes.is_empty() { (check.stage, String::new()) } else { slowed(&changes) };
        let subject = check.subject.as_ref().map_or(String::new(), |subject| format!("\"{subject}\": "));
        let edited = if pair.is_edited() { " (but what the case expects has been edited)" } else { "" };
        let reason = format!("{subject}{}{clause}{edited}", check.reason);
        Regression { what: check.name.into(), stage, cases: vec![pair.case().into()], slice: None, reason }
    };
    failed.into_iter().filter(is_new).map(regression).collect()
}
