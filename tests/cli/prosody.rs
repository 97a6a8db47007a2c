use std::path::Path;

use serde_json::Value;

use crate::rig::project::Project;
use crate::rig::voice::write_wav;
use crate::support::voicerig;

const SORRY: &str = "I am really sorry we kept you waiting.";

fn say(folder: &Path, name: &str, text: &str, anger: &str) -> String {
    let path = folder.join(name).display().to_string();
    voicerig(["say", text, "--voice", "ljspeech", "--anger", anger, "--out", &path]).exits(0);
    path
}

fn write(folder: &Path, name: &str, samples: &[i16]) -> String {
    let path = folder.join(name);
    write_wav(&path, samples, 44_100);
    path.display().to_string()
}

#[test]
fn an_apology_is_found_judged_and_compared_with_a_reference() {
    let folder = tempfile::tempdir().unwrap();
    let sorry = say(folder.path(), "sorry.wav", SORRY, "1");
    let news = say(folder.path(), "news.wav", "Your replacement will ship on Friday morning.", "1");
    let lines = voicerig(["prosody", "--json", "--reference", &sorry, &sorry, &news]).exits(0).json_lines();
    assert_eq!(lines[0]["apology"]["flat"], false, "{}", lines[0]);
    assert_eq!(lines[0]["reference"]["flatter"], false);
    assert_eq!(lines[1]["apology"], Value::Null);

    voicerig(["prosody", "--language", "en", &sorry]).exits(0).prints("apology: not flat").prints("pitch spread is");

    voicerig(["prosody", "--language", "en", "--reference", &news, &sorry]).refuses("news.wav: no apology was heard");
}

#[test]
fn a_furious_voice_is_more_aroused_than_a_calm_one() {
    let folder = tempfile::tempdir().unwrap();
    let [calm, furious] = ["1", "5"].map(|anger| say(folder.path(), &format!("{anger}.wav"), SORRY, anger));
    let lines = voicerig(["prosody", "--json", "--no-transcribe", &calm, &furious]).exits(0).json_lines();
    let [calm, furious] = [0, 1].map(|index| lines[index]["arousal"].as_f64().unwrap());
    assert!(furious > calm + 0.1, "{furious} against {calm}");
}

#[test]
fn the_contour_has_a_value_for_every_ten_milliseconds() {
    let folder = tempfile::tempdir().unwrap();
    let buzz = (0..22_050).map(|n| (n % 210 - 105) as i16 * 60);
    let samples: Vec<i16> = std::iter::repeat_n(0, 22_050).chain(buzz).collect();
    let file = write(folder.path(), "buzz.wav", &samples);
    let line = &voicerig(["prosody", "--json", "--contour", "--no-transcribe", &file]).exits(0).json();
    assert_eq!(line["duration_ms"], 1000.0);
    let pitch = line["pitch_hz"].as_array().unwrap();
    assert_eq!((pitch.len(), line["level_db"].as_array().unwrap().len()), (100, 100));
    assert!(pitch[..48].iter().all(Value::is_null), "{pitch:?}");
    assert!(pitch[53..97].iter().all(|hertz| (hertz.as_f64().unwrap() - 210.0).abs() < 1.0), "{pitch:?}");
}

#[test]
fn silence_has_no_figures_and_a_missing_file_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (tiny, silent) = (write(folder.path(), "tiny.wav", &[900]), write(folder.path(), "silent.wav", &[0; 4410]));
    let lines = voicerig(["prosody", "--json", "--no-transcribe", "missing.wav", &tiny, &silent]).exits(2).json_lines();
    assert!(lines[0]["error"].as_str().unwrap().contains("missing.wav"));
    for line in &lines[1..=2] {
        assert!(
            ["loudness_lufs", "pitch_spread_st", "arousal", "apology"].iter().all(|field| line[field].is_null()),
            "{line}"
        );
    }
    voicerig(["prosody", "--no-transcribe", &silent]).exits(0).prints("no speech");
}

#[test]
fn any_words_can_be_placed_on_the_scale_and_a_floor_off_it_is_refused() {
    let project = Project::without_audio();
    for (file, melody) in [("whole.wav", "1"), ("half.wav", "0.5")] {
        project
            .voicerig(&["say", "It ships on Friday.", "--voice", "ljspeech", "--melody", melody, "--out", file])
            .exits(0);
    }
    let lines = project.typed("prosody --json --no-transcribe --all-apology --language en whole.wav half.wav");
    let lines = lines.exits(0).json_lines();
    let [whole, half] = [0, 1].map(|index| lines[index]["apology"]["expressiveness"].as_f64().unwrap());
    assert!(whole > half + 13.0, "{whole} against {half}");

    project.case(&["user: Hello, expect: {expressiveness: 0.4}"]);
    project.run("demo").refuses("write a floor from 1 to 100");
}
