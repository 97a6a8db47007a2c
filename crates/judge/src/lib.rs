//! Verdicts, as pure functions of a case and its evidence. `docs/reference.md#checks` says when each check passes.

mod call;
mod check;
mod checks;
pub mod compare;
mod exchange;
pub mod gate;
pub mod history;
mod leak;
mod load;
pub mod novelty;
mod origin;
mod policy;
mod reacting;
mod repeats;
mod scores;
mod stage;
mod state;
pub mod stats;
mod summary;
pub mod sweep;
#[cfg(test)]
mod tests;
mod unplayed;
mod unscripted;
mod value;

use std::collections::HashSet;

pub use call::{CallResult, TurnResult, judge_call};
pub use check::{Check, Outcome, Source};
pub use checks::{ASKED_FOR_NUMBER, Skip, foreseen_skips, skipped};
pub use exchange::ScoredExchange;
pub use leak::Private;
pub use load::{Load, LoadLevel};
pub use origin::{Fingerprint, Origin, Shard};
pub use repeats::{CaseResult, Standing, calls_by_case};
pub use scores::{
    ANGRY, CallScores, Conversation, ConversationTotals, Exchange, Mean, Memory, NO_SCENARIO, Recognition, Response,
    Scorecards,
};
use serde::{Deserialize, Serialize};
pub use stage::{Blame, Controls, assign_blame};
pub use state::{FieldDiff, MemoryFailure};
pub use summary::{Share, Summary};
pub use unplayed::Labels;
pub use unscripted::Fault;
pub use value::shown;

/// In rising precedence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Inconclusive,
    Fail,
}

/// `results.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Results {
    pub target: String,
    pub verdict: Verdict,
    pub summary: Summary,
    #[serde(default)]
    pub scorecards: Scorecards,
    /// Each over all of its calls.
    #[serde(default)]
    pub cases: Vec<CaseResult>,
    /// The calls that were finished.
    pub calls: Vec<CallResult>,
    /// The cases that were not.
    pub not_called: Vec<String>,
    /// What went wrong outside any call.
    pub rig_fault: Option<String>,
    /// Outside the verdict and the summary.
    pub warm_ups: Vec<CallResult>,
    /// The cases whose content or role the target does not take. Only a critical one bears on the verdict.
    pub withheld: Vec<String>,
    /// Of the cases that were withheld, or had none of their calls.
    #[serde(default)]
    pub unplayed: Vec<Labels>,
    /// The cases that were not played because they are retired.
    #[serde(default)]
    pub retired: Vec<String>,
    #[serde(default)]
    pub origin: Option<Origin>,
    /// These are the results of only this part of a run.
    #[serde(default)]
    pub shard: Option<Shard>,
    /// `None` if no calls overlapped.
    #[serde(default)]
    pub load: Option<Load>,
}

impl Results {
    pub fn new(target: String, mut calls: Vec<CallResult>, not_called: Vec<String>, rig_fault: Option<String>) -> Self {
        leak::check_leaks(&mut calls);
        let cases = repeats::judge_cases(&calls, &not_called, audio::time::today());
        let unfinished = rig_fault.is_some().then_some(Verdict::Inconclusive);
        let verdict = cases.iter().map(|case| case.verdict).chain(unfinished).max().unwrap_or(Verdict::Inconclusive);
        Self {
            target,
            verdict,
            summary: Summary::of(&calls),
            scorecards: Scorecards::of(&calls),
            cases,
            calls,
            not_called,
            rig_fault,
            warm_ups: Vec::new(),
            withheld: Vec::new(),
            unplayed: Vec::new(),
            retired: Vec::new(),
            origin: None,
            shard: None,
            load: None,
        }
    }

    /// The results as if these cases had not been in the run.
    pub fn without(mut self, ids: &HashSet<String>) -> Self {
        self.calls.retain(|call| !ids.contains(&call.case));
        self.not_called.retain(|case| !ids.contains(case));
        self.withheld.retain(|case| !ids.contains(case));
        let Self { warm_ups, withheld, unplayed, retired, origin, shard, load, .. } = self;
        let rest = Self::new(self.target, self.calls, self.not_called, self.rig_fault);
        Self { warm_ups, retired, origin, shard, load, ..rest }.with_unplayed(withheld, unplayed)
    }

    /// A known failure is not among them.
    pub fn cases_passed(&self) -> Share {
        let passed = self.cases.iter().filter(|case| case.true_verdict() == Verdict::Pass);
        Share { count: passed.count(), of: self.cases.len() }
    }
}
