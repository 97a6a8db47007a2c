//! What a sweep found: `sweep.json`, and the pure statistics behind it. `docs/guides/asr.md` is the reference.

pub mod compare;
mod count;
mod figures;
mod search;

use std::collections::BTreeMap;

use format::corpus::Origin;
use language::Language;
use language::mishearing::{Importance, Slip};
pub use search::Search;
use serde::{Deserialize, Serialize};

pub const FILE: &str = "sweep.json";

/// `sweep.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// The target or the recogniser.
    pub subject: String,
    /// It never told what it heard, so there are no error rates.
    pub black_box: bool,
    pub seed: u64,
    /// What every condition has besides its own, such as "codec phone".
    pub base: Vec<String>,
    /// A digest of each noise and room that came from files, by its name.
    pub recordings: BTreeMap<String, String>,
    pub synthesised_only: bool,
    /// Why the sweep stopped early, if it did.
    pub stopped: Option<String>,
    pub clean: Point,
    pub curves: Vec<Curve>,
    /// Over all the conditions that were asked for.
    pub groups: Vec<Group>,
    /// Over those conditions too, the commonest first.
    pub confusions: Vec<Confusion>,
    pub items: Vec<Item>,
    pub trials: Vec<Trial>,
}

impl Sweep {
    /// Its figures, without the transcripts behind them.
    pub fn without_trials(&self) -> serde_json::Value {
        serde_json::json!(Self { trials: Vec::new(), ..self.clone() })
    }

    /// Whether every condition was played, and every trial gave a result.
    pub fn is_whole(&self) -> bool {
        self.stopped.is_none() && self.trials.iter().all(|trial| trial.fault.is_none())
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        std::iter::once(&self.clean).chain(self.curves.iter().flat_map(|curve| &curve.points))
    }

    /// Without those of the search, which differ from one subject to the next.
    pub fn asked_for(&self) -> impl Iterator<Item = &Point> {
        self.points().filter(|point| !point.searched)
    }
}

/// One thing varied, and all else as in the clean condition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// Such as "noise pink" or "loss".
    pub name: String,
    pub axis: Axis,
    /// By rising level, and for SNR by falling level.
    pub points: Vec<Point>,
    pub breaking_points: Vec<BreakingPoint>,
}

impl Curve {
    pub fn insert(&mut self, point: Point) {
        let sign = if self.axis == Axis::Snr { -1.0 } else { 1.0 };
        let place = |point: &Point| sign * point.level.unwrap_or(0.0);
        self.points.insert(self.points.partition_point(|other| place(other) <= place(&point)), point);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    Snr,
    Reverberation,
    /// Measured rooms, which have names and no levels.
    Room,
    Gain,
    Clipping,
    Speed,
    Pitch,
    /// Names and no levels.
    Codec,
    Loss,
}

impl Axis {
    pub fn unit(self) -> &'static str {
        match self {
            Self::Snr | Self::Gain | Self::Clipping => "dB",
            Self::Reverberation => "s",
            Self::Speed => "×",
            Self::Pitch => "st",
            Self::Loss => "%",
            Self::Room | Self::Codec => "",
        }
    }

    pub fn label(self, level: f64) -> String {
        let space = if matches!(self, Self::Speed | Self::Loss) { "" } else { " " };
        format!("{}{space}{}", level + 0.0, self.unit())
    }
}

/// All the clips under one condition.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// Unique in the sweep: "noise pink 5 dB".
    pub condition: String,
    /// Within its curve: "5 dB", "pcmu".
    pub label: String,
    pub level: Option<f64>,
    /// It was chosen by the search for a breaking point.
    pub searched: bool,
    /// Through a line, the run's folder, relative to the sweep's.
    pub run: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
    /// Only by what the clips differ in.
    pub groups: Vec<Group>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub by: Facet,
    pub name: String,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Facet {
    Emotion,
    Anger,
    Origin,
    Accent,
    Language,
    Speaker,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// Clips or cases that gave no result, through a failed request or a rig fault. They count in no rate.
    pub(crate) unmeasured: usize,
    /// Only those that could be measured.
    pub rates: BTreeMap<Measure, Estimate>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Of words for English, and of characters for Mandarin.
    ErrorRate,
    /// The share of keywords with any error in them: the listed ones, and the next three kinds.
    KeywordErrors,
    IdentifierErrors,
    AmountErrors,
    NegationErrors,
    /// The only one of which more is better.
    TaskSuccess,
    ReAskRate,
}

/// A rate as a fraction, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub count: usize,
    pub of: usize,
    /// The independent units behind it: clips or cases.
    pub units: usize,
}

/// Where, from mild to harsh, a measure's failures first pass the limit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BreakingPoint {
    pub measure: Measure,
    /// A fraction.
    pub limit: f64,
    /// The harshest level that holds, of those before the first that fails. `None` if the mildest fails already.
    pub(crate) holds_at: Option<f64>,
    /// `None` if none fails.
    pub(crate) fails_at: Option<f64>,
    /// The nearest levels whose whole interval lies on that side of the limit.
    pub(crate) surely_holds_at: Option<f64>,
    pub(crate) surely_fails_at: Option<f64>,
    /// "order numbers fail below 8 dB".
    pub finding: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Confusion {
    /// Empty for an insertion.
    pub said: String,
    /// Empty for a deletion.
    pub heard: String,
    pub count: usize,
    pub importance: Vec<Importance>,
}

/// A clip or a case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    /// Of its clean audio, its words and its keywords, so that two sweeps know whether they played the same.
    pub digest: String,
    pub text: String,
    pub language: Language,
    pub speaker: Option<String>,
    pub accent: Option<String>,
    pub emotion: Option<String>,
    pub anger: Option<u8>,
    pub origin: Option<Origin>,
}

/// One item under one condition.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub condition: String,
    pub item: String,
    pub heard: Option<String>,
    /// Why it gave no result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// For each measure, the count and what it is out of.
    pub counts: Counts,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slips: Vec<Slip>,
    /// What was played, relative to the sweep's folder. A recogniser's is kept only where it made an error.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub audio: Vec<String>,
}

pub(crate) type Counts = BTreeMap<Measure, (usize, usize)>;
