//! `voicerig qualify` against the log of the device that it tests: PocketSphinx in the simulated room, played people's
//! wake words and then speech.
//!
//! `cargo bench --bench wake -- WAKE_WORDS MUSIC SPEECH_FOLDER... [--minutes N] [--trials N] [--keep]`. The wake words
//! are a corpus of "computer".

mod shared;

use std::process::ExitCode;

use rig::project::Project;
use rig::wake_lab::{WakeLab, seconds};
use serde_json::json;
use shared::{rig, support};

/// So low that ordinary speech wakes it now and then.
const THRESHOLD: &str = "1e-25";

fn main() -> ExitCode {
    let arguments = shared::arguments();
    let option = |name: &str, usual: f64| {
        arguments.iter().position(|it| it == name).map_or(usual, |place| arguments[place + 1].parse().unwrap())
    };
    let paths: Vec<_> =
        arguments.iter().take_while(|it| !it.starts_with("--")).map(|it| std::path::absolute(it).unwrap()).collect();
    let [words, music, speech @ ..] = &paths[..] else { panic!("give the wake words, the music and the speech") };
    let (hours, trials) = (option("--minutes", 30.0) / 60.0, option("--trials", 40.0));
    let lab = WakeLab::start(Project::without_audio(), &["--threshold", THRESHOLD]);
    let plan = format!(
        "target = 'chime'\nwake_words = {}\nlevels_db = [52, 64]\nlisten_ms = 1500\ntrials = {trials}\n\
         [[noises]]\nkind = 'silence'\n[[noises]]\nkind = 'steady'\nlevel_db = 55\n\
         [[noises]]\nkind = 'music'\nlevel_db = 55\naudio = {}\n\
         [[noises]]\nkind = 'playback'\nstart = 'touch playing'\nstop = 'rm playing'\n\
         [false_wakes]\naudio = {}\nlevel_db = 62\nhours = {hours}\nmax_per_day = 3",
        json!(words),
        json!(music),
        json!(speech)
    );
    lab.project.write("plan.toml", &plan);
    let (_, summary, usage) = shared::with_status(&mut lab.command("qualify plan.toml --out out"));
    println!("{summary}\nIt took {:.0} s, {:.0} s of CPU and {:.0} MB.", usage.wall, usage.cpu, usage.megabytes);

    let (results, trials) = (lab.project.json("out/qualification.json"), lab.trials("out"));
    let mut agrees = results["is_complete"] == true;
    println!("{:24} {:>5} {:>7} {:>7} {:>7}", "wakes", "rig", "engine", "unsure", "differ");
    for (index, cell) in results["cells"].as_array().unwrap().iter().enumerate() {
        let own = trials.iter().filter(|trial| trial["cell"] == index);
        let outcomes: Vec<_> = own.map(|it| (it["waking"] == "woke", lab.has_logged("wake", it, 2.8))).collect();
        let count = |counts: fn(&&(bool, bool)) -> bool| outcomes.iter().filter(counts).count();
        let (rig, engine, differ) = (count(|it| it.0), count(|it| it.1), count(|it| it.0 != it.1));
        let name = format!("{}, {} dB", cell["noise"].as_str().unwrap(), cell["level_db"]);
        println!("{name:24} {rig:5} {engine:7} {:>7} {differ:7}", cell["missed"]["unsure"].to_string());
        agrees &= rig.abs_diff(engine) <= 1;
    }

    let watch = lab.project.json("out/false-wakes.json");
    let counted: Vec<f64> = watch["wakes"].as_array().unwrap().iter().map(|wake| seconds(&wake["time"])).collect();
    let mut logged = lab.logged("wake");
    let last_trial = trials.last().map_or(0.0, |trial| seconds(&trial["started"]) + 2.8);
    logged.retain(|&time| time > last_trial);
    let proofs: Vec<f64> = watch["proofs"].as_array().unwrap().iter().map(seconds).collect();
    logged.retain(|time| proofs.iter().all(|proof| (time - proof).abs() > 1.0));
    let unmatched =
        |times: &[f64], others: &[f64]| times.iter().filter(|a| others.iter().all(|b| (*a - b).abs() > 1.0)).count();
    let differ = unmatched(&counted, &logged) + unmatched(&logged, &counted);
    println!(
        "{:24} {:5} {:7} {:>7} {differ:7}",
        "false wakes",
        counted.len(),
        logged.len(),
        watch["unsure"].to_string()
    );
    if arguments.iter().any(|it| it == "--keep") {
        lab.project.write("device.log", &lab.device.printed());
        println!("Kept in {}", lab.project.path("").display());
        std::mem::forget(lab.project);
    }
    if agrees && counted.len().abs_diff(logged.len()) <= 1 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
