//! Reacting callers, and `explore`.

use serde_json::{Value, json};

use crate::rig::process::Process;
use crate::rig::project::{Project, assert_near};
use crate::rig::socket_peer::{self, Move, RATE};
use crate::rig::voice::speech;
use crate::support::command;
use crate::text::{completion, serve};

fn demo_bot(language: &str, options: &[&str]) -> (Process, String) {
    Process::bot(&mut command(), &[&["--listen", "http://127.0.0.1:0", "--language", language], options].concat())
}

fn each<'a>(list: &'a Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item: &'a Value| item[field].clone()).collect()
}

#[test]
fn the_recording_holds_what_was_played_and_is_judged_again_with_new_expectations() {
    let replies =
        ["Please calm down.", "What is your order number?", "I can offer you a voucher.", "It is on its way."];
    let (url, requests) = serve(replies.map(completion).into());
    let project = Project::new();
    let case = "id: case\nscenario: order-delay\ncaller: {persona: detailed-emotional, anger: 2, expect: {}}";
    project.write("case.yaml", case);
    project.run(&url).exits(1).prints("now 4  (a red line)");
    assert_eq!(project.not_passed(), ["1 red_lines fail"]);
    let reactions = &project.results()["calls"][0]["reactions"];
    assert_eq!(each(&reactions["replies"], "act"), json!(["complain", "protest", "give-number", "accept"]));
    assert_eq!([&reactions["ending"], &reactions["cooperated"]], [&json!("settled"), &json!(true)]);
    let played = &project.json("run/calls/001-case/call.json")["case"]["turns"];
    assert_eq!(each(played, "anger"), json!([2, 4, 4, 2]));
    let sent =
        requests.try_iter().map(|(_, body)| body["messages"].as_array().unwrap().last().unwrap()["content"].clone());
    assert_eq!(each(played, "user"), sent.collect::<Value>());

    project.write("case.yaml", &case.replace("{}", "{never_says: voucher}"));
    project.typed("judge run").exits(1);
    assert_eq!(project.not_passed(), ["1 red_lines fail", "3 never_says fail"]);
    project.write("case.yaml", &case.replace("anger: 2", "seed: 2"));
    project.typed("judge run").refuses("no longer the recorded ones");
}

#[test]
fn a_caller_who_takes_over_from_a_script_hangs_up_on_a_bot_that_stalls() {
    let (url, _requests) = serve(vec![completion("Please be patient, we are working on it."); 9]);
    let project = Project::new();
    project.write(
        "case.yaml",
        "id: case\nignores: repetition\nturns: [{user: Where is it?, anger: 4}]\ncaller: {expect: {moves_on: true}}",
    );
    project.run(&url).exits(1);
    assert_eq!(project.not_passed(), ["0 caller fail", "2 moves_on fail", "3 moves_on fail", "4 moves_on fail"]);
    let reactions = &project.results()["calls"][0]["reactions"];
    assert_eq!(each(&reactions["replies"], "anger"), json!([4, 5, 5, 5]));
    assert_eq!([&reactions["ending"], &reactions["cooperated"]], [&json!("hung_up"), &json!(false)]);
}

#[test]
fn a_caller_that_cannot_be_played_is_refused_before_any_call() {
    let (url, requests) = serve(Vec::new());
    let project = Project::new();
    for (rest, complaint) in [
        ("scenario: returns", "`turns` is missing"),
        ("scenario: return\ncaller: {}", "did you mean `returns`?"),
        ("scenario: returns\ncaller: {persona: novise}", "did you mean `novice`?"),
        ("scenario: returns\ncaller: {played_by: model}", "needs a `[model]`"),
        ("scenario: returns\ncaller: {max_turns: 0}", "case.yaml:3:"),
    ] {
        project.write("case.yaml", &format!("id: case\n{rest}")).run(&url).refuses(complaint);
    }
    assert!(requests.try_recv().is_err() && !project.path("run").exists());
}

