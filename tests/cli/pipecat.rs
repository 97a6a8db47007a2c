//! Calls to the real Pipecat servers in `tests/pipecat`.

use std::net::TcpStream;
use std::process::Stdio;

use serde_json::json;

use crate::rig::process::{free_ports, wait_until};
use crate::rig::project::{Project, assert_near};
use crate::rig::python::{PythonPeer, python};
use crate::rig::voice::write_wav;
use crate::support::{Finished, finish};

const REPLY: &str = "Your parcel left our warehouse and arrives on Friday.";
/// Not the rate at which the rig records a Pipecat bot.
const REPLY_RATE: u32 = 22_000;
const WAITS: &str = "greeting_wait_ms=1500&reply_pause_ms=800&handoff_wait_ms=0&connect_timeout_ms=60000";
const AUTH_TOKEN: &str = "0123-the-carriers-token";

#[test]
fn a_pipecat_bot_with_slow_tools_fillers_and_background_sound_passes_with_no_setting_changed() {
    let project = Project::without_audio();
    let (mut random, mut rumble) = (fastrand::Rng::with_seed(1), 0.0);
    // A fan, with somebody typing in two seconds out of five.
    let office = |n: usize| {
        let hiss = random.f32() - 0.5;
        rumble = 0.95 * rumble + hiss;
        let key = if n % 80_000 < 32_000 { (-((n % 2700) as f32) / 90.0).exp() } else { 0.0 };
        (800.0 * (rumble + 20.0 * key * hiss)) as i16
    };
    let background = project.path("office.wav");
    write_wav(&background, &(0..160_000).map(office).collect::<Vec<_>>(), 16_000);
    let arguments = [env!("CARGO_BIN_EXE_voicerig").as_ref(), background.as_os_str(), "-40".as_ref()];
    let mut server = PythonPeer::start(python("pipecat/lookup_bot.py").args(arguments));
    let address = server.address();
    project.case(&[
        "user: 'Where is my parcel?', expect: {heard: parcel, says: Friday}",
        "user: 'What time will it come?', expect: {says: morning}",
        "user: 'Please send me the receipt.', expect: {says: receipt}",
    ]);

    project.run(&format!("pipecat+ws://{address}/pipecat")).exits(0);
    assert!(project.results()["calls"][0]["greeting"].as_str().unwrap().contains("help"));
    for (index, filler, tool) in [(0, "check", "track_parcel"), (2, "moment", "send_receipt")] {
        let turn = project.turn(index);
        assert!(turn["reply_text"].as_str().unwrap().contains(filler), "{turn}");
        assert_eq!(turn["tool_calls"][0]["name"], tool);
        // The filler begins as the tool does, and the tool takes five seconds.
        assert_near(&turn["answer_latency_ms"], turn["latency_ms"].as_f64().unwrap() + 5000.0, 500.0);
    }
}

/// Gives it with its address.
fn runner(project: &Project, arguments: &str, report_level: &str) -> (PythonPeer, String) {
    let (port, mut command) = (free_ports(), PythonPeer::command(project, "pipecat/runner.py", REPLY, REPLY_RATE));
    command
        .args(format!("--host 127.0.0.1 --port {port} {arguments}").split_whitespace())
        .current_dir(project.path(""));
    let runner = PythonPeer::start(
        command.env("AUTH_TOKEN", AUTH_TOKEN).env("REPORT_LEVEL", report_level).stderr(Stdio::null()),
    );
    wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
    (runner, format!("127.0.0.1:{port}"))
}

fn run(project: &Project, url: &str, options: &str) -> Finished {
    let _ = std::fs::remove_dir_all(project.path("run"));
    finish(
        project
            .run_command("case.yaml", &format!("{url}#{WAITS}&{options}"))
            .env("TOKEN", AUTH_TOKEN)
            .env("WRONG", "not-the-token"),
    )
}

/// One case for every line.
fn parcel_project() -> Project {
    let project = Project::new();
    project.case(&[
        "",
        "barge_in_ms: 600, expect: {heard: parcel, says: Friday, stops_within_ms: 900}",
        "keys: '7', reply_timeout_ms: 500, expect: {reply: nothing}",
    ]);
    project
}

