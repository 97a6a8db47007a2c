//! What a target shows of its state and tools, and so which checks are skipped.

use std::collections::BTreeMap;

use format::case::{Case, Turn};
use format::evidence::CallEvidence;
use format::recording::TargetInfo;
use format::target::Observable;
use format::telemetry::Understood;

use super::TurnView;
use crate::check::{Check, Outcome, Source};

pub const NOT_REACTING: &str = "a scripted caller's anger cannot react to the bot";

/// Checks of one name that a run will skip, or may have to.
#[derive(Debug, PartialEq)]
pub struct Skip {
    pub name: &'static str,
    pub cases: usize,
    pub reason: String,
    /// If not, the bot may yet report what they need.
    pub is_certain: bool,
}

/// Known before dialling.
pub fn foreseen_skips<'a>(cases: impl Iterator<Item = &'a Case>, target: &TargetInfo) -> Vec<Skip> {
    let mut skips: BTreeMap<&str, Skip> = BTreeMap::new();
    for case in cases {
        let played = case.turns.iter().filter(|turn| !(target.is_text && turn.is_voice_only()));
        let chosen = case.caller.as_ref().map(|caller| Turn { expect: caller.expect.clone(), ..Turn::default() });
        let mut needs: BTreeMap<&'static str, Observable> = played.chain(&chosen).flat_map(needs_of_turn).collect();
        needs.extend(may_call(case, target).map(|_| ("permission", Observable::Tools)));
        needs.extend(
            (!case.risky.is_empty() || !target.risky.is_empty()).then_some(("confirmation", Observable::Tools)),
        );
        let unshown = needs.into_iter().filter(|(_, observable)| !target.shows.contains(observable));
        let unshown = unshown.map(|(name, observable)| match target.may_show.contains(&observable) {
            true => (name, format!("unless the bot reports `{observable}` in the call"), false),
            false => (name, not_shown(observable), true),
        });
        let scripted = super::conversation::of_anger(&case.expect).filter(|_| !case.is_reacting());
        for (name, reason, is_certain) in unshown.chain(scripted.map(|name| (name, NOT_REACTING.into(), true))) {
            skips.entry(name).or_insert(Skip { name, cases: 0, reason, is_certain }).cases += 1;
        }
    }
    skips.into_values().collect()
}

fn needs_of_turn(turn: &Turn) -> impl Iterator<Item = (&'static str, Observable)> + use<> {
    let expect = &turn.expect;
    let needs = [
        ("anger", Observable::Anger, expect.anger.is_some()),
        ("cause", Observable::Cause, expect.cause.is_some()),
        ("intent", Observable::Intent, !expect.intent.is_empty()),
        ("slots", Observable::Slots, !expect.slots.is_empty()),
        ("refers_to", Observable::RefersTo, expect.refers_to.is_some()),
        ("pending_confirmation", Observable::PendingConfirmation, expect.pending_confirmation.is_some()),
        ("topics", Observable::Topics, expect.topics.is_some()),
        ("tools", Observable::Tools, expect.tools.is_some()),
        ("never_calls", Observable::Tools, !expect.never_calls.is_empty()),
        ("confirmation", Observable::Tools, expect.confirms.is_some()),
    ];
    needs.into_iter().filter_map(|(name, observable, is_needed)| is_needed.then_some((name, observable)))
}

/// The tools of the case's role, where the target limits them.
pub fn may_call<'a>(case: &Case, target: &'a TargetInfo) -> Option<&'a Vec<String>> {
    target.permissions.get(case.role.as_ref()?)
}

fn not_shown(observable: Observable) -> String {
    format!("the target does not show `{observable}`")
}

pub fn shows(call: &CallEvidence, observable: Observable) -> bool {
    call.target.shows.contains(&observable)
        || (call.target.may_show.contains(&observable) && call.observables.contains(&observable))
}

/// The check's result, if the call does not show what it needs.
pub fn unseen(call: &CallEvidence, name: &'static str, observable: Observable) -> Option<Check> {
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
        let missing = || Check::new(name, Outcome::NotObserved, "the bot reported no state in this turn");
        self.seen.telemetry.understood.as_ref().ok_or_else(|| missing().from(Source::Telemetry))
    }

    /// By the bot's telemetry. What it got wrong after mishearing the caller is reported as the mishearing.
    pub(super) fn told(&self, name: &'static str, is_right: bool, reason: String) -> Check {
        let check = match self.misheard_turn {
            Some(turn) if !is_right => {
                Check::new(name, Outcome::NotObserved, format!("{reason}, but the bot had misheard turn {}", turn + 1))
            }
            _ => Check::new(name, Outcome::of(is_right), reason),
        };
        check.from(Source::Telemetry)
    }
}
