//! What a release stored still opens whole. The fixtures are never changed.

use std::process::Command;

use format::evidence::CallEvidence;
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
    let evidence = base::files::read_json::<CallEvidence>(&project.path("run/calls/001-parcel/evidence.json"));
    assert_eq!(evidence.unwrap().turns[0].reply_text().unwrap(), stored["calls"][0]["turns"][0]["reply_text"]);
    let compared = &project.typed("compare baseline run --json").exits(0).json();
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
fn a_baseline_whose_frames_left_early_is_set_beside_a_later_run_a_frame_longer() {
    let project = version_1();
    let stored = project.turn(0)["latency_ms"].as_f64().unwrap();
    let latency = |baseline: &str, run: &str| {
        let compared = project.typed(&format!("compare {baseline} {run} --json")).exits(0).json();
        assert_eq!(compared["regressions"], json!([]));
        let changes = compared["overall"]["changes"].as_array().unwrap();
        let change = changes.iter().find(|change| change["metric"] == "latency").unwrap();
        [&change["baseline"], &change["candidate"]].map(|wait| wait.as_f64().unwrap())
    };
    // Judged again, the old calls are still the old calls.
    project.typed("judge run --as-recorded").exits(0);
    assert!(project.results()["calls"][0]["fingerprint"]["pacing"].is_null());
    assert_near(&json!(latency("baseline", "run")[0]), stored, 0.01);

    project.typed("run case.yaml --target demo --out later").exits(0);
    assert_eq!(project.json("later/results.json")["calls"][0]["fingerprint"]["pacing"]["frame_ms"], 10.0);
    assert_near(&json!(latency("run", "later")[0]), project.turn(0)["latency_ms"].as_f64().unwrap() + 10.0, 0.01);
    assert_near(&json!(latency("baseline", "later")[0]), stored + 10.0, 0.01);
    assert!(project.read("later/report.html").contains("10 ms longer than it stored them"));
    let runs = project.typed("history baseline later --json").exits(0).json_lines();
    let old = runs.iter().find(|run| run["run"] == "baseline").unwrap();
    assert_near(&old["metrics"]["latency"], stored + 10.0, 0.01);
    assert_eq!(runs.iter().filter(|run| run["retimed_by_ms"] == 10.0).count(), 1);
}

#[test]
fn a_corpus_and_its_case_keep_their_labels() {
    let project = version_1();
    project.typed("corpus check corpus").exits(0);
    let summary = project.typed("corpus summary corpus --json").exits(0).json();
    let label = |name: &str| {
        summary["labels"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["clips"].clone()
    };
    assert_eq!([label("anger"), label("origin")], [json!({ "2": 1 }), json!({ "synthesised": 1 })]);
    project.typed("check case.yaml").exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_bench_profile_is_taken_by_a_run_on_a_sound_card() {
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
