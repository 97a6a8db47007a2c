//! Calls to a real Pipecat server, `tests/pipecat/server.py`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::rig::process::Process;
use crate::rig::project::{Project, assert_near};
use crate::rig::voice::{speech, write_wav};
use crate::support::finish;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Not the rate at which the rig records a Pipecat bot.
const REPLY_RATE: u32 = 22_050;

#[test]
fn a_pipecat_server_answers_yields_and_takes_keys_over_its_own_serializer_and_twilios() {
    let programs = finish(&mut Command::new(format!("{ROOT}/scripts/python-tools"))).exits(0).stdout;
    let project = Project::new();
    let reply = speech("Your parcel left our warehouse and arrives on Friday.", REPLY_RATE);
    write_wav(&project.path("reply.wav"), &reply, REPLY_RATE);
    let mut python = Command::new(format!("{}/python", programs.trim()));
    python.arg(format!("{ROOT}/tests/pipecat/server.py")).arg(project.path("reply.wav")).stdout(Stdio::piped());
    let mut server = Process::start(&mut python);
    let mut printed = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = printed.next().expect("the server did not start");
    project.case(&[
        "",
        "barge_in_ms: 600, expect: {heard: parcel, says: Friday, stops_within_ms: 900}",
        "keys: '7', reply_timeout_ms: 500, expect: {reply: nothing}",
    ]);
    let waits = "greeting_wait_ms=1500&reply_pause_ms=800&handoff_wait_ms=0&connect_timeout_ms=60000";

    project.run(&format!("pipecat+ws://{address}/pipecat#{waits}")).exits(0);
    let turn = project.turn(1);
    assert_eq!(turn["heard"], "Where is my parcel?");
    // The server sleeps this long in each stage; a busy machine adds to it. Stage times are good to 20 ms.
    for (stage, least) in [("mic", 400.0), ("asr", 100.0), ("policy", 300.0), ("tts", 200.0)] {
        assert_near(&turn["stages_ms"][stage], least + 80.0, 100.0);
    }
    let events = project.read("run/calls/001-case/events.jsonl");
    assert!(events.contains(r#""name":"track_parcel","arguments":{"order":5826}"#), "{events}");
    assert!(events.contains("Your parcel left our warehouse"));
    assert_eq!(printed.next().unwrap(), "key 7");

    std::fs::remove_dir_all(project.path("run")).unwrap();
    project.run(&format!("twilio+ws://{address}/twilio#{waits}&parameter=plan: gold")).exits(0);
    assert!(project.turn(1)["heard"].is_null(), "Twilio carries no telemetry");
    assert_eq!(printed.take(2).collect::<Vec<_>>(), ["twilio {'plan': 'gold'}", "key 7"]);
}
