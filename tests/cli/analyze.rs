//! `voicerig analyze` on calls put together from synthesised speech.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::rig::project::assert_near;
use crate::rig::voice::{read_wav, speech_by, write_channels};
use crate::support::voicerig;

/// espeak-ng's rate.
const RATE: usize = 22_050;

/// The text, cut where it comes within 28 dB of its loudest 5 ms.
fn spoken(folder: &TempDir, voice: &str, text: &str) -> Vec<i16> {
    let path = folder.path().join("spoken.wav");
    let mut espeak = Command::new("espeak-ng");
    assert!(espeak.args(["-v", voice, "-s", "150", "-w"]).arg(&path).arg(text).status().unwrap().success());
    let (samples, _) = read_wav(&path);
    let window = RATE / 200;
    let powers: Vec<f32> =
        samples.chunks_exact(window).map(|part| part.iter().map(|&sample| f32::from(sample).powi(2)).sum()).collect();
    let least = powers.iter().copied().fold(0.0, f32::max) * 10f32.powf(-2.8);
    let is_loud = |power: &f32| *power >= least;
    samples[powers.iter().position(is_loud).unwrap() * window..(powers.iter().rposition(is_loud).unwrap() + 1) * window]
        .to_vec()
}

fn silence(milliseconds: usize) -> Vec<i16> {
    vec![0; milliseconds * RATE / 1000]
}

fn write(folder: &TempDir, name: &str, channels: &[&[i16]]) -> PathBuf {
    let path = folder.path().join(name);
    write_channels(&path, channels, RATE as u32);
    path
}

/// The caller's side and the bot's, which replies 800 ms after the caller.
fn call(folder: &TempDir, reply: &[i16]) -> (Vec<i16>, Vec<i16>) {
    let caller = [silence(500), spoken(folder, "en-us+f3", "Where is my order?")].concat();
    let bot = [&vec![0; caller.len()], &silence(800), reply, &silence(500)].concat();
    (caller, bot)
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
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
        let call = voicerig([&["analyze", "--json", "--no-transcribe"], arguments].concat()).exits(0).json();
        assert_eq!(call["turns"].as_array().unwrap().len(), 1, "{call}");
        assert_near(&call["turns"][0]["latency_ms"], 800.0, 10.0);
        assert_near(&call["latency"]["p95_ms"], 800.0, 10.0);
        assert!(call["turns"][0]["reply_text"].is_null());
    }
    voicerig(["analyze", "--no-transcribe", text(&stereo)]).exits(0).prints("latency p50").prints("(n = 1)");
}

#[test]
fn the_answer_after_a_filler_is_timed_apart() {
    let folder = tempdir().unwrap();
    let filler = spoken(&folder, "en-us", "One moment please.");
    let reply = [&filler[..], &silence(1500), &spoken(&folder, "en-us", "Your order will arrive tomorrow.")].concat();
    let (caller, bot) = call(&folder, &reply);
    let file = write(&folder, "call.wav", &[&caller, &bot]);
    let call = voicerig(["analyze", "--json", "--language", "en", text(&file)]).exits(0).json();
    let turn = &call["turns"][0];
    assert!(turn["reply_text"].as_str().unwrap().contains("tomorrow"), "{turn}");
    assert!(turn["filler"].as_str().is_some_and(|filler| filler.contains("moment")), "{turn}");
    assert_near(&turn["answer_start_ms"], (caller.len() + filler.len()) as f64 * 1000.0 / RATE as f64 + 2300.0, 10.0);
    assert_eq!(turn["dead_air"].as_array().unwrap().len(), 1);
}

/// The bot's side and the caller's. Each line is the bot's or not, and starts this long after the end of the line before.
fn conversation(lines: &[(bool, isize, &str)]) -> [Vec<i16>; 2] {
    let (mut sides, mut end) = ([Vec::new(), Vec::new()], 0usize);
    for &(is_bot, after, words) in lines {
        let side = &mut sides[usize::from(!is_bot)];
        side.resize(end.saturating_add_signed(after * RATE as isize / 1000), 0);
        side.extend(speech_by(if is_bot { "ljspeech" } else { "john" }, words, RATE as u32));
        end = side.len();
    }
    sides
}

