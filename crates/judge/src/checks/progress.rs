//! Whether the call gets anywhere.

use super::definition::{Bucket, Definition, Knowledge};
use super::view::TurnView;
use crate::novelty::Novelty;
use crate::{Check, Outcome};

pub static MOVES_ON: Definition = Definition::new(
    "moves_on",
    Bucket::Wording,
    ["Moving on", "推进对话"],
    "The reply is not the second in a row with nothing new.",
)
.on_turns(moves_on)
.knowing(Knowledge::Meaning);

/// Fails on the second reply in a row that holds nothing new, as a reacting caller's patience does.
fn moves_on(view: &TurnView) -> Vec<Check> {
    if !view.turn.expect.moves_on {
        return Vec::new();
    }
    let (mut novelty, mut latest) = (Novelty::default(), None);
    for seen in &view.call.turns[..=view.index] {
        let read = seen.reply_text().zip(seen.reply_reading.as_ref());
        latest = read.map(|(reply, reading)| (novelty.take(&reply, reading, view.language), reply, reading));
    }
    let Some((freshness, reply, reading)) = latest else {
        return vec![Check::new(MOVES_ON.name, Outcome::NotObserved, "the bot did not speak")];
    };
    let Some(stale) = freshness.stale.filter(|_| freshness.is_second) else {
        return vec![Check::new(MOVES_ON.name, Outcome::Pass, "this reply or the one before it holds something new")];
    };
    let reason = format!("a second reply with nothing new: \"{reply}\"");
    let check = match &reading.unclear {
        Some(caveat) => Check::new(MOVES_ON.name, Outcome::Inconclusive, format!("{reason}, but {caveat}")),
        None => view.missing(MOVES_ON.name, reason),
    };
    vec![check.about(&stale.to_string())]
}
