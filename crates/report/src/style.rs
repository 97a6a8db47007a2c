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

/// "1 clip", "2 clips".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Dimmed and in brackets, to follow a row's text.
pub(crate) fn aside(notes: &[String]) -> StyledObject<String> {
    style(if notes.is_empty() { String::new() } else { format!("  ({})", notes.join(", ")) }).dim()
}

/// A line of a summary.
pub(crate) fn labelled(label: &str, text: &str) -> String {
    format!("  {}  {text}", style(format!("{label:11}")).dim())
}
