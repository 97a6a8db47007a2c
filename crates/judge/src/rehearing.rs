//! What a larger ASR model should hear again: only what did not pass, and might if it was misheard.

use format::evidence::Rehearing;

use crate::checks::definition::{Knowledge, Trace};
use crate::{CallResult, Check, Outcome, TurnResult};

impl CallResult {
    /// `None` if no verdict would change.
    pub fn rehearing(&self) -> Option<Rehearing> {
        let is_in_doubt = |turn: &TurnResult| {
            let has_apology = turn.apology.as_ref().is_some_and(|apology| apology.flat.is_some());
            turn.checks.iter().any(|check| may_change(check, has_apology))
        };
        let turns = (0..self.turns.len()).filter(|&index| is_in_doubt(&self.turns[index])).collect();
        let rehearing = Rehearing { greeting: self.checks.iter().any(|check| may_change(check, false)), turns };
        (rehearing != Rehearing::default()).then_some(rehearing)
    }
}

/// An apology that got a verdict got it by its sound.
fn may_change(check: &Check, has_apology: bool) -> bool {
    let rests_on_transcript = check.definition().is_some_and(|it| match it.trace {
        Trace::Hearing | Trace::Affirmed | Trace::Repeated | Trace::Forbidden | Trace::RedLine => true,
        Trace::Apology => !has_apology,
        _ => it.is_transcribed || matches!(it.knowledge, Some(Knowledge::Meaning | Knowledge::Numbers)),
    });
    rests_on_transcript && matches!(check.outcome, Outcome::Fail | Outcome::Inconclusive)
}
