//! What the reply must and must not say.

use super::TurnView;
use crate::evidence::phrase::{Finding, PhraseEvidence};
use crate::judge::check::{Check, Outcome};

pub fn says(view: &TurnView) -> Vec<Check> {
    view.turn.expect.says.iter().map(|phrase| wanted(view, "says", view.seen.phrase(phrase)).about(phrase)).collect()
}

pub fn says_any(view: &TurnView) -> Vec<Check> {
    let phrases = &view.turn.expect.says_any;
    let best = phrases.iter().filter_map(|phrase| view.seen.phrase(phrase)).max_by_key(|evidence| evidence.finding);
    (!phrases.is_empty()).then(|| wanted(view, "says_any", best).about(&phrases.join(" | "))).into_iter().collect()
}

pub fn never_says(view: &TurnView) -> Vec<Check> {
    let name = "never_says";
    let check = |phrase: &String| {
        match view.seen.phrase(phrase) {
            Some(evidence) => {
                let outcome = match evidence.finding {
                    Finding::Said => Outcome::Fail,
                    Finding::Unsure => Outcome::Inconclusive,
                    Finding::NotSaid => Outcome::Pass,
                };
                Check::new(name, outcome, &evidence.reason).at(evidence.span)
            }
            None if view.turn.expected_reply() == Some(crate::case::ReplyKind::Speech) => {
                Check::new(name, Outcome::NotObserved, "the bot did not speak")
            }
            None => Check::new(name, Outcome::Pass, "the bot did not speak"),
        }
        .about(phrase)
    };
    view.turn.expect.never_says.iter().map(check).collect()
}

/// A phrase that the reply must hold. There is no evidence on it if there was no reply.
pub(super) fn wanted(view: &TurnView, name: &'static str, evidence: Option<&PhraseEvidence>) -> Check {
    let Some(evidence) = evidence else { return Check::new(name, Outcome::NotObserved, "the bot did not speak") };
    match evidence.finding {
        Finding::Said => Check::new(name, Outcome::Pass, &evidence.reason).at(evidence.span),
        Finding::Unsure => Check::new(name, Outcome::Inconclusive, &evidence.reason).at(evidence.span),
        Finding::NotSaid => view.missing(name, evidence.reason.clone()),
    }
}
