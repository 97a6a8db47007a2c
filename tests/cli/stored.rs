//! What a release stored still opens whole. The fixtures are never changed.

use std::process::Command;

use serde_json::{Value, json};

use crate::rig::project::{Project, assert_near};
use crate::rig::pulse::Pulse;
use crate::support::finish;

fn version_1() -> Project {
    let project = Project::without_audio();
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/.");
    finish(Command::new("cp").args(["-R", fixtures]).arg(project.path(""))).exits(0);
    project
}

#[test]
fn a_run_and_its_baseline_are_compared_reported_and_judged_again() {
    let project = version_1();
    let stored = project.json("run/results.json");
    let compared = &project.typed("compare baseline run --json").exits(0).json_lines()[0];
    assert!(!compared["warnings"].to_string().contains("changed since"), "{compared}");
    project.typed("history run baseline").exits(0);
    project.typed("report run --single-file run.html").exits(0);
    assert!(project.read("run.html").contains("Where is my parcel?"));

    project.typed("judge run --as-recorded").exits(0);
    let turn = |results: &Value| results["calls"][0]["turns"][0].clone();
    let (before, after) = (turn(&stored), turn(&project.results()));
    assert_eq!([&before["heard"], &before["verdict"]], [&after["heard"], &after["verdict"]]);
    assert_near(&after["latency_ms"], before["latency_ms"].as_f64().unwrap(), 10.0);
}

#[test]
fn a_corpus_and_its_case_keep_their_labels() {
    let project = version_1();
    project.typed("corpus check corpus").exits(0);
    let summary = project.typed("corpus summary corpus --json").exits(0).json_lines().remove(0);
    let label = |name: &str| {
        summary["labels"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["clips"].clone()
    };
    assert_eq!([label("anger"), label("origin")], [json!({ "2": 1 }), json!({ "synthesised": 1 })]);
    project.typed("check case.yaml").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_bench_profile_is_taken_by_a_run() {
    let (project, pulse) = (version_1(), Pulse::with_paired_cables());
    let run = || {
        finish(&mut pulse.client(project.command(&[
            "run",
            "case.yaml",
            "--target",
            "bench",
            "--out",
            "new",
            "--no-judge",
        ])))
    };
    let profile = project.read("profile.json");
    project.write("profile.json", &profile.replace("\"version\": 1", "\"version\": 2"));
    run().refuses("version 2");
    project.write("profile.json", &profile);
    run().exits(0);
    assert!(project.json("new/calls/001-parcel/call.json")["target"]["bench"].is_object());
}
