//! A user's folder of cases, clips and runs.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::voice;
use crate::support::{Finished, command, finish};

pub struct Project(TempDir);

impl Project {
    /// It holds `caller.wav`, in which the caller asks "Where is my parcel?" and then leaves a long silence.
    pub fn new() -> Self {
        let project = Self::without_audio();
        let clip = [vec![0; 4800], voice::speech("Where is my parcel?", 48_000), vec![0; 24_000]].concat();
        voice::write_wav(&project.path("caller.wav"), &clip, 48_000);
        project
    }

    pub fn without_audio() -> Self {
        Self(TempDir::with_prefix("我的 cases ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> &Self {
        self.write_bytes(name, text.as_bytes())
    }

    pub fn write_bytes(&self, name: &str, bytes: &[u8]) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Copies in one of the clips that ship, such as `en/late-parcel`.
    pub fn copy_clip(&self, shipped: &str, name: &str) -> &Self {
        self.write_bytes(
            name,
            &std::fs::read(format!("{}/audio-corpus/{shipped}.flac", env!("CARGO_MANIFEST_DIR"))).unwrap(),
        )
    }

    /// Runs a command line whose arguments hold no spaces.
    pub fn typed(&self, line: &str) -> Finished {
        self.voicerig(&line.split(' ').collect::<Vec<_>>())
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes `case.yaml`. Each turn is the inside of a YAML flow mapping; it plays `caller.wav` unless it says `user`.
    pub fn case(&self, turns: &[&str]) -> &Self {
        let clip = |turn: &str| {
            if ["user:", "keys:", "silence_ms:"].iter().any(|own| turn.contains(own)) {
                ""
            } else {
                "user: 'Where is my parcel?', audio: caller.wav, "
            }
        };
        let turns: String = turns.iter().map(|turn| format!("  - {{{}{turn}}}\n", clip(turn))).collect();
        self.write("case.yaml", &format!("id: case\nturns:\n{turns}"))
    }

    /// Writes `count` cases of one turn each into `many.yaml`.
    pub fn many_cases(&self, count: usize) -> &Self {
        let case = |number| format!("id: case-{number}\nlanguage: en\nturns: [{{audio: caller.wav}}]\n");
        self.write("many.yaml", &(1..=count).map(case).collect::<Vec<_>>().join("---\n"))
    }

    /// Writes a `voicerig.toml` with the target `bot`.
    pub fn target(&self, url: &str, settings: &str) -> &Self {
        self.write("voicerig.toml", &format!("[targets.bot]\nurl = '{url}'\n{settings}"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = command();
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    pub fn voicerig(&self, arguments: &[&str]) -> Finished {
        finish(&mut self.command(arguments))
    }

    /// The command that runs `cases` into the folder `run`.
    pub fn run_command(&self, cases: &str, target: &str) -> Command {
        self.command(&["run", cases, "--target", target, "--out", "run"])
    }

    /// Runs `case.yaml`.
    pub fn run(&self, target: &str) -> Finished {
        finish(&mut self.run_command("case.yaml", target))
    }

    pub fn results(&self) -> Value {
        self.results_in("run")
    }

    pub fn results_in(&self, folder: &str) -> Value {
        self.json(&format!("{folder}/results.json"))
    }

    pub fn turn(&self, index: usize) -> Value {
        self.results()["calls"][0]["turns"][index].clone()
    }

    /// The first call's checks that did not pass, as "TURN name outcome", with turn 0 for the call's own.
    pub fn not_passed(&self) -> Vec<String> {
        let call = &self.results()["calls"][0];
        let holders = std::iter::once(call).chain(call["turns"].as_array().unwrap());
        let checks = holders
            .enumerate()
            .flat_map(|(turn, holder)| holder["checks"].as_array().unwrap().iter().map(move |check| (turn, check)));
        let mut listed: Vec<String> = checks
            .filter(|(_, check)| check["outcome"] != "pass")
            .map(|(turn, check)| {
                format!("{turn} {} {}", check["name"].as_str().unwrap(), check["outcome"].as_str().unwrap())
            })
            .collect();
        listed.dedup();
        listed
    }

    /// The first check of this name in a turn of the first call.
    pub fn check(&self, turn: usize, name: &str) -> Value {
        self.turn(turn)["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap().clone()
    }
}

#[track_caller]
pub fn assert_near(found: &Value, truth: f64, tolerance: f64) {
    let found = found.as_f64().unwrap_or_else(|| panic!("{found} is no number; expected {truth}"));
    assert!((found - truth).abs() <= tolerance, "{found} is not within {tolerance} of {truth}");
}
