//! The figures of a call and of a run. `docs/reference.md#scorecards` defines each.

mod conversation;
mod memory;
mod recognition;
mod response;

use std::collections::BTreeMap;

pub use conversation::{Conversation, ConversationTotals, Exchange, FIRST_LATE_TURN, NO_SCENARIO};
use format::case::Case;
use format::evidence::CallEvidence;
pub use memory::Memory;
pub use recognition::{Recognition, is_taken_for_mild};
pub use response::{Response, empathy_points};
use serde::{Deserialize, Serialize};

use super::checks::TurnView;
use super::summary::Share;
use super::{CallResult, Check, Outcome, TurnResult};

/// From this level on, a caller is angry and not just dissatisfied.
pub const ANGRY: u8 = 3;

const TOOL_CHECKS: [&str; 8] =
    ["tools", "tool_arguments", "never_calls", "confirms", "confirmation", "permission", "private", "helpful_error"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CallScores {
    pub recognition: Recognition,
    pub response: Response,
    pub conversation: Conversation,
    pub memory: Memory,
}

impl CallScores {
    /// `turns` are those that were played and that no rig fault spoiled. `checks` are the call's own.
    pub(super) fn of(case: &Case, call: &CallEvidence, turns: &[(TurnView, &TurnResult)], checks: &[Check]) -> Self {
        let exchange = |(view, result): &(TurnView, &TurnResult)| Exchange {
            anger: result.anger,
            ..Exchange::read(view.seen.caller_reading.as_ref(), view.seen.reply_reading.as_ref())
        };
        let parting = call.reactions.iter().map(|reactions| Exchange {
            anger: Some(reactions.final_anger()),
            cooperates: reactions.cooperated,
            ..Exchange::default()
        });
        let exchanges: Vec<Exchange> = turns.iter().map(exchange).chain(parting).collect();
        let mut all_checks = checks.iter().chain(turns.iter().flat_map(|(_, result)| &result.checks));
        let fell_short = call.rig_fault.is_none() && all_checks.any(|check| check.outcome == Outcome::Fail);
        Self {
            recognition: Recognition::of(turns),
            response: Response::of(turns, checks),
            conversation: Conversation::of(&exchanges, call.reactions.is_some()),
            memory: Memory::of(case, turns, fell_short),
        }
    }
}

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
            tools: passes(checks(), &TOOL_CHECKS),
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

/// It keeps its sum, so that the means of calls add up exactly.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    /// To two decimals. `None` of nothing.
    pub mean: Option<f64>,
    pub sum: i64,
    pub n: usize,
}

impl Mean {
    pub fn count(&mut self, value: impl Into<i64>) {
        self.add(Self { mean: None, sum: value.into(), n: 1 });
    }

    pub fn add(&mut self, other: Self) {
        let (sum, n) = (self.sum + other.sum, self.n + other.n);
        *self = Self { mean: (n > 0).then(|| (100.0 * sum as f64 / n as f64).round() / 100.0), sum, n };
    }
}

impl Share {
    fn tally(&mut self, counts: bool) {
        self.pool(Self { count: counts.into(), of: 1 });
    }

    fn pool(&mut self, other: Self) {
        *self = Self { count: self.count + other.count, of: self.of + other.of };
    }
}

/// `None` unless the check passed or failed.
fn decided(check: &Check) -> Option<bool> {
    matches!(check.outcome, Outcome::Pass | Outcome::Fail).then_some(check.outcome == Outcome::Pass)
}

fn passes<'a>(checks: impl Iterator<Item = &'a Check>, names: &[&str]) -> BTreeMap<String, Share> {
    let mut shares: BTreeMap<String, Share> = BTreeMap::new();
    for (name, passed) in
        checks.filter(|check| names.contains(&check.name)).filter_map(|check| Some((check.name, decided(check)?)))
    {
        shares.entry(name.into()).or_default().tally(passed);
    }
    shares
}
