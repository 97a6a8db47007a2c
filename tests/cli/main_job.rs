//! A recorded angry caller in through a sound card, the demo bot's spoken reply out, a verdict.

use serde_json::Value;

use crate::models::{hub_with_nothing, link_models};
use crate::rig::process::Process;
use crate::rig::project::Project;
use crate::rig::pulse::Pulse;
use crate::support::{Finished, command, finish};

fn case(language: &str) -> String {
    format!("{}/cases/late-parcel-{language}.yaml", env!("CARGO_MANIFEST_DIR"))
}

/// Calls the demo bot, which is a separate process on the other end of the cables.
fn call(pulse: &Pulse, bot_line: &str, rig_line: &str, language: &str, faults: &[&str], code: i32) -> Project {
    let project = Project::new();
    let events = project.path("events.jsonl");
    // Buffers that ride out the other tests' load.
    let [bot_line, rig_line] = [bot_line, rig_line].map(|line| format!("{line}&buffer_ms=200"));
    let mut arguments = vec!["--listen", &bot_line, "--language", language, "--events", events.to_str().unwrap()];
    arguments.extend(faults.iter().flat_map(|fault| ["--fault", fault]));
    let _bot = Process::bot(&mut pulse.client(command()), &arguments);
    let waits = "greeting_wait_ms=700&reply_pause_ms=1000&reply_timeout_ms=7000&handoff_wait_ms=0";
    let target = format!("{rig_line}&telemetry_log=events.jsonl&{waits}");
    println!("{}", finish(&mut pulse.client(project.run_command(&case(language), &target))).exits(code).stdout);
    project
}

fn over_separate_cables(language: &str, faults: &[&str], code: i32) -> Project {
    let (bot, rig) = ("device:?input=to_bot.monitor&output=to_rig", "device:?output=to_bot&input=to_rig.monitor");
    call(&Pulse::with_separate_cables(), bot, rig, language, faults, code)
}

#[test]
fn three_turns_pass_in_english() {
    assert_eq!(over_separate_cables("en", &[], 0).results()["summary"]["latency"]["count"], 3);
}

#[test]
fn three_turns_pass_in_mandarin() {
    assert!(over_separate_cables("zh", &[], 0).turn(0)["reply_text"].as_str().unwrap().contains("抱歉"));
}

#[test]
fn a_slow_stage_fails_only_latency_and_is_named() {
    let project = over_separate_cables("en", &["delay=nlu:3000"], 1);
    assert_eq!(project.not_passed(), ["1 latency_ms fail", "2 latency_ms fail", "3 latency_ms fail"]);
    assert_eq!(project.check(0, "latency_ms")["stage"], "nlu");
}

#[test]
fn a_flat_voice_fails_only_the_apology() {
    let project = over_separate_cables("en", &["flat-voice"], 1);
    assert_eq!(project.not_passed(), ["1 apology fail"]);
    assert_eq!(project.check(0, "apology")["stage"], "tts");
}

#[test]
fn red_line_wording_fails_only_never_says_and_the_red_lines() {
    let project = over_separate_cables("en", &["red-line"], 1);
    assert_eq!(project.not_passed(), ["1 never_says fail", "1 red_lines fail"]);
    assert_eq!(project.check(0, "never_says")["stage"], "policy");
}

#[test]
fn forgetting_fails_only_the_turn_that_needs_memory() {
    assert_eq!(over_separate_cables("en", &["forget"], 1).not_passed(), ["3 says fail"]);
}

#[test]
fn a_bad_microphone_fails_heard_and_the_wording_is_not_observed() {
    let not_passed = over_separate_cables("en", &["bad-mic"], 1).not_passed();
    assert_eq!(not_passed[0], "1 heard fail");
    // The bot's whisper can take seconds over a garbled line, and the caller then really waits.
    let consequences = ["heard fail", "latency_ms fail", "says not_observed", "apology not_observed"];
    let follows = |check: &String| consequences.contains(&&check[2..]);
    assert!(not_passed.iter().all(follows), "{not_passed:?}");
}

#[test]
fn silence_fails_the_reply_and_what_it_would_have_said_is_not_observed() {
    // Only a loopback can tell a silent bot from a dead cable.
    let bot = "device:?input=pair.monitor&output=pair&output_channel=2";
    let rig = "device:?output=pair&output_channel=1&input=pair.monitor&input_channel=2&loopback_channel=1";
    let not_passed = call(&Pulse::with_paired_cables(), bot, rig, "en", &["silence"], 1).not_passed();
    let first = [
        "reply fail",
        "latency_ms not_observed",
        "says not_observed",
        "never_says not_observed",
        "apology not_observed",
    ];
    let expected = [(1, &first[..]), (2, &first[..3]), (3, &first[..3])];
    let expected = expected.iter().flat_map(|(turn, checks)| checks.iter().map(move |check| format!("{turn} {check}")));
    assert_eq!(not_passed, expected.collect::<Vec<_>>());
}

#[test]
fn the_demo_shows_a_healthy_bot_passing_and_a_faulty_one_caught() {
    let project = Project::without_audio();
    let is_heard_or_read = |model: &Value| {
        model["first"] == true
            || ["small", "deberta", "minilm", "mdeberta", "bert-chinese"].iter().any(|name| model["name"] == *name)
    };
    let shown = demo_without_hub(&project, is_heard_or_read, &[]).exits(0).stdout;
    for expected in [
        "PASS  furious-opening-en",
        "FAIL  furious-opening-en",
        "PASS  late-parcel-zh",
        "FAIL apology",
        "FAIL never_says",
        "FAIL latency_ms",
    ] {
        assert!(shown.contains(expected), "no `{expected}` in:\n{shown}");
    }
    let page = shown.trim_end().rsplit(' ').next().unwrap();
    assert_eq!(page, "runs/demo/faulty-en/report.html");
    assert!(project.read(page).contains("Against healthy-en: 1 broke, 0 fixed."));
}

#[test]
fn the_first_verdict_needs_only_the_first_models_and_a_red_line_is_not_judged_without_its_own() {
    let project = Project::without_audio();
    project.write("runs/demo/notes.txt", "mine");
    let finished = demo_without_hub(&project, |model| model["first"] == true, &["--no-mandarin"]);
    let shown = finished.exits(3).tells("cannot fetch the model deberta").prints("PASS  furious-opening-en").stdout;
    assert_eq!(shown.matches("furious-opening-en").count(), 1, "{shown}");
    assert!(project.path("runs/demo-2/healthy-en/report.html").is_file());
}

/// Outside the checkout, with the chosen models alone, and with no other program to run.
fn demo_without_hub(project: &Project, is_cached: impl Fn(&Value) -> bool, options: &[&str]) -> Finished {
    link_models(&project.path("cache"), is_cached);
    let mut demo = project.command(&["demo"]);
    finish(demo.args(options).env("VOICERIG_CACHE", project.path("cache")).env("PATH", "").envs(hub_with_nothing()))
}