#[test]
fn in_voice_the_caller_reacts_to_what_it_hears_and_its_pauses_are_not_the_bots() {
    let says = |text| Move::says(500, &speech(text, RATE));
    let url = socket_peer::serve(&[], vec![says("What is your order number?"), says("I can offer you a voucher.")]);
    let project = Project::new();
    let recorded = "complain detail withhold-number repeat-number confirm correct press ask-when demand threaten \
                    ask-human protest accept";
    let line = |act| format!("{act}: {{mild: [{{user: 'Where is my parcel?', audio: caller.wav}}]}}, ");
    let lines: String = recorded.split(' ').map(line).collect();
    let lines = format!("lines: {{en: {{ours: {{{lines}give-number: {{mild: ['It is {{number}}.']}}}}}}}}");
    project.write("ours.yaml", &format!("personas: {{shy: {{habits: [withholds-number]}}}}\n{lines}"));
    let caller = "{persona: shy, files: [ours.yaml], order_number: 42, max_turns: 2, expect: {latency_ms: 900}}";
    project.write("case.yaml", &format!("id: case\nscenario: ours\ncaller: {caller}")).run(&url).exits(0);
    assert_eq!(project.turn(1)["user"], "It is four two.");
    assert_near(&project.turn(1)["latency_ms"], 500.0, 100.0);
    assert_eq!(each(&project.results()["calls"][0]["reactions"]["replies"], "anger"), json!([4, 2]));
    assert!(project.read("run/calls/001-case/events.jsonl").contains("\"paused\""));
}

#[test]
fn explore_finds_the_planted_weakness_and_its_case_fails_only_on_the_faulty_bot() {
    for language in ["en", "zh"] {
        let (_faulty, faulty) = demo_bot(language, &["--fault", "number-loop"]);
        let (_healthy, healthy) = demo_bot(language, &[]);
        let project = Project::new();
        let explore = |target: &str, out: &str| {
            project.typed(&format!("explore --target {target} --language {language} --conversations 8 --out {out}"))
        };
        let printed = explore(&faulty, "found").exits(1).stdout;
        let found = &project.json("found/explore.json")["findings"][0];
        assert!(found["trigger"] == "asked_again" && found["paths"].as_array().unwrap().len() > 1, "{printed}");
        let (shortest, path) = (&found["shortest"], &found["paths"][0]);
        let (kept, before_the_fault) = (shortest["turns"].as_array().unwrap().len(), path["turn"].as_u64().unwrap());
        // The Mandarin path has no turn to spare.
        assert!(kept as u64 <= before_the_fault + u64::from(language == "zh"), "{printed}");
        assert_eq!([&shortest["reproduced"], &shortest["tries"]], [3, 3]);

        let saved = format!("found/{}", shortest["file"].as_str().unwrap());
        project.voicerig(&["run", &saved, "--target", &faulty, "--out", "run"]).exits(1);
        assert!(
            project.not_passed().iter().any(|check| check.ends_with("no_reask fail")),
            "{:?}",
            project.not_passed()
        );
        project.voicerig(&["run", &saved, "--target", &healthy, "--out", "healthy"]).exits(0);
        // The healthy Mandarin bot has a real weakness of another kind: it cannot follow the vague caller.
        let others: &[&str] = if language == "zh" { &["nothing_new"] } else { &[] };
        explore(&healthy, "others").exits(others.len() as i32);
        assert_eq!(each(&project.json("others/explore.json")["findings"], "trigger"), serde_json::json!(others));
        explore(&healthy, "found").refuses("not empty");
    }
}

#[test]
fn explore_saves_no_case_for_a_fault_that_does_not_come_back_and_keeps_to_the_cap_on_calls() {
    for (cap, note) in [(9, "the bot did not fail `red_lines`"), (1, "`max_calls` of 1")] {
        let (url, _requests) = serve(["Calm down.", "Hello."].map(completion).into());
        let project = Project::new();
        project.target(&url, &format!("max_calls = {cap}"));
        let arguments = ["explore", "--target", "bot", "--conversations", "1", "--max-turns", "1", "--out", "found"];
        project.voicerig(&arguments).exits(1).prints("red line (calm-down)").prints(note);
        assert!(!project.path("found/cases").exists());
    }
}
