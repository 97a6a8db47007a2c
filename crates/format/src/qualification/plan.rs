//! A plan's TOML file.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use audio::{Decibels, Millis, Weighting};
use base::{Result, Source, read_file};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::case::resolve;
use crate::target::{UserCommand, from_toml};

const VERSION: u32 = 1;
const MOST_TRIALS: usize = 5000;
const LEVELS: &str = "a level is from 20 to 120 dB SPL";

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    version: Option<u32>,
    pub name: Option<String>,
    /// Where the limits come from.
    pub source: Option<String>,
    pub target: Option<String>,
    /// Corpora.
    pub wake_words: PathBuf,
    pub commands: Option<PathBuf>,
    #[serde(rename = "levels_db")]
    pub levels: Vec<Decibels>,
    #[serde(default)]
    pub weighting: Weighting,
    /// In each cell. Unstated, each wake word is played once.
    pub trials: Option<NonZeroUsize>,
    #[serde(rename = "listen_ms", default = "Plan::usual_listening")]
    pub listen: Millis,
    #[serde(rename = "pauses_ms", default)]
    pub pauses: Vec<Millis>,
    #[serde(default = "Plan::usual_pause_trials")]
    pub pause_trials: NonZeroUsize,
    #[serde(default)]
    pub decide_by: DecideBy,
    #[serde(default)]
    pub positions: Vec<Position>,
    #[serde(default)]
    pub noises: Vec<Noise>,
    pub false_wakes: Option<FalseWakes>,
}

