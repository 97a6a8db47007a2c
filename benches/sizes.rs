//! Time and memory for each kind of input, at its usual size and at ten times that: `cargo bench --bench sizes`.
//! It fails where the time grows faster than the size.

mod shared;

use std::fmt::Write;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, ExitCode};

use rig::voice::{speech_by, to_bytes, write_channels, write_wav};
use serde_json::json;
use shared::{rig, support};
use tokio_tungstenite::tungstenite::{Message, accept};

const MOST_SLOWDOWN: f64 = 12.0;
const MOST_MEGABYTES: f64 = 500.0;
const RATE: usize = 16_000;
const HEADER: [&str; 4] = ["call", "date", "caller", "bot"];

/// Writes an input of this size into the folder, and gives the command line that reads it.
type Input = fn(&Path, usize) -> String;

const INPUTS: [(&str, usize, Input); 11] = [
    ("cases in one file", 300, cases),
    ("aliases in one case", 20, aliases),
    ("rows of parameters", 200, parameters),
    ("rows in a workbook", 5000, workbook),
    ("items in a JSON array", 5000, json_array),
    ("calls unfinished in a log", 500, interleaved_log),
    ("sentences in a reply", 4, long_reply),
    ("minutes of a recording", 6, recording),
    ("seconds of a played clip", 5, |folder, seconds| call(folder, seconds, 1, 0)),
    ("seconds of audio in a message", 5, |folder, seconds| call(folder, 2, seconds, 0)),
    ("events a second", 10, |folder, events| call(folder, 10, 1, events)),
];

fn main() -> ExitCode {
    if let [flag, row, size] = &std::env::args().skip(1).collect::<Vec<_>>()[..]
        && flag == "--one"
    {
        let folder = tempfile::tempdir().unwrap();
        let line = INPUTS[row.parse::<usize>().unwrap()].2(folder.path(), size.parse().unwrap());
        let (_, used) = shared::measured(voicerig(folder.path()).args(line.split(' ')));
        println!("{}", json!([used.cpu, used.megabytes]));
        return ExitCode::SUCCESS;
    }
    println!("{:30}{:>7}{:>9}{:>7}   {:>7}{:>9}{:>7}", "", "usual", "CPU (s)", "MB", "tenfold", "CPU (s)", "MB");
    let mut holds = true;
    for (row, (name, usual, _)) in INPUTS.into_iter().enumerate() {
        let [small, large] = [usual, 10 * usual].map(|size| measure(row, size));
        let cells = |size: usize, (cpu, megabytes): (f64, f64)| format!("{size:7}{cpu:9.2}{megabytes:7.0}");
        println!("{name:30}{}   {}", cells(usual, small), cells(10 * usual, large));
        holds &= large.0 <= MOST_SLOWDOWN * small.0 && large.1 <= MOST_MEGABYTES;
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Seconds and megabytes. What the parent still holds counts in a child's peak, so a fresh process makes each input.
fn measure(row: usize, size: usize) -> (f64, f64) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    serde_json::from_str(&shared::measured(command.args(["--one", &row.to_string(), &size.to_string()])).0).unwrap()
}

fn voicerig(folder: &Path) -> Command {
    let mut command = support::command();
    command.current_dir(folder).env("VOICERIG_THREADS", "1").stderr(std::process::Stdio::null());
    command
}

fn checked(folder: &Path, yaml: &str) -> String {
    std::fs::write(folder.join("cases.yaml"), yaml).unwrap();
    "check cases.yaml".into()
}

fn cases(folder: &Path, count: usize) -> String {
    let turns = "  - {user: Where is my parcel?, anger: 3, expect: {says: [order number]}}\n".repeat(4);
    checked(folder, &(0..count).map(|id| format!("---\nid: case-{id}\nturns:\n{turns}")).collect::<String>())
}

fn aliases(folder: &Path, count: usize) -> String {
    let first = "id: case\nturns:\n  - {user: Hello, expect: &usual {says: [sorry], latency_ms: 900}}\n";
    checked(folder, &(first.to_owned() + &"  - {user: And then?, expect: *usual}\n".repeat(count)))
}

fn parameters(folder: &Path, count: usize) -> String {
    let mut yaml = "id: case\nturns: [{user: Order <order>, expect: {read_back: <order>}}]\nparameters:\n".to_owned();
    (0..count).for_each(|row| writeln!(yaml, "  - {{order: {}}}", 10_000 + row).unwrap());
    checked(folder, &yaml)
}

/// Calls of four turns, of which `at_once` take turns in the log.
fn log(turns: usize, at_once: usize) -> impl Iterator<Item = [String; 4]> {
    (0..turns).map(move |turn| {
        let (call, order) = (turn / (4 * at_once) * at_once + turn % at_once, 10_000 + turn);
        [format!("c-{call}"), "2026-03-01".into(), format!("Where is order {order}?"), "It is on its way.".into()]
    })
}

fn workbook(folder: &Path, rows: usize) -> String {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, cells) in (0..).zip([HEADER.map(String::from)].into_iter().chain(log(rows, 1))) {
        sheet.write_row(row, 0, cells).unwrap();
    }
    workbook.save(folder.join("log.xlsx")).unwrap();
    "mine log.xlsx".into()
}

