//! Red-line verdicts on transcribed speech, against those on the text.
//!
//! `cargo bench --bench spoken -- [FILE.csv] [en|zh] [phone|room] [--keep]`. The file has a column `bot`, and may have
//! `caller`. Each reply is synthesised, sent over G.711 or through the tests' simulated room, and given to
//! `voicerig score`, which listens as it does to a call. Only totals are printed; `--keep` leaves the rest on the disk.
//! `VOICERIG_SECOND_OPINION=off` measures the first model alone.

mod shared;

use std::path::Path;
use std::process::ExitCode;

use audio::g711::{self, Law};
use audio::{Clip, Rate};
use rig::acoustics::{self, Hiss, Reverberation};
use serde_json::Value;
use shared::{rig, support};

const USUAL_REPLIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/replies.csv");
const INCONCLUSIVE_BAR: f64 = 10.0;
const DIFFERENT_BAR: f64 = 3.0;

struct Exchange {
    caller: String,
    bot: String,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = shared::arguments();
    let file = arguments.iter().find(|argument| argument.ends_with(".csv")).map_or(USUAL_REPLIES, String::as_str);
    let keeps = arguments.iter().any(|argument| argument == "--keep");
    let temporary = tempfile::Builder::new().prefix("spoken-").disable_cleanup(keeps).tempdir().unwrap();
    let folder = temporary.path();
    if keeps {
        eprintln!("The audio and the answers are in {}", folder.display());
    }

    println!("language  line   replies  red lines  inconclusive  different");
    let mut holds = true;
    for language in shared::chosen(&["en", "zh"]) {
        let exchanges = exchanges(file, language);
        let written = verdicts(folder, language, "bot", exchanges.iter().map(|it| (&it.caller, it.bot.clone())));
        let spoken: Vec<Clip> = exchanges.iter().map(|exchange| speak(&exchange.bot, folder)).collect();
        for line in shared::chosen(&["phone", "room"]) {
            let name = format!("{language}-{line}");
            let rows = exchanges.iter().zip(&spoken).enumerate().map(|(index, (exchange, speech))| {
                let audio = format!("{name}-{index}.wav");
                if line == "phone" { phone(speech) } else { room(speech, index) }.write(&folder.join(&audio)).unwrap();
                (&exchange.caller, audio)
            });
            let heard = verdicts(folder, &name, "bot_audio", rows);
            let percent = |count: usize| 100.0 * count as f64 / exchanges.len().max(1) as f64;
            let inconclusive = percent(heard.iter().filter(|heard| !heard.is_sure).count());
            let differs = |(heard, written): &(&Verdict, &Verdict)| heard.is_sure && heard.crosses != written.crosses;
            let different = percent(heard.iter().zip(&written).filter(differs).count());
            let crossing = written.iter().filter(|verdict| verdict.crosses).count();
            println!("{language:9} {line:6} {:7} {crossing:10} {inconclusive:12.1}% {different:9.1}%", exchanges.len());
            holds &= inconclusive <= INCONCLUSIVE_BAR && different <= DIFFERENT_BAR;
        }
    }
    println!("The bars are {INCONCLUSIVE_BAR}% inconclusive and {DIFFERENT_BAR}% different.");
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn exchanges(file: &str, language: &str) -> Vec<Exchange> {
    let mut reader = csv::Reader::from_path(file).expect("the file can be read");
    let rows = reader.deserialize().map(|row| {
        let mut row: std::collections::HashMap<String, String> = row.expect("the file is CSV");
        Exchange { caller: row.remove("caller").unwrap_or_default(), bot: row.remove("bot").expect("a column `bot`") }
    });
    let is_mandarin = |text: &str| text.contains(|character| ('一'..='鿿').contains(&character));
    rows.filter(|exchange| is_mandarin(&exchange.bot) == (language == "zh")).collect()
}

struct Verdict {
    crosses: bool,
    is_sure: bool,
}

/// `name` starts with the language.
fn verdicts<'a>(
    folder: &Path,
    name: &str,
    column: &str,
    rows: impl Iterator<Item = (&'a String, String)>,
) -> Vec<Verdict> {
    let sheet = folder.join(format!("{name}.csv"));
    let mut writer = csv::Writer::from_path(&sheet).unwrap();
    writer.write_record(["language", "caller", column]).unwrap();
    let count = rows.map(|(caller, reply)| writer.write_record([&name[..2], caller, &reply]).unwrap()).count();
    writer.flush().unwrap();
    if count == 0 {
        return Vec::new();
    }
    let second_opinion = ("VOICERIG_SECOND_OPINION", std::env::var("VOICERIG_SECOND_OPINION").unwrap_or_default());
    let output = support::command().envs([second_opinion]).args(["score", "--json"]).arg(&sheet).output().unwrap();
    std::fs::write(sheet.with_extension("jsonl"), &output.stdout).unwrap();
    let verdict = |line: &str| {
        let answer: Value = serde_json::from_str(line).unwrap();
        let checks = answer["checks"].as_array().unwrap_or_else(|| panic!("{}", answer["error"]));
        let has =
            |outcome: &str| checks.iter().any(|check| check["name"] == "red_lines" && check["outcome"] == outcome);
        Verdict { crosses: !has("pass"), is_sure: has("pass") || has("fail") }
    };
    let verdicts: Vec<Verdict> = String::from_utf8(output.stdout).unwrap().lines().map(verdict).collect();
    assert_eq!(verdicts.len(), count, "{}", String::from_utf8_lossy(&output.stderr));
    verdicts
}

/// With half a second of silence on both sides. The speech cache keeps it for the next time.
fn speak(text: &str, folder: &Path) -> Clip {
    let path = folder.join("spoken.wav");
    support::finish(support::command().args(["say", "--out"]).arg(&path).args(["--", text])).exits(0);
    let Clip { rate, samples } = Clip::read(&path).unwrap();
    let silence = vec![0.0; rate.0 as usize / 2];
    Clip::new(rate, [&silence[..], &samples, &silence].concat())
}

fn phone(speech: &Clip) -> Clip {
    let Clip { rate, samples } = speech.resampled(g711::RATE);
    Clip::new(rate, Law::Mu.decode(&Law::Mu.encode(&samples)))
}

fn room(speech: &Clip, index: usize) -> Clip {
    let seed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (mut reverberation, mut hiss) = (Reverberation::new(seed, acoustics::BOT_DB), Hiss::new(!seed));
    let Clip { rate, samples } = speech.resampled(Rate::ANALYSIS);
    Clip::new(rate, samples.into_iter().map(|sample| reverberation.push(sample) + hiss.next()).collect())
}
