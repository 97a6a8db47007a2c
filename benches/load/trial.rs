//! One run of the rig against the peer, and what it cost.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::peer::{Line, Seen, WAITS_MS};
use crate::rig::project::Project;
use crate::rig::voice::{read_wav, speech, write_channels};
use crate::shared::{Usage, command, with_status};
use crate::support::finish;

const WAITS: &str = "greeting_wait_ms=700&reply_pause_ms=700&reply_timeout_ms=3000&handoff_wait_ms=0";
const REPLY: &str = "Got it, I will check that for you.";
const TICK: Duration = Duration::from_millis(10);

pub(crate) struct Trial {
    project: Project,
    calls: Vec<PathBuf>,
    pub seen: Seen,
    /// Of a thread that did nothing but sleep from tick to tick, in ms.
    pub idle_lateness: Vec<f64>,
    /// Calls that are missing, or that have a fault.
    pub spoiled: usize,
    /// By the rig's own count of RTP packets that never came, or came too late.
    pub packets_lost: usize,
    pub usage: Usage,
}

fn voicerig(project: &Project) -> Command {
    let mut command = command();
    command.current_dir(project.path(""));
    command
}

impl Trial {
    pub(crate) fn run(line: Line, count: usize) -> Self {
        let project = Project::new();
        project.case(&WAITS_MS.map(|_| ""));
        let (url, seen) = line.serve(vec![speech(REPLY, line.rate())]);
        let mut command = voicerig(&project);
        command.args(["run", "case.yaml", "--target", &format!("{url}#{WAITS}"), "--out", "run", "--no-judge"]);
        command.args(["--repeat", &count.to_string(), "--concurrency", &count.to_string(), "--ramp-up", "2s"]);
        command.stderr(std::fs::File::create(project.path("log")).unwrap());
        let is_over = AtomicBool::new(false);
        let (usage, idle_lateness) = std::thread::scope(|scope| {
            let timer = scope.spawn(|| idle_timer(&is_over));
            let (.., usage) = with_status(&mut command);
            is_over.store(true, Ordering::Relaxed);
            (usage, timer.join().unwrap())
        });
        while seen.lock().unwrap().in_progress > 0 {
            std::thread::sleep(TICK);
        }
        let folders = project.path("run/calls").read_dir().unwrap_or_else(|_| panic!("{}", project.read("log")));
        let calls: Vec<PathBuf> =
            folders.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_none()).collect();
        let (mut sound, mut packets_lost) = (0, 0);
        for call in &calls {
            let events = std::fs::read_to_string(call.join("events.jsonl")).unwrap();
            let events: Vec<Value> = events.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            let last = |name: &str| events.iter().rfind(|event| event["event"] == name);
            sound += usize::from(["rig_fault", "peer_fault", "not_connected"].map(last).iter().all(Option::is_none));
            packets_lost += last("network").map_or(0, |totals| totals["packets_lost"].as_u64().unwrap() as usize);
        }
        let seen = std::mem::take(&mut *seen.lock().unwrap());
        Self { project, calls, seen, idle_lateness, spoiled: count - sound, packets_lost, usage }
    }

    /// How many replies were recorded just as long and as loud as in a call made alone. A frame that is missing, or
    /// that came too late to be played in its place, changes one or the other.
    pub(crate) fn replies_like(&self, alone: &Self) -> usize {
        let (length, energy) = replies(&alone.calls[0])[0];
        let is_whole = |other: &(f64, f64)| (other.0 - length).abs() < 2.0 && (other.1 / energy - 1.0).abs() < 0.001;
        self.calls.iter().flat_map(|call| replies(call)).filter(is_whole).count()
    }

    /// How far each turn's latency is from the truth, in ms. `analyze` times a call as `judge` does, with no whisper.
    pub(crate) fn latency_errors(&self) -> Vec<f64> {
        let files = self.calls.iter().map(|call| both_tracks(call));
        let analysed = finish(voicerig(&self.project).args(["analyze", "--json", "--no-transcribe"]).args(files));
        let errors = |call: &Value| -> Vec<f64> {
            let turns = call["turns"].as_array().into_iter().flatten().zip(WAITS_MS);
            turns.filter_map(|(turn, truth)| Some((turn["latency_ms"].as_f64()? - truth as f64).abs())).collect()
        };
        analysed.json_lines().iter().flat_map(errors).collect()
    }
}

/// A stall makes every tick that falls into it late, as it does every frame.
fn idle_timer(is_over: &AtomicBool) -> Vec<f64> {
    let start = Instant::now();
    let lateness = |tick: u32| {
        std::thread::sleep((TICK * tick).saturating_sub(start.elapsed()));
        start.elapsed().saturating_sub(TICK * tick).as_secs_f64() * 1000.0
    };
    (1..).take_while(|_| !is_over.load(Ordering::Relaxed)).map(lateness).collect()
}

/// The length in ms and the energy of each.
fn replies(call: &Path) -> Vec<(f64, f64)> {
    let (samples, rate) = read_wav(&call.join("bot.wav"));
    let loud: Vec<usize> = (0..samples.len()).filter(|&index| samples[index].unsigned_abs() > 500).collect();
    let reply = |own: &[usize]| {
        let samples = &samples[own[0]..own[own.len() - 1]];
        let energy = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
        (samples.len() as f64 * 1000.0 / f64::from(rate), energy)
    };
    loud.chunk_by(|one, next| next - one < rate as usize).map(reply).collect()
}

fn both_tracks(call: &Path) -> PathBuf {
    let [(caller, rate), (bot, _)] = ["caller.wav", "bot.wav"].map(|name| read_wav(&call.join(name)));
    write_channels(&call.join("both.wav"), &[&caller, &bot], rate);
    call.join("both.wav")
}
