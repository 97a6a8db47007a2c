//! What a suite takes beyond its calls: `cargo bench --bench suite [-- CONCURRENCY...]`.
//!
//! Fifty cases of one turn call a quick bot with default settings. The time from the command's start to its report is
//! set against the calls' own length, divided by how many are made at once. `VOICERIG_BINARY` names another build.

mod shared;

#[path = "load/peer.rs"]
mod peer;

use std::process::ExitCode;

use peer::Line;
use rig::project::Project;
use rig::voice::{read_wav, speech_by};
use shared::{rig, support};

const CASES: usize = 50;
const BAR: f64 = 1.3;
const VOICES: [&str; 2] = ["af_heart", "am_michael"];
const REPLIES: [&str; 5] = [
    "I am sorry about that. What is your order number?",
    "I can look into it. Could you read me the order number?",
    "That sounds frustrating. Please tell me your order number.",
    "We will find it together. Do you have the order number?",
    "Thanks for calling. Which order number is this about?",
];

fn main() -> ExitCode {
    let mut counts: Vec<usize> = shared::arguments().iter().map(|count| count.parse().expect("a number")).collect();
    if counts.is_empty() {
        counts = vec![1, 2, 5, 10];
    }
    let line = Line::WebSocket;
    let replies = VOICES.map(|voice| REPLIES.map(|reply| speech_by(voice, reply, line.rate())));
    let (url, _) = line.serve(replies.concat());
    let turn = "{user: 'Where is my parcel?', audio: caller.wav, expect: {says: [order number], latency_ms: 1500}}";
    let cases: Vec<String> = (1..=CASES).map(|number| format!("id: case-{number}\nturns: [{turn}]\n")).collect();
    let mut holds = true;
    for concurrency in counts {
        let project = Project::new();
        project.write("cases.yaml", &cases.join("---\n"));
        let mut command = shared::command();
        command.current_dir(project.path("")).args(["run", "cases.yaml", "--target", &url, "--out", "run"]);
        command.args(["--concurrency", &concurrency.to_string()]).stderr(std::process::Stdio::null());
        let (_, usage) = shared::measured(&mut command);
        assert!(project.path("run/report.html").exists());
        let length = |call: std::io::Result<std::fs::DirEntry>| {
            let (samples, rate) = read_wav(&call.unwrap().path().join("caller.wav"));
            samples.len() as f64 / f64::from(rate)
        };
        let calls = project.path("run/calls").read_dir().unwrap().map(length).sum::<f64>() / concurrency as f64;
        let ratio = usage.wall / calls;
        println!(
            "{concurrency:3} at once: {:5.1} s for {calls:5.1} s of calls, {ratio:.2}x, with {:.0} s of CPU{}",
            usage.wall,
            usage.cpu,
            if ratio <= BAR { "" } else { "   OVER THE BAR" }
        );
        holds &= ratio <= BAR;
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
