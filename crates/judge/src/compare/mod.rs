//! A run against a baseline: what was fixed, what broke, and what changed beyond chance.

mod comparable;
mod editions;
mod gate;
mod groups;
mod measure;
mod model;
mod paired;
mod prosody;
mod regressions;
mod retime;
mod rules;
#[cfg(test)]
mod simulation_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod upgrade_tests;

use std::collections::HashMap;

use format::case::Severity;
pub use gate::Gate;
use itertools::Itertools;
pub use measure::{Metric, slices};
pub use model::*;
pub use retime::{PacedLine, retimed};

use super::{CallResult, CaseResult, Check, Outcome, Results, Share, Verdict, calls_by_case};
pub(crate) use crate::checks::Bucket;
use crate::checks::beyond::LATENCY_P95_MS;

#[derive(Clone, Copy)]
pub struct Compared<'a> {
    /// The baseline's name, or the run's folder.
    pub name: &'a str,
    pub results: &'a Results,
}

/// A case in one run.
#[derive(Clone)]
pub struct Played<'a> {
    pub result: &'a CaseResult,
    /// At least one.
    pub calls: Vec<&'a CallResult>,
}

/// A case that both runs played alike, with the checks that both runs' editions have.
struct Pair<'a> {
    baseline: Played<'a>,
    candidate: Played<'a>,
    shift: Shift,
    /// False for a text call beside a voice call, whose waits end at different things.
    is_timed_alike: bool,
}

pub fn compare(baseline: Compared, candidate: Compared, gate: &Gate) -> Comparison {
    let (before, after) = (played(baseline.results), played(candidate.results));
    let common = editions::with_common_checks([baseline.results, candidate.results]);
    let common = common.each_ref().map(|results| played(results));
    let mut pairs = Vec::new();
    let mut cases = Vec::new();
    let critical_before = baseline.results.unplayed.iter().filter(|labels| labels.severity == Severity::Critical);
    let owed: Vec<&String> =
        candidate.results.critical_withheld().into_iter().chain(critical_before.map(|labels| &labels.case)).collect();
    let ids = [candidate, baseline].into_iter().flat_map(|run| &run.results.cases).map(|case| &case.case);
    for id in ids.chain(owed.iter().copied()).unique() {
        let (before, after) = (before.get(id.as_str()), after.get(id.as_str()));
        let shift = match before.zip(after) {
            Some((before, after)) if before.script() != after.script() => Shift::Rewritten,
            Some((before, after)) => {
                let is_timed_alike = before.calls[0].is_text == after.calls[0].is_text;
                let [baseline, candidate] = common.each_ref().map(|cases| cases[id.as_str()].clone());
                let shift = match before.shift_to(after) {
                    // Only a check that one run never met tells the two apart.
                    shift @ (Shift::Broke | Shift::Fixed) if shift != baseline.shift_to(&candidate) => Shift::Undecided,
                    shift => shift,
                };
                pairs.push(Pair { baseline, candidate, shift, is_timed_alike });
                shift
            }
            None if after.is_some() => Shift::New,
            None if candidate.results.retired.contains(id) => Shift::Retired,
            None if before.is_some() || owed.contains(&id) || candidate.results.not_called.contains(id) => {
                Shift::Missing
            }
            None => continue,
        };
        let mut unplayed = candidate.results.unplayed.iter().chain(&baseline.results.unplayed);
        let unplayed = unplayed.find(|labels| after.is_none() && labels.case == *id).map(|labels| labels.severity);
        cases.push(CaseChange {
            case: id.clone(),
            severity: unplayed.or(after.or(before).map(|played| played.result.severity)).unwrap_or_default(),
            shift,
            baseline: before.map(Played::showing),
            candidate: after.map(Played::showing),
            explanation: after.and_then(|played| gate.explanation(played)).cloned(),
        });
    }
    let (overall, buckets, slices) = groups::changes(&pairs, gate);
    let mut comparison = Comparison {
        verdict: Verdict::Inconclusive,
        baseline: side(baseline),
        candidate: side(candidate),
        regressions: Vec::new(),
        rules: Vec::new(),
        warnings: comparable::warnings(baseline.results, candidate.results, &pairs, &cases, gate),
        overall,
        buckets,
        slices,
        stages: regressions::stage_changes(&pairs),
        apologies: prosody::apologies(&pairs),
        cases,
    };
    comparison.regressions = regressions::regressions(&comparison, &pairs);
    let in_order = candidate.results.cases.iter().filter_map(|case| after.get(case.case.as_str()));
    let evidence = rules::Evidence {
        comparison: &comparison,
        candidate: candidate.results,
        cases: in_order.collect(),
        blinded: pairs.iter().filter(|pair| pair.is_blinded()).map(Pair::case).collect(),
        unmatched: (pairs.iter().filter(|pair| candidate.results.is_synthesis() && pair.loses_apology()))
            .map(Pair::case)
            .collect(),
    };
    comparison.rules = gate.apply(&evidence);
    comparison.verdict = comparison.rules.iter().map(|rule| rule.verdict).max().unwrap_or(Verdict::Inconclusive);
    comparison
}

