//! The figures of a call. `docs/reference.md#scorecards` defines each.

mod memory;
mod recognition;
mod response;

use std::collections::BTreeMap;

use format::case::Case;
use format::evidence::CallEvidence;
pub use memory::Memory;
pub use recognition::Recognition;
pub use response::Response;
use serde::{Deserialize, Serialize};

use crate::checks::definition::{Applies, Tally};
use crate::checks::view::TurnView;
use crate::{Check, Conversation, Exchange, Outcome, Share, TurnResult};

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
    pub(super) fn of(
        case: &Case,
        call: &CallEvidence,
        turns: &[(TurnView, &TurnResult)],
        conversation: Conversation,
        checks: &[Check],
    ) -> Self {
        let is_of_ending = |check: &&Check| check.definition().is_some_and(|it| it.applies == Applies::Automatically);
        let mut all_checks =
            checks.iter().filter(is_of_ending).chain(turns.iter().flat_map(|(_, result)| &result.checks));
        let fell_short = call.rig_fault.is_none() && all_checks.any(|check| check.outcome == Outcome::Fail);
        Self {
            recognition: Recognition::of(turns),
            response: Response::of(turns),
            conversation,
            memory: Memory::of(case, turns, fell_short),
        }
    }
}

pub(crate) fn conversation(call: &CallEvidence, turns: &[(TurnView, &TurnResult)]) -> Conversation {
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
    Conversation::of(&exchanges, call.reactions.is_some())
}

pub(crate) fn passes<'a>(checks: impl Iterator<Item = &'a Check>, tally: Tally) -> BTreeMap<String, Share> {
    let mut shares: BTreeMap<String, Share> = BTreeMap::new();
    for check in checks.filter(|check| check.counts_towards(tally) && check.decided().is_some()) {
        shares.entry(check.name.into()).or_default().extend(check.decided());
    }
    shares
}
