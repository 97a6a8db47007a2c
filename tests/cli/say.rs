use std::path::Path;

use crate::support::{Finished, command, finish, voicerig};

fn say(text: &str, out: &Path, options: &[&str]) -> Finished {
    finish(command().args(["say", text, "--out"]).arg(out).args(options))
}

/// Whisper's errors against `text`, and the text's length.
fn errors_in(file: &Path, text: &str, language: &str) -> (u64, u64) {
    let heard =
        finish(command().args(["transcribe", "--json", "--language", language]).arg(file)).exits(0).json_lines();
    let heard = heard[0]["text"].as_str().unwrap();
    let score = &voicerig(["wer", "--json", "--language", language, text, heard]).exits(0).json();
    (score["errors"].as_u64().unwrap(), score["length"].as_u64().unwrap())
}

#[test]
fn a_comma_is_too_short_a_pause_to_end_the_callers_turn() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("said.wav");
    for text in ["Yes, that is correct.", "You want a refund, is that right?"] {
        say(text, &file, &[]).exits(0);
        let measured = finish(command().args(["prosody", "--json", "--no-transcribe"]).arg(&file)).json_lines();
        let length =
            |pause: &serde_json::Value| pause["end_ms"].as_f64().unwrap() - pause["start_ms"].as_f64().unwrap();
        let pauses: Vec<f64> = measured[0]["pauses"].as_array().unwrap().iter().map(length).collect();
        assert!(pauses.len() == 1 && pauses[0] < 450.0, "{text}: {pauses:?}");
    }
}

#[test]
fn an_angrier_caller_sounds_more_agitated_and_is_still_understood() {
    let folder = tempfile::tempdir().unwrap();
    for (language, text) in
        [("en", "I have waited 12 days, and nothing has arrived."), ("zh", "我已经等了12天，还没收到货。")]
    {
        let files = ["1", "5"].map(|anger| {
            let file = folder.path().join(format!("{language}-{anger}.wav"));
            say(text, &file, &["--anger", anger]).exits(0);
            file
        });
        let measured =
            finish(command().args(["prosody", "--json", "--no-transcribe"]).args(&files)).exits(0).json_lines();
        let [calm, furious] = [0, 1].map(|index| measured[index]["arousal"].as_f64().unwrap());
        assert!(furious > calm + 0.1, "{language}: arousal {calm} calm, {furious} furious");
        let (errors, length) = errors_in(&files[1], text, language);
        assert!(errors * 5 <= length, "{language}: {errors} errors in {length}");
    }
}

/// A cache of its own that shares the models, so that nothing has been synthesised yet.
#[cfg(unix)]
#[test]
fn speech_is_cached_made_again_alike_when_damaged_and_needs_espeak_only_when_cold() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.wav");
    say("Hello.", &out, &[]).exits(0);
    let usual =
        std::env::var_os("VOICERIG_CACHE").map_or_else(|| dirs::cache_dir().unwrap().join("voicerig"), Into::into);
    std::os::unix::fs::symlink(usual.join("models"), folder.path().join("models")).unwrap();
    let say_with = |path: &std::ffi::OsStr| {
        finish(
            command().env("VOICERIG_CACHE", folder.path()).env("PATH", path).args(["say", "Hello.", "--out"]).arg(&out),
        )
    };
    let (no_programs, programs) = (folder.path().as_os_str(), std::env::var_os("PATH").unwrap());

    say_with(no_programs).exits(3).tells("apt install espeak-ng");
    say_with(&programs).exits(0);
    let first = std::fs::read(&out).unwrap();
    say_with(no_programs).exits(0);
    assert!(std::fs::read(&out).unwrap() == first);

    let entry = std::fs::read_dir(folder.path().join("speech")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(entry, &first[..first.len() / 2]).unwrap();
    say_with(&programs).exits(0);
    assert!(std::fs::read(&out).unwrap() == first);
}

#[test]
fn bad_input_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (text, out, options, complaint) in [
        ("", "a.wav", &[][..], "no word to say"),
        ("?! …", "a.wav", &[], "no word to say"),
        ("你好", "a.wav", &["--voice", "john"], "john speaks English"),
        ("Hi", "a.wav", &["--voice", "john", "--language", "zh"], "speaks en"),
        ("Hi", "a.wav", &["--voice", "../john"], "zf_xiaoxiao"),
        ("Hi", "a.wav", &["--anger", "6"], "1..=5"),
        ("Hi", "a.mp3", &[], ".wav"),
        ("Hi", "missing/a.wav", &[], "folder does not exist"),
    ] {
        say(text, &folder.path().join(out), options).refuses(complaint);
    }
}
