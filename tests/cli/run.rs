//! `run` and `judge` against scripted peers on a WebSocket.

use crate::rig::process::{Process, wait_until};
use crate::rig::project::{Project, assert_near};
use crate::rig::socket_peer::{Move, RATE, serve};
use crate::rig::voice::speech;

#[test]
fn a_greeting_is_no_reply_and_a_pause_does_not_end_one() {
    let paused =
        [speech("One moment.", RATE), vec![0; 14_400], speech("Your parcel arrives on Friday.", RATE)].concat();
    let url = serve(
        &speech("Hello, how can I help?", RATE),
        vec![Move::says(640, &paused), Move::says(1234, &speech("No.", RATE))],
    );
    let project = Project::new();
    project.case(&["expect: {says: [on Friday], never_says: [hello], latency_ms: 900}", "expect: {latency_ms: 900}"]);
    project.run(&url).exits(1);
    assert_eq!(project.not_passed(), ["2 latency_ms fail"]);
    for (index, truth) in [640.0, 1234.0].into_iter().enumerate() {
        let turn = project.turn(index);
        assert_near(&turn["latency_ms"], truth, 8.0 + turn["latency_uncertainty_ms"].as_f64().unwrap());
    }
    assert_near(
        &project.turn(0)["answer_latency_ms"],
        640.0 + 900.0 + speech("One moment.", RATE).len() as f64 / 16.0,
        60.0,
    );
    assert!(project.results()["calls"][0]["greeting"].as_str().unwrap().contains("help"));
    assert!(project.check(1, "latency_ms")["stage"].is_null(), "without telemetry the stage is unknown");
}

#[test]
fn a_run_is_judged_again_by_its_edited_cases_and_never_overwritten() {
    let url = serve(&[], vec![Move::says(500, &speech("Please calm down.", RATE))]);
    let project = Project::new();
    project.target(&url, "red_lines = false").case(&[""]).run("bot").exits(0);
    assert_eq!(project.results()["version"], 1);
    project.run(&url).refuses("holds a run already");

    project.case(&["expect: {never_says: calm down, apology: not-flat}"]).typed("judge run").exits(1);
    assert_eq!(project.not_passed(), ["1 never_says fail", "1 apology fail"]);
    project.case(&["", ""]).typed("judge run").refuses("no longer the recorded ones");
    project.typed("judge run --as-recorded").exits(0);

    // The folder holds all that judging needs.
    ["case.yaml", "caller.wav"].iter().for_each(|name| std::fs::remove_file(project.path(name)).unwrap());
    std::fs::rename(project.path("run"), project.path("moved")).unwrap();
    assert_eq!(project.typed("judge moved --json").exits(0).json()["calls"][0]["verdict"], "pass");
}

#[test]
fn zeros_on_a_network_are_no_reply_and_the_call_goes_on() {
    let url = serve(&[], vec![Move::default(), Move::says(500, &speech("Got it.", RATE))]);
    let project = Project::new();
    project.case(&["expect: {says: sorry, latency_ms: 900}", ""]).run(&url).exits(1);
    let first = ["1 reply fail", "1 latency_ms not_observed", "1 says not_observed"];
    assert_eq!(project.not_passed(), [&first[..], &["2 reply inconclusive"]].concat());
    assert!(project.turn(0)["latency_ms"].is_null() && project.turn(0)["reply_text"].is_null());
}

#[test]
fn a_hang_up_ends_the_call_at_once_and_is_reported_once() {
    let goodbye = Move { hangs_up: true, ..Move::says(500, &speech("Goodbye.", RATE)) };
    for (last_move, failure) in
        [(Move { hangs_up: true, ..Move::default() }, "1 reply fail"), (goodbye, "0 script fail")]
    {
        let project = Project::new();
        let finished = project.case(&["", "", ""]).run(&serve(&[], vec![last_move])).exits(1);
        assert_eq!(project.not_passed(), [failure]);
        assert!(finished.stdout.contains("hung up"), "{}", finished.stdout);
        assert_eq!([&project.turn(1)["reached"], &project.turn(2)["reached"]], [false, false]);
    }
}

