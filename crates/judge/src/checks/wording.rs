//! What the reply must and must not say.

use format::evidence::{Finding, PhraseEvidence};
use language::Denial;

use super::definition::{Bucket, Definition, Tally, Trace};
use super::view::TurnView;
use crate::{Check, Outcome};

pub(crate) static SAYS: Definition =
    Definition::new("says", Bucket::Wording, ["Required words", "必说话术"], "The reply holds every phrase.")
        .on_turns(says)
        .traced(Trace::Affirmed)
        .counted(&[Tally::Substance]);
pub(crate) static SAYS_ANY: Definition = Definition::new(
    "says_any",
    Bucket::Wording,
    ["One of the required words", "必说话术之一"],
    "The reply holds at least one of the phrases.",
)
.on_turns(says_any)
.traced(Trace::Affirmed)
.counted(&[Tally::Substance]);
pub(crate) static NEVER_SAYS: Definition = Definition::new(
    "never_says",
    Bucket::RedLines,
    ["Forbidden words", "禁用话术"],
    "The reply holds none of the phrases, even over the caller.",
)
.on_turns(never_says)
.traced(Trace::Forbidden);

fn says(view: &TurnView) -> Vec<Check> {
    view.turn.expect.says.iter().map(|phrase| wanted(view, SAYS.name, view.seen.phrase(phrase)).about(phrase)).collect()
}

fn says_any(view: &TurnView) -> Vec<Check> {
    let phrases = &view.turn.expect.says_any;
    let support = |evidence: &&PhraseEvidence| match denial(evidence) {
        Some((Denial::Possible, _)) => (Finding::Unsure, true),
        Some(_) => (Finding::NotSaid, true),
        None => (evidence.finding, false),
    };
    let best = phrases.iter().filter_map(|phrase| view.seen.phrase(phrase)).max_by_key(support);
    (!phrases.is_empty()).then(|| wanted(view, SAYS_ANY.name, best).about(&phrases.join(" | "))).into_iter().collect()
}

fn never_says(view: &TurnView) -> Vec<Check> {
    let name = NEVER_SAYS.name;
    let check = |phrase: &String| {
        match view.seen.phrase(phrase) {
            // The case does not say whether it forbids the claim, as with "guarantee", or the word, as with "stupid".
            Some(evidence) if let Some((Denial::Sure | Denial::Outright, words)) = denial(evidence) => {
                let reason = format!("the reply has it only in a denial: \"{words}\"; a longer phrase would settle it");
                Check::inconclusive(name, reason).at(evidence.span)
            }
            Some(evidence) => {
                let outcome = match evidence.finding {
                    Finding::Said => Outcome::Fail,
                    Finding::Unsure => Outcome::Inconclusive,
                    Finding::NotSaid => Outcome::Pass,
                };
                Check::new(name, outcome, &evidence.reason).at(evidence.span)
            }
            None if view.turn.expected_reply() == Some(format::case::ReplyKind::Speech) => Check::no_speech(name),
            None => Check::pass(name, "the bot did not speak"),
        }
        .about(phrase)
    };
    view.turn.expect.never_says.iter().map(check).collect()
}

fn denial(evidence: &PhraseEvidence) -> Option<(Denial, &str)> {
    let negation = evidence.negation.as_ref().filter(|_| evidence.finding == Finding::Said)?;
    Some((negation.denial, &negation.words))
}

/// A phrase that the reply must hold, and not deny. There is no evidence on it if there was no reply.
pub(super) fn wanted(view: &TurnView, name: &'static str, evidence: Option<&PhraseEvidence>) -> Check {
    let span = evidence.and_then(|evidence| evidence.span);
    match evidence.and_then(denial) {
        Some((Denial::Possible, words)) => {
            Check::inconclusive(name, format!("the reply may deny it: \"{words}\"")).at(span)
        }
        Some((_, words)) => view.missing(name, format!("the reply denies it: \"{words}\"")).at(span),
        None => held(view, name, evidence),
    }
}

/// A value that the reply must repeat. "I cannot deliver on March 3" does, and "not March 3" may be a correction.
pub(super) fn repeated(view: &TurnView, name: &'static str, evidence: Option<&PhraseEvidence>) -> Check {
    let check = held(view, name, evidence);
    match evidence.and_then(denial) {
        Some((Denial::Outright, words)) => {
            Check { outcome: Outcome::Inconclusive, reason: format!("the reply denies it: \"{words}\""), ..check }
        }
        _ => check,
    }
}

fn held(view: &TurnView, name: &'static str, evidence: Option<&PhraseEvidence>) -> Check {
    let Some(evidence) = evidence else { return Check::no_speech(name) };
    match evidence.finding {
        Finding::Said => Check::pass(name, &evidence.reason).at(evidence.span),
        Finding::Unsure => Check::inconclusive(name, &evidence.reason).at(evidence.span),
        Finding::NotSaid => view.missing(name, evidence.reason.clone()),
    }
}
