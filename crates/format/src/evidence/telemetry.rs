//! What the bot reported about one turn.

use std::collections::{BTreeMap, BTreeSet};

use audio::Millis;
use serde::{Deserialize, Serialize};

use crate::telemetry::{Stage, ToolCall, Understood};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Telemetry {
    pub heard: Option<String>,
    pub understood: Option<Understood>,
    pub tool_calls: Vec<ToolCall>,
    /// How many of them came after the caller had given a standing answer.
    pub later_tool_calls: usize,
    pub meant_to_say: Option<String>,
    /// The errors that the bot reported, by stage.
    pub failures: BTreeMap<Stage, String>,
    /// The first error that it reported without a stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The stages that gave any sign of having done their work.
    pub finished: BTreeSet<Stage>,
    pub waterfall: Option<Waterfall>,
}

impl Telemetry {
    pub fn is_empty(&self) -> bool {
        let has_errors = !self.failures.is_empty() || self.error.is_some();
        self.finished.is_empty() && !has_errors && self.tool_calls.is_empty() && self.waterfall.is_none()
    }

    /// A bot that reports in two ways says most things twice.
    pub fn or(mut self, other: Self) -> Self {
        self.finished.extend(other.finished);
        self.failures.extend(other.failures);
        let waterfalls = self.waterfall.into_iter().chain(other.waterfall);
        let named = |calls: &[ToolCall]| (calls.iter().any(|call| !call.is_unnamed()), !calls.is_empty());
        let has_best_calls = named(&self.tool_calls) >= named(&other.tool_calls);
        Self {
            error: self.error.or(other.error),
            heard: self.heard.or(other.heard),
            understood: self.understood.or(other.understood),
            later_tool_calls: if has_best_calls { self.later_tool_calls } else { other.later_tool_calls },
            tool_calls: if has_best_calls { self.tool_calls } else { other.tool_calls },
            meant_to_say: self.meant_to_say.or(other.meant_to_say),
            waterfall: waterfalls.min_by(|a, b| a.unexplained.0.total_cmp(&b.unexplained.0)),
            ..self
        }
    }
}

/// The stages and the rest add up to the wait.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Waterfall {
    #[serde(rename = "stages_ms")]
    pub stages: BTreeMap<Stage, Millis>,
    /// The stages that the bot did not time: all before its recogniser began, or after its audio was ready.
    pub inferred: BTreeSet<Stage>,
    #[serde(rename = "unexplained_ms")]
    pub unexplained: Millis,
}
