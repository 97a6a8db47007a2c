//! The cases of a run that had no call. One that is critical keeps the run and the gate from passing.

use format::case::{Case, Priority, Severity, Tier};
use serde::{Deserialize, Serialize};

use super::CallResult;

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
