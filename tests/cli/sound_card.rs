//! The sound-card line, through a real PulseAudio server.

use std::time::Duration;

use crate::rig::cable_peer::{CablePeer, RATE};
use crate::rig::process::{Process, wait_until};
use crate::rig::project::{Project, assert_near};
use crate::rig::pulse::Pulse;
use crate::rig::voice::{speech, write_wav};
use crate::support::{command, finish};

const WAITS: &str = "greeting_wait_ms=1000&reply_pause_ms=600&reply_timeout_ms=2500&handoff_wait_ms=0";

fn paired(options: &str) -> String {
    format!("device:?output=pair&output_channel=1&input=pair.monitor&input_channel=2&buffer_ms=200&{WAITS}{options}")
}

#[test]
fn latency_is_within_ten_milliseconds_of_an_exact_peer() {
    let waits = vec![48_000, 61_234, 83_001];
    for options in ["", "&loopback_channel=1", "&loopback_channel=1&rate=16000"] {
        let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
        let peer = CablePeer::start(&pulse, speech("Got it.", RATE), waits.clone());
        finish(&mut pulse.client(project.case(&["", "", ""]).run_command("case.yaml", &paired(options)))).exits(0);
        assert_eq!(peer.true_waits.try_iter().collect::<Vec<_>>(), waits, "the peer itself was not exact");
        for (index, &wait) in waits.iter().enumerate() {
            let (turn, truth) = (project.turn(index), wait as f64 * 1000.0 / f64::from(RATE));
            println!(
                "`{options}`: true {truth:.1} ms, measured {} ms, raw {} ms",
                turn["latency_ms"], turn["raw_latency_ms"]
            );
            assert_near(&turn["latency_ms"], truth, 10.0);
            assert_eq!(turn["path_delay_ms"].is_null(), options.is_empty());
        }
    }
}

#[test]
fn a_server_that_is_slow_to_answer_is_not_passed_over() {
    let pulse = Pulse::with_paired_cables();
    pulse.server.signal(libc::SIGSTOP);
    let listed = std::thread::scope(|scope| {
        let listing = scope.spawn(|| finish(pulse.client(command()).args(["devices", "--json"])));
        std::thread::sleep(Duration::from_secs(3));
        pulse.server.signal(libc::SIGCONT);
        listing.join().unwrap().exits(0).json_lines()
    });
    assert!(listed.iter().any(|device| device["name"] == "pair"), "{listed:?}");
}

#[test]
fn a_server_that_hangs_is_a_rig_fault_and_one_that_has_died_is_passed_over() {
    let mut pulse = Pulse::with_paired_cables();
    pulse.server.signal(libc::SIGSTOP);
    finish(pulse.client(command()).arg("devices")).exits(3).tells("cannot reach PulseAudio");

    // Its socket stays behind.
    pulse.server.0.kill().unwrap();
    pulse.server.0.wait().unwrap();
    let listed = finish(pulse.client(command()).args(["devices", "--json"])).exits(0).json_lines();
    assert!(listed.iter().all(|device| device["host"] != "PulseAudio"), "{listed:?}");
}

#[test]
fn pure_zeros_are_judged_by_the_loopback_probe() {
    for (options, code, not_passed, fault) in [
        ("", 3, "1 reply inconclusive", false),
        ("&loopback_channel=1", 1, "1 reply fail", false),
        ("&loopback_channel=2", 3, "1 reply inconclusive", true),
    ] {
        let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
        finish(&mut pulse.client(project.case(&[""]).run_command("case.yaml", &paired(options)))).exits(code);
        assert_eq!(project.not_passed(), [not_passed]);
        assert_eq!(project.results()["calls"][0]["rig_fault"].to_string().contains("probe failed"), fault);
    }
}

#[test]
fn a_leak_that_cannot_be_cancelled_is_a_rig_fault_and_not_a_reply() {
    let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
    let one_microphone = paired("&loopback_channel=1").replace("input_channel=2", "input_channel=1");
    finish(&mut pulse.client(project.case(&[""]).run_command("case.yaml", &one_microphone))).exits(1);
    assert_eq!(project.not_passed(), ["1 reply fail"]);

    // Its first moment comes back as it was played, and the rest at another pitch.
    let file = |name: &str| project.path(&format!("run/calls/001-case/{name}.wav"));
    let leak: Vec<i16> = hound::WavReader::open(file("bot")).unwrap().samples().map(Result::unwrap).collect();
    let start = leak.iter().position(|sample| sample.abs() > 1000).unwrap() + RATE as usize / 10;
    let source = |n: usize| if n < start { n } else { start + (n - start) * 3 / 4 };
    let garbled: Vec<i16> = (0..leak.len()).map(|n| leak[source(n)]).collect();

    // While the loopback is another channel, that may be a bot with the caller's voice.
    write_wav(&file("bot"), &garbled, RATE);
    project.typed("judge run");
    assert!(project.results()["calls"][0]["rig_fault"].is_null());
    assert!(project.turn(0)["latency_ms"].as_f64().unwrap() < 0.0);

    write_wav(&file("loopback"), &garbled, RATE);
    project.typed("judge run").exits(3);
    assert!(project.results()["calls"][0]["rig_fault"].as_str().unwrap().contains("could not be told from the bot"));
    assert!(project.turn(0)["latency_ms"].is_null());
}

