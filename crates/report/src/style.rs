//! Text and verdicts as a terminal shows them.

use console::{StyledObject, style};
use judge::Verdict;

pub fn verdict(verdict: Verdict) -> StyledObject<&'static str> {
    match verdict {
        Verdict::Pass => style("PASS").green(),
        Verdict::Fail => style("FAIL").red(),
        Verdict::Inconclusive => style("INCONCLUSIVE").yellow(),
    }
    .bold()
}

/// Text from a bot or a case must not move the cursor or start a line of its own.
pub fn printable(text: &str) -> String {
    text.trim().chars().map(|character| if character.is_control() { ' ' } else { character }).collect()
}
