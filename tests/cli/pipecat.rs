//! Calls to the real Pipecat servers in `tests/pipecat`.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::rig::process::Process;
use crate::rig::project::{Project, assert_near};
use crate::rig::voice::{speech, write_wav};
use crate::support::finish;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Not the rate at which the rig records a Pipecat bot.
const REPLY_RATE: u32 = 22_050;

/// Gives the server, its address, and the lines that it prints after that.
fn serve(script: &str, arguments: &[&OsStr]) -> (Process, String, impl Iterator<Item = String> + use<>) {
    let programs = finish(&mut Command::new(format!("{ROOT}/scripts/python-tools"))).exits(0).stdout;
    let mut python = Command::new(format!("{}/python", programs.trim()));
    python.arg(format!("{ROOT}/tests/pipecat/{script}")).args(arguments).stdout(Stdio::piped());
    let mut server = Process::start(&mut python);
    let mut printed = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = printed.next().expect("the server did not start");
    (server, address, printed)
}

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
    let (_server, address, _printed) = serve("lookup_bot.py", &arguments);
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

#[test]
fn a_pipecat_server_answers_yields_and_takes_keys_over_its_own_serializer_and_the_carriers() {
    let project = Project::new();
    let reply = speech("Your parcel left our warehouse and arrives on Friday.", REPLY_RATE);
    write_wav(&project.path("reply.wav"), &reply, REPLY_RATE);
    let (_server, address, mut printed) = serve("server.py", &[project.path("reply.wav").as_os_str()]);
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

    for (line, options, start) in
        [("twilio", "&parameter=plan: gold", "{'plan': 'gold'}"), ("telnyx", "", "+12025550100")]
    {
        std::fs::remove_dir_all(project.path("run")).unwrap();
        project.run(&format!("{line}+ws://{address}/{line}#{waits}{options}")).exits(0);
        assert!(project.turn(1)["heard"].is_null(), "a carrier carries no telemetry");
        assert_eq!(printed.by_ref().take(2).collect::<Vec<_>>(), [&format!("{line} {start}"), "key 7"]);
    }
}
