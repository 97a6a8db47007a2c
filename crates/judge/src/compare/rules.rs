//! The release gate: its rules, held against a comparison. `docs/guides/gating.md` is the reference.

use audio::{Millis, Percentiles};
use format::case::Severity;

use super::gate::Explanation;
use super::{Comparison, Gate, Played, Rule, RuleKind, Shift, slices, some_of};
use crate::repeats::latency_p95;
use crate::{CallResult, Outcome, Results, Verdict};

/// With fewer waits, a slice's p95 is just its slowest, and its median is held to the cap instead.
const FEWEST_FOR_P95: usize = 20;
/// A bot words its apologies anew in each call, so some are flatter by chance. A synthesiser is given the same text.
const FLATTER_BY_CHANCE: f64 = 0.25;

/// What the rules look at.
pub struct Evidence<'a> {
    pub comparison: &'a Comparison,
    pub candidate: &'a Results,
    /// The candidate's.
    pub cases: Vec<&'a Played<'a>>,
    /// The cases in which the candidate's target skips a check that the baseline's decided.
    pub(crate) blinded: Vec<&'a str>,
    /// A synthesiser's lines whose apology cannot be held against the baseline's.
    pub(crate) unmatched: Vec<&'a str>,
}

impl Rule {
    /// It gets `verdict` if anything stands against it, and passes otherwise.
    fn unless(kind: RuleKind, verdict: Verdict, against: Vec<String>, otherwise: impl Into<String>) -> Self {
        match against.is_empty() {
            true => Self { kind, verdict: Verdict::Pass, cases: Vec::new(), reason: otherwise.into() },
            false => Self { kind, verdict, cases: Vec::new(), reason: against.join("; ") },
        }
    }
}

impl Gate {
    /// A cap that is not set, and prosody where there is none, give no rule.
    pub fn apply(&self, evidence: &Evidence) -> Vec<Rule> {
        let mut rules = vec![critical(evidence), self.major(evidence)];
        rules.extend(self.max_latency_p95.map(|cap| latency_cap(evidence, Millis(cap))));
        rules.extend(self.max_cost_per_call.map(|cap| cost_cap(&evidence.candidate.calls, cap)));
        rules.extend([statistics(evidence.comparison), self.slices(evidence)]);
        rules.extend(self.prosody(evidence));
        rules.push(complete(evidence));
        rules
    }

    /// For a major failure: one that is in force, if such explanations cover every check that failed.
    pub fn explanation(&self, played: &Played) -> Option<&Explanation> {
        let is_in_force = |known: &&Explanation| {
            known.case == played.result.case && known.until.is_none_or(|until| self.today <= until)
        };
        let covering = |name: &str| {
            let mut known = self.explanations.iter().filter(is_in_force);
            known.find(|known| known.checks.is_empty() || known.checks.iter().any(|check| check == name))
        };
        let found: Option<Vec<&Explanation>> = played.failed_checks().into_iter().map(covering).collect();
        found?.first().copied().filter(|_| failure(played) == Some(Severity::Major))
    }

    fn major(&self, evidence: &Evidence) -> Rule {
        let failed = evidence.cases.iter().copied().filter(|played| failure(played) == Some(Severity::Major));
        let (explained, bare): (Vec<&Played>, Vec<&Played>) =
            failed.partition(|played| self.explanation(played).is_some());
        let otherwise = match explained.len() {
            0 => "none failed".into(),
            _ => format!("explained: {}", some_of(&ids(&explained))),
        };
        let against = (!bare.is_empty()).then(|| format!("no explanation for {}", with_checks(&bare)));
        Rule { cases: ids(&bare), ..Rule::unless(RuleKind::Major, Verdict::Fail, Vec::from_iter(against), otherwise) }
    }

