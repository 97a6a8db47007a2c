//! A qualification's folder. Each file is whole or absent, so a kill loses only what was being played.

use std::path::Path;

use audio::{Decibels, Millis, Weighting};
use base::{Error, Result, files};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::{DecideBy, Limits};
use crate::target::WakeSign;

/// What is to be played, and what it is held to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outline {
    pub name: String,
    pub source: Option<String>,
    /// The target's `bot_version`.
    pub firmware: Option<String>,
    pub sign: WakeSign,
    pub weighting: Weighting,
    pub decide_by: DecideBy,
    /// A digest of all that is played, and of nothing that only judges it.
    pub material: String,
    /// Each file that is played for false wakes, with its length. More may be added at the end.
    pub programme: Vec<String>,
    /// Of each position, with its `bot_version`.
    pub targets: Vec<(String, Option<String>)>,
    pub cells: Vec<Cell>,
    pub false_wakes: Option<WatchPlan>,
}

impl Outline {
    pub const FILE: &str = "plan.json";
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub position: String,
    #[serde(rename = "level_db")]
    pub level: Decibels,
    pub noise: String,
    pub limits: Limits,
    /// Those for the pauses included.
    pub trials: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WatchPlan {
    #[serde(rename = "level_db")]
    pub level: Decibels,
    #[serde(rename = "length_ms")]
    pub length: Millis,
    pub max_per_day: Option<f64>,
}

/// One wake word, perhaps with a command after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// Both are counted from 0.
    pub cell: usize,
    pub number: usize,
    /// When the wake word began, to set against a device's own log.
    pub started: DateTime<Utc>,
    pub clip: String,
    pub speaker: Option<String>,
    pub command: Option<String>,
    /// Set only in the search for the shortest pause.
    #[serde(rename = "pause_ms")]
    pub pause: Option<Millis>,
    pub waking: Waking,
    /// `None` with no command, or no wake.
    pub response: Option<Response>,
    pub doubt: Option<Doubt>,
    pub reply: Option<String>,
    #[serde(rename = "wake_latency_ms")]
    pub wake_latency: Option<Millis>,
    #[serde(rename = "response_latency_ms")]
    pub response_latency: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Waking {
    Woke,
    Missed,
    Unsure,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Right,
    Wrong,
    Unsure,
}

/// Why a trial is unsure.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// The rig would not have heard the device through the noise.
    Masked,
    /// The rig did not hear its own wake word, so it may not have been played.
    WordNotHeard,
    ReplyUnclear,
    /// Something else had woken it just before.
    AlreadyAwake,
}

/// The false wakes so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    #[serde(flatten)]
    pub tally: Tally,
    pub wakes: Vec<FalseWake>,
    /// The tally when the device last showed that it still wakes.
    pub proven: Tally,
    /// When it was woken on purpose, to set against its own log.
    pub proofs: Vec<DateTime<Utc>>,
}

impl Watch {
    pub const FILE: &str = "false-wakes.json";
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    #[serde(rename = "played_ms")]
    pub played: Millis,
    /// The part of it in which the rig would not have noticed a wake.
    #[serde(rename = "masked_ms")]
    pub masked: Millis,
    pub count: usize,
    /// Sounds that may have been wakes too.
    pub unsure: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FalseWake {
    pub time: DateTime<Utc>,
    /// What was playing, and where in it.
    pub file: String,
    #[serde(rename = "at_ms")]
    pub at: Millis,
    /// Whether it has a clip, a case and a recording.
    pub is_kept: bool,
}

/// Within the folder. A trial has a `json` and an `ogg`.
pub fn trial_file(cell: usize, number: usize, extension: &str) -> String {
    format!("trials/{:03}-{:04}.{extension}", cell + 1, number + 1)
}

/// Within the folder. A false wake has its clip as `wav`, its case as `yaml`, and the recording as `ogg`.
pub fn false_wake_file(index: usize, extension: &str) -> String {
    format!("false-wakes/{:04}.{extension}", index + 1)
}

/// All that a folder holds so far.
#[derive(Debug, Clone)]
pub struct Record {
    pub outline: Outline,
    pub trials: Vec<Trial>,
    pub watch: Watch,
}

impl Record {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(Outline::FILE).is_file()
    }

    pub fn read(folder: &Path) -> Result<Self> {
        if !Self::is_in(folder) {
            return Err(Error::bad_file(folder, "this is no folder that `voicerig qualify` wrote"));
        }
        let outline: Outline = files::read_json(&folder.join(Outline::FILE))?;
        let planned = outline.cells.iter().enumerate().flat_map(|(cell, it)| (0..it.trials).map(move |n| (cell, n)));
        let paths = planned.map(|(cell, number)| folder.join(trial_file(cell, number, "json")));
        let trials = paths.filter(|path| path.exists()).map(|path| files::read_json(&path)).collect::<Result<_>>()?;
        let watch = Some(folder.join(Watch::FILE)).filter(|path| path.exists()).map(|path| files::read_json(&path));
        Ok(Self { outline, trials, watch: watch.transpose()?.unwrap_or_default() })
    }
}
