//! `voicerig analyze` on calls put together from espeak-ng's speech.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::support::voicerig;

/// espeak-ng's rate.
const RATE: usize = 22_050;

/// The text, cut where it comes within 28 dB of its loudest 5 ms.
fn spoken(folder: &TempDir, voice: &str, text: &str) -> Vec<f32> {
    let path = folder.path().join("spoken.wav");
    let mut espeak = Command::new("espeak-ng");
    assert!(espeak.args(["-v", voice, "-s", "150", "-w"]).arg(&path).arg(text).status().unwrap().success());
    let samples: Vec<f32> = hound::WavReader::open(path)
        .unwrap()
        .samples::<i16>()
        .map(|sample| f32::from(sample.unwrap()) / 32768.0)
        .collect();
    let window = RATE / 200;
    let powers: Vec<f32> =
        samples.chunks_exact(window).map(|part| part.iter().map(|sample| sample * sample).sum()).collect();
    let least = powers.iter().copied().fold(0.0, f32::max) * 10f32.powf(-2.8);
    let is_loud = |power: &f32| *power >= least;
    samples[powers.iter().position(is_loud).unwrap() * window..(powers.iter().rposition(is_loud).unwrap() + 1) * window]
        .to_vec()
}

fn silence(milliseconds: usize) -> Vec<f32> {
    vec![0.0; milliseconds * RATE / 1000]
}

fn write(folder: &TempDir, name: &str, channels: &[&[f32]]) -> PathBuf {
    let path = folder.path().join(name);
    let spec = hound::WavSpec {
        channels: channels.len() as u16,
        sample_rate: RATE as u32,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(&path, spec).unwrap();
    for n in 0..channels.iter().map(|channel| channel.len()).max().unwrap() {
        channels.iter().for_each(|channel| writer.write_sample(*channel.get(n).unwrap_or(&0.0)).unwrap());
    }
    writer.finalize().unwrap();
    path
}

/// The caller's side and the bot's, which replies 800 ms after the caller.
fn call(folder: &TempDir, reply: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let caller = [silence(500), spoken(folder, "en-us+f3", "Where is my order?")].concat();
    let bot = [&vec![0.0; caller.len()], &silence(800), reply, &silence(500)].concat();
    (caller, bot)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - expected).abs() <= 10.0), "found {found}, expected {expected}");
}

#[test]
fn either_channel_order_and_two_files_give_the_same_latency() {
    let folder = tempdir().unwrap();
    let (caller, bot) = call(&folder, &spoken(&folder, "en-us", "No."));
    let (stereo, swapped) =
        (write(&folder, "stereo.wav", &[&caller, &bot]), write(&folder, "swapped.wav", &[&bot, &caller]));
    let (alone, late) = (write(&folder, "caller.wav", &[&caller]), write(&folder, "bot.wav", &[&bot[RATE..]]));
    for arguments in [
        &[text(&stereo)][..],
        &[text(&swapped), "--caller-channel", "right"],
        &[text(&alone), "--bot", text(&late), "--bot-offset-ms", "1000"],
    ] {
        let call =
            voicerig([&["analyze", "--json", "--no-transcribe"], arguments].concat()).exits(0).json_lines().remove(0);
        assert_eq!(call["turns"].as_array().unwrap().len(), 1, "{call}");
        assert_near(&call["turns"][0]["latency_ms"], 800.0);
        assert_near(&call["latency"]["p95_ms"], 800.0);
        assert!(call["turns"][0]["reply_text"].is_null());
    }
    let table = voicerig(["analyze", "--no-transcribe", text(&stereo)]).exits(0).stdout;
    assert!(table.contains("latency p50") && table.contains("(n = 1)"), "{table}");
}

#[test]
fn the_answer_after_a_filler_is_timed_apart() {
    let folder = tempdir().unwrap();
    let filler = spoken(&folder, "en-us", "One moment please.");
    let reply = [&filler[..], &silence(1500), &spoken(&folder, "en-us", "Your order will arrive tomorrow.")].concat();
    let (caller, bot) = call(&folder, &reply);
    let file = write(&folder, "call.wav", &[&caller, &bot]);
    let call = voicerig(["analyze", "--json", "--language", "en", text(&file)]).exits(0).json_lines().remove(0);
    let turn = &call["turns"][0];
    assert!(turn["reply_text"].as_str().unwrap().contains("tomorrow"), "{turn}");
    assert!(turn["filler"].as_str().is_some_and(|filler| filler.contains("moment")), "{turn}");
    assert_near(&turn["answer_start_ms"], (caller.len() + filler.len()) as f64 * 1000.0 / RATE as f64 + 2300.0);
    assert_eq!(turn["dead_air"].as_array().unwrap().len(), 1);
}

#[test]
fn a_file_whose_sides_cannot_be_told_apart_is_an_error_in_its_place() {
    let folder = tempdir().unwrap();
    let speech = spoken(&folder, "en-us", "Hello.");
    let files = [
        write(&folder, "mono.wav", &[&speech]),
        write(&folder, "twice.wav", &[&speech, &speech]),
        write(&folder, "empty.wav", &[&[], &[]]),
    ];
    let arguments = ["analyze", "--json", "--no-transcribe"].into_iter().chain(files.iter().map(|file| text(file)));
    let lines = voicerig(arguments).exits(2).json_lines();
    assert!(lines[0]["error"].as_str().unwrap().contains("mono"));
    assert!(lines[1]["error"].as_str().unwrap().contains("same sound"));
    assert_eq!(lines[2]["turns"], Value::Array(Vec::new()));
}

#[test]
fn an_offset_that_is_not_a_time_is_refused() {
    let refused = voicerig(["analyze", "a.wav", "--bot", "b.wav", "--bot-offset-ms", "NaN"]).exits(2);
    assert!(refused.stderr.contains("give milliseconds"), "{}", refused.stderr);
}