    fn slices(&self, evidence: &Evidence) -> Rule {
        let (mut against, mut cases) = (Vec::new(), Vec::new());
        for slice in &evidence.comparison.slices {
            against.extend(slice.group.worse().map(|change| format!("in {slice}, {change}")));
            let broke: Vec<&String> =
                slice.group.broke.iter().filter(|id| !is_explained(evidence.comparison, id)).collect();
            let lost = broke.len().saturating_sub(slice.group.fixed.len());
            if lost >= 2 && lost as f64 > self.max_slice_drop * slice.group.cases as f64 {
                against.push(format!("in {slice}, {} of {} cases broke", broke.len(), slice.group.cases));
                cases.extend(broke.into_iter().cloned());
            }
        }
        for (by, name, members) in slices(evidence.cases.iter().map(|played| played.calls[0])) {
            let members: Vec<&Played> = members.into_iter().map(|index| evidence.cases[index]).collect();
            let failed: Vec<&Played> = members.iter().copied().filter(|played| failure(played).is_some()).collect();
            if ((members.len() - failed.len()) as f64) < self.min_slice_pass_rate * members.len() as f64 - 1e-9 {
                let least = 100.0 * self.min_slice_pass_rate;
                let (failures, of) = (failed.len(), members.len());
                against.push(format!("in {by} {name}, {failures} of {of} cases fail, and {least:.0}% must pass"));
                cases.extend(ids(&failed));
            }
        }
        cases.sort();
        cases.dedup();
        let otherwise = match evidence.comparison.slices.len() {
            0 => "the cases form no slices".into(),
            count => format!("none of {count} got worse"),
        };
        Rule { cases, ..Rule::unless(RuleKind::Slices, Verdict::Fail, against, otherwise) }
    }

    fn prosody(&self, &Evidence { comparison, candidate, .. }: &Evidence) -> Option<Rule> {
        let found = Some(&comparison.apologies).filter(|found| found.compared > 0)?;
        let mut cases: Vec<String> = found.flatter.iter().map(|flatter| flatter.case.clone()).collect();
        cases.retain(|case| !is_explained(comparison, case));
        let fails = match self.max_flatter_apologies.or((!candidate.is_synthesis()).then_some(FLATTER_BY_CHANCE)) {
            Some(share) => cases.len().saturating_sub(found.livelier) as f64 > share * found.compared as f64,
            None => !cases.is_empty(),
        };
        cases.dedup();
        Some(Rule {
            kind: RuleKind::Prosody,
            verdict: if fails { Verdict::Fail } else { Verdict::Pass },
            cases: if fails { cases } else { Vec::new() },
            reason: format!("{} of {} flatter than the baseline's", found.flatter.len(), found.compared),
        })
    }
}

/// How grave it is, if the case failed. A red line is critical in any case.
fn failure(played: &Played) -> Option<Severity> {
    let is_red = played.calls.iter().any(|call| call.crosses_red_line());
    let severity = if is_red { Severity::Critical } else { played.result.severity };
    (played.result.true_verdict() == Verdict::Fail).then_some(severity)
}

fn is_explained(comparison: &Comparison, id: &str) -> bool {
    comparison.cases.iter().any(|case| case.case == id && case.explanation.is_some())
}

fn ids(cases: &[&Played]) -> Vec<String> {
    cases.iter().map(|played| played.result.case.clone()).collect()
}

fn with_checks(cases: &[&Played]) -> String {
    let named = |played: &&Played| format!("{} ({})", played.result.case, played.failed_checks().join(", "));
    some_of(&cases.iter().map(named).collect::<Vec<_>>())
}

fn critical(evidence: &Evidence) -> Rule {
    let failed: Vec<&Played> =
        evidence.cases.iter().copied().filter(|played| failure(played) == Some(Severity::Critical)).collect();
    let missing = evidence.comparison.cases.iter().filter(|case| case.shift == Shift::Missing);
    let unplayed: Vec<String> =
        missing.filter(|case| case.severity == Severity::Critical).map(|case| case.case.clone()).collect();
    let mut against = Vec::from_iter((!failed.is_empty()).then(|| with_checks(&failed)));
    against.extend((!unplayed.is_empty()).then(|| format!("not played: {}", some_of(&unplayed))));
    let verdict = if failed.is_empty() { Verdict::Inconclusive } else { Verdict::Fail };
    let cases = [ids(&failed), unplayed].concat();
    Rule { cases, ..Rule::unless(RuleKind::Critical, verdict, against, "none failed") }
}

