//! `voicerig qualify` against the log of the device that it tests, which is PocketSphinx in the simulated room.
//!
//! - `cargo bench --bench wake -- matrix WAKE_WORDS MUSIC` plays each clip of "computer" in a corpus in eight cells.
//! - `cargo bench --bench wake -- false-wakes WAKE_WORDS SPEECH...` plays half an hour of the speech.

mod shared;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rig::project::Project;
use rig::wake_lab::{WakeLab, seconds};
use serde_json::json;
use shared::{rig, support};

/// A wake that the engine logs this soon after a trial's start is that trial's.
const TRIAL_S: f64 = 2.8;

fn main() -> ExitCode {
    let arguments = shared::arguments();
    let paths: Vec<PathBuf> = arguments.iter().skip(1).map(|it| std::path::absolute(it).unwrap()).collect();
    let rows = match (arguments.first().map(String::as_str), &paths[..]) {
        (Some("matrix"), [words, music]) => matrix(words, music),
        (Some("false-wakes"), [words, speech @ ..]) => false_wakes(words, speech),
        _ => panic!("give `matrix WAKE_WORDS MUSIC` or `false-wakes WAKE_WORDS SPEECH...`"),
    };
    println!("{:24} {:>7} {:>7} {:>7} {:>7}", "wakes", "rig", "engine", "unsure", "differ");
    for (name, counts) in &rows {
        println!("{name:24} {}", counts.map(|count| format!("{count:7}")).join(" "));
    }
    if rows.iter().all(|(_, [rig, engine, ..])| rig.abs_diff(*engine) <= 1) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn qualify(words: &Path, threshold: &str, plan: &str) -> WakeLab {
    let lab = WakeLab::start(Project::without_audio(), &["--threshold", threshold]);
    let common = format!("target = 'chime'\nwake_words = {}\nlevels_db = [52, 64]\nlisten_ms = 1500", json!(words));
    lab.project.write("plan.toml", &format!("{common}\n{plan}"));
    let (summary, usage) = shared::measured(&mut lab.command("qualify plan.toml --out out"));
    println!("{summary}\nIt took {:.0} s, {:.0} s of CPU and {:.0} MB.", usage.wall, usage.cpu, usage.megabytes);
    lab
}

fn matrix(words: &Path, music: &Path) -> Vec<(String, [usize; 4])> {
    let noises = format!(
        "[[noises]]\nkind = 'silence'\n[[noises]]\nkind = 'steady'\nlevel_db = 55\n\
         [[noises]]\nkind = 'music'\nlevel_db = 55\naudio = {}\n\
         [[noises]]\nkind = 'playback'\nstart = 'touch playing'\nstop = 'rm playing'",
        json!(music)
    );
    let lab = qualify(words, "1e-25", &noises);
    let (results, trials) = (lab.project.json("out/qualification.json"), lab.trials("out"));
    let row = |(index, cell): (usize, &serde_json::Value)| {
        let mut counts = [0; 4];
        for trial in trials.iter().filter(|trial| trial["cell"] == index) {
            let (rig, engine) = (trial["waking"] == "woke", lab.has_logged("wake", trial, TRIAL_S));
            let outcomes = [rig, engine, trial["waking"] == "unsure", rig != engine];
            counts.iter_mut().zip(outcomes).for_each(|(count, outcome)| *count += usize::from(outcome));
            if rig != engine {
                println!("The engine's log differs on {trial}");
            }
        }
        (format!("{}, {} dB", cell["noise"].as_str().unwrap(), cell["level_db"]), counts)
    };
    results["cells"].as_array().unwrap().iter().enumerate().map(row).collect()
}

fn false_wakes(words: &Path, speech: &[PathBuf]) -> Vec<(String, [usize; 4])> {
    // So low that ordinary speech wakes it now and then.
    let lab = qualify(words, "1e-50", &format!("[false_wakes]\naudio = {}\nlevel_db = 64\nhours = 0.5", json!(speech)));
    let watch = lab.project.json("out/false-wakes.json");
    let counted: Vec<f64> = watch["wakes"].as_array().unwrap().iter().map(|wake| seconds(&wake["time"])).collect();
    let proofs: Vec<f64> = watch["proofs"].as_array().unwrap().iter().map(seconds).collect();
    let is_among = |time: f64, others: &[f64]| others.iter().any(|other| (time - other).abs() < 1.0);
    let mut logged = lab.logged("wake");
    logged.retain(|&time| time > proofs[0] && !is_among(time, &proofs));
    let unmatched = |times: &[f64], others| times.iter().filter(|&&time| !is_among(time, others)).count();
    let differ = unmatched(&counted, &logged) + unmatched(&logged, &counted);
    vec![("false wakes".into(), [counted.len(), logged.len(), watch["unsure"].as_u64().unwrap() as usize, differ])]
}
