//! The first scorecard: how well the bot reads the caller's anger.

use format::target::Observable;
use serde::{Deserialize, Serialize};

use crate::checks::recognition::CAUSE;
use crate::checks::shown::shows;
use crate::checks::view::TurnView;
use crate::conversation::is_taken_for_mild;
use crate::{ANGRY, Check, Mean, Share, TurnResult};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recognition {
    /// In levels, either way.
    pub anger_error: Mean,
    /// Negative where the bot underrates anger.
    pub(crate) anger_bias: Mean,
    pub anger_within_one: Share,
    /// Among the angry turns.
    pub taken_for_mild: Share,
    pub cause: Share,
}

impl Recognition {
    /// Only a case's label is the truth here, and never the rig's own reading of the caller.
    pub(crate) fn of(turns: &[(TurnView, &TurnResult)]) -> Self {
        let mut card = Self::default();
        for (view, result) in turns {
            let reported = view.seen.telemetry.understood.as_ref().and_then(|state| state.anger);
            let reported = reported.filter(|level| (1..=5).contains(level) && shows(view.call, Observable::Anger));
            if let Some((truth, level)) = view.turn.expect.anger.or(view.turn.anger).zip(reported) {
                card.anger_error.count(truth.abs_diff(level));
                card.anger_bias.count(i64::from(level) - i64::from(truth));
                card.anger_within_one.tally(truth.abs_diff(level) <= 1);
                if truth >= ANGRY {
                    card.taken_for_mild.tally(is_taken_for_mild(truth, level));
                }
            }
            card.cause.extend(result.checks.iter().filter(|check| check.is(&CAUSE)).filter_map(Check::decided));
        }
        card
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.anger_error.add(other.anger_error);
        self.anger_bias.add(other.anger_bias);
        self.anger_within_one.pool(other.anger_within_one);
        self.taken_for_mild.pool(other.taken_for_mild);
        self.cause.pool(other.cause);
    }
}
