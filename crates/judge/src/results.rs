//! A run's results.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{CallResult, CaseResult, Labels, Load, Origin, Scorecards, Shard, Share, Summary, Verdict, leak, repeats};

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
    pub origin: Option<Origin>,
    /// These are the results of only this part of a run.
    pub shard: Option<Shard>,
    /// `None` if no calls overlapped.
    pub load: Option<Load>,
}

impl Results {
    pub fn new(target: String, mut calls: Vec<CallResult>, not_called: Vec<String>, rig_fault: Option<String>) -> Self {
        leak::check_leaks(&mut calls);
        let cases = repeats::judge_cases(&calls, &not_called, audio::today());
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

    /// Whether its calls are the lines of a synthesiser that was tested alone.
    pub fn is_synthesis(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.line == Origin::SYNTHESIS)
    }

    /// A known failure is not among them.
    pub fn cases_passed(&self) -> Share {
        self.cases.iter().map(|case| case.true_verdict() == Verdict::Pass).collect()
    }

    /// `labels` may be of any of the run's cases.
    pub fn with_unplayed(mut self, withheld: Vec<String>, mut labels: Vec<Labels>) -> Self {
        let played: HashSet<&String> = self.calls.iter().map(|call| &call.case).collect();
        let absent: HashSet<&String> = withheld.iter().chain(&self.not_called).collect();
        labels.retain(|labels| absent.contains(&labels.case) && !played.contains(&labels.case));
        (self.withheld, self.unplayed) = (withheld, labels);
        for case in self.cases.iter_mut().filter(|case| case.not_called == case.planned()) {
            let labels = self.unplayed.iter().find(|labels| labels.case == case.case);
            case.severity = labels.map_or(case.severity, |labels| labels.severity);
        }
        if !self.critical_withheld().is_empty() {
            self.verdict = self.verdict.max(Verdict::Inconclusive);
        }
        self
    }

    /// The oldest edition of the default checks that judged any of its calls.
    pub(crate) fn checks_edition(&self) -> Option<usize> {
        self.calls.iter().map(|call| call.fingerprint.checks_edition).min()
    }

    pub fn critical_withheld(&self) -> Vec<&String> {
        Labels::critical_among(&self.withheld, &self.unplayed)
    }
}
