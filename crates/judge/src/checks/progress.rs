//! Whether the call gets anywhere.

use super::definition::{Bucket, Definition, Knowledge};
use super::view::TurnView;
use crate::Check;
use crate::novelty::Novelty;

pub static MOVES_ON: Definition = Definition::new(
    "moves_on",
    Bucket::Wording,
    ["Moving on", "推进对话"],
    "The reply is not the second in a row with nothing new.",
)
.on_turns(moves_on)
.knowing(Knowledge::Meaning);

/// Fails on the second reply in a row that holds nothing new, which is also when a reacting caller gets angrier.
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
        return vec![Check::no_speech(MOVES_ON.name)];
    };
    let Some(stale) = freshness.stale.filter(|_| freshness.is_second) else {
        return vec![Check::pass(MOVES_ON.name, "this reply or the one before it holds something new")];
    };
    let reason = format!("a second reply with nothing new: \"{reply}\"");
    let check = match &reading.unclear {
        Some(caveat) => Check::inconclusive(MOVES_ON.name, format!("{reason}, but {caveat}")),
        None => view.missing(MOVES_ON.name, reason),
    };
    vec![check.about(&stale.to_string())]
}
