//! The `voice` check, on synthesised speech that is spoiled in known ways.

use serde_json::Value;

use crate::rig::project::{Project, assert_near};
use crate::rig::socket_peer::{Move, RATE, serve};
use crate::rig::voice::{speech, write_wav};

const REPLY: &str = "Your parcel left our warehouse and arrives on Friday.";

/// Without 80 ms in every 250.
fn choppy(voice: &[i16]) -> Vec<i16> {
    voice.iter().enumerate().map(|(index, &sample)| if index % 4000 < 2720 { sample } else { 0 }).collect()
}

/// Up to the loudest 20 ms of its middle third.
fn broken_off(voice: &[i16]) -> Vec<i16> {
    let energy = |end: &usize| voice[end - 320..*end].iter().map(|&sample| i64::from(sample).abs()).sum::<i64>();
    voice[..(voice.len() / 3..voice.len() * 2 / 3).step_by(80).max_by_key(energy).unwrap()].into()
}

#[test]
fn each_fault_is_found_in_a_file_and_named_alone() {
    let (project, good) = (Project::without_audio(), speech(REPLY, RATE));
    let other = speech("I am so sorry about that. It comes on Friday.", RATE);
    let mut both = [good.clone(), vec![0; other.len()]].concat();
    both[4000..].iter_mut().zip(&other).for_each(|(mix, sample)| *mix += sample);
    let files = [
        ("good", good.clone(), RATE, None),
        ("phone", speech(REPLY, 8000), 8000, None),
        ("choppy", choppy(&good), RATE, Some("choppy")),
        ("cut", broken_off(&other), RATE, Some("broken-off")),
        ("fast", good.clone(), 24_000, Some("sample-rate")),
        ("twice-as-fast", speech(REPLY, 8000), RATE, Some("sample-rate")),
        ("slow", speech(REPLY, 32_000), RATE, Some("sample-rate")),
        ("clipped", good.iter().map(|sample| sample.saturating_mul(12) / 4).collect(), RATE, Some("clipping")),
        ("both", both, RATE, Some("two-voices")),
    ];
    for (name, samples, rate, _) in &files {
        write_wav(&project.path(&format!("{name}.wav")), &[&[0; 8000], &samples[..], &[0; 8000]].concat(), *rate);
    }
    let names = files.each_ref().map(|(name, ..)| format!("{name}.wav")).join(" ");
    let output = project.typed(&format!("prosody --json --faults --language en {names}")).exits(0).stdout;
    let faults = |line| serde_json::from_str::<Value>(line).unwrap()["faults"].as_array().unwrap().clone();
    let found: Vec<Vec<Value>> =
        output.lines().map(|line| faults(line).iter().map(|it| it["fault"].clone()).collect()).collect();
    assert_eq!(found, files.map(|(.., fault)| Vec::from_iter(fault.map(Value::from))));
    project
        .typed("prosody --faults --no-transcribe good.wav cut.wav")
        .exits(0)
        .prints("faults: none heard")
        .prints("breaks off in mid-word");
}

#[test]
fn a_spoiled_reply_fails_by_default_with_its_span() {
    let (project, good) = (Project::new(), speech(REPLY, RATE));
    let cut = broken_off(&speech("I am so sorry about that. It comes on Friday.", RATE));
    let url = serve(&[], vec![Move::says(500, &choppy(&good)), Move { hangs_up: true, ..Move::says(500, &cut) }]);
    project.case(&["", ""]).run(&url).exits(1);
    for (turn, subject) in ["choppy", "broken-off"].into_iter().enumerate() {
        let check = project.check(turn, "voice");
        assert_eq!([&check["subject"], &check["outcome"]], [subject, "fail"], "{check}");
    }
    let began = project.json("run/calls/001-case/evidence.json")["turns"][1]["timing"]["reply_start_ms"].clone();
    assert_near(&project.check(1, "voice")["span"]["end_ms"], began.as_f64().unwrap() + cut.len() as f64 / 16.0, 60.0);
}
