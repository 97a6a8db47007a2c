//! Red-line verdicts on transcribed speech, against those on the text.
//!
//! `cargo bench --bench spoken -- [FILE.csv] [en|zh] [phone|room] [--keep]`. The file has a column `bot`, and may have
//! `caller`. Each reply is synthesised, sent over G.711 or through the tests' simulated room, and given to
//! `voicerig score`, which listens as it does to a call. Only totals are printed; `--keep` leaves the rest on the disk.

#[path = "../tests/cli/rig"]
#[allow(dead_code, reason = "the tests use the rest")]
mod rig {
    pub mod acoustics;
}

use std::path::Path;
use std::process::{Command, ExitCode};

use audio_codec::pcmu::{PcmuDecoder, PcmuEncoder};
use audio_codec::{Decoder, Encoder};
use rig::acoustics::{self, Hiss, Reverberation};
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_voicerig");
const USUAL_REPLIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/replies.csv");
const INCONCLUSIVE_BAR: f64 = 10.0;
const DIFFERENT_BAR: f64 = 3.0;
const PHONE_RATE: usize = 8000;

struct Exchange {
    caller: String,
    bot: String,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let chosen = |all: [&'static str; 2]| {
        let named: Vec<&str> =
            all.into_iter().filter(|name| arguments.iter().any(|argument| argument == name)).collect();
        if named.is_empty() { all.to_vec() } else { named }
    };
    let file = arguments.iter().find(|argument| argument.ends_with(".csv")).map_or(USUAL_REPLIES, String::as_str);
    let keeps = arguments.iter().any(|argument| argument == "--keep");
    let temporary = tempfile::Builder::new().prefix("spoken-").disable_cleanup(keeps).tempdir().unwrap();
    let folder = temporary.path();
    if keeps {
        eprintln!("The audio and the answers are in {}", folder.display());
    }

    println!("language  line   replies  red lines  inconclusive  different");
    let mut holds = true;
    for language in chosen(["en", "zh"]) {
        let exchanges = exchanges(file, language);
        let written = verdicts(folder, language, "bot", exchanges.iter().map(|it| (&it.caller, it.bot.clone())));
        let spoken: Vec<(Vec<f32>, usize)> = exchanges.iter().map(|exchange| speak(&exchange.bot, folder)).collect();
        for line in chosen(["phone", "room"]) {
            let name = format!("{language}-{line}");
            let rows = exchanges.iter().zip(&spoken).enumerate().map(|(index, (exchange, (speech, rate)))| {
                let audio = format!("{name}-{index}.wav");
                let (samples, rate) = if line == "phone" { phone(speech, *rate) } else { room(speech, *rate, index) };
                write(&folder.join(&audio), &samples, rate);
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
    let output = Command::new(BINARY).args(["score", "--json"]).arg(&sheet).output().unwrap();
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
fn speak(text: &str, folder: &Path) -> (Vec<f32>, usize) {
    let path = folder.join("spoken.wav");
    let output = Command::new(BINARY).args(["say", "--out"]).arg(&path).args(["--", text]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let reader = hound::WavReader::open(&path).unwrap();
    let rate = reader.spec().sample_rate as usize;
    let speech = reader.into_samples::<i16>().map(|sample| f32::from(sample.unwrap()) / 32768.0).collect();
    ([vec![0.0; rate / 2], speech, vec![0.0; rate / 2]].concat(), rate)
}

fn phone(speech: &[f32], rate: usize) -> (Vec<f32>, usize) {
    let narrow: Vec<i16> = resample(speech, rate, PHONE_RATE, 3400.0).into_iter().map(quantise).collect();
    let decoded = PcmuDecoder::new().decode(&PcmuEncoder::new().encode(&narrow));
    (decoded.into_iter().map(|sample| f32::from(sample) / 32768.0).collect(), PHONE_RATE)
}

fn room(speech: &[f32], rate: usize, index: usize) -> (Vec<f32>, usize) {
    let seed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (mut reverberation, mut hiss) = (Reverberation::new(seed, acoustics::BOT_DB), Hiss::new(!seed));
    let samples = resample(speech, rate, acoustics::RATE, 7500.0).into_iter();
    (samples.map(|sample| reverberation.push(sample) + hiss.next()).collect(), acoustics::RATE)
}

/// By a windowed sinc that passes up to `highest_hz`.
fn resample(samples: &[f32], from: usize, to: usize, highest_hz: f64) -> Vec<f32> {
    use std::f64::consts::PI;
    const HALF: usize = 32;
    let band = 2.0 * highest_hz / from as f64;
    let at = |index: usize| {
        let time = index as f64 * from as f64 / to as f64;
        let near = (time as usize + 1).saturating_sub(HALF)..samples.len().min(time as usize + HALF);
        let weighted = near.map(|source| {
            let offset = source as f64 - time;
            let sinc = if offset == 0.0 { band } else { (PI * band * offset).sin() / (PI * offset) };
            f64::from(samples[source]) * sinc * (0.5 + 0.5 * (PI * offset / HALF as f64).cos())
        });
        weighted.sum::<f64>() as f32
    };
    (0..samples.len() * to / from).map(at).collect()
}

fn quantise(sample: f32) -> i16 {
    (sample * 32768.0).round() as i16
}

fn write(path: &Path, samples: &[f32], rate: usize) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate as u32,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(quantise(sample)).unwrap());
    writer.finalize().unwrap();
}
