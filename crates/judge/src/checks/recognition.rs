//! What the bot made of the caller's anger.

use format::target::Observable;

use super::TurnView;
use crate::check::{Check, Outcome, Source};
use crate::scores::is_taken_for_mild;
use crate::value::is_same_name;

pub fn anger(view: &TurnView) -> Vec<Check> {
    let (Some(truth), name) = (view.turn.expect.anger, "anger") else { return Vec::new() };
    let unusable = |reason: String| Check::new(name, Outcome::NotObserved, reason).from(Source::Telemetry);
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

pub fn cause(view: &TurnView) -> Vec<Check> {
    let (Some(truth), name) = (view.turn.expect.cause.map(|cause| cause.to_string()), "cause") else {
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
