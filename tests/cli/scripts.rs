//! Scripts that survive a real bot: preambles, waits, standing answers, wake words, barge-in and commands.

use serde_json::json;

use crate::rig::project::{Project, assert_near};
use crate::rig::socket_peer::{Move, RATE, serve};
use crate::rig::voice::{speech, tone};

fn says(text: &str) -> Move {
    Move::says(500, &speech(text, RATE))
}

#[test]
fn a_preamble_and_a_standing_answer_get_the_script_through() {
    let moves =
        vec![says("How can I help?"), says("Order one two three four. Is that right?"), says("It arrives on Friday.")];
    let url = serve(&speech("For orders, press one.", RATE), moves);
    let project = Project::new();
    project.target(&url, "shows = []\npreamble = [{ wait_for = 'press one', keys = '1' }]");
    let turn = "{audio: caller.wav, wait_for: can I help, expect: {heard: parcel, read_back: 1234, says: Friday, latency_ms: 700}}";
    project.write(
        "case.yaml",
        &format!("id: a\nstanding_answers: [{{when: is that right, user: 'Yes, it is.'}}]\nturns: [{turn}]"),
    );
    let finished = project.run("bot").exits(0);
    assert_eq!(project.not_passed(), ["1 heard skipped"]);
    assert_eq!(project.turn(0)["standing_answers"], json!(["Yes, it is."]));
    assert_eq!(project.results()["summary"]["skipped_checks"], 1);
    assert!(finished.stderr.find("skipped heard").unwrap() < finished.stderr.find("calling").unwrap());
}

#[test]
fn a_wrong_read_back_fails_and_a_derailed_call_is_reported_once() {
    let project = Project::new();
    project.case(&[
        "user: My order is five six seven eight., expect: {read_back: 5678}",
        "wait_for: anything else",
        "expect: {says: Friday}",
    ]);
    let finished = project.run(&serve(&[], vec![says("Your order ends in five six one eight.")])).exits(1);
    assert_eq!(project.not_passed(), ["0 script fail", "1 read_back fail"]);
    assert_eq!(finished.stdout.matches("not reached").count(), 2);
    assert!(finished.stdout.contains("stage unknown"));
}

#[test]
fn barge_in_measures_how_long_the_bot_takes_to_stop() {
    let long = speech(
        "You can return any item within thirty days as long as it is unused and still in the box that it came in",
        RATE,
    );
    let yielding = Move { yields_after_ms: Some(400), ..Move::says(500, &long) };
    let url = serve(&[], vec![yielding.clone(), Move::says(800, &long), Move::default(), yielding]);
    let project = Project::new();
    let back_channel = "user: Okay., barge_in_ms: 700, expect: {keeps_talking: true}";
    project.case(&[
        "",
        "barge_in_ms: 1000, expect: {stops_within_ms: 600, latency_ms: 1000}",
        back_channel,
        "",
        back_channel,
    ]);
    project.run(&url).exits(1);
    assert_eq!(project.not_passed(), ["5 keeps_talking fail", "5 resumes fail"]);
    assert_near(&project.turn(1)["stop_ms"], 400.0, 50.0);
    let evidence: serde_json::Value = project.json("run/calls/001-case/evidence.json");
    let reply_start = evidence["turns"][0]["timing"]["reply_start_ms"].as_f64().unwrap();
    assert_near(&evidence["turns"][1]["timing"]["caller_start_ms"], reply_start + 1000.0, 150.0);
}

#[test]
fn a_reply_can_be_a_chime_media_or_nothing() {
    let chime = Move::says(500, &tone(880.0, 300, RATE));
    let tune: Vec<i16> =
        [523.0, 659.0, 784.0, 659.0].repeat(2).into_iter().flat_map(|note| tone(note, 450, RATE)).collect();
    let url = serve(&[], vec![chime.clone(), Move::default(), chime, says("Got it."), Move::says(500, &tune)]);
    let project = Project::new();
    let nothing = "expect: {reply: nothing}";
    project.case(&[
        "expect: {reply: chime}",
        nothing,
        "",
        nothing,
        "silence_ms: 300, expect: {reply: nothing}",
        "reply_timeout_ms: 4500, expect: {reply: media}",
    ]);
    project.run(&url).exits(1);
    assert_eq!(project.not_passed(), ["3 reply fail", "4 reply fail"]);
    assert_near(&project.turn(0)["first_sound_latency_ms"], 500.0, 30.0);
}

#[test]
fn two_utterances_in_a_row_are_one_turn() {
    let project = Project::new();
    project
        .case(&["user: Hello., then: {pause_ms: 150, audio: caller.wav}"])
        .run(&serve(&[], vec![says("Got it.")]))
        .exits(0);
    assert_near(&project.turn(0)["latency_ms"], 500.0, 40.0);
    let heard = project.typed("transcribe --language en run/calls/001-case/caller.wav").stdout.to_lowercase();
    assert!(heard.contains("hello") && heard.contains("parcel"), "{heard}");
}

#[test]
fn wakes_and_false_wakes_are_counted() {
    let (chime, deaf) = (Move::says(400, &tone(880.0, 200, RATE)), Move::default());
    let url = serve(&[], vec![chime.clone(), says("Got it."), deaf.clone(), deaf.clone(), deaf, chime]);
    let project = Project::new();
    project.target(&url, "wake = { word = 'Computer', gap_ms = 900, shown_by = 'chime' }");
    let asleep = "expect: {stays_asleep: true}";
    project.case(&["", "", asleep, asleep]).run("bot").exits(1);
    assert_eq!(project.not_passed(), ["2 wake fail", "2 reply not_observed", "4 stays_asleep fail"]);
    let summary = &project.results()["summary"];
    assert_eq!([&summary["wakes"], &summary["false_wakes"]], [&json!({"count": 1, "of": 2}); 2]);
}

#[test]
fn commands_run_in_order_and_get_case_text_as_data() {
    let project = Project::new();
    let hooks = ["before_run", "reset", "before_call", "before_turn", "after_turn", "after_call", "after_run"];
    let lines: String = hooks
        .iter()
        .map(|hook| format!("hooks.{hook} = 'echo \"{hook} $VOICERIG_TURN $VOICERIG_TEXT\" >> log'\n"))
        .collect();
    project.target(
        &serve(&[], vec![says("Got it.")]),
        &format!("{lines}checks = {{ light = ['true'], lock = 'echo still open; exit 1' }}"),
    );
    let text = "$(touch ran); `touch ran` & more";
    project
        .case(&[&format!("user: '{text}', audio: caller.wav, expect: {{device: [light, lock, door]}}")])
        .run("bot")
        .exits(1);
    let expected = hooks.map(|hook| if hook.ends_with("turn") { format!("{hook} 1 {text}") } else { hook.into() });
    assert_eq!(project.read("log").lines().map(str::trim).collect::<Vec<_>>(), expected);
    assert!(!project.path("ran").exists());
    assert_eq!(project.not_passed(), ["1 device fail", "1 device skipped"]);
}

#[test]
fn a_failed_reset_is_a_rig_fault_and_the_run_resumes() {
    let project = Project::new();
    project.target(
        &serve(&[], vec![says("Got it.")]),
        "hooks = { reset = 'test -e plugged-in || sleep 60', timeout_ms = 300 }",
    );
    project.case(&[""]).run("bot").exits(3).prints("the `reset` command did not finish");
    project.write("plugged-in", "").typed("run case.yaml --target bot --out run --resume").exits(0);
}
