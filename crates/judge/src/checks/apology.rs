//! Whether the bot apologised, and how that sounded.

use format::case::ApologyExpectation;
use format::evidence::{Apology, Finding};

use super::TurnView;
use crate::check::{Check, Outcome};

/// Below this, a transcript cannot show that an apology is absent.
const SURE_TRANSCRIPT: f32 = 0.45;

pub fn apology(view: &TurnView) -> Vec<Check> {
    let (Some(expected), name) = (view.turn.expect.apology, "apology") else { return Vec::new() };
    let check = match (expected, found(view)) {
        (ApologyExpectation::None, None) => {
            unobserved(view, name).unwrap_or_else(|| Check::new(name, Outcome::Pass, "the bot did not apologise"))
        }
        (ApologyExpectation::None, Some(apology)) => {
            Check::new(name, Outcome::Fail, format!("the bot said \"{}\"", apology.text))
        }
        (_, None) => absent(view, name),
        (ApologyExpectation::Any, Some(apology)) => {
            Check::new(name, Outcome::Pass, format!("the bot said \"{}\"", apology.text))
        }
        (ApologyExpectation::NotFlat, Some(apology)) => {
            let (outcome, sound) = match apology.flat {
                Some(flat) => (Outcome::of(!flat), if flat { "is flat" } else { "is not flat" }),
                None => (Outcome::Inconclusive, "cannot be judged"),
            };
            Check::new(name, outcome, format!("\"{}\" {sound}: {}", apology.text, apology.reason))
        }
    };
    let span = found(view).map(|apology| apology.span).or(check.span);
    vec![check.at(span)]
}

pub fn apology_like(view: &TurnView) -> Vec<Check> {
    let name = "apology_like";
    let check = |_| match &view.seen.reference {
        Some(comparison) => {
            let outcome = comparison.flatter.map_or(Outcome::Inconclusive, |flatter| Outcome::of(!flatter));
            Check::new(name, outcome, &comparison.reason).at(found(view).map(|apology| apology.span))
        }
        None => absent(view, name),
    };
    view.turn.expect.apology_like.iter().map(check).collect()
}

fn found<'a>(view: &'a TurnView) -> Option<&'a Apology> {
    view.seen.delivery.as_ref()?.apology.as_ref()
}

fn absent(view: &TurnView, name: &'static str) -> Check {
    unobserved(view, name).unwrap_or_else(|| view.missing(name, "no apology came".into()))
}

fn unobserved(view: &TurnView, name: &'static str) -> Option<Check> {
    let is_unsure = view.seen.said.iter().any(|said| said.confidence < SURE_TRANSCRIPT)
        || view.seen.near_apology.as_ref().is_some_and(|evidence| evidence.finding != Finding::NotSaid);
    let unsure = is_unsure.then(|| {
        Check::new(name, Outcome::Inconclusive, "the transcript is too unsure to show whether there was an apology")
    });
    view.without_reply(name).or(unsure)
}