fn latency_cap(evidence: &Evidence, cap: Millis) -> Rule {
    let whole = latency_p95(&evidence.candidate.calls.iter().collect::<Vec<_>>(), cap);
    let mut over = Vec::new();
    for (by, name, members) in slices(evidence.cases.iter().map(|played| played.calls[0])) {
        let turns = members.iter().flat_map(|&index| &evidence.cases[index].calls).flat_map(|call| &call.turns);
        let least = turns.filter_map(|turn| Some(turn.latency_ms? - turn.latency_uncertainty_ms.unwrap_or_default()));
        let Some(waits) = Percentiles::of(least).filter(|_| whole.outcome != Outcome::Fail) else { continue };
        let (figure, wait) = if waits.count < FEWEST_FOR_P95 { ("p50", waits.p50) } else { ("p95", waits.p95) };
        over.extend((wait > cap).then(|| format!("; but in {by} {name}, {figure} is {wait}")));
    }
    let verdict = if over.is_empty() { whole.verdict().unwrap_or(Verdict::Inconclusive) } else { Verdict::Fail };
    Rule { kind: RuleKind::LatencyCap, verdict, cases: Vec::new(), reason: whole.reason + &over.concat() }
}

/// A call that reports nothing may have cost anything, so it keeps the rule from passing, but not from failing.
fn cost_cap(calls: &[CallResult], cap: f64) -> Rule {
    let amounts: Vec<f64> = calls.iter().filter_map(|call| call.cost.bot?.amount).collect();
    let least = amounts.iter().sum::<f64>() / calls.len().max(1) as f64;
    let stated = format!("the cost per call is {}; the cap is {cap}", (least * 1e6).round() / 1e6);
    let (verdict, reason) = match calls.len() - amounts.len() {
        _ if least > cap * (1.0 + 1e-9) => (Verdict::Fail, stated),
        0 if !calls.is_empty() => (Verdict::Pass, stated),
        silent => (Verdict::Inconclusive, format!("the cost of {silent} of {} calls is not known", calls.len())),
    };
    Rule { kind: RuleKind::CostCap, verdict, cases: Vec::new(), reason }
}

fn statistics(comparison: &Comparison) -> Rule {
    let kind = RuleKind::Statistics;
    if comparison.overall.cases == 0 {
        return Rule::unless(kind, Verdict::Inconclusive, vec!["the two runs played no case alike".into()], "");
    }
    let mut against: Vec<String> = comparison.overall.worse().map(ToString::to_string).collect();
    for bucket in &comparison.buckets {
        against.extend(bucket.group.worse().map(|change| format!("in {}, {change}", bucket.bucket)));
    }
    Rule::unless(kind, Verdict::Fail, against, format!("cases paired: {}", comparison.overall.cases))
}

fn complete(evidence: &Evidence) -> Rule {
    let missing = evidence.comparison.cases.iter().filter(|case| case.shift == Shift::Missing);
    let undecided = evidence.cases.iter().filter(|played| played.result.verdict == Verdict::Inconclusive);
    let lists: [(&str, Vec<String>); 4] = [
        ("missing", missing.map(|case| case.case.clone()).collect()),
        ("inconclusive", undecided.map(|played| played.result.case.clone()).collect()),
        ("the target no longer shows a check of", evidence.blinded.iter().map(|&case| case.into()).collect()),
        ("the apology cannot be compared in", evidence.unmatched.iter().map(|&case| case.into()).collect()),
    ];
    let listed = lists.iter().filter(|(_, cases)| !cases.is_empty());
    let mut against: Vec<String> = listed.map(|(what, cases)| format!("{what}: {}", some_of(cases))).collect();
    against.extend(evidence.candidate.rig_fault.iter().map(|fault| format!("the run stopped early: {fault}")));
    let rule = Rule::unless(RuleKind::Complete, Verdict::Inconclusive, against, "none is missing or inconclusive");
    Rule { cases: lists.into_iter().flat_map(|(_, cases)| cases).collect(), ..rule }
}
