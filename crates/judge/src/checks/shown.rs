//! What a target shows of its state and tools.

use format::case::Case;
use format::evidence::CallEvidence;
use format::recording::TargetInfo;
use format::target::Observable;
use format::telemetry::Understood;

use super::view::TurnView;
use crate::{Check, Outcome, Source};

/// The tools of the case's role, where the target limits them.
pub(crate) fn may_call<'a>(case: &Case, target: &'a TargetInfo) -> Option<&'a Vec<String>> {
    target.permissions.get(case.role.as_ref()?)
}

pub(crate) fn not_shown(observable: Observable) -> String {
    format!("the target does not show `{observable}`")
}

pub(crate) fn shows(call: &CallEvidence, observable: Observable) -> bool {
    call.target.shows.contains(&observable)
        || (call.target.may_show.contains(&observable) && call.observables.contains(&observable))
}

/// The check's result, if the call does not show what it needs.
pub(crate) fn unseen(call: &CallEvidence, name: &'static str, observable: Observable) -> Option<Check> {
    let target = &call.target;
    let is_possible = target.shows.contains(&observable) || target.may_show.contains(&observable);
    // A bot that shows only its tools is rightly silent in a call that needs none.
    let is_due = Observable::DIALOGUE.iter().any(|other| *other != Observable::Tools && target.shows.contains(other));
    let is_silent = call.observables.is_empty() && call.turns.iter().all(|turn| turn.telemetry.is_empty());
    let (outcome, reason) = match shows(call, observable) {
        _ if !is_possible => (Outcome::Skipped, not_shown(observable)),
        _ if call.telemetry_is_ambiguous => (Outcome::NotObserved, "the telemetry came from several calls".into()),
        true if is_due && is_silent => (Outcome::NotObserved, "no telemetry came in this call".into()),
        true => return None,
        false => (
            Outcome::Skipped,
            format!("the bot reported no `{observable}` in this call; if it would have, list that under `shows`"),
        ),
    };
    Some(Check::new(name, outcome, reason).from(Source::Telemetry))
}

impl TurnView<'_> {
    /// The bot's state after the turn, or the result of a check that cannot see it.
    pub(super) fn state(&self, name: &'static str, observable: Observable) -> Result<&Understood, Check> {
        unseen(self.call, name, observable).map_or(Ok(()), Err)?;
        let missing = || Check::not_observed(name, "the bot reported no state in this turn");
        self.seen.telemetry.understood.as_ref().ok_or_else(|| missing().from(Source::Telemetry))
    }

    /// By the bot's telemetry. What it got wrong after mishearing the caller is reported as the mishearing.
    pub(super) fn told(&self, name: &'static str, is_right: bool, reason: String) -> Check {
        let check = match self.misheard_turn {
            Some(turn) if !is_right => {
                Check::not_observed(name, format!("{reason}, but the bot had misheard turn {}", turn + 1))
            }
            _ => Check::new(name, Outcome::of(is_right), reason),
        };
        check.from(Source::Telemetry)
    }
}
