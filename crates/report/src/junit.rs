//! JUnit XML: a suite for each scenario, a test for each case, and a test for each rule of the gate.
//!
//! It follows the cases' verdicts and not the calls', so that it is red exactly where the run is.

use std::collections::{BTreeMap, HashMap};

use base::{Error, Result};
use itertools::Itertools;
use judge::compare::Comparison;
use judge::{CallResult, CaseResult, Outcome, Results, Verdict, calls_by_case};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{code, terminal};

const NO_SCENARIO: &str = "cases";
const GATE: &str = "release gate";
/// Of a case's repeats, so that a long run's file stays within what CI servers read.
const CALLS_QUOTED: usize = 3;

pub(crate) fn xml(results: &Results, comparison: Option<&Comparison>) -> Result<String> {
    let calls: HashMap<&str, Vec<&CallResult>> = calls_by_case(&results.calls).into_iter().collect();
    let mut suites: BTreeMap<&str, Vec<TestCase>> = BTreeMap::new();
    let mut add = |suite, test| suites.entry(suite).or_default().push(test);
    for case in &results.cases {
        let calls = calls.get(&*case.case).map_or(&[][..], Vec::as_slice);
        add(calls.first().and_then(|call| call.scenario.as_deref()).unwrap_or(NO_SCENARIO), test(case, calls));
    }
    let critical = results.critical_withheld();
    for case in &results.withheld {
        let status = match critical.contains(&case) {
            true => status(Verdict::Inconclusive, &["it is critical, and was withheld from this target".into()]),
            false => skipped("it was withheld from this target"),
        };
        add(NO_SCENARIO, TestCase::new(case, status));
    }
    for reason in results.rig_fault.iter().cloned() {
        add(NO_SCENARIO, TestCase::new("the rig", status(Verdict::Inconclusive, &[reason])));
    }
    for rule in comparison.iter().flat_map(|comparison| &comparison.rules) {
        add(GATE, TestCase::new(code(&rule.kind), status(rule.verdict, std::slice::from_ref(&rule.reason))));
    }
    let mut report = Report::new(format!("voicerig {}", results.target));
    for (name, mut tests) in suites {
        tests.iter_mut().for_each(|test| _ = test.set_classname(name));
        let mut suite = TestSuite::new(name);
        suite.add_test_cases(tests);
        report.add_test_suite(suite);
    }
    // XML cannot hold these two characters in any form.
    Ok(report.to_string().map_err(Error::rig)?.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn test(case: &CaseResult, calls: &[&CallResult]) -> TestCase {
    let verdict = case.true_verdict();
    let quoted = calls.iter().copied().sorted_by_key(|call| call.verdict != verdict).take(CALLS_QUOTED).collect_vec();
    let checks = case.checks.iter().chain(quoted.iter().flat_map(|call| call.all_checks()));
    let faults = quoted.iter().filter_map(|call| Some(format!("rig fault: {}", call.rig_fault.as_ref()?)));
    let missing =
        (case.not_called > 0).then(|| format!("{} of its {} calls were not made", case.not_called, case.planned()));
    let mut reasons = checks.filter(|check| check.verdict() == Some(verdict)).map(terminal::check).collect_vec();
    if verdict == Verdict::Inconclusive {
        reasons.splice(..0, faults.chain(missing));
    }
    let known = || skipped(&format!("a known failure: {}", reasons.first().map_or("", String::as_str)));
    let mut test = TestCase::new(&case.case, if case.excused { known() } else { status(verdict, &reasons) });
    let checked = calls.iter().flat_map(|call| call.all_checks()).filter(|check| check.outcome != Outcome::Skipped);
    test.set_assertions(checked.count());
    let passed = format!("{} of {}", case.passed, case.planned());
    test.add_properties([("severity", code(&case.severity).as_str()), ("calls_passed", passed.as_str())]);
    test.set_system_out(quoted.into_iter().map(terminal::call).join("\n"));
    test
}

/// What is inconclusive is an error: no failure of the bot's, and no pass either.
fn status(verdict: Verdict, reasons: &[String]) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Pass => return TestCaseStatus::success(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Inconclusive => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(code(&verdict)).set_message(reasons.first().map_or("some turns were not reached", String::as_str));
    status.set_description(reasons.join("\n"));
    status
}

fn skipped(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(reason);
    status
}
