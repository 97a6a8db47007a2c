//! What a product manager reads first: whether to ship, what is wrong and in which stage, and what the run cannot show.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use format::case::Severity;
use format::telemetry::Stage;
use judge::compare::{Comparison, Regression};
use judge::{CallResult, Check, Outcome, Results, Standing, Verdict};
use serde::Serialize;

use super::marks::Review;
use super::reasons::Translator;
use super::words::Text;

#[derive(Debug, Serialize)]
pub(crate) struct Overview {
    /// The gate's if there is a baseline, and else the run's. It is what the exit code says.
    pub verdict: Verdict,
    pub(crate) headline: Text,
    pub(crate) grounds: Text,
    /// What got worse since the baseline.
    pub worse: Vec<Finding>,
    /// The failures that are not among those, the gravest first.
    pub(crate) failing: Vec<Finding>,
    pub caveats: Vec<Caveat>,
}

/// A check that fails in one stage, or a figure that fell.
#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub what: String,
    pub title: Text,
    pub stage: Option<Stage>,
    pub slice: Option<String>,
    pub cases: Vec<String>,
    pub is_critical: bool,
    /// For a check, in the first of the cases.
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Caveat {
    pub kind: &'static str,
    pub text: Text,
    /// The verdict may be wrong, and is not just limited in scope.
    pub(crate) is_serious: bool,
}

impl Overview {
    pub(crate) fn of(results: &Results, comparison: Option<&Comparison>, review: Option<&Review>) -> Self {
        let verdict = comparison.map_or(results.verdict, |comparison| comparison.verdict);
        let critical: HashSet<&str> =
            results.cases.iter().filter(|case| case.severity == Severity::Critical).map(|case| &*case.case).collect();
        let regressions = comparison.map_or(&[][..], |comparison| &comparison.regressions);
        let worse = regressions.iter().map(|Regression { what, stage, cases, slice, reason, .. }| Finding {
            slice: slice.clone(),
            ..Finding::new(what, *stage, cases.clone(), reason, &critical)
        });
        Self {
            verdict,
            headline: Text::name(if comparison.is_some() { "gate" } else { "run" }, &verdict),
            grounds: comparison.map_or_else(|| run_grounds(results), gate_grounds),
            worse: worse.collect(),
            failing: failures(results, regressions, &critical),
            caveats: caveats(results, comparison, review),
        }
    }
}

impl Finding {
    fn new(what: &str, stage: Option<Stage>, cases: Vec<String>, reason: &str, critical: &HashSet<&str>) -> Self {
        let is_critical = cases.iter().any(|case| critical.contains(case.as_str()));
        let title = Text::name("check", &what);
        Self { what: what.into(), title, stage, slice: None, cases, is_critical, reason: reason.into() }
    }
}

fn run_grounds(results: &Results) -> Text {
    let with = |verdict| results.cases.iter().filter(move |case| case.verdict == verdict);
    let critical = with(Verdict::Fail).filter(|case| case.severity == Severity::Critical).count();
    let excused = results.cases.iter().filter(|case| case.excused).count();
    let withheld = results.critical_withheld();
    let (key, some) = match results.verdict {
        Verdict::Pass if excused > 0 => ("grounds.excused", results.cases.len() - excused),
        Verdict::Pass => ("grounds.passed", results.cases.len()),
        Verdict::Fail if critical > 0 => ("grounds.critical", with(Verdict::Fail).count()),
        Verdict::Fail => ("grounds.failed", with(Verdict::Fail).count()),
        Verdict::Inconclusive if !withheld.is_empty() => ("grounds.withheld", withheld.len()),
        Verdict::Inconclusive if with(Verdict::Inconclusive).count() == 0 => ("grounds.stopped", 0),
        Verdict::Inconclusive => ("grounds.undecided", with(Verdict::Inconclusive).count()),
    };
    let values = [("some", some), ("count", results.cases.len()), ("critical", critical)];
    Text::say(key, &values.map(|(name, number)| (name, Text::plain(number))))
}

fn gate_grounds(comparison: &Comparison) -> Text {
    let values = [
        ("baseline", Text::plain(&comparison.baseline.name)),
        ("count", Text::plain(comparison.rules.len())),
        ("some", Text::plain(comparison.rules.iter().filter(|rule| rule.verdict == comparison.verdict).count())),
        ("broke", Text::plain(comparison.overall.broke.len())),
        ("fixed", Text::plain(comparison.overall.fixed.len())),
    ];
    Text::say(&format!("grounds.gate_{}", super::code(&comparison.verdict)), &values)
}

