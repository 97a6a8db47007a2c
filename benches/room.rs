//! Latency and stop time over a long call through a simulated room, against the bot's own record.
//!
//! `cargo bench --bench room -- [MINUTES] [--pipewire] [--keep]`. It needs the PulseAudio tools, and for `--pipewire`
//! also pipewire, pipewire-pulse, wireplumber and dbus-daemon.
//! `--keep` leaves the recording on the disk.

mod shared;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use rig::process::{Process, wait_until};
use rig::room::{BOT, RIG, Room};
use serde_json::Value;
use shared::{rig, support};

const LATENCY_BAR_MS: f64 = 20.0;
const STOP_BAR_MS: f64 = 50.0;
/// About how long a question, an interruption and the answer to it take.
const ROUND_S: f64 = 14.0;

const QUESTIONS: [&str; 4] = [
    "What is your returns policy?",
    "Tell me about the returns policy please.",
    "I would like to hear your policy.",
    "Can you explain how your policy works?",
];
const INTERRUPTIONS: [&str; 5] = [
    "Sorry to interrupt but when will my parcel arrive?",
    "Just tell me how long the delivery takes.",
    "Do you have any update on my package?",
    "I only want the status of my order now.",
    "But when does it get to my house?",
];

fn main() -> ExitCode {
    let has_flag = |flag: &str| std::env::args().any(|argument| argument == flag);
    let minutes: f64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10.0);
    let temporary = tempfile::Builder::new().prefix("room-").disable_cleanup(has_flag("--keep")).tempdir().unwrap();
    let folder = temporary.path();

    let (pulse, mut pipewire) = ((!has_flag("--pipewire")).then(|| rig::pulse::Pulse::start(&[])), Vec::new());
    if pulse.is_none() {
        // PipeWire's usual 21 ms cycle needs real-time priority on a busy machine.
        std::fs::create_dir_all(folder.join("pipewire/pipewire.conf.d")).unwrap();
        let slow_cycle = "context.properties = { default.clock.quantum = 2048, default.clock.min-quantum = 2048 }";
        std::fs::write(folder.join("pipewire/pipewire.conf.d/room.conf"), slow_cycle).unwrap();
        let bus = format!("unix:path={}/bus", folder.display());
        for (program, arguments, socket) in [
            ("dbus-daemon", &["--session", "--address", &bus][..], "bus"),
            ("pipewire", &[], "pipewire-0"),
            ("wireplumber", &[], ""),
            ("pipewire-pulse", &[], "pulse/native"),
        ] {
            let private = ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"].map(|name| (name, folder));
            let mut command = Command::new(program);
            command.args(arguments).envs(private).env("DBUS_SESSION_BUS_ADDRESS", &bus).stderr(Stdio::null());
            pipewire.push(Process::start(&mut command));
            wait_until(|| folder.join(socket).exists());
        }
    }
    let server = pulse.as_ref().map_or(format!("unix:{}/pulse/native", folder.display()), |pulse| pulse.address());
    let room = Room::bare(&server);
    let voicerig = |room: &Room| {
        let mut command = room.client(support::command());
        command.current_dir(folder);
        command
    };
    let _bot = Process::bot(&mut voicerig(&room), &[&BOT[..], &["--prepare-all", "--events", "bot.jsonl"]].concat());
    let room = room.with_air();
    let wake = "wake = { word = 'Hey Marvin', before = 'first-turn' }";
    let waits = "reply_pause_ms = 1200\nreply_timeout_ms = 40000\nhandoff_wait_ms = 0";
    let target = format!("[targets.room]\nurl = '{RIG}'\n{waits}\n{wake}");
    std::fs::write(folder.join("voicerig.toml"), target).unwrap();
    std::fs::write(folder.join("case.yaml"), long_case(minutes)).unwrap();
    support::finish(voicerig(&room).args("run case.yaml --target room --out run".split(' ')));
    if has_flag("--keep") {
        println!("The call is in {}", folder.display());
    }
    compare(folder)
}