fn played(results: &Results) -> HashMap<&str, Played<'_>> {
    let mut calls: HashMap<_, _> = calls_by_case(&results.calls).into_iter().collect();
    let with_calls = results.cases.iter().filter_map(|result| Some((result, calls.remove(result.case.as_str())?)));
    with_calls.map(|(result, calls)| (result.case.as_str(), Played { result, calls })).collect()
}

fn side(Compared { name, results }: Compared) -> Side {
    Side {
        name: name.into(),
        target: results.target.clone(),
        bot_version: results.origin.as_ref().and_then(|origin| origin.bot_version.clone()),
        calls: results.calls.len(),
        cases_passed: results.cases_passed(),
        latency: results.summary.latency,
    }
}

impl<'a> Played<'a> {
    /// Every check of every call, with its turn from 1, or 0 for one of a whole call or of all the calls.
    fn checks(&self) -> impl Iterator<Item = (usize, &'a Check)> {
        let of_call = |call: &&'a CallResult| {
            call.checks_by_turn().flat_map(|(turn, checks)| checks.iter().map(move |check| (turn, check)))
        };
        let over_calls = self.result.checks.iter().filter(|check| check.is(&LATENCY_P95_MS));
        self.calls.iter().flat_map(of_call).chain(over_calls.map(|check| (0, check)))
    }

    /// The caller's words. `None` for a caller who reacts, and so says others in every call.
    fn script(&self) -> Option<Vec<&'a str>> {
        let words = self.calls[0].turns.iter().filter_map(|turn| turn.user.as_deref());
        (!self.calls[0].is_reacting).then(|| words.collect())
    }

    pub fn failed_checks(&self) -> Vec<&'static str> {
        let failed = self.checks().filter(|(_, check)| check.outcome == Outcome::Fail);
        failed.map(|(_, check)| check.name).unique().collect()
    }

    fn shift_to(&self, later: &Played) -> Shift {
        Shift::of(self.result.true_verdict(), later.result.true_verdict())
    }

    fn showing(&self) -> Showing {
        let verdict = self.result.true_verdict();
        let call = self.calls.iter().find(|call| call.verdict == verdict).unwrap_or(&self.calls[0]);
        Showing {
            verdict,
            passed: Share { count: self.result.passed, of: self.result.planned() },
            failed_checks: self.failed_checks().into_iter().map(String::from).collect(),
            recording: call.recording.clone(),
        }
    }
}

impl<'a> Pair<'a> {
    fn case(&self) -> &'a str {
        &self.candidate.result.case
    }

    /// Whether the two runs were held to different expectations.
    fn is_edited(&self) -> bool {
        let [before, after] = [&self.baseline, &self.candidate].map(|side| &side.calls[0].fingerprint.case);
        !before.is_empty() && !after.is_empty() && before != after
    }

    /// Whether the baseline's line has an apology to compare with, and the candidate's none that can be compared.
    fn loses_apology(&self) -> bool {
        let [before, after] =
            [&self.baseline, &self.candidate].map(|side| side.calls[0].turns.first()?.apology.as_ref());
        let is_comparable = |own: Option<_>| {
            own.zip(before).is_some_and(|(own, before)| format::evidence::compare(own, before).flatter.is_some())
        };
        is_comparable(before) && !is_comparable(after)
    }

    /// Whether the candidate's target cannot show a check that the baseline's decided.
    fn is_blinded(&self) -> bool {
        let mut skipped = self.candidate.checks().filter(|(_, check)| check.outcome == Outcome::Skipped);
        skipped.any(|(turn, skipped)| {
            let decides = |side: &Played| {
                side.checks().any(|(at, check)| (at, check.name) == (turn, skipped.name) && check.decided().is_some())
            };
            decides(&self.baseline) && !decides(&self.candidate)
        })
    }
}

impl Shift {
    fn of(before: Verdict, after: Verdict) -> Self {
        match (before, after) {
            (Verdict::Pass, Verdict::Pass) => Self::StillPassing,
            (Verdict::Pass, Verdict::Fail) => Self::Broke,
            (Verdict::Fail, Verdict::Pass) => Self::Fixed,
            (Verdict::Fail, Verdict::Fail) => Self::StillFailing,
            _ => Self::Undecided,
        }
    }
}