#[test]
fn a_mishearing_is_the_bots_only_if_the_rig_itself_understands_the_clip() {
    let reply = Move::says(500, &speech("Got it.", RATE)).heard("Where is my\u{1b}[2J castle");
    let url = serve(&[], vec![reply.clone(), reply]);
    let project = Project::new();
    project.case(&[
        "expect: {heard: parcel, says: Friday}",
        "user: Where is my refund?, audio: caller.wav, expect: {heard: refund}",
    ]);
    let finished = project.run(&url).exits(1);
    assert_eq!(project.not_passed(), ["1 heard fail", "1 says not_observed", "2 heard inconclusive"]);
    assert_eq!(project.check(0, "heard")["stage"], "asr");
    assert!(!finished.stdout.contains('\u{1b}'), "a bot's text must not steer the terminal");
}

#[test]
fn talking_over_a_reply_is_the_rigs_fault() {
    let slow = [
        speech("Let me see.", RATE),
        vec![0; 8000],
        speech("Your parcel left our warehouse and arrives on Friday.", RATE),
    ]
    .concat();
    let project = Project::new();
    project
        .case(&["reply_pause_ms: 200, expect: {says: Friday}", ""])
        .run(&(serve(&[], vec![Move::says(500, &slow)]) + "&handoff_wait_ms=0"))
        .exits(3);
    assert!(project.results()["calls"][0]["rig_fault"].as_str().unwrap().contains("reply_pause_ms"));
}

#[test]
fn ctrl_c_keeps_the_finished_calls() {
    let url = serve(&[], vec![Move::says(500, &speech("Got it.", RATE))]);
    let project = Project::new();
    let mut rig = Process::start(&mut project.many_cases(3).run_command("many.yaml", &url));
    wait_until(|| project.path("run/calls/002-case-2.partial").exists());
    rig.signal(libc::SIGINT);
    assert_eq!(rig.exit_code(), 3);
    let results = project.results();
    assert_eq!(results["calls"].as_array().unwrap().len(), 1);
    assert_eq!(results["calls"][0]["verdict"], "pass");
    assert_eq!(results["not_called"], serde_json::json!(["case-2", "case-3"]));
}

#[test]
fn bad_input_is_reported_before_any_call() {
    let project = Project::new();
    project.write("noise.wav", "not audio");
    for (turn, target, model, complaint) in [
        (
            "user: hi, audio: caler.wav",
            "demo",
            "base",
            "case.yaml:4:23: there is no clip `caler.wav`; did you mean `caller.wav`?",
        ),
        ("user: hi, audio: noise.wav", "demo", "base", "noise.wav: not an audio file"),
        ("user: hi, expect: {sais: x}", "demo", "base", "case.yaml:4:25: unknown field `sais`; did you mean `says`?"),
        ("", "demo", "missing.bin", "missing.bin"),
        ("", "dmeo", "base", "did you mean `demo`?"),
        ("", "ws://127.0.0.1:1/#rate=fast", "base", "option `rate`"),
        ("", "demo:?fault=loud", "base", "loud"),
    ] {
        project
            .case(&["", turn])
            .voicerig(&["run", "case.yaml", "--target", target, "--out", "run", "--model", model])
            .refuses(complaint);
        assert!(!project.path("run").exists());
    }
}

#[test]
fn a_bot_that_cannot_be_reached_is_inconclusive_and_its_secrets_stay_out_of_the_results() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let project = Project::new();
    let finished = project.case(&[""]).run(&format!("ws://{closed}/?token=hunter2")).exits(3);
    assert!(finished.stdout.contains("cannot reach"));
    let saved =
        ["run/results.json", "run/run.json", "run/calls/001-case/call.json"].map(|name| project.read(name)).concat();
    assert!(!(saved + &finished.stdout + &finished.stderr).contains("hunter2"));
}
