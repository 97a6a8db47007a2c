//! `voicerig doctor`, on set-ups that are broken in known ways.

use std::process::Command;

use serde_json::json;

use crate::bench::{CABLE, write_profile};
use crate::rig::project::Project;
use crate::rig::pulse::Pulse;
use crate::rig::voice::write_wav;
use crate::support::finish;

/// Each finding that is not "ok" must begin as listed, and give a fix.
#[track_caller]
fn expect(command: &mut Command, code: i32, expected: &[&str]) {
    let findings = finish(command.arg("--json")).exits(code).json_lines();
    let found: Vec<String> = (findings.iter().filter(|finding| finding["status"] != "ok"))
        .inspect(|finding| assert!(finding["fix"].is_string(), "{finding}"))
        .map(|finding| ["status", "check", "found"].map(|field| finding[field].as_str().unwrap()).join(" "))
        .collect();
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(found.iter().zip(expected).all(|(found, expected)| found.starts_with(expected)), "{found:#?}");
}

#[test]
fn missing_software_is_named() {
    let project = Project::new();
    expect(&mut project.command(&["doctor"]), 0, &[]);
    let mut bare = project.command(&["doctor"]);
    bare.env("VOICERIG_CACHE", project.path("cache")).env("PATH", "");
    expect(&mut bare, 3, &["warning models", "problem espeak-ng"]);
}

fn doctor(pulse: &Pulse, project: &Project, target: &str) -> Command {
    pulse.client(project.command(&["doctor", "--target", target]))
}

#[test]
fn wrong_wiring_and_a_stale_profile_are_found() {
    let (pulse, project) = (Pulse::with_paired_cables(), Project::new());
    write_profile(&project, json!({"gain_db": 20}));
    let pair = |channels: &str| format!("device:?output=pair&output_channel=1&input=pair.monitor&{channels}");
    let (zeros, no_profile) = ("problem input it gives only zeros", "warning profile there is none");
    for (target, expected) in [
        (pair("input_channel=3"), &["problem devices `pair.monitor` has no channel 3"][..]),
        (pair("loopback_channel=2"), &["problem loopback the rig hears itself on channel 1, the bot's", no_profile]),
        (
            pair("input_channel=2&loopback_channel=2"),
            &[zeros, "problem loopback the rig hears itself on channel 1, and not", no_profile],
        ),
        (format!("{CABLE}&loopback_channel=1"), &["problem profile the loopback is 20.0 dB", "warning profile it is"]),
    ] {
        expect(&mut doctor(&pulse, &project, &target), 3, expected);
    }
}

#[test]
fn noise_and_clipping_are_found() {
    let mut random = fastrand::Rng::with_seed(1);
    for (peak, code, input) in [(1500, 0, "warning input the noise floor is"), (i16::MAX, 3, "problem input it clips")]
    {
        let (pulse, project) = (Pulse::start(&["module-null-sink sink_name=cable norewinds=1"]), Project::new());
        let hiss: Vec<i16> = (0..60 * 8000).map(|_| random.i16(-peak..peak)).collect();
        write_wav(&project.path("hiss.wav"), &hiss, 8000);
        let _hiss = pulse.play(&project.path("hiss.wav"), "cable");
        expect(&mut doctor(&pulse, &project, "device:"), code, &[input, "warning loopback", "warning profile"]);
    }
}
