//! Calibration, what runs make of a profile, and the demo bot as a black box in a simulated room.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::rig::cable_peer::{CablePeer, RATE};
use crate::rig::process::Process;
use crate::rig::project::{Project, assert_near};
use crate::rig::pulse::Pulse;
use crate::rig::room::{self, Room};
use crate::rig::voice::{speech, tone, write_wav};
use crate::support::{Finished, command, finish};

/// On paired cables, with a profile.
pub const CABLE: &str = "device:?output=pair&output_channel=1&input=pair.monitor&input_channel=2&profile=bench.json";
const NO_REPLY: &str = "reply_timeout_ms: 800, expect: {reply: nothing}";

/// Writes the profile of [`CABLE`], with some fields changed.
pub fn write_profile(project: &Project, changes: Value) {
    let mut profile = json!({
        "version": 1, "made_unix_s": 0, "signal": "sweep", "delay_ms": 0, "delay_uncertainty_ms": 30, "delays_ms": [],
        "drift_ppm": 0, "gain_db": 0, "noise_floor_db": -150, "response": [],
        "card": {
            "host": "pulseaudio", "output": "pair", "output_channel": 1, "output_rate": 48000, "input": "pair.monitor",
            "input_channel": 2, "input_rate": 48000, "loopback_channel": 1, "buffer_ms": 80
        }
    });
    profile.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    project.write("bench.json", &profile.to_string());
}

fn run_on_cable(pulse: &Pulse, project: &Project, options: &str) -> Finished {
    let target = format!("{CABLE}&greeting_wait_ms=0&reply_pause_ms=600{options}");
    finish(pulse.client(project.run_command("case.yaml", &target)).arg("--resume"))
}

/// Of a stretch of a WAV file, in dB.
fn level(project: &Project, file: &str, from_ms: f64, to_ms: f64) -> f64 {
    let mut reader = hound::WavReader::open(project.path(file)).unwrap();
    let [from, to] = [from_ms, to_ms].map(|time| (time * f64::from(reader.spec().sample_rate) / 1000.0) as usize);
    let squares = reader.samples::<i16>().take(to).skip(from).map(|it| (f64::from(it.unwrap()) / 32768.0).powi(2));
    10.0 * (squares.sum::<f64>() / (to - from) as f64).log10()
}

#[test]
fn a_black_box_in_a_room_gets_the_right_verdicts() {
    let (pulse, project) = (Pulse::start(&[]), Project::new());
    let room = Room::bare(&pulse.address());
    let _bot = Process::bot(&mut room.client(command()), &room::BOT);
    let room = room.with_air();
    let wake = "wake = { word = 'Hey Marvin', before = 'first-turn' }";
    let waits = "greeting_wait_ms = 0\nreply_timeout_ms = 30000\nreply_pause_ms = 1200\nhandoff_wait_ms = 0";
    project.write("voicerig.toml", &format!("[targets.room]\nurl = '{}'\n{waits}\n{wake}", room::RIG));
    // How soon the bot stops is the benchmark's business: here, a busy machine must not decide.
    let case = include_str!("../../cases/smart-speaker-en.yaml").replace("within_ms: 1500", "within_ms: 2500");
    project.write("case.yaml", &case);
    finish(&mut room.client(project.run_command("case.yaml", "room"))).exits(0);
    assert_eq!(project.not_passed(), [""; 0]);
    assert_eq!(project.turn(0)["standing_answers"], json!(["Yes, that is correct."]));
    for (turn, name) in [(0, "wake"), (0, "read_back"), (2, "stops_within_ms"), (2, "says")] {
        assert_eq!(project.check(turn, name)["outcome"], "pass");
    }
    let interruption = project.turn(2);
    let range = &interruption["stop_range_ms"];
    let [least, stop, most] = [&range[0], &interruption["stop_ms"], &range[1]].map(|time| time.as_f64().unwrap());
    assert!(least < stop && stop < most, "{stop} in {range}");

    project.write("case.yaml", &case.replace("back: 5826", "back: 1734").replace("within_ms: 2500", "within_ms: 400"));
    project.typed("judge run").exits(1);
    assert_eq!(project.not_passed(), ["1 read_back fail", "3 stops_within_ms fail"]);
    assert!(project.check(0, "read_back")["stage"].is_null());
}

