use std::path::Path;

use crate::models::base_model;
use crate::support::{command, finish, voicerig};

fn say(text: &str, folder: &Path) -> String {
    let file = folder.join("said.wav").display().to_string();
    voicerig(["say", text, "--voice", "ljspeech", "--out", &file]).exits(0);
    file
}

#[test]
fn each_file_gets_a_line_in_order_and_a_bad_one_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let file = say("Thank you for waiting.", folder.path());
    let model = base_model().display().to_string();
    let lines = voicerig(["transcribe", "--json", "--model", &model, "Cargo.toml", &file]).exits(2).json_lines();
    assert!(lines[0]["error"].as_str().unwrap().contains("Cargo.toml"));
    assert_eq!((&lines[1]["file"], &lines[1]["language"]), (&file.as_str().into(), &"en".into()));
    assert!(lines[1]["text"].as_str().unwrap().starts_with("Thank you for waiting"), "{}", lines[1]);
    assert_eq!(lines[1]["words"][3]["end_ms"].as_f64().map(|end| end > 500.0), Some(true));
}

#[test]
fn a_glossary_gives_a_name_its_spelling_and_whisper_logs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = say("Your Quick Pay card is ready.", folder.path());
    assert!(!voicerig(["transcribe", &file]).exits(0).stdout.contains("KwikPay"));
    let finished = voicerig(["transcribe", "--glossary", "KwikPay,Zendaro", &file]).exits(0);
    assert!(finished.stdout.contains("KwikPay card") && !finished.stdout.contains("Zendaro"), "{}", finished.stdout);
    assert_eq!(finished.stderr, "");
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let glossary = "Zendaro,".repeat(100);
    voicerig(["transcribe", "--glossary", &glossary, "Cargo.toml"]).refuses("glossary");
    voicerig(["transcribe", "--threads", "0", "Cargo.toml"]).refuses("--threads");
    let finished = finish(command().args(["transcribe", "Cargo.toml"]).env("VOICERIG_THREADS", "many"));
    finished.refuses("VOICERIG_THREADS");
}