fn failures(results: &Results, regressions: &[Regression], critical: &HashSet<&str>) -> Vec<Finding> {
    let told: HashSet<(&str, &str)> =
        regressions.iter().flat_map(|found| found.cases.iter().map(|case| (&**case, &*found.what))).collect();
    let of_calls = results.calls.iter().flat_map(|call| call.all_checks().map(|check| (&*call.case, check)));
    let of_cases = results.cases.iter().flat_map(|case| case.checks.iter().map(|check| (&*case.case, check)));
    let mut groups: BTreeMap<(&str, Option<Stage>), BTreeMap<&str, &Check>> = BTreeMap::new();
    for (case, check) in of_calls.chain(of_cases) {
        if check.outcome == Outcome::Fail && !told.contains(&(case, check.name)) {
            groups.entry((check.name, check.stage)).or_default().entry(case).or_insert(check);
        }
    }
    let finding = |((name, stage), cases): ((&str, Option<Stage>), BTreeMap<&str, &Check>)| {
        let mut cases: Vec<(&str, &Check)> = cases.into_iter().collect();
        cases.sort_by_key(|(case, _)| !critical.contains(case));
        Finding::new(name, stage, cases.iter().map(|(case, _)| (*case).into()).collect(), &cases[0].1.reason, critical)
    };
    let mut findings: Vec<Finding> = groups.into_iter().map(finding).collect();
    findings.sort_by_key(|finding| (!finding.is_critical, std::cmp::Reverse(finding.cases.len())));
    findings
}

fn caveats(results: &Results, comparison: Option<&Comparison>, review: Option<&Review>) -> Vec<Caveat> {
    let calls = |is_counted: &dyn Fn(&CallResult) -> bool| results.calls.iter().filter(|call| is_counted(call)).count();
    let mut caveats = Vec::new();
    let mut add = |kind: &'static str, is_serious, values: &[(&str, Text)]| {
        caveats.push(Caveat { kind, is_serious, text: Text::say(&format!("caveat.{kind}"), values) });
    };
    let reason = |reason: &str| [("reason", Text::reason(reason, &Translator::default()))];
    results.rig_fault.iter().for_each(|fault| add("stopped", true, &reason(fault)));
    let counts = [
        ("false_passes", true, review.map_or(0, |review| review.false_passes.count)),
        ("inconclusive", true, results.summary.inconclusive),
        ("rig_faults", true, calls(&|call| call.rig_fault.is_some())),
        ("not_called", true, results.not_called.len()),
        ("rig_behind", true, results.load.as_ref().and_then(|load| load.rig_behind).map_or(0, |behind| behind.turns)),
        ("known_failures", true, results.cases.iter().filter(|case| case.excused).count()),
        ("flaky", false, results.cases.iter().filter(|case| case.standing == Standing::Flaky).count()),
        ("withheld", !results.critical_withheld().is_empty(), results.withheld.len()),
    ];
    for (kind, is_serious, count) in counts.into_iter().filter(|(.., count)| *count > 0) {
        add(kind, is_serious, &[("count", Text::plain(count))]);
    }
    for warning in comparison.iter().flat_map(|comparison| &comparison.warnings) {
        add("not_comparable", true, &reason(&warning.text));
    }
    let skipped =
        results.calls.iter().flat_map(CallResult::all_checks).filter(|check| check.outcome == Outcome::Skipped);
    let names: BTreeSet<&str> = skipped.map(|check| check.name).collect();
    if !names.is_empty() {
        let names = Text::list(names.iter().map(|name| Text::name("check", name)));
        add("skipped", false, &[("count", Text::plain(results.summary.skipped_checks)), ("names", names)]);
    }
    let is_text =
        !results.calls.is_empty() && !results.is_synthesis() && calls(&|call| call.caller_origin.is_some()) == 0;
    let limits =
        [("synthesised", results.summary.synthesised_only), ("text", is_text), ("no_baseline", comparison.is_none())];
    limits.into_iter().filter(|(_, holds)| *holds).for_each(|(kind, _)| add(kind, false, &[]));
    caveats.sort_by_key(|caveat| !caveat.is_serious);
    caveats
}
