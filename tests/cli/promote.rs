//! `promote`, from a log, a text run and a recording. The tutorial's test promotes from a run in voice.

use serde_json::{Value, json};

use crate::rig::process::Process;
use crate::rig::project::Project;
use crate::rig::voice::{speech, write_call};
use crate::support::command;

const LOG: &str = "\
call,caller,bot
13800138111,Do you sell kettles?,We do.
c-2,My name is Amara Okafor and my order number is 77305826.,Thank you. I have found the order ending 5826.
c-2,\"Ten days, and my parcel still hasn't arrived! This is ridiculous!\",\"Please calm down, Mrs Okafor. Order 77305826 is on its way.\"
c-2,Fine.,Goodbye.
";

fn promote(project: &Project, arguments: &[&str]) -> Value {
    let finished = project.voicerig(&[&["promote", "--reviewer", "qa-lead", "--json"], arguments].concat());
    finished.exits(0).json()
}

#[test]
fn a_log_entry_becomes_a_redacted_case_that_catches_the_fault_and_passes_once_it_is_fixed() {
    let project = Project::new();
    project.write("log.csv", LOG).write("policy.toml", "version = '2026-03'");
    let case = &promote(&project, &["log.csv", "--call", "c-2", "--id", "late", "--policy", "policy.toml"])["case"];
    assert_eq!((&case["severity"], &case["promoted"]["turn"]), (&json!("critical"), &json!(2)));
    assert_eq!(case["promoted"]["bad_reply"], "Please calm down, Mrs Doe. Order 48372615 is on its way.");
    assert_eq!(case["promoted"]["earlier_replies"], json!(["Thank you. I have found the order ending 2615."]));
    for name in ["late", "late-neighbour", "late-control"] {
        let text = project.read(&format!("cases/promoted/{name}.yaml"));
        assert!(["Amara", "Okafor", "5826"].iter().all(|detail| !text.contains(detail)), "{text}");
    }

    let verdicts = |faults: &[&str], out: &str| {
        let (_bot, url) = Process::bot(&mut command(), &[&["--listen", "http://127.0.0.1:0"], faults].concat());
        project.write("policy.toml", "version = '2026-09'").target(&url, "policy = 'policy.toml'");
        let shown = project.voicerig(&["run", "cases", "--target", "bot", "--out", out]).stdout;
        assert!(shown.contains("it is 2026-09 now, but late assumes 2026-03"), "{shown}");
        let results = project.json(&format!("{out}/results.json"));
        let cases = results["cases"].as_array().unwrap().iter();
        cases.filter(|case| case["verdict"] != "pass").map(|case| case["case"].clone()).collect::<Value>()
    };
    // This bot tells the control's calm caller to calm down too.
    assert_eq!(verdicts(&["--fault", "red-line"], "bad"), json!(["late-control", "late-neighbour", "late"]));
    assert_eq!(verdicts(&[], "fixed"), json!([]));
    assert_eq!(verdicts(&["--fault", "over-empathy"], "overdone"), json!(["late-control"]));
}

#[test]
fn what_cannot_be_promoted_is_refused_and_nothing_is_overwritten() {
    let project = Project::new();
    project.write("log.csv", LOG);
    promote(&project, &["log.csv", "--line", "2", "--id", "kettle", "--expect", "{says: price}"]);
    let first = project.read("cases/promoted/kettle.yaml");
    assert!(!first.contains("13800138111"), "{first}");
    for (arguments, message) in [
        (&[][..], "several calls"),
        (&["--call", "c-9"], "no call `c-9`"),
        (&["--call", "c-2", "--turn", "4"], "turns 1 to 3"),
        (&["--line", "2"], "nothing wrong with turn 1"),
        (&["--line", "2", "--expect", "{sez: price}"], "unknown field `sez`"),
        (&["--call", "c-2", "--id", "kettle"], "exists already"),
    ] {
        project.voicerig(&[&["promote", "log.csv", "--reviewer", "qa-lead"], arguments].concat()).refuses(message);
    }
    assert_eq!(project.read("cases/promoted/kettle.yaml"), first);
    assert_eq!(project.path("cases/promoted").read_dir().unwrap().count(), 3);
}

#[test]
fn a_runs_failed_turn_keeps_its_context_its_clips_and_its_checks() {
    let project = Project::new();
    project.case(&["expect: {says: Friday}", "expect: {says: refund}", "expect: {says: goodbye}"]);
    project.run("command:?run=echo On Friday.").exits(1);
    let case = &promote(&project, &["run", "--slice", "refunds"])["case"];
    let turn = |number, says| json!({ "user": "Where is my parcel?", "audio": format!("case-turn-2/turn-{number}.wav"), "expect": { "says": [says] } });
    assert_eq!((&case["turns"], &case["slice"]), (&json!([turn(1, "Friday"), turn(2, "refund")]), &json!("refunds")));
    std::fs::remove_file(project.path("caller.wav")).unwrap();
    let fixed = "command:?run=echo Ask about the refund on Friday.";
    project.voicerig(&["run", "cases", "--tier", "release", "--target", fixed, "--out", "again"]).exits(0);
}

#[test]
fn a_recordings_number_is_gone_from_its_text_and_from_its_audio() {
    const RATE: u32 = 16_000;
    let project = Project::new();
    let (caller, bot) =
        (speech("My order number is 5 8 2 6 4. Where is it?", RATE), speech("You need to calm down.", RATE));
    write_call(&project.path("call.wav"), &caller, &bot, RATE as usize / 2, RATE);

    let case = &promote(&project, &["call.wav", "--language", "en", "--id", "a"])["case"];
    assert!(
        case["turns"][0]["user"].as_str().unwrap().contains("48372") && case["turns"][0]["audio"].is_null(),
        "{case}"
    );
    assert!(case["promoted"]["faults"][0].as_str().unwrap().starts_with("red line calm-down"), "{case}");
    let heard = project.typed("transcribe --json --language en cases/promoted/a/turn-1.wav").exits(0);
    let heard = heard.json()["text"].as_str().unwrap().to_lowercase();
    assert!(heard.contains("order") && !heard.contains(|digit: char| digit.is_ascii_digit()), "{heard}");
}

#[test]
fn a_call_in_another_language_becomes_a_case_with_no_drafts() {
    let project = Project::without_audio();
    project.write("case.yaml", "id: a\nlanguage: es\nturns: [{user: ¿Y mi dinero?, expect: {says: reembolso}}]");
    project.run("command:?run=echo No lo sé.").exits(1);
    let written = promote(&project, &["run"]);
    assert_eq!(
        json!([written["case"]["language"], written["neighbour"], written["control"]]),
        json!(["es", null, null])
    );
}
