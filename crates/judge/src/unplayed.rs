//! The cases of a run that had no call. One that is critical keeps the run and the gate from passing.

use std::collections::HashSet;

use format::case::{Case, Priority, Severity, Tier};
use serde::{Deserialize, Serialize};

use super::{CallResult, Results, Verdict};

/// What the gate and its filters need to know of a case, with or without a call of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    pub case: String,
    pub severity: Severity,
    pub scenario: Option<String>,
    pub slice: Option<String>,
    pub tags: Vec<String>,
    pub priority: Option<Priority>,
    pub tier: Tier,
}

impl Labels {
    pub fn of(case: &Case) -> Self {
        let Case { id, severity, scenario, slice, tags, priority, tier, .. } = case.clone();
        Self { case: id, severity, scenario, slice, tags, priority, tier }
    }

    pub fn of_call(call: &CallResult) -> Self {
        Self {
            case: call.case.clone(),
            severity: call.severity,
            scenario: call.scenario.clone(),
            slice: call.slice.clone(),
            tags: call.tags.clone(),
            priority: call.priority,
            tier: call.tier,
        }
    }

    /// A case with no turns, for a filter to choose or leave.
    pub fn into_case(self) -> Case {
        let Self { case, severity, scenario, slice, tags, priority, tier } = self;
        Case { id: case, severity, scenario, slice, tags, priority, tier, ..Case::default() }
    }

    /// A case whose severity was not recorded may be critical, and counts as such.
    pub fn critical_among<'a>(ids: &'a [String], known: &[Self]) -> Vec<&'a String> {
        let is_lesser = |id: &String| known.iter().any(|it| it.case == *id && it.severity != Severity::Critical);
        ids.iter().filter(|id| !is_lesser(id)).collect()
    }
}

impl Results {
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

    pub fn critical_withheld(&self) -> Vec<&String> {
        Labels::critical_among(&self.withheld, &self.unplayed)
    }
}
