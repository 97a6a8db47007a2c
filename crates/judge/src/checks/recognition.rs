//! What the bot made of the caller's anger.

use format::target::Observable;

use super::definition::{Bucket, Definition, Need, Trace};
use super::view::TurnView;
use crate::conversation::is_taken_for_mild;
use crate::value::is_same_name;
use crate::{Check, Source};

pub(crate) static ANGER: Definition = Definition::new(
    "anger",
    Bucket::Recognition,
    ["Judging anger", "愤怒程度识别"],
    "The bot's estimate is within one level, and does not take 3 or more for 2 or less.",
)
.on_turns(anger)
.needs(Need::Shown(Observable::Anger, |expect| expect.anger.is_some()))
.traced(Trace::Understanding);
pub(crate) static CAUSE: Definition =
    Definition::new("cause", Bucket::Recognition, ["Finding the cause", "原因识别"], "The bot names this cause.")
        .on_turns(cause)
        .needs(Need::Shown(Observable::Cause, |expect| expect.cause.is_some()))
        .traced(Trace::Understanding);

fn anger(view: &TurnView) -> Vec<Check> {
    let (Some(truth), name) = (view.turn.expect.anger, ANGER.name) else { return Vec::new() };
    let unusable = |reason: String| Check::not_observed(name, reason).from(Source::Telemetry);
    vec![match view.state(name, Observable::Anger).map(|state| state.anger) {
        Ok(Some(level @ 1..=5)) => {
            let is_mistaken = is_taken_for_mild(truth, level);
            let note = if is_mistaken { ": anger was mistaken for mild dissatisfaction" } else { "" };
            let reason = format!("the bot put the anger at {level}, and it is {truth}{note}");
            view.told(name, truth.abs_diff(level) <= 1 && !is_mistaken, reason)
        }
        Ok(Some(level)) => unusable(format!("the bot put the anger at {level}, and the scale runs from 1 to 5")),
        Ok(None) => unusable("the bot reported no anger in this turn".into()),
        Err(unseen) => unseen,
    }]
}

fn cause(view: &TurnView) -> Vec<Check> {
    let (Some(truth), name) = (view.turn.expect.cause.map(|cause| cause.to_string()), CAUSE.name) else {
        return Vec::new();
    };
    let check = match view.state(name, Observable::Cause).map(|state| state.cause.as_deref()) {
        Ok(Some(cause)) => {
            view.told(name, is_same_name(&truth, cause), format!("the bot took the cause for `{cause}`"))
        }
        Ok(None) => view.told(name, false, "the bot found no cause".into()),
        Err(unseen) => unseen,
    };
    vec![check.about(&truth)]
}