fn long_case(minutes: f64) -> String {
    let mut case = String::from("id: room\nturns:\n");
    case += "  - user: My parcel is late, and my order number is five eight two six.\n";
    case += "  - user: Yes that is correct.\n";
    for round in 0..((minutes * 60.0 / ROUND_S).ceil() as usize).max(1) {
        let (question, interruption) = (QUESTIONS[round % QUESTIONS.len()], INTERRUPTIONS[round % INTERRUPTIONS.len()]);
        let barge_in_ms = 1000 + round * 370 % 2000;
        case += &format!("  - user: {question}\n  - user: {interruption}\n    barge_in_ms: {barge_in_ms}\n");
    }
    case
}

fn compare(folder: &Path) -> ExitCode {
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let [results, evidence]: [Value; 2] =
        ["run/results.json", "run/calls/001-room/evidence.json"].map(|name| serde_json::from_str(&read(name)).unwrap());
    let record: Vec<Value> = read("bot.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let times = |kind: &'static str| {
        record.iter().filter(move |event| event["type"] == kind).filter_map(|event| event["at_ms"].as_f64())
    };
    let seen = evidence["turns"].as_array().unwrap();
    // This only pairs the turns. Each figure is a difference of two times on one clock.
    let offset = times("caller_started").next().unwrap() - seen[0]["window"]["start_ms"].as_f64().unwrap();
    let by_the_bot = |from: &'static str, near: &Value, to: &'static str| {
        let near = near.as_f64()? + offset;
        let start = times(from).min_by(|a, b| (a - near).abs().total_cmp(&(b - near).abs()))?;
        Some(times(to).find(|&time| time > start)? - start)
    };

    let (mut latency_errors, mut stop_errors) = (Vec::new(), Vec::new());
    println!("turn  at (s)   latency: rig    bot     stop: rig    bot");
    for (index, (turn, seen)) in results["calls"][0]["turns"].as_array().unwrap().iter().zip(seen).enumerate() {
        let timing = &seen["timing"];
        let latency =
            [turn["latency_ms"].as_f64(), by_the_bot("caller_stopped", &timing["caller_end_ms"], "bot_started")];
        let stop = [turn["stop_ms"].as_f64(), by_the_bot("caller_started", &timing["caller_start_ms"], "bot_stopped")];
        let barged_in = index > 2 && index % 2 == 1;
        let error = |[rig, bot]: [Option<f64>; 2]| rig.zip(bot).map(|(rig, bot)| rig - bot);
        latency_errors.push(error(latency));
        stop_errors.extend(barged_in.then(|| error(stop)));
        let shown = |pair: [Option<f64>; 2]| {
            pair.map(|time| time.map_or("      -".into(), |time| format!("{time:7.0}"))).concat()
        };
        let at = timing["caller_start_ms"].as_f64().unwrap() / 1000.0;
        let stop = if barged_in { shown(stop) } else { String::new() };
        println!("{:4} {at:7.0}        {}       {stop}", index + 1, shown(latency));
    }
    let length = seen[seen.len() - 1]["window"]["end_ms"].as_f64().unwrap() / 60_000.0;
    println!("\n{length:.1} minutes; rig fault: {}", results["calls"][0]["rig_fault"].as_str().unwrap_or("none"));
    let met = [summarise("latency", &latency_errors, LATENCY_BAR_MS), summarise("stop", &stop_errors, STOP_BAR_MS)];
    if met == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Whether every turn was measured, and within the bar.
fn summarise(name: &str, errors: &[Option<f64>], bar: f64) -> bool {
    let measured: Vec<f64> = errors.iter().flatten().copied().collect();
    let within = measured.iter().filter(|error| error.abs() <= bar).count();
    let mean = measured.iter().sum::<f64>() / measured.len() as f64;
    let worst = measured.iter().fold(0.0, |worst, error| error.abs().max(worst));
    let (all, missing) = (errors.len(), errors.len() - measured.len());
    println!(
        "{name:8} {within} of {all} within {bar} ms; mean error {mean:+.1} ms, worst {worst:.1} ms, {missing} unmeasured"
    );
    within == all
}
