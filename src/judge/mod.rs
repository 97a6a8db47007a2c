//! Verdicts, as pure functions of a case and its evidence. `docs/cases.md` says when each check passes.

mod call;
mod check;
mod checks;
mod stage;
pub mod stats;
mod summary;

use serde::Serialize;

pub use call::{CallResult, TurnResult, judge_call};
pub use check::{Check, Outcome};
pub use checks::skipped;
pub use stage::{Blame, Controls, assign_blame};
pub use summary::Summary;

/// In rising precedence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Inconclusive,
    Fail,
}

/// `results.json`.
#[derive(Debug, Serialize)]
pub struct Results {
    pub target: String,
    pub verdict: Verdict,
    pub summary: Summary,
    /// The calls that were finished.
    pub calls: Vec<CallResult>,
    /// The cases that were not.
    pub not_called: Vec<String>,
    /// What went wrong outside any call.
    pub rig_fault: Option<String>,
    /// Outside the verdict and the summary.
    pub warm_ups: Vec<CallResult>,
    /// The cases whose content the target has not opted in to. They are outside the verdict too.
    pub withheld: Vec<String>,
}

impl Results {
    pub fn new(target: String, calls: Vec<CallResult>, not_called: Vec<String>, rig_fault: Option<String>) -> Self {
        let unfinished = (!not_called.is_empty() || rig_fault.is_some()).then_some(Verdict::Inconclusive);
        let verdict = calls.iter().map(|call| call.verdict).chain(unfinished).max().unwrap_or(Verdict::Inconclusive);
        Self {
            target,
            verdict,
            summary: Summary::of(&calls),
            calls,
            not_called,
            rig_fault,
            warm_ups: Vec::new(),
            withheld: Vec::new(),
        }
    }
}
