//! Synthesised callers at each level of anger: `cargo bench --bench callers [-- VOICE…]`.
//!
//! Every voice says the same lines at all five levels, so that only the delivery differs. Arousal must rise with each
//! step, and whisper must understand the furious caller about as well as the calm one.

mod shared;

use std::process::ExitCode;

use shared::rig::project::Project;
use shared::support;

/// The voices of the library, and what they say.
const LANGUAGES: [(&str, &[&str], [&str; 3]); 2] = [
    (
        "en",
        &["john", "af_bella", "af_heart", "am_fenrir", "am_michael"],
        [
            "You said that on Tuesday, and nothing happened.",
            "I took a day off work for this delivery and nobody came.",
            "There has to be another way to do this.",
        ],
    ),
    (
        "zh",
        &["zf_xiaobei", "zf_xiaoyi", "zm_yunjian", "zm_yunxi", "zm_yunyang"],
        ["前天你们也是这么说的，根本没人管。", "我就想知道，这事你们准备怎么处理。", "这个损失你们必须赔偿。"],
    ),
];
/// Piper draws a new melody for each pace, which can outweigh a step of anger in one line. It is quick, so it says more.
const MORE_FOR_PIPER: [&str; 6] = [
    "I was told that somebody would call me back.",
    "You have charged my card twice for one order.",
    "Nobody has answered a single one of my messages.",
    "It stopped working after three days.",
    "I want to speak to somebody who can fix this.",
    "Why am I still locked out of my account?",
];
const LEVELS: usize = 5;
/// Of words, or for Mandarin characters, at any one level.
const MOST_ERRORS: f64 = 0.1;

#[derive(Clone, Copy, Default)]
struct Level {
    arousal: f64,
    errors: f64,
    length: f64,
}

fn main() -> ExitCode {
    let wanted: Vec<String> = shared::arguments();
    let mut is_met = true;
    println!("mean arousal, and whisper's errors, at anger 1 to 5");
    for (language, voices, lines) in LANGUAGES {
        let voices = voices.iter().filter(|voice| wanted.is_empty() || wanted.iter().any(|name| name == *voice));
        let mut takes = Vec::new();
        for voice in voices {
            let own =
                measure(language, voice, &[&lines[..], if *voice == "john" { &MORE_FOR_PIPER } else { &[] }].concat());
            is_met &= summarise(voice, &own).is_sorted_by(|lower, higher| lower.arousal < higher.arousal);
            takes.extend(own);
        }
        if !takes.is_empty() {
            is_met &= summarise(language, &takes).iter().all(|level| level.errors <= MOST_ERRORS * level.length);
            let steps = takes.iter().flat_map(|take| take.windows(2));
            let rises = steps.clone().filter(|step| step[1].arousal > step[0].arousal).count();
            println!("{:11}{rises} of {} single steps rise\n", "", steps.count());
        }
    }
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Each line at each level.
fn measure(language: &str, voice: &str, lines: &[&str]) -> Vec<Vec<Level>> {
    let project = Project::without_audio();
    let take = |line: &str, anger: usize| {
        project.voicerig(&["say", line, "--voice", voice, "--anger", &anger.to_string(), "--out", "a.wav"]).exits(0);
        let arousal = project.typed("prosody --json --no-transcribe a.wav").json()["arousal"].as_f64().unwrap();
        let heard = project.typed(&format!("transcribe --json --language {language} a.wav")).json();
        let [errors, length] = shared::errors(language, line, &heard);
        Level { arousal, errors, length }
    };
    lines.iter().map(|line| (1..=LEVELS).map(|anger| take(line, anger)).collect()).collect()
}

/// Prints a row, and gives each level's mean arousal and summed errors.
fn summarise(name: &str, takes: &[Vec<Level>]) -> [Level; LEVELS] {
    let levels = std::array::from_fn(|level| {
        let sum = |field: fn(&Level) -> f64| takes.iter().map(|take| field(&take[level])).sum::<f64>();
        let arousal = sum(|level| level.arousal) / takes.len() as f64;
        Level { arousal, errors: sum(|level| level.errors), length: sum(|level| level.length) }
    });
    let cell = |level: Level| format!("{:.2} {:>3}/{:<5}", level.arousal, level.errors, level.length);
    println!("{name:11}{}", levels.map(cell).concat());
    levels
}
