//! The figures of a run, added up from its calls'.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::checks::definition::Tally;
use crate::scores::passes;
use crate::{CallResult, ConversationTotals, Memory, NO_SCENARIO, Outcome, Recognition, Response, Share};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scorecards {
    pub recognition: Recognition,
    pub response: Response,
    /// By scenario.
    pub conversations: BTreeMap<String, ConversationTotals>,
    pub memory: Memory,
    /// The passes of each check of tools and permissions.
    pub tools: BTreeMap<String, Share>,
    /// How often each check was skipped.
    pub skipped: BTreeMap<String, usize>,
}

impl Scorecards {
    pub fn of(calls: &[CallResult]) -> Self {
        let checks = || calls.iter().flat_map(CallResult::all_checks);
        let mut cards = Self {
            response: Response::total(calls.iter().map(|call| &call.scores.response)),
            tools: passes(checks(), Tally::ToolUse),
            ..Self::default()
        };
        for call in calls {
            cards.recognition.add(&call.scores.recognition);
            cards.memory.add(&call.scores.memory);
            if !call.scores.conversation.anger.is_empty() {
                let scenario = call.scenario.as_deref().unwrap_or(NO_SCENARIO);
                cards.conversations.entry(scenario.into()).or_default().add(&call.scores.conversation);
            }
        }
        for check in checks().filter(|check| check.outcome == Outcome::Skipped) {
            *cards.skipped.entry(check.name.into()).or_default() += 1;
        }
        cards
    }
}
