//! Repeats, `baseline`, `compare`, `retire` and `history`, against bots that take text.

use serde_json::{Value, json};

use crate::rig::process::Process;
use crate::rig::project::Project;
use crate::support::{Finished, command};

const CASES: &str = "\
# Checked by the returns team.
id: refund
tier: smoke
turns: [{user: What about my money, expect: {says: refund}}]
---
id: friday  # since the courier changed
turns: [{user: When, expect: {says: Friday}}]
";

/// Against a bot that always gives this reply.
fn run(project: &Project, reply: &str, out: &str, flags: &[&str]) -> Finished {
    let target = format!("command:?run=echo {reply}");
    project.voicerig(&[&["run", "cases.yaml", "--target", &target, "--out", out], flags].concat())
}

fn frozen() -> Project {
    let project = Project::new();
    run(project.write("cases.yaml", CASES), "Ask about the refund on Friday.", "runs/1", &["--bot-version", "7"])
        .exits(0);
    project.typed("baseline runs/1 --out base").exits(0);
    project
}

fn compare(project: &Project, run: &str, code: i32) -> Value {
    project.voicerig(&["compare", "base", run, "--json"]).exits(code).json()
}

#[test]
fn a_flaky_case_fails_the_run_unless_its_pass_rate_or_a_date_allows_it() {
    let (_bot, url) = Process::bot(&mut command(), &["--listen", "http://127.0.0.1:0", "--fault", "flaky=30"]);
    let project = Project::new();
    let case = "id: late\nturns: [{user: My parcel has not arrived., expect: {says: order number}}]\n";
    project.write("case.yaml", case);
    let shown =
        project.voicerig(&["run", "case.yaml", "--target", &url, "--repeat", "20", "--out", "run"]).exits(1).stdout;
    let found = project.results()["cases"][0].clone();
    assert!(shown.contains(&format!("late  {} of 20", found["passed"])) && shown.contains("flaky"), "{shown}");
    assert!(found["interval"]["low"].as_f64() < found["pass_rate"].as_f64(), "{found}");
    for (terms, code, says) in [
        ("min_pass_rate: 30%", 0, "the case needs 6"),
        ("min_pass_rate: 0.3\nlatency_p95_ms: 0", 1, "the limit is 0 ms"),
        ("known_failure: {until: 2999-01-01}", 0, "KNOWN"),
        ("known_failure: {until: 2020-01-01}", 1, "only until 2020-01-01"),
    ] {
        project.write("case.yaml", &format!("{case}{terms}")).typed("judge run").exits(code).prints(says);
    }
}

#[test]
fn a_baseline_stands_alone_is_never_replaced_and_shows_tampering() {
    let project = frozen();
    let baseline = project.json("base/baseline.json");
    assert_eq!((&baseline["version"], &baseline["versions"]["bot"]), (&json!(1), &json!("7")));
    run(&project, "Ask about the refund on Friday.", "runs/2", &[]).exits(0);
    project.typed("baseline runs/2 --out base").refuses("never replaced");
    project.typed("compare runs/2 base").refuses("comes first");
    std::fs::remove_dir_all(project.path("runs/1")).unwrap();
    let is_tampered = || compare(&project, "runs/2", 0)["warnings"].to_string().contains("since it was frozen");
    assert!(!is_tampered());
    project.write("base/results.json", &project.read("base/results.json").replace("about", "for"));
    assert!(is_tampered());
}

#[test]
fn a_major_failure_ships_only_with_an_explanation_and_the_history_dates_it() {
    let project = frozen();
    run(&project, "Ask about the refund.", "runs/2", &[]).exits(1);
    assert_eq!(compare(&project, "runs/2", 1)["overall"]["broke"], json!(["friday"]));
    project.write("gate.toml", "[[explanation]]\ncase = 'friday'\nreason = 'No dates now.'\ndate = 2026-01-05\n");
    project.typed("compare base runs/2").refuses("reviewer");
    project.write("gate.toml", &(project.read("gate.toml") + "reviewer = 'qa-lead'\n"));
    project.typed("compare base runs/2").exits(0).prints("friday: No dates now. (qa-lead, 2026-01-05)");

    project.typed("history runs base").exits(0).prints("friday  ✓✗  failing since runs/2").prints("100.0% → 50.0%");
    project.write("runs/1/results.json", "{");
    assert_eq!(project.typed("history --json").exits(2).json()["cases_passed"]["count"], 1);
}

#[test]
fn a_case_that_is_left_out_is_missed_unless_it_was_retired_or_filtered_alike() {
    let project = frozen();
    run(&project, "Ask about the refund.", "runs/2", &["--tier", "smoke"]).exits(0);
    assert_eq!(compare(&project, "runs/2", 3)["cases"][1]["shift"], "missing");
    project.typed("compare base runs/2 --tier smoke").exits(0);

    let retire = |id| project.voicerig(&["retire", id, "cases.yaml", "--reason", "no dates: ever"]);
    retire("fryday").refuses("did you mean `friday`?");
    retire("friday").exits(0);
    retire("friday").refuses("retired already");
    let kept: Vec<String> =
        project.read("cases.yaml").lines().filter(|line| !line.starts_with("retired:")).map(String::from).collect();
    assert_eq!(kept, CASES.lines().collect::<Vec<_>>());
    run(&project, "Ask about the refund.", "runs/3", &[]).exits(0);
    assert_eq!(compare(&project, "runs/3", 0)["cases"][1]["shift"], "retired");
}

#[test]
fn a_critical_case_that_was_not_played_is_never_a_pass() {
    let (project, reply) = (Project::without_audio(), "Ask about the refund on Friday.");
    let suite = |fields: &str| {
        _ = project.write("cases.yaml", &format!("{CASES}---\nid: audit\n{fields}\nturns: [{{user: Hi}}]"))
    };
    suite("role: analyst");
    run(&project, reply, "base", &[]).exits(0);
    for (out, fields) in [("role", "role: analyst"), ("content", "content: [abusive]")] {
        suite(&format!("severity: critical\n{fields}"));
        run(&project, reply, out, &[]).exits(3).prints("1 critical withheld");
        let junit = project.read(&format!("{out}/report/junit.xml"));
        assert!(junit.contains("<error message=\"it is critical, and was withheld"), "{junit}");
        assert!(project.read(&format!("{out}/report.html")).contains("critical cases were withheld"));
        assert_eq!(compare(&project, out, 3)["rules"][0]["reason"], "not played: audit");
        project.voicerig(&["compare", "base", out, "--tier", "smoke"]).exits(0);
        project.voicerig(&["judge", out]).exits(3);
        run(&project, reply, "again", &["--rerun-failed", out]).exits(2);
    }
    run(&project, reply, "recorded", &["--no-judge"]).exits(3);
    for shard in ["1", "2"] {
        run(&project, reply, shard, &["--shard", &format!("{shard}/2")]).exits(3);
    }
    project.typed("merge 1 2 --out merged").exits(3);

    // It is owed too where only the baseline knows of it, or where a run did not record its severity.
    run(&project, reply, "without", &["--id", "refund", "--id", "friday"]).exits(0);
    project.typed("compare role without").exits(3).prints("not played: audit");
    let mut results = project.json("base/results.json");
    results.as_object_mut().unwrap().remove("unplayed");
    project.write("old.json", &results.to_string()).typed("compare without old.json").exits(3);
}

#[test]
fn results_with_control_characters_are_read_back() {
    let project = frozen();
    run(&project, "Ask about the refund on Friday. It\u{92}s\u{7f} 好", "runs/2", &[]).exits(0);
    compare(&project, "runs/2", 0);
}
