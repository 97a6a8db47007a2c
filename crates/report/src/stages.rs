//! A turn's way through the bot, as rows of terminal text.

use audio::Millis;
use console::style;
use itertools::Itertools;
use judge::TurnResult;

use super::printable;
use super::style::aside;

type Row = (&'static str, String);

/// What the bot made of the caller's words, and the tools that it called.
pub(crate) fn thinking(turn: &TurnResult) -> Vec<Row> {
    let understood = turn.understood.iter().map(|understood| {
        let mut notes: Vec<String> = understood.emotion.iter().cloned().collect();
        notes.extend(understood.anger.map(|anger| format!("anger {anger}")));
        notes.extend(understood.slots.iter().map(|(slot, value)| format!("{slot} {value}")));
        let notes = if notes.is_empty() { String::new() } else { format!("  ({})", printable(&notes.join(", "))) };
        ("intent", format!("{}{}", printable(understood.intent.as_deref().unwrap_or("(none)")), style(notes).dim()))
    });
    let tools = turn.tool_calls.iter().map(|call| {
        let arguments = if call.arguments.is_null() { String::new() } else { call.arguments.to_string() };
        let error = call.error.as_ref().map_or(String::new(), |error| format!(", which failed: {error}"));
        let name = if call.is_unnamed() { "(unnamed)" } else { &call.name };
        ("tool", printable(&format!("{name} {arguments}{error}")))
    });
    understood.chain(tools).collect()
}

pub(crate) fn misspoken(turn: &TurnResult) -> impl Iterator<Item = Row> {
    turn.misspoken.iter().map(|slip| {
        let text = match (slip.said.as_str(), slip.heard.as_str()) {
            (meant, "") => format!("\"{meant}\", which did not come out"),
            ("", came) => format!("without \"{came}\", which came out too"),
            (meant, came) => format!("\"{meant}\", which came out as \"{came}\""),
        };
        ("meant", printable(&text))
    })
}

/// A tilde marks a time that was inferred.
pub(crate) fn times(turn: &TurnResult) -> Option<Row> {
    let unexplained = turn.unexplained_ms?;
    let time = |(stage, time): (_, &Millis)| {
        format!("{stage} {}{:.0}", if turn.inferred_stages.contains(stage) { "~" } else { "" }, time.0)
    };
    let stages = turn.stages_ms.iter().map(time).join(" → ");
    Some(("stages", format!("{stages}{}", aside(&[format!("{unexplained} unexplained")]))))
}

pub(crate) fn blame(turn: &TurnResult) -> Option<Row> {
    let blame = turn.blame.as_ref()?;
    let names: Vec<String> = blame.suspects.iter().map(ToString::to_string).collect();
    let suspects = match names.split_last() {
        None => "no one stage".into(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    };
    Some(("blame", format!("{}: {}", style(suspects).bold(), printable(&blame.reason))))
}
