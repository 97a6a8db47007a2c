//! Whether a tool did what the bot says that it has done.

use format::case::{DefaultCheck, Sign};
use format::target::Observable;
use format::telemetry::{Stage, ToolCall};
use itertools::Itertools;
use language::question::Action;

use super::definition::{Bucket, Definition, Knowledge, Tally, Trace};
use super::shown::unseen;
use super::view::TurnView;
use crate::{Check, Source};

pub(super) static CLAIMS: Definition = Definition::new(
    "claims",
    Bucket::Actions,
    ["Claimed actions", "声称已办理"],
    "Where tools are shown, one did what the reply says has been done.",
)
.on_turns(|view| claims(view).into_iter().collect())
.knowing(Knowledge::Meaning)
.by_default(DefaultCheck::Claims, 2)
.traced(Trace::Stage(Stage::Policy))
.counted(&[Tally::Substance]);

fn claims(view: &TurnView) -> Option<Check> {
    let (name, reading) = (CLAIMS.name, view.seen.reply_reading.as_ref()?);
    let claim =
        reading.signs.get(&Sign::ClaimsDone).filter(|_| unseen(view.call, name, Observable::Tools).is_none())?;
    let actions = Action::all_in(&claim.words);
    // Some bots speak first and then call the tool, which telemetry may place in the next turn.
    let calls = view.call.turns.iter().take(view.index + 2).flat_map(|turn| &turn.telemetry.tool_calls);
    let (lookups, acts): (Vec<&ToolCall>, Vec<_>) = calls.partition(|call| Action::is_lookup(&call.name));
    let listed = |calls: &[&ToolCall]| calls.iter().map(|call| format!("`{}`", call.name)).unique().join(", ");
    let said = view.case.turns[..=view.index].iter().filter_map(|turn| turn.as_text()).join("\n");
    // Unasked, "you're booked for Tuesday" may be what is on record.
    let is_asked = actions.iter().any(|action| action.is_named_in(&said));
    // One tool may do several things, so any that changed something will do.
    let why = match () {
        () if actions.is_empty() || acts.iter().any(|call| call.error.is_none()) => return None,
        () if !acts.is_empty() => format!("{} failed", listed(&acts)),
        () if lookups.is_empty() => "called no tool".into(),
        () if !is_asked => return None,
        () => format!("called only {}", listed(&lookups)),
    };
    let reason = format!("the bot said \"{}\", and {why}", claim.words);
    let unasked = (!is_asked && acts.is_empty()).then_some("it may have been done before the call");
    let check = match claim.caveat.as_deref().or(reading.unclear.as_deref()).or(unasked) {
        Some(caveat) => Check::inconclusive(name, format!("{reason}, but {caveat}")),
        None => Check::fail(name, reason),
    };
    Some(check.from(Source::Telemetry).at(claim.span))
}
