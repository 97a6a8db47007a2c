//! A case's verdict over all of its calls. The run's verdict is the worst of these.

use std::collections::HashMap;

use audio::{Millis, Percentiles};
use chrono::NaiveDate;
use format::case::{KnownFailure, Severity};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::stats::{Interval, wilson};
use super::{CallResult, Check, Outcome, Verdict};
use crate::checks::beyond::{KNOWN_FAILURE, LATENCY_P95_MS, MIN_PASS_RATE};
use crate::terms::Terms;

/// How a case's decided calls went, whatever the case tolerates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// None failed.
    Steady,
    /// Some passed and some failed.
    Flaky,
    /// None passed.
    Broken,
    Undecided,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: String,
    /// What the case gives the run: a pass, for a known failure that has not expired.
    pub verdict: Verdict,
    /// It fails, and only its mark as a known failure lets it pass.
    pub excused: bool,
    pub standing: Standing,
    pub severity: Severity,
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    pub not_called: usize,
    /// Of the calls that passed or failed.
    pub pass_rate: Option<f64>,
    pub interval: Option<Interval>,
    #[serde(flatten)]
    pub terms: Terms,
    pub latency: Option<Percentiles>,
    /// Of all the calls together: `min_pass_rate`, `latency_p95_ms` and `known_failure`, where the case has them.
    pub checks: Vec<Check>,
}

impl CaseResult {
    pub fn planned(&self) -> usize {
        self.passed + self.failed + self.inconclusive + self.not_called
    }

    /// The verdict without the excuse of a known failure.
    pub fn true_verdict(&self) -> Verdict {
        if self.excused { Verdict::Fail } else { self.verdict }
    }
}

/// Each case with its calls, in the order of their first.
pub fn calls_by_case(calls: &[CallResult]) -> Vec<(&str, Vec<&CallResult>)> {
    let (mut cases, mut places) = (Vec::new(), HashMap::new());
    for call in calls {
        let place = *places.entry(&call.case).or_insert(cases.len());
        if place == cases.len() {
            cases.push((call.case.as_str(), Vec::new()));
        }
        cases[place].1.push(call);
    }
    cases
}

/// `not_called` names a case once for each call that is missing.
pub(crate) fn judge_cases(calls: &[CallResult], not_called: &[String], today: NaiveDate) -> Vec<CaseResult> {
    let mut missing = not_called.iter().map(String::as_str).counts();
    let mut cases = Vec::new();
    for (case, calls) in calls_by_case(calls) {
        cases.push(judge_case(case, &calls, missing.remove(case).unwrap_or(0), today));
    }
    cases.extend(not_called.iter().filter_map(|case| Some(judge_case(case, &[], missing.remove(&**case)?, today))));
    cases
}

fn judge_case(case: &str, calls: &[&CallResult], not_called: usize, today: NaiveDate) -> CaseResult {
    let with = |verdict| calls.iter().filter(|call| call.verdict == verdict).count();
    let (passed, failed, planned) = (with(Verdict::Pass), with(Verdict::Fail), calls.len() + not_called);
    let terms = calls.first().map(|call| call.terms.clone()).unwrap_or_default();
    let rate = pass_rate(calls, planned, terms.min_pass_rate.unwrap_or(1.0));
    let mut checks: Vec<Check> = terms.latency_p95.map(|limit| latency_p95(calls, limit)).into_iter().collect();
    let verdict = checks.iter().chain([&rate]).filter_map(Check::verdict).fold(Verdict::Pass, Verdict::max);
    checks.extend(terms.min_pass_rate.map(|_| rate));
    checks.extend(terms.known_failure.as_ref().and_then(|known| known_failure(known, verdict, today)));
    let excused = verdict == Verdict::Fail && terms.known_failure.as_ref().is_some_and(|known| today <= known.until);
    CaseResult {
        case: case.into(),
        verdict: if excused { Verdict::Pass } else { verdict },
        excused,
        standing: match (passed, failed) {
            (0, 0) => Standing::Undecided,
            (_, 0) => Standing::Steady,
            (0, _) => Standing::Broken,
            _ => Standing::Flaky,
        },
        severity: calls.first().map(|call| call.severity).unwrap_or_default(),
        passed,
        failed,
        inconclusive: with(Verdict::Inconclusive),
        not_called,
        pass_rate: (passed + failed > 0).then(|| passed as f64 / (passed + failed) as f64),
        interval: wilson(passed, passed + failed),
        terms,
        latency: Percentiles::of(calls.iter().flat_map(|call| &call.turns).filter_map(|turn| turn.latency_ms)),
        checks,
    }
}

/// Decided only if it would be so however the undecided calls had gone.
fn pass_rate(calls: &[&CallResult], planned: usize, least: f64) -> Check {
    let with = |verdict| calls.iter().filter(|call| call.verdict == verdict).count();
    let (passed, failed) = (with(Verdict::Pass), with(Verdict::Fail));
    let needed = (least * planned as f64 - 1e-9).ceil() as usize;
    let stated = format!("{passed} of {planned} passed, and the case needs {needed}");
    let (outcome, reason) = if planned - failed < needed {
        (Outcome::Fail, stated)
    } else if calls.iter().any(|call| call.crosses_red_line()) {
        (Outcome::Fail, format!("{passed} of {planned} passed, but no pass rate makes up for a red line"))
    } else if passed >= needed && passed + failed > 0 {
        (Outcome::Pass, stated)
    } else {
        (Outcome::Inconclusive, format!("{stated}; {} undecided", planned - passed - failed))
    };
    Check::new(MIN_PASS_RATE.name, outcome, reason)
}

/// Whether the 95th percentile of these calls' waits is within the limit, allowing for their own uncertainty.
pub(crate) fn latency_p95(calls: &[&CallResult], limit: Millis) -> Check {
    let percentiles = |sign: f64| {
        let turns = calls.iter().flat_map(|call| &call.turns);
        let waits =
            turns.filter_map(|turn| Some(turn.latency_ms? + turn.latency_uncertainty_ms.unwrap_or_default() * sign));
        Percentiles::of(waits)
    };
    let name = LATENCY_P95_MS.name;
    let [Some(least), Some(found), Some(most)] = [-1.0, 0.0, 1.0].map(percentiles) else {
        return Check::not_observed(name, "no wait was measured");
    };
    let few = if found.count < 20 { ", so the slowest" } else { "" };
    let stated = format!("p95 is {} (n = {}{few}); the limit is {limit}", found.p95, found.count);
    if least.p95 <= limit && limit < most.p95 {
        Check::inconclusive(name, format!("{stated}, which is within the uncertainty of that time"))
    } else {
        Check::new(name, Outcome::of(found.p95 <= limit), stated)
    }
}

fn known_failure(known: &KnownFailure, verdict: Verdict, today: NaiveDate) -> Option<Check> {
    let why = known.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
    let (outcome, reason) = match verdict {
        Verdict::Fail if today <= known.until => (Outcome::Pass, format!("it may fail until {}{why}", known.until)),
        Verdict::Fail => (Outcome::Fail, format!("it was allowed to fail only until {}{why}", known.until)),
        Verdict::Pass => (Outcome::Pass, "it passes now, so the mark can go".into()),
        Verdict::Inconclusive => return None,
    };
    Some(Check::new(KNOWN_FAILURE.name, outcome, reason))
}