#[track_caller]
fn assert_telemetry(project: &Project) {
    let turn = project.turn(1);
    assert_eq!(turn["heard"], "Where is my parcel?");
    // The server sleeps this long in each stage; a busy machine adds to it. Stage times are good to 20 ms.
    for (stage, least) in [("mic", 400.0), ("asr", 100.0), ("policy", 300.0), ("tts", 200.0)] {
        assert_near(&turn["stages_ms"][stage], least + 80.0, 100.0);
    }
    let events = project.read("run/calls/001-case/events.jsonl");
    assert!(events.contains(r#""name":"track_parcel","arguments":{"order":5826}"#), "{events}");
    assert!(events.contains("Your parcel left our warehouse"));
}

#[test]
fn the_case_passes_over_webrtc_and_over_a_websocket_whose_token_is_for_one_call() {
    let project = parcel_project();
    let (mut runner, address) = runner(&project, "--ws-auth token", "full");
    run(&project, &format!("webrtc+http://{address}/api/offer"), "").exits(0);
    assert_telemetry(&project);
    let network = &project.results()["calls"][0]["network"];
    assert_eq!(json!([network["codec"], network["encrypted"], network["packets_lost"]]), json!(["opus", true, 0]));
    runner.prints("key 7\ncall ended");

    let socket = format!("pipecat+ws://{address}/ws-client");
    run(&project, &socket, "").exits(3).prints("403 Forbidden");
    run(&project, &socket, &format!(r#"setup_url=http://{address}/start&setup_body={{"transport":"websocket"}}"#))
        .exits(0);
    assert_telemetry(&project);
    assert_eq!(runner.printed().matches("key 7").count(), 2);
}

#[test]
fn a_tool_whose_name_pipecat_withholds_may_be_the_forbidden_one() {
    let project = Project::new();
    let (mut runner, address) = runner(&project, "", "none");
    project.case(&["expect: {never_calls: refund}"]);
    let session = format!(r#"setup_url=http://{address}/start&setup_body={{"body":{{"plan":"gold"}}}}"#);
    run(&project, &format!("webrtc+http://{address}/sessions/{{{{sessionId}}}}/api/offer"), &session).exits(3);
    assert_eq!(project.not_passed(), ["1 never_calls inconclusive"]);
    runner.prints("call by webrtc {'plan': 'gold'}");
}

fn call_by_webhook(carrier: &str, signs: bool) {
    let project = parcel_project();
    let (mut runner, address) = runner(&project, &format!("-t {carrier} -x bot.example"), "full");
    let (webhook, public) = (format!("{carrier}+http://{address}/?line=2"), "public_url=https://bot.example");
    if signs {
        run(&project, &webhook, &format!("{public}&auth_token_env=WRONG"))
            .exits(3)
            .prints("403 Forbidden")
            .prints("bad signature");
    }
    let token = if signs { "&auth_token_env=TOKEN" } else { "" };
    run(&project, &webhook, &format!("{public}{token}")).exits(0);
    assert!(project.turn(1)["heard"].is_null(), "a carrier carries no telemetry");
    runner.prints(&format!("call by {carrier}"));
    runner.prints("key 7");
}

#[test]
fn the_case_passes_by_twilios_webhook() {
    call_by_webhook("twilio", true);
}

#[test]
fn the_case_passes_by_telnyxs_webhook() {
    call_by_webhook("telnyx", false);
}

#[test]
fn the_case_passes_by_plivos_webhook() {
    call_by_webhook("plivo", true);
}

#[test]
fn a_carriers_stream_is_reached_without_its_webhook() {
    let project = Project::new();
    let mut server = PythonPeer::start(&mut PythonPeer::command(&project, "pipecat/server.py", REPLY, REPLY_RATE));
    let address = server.address();
    project.case(&["expect: {says: Friday}"]);
    for (line, options, start) in
        [("twilio", "parameter=plan: gold", "{'plan': 'gold'}"), ("telnyx", "from=+12025550101", "+12025550101")]
    {
        run(&project, &format!("{line}+ws://{address}/{line}"), options).exits(0);
        server.prints(&format!("{line} {start}"));
    }
}