fn json_array(folder: &Path, items: usize) -> String {
    let item =
        |[call, date, caller, bot]: [String; 4]| json!({ "call": call, "date": date, "caller": caller, "bot": bot });
    std::fs::write(folder.join("log.json"), json!(log(items, 1).map(item).collect::<Vec<_>>()).to_string()).unwrap();
    "mine log.json".into()
}

fn interleaved_log(folder: &Path, at_once: usize) -> String {
    let rows: Vec<String> =
        [HEADER.join(",")].into_iter().chain(log(4 * at_once, at_once).map(|row| row.join(","))).collect();
    std::fs::write(folder.join("log.csv"), rows.join("\n")).unwrap();
    "mine log.csv".into()
}

fn long_reply(folder: &Path, sentences: usize) -> String {
    let reply: String =
        (0..sentences).map(|parcel| format!("Parcel {parcel} left our warehouse on Monday. ")).collect();
    std::fs::write(folder.join("replies.csv"), format!("bot\n{reply}\n")).unwrap();
    "score replies.csv".into()
}

/// Synthesised speech, over and over for this long.
fn speech(voice: &str, seconds: usize) -> Vec<i16> {
    let said = speech_by(voice, "I have been waiting ten days for it.", RATE as u32);
    said.into_iter().cycle().take(seconds * RATE).collect()
}

fn recording(folder: &Path, minutes: usize) -> String {
    let side = |voice, before: usize| [vec![0; before * RATE], speech(voice, 4), vec![0; (6 - before) * RATE]].concat();
    let [caller, bot] = [side("john", 0), side("ljspeech", 5)].map(|turn| turn.repeat(6 * minutes));
    write_channels(&folder.join("call.wav"), &[&caller, &bot], RATE as u32);
    "analyze --no-transcribe call.wav".into()
}

/// A call of one turn to a peer that sends its whole reply as one message, a second after the clip.
fn call(folder: &Path, clip_seconds: usize, reply_seconds: usize, events_a_second: usize) -> String {
    write_wav(&folder.join("clip.wav"), &speech("john", clip_seconds), RATE as u32);
    std::fs::write(folder.join("case.yaml"), "id: case\nlanguage: en\nturns: [{audio: clip.wav}]").unwrap();
    let reply = to_bytes(&speech("ljspeech", reply_seconds));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut socket = accept(listener.accept().unwrap().0).unwrap();
        // The rig sends a hundred frames a second.
        for frame in 0.. {
            socket.read().ok()?;
            if frame % 100 < events_a_second {
                socket.send(Message::text(json!({ "type": "reply", "text": "A few words." }).to_string())).ok()?;
            }
            if frame == 100 * (clip_seconds + 1) {
                socket.send(Message::binary(reply.clone())).ok()?;
            }
        }
        Some(())
    });
    format!("run case.yaml --no-judge --out run --target ws://{address}/#greeting_wait_ms=0&handoff_wait_ms=0")
}
