//! The checks that a target cannot show, as far as that is known before dialling.

use std::collections::BTreeMap;

use format::case::{Case, Expect, Turn};
use format::recording::TargetInfo;
use format::target::Observable;
use serde_json::{Value, json};

use super::CHECKS;
use super::conversation::NOT_REACTING;
use super::definition::{Applies, Definition, Need};
use super::shown::not_shown;
use super::written::{left_out, needs_audio};
use crate::Check;

/// Checks of one name that a run will skip, or may have to.
#[derive(Debug, PartialEq)]
pub struct Skip {
    pub name: &'static str,
    pub cases: usize,
    pub reason: String,
    /// If not, the bot may yet report what they need.
    pub is_certain: bool,
}

pub(crate) fn lacks_audio(check: &Definition, expect: &Expect, target: &TargetInfo) -> bool {
    matches!(check.need, Need::Audio(is_asked) if target.is_text && is_asked(expect))
}

/// The turn's checks that this target cannot show.
pub fn skipped(turn: &Turn, target: &TargetInfo) -> Vec<Check> {
    if target.is_text && turn.is_voice_only() {
        return vec![left_out()];
    }
    let skipped = |check: &&Definition| match check.need {
        Need::Other(_, skipped) => skipped(&turn.expect, target),
        _ => Vec::from_iter(lacks_audio(check, &turn.expect, target).then(|| needs_audio(check))),
    };
    CHECKS.iter().flat_map(skipped).collect()
}

/// The checks that these cases will skip for want of telemetry or a reacting caller, or may have to.
pub fn foreseen_skips<'a>(cases: impl Iterator<Item = &'a Case>, target: &TargetInfo) -> Vec<Skip> {
    let unshown = |observable| match (target.shows.contains(&observable), target.may_show.contains(&observable)) {
        (true, _) => None,
        (false, true) => Some((format!("unless the bot reports `{observable}` in the call"), false)),
        (false, false) => Some((not_shown(observable), true)),
    };
    let mut skips: BTreeMap<&str, Skip> = BTreeMap::new();
    for case in cases {
        let played = case.turns.iter().filter(|turn| !(target.is_text && turn.is_voice_only()));
        let expected = played.map(|turn| &turn.expect).chain(case.caller.iter().map(|caller| &caller.expect));
        let language = case.language().unwrap_or_default();
        let written: Vec<Value> = expected.clone().map(|expect| json!(expect)).chain([json!(case.expect)]).collect();
        for &&Definition { name, need, knowledge, applies, .. } in CHECKS {
            let is_due = applies != Applies::WhenExpected || written.iter().any(|fields| fields.get(name).is_some());
            let why = match need {
                _ if let Some(lack) = knowledge.filter(|_| is_due).and_then(|it| it.lack(language)) => {
                    Some((lack, true))
                }
                Need::Shown(observable, is_asked) if expected.clone().any(is_asked) => unshown(observable),
                Need::ToolsOfCase(is_asked) if is_asked(case, target) => unshown(Observable::Tools),
                Need::Reaction(is_asked) if is_asked(&case.expect) && !case.is_reacting() => {
                    Some((NOT_REACTING.into(), true))
                }
                _ => None,
            };
            if let Some((reason, is_certain)) = why {
                skips.entry(name).or_insert(Skip { name, cases: 0, reason, is_certain }).cases += 1;
            }
        }
    }
    skips.into_values().collect()
}
