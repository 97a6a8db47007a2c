//! A comparison as plain data. `docs/guides/gating.md` describes it.

use audio::{Millis, Percentiles};
use format::case::Severity;
use format::telemetry::Stage;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::gate::Explanation;
use super::{Bucket, Metric};
use crate::stats::Interval;
use crate::{Share, Verdict};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Comparison {
    /// The gate's: whether to ship.
    pub verdict: Verdict,
    pub baseline: Side,
    pub candidate: Side,
    /// What got worse, and in which stage.
    pub regressions: Vec<Regression>,
    pub rules: Vec<Rule>,
    /// The ways in which the two runs are not comparable.
    pub warnings: Vec<Warning>,
    pub overall: Group,
    pub buckets: Vec<BucketChange>,
    pub slices: Vec<Slice>,
    pub stages: Vec<StageChange>,
    pub apologies: Apologies,
    /// Every case of either run.
    pub cases: Vec<CaseChange>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Side {
    /// The baseline's name, or the run's folder.
    pub name: String,
    pub target: String,
    pub bot_version: Option<String>,
    pub calls: usize,
    pub cases_passed: Share,
    pub latency: Option<Percentiles>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    /// A check as a case writes it, such as `latency_ms`, or else a metric, such as `error_rate`.
    pub what: String,
    /// `None` where the evidence names none.
    pub stage: Option<Stage>,
    /// Empty for a change in a whole run or slice.
    pub cases: Vec<String>,
    /// The slice, for a change that shows only there.
    pub slice: Option<String>,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    /// One of `line`, `cases`, `corpus`, `models`, `bench`, `policy`, `rig`, `load`, `baseline`, `power` and `gate`.
    pub about: String,
    pub text: String,
}

/// Some cases that both runs played alike.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Group {
    pub cases: usize,
    pub fixed: Vec<String>,
    pub broke: Vec<String>,
    /// Only those that both runs measured.
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, Serialize, Deserialize, derive_more::Display)]
#[display("{by} {name}")]
pub struct Slice {
    /// `slice`, `intensity` or `language`.
    pub by: String,
    pub name: String,
    #[serde(flatten)]
    pub group: Group,
}

/// Its one change is the share of calls in which none of the bucket's checks failed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BucketChange {
    pub bucket: Bucket,
    #[serde(flatten)]
    pub group: Group,
}

/// Values are in the metric's unit: a share from 0 to 1, milliseconds or semitones.
#[derive(Debug, Clone, Serialize, Deserialize, derive_more::Display)]
#[display("{metric} went from {} to {}", metric.show(*baseline), metric.show(*candidate))]
pub struct Change {
    pub metric: Metric,
    pub baseline: f64,
    pub candidate: f64,
    /// Of `candidate` less `baseline`, not corrected for the number of tests.
    pub interval: Option<Interval>,
    /// The cases that it rests on.
    pub cases: usize,
    /// One-sided, for getting worse.
    pub(crate) p: f64,
    /// The same, corrected for all the tests of the comparison.
    pub adjusted_p: f64,
    pub trend: Trend,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Better,
    /// Within chance, or within the gate's tolerance.
    Unclear,
    Worse,
}

/// Means over the turns that both runs timed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StageChange {
    /// `None` for the unexplained rest.
    pub stage: Option<Stage>,
    pub baseline_ms: Millis,
    pub candidate_ms: Millis,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Apologies {
    /// The turns in which both runs have one that can be compared.
    pub compared: usize,
    pub(crate) livelier: usize,
    pub flatter: Vec<FlatterApology>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FlatterApology {
    pub case: String,
    /// From 1.
    pub turn: usize,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseChange {
    pub case: String,
    pub severity: Severity,
    pub shift: Shift,
    /// `None` if the run has no call of it.
    pub baseline: Option<Showing>,
    pub candidate: Option<Showing>,
    pub explanation: Option<Explanation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shift {
    Broke,
    Fixed,
    StillFailing,
    StillPassing,
    /// One run or the other did not decide, or never met the only checks that the other fails.
    Undecided,
    /// Only the candidate has it.
    New,
    /// The caller's turns differ, so the two are not paired.
    Rewritten,
    Missing,
    /// Missing on purpose.
    Retired,
}

/// A case in one run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Showing {
    /// A known failure counts as a failure here.
    pub verdict: Verdict,
    pub passed: Share,
    /// The names of the checks that failed in any call.
    pub(crate) failed_checks: Vec<String>,
    /// The call to listen to, relative to the run's folder: the first with this verdict.
    pub recording: String,
}

/// A few names, and the count of the rest.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown = names.iter().take(SHOWN).map(AsRef::<str>::as_ref).join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rule {
    pub kind: RuleKind,
    pub verdict: Verdict,
    /// Those that keep it from passing.
    pub cases: Vec<String>,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum RuleKind {
    #[strum(to_string = "no critical failure")]
    Critical,
    #[strum(to_string = "major failures explained")]
    Major,
    #[strum(to_string = "latency within its cap")]
    LatencyCap,
    #[strum(to_string = "cost within its cap")]
    CostCap,
    #[strum(to_string = "nothing worse beyond chance")]
    Statistics,
    #[strum(to_string = "no slice hidden")]
    Slices,
    #[strum(to_string = "apologies no flatter")]
    Prosody,
    #[strum(to_string = "every case decided")]
    Complete,
}