/// What is held against a limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DecideBy {
    #[default]
    Interval,
    /// As a published test with a fixed number of trials does.
    Count,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    pub name: String,
    /// One with this position's output channel and calibration.
    pub target: Option<String>,
    #[serde(rename = "move")]
    pub mover: Option<UserCommand>,
    /// What the operator is asked to do.
    pub ask: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NoiseKind {
    Silence,
    Steady,
    Music,
    /// The device's own.
    Playback,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Noise {
    name: Option<String>,
    pub kind: NoiseKind,
    #[serde(rename = "level_db")]
    pub level: Option<Decibels>,
    pub audio: Option<PathBuf>,
    /// Of the device's playback.
    pub start: Option<UserCommand>,
    pub stop: Option<UserCommand>,
    #[serde(default)]
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub max_missed_percent: Option<f64>,
    pub min_right_percent: Option<f64>,
    #[serde(rename = "max_pause_ms")]
    pub max_pause: Option<Millis>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FalseWakes {
    /// Files and folders.
    pub audio: Vec<PathBuf>,
    #[serde(rename = "level_db")]
    pub level: Decibels,
    /// Unstated, all of the audio is played.
    pub hours: Option<f64>,
    pub max_per_day: Option<f64>,
}

impl Plan {
    /// Its paths are resolved, and it has at least one position.
    pub fn read(path: &Path) -> Result<Self> {
        let source = Source { path, text: &read_file(path)? };
        let mut plan: Self = from_toml(&source)?;
        if let Some((place, problem)) = plan.problem() {
            return Err(source.error_on(&place, problem));
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let noises = plan.noises.iter_mut().flat_map(|noise| &mut noise.audio);
        let programme = plan.false_wakes.iter_mut().flat_map(|it| &mut it.audio);
        for typed in [&mut plan.wake_words].into_iter().chain(&mut plan.commands).chain(noises).chain(programme) {
            *typed = resolve(folder, typed);
        }
        if plan.positions.is_empty() {
            plan.positions.push(Position::default());
        }
        Ok(plan)
    }

    fn usual_listening() -> Millis {
        Millis(8000.0)
    }

    fn usual_pause_trials() -> NonZeroUsize {
        NonZeroUsize::new(10).expect("it is not zero")
    }

    /// The text to point at, and what is wrong there.
    fn problem(&self) -> Option<(String, &'static str)> {
        let (watch, has_commands) = (self.false_wakes.as_ref(), self.commands.is_some());
        let limits = || self.noises.iter().map(|noise| noise.limits);
        let is_no_amount = |amount: Option<f64>| amount.is_some_and(|it| !(it > 0.0 && it.is_finite()));
        let is_no_share = |share: Option<f64>| share.is_some_and(|it| !(0.0..=100.0).contains(&it));
        let problems = [
            ("version", self.version > Some(VERSION), "this voicerig reads up to version 1; upgrade it"),
            ("levels_db", self.levels.is_empty(), "give at least one level"),
            ("levels_db", self.levels.iter().any(is_no_level), LEVELS),
            ("levels_db", !self.levels.iter().map(|it| it.0.to_bits()).all_unique(), "a level stands twice"),
            ("trials", self.trials.is_some_and(|it| it.get() > MOST_TRIALS), "a cell takes up to 5000 trials"),
            (
                "pause_trials",
                self.pause_trials.get().saturating_mul(self.pauses.len()) > MOST_TRIALS,
                "the pauses take up to 5000 trials",
            ),
            ("listen_ms", !(1000.0..=60_000.0).contains(&self.listen.0), "`listen_ms` is from 1000 to 60000"),
            ("pauses_ms", self.pauses.iter().any(|it| !(0.0..=1e4).contains(&it.0)), "a pause is from 0 to 10000 ms"),
            ("pauses_ms", !self.pauses.is_empty() && !has_commands, "`pauses_ms` needs `commands`"),
            (
                "max_pause_ms",
                limits().any(|it| it.max_pause.is_some()) && self.pauses.is_empty(),
                "this needs `pauses_ms`",
            ),
            (
                "min_right_percent",
                limits().any(|it| it.min_right_percent.is_some()) && !has_commands,
                "this needs `commands`",
            ),
            ("max_missed_percent", limits().any(|it| is_no_share(it.max_missed_percent)), "this is from 0 to 100"),
            ("min_right_percent", limits().any(|it| is_no_share(it.min_right_percent)), "this is from 0 to 100"),
            ("[[positions]]", !self.positions.iter().map(|it| &it.name).all_unique(), "two positions have one name"),
            (
                "[[noises]]",
                !self.noises.iter().map(Noise::name).all_unique(),
                "two noises are alike; give each a `name`",
            ),
            ("[[noises]]", self.noises.is_empty() && watch.is_none(), "a plan needs `[[noises]]` or `[false_wakes]`"),
            ("false_wakes", watch.is_some_and(|it| it.audio.is_empty()), "`audio` names no file"),
            ("false_wakes", watch.is_some_and(|it| is_no_level(&it.level)), LEVELS),
            ("hours", is_no_amount(watch.and_then(|it| it.hours)), "`hours` must be above 0"),
            (
                "max_per_day",
                watch.and_then(|it| it.max_per_day).is_some_and(|it| it.is_nan() || it < 0.0),
                "this is a count",
            ),
        ];
        let own = problems.into_iter().find(|(_, applies, _)| *applies).map(|(place, _, it)| (place.into(), it));
        let of_noise = |noise: &Noise| Some((format!("\"{}\"", noise.kind), noise.problem()?));
        own.or_else(|| self.noises.iter().find_map(of_noise))
    }
}

impl Noise {
    pub fn name(&self) -> String {
        let level = self.level.map(|level| format!(" {}", level.0)).unwrap_or_default();
        self.name.clone().unwrap_or_else(|| format!("{}{level}", self.kind))
    }

    fn problem(&self) -> Option<&'static str> {
        let is_played = matches!(self.kind, NoiseKind::Steady | NoiseKind::Music);
        let problems = [
            (is_played && self.level.is_none(), "steady noise and music need a `level_db`"),
            (self.level.iter().any(is_no_level), LEVELS),
            (self.kind == NoiseKind::Music && self.audio.is_none(), "music needs its `audio`"),
            (
                !is_played && (self.level.is_some() || self.audio.is_some()),
                "the rig plays nothing in silence or playback, so they take no `level_db` or `audio`",
            ),
            (
                self.kind != NoiseKind::Playback && (self.start.is_some() || self.stop.is_some()),
                "only playback takes `start` and `stop`",
            ),
        ];
        problems.into_iter().find_map(|(applies, problem)| applies.then_some(problem))
    }
}

fn is_no_level(level: &Decibels) -> bool {
    !(20.0..=120.0).contains(&level.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Plan> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("plan.toml"), format!("wake_words = 'words'\n{text}")).unwrap();
        Plan::read(&folder.path().join("plan.toml"))
    }

    #[test]
    fn a_plan_that_cannot_be_run_is_refused_at_its_line() {
        let silence = "[[noises]]\nkind = \"silence\"";
        for (text, wanted) in [
            (format!("levels_db = [60, 200]\n{silence}"), "plan.toml:2:1: a level is from 20"),
            (format!("levels_db = [nan]\n{silence}"), "plan.toml:2:1: a level is from 20"),
            (format!("levels_db = [60]\npauses_ms = [0]\n{silence}"), "plan.toml:3:1: `pauses_ms` needs `commands`"),
            (format!("levels_db = [60]\n{silence}\n{silence}"), "two noises are alike"),
            (format!("levels_db = [60]\n{silence}\nlimits = {{ max_mised_percent = 1 }}"), "max_missed_percent"),
            ("levels_db = [60]\n[[noises]]\nkind = \"music\"\nlevel_db = 50".into(), "plan.toml:4:8: music needs"),
            (format!("levels_db = [60]\ntrials = 9223372036854775807\n{silence}"), "up to 5000 trials"),
            ("levels_db = [60]".into(), "a plan needs `[[noises]]` or `[false_wakes]`"),
        ] {
            let error = read(&text).unwrap_err().to_string();
            assert!(error.contains(wanted), "{error}");
        }
    }

    #[test]
    fn the_shipped_plans_name_their_sources_and_hold_their_figures() {
        let shipped = |name| Plan::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../hardware/plans").join(name));
        let (amazon, espressif) = (shipped("amazon.toml").unwrap(), shipped("espressif.toml").unwrap());
        let allowed: Vec<_> = amazon.noises.iter().filter_map(|it| it.limits.max_missed_percent).collect();
        assert_eq!(allowed, [10.0, 20.0, 20.0, 33.0]);
        assert_eq!(amazon.false_wakes.unwrap().max_per_day, Some(3.0));
        assert_eq!((espressif.levels, espressif.weighting), ([54.0, 59.0, 64.0].map(Decibels).into(), Weighting::A));
        assert!(amazon.source.unwrap().contains("Amazon") && espressif.source.unwrap().contains("Espressif"));
    }
}
