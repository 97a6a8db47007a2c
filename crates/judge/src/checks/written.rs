//! How the checks differ when a call was made in text.

use super::reply::REPLY;
use super::view::TurnView;
use super::{Bucket, Definition};
use crate::{Check, Outcome, Source};

pub(crate) static TURN: Definition = Definition::new(
    "turn",
    Bucket::Wording,
    ["Turn", "轮次"],
    "A turn that tests silence, waking or talking on, skipped for a text bot.",
)
.automatic();

/// `checks` are the turn's as if it had been spoken.
pub(crate) fn adapt(view: &TurnView, mut checks: Vec<Check>) -> Vec<Check> {
    if view.seen.was_left_out || view.turn.is_voice_only() {
        return vec![left_out()];
    }
    for check in &mut checks {
        check.span = None;
        if check.source == Source::Audio && check.outcome != Outcome::Skipped {
            check.source = Source::Text;
        }
        if check.fails(&REPLY) && view.is_last_played && view.call.peer_fault.is_some() {
            (check.outcome, check.reason) = (Outcome::NotObserved, "the request failed".into());
        }
    }
    checks
}

pub(crate) fn needs_audio(check: &Definition) -> Check {
    Check::skipped(check.name, "it needs audio, and the target takes text")
}

pub(crate) fn left_out() -> Check {
    Check::skipped(TURN.name, "it is not sent as text: it tests silence, waking or talking on")
}