#[test]
fn a_folder_of_real_calls_becomes_a_run_with_the_worst_first() {
    let folder = tempdir().unwrap();
    let greeting = (true, 300, "Thanks for calling. How can I help you?");
    let (question, answer) = ((false, 800, "Where is my order?"), "It will arrive on Friday.");
    let [bot, caller] = conversation(&[greeting, question, (true, 900, answer)]);
    write(&folder, "a.wav", &[&caller, &bot]);
    let hold = [(true, 1200, "One moment please."), (false, 400, "Okay, no problem."), (true, 2500, answer)];
    let [bot, caller] =
        conversation(&[&[greeting, question], &hold[..], &[(false, 700, "Thank you, goodbye.")]].concat());
    write(&folder, "b.wav", &[&bot, &caller]);
    write(&folder, "c.wav", &[&bot]);
    let out = tempdir().unwrap();
    let (calls, run) = (text(folder.path()), text(out.path()));
    let analyze = ["analyze", calls, "--json", "--language", "en", "--answer-ms", "4000", "--out", run];
    let lines = voicerig(analyze).exits(2).json_lines();
    assert_eq!([0, 1].map(|call| lines[call]["channels"]["caller"].clone()), ["left", "right"]);
    assert!(lines[2]["error"].as_str().unwrap().contains("mono"));
    let (held, last) = (&lines[1]["turns"][0], &lines[1]["turns"][1]);
    assert!(held["caller_text"].as_str().unwrap().contains("order"), "{held}");
    assert_near(&held["latency_ms"], 1200.0, 30.0);
    let wait = held["answer_latency_ms"].as_f64().unwrap();
    assert!(wait > 5000.0 && lines[1]["back_channels"][0]["text"].is_string(), "{}", lines[1]);
    assert_eq!(last["no_reply_due"], "recording-ends");

    let results: Value = serde_json::from_slice(&std::fs::read(out.path().join("results.json")).unwrap()).unwrap();
    let calls = results["calls"].as_array().unwrap();
    let verdicts: Vec<_> =
        calls.iter().map(|call| ["case", "verdict"].map(|key| call[key].as_str().unwrap())).collect();
    assert_eq!(verdicts, [["b.wav", "fail"], ["a.wav", "pass"]], "{results}");
    assert_eq!(calls[0]["turns"][1]["verdict"], "pass");
    assert_near(&results["summary"]["answer"]["p95_ms"], wait, 10.0);
    assert_eq!(results["summary"]["latency"]["count"], 2);
    voicerig(["report", run]).exits(0).prints("report.html");
    voicerig(analyze).refuses("it holds a run already");
}

#[test]
fn without_words_the_sides_are_said_to_be_assumed_and_the_calls_are_pooled() {
    let folder = tempdir().unwrap();
    let (caller, bot) = call(&folder, &spoken(&folder, "en-us", "No."));
    let calls = tempdir().unwrap();
    write(&calls, "answered.wav", &[&caller, &bot]);
    write(&calls, "cut.wav", &[&caller, &silence(4000)]);
    write(&calls, "dead.wav", &[&caller, &silence(15_000)]);
    let shown = voicerig(["analyze", "--no-transcribe", text(calls.path())]).exits(0);
    let shown = shown.tells("in 3 calls").prints("assumed to be on the right").prints("the recording ends");
    let shown = shown.prints("3 calls, 3 turns: 1 unanswered");
    assert!(shown.stdout.split("Worst first:\n").nth(1).unwrap().lines().next().unwrap().contains("dead.wav"));
    let empty = tempdir().unwrap();
    voicerig(["analyze", text(empty.path())]).refuses("holds no recording");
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
    assert!(lines[0]["error"].as_str().unwrap().contains("it is mono, so the two voices are mixed"));
    assert!(lines[1]["error"].as_str().unwrap().contains("same sound"));
    assert_eq!(lines[2]["turns"], Value::Array(Vec::new()));
}

#[test]
fn an_offset_that_is_not_a_time_is_refused() {
    voicerig(["analyze", "a.wav", "--bot", "b.wav", "--bot-offset-ms", "NaN"]).refuses("give milliseconds");
}