#[test]
fn a_dropout_is_a_rig_fault_and_not_the_bots() {
    let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
    let _peer = CablePeer::start(&pulse, speech("Got it.", RATE), vec![48_000; 2]);
    project.case(&["expect: {latency_ms: 10}"; 2]);
    let mut rig = Process::start(&mut pulse.client(project.run_command("case.yaml", &paired(""))));
    wait_until(|| {
        project.path("run/calls/001-case.partial/caller.wav").metadata().is_ok_and(|file| file.len() > 150_000)
    });
    pulse.server.signal(libc::SIGSTOP);
    std::thread::sleep(Duration::from_millis(800));
    pulse.server.signal(libc::SIGCONT);
    assert_eq!(rig.exit_code(), 3);
    assert!(project.results()["calls"][0]["rig_fault"].as_str().unwrap().starts_with("dropout"));
    assert!(project.turn(1)["latency_ms"].is_null());
}

#[test]
fn removing_a_device_loses_no_finished_call_and_the_run_resumes() {
    let project = Project::new();
    let run = |pulse: &Pulse| {
        let mut command = pulse.client(project.many_cases(3).run_command("many.yaml", &paired("")));
        Process::start(command.arg("--resume"))
    };
    // PulseAudio would move the streams to the spare device.
    let pulse = Pulse::start(&[
        "module-null-sink sink_name=pair rate=48000 channels=2 norewinds=1",
        "module-null-sink sink_name=spare",
    ]);
    let peer = CablePeer::start(&pulse, speech("Got it.", RATE), vec![48_000; 3]);
    let mut rig = run(&pulse);
    wait_until(|| project.path("run/calls/002-case-2.partial").exists());
    pulse.control(&["unload-module", "0"]);
    assert_eq!(rig.exit_code(), 3);
    let verdicts = || {
        project.results()["calls"].as_array().unwrap().iter().map(|call| call["verdict"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(verdicts(), ["pass", "inconclusive", "inconclusive"]);
    let first_call = project.read("run/calls/001-case-1/events.jsonl");
    drop((peer, pulse));

    let pulse = Pulse::with_paired_cables();
    let _peer = CablePeer::start(&pulse, speech("Got it.", RATE), vec![48_000; 2]);
    assert_eq!(run(&pulse).exit_code(), 0);
    assert_eq!(verdicts(), ["pass"; 3]);
    assert_eq!(project.read("run/calls/001-case-1/events.jsonl"), first_call);
    assert!(project.path("run/calls/002-case-2.attempt-1/bot.wav").exists());
}

#[test]
fn devices_are_listed_and_a_wrong_one_is_refused_before_any_call() {
    let (pulse, project) = (Pulse::with_separate_cables(), Project::new());
    let listed = finish(pulse.client(command()).args(["devices", "--json"])).exits(0).json_lines();
    let names: Vec<_> = listed
        .iter()
        .map(|device| format!("{} {} {}", device["direction"], device["name"], device["rate"]).replace('"', ""))
        .collect();
    assert_eq!(
        names,
        ["output to_bot 44100", "output to_rig 48000", "input to_bot.monitor 44100", "input to_rig.monitor 48000"]
    );
    for (target, complaint) in [
        ("device:?output=to_bott", "did you mean `to_bot`?"),
        ("device:?input=monitor", "fits several input devices"),
        ("device:?input=to_rig&input_channel=2", "has no channel 2"),
    ] {
        finish(&mut pulse.client(project.case(&[""]).run_command("case.yaml", target))).refuses(complaint);
        assert!(!project.path("run").exists());
    }
}

#[test]
fn part_of_a_cards_name_means_its_input_and_not_the_monitor_of_its_output() {
    let pulse = Pulse::start(&["module-null-sink sink_name=usb_out", "module-null-source source_name=usb_in"]);
    let project = Project::new();
    let mut run = pulse.client(project.case(&[""]).run_command("case.yaml", "device:?input=USB&input_channel=9"));
    finish(&mut run).exits(2).tells("usb_in").tells("has no channel 9");
}

#[test]
fn a_target_by_name_says_when_there_is_no_file_of_targets() {
    let project = Project::new();
    finish(&mut project.case(&[""]).run_command("case.yaml", "speaker")).refuses("no such file in this folder");
}

#[test]
fn a_long_run_does_not_use_up_the_servers_connections() {
    let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
    let case = |id| format!("id: {id}\nturns: [{{silence_ms: 10, reply_timeout_ms: 10}}]\n");
    project.write("case.yaml", &["a", "b", "c"].map(case).join("---\n"));
    project.target(&paired(""), "hooks.before_call = 'pactl list short clients | grep -c -v pactl >> log'");
    finish(pulse.client(project.run_command("case.yaml", "bot")).arg("--no-judge")).exits(0);
    assert_eq!(project.read("log"), "2\n2\n2\n");
}
