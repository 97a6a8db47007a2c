//! Live stage times against the demo bot's own log: `cargo bench --bench stages [-- line log otlp]`.
//!
//! The bot's telemetry reaches the rig over the line, in the log itself, or as OTLP. For the last, this program turns
//! the log into spans on a clock that is an hour off, and posts them every five seconds.
//!
//! The bot times five stages, and those are held to the bar. It cannot time playback on a socket, where it sends a reply
//! in a burst. The last column is against its guess, which it makes from the caller's next frames.

mod shared;

use std::collections::BTreeMap;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use rig::process::Process;
use rig::project::Project;
use serde_json::{Value, json};
use shared::{rig, support};

const CASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cases/late-parcel-en.yaml");
const STAGES: [&str; 6] = ["mic", "asr", "nlu", "policy", "tts", "playback"];
/// Each way for telemetry to come, and the stages that take 400 ms longer in its call.
const ROUTES: [(&str, [&str; 2]); 3] = [("line", ["asr", "tts"]), ("log", ["mic", "policy"]), ("otlp", ["nlu", "tts"])];
const BAR_MS: f64 = 20.0;
const CLOCK_OFFSET_MS: f64 = 3_600_000.0;
const BATCH: Duration = Duration::from_secs(5);

fn main() -> ExitCode {
    let header = STAGES.map(|stage| format!("{stage:>9}")).concat();
    println!("the rig's time less the log's, in ms\nroute turn {header}");
    let wanted = shared::chosen(&ROUTES.map(|(route, _)| route));
    let mut worst = [0.0_f64; STAGES.len()];
    for (route, slowed) in ROUTES.into_iter().filter(|(route, _)| wanted.contains(route)) {
        let (turns, log) = call(route, slowed);
        let logged = logged_times(&log);
        assert_eq!(turns.len(), logged.len(), "the bot did not answer each turn once");
        for (index, (turn, logged)) in turns.iter().zip(logged).enumerate() {
            let errors = STAGES.map(|stage| turn["stages_ms"][stage].as_f64().unwrap_or(f64::INFINITY) - logged[stage]);
            println!("{route:5} {:>4} {}", index + 1, errors.map(|error| format!("{error:>9.1}")).concat());
            worst.iter_mut().zip(errors).for_each(|(worst, error)| *worst = worst.max(error.abs()));
        }
    }
    let row = worst.map(|error| format!("{error:>9.1}")).concat();
    println!("worst      {row}   (the bar is {BAR_MS}, for the stages that the bot times)");
    if worst[..STAGES.len() - 1].iter().all(|&error| error <= BAR_MS) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Gives the turns of `results.json`, and the bot's log.
fn call(route: &str, slowed: [&str; 2]) -> (Vec<Value>, Vec<Value>) {
    let project = Project::without_audio();
    let log = project.path("bot.jsonl");
    let faults = slowed.map(|stage| format!("--fault=delay={stage}:400"));
    let mut options = vec!["--listen", "ws://127.0.0.1:0", "--events", "bot.jsonl", &faults[0], &faults[1]];
    options.extend((route != "line").then_some("--no-telemetry"));
    let (_bot, url) = Process::bot(&mut project.command(&[]), &options);

    let port = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).expect("a free port").port();
    let source = match route {
        "log" => "&telemetry_log=bot.jsonl".into(),
        "otlp" => format!("&telemetry_listen={port}"),
        _ => String::new(),
    };
    let target = format!("{url}#reply_timeout_ms=60000&reply_pause_ms=1200&handoff_wait_ms=0{source}");
    let mut rig = Process::start(project.run_command(CASE, &target).stdout(Stdio::null()).stderr(Stdio::null()));
    let mut exported = 0;
    while rig.0.try_wait().expect("the rig runs").is_none() {
        std::thread::sleep(BATCH);
        let events = read_log(&log);
        if route == "otlp" && export(&events[exported..], port).is_ok() {
            exported = events.len();
        }
    }
    let results = project.results();
    assert_eq!(results["calls"][0]["rig_fault"], Value::Null, "the machine is too busy");
    (results["calls"][0]["turns"].as_array().cloned().unwrap_or_default(), read_log(&log))
}

fn read_log(path: &Path) -> Vec<Value> {
    let lines = std::fs::read_to_string(path).unwrap_or_default();
    lines.lines().map_while(|line| serde_json::from_str(line).ok()).collect()
}

fn export(events: &[Value], port: u16) -> std::io::Result<()> {
    let span = |event: &Value| {
        let time = |field: &str| Some((((event[field].as_f64()? + CLOCK_OFFSET_MS) * 1e6) as u64).to_string());
        let attribute = json!({ "key": "voicerig.stage", "value": { "stringValue": event["stage"] } });
        let [start, end] = [time("start_ms")?, time("end_ms")?];
        Some(json!({ "startTimeUnixNano": start, "endTimeUnixNano": end, "attributes": [attribute] }))
    };
    let spans: Vec<Value> = events.iter().filter_map(span).collect();
    let body = json!({ "resourceSpans": [{ "scopeSpans": [{ "spans": spans }] }] }).to_string();
    let mut stream = TcpStream::connect(("127.0.0.1", port))?;
    let head = "POST /v1/traces HTTP/1.1\r\nConnection: close\r\nContent-Type: application/json";
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    std::io::read_to_string(stream).map(drop)
}

/// For each reply.
fn logged_times(log: &[Value]) -> Vec<BTreeMap<&str, f64>> {
    let (mut turns, mut times, mut ready) = (Vec::new(), BTreeMap::new(), None);
    for event in log {
        let time = |field: &str| event[field].as_f64().unwrap_or(f64::NAN);
        if let Some(stage) = event["stage"].as_str() {
            times.insert(stage, time("end_ms") - time("start_ms"));
            ready = (stage == "tts").then(|| time("end_ms"));
        } else if let Some(ready) = ready.take_if(|_| event["type"] == "bot_started") {
            times.insert("playback", time("at_ms") - ready);
            turns.push(std::mem::take(&mut times));
        }
    }
    turns
}
