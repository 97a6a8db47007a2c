//! Telemetry that comes beside the line, and the stage that a failed turn is put down to.

use std::io::Write;
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::json;

use crate::rig::process::{Process, free_ports, wait_until};
use crate::rig::project::{Project, assert_near};
use crate::rig::python::PythonPeer;
use crate::rig::socket_peer::{Move, RATE, serve};
use crate::rig::voice::speech;
use crate::support::finish;

#[test]
fn a_pipecat_servers_spans_time_its_stages_over_a_line_that_carries_none() {
    ["http/protobuf", "grpc"].into_iter().for_each(spans_time_the_stages);
}

fn spans_time_the_stages(protocol: &str) {
    let (project, port) = (Project::new(), free_ports());
    let reply = "Your parcel left our warehouse and arrives on Friday.";
    let mut command = PythonPeer::command(&project, "pipecat/server.py", reply, RATE);
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://127.0.0.1:{port}")).env("NO_PROXY", "127.0.0.1");
    command.env("OTEL_EXPORTER_OTLP_PROTOCOL", protocol).env("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip");
    let mut server = PythonPeer::start(&mut command);
    let address = server.address();

    let options = format!(
        "greeting_wait_ms=2500&reply_pause_ms=800&handoff_wait_ms=0&connect_timeout_ms=60000&telemetry_listen={port}"
    );
    project.case(&["expect: {heard: parcel}"]).run(&format!("twilio+ws://{address}/twilio#{options}")).exits(0);
    let turn = project.turn(0);
    assert_eq!(turn["meant_to_say"], "Your parcel left our warehouse and arrives on Friday.");
    // The server sleeps this long, and Pipecat counts its endpointing as ASR. A busy machine adds to it.
    for (stage, least) in [("asr", 500.0), ("policy", 300.0), ("tts", 200.0)] {
        assert_near(&turn["stages_ms"][stage], least + 70.0, 130.0);
    }
}

#[test]
fn events_that_are_posted_after_the_call_still_find_their_turn() {
    let url = serve(&[], vec![Move::says(1700, &speech("Got it.", RATE))]);
    let (project, port) = (Project::new(), free_ports());
    project.case(&["expect: {latency_ms: 1200}"]);
    project.target(&url, &format!("telemetry_listen = '{port}'\nhooks.after_call = 'touch ended'"));
    let mut rig = Process::start(project.run_command("case.yaml", "bot").stdout(Stdio::piped()));
    wait_until(|| project.path("ended").exists());
    let stage =
        |stage, start: u32, end: u32| json!({ "type": "stage", "stage": stage, "start_ms": start, "end_ms": end });
    let body =
        json!([stage("mic", 90_000, 90_600), stage("nlu", 90_600, 91_450), stage("tts", 91_450, 91_650)]).to_string();
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(stream, "POST /events HTTP/1.1\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    assert!(std::io::read_to_string(stream).unwrap().starts_with("HTTP/1.1 200"));

    let shown = std::io::read_to_string(rig.0.stdout.take().unwrap()).unwrap();
    assert_eq!(rig.exit_code(), 1);
    assert!(
        shown.contains("mic 600 → NLU 850 → TTS 200 → playback ~") && shown.contains("NLU: NLU took 850 ms"),
        "{shown}"
    );
    assert_eq!(project.check(0, "latency_ms")["stage"], "nlu");
}

#[test]
fn what_came_out_is_held_against_what_was_meant() {
    let meant = "We will refund forty dollars to your card.";
    let says =
        |text| Move { events: vec![json!({ "type": "reply", "text": meant })], ..Move::says(500, &speech(text, RATE)) };
    let url = serve(&[], vec![says(meant), says("We will refund nine dollars to your card.")]);
    let project = Project::new();
    let finished = project.case(&["expect: {says: 40 dollars}"; 2]).run(&url).exits(1);
    assert_eq!(project.turn(0)["misspoken"], json!([]));
    assert!(project.turn(1)["misspoken"][0]["said"].as_str().unwrap().contains("forty"), "{}", finished.stdout);
    assert_eq!(project.turn(1)["blame"]["stage"], "tts");
}

#[test]
fn a_text_run_tells_a_black_boxs_faults_of_speech_from_its_faults_of_dialogue() {
    let url = serve(&[], vec![Move::says(500, &speech("Pardon?", RATE)); 2]);
    let project = Project::new();
    project.case(&["expect: {says: Friday}", "expect: {says: refund}"]);
    project.voicerig(&["run", "case.yaml", "--target", "command:?run=echo On Friday.", "--out", "text"]).exits(1);
    finish(project.run_command("case.yaml", &url).args(["--text-run", "text"]))
        .exits(1)
        .prints("mic, ASR or TTS: the same check passes as text");
    assert_eq!(project.turn(1)["blame"]["suspects"], json!(["nlu", "policy"]));
    project.typed("judge text --text-run run").refuses("made in voice");
}
