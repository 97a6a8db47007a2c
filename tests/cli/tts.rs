//! A synthesiser alone: spoken now or given as files, and gated against a baseline.

use std::process::Command;

use serde_json::Value;

use crate::rig::project::Project;
use crate::rig::text_peer::serve_http;
use crate::rig::voice::{read_wav, write_wav};

fn outcomes(spoken: &Value) -> Vec<String> {
    let outcome = |check: &Value| format!("{} {}", check["name"], check["outcome"]).replace('"', "");
    spoken["checks"].as_array().unwrap().iter().map(outcome).collect()
}

fn espeak(project: &Project, voice: &str, text: &str, file: &str) {
    let path = project.write(file, "").path(file);
    assert!(Command::new("espeak-ng").args(["-v", voice, "-w"]).arg(path).arg(text).status().unwrap().success());
}

/// Silences 30 ms of the loudest vowel, from one of its peaks.
fn drop_out(project: &Project, file: &str) {
    let (mut samples, rate) = read_wav(&project.path(file));
    let peak = (0..samples.len()).max_by_key(|&at| samples[at].unsigned_abs()).unwrap();
    samples[peak + 1..][..rate as usize * 3 / 100].fill(0);
    write_wav(&project.path(file), &samples, rate);
}

#[test]
fn a_synthesiser_alone_is_checked_for_its_words_and_its_apology() {
    let project = Project::without_audio();
    let line = "I am so sorry about the delay, and your refund is forty dollars.";
    project.write("lines.csv", &format!("text\n\"{line}\"\n"));
    let command = format!(
        "'{}' say --voice af_heart --out \"$VOICERIG_AUDIO\" -- \"$VOICERIG_TEXT\"",
        env!("CARGO_BIN_EXE_voicerig")
    );
    let good = project.voicerig(&["tts", "lines.csv", "--tts-command", &command, "--out", "good", "--json"]).exits(0);
    assert_eq!(outcomes(&good.json())[..3], ["intelligible pass", "signal pass", "apology pass"]);
    assert_eq!(project.results_in("good")["verdict"], "pass");
    assert!(project.path("good/001.wav").is_file());

    // A voice with no melody, which says the wrong sum.
    let wrong = line.replace("forty", "ninety");
    project.voicerig(&["say", &wrong, "--voice", "af_heart", "--flat", "--out", "flat.wav"]).exits(0);
    let audio = std::fs::read(project.path("flat.wav")).unwrap();
    let url = serve_http(move |head, body| {
        let is_right = head.starts_with("POST /v1/audio/speech ")
            && serde_json::from_slice::<Value>(body).unwrap()["input"] == line;
        if is_right { (200, audio.clone()) } else { (400, Vec::new()) }
    });
    let bad = project.voicerig(&["tts", "lines.csv", "--tts", &url, "--json"]).exits(1);
    assert_eq!(outcomes(&bad.json())[..3], ["intelligible fail", "signal pass", "apology fail"]);
    assert!(
        project
            .voicerig(&["tts", "lines.csv", "--tts-command", "echo no >&2; exit 4"])
            .exits(3)
            .stderr
            .contains("exited with 4: no")
    );
}

#[test]
fn a_folder_of_files_is_a_run_that_is_frozen_compared_and_judged_again() {
    let project = Project::without_audio();
    // Whisper takes this voice's "Sorry" for another word.
    let sorry = "Sorry to keep you waiting.";
    for folder in ["v1", "v2"] {
        espeak(&project, "en", "Your order will come on Monday.", &format!("{folder}/news.wav"));
    }
    drop_out(&project, "v2/news.wav");
    espeak(&project, "en", sorry, "mixed/sorry.wav");
    project.write("mixed/manifest.csv", &format!("file,text\nsorry.wav,{sorry}\n")).write("mixed/torn.wav", "RIFF");

    let lines = project.typed("tts mixed --json").exits(2).tells("torn.wav").json_lines();
    assert_eq!(lines[0]["apology"]["text"], sorry);
    assert!(lines[1]["file"] == "torn.wav" && lines[1]["error"].is_string(), "{}", lines[1]);

    project.typed("tts v1 --out runs/1").exits(0).prints("heard: Your order");
    project.typed("baseline runs/1 --out frozen").exits(0).prints("1 of 1 cases passed");
    project.typed("tts v2 --out runs/2").exits(1).prints("it drops out");
    project.typed("judge runs/2").exits(1).prints("it drops out");
    let compared = project.typed("compare frozen runs/2").exits(1).prints("TTS  signal in news");
    compared.prints("frozen/calls/001-news/bot.wav").prints("runs/2/calls/001-news/bot.wav");
    assert_eq!(project.path("runs/2/report/audio-1").read_dir().unwrap().count(), 2);

    project.typed("tts runs/1").refuses("this is a run");
    project.typed("tts v1 --out runs/1").refuses("holds a run already");
    project.write("lines.csv", "text\nHello.\n").typed("tts lines.csv").refuses("give --tts or --tts-command");
}

#[test]
fn the_floor_of_expressiveness_is_for_the_lines_that_apologise() {
    let project = Project::without_audio();
    espeak(&project, "en", "Good morning.", "voice/greeting.wav");
    espeak(&project, "en", "I am so sorry about that.", "voice/sorry.wav");
    let lines = project.typed("tts voice --language en --min-expressiveness 99.5 --json").exits(1).json_lines();
    assert_eq!(outcomes(&lines[0]), ["intelligible skipped", "signal pass"]);
    assert!(outcomes(&lines[1]).contains(&"expressiveness fail".into()), "{}", lines[1]);
}

#[test]
fn a_formant_voice_that_closes_its_plosives_in_silence_drops_out_only_where_audio_was_lost() {
    let project = Project::without_audio();
    let lines = [
        ("en", "Just breathe, okay? Relax."),
        ("en", "Could you give me your order number?"),
        ("en-us+f3", "Stop, take a ticket, and put it back at the top."),
        ("en-us+klatt", "That depends on the weight of the packet."),
    ];
    let files: Vec<String> = (0..lines.len()).map(|number| format!("{number}.wav")).collect();
    lines.iter().zip(&files).for_each(|((voice, text), file)| espeak(&project, voice, text, file));
    let measure =
        || project.typed(&format!("prosody --json --no-transcribe --faults {}", files.join(" "))).json_lines();
    let count = |found: &Value, field: &str| found[field].as_array().unwrap().len();
    let flaws = |found: &Value| (count(found, "dropouts"), count(found, "faults"), found["cut_off"] == true);
    assert_eq!(measure().iter().map(flaws).collect::<Vec<_>>(), [(0, 0, false); 4]);
    files.iter().for_each(|file| drop_out(&project, file));
    assert_eq!(measure().iter().map(flaws).collect::<Vec<_>>(), [(1, 0, false); 4]);
}
