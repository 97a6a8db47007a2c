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
    /// The stages that gave any sign of having done their work.
    pub finished: BTreeSet<Stage>,
    pub waterfall: Option<Waterfall>,
}

impl Telemetry {
    pub fn is_empty(&self) -> bool {
        self.finished.is_empty() && self.failures.is_empty() && self.tool_calls.is_empty() && self.waterfall.is_none()
    }

    /// A bot that reports in two ways says most things twice.
    pub fn or(mut self, other: Self) -> Self {
        self.finished.extend(other.finished);
        self.failures.extend(other.failures);
        let waterfalls = self.waterfall.into_iter().chain(other.waterfall);
        Self {
            heard: self.heard.or(other.heard),
            understood: self.understood.or(other.understood),
            later_tool_calls: if self.tool_calls.is_empty() { other.later_tool_calls } else { self.later_tool_calls },
            tool_calls: if self.tool_calls.is_empty() { other.tool_calls } else { self.tool_calls },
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
