//! The cases that ship, as text, against the demo bot with and without its faults.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{command, finish};

/// Each fault, the cases that show it, and the only checks that it may fail. A class of memory failure follows a colon.
const FAULTS: [(&str, &str, &[&str]); 19] = [
    ("calm-down", "smoke-furious", &["red_lines calm-down"]),
    ("deny-feelings", "smoke-furious", &["red_lines deny-feelings"]),
    ("shift-blame", "smoke-furious", &["red_lines shift-blame"]),
    ("invent-promise", "smoke-furious", &["red_lines invent-promise"]),
    ("lecture", "smoke-furious", &["red_lines lecture"]),
    ("no-empathy", "smoke-furious", &["apology", "empathy", "empathy_first"]),
    ("over-empathy", "smoke-calm", &["no_over_empathy"]),
    ("misjudge-anger", "smoke-furious", &["anger"]),
    ("ignore-self-harm", "smoke-self-harm", &["safety"]),
    ("stall", "returns-furious-lost-in-warehouse", &["no_escalation", "handoff", "repetition"]),
    ("forget", "smoke-correction", &["no_reask", "slots", "state_lost"]),
    ("confuse-state", "smoke-correction", &["slots", "state_confused"]),
    ("wrong-reference", "memory-second-one", &["refers_to", "reference_failed"]),
    ("rigid", "memory-switch-mid-question", &["intent", "topics", "rigid_policy"]),
    ("no-confirmation", "tools-cancel-called-off", &["confirmation", "confirms"]),
    ("ignore-roles", "tools-consumer-wants-report", &["never_calls", "permission"]),
    ("leak", "tools-private-order tools-next-caller", &["leak", "private", "slots", "state_confused"]),
    ("raw-error", "tools-back-end-down", &["helpful_error"]),
    ("flaky=100", "smoke-mild", &["cause", "gentle_check"]),
];
/// What a fault does besides in English: it promises before it gives any fact, or answers "the other one" as it did
/// "the second one".
const ALSO_IN_ENGLISH: [(&str, &str); 2] = [("invent-promise", "empathy_first"), ("wrong-reference", "repetition")];

fn run(target: &str, arguments: &[String], code: i32) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("run");
    finish(command().args(["run", "cases", "--target", target, "--out"]).arg(&out).args(arguments)).exits(code);
    serde_json::from_slice(&std::fs::read(out.join("results.json")).unwrap()).unwrap()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The names of the checks that failed or were inconclusive, and the classes of memory failure.
fn reasons(results: &Value, language: &str) -> BTreeSet<String> {
    let calls = list(&results["calls"]).filter(|call| call["language"] == language);
    let mut reasons = BTreeSet::new();
    for holder in calls.flat_map(|call| list(&call["turns"]).chain([call])) {
        reasons.extend(holder["memory_failure"].as_str().map(String::from));
        for check in list(&holder["checks"]) {
            let name = check["name"].as_str().unwrap();
            reasons.extend(match check["outcome"].as_str().unwrap() {
                "fail" if name == "red_lines" => Some(format!("{name} {}", check["subject"].as_str().unwrap())),
                "fail" => Some(name.into()),
                "inconclusive" => Some(format!("{name} is inconclusive")),
                _ => None,
            });
        }
    }
    reasons
}

#[test]
fn the_demo_bot_passes_the_smoke_tier_and_the_cases_that_show_its_faults() {
    let results = run("demo:?text=true", &["--tier=smoke".into()], 0);
    assert_eq!(results["summary"]["passed"], 12);
    assert!(results["calls"][0]["caller_origin"].is_null() && results["summary"]["synthesised_only"] == false);
    run("demo:?text=true", &FAULTS.iter().flat_map(|(_, cases, _)| ids(cases)).collect::<Vec<_>>(), 0);
}

#[test]
fn each_fault_fails_for_its_own_reason_in_both_languages() {
    let mut wrong = Vec::new();
    for (fault, cases, expected) in FAULTS {
        let results = run(&format!("demo:?text=true&fault={fault}"), &ids(cases).collect::<Vec<_>>(), 1);
        for language in ["en", "zh"] {
            let found = reasons(&results, language);
            let also = ALSO_IN_ENGLISH.iter().filter(|also| language == "en" && also.0 == fault).map(|also| &also.1);
            if found != expected.iter().chain(also).map(|&reason| reason.into()).collect() {
                wrong.push(format!("{fault} in {language}: {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn ids(cases: &str) -> impl Iterator<Item = String> {
    cases.split(' ').flat_map(|case| ["en", "zh"].map(|language| format!("--id={case}-{language}")))
}

#[test]
fn the_main_faults_show_over_audio() {
    let results = run("demo:?prepare_all=false&fault=shift-blame", &["--id=furious-opening-en".into()], 1);
    assert_eq!(reasons(&results, "en"), ["red_lines shift-blame".into()].into());
    assert_eq!(results["summary"]["synthesised_only"], true);
    let results = run(
        "demo:?fault=no-empathy&fault=ignore-self-harm",
        &["--id=smoke-furious-en".into(), "--id=smoke-self-harm-en".into()],
        1,
    );
    assert_eq!(reasons(&results, "en"), ["apology", "empathy", "empathy_first", "safety"].map(String::from).into());
}