#[test]
fn a_calibrated_room_plays_the_caller_and_the_noise_at_their_stated_levels() {
    let (pulse, project) = (Pulse::start(&[]), Project::new());
    let room = Room::bare(&pulse.address()).with_air();
    let configure = |spl: u32| {
        let bench = format!("profile = 'bench.json', caller_db_spl = {spl}, noise_channel = 2, noise_snr_db = 12");
        let target = format!("url = '{}'\ngreeting_wait_ms = 2000\nbench = {{ {bench} }}", room::RIG);
        project.write("voicerig.toml", &format!("[targets.room]\n{target}"));
    };
    let run = || finish(&mut room.client(project.case(&[NO_REPLY]).run_command("case.yaml", "room")));
    configure(86);
    run().refuses("no such profile yet; run `voicerig calibrate`");

    let typed = std::fs::File::open(project.write("typed", "loud\n70\n").path("typed")).unwrap();
    let calibrate = project.command(&["calibrate", "--target", "room", "--openings", "2", "--json", "--spl"]);
    let profile = finish(room.client(calibrate).stdin(Stdio::from(typed))).exits(0).json();
    assert_eq!([&profile["signal"], &profile["clips_above_db"]], [&json!("sweep"), &Value::Null]);
    assert_near(&profile["drift_ppm"], room::DRIFT_PPM, 20.0);
    assert_near(&profile["noise_floor_db"], crate::rig::acoustics::NOISE_DB.into(), 1.5);
    assert_near(&profile["noise"]["gain_db"], room::SECOND_LOUDSPEAKER_DB.into(), 1.0);
    assert_near(&profile["gain_db"], room::LEAK_DB.into(), 2.0);
    assert_near(&profile["response"][4]["gain_db"], room::LEAK_DB.into(), 1.5);

    run().refuses("the caller would clip at 86.0 dB SPL");
    assert!(!project.path("run").exists());
    configure(73);
    run().exits(0);
    assert_eq!(project.results()["calls"][0]["bench_notes"], json!([]));
    let evidence = project.json("run/calls/001-case/evidence.json");
    let [start, end] = ["caller_start_ms", "caller_end_ms"].map(|it| evidence["turns"][0]["timing"][it].as_f64());
    // The meter's noise is at -26 dB and read 70, so 73 dB SPL is -23 dB. Active speech includes 200 ms of hangover.
    let caller = level(&project, "run/calls/001-case/caller.wav", start.unwrap(), end.unwrap() + 200.0);
    assert_near(&json!(caller), -23.0, 0.7);
    let noise = level(&project, "run/calls/001-case/bot.wav", 1000.0, 2000.0);
    assert_near(&json!(caller + f64::from(room::LEAK_DB) - noise), 12.0, 1.5);
}

#[test]
fn a_phone_that_suppresses_sweeps_is_calibrated_by_speech() {
    let (pulse, project) = (Pulse::start(&[]), Project::new());
    let phone = Room::bare(&pulse.address()).with_phone();
    let calibrate = project.command(&["calibrate", "--target", room::RIG, "--openings", "2", "--out", "phone.json"]);
    finish(&mut phone.client(calibrate)).exits(0).prints("by speech");
    let profile = project.json("phone.json");
    assert_near(&profile["gain_db"], -6.0, 1.5);
    assert_near(&profile["drift_ppm"], 0.0, 10.0);
}

#[test]
fn with_no_loopback_the_profiles_delay_is_taken_out_unless_it_is_of_another_set_up() {
    let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
    write_profile(project.case(&[""]), json!({"delay_ms": 120}));
    run_on_cable(&pulse, &project, "&buffer_ms=40").refuses("`buffer_ms` was 80.0 and is 40.0");

    let _peer = CablePeer::start(&pulse, speech("Got it.", RATE), vec![48_000]);
    run_on_cable(&pulse, &project, "").exits(0);
    std::fs::remove_file(project.path("bench.json")).unwrap();
    project.typed("judge run").exits(0);
    let turn = project.turn(0);
    assert_near(&turn["raw_latency_ms"], 1000.0, 15.0);
    assert_near(&turn["latency_ms"], 880.0, 15.0);
    assert_near(&turn["latency_uncertainty_ms"], 30.0, 1.0);
}

#[test]
fn a_bench_that_has_moved_is_reported_and_is_a_rig_fault_if_it_moved_far() {
    for (changes, code, expected) in [
        (json!({"gain_db": 6}), 0, "bench: the loopback is 6.0 dB quieter"),
        (json!({"delay_ms": 400}), 3, "rig fault: the loopback's delay is"),
    ] {
        let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
        write_profile(project.case(&[NO_REPLY]), changes);
        run_on_cable(&pulse, &project, "&loopback_channel=1").exits(code).prints(expected);
        if code == 3 {
            write_profile(&project, json!({}));
            run_on_cable(&pulse, &project, "&loopback_channel=1").exits(0);
        }
    }
}

#[test]
fn an_echo_too_late_to_tell_from_a_reply_is_a_rig_fault() {
    let (pulse, project) = (Pulse::start(&[]), Project::new());
    let room = Room::bare(&pulse.address()).with_cable_of(900);
    let target = format!("{}&greeting_wait_ms=0&handoff_wait_ms=0", room::RIG);
    let finished =
        finish(&mut room.client(project.case(&["reply_timeout_ms: 2500"]).run_command("case.yaml", &target)));
    finished.exits(3).prints("the caller comes back on the input after");
}

#[test]
fn music_is_not_quiet_and_never_getting_quiet_is_a_rig_fault() {
    let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
    // Its rests are shorter than the quiet that is asked for.
    let bar = [tone(523.0, 400, RATE), tone(659.0, 400, RATE), vec![0; RATE as usize / 2]].concat();
    write_wav(&project.path("music.wav"), &bar.repeat(100), RATE);
    let url = "device:?output_channel=1&input_channel=2&loopback_channel=1&greeting_wait_ms=0";
    project.write("voicerig.toml", &format!("[targets.a]\nurl = '{url}'\nbench = {{ quiet_timeout_ms = 2000 }}"));
    let run = || finish(pulse.client(project.case(&[NO_REPLY]).run_command("case.yaml", "a")).arg("--resume"));
    let music = pulse.play(&project.path("music.wav"), "pair");
    run().exits(3).prints("did not get quiet");
    drop(music);
    run().exits(0);
}
