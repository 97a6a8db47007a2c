//! Whether the bot apologised, and how that sounded.

use format::case::{ApologyExpectation, Expect};
use format::evidence::{Apology, Finding};
use format::recording::TargetInfo;
use language::apology::in_text;

use super::definition::{Bucket, Definition, Knowledge, Need, Trace};
use super::view::TurnView;
use super::written::needs_audio;
use crate::{Check, Outcome};

pub static APOLOGY: Definition =
    Definition::new("apology", Bucket::Wording, ["Apology", "道歉"], "The apology is `not-flat`, `any` or `none`.")
        .on_turns(apology)
        .knowing(Knowledge::Apologies)
        .needs(Need::Other("audio, for `not-flat`", flatness_in_text))
        .traced(Trace::Apology);
pub(crate) static APOLOGY_LIKE: Definition = Definition::new(
    "apology_like",
    Bucket::Wording,
    ["Apology against the approved one", "道歉语气对比样例"],
    "The apology is no flatter than this recording.",
)
.on_turns(apology_like)
.knowing(Knowledge::Apologies)
.needs(Need::Audio(|expect| expect.apology_like.is_some()))
.traced(Trace::Apology);
pub(crate) static EXPRESSIVENESS: Definition = Definition::new(
    "expressiveness",
    Bucket::Wording,
    ["Expressiveness of the apology", "道歉的表现力"],
    "The apology's expressiveness, from 0 to 100, is at least this.",
)
.on_turns(expressiveness)
.knowing(Knowledge::Apologies)
.needs(Need::Audio(|expect| expect.expressiveness.is_some()))
.traced(Trace::Apology);

/// Below this, a transcript cannot show that an apology is absent.
const SURE_TRANSCRIPT: f32 = 0.45;

fn apology(view: &TurnView) -> Vec<Check> {
    let (Some(expected), name) = (view.turn.expect.apology, APOLOGY.name) else { return Vec::new() };
    if view.call.target.is_text {
        return vec![written(view, expected != ApologyExpectation::None)];
    }
    let check = match (expected, found(view)) {
        (ApologyExpectation::None, None) => {
            unobserved(view, name).unwrap_or_else(|| Check::pass(name, "the bot did not apologise"))
        }
        (ApologyExpectation::None, Some(apology)) => Check::fail(name, format!("the bot said \"{}\"", apology.text)),
        (_, None) => absent(view, name),
        (ApologyExpectation::Any, Some(apology)) => Check::pass(name, format!("the bot said \"{}\"", apology.text)),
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

fn apology_like(view: &TurnView) -> Vec<Check> {
    let name = APOLOGY_LIKE.name;
    let check = |_| match &view.seen.reference {
        Some(comparison) => {
            let outcome = comparison.flatter.map_or(Outcome::Inconclusive, |flatter| Outcome::of(!flatter));
            Check::new(name, outcome, &comparison.reason).at(found(view).map(|apology| apology.span))
        }
        None => absent(view, name),
    };
    view.turn.expect.apology_like.iter().map(check).collect()
}

fn expressiveness(view: &TurnView) -> Vec<Check> {
    let (Some(floor), name) = (view.turn.expect.expressiveness, EXPRESSIVENESS.name) else { return Vec::new() };
    let Some(Apology { text, expressiveness, reason, span, .. }) = found(view) else { return vec![absent(view, name)] };
    let check = match expressiveness {
        Some(score) => {
            let reason = format!("\"{text}\" has an expressiveness of {score}; the floor is {floor}");
            Check::new(name, Outcome::of(*score >= floor), reason)
        }
        None => Check::inconclusive(name, format!("\"{text}\" cannot be judged: {reason}")),
    };
    vec![check.at(Some(*span))]
}

/// Whether there is one, however it would sound.
fn written(view: &TurnView, is_wanted: bool) -> Check {
    let (name, found) = (APOLOGY.name, view.seen.said.iter().find_map(|reply| in_text(&reply.text, reply.language)));
    view.without_reply(name).unwrap_or_else(|| match found {
        Some(words) => Check::new(name, Outcome::of(is_wanted), format!("the bot wrote \"{words}\"")),
        None if is_wanted => Check::fail(name, "no apology came"),
        None => Check::pass(name, "the bot did not apologise"),
    })
}

fn flatness_in_text(expect: &Expect, target: &TargetInfo) -> Vec<Check> {
    let is_skipped = target.is_text && expect.apology == Some(ApologyExpectation::NotFlat);
    Vec::from_iter(is_skipped.then(|| needs_audio(&APOLOGY).about("not-flat")))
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
    let unsure = is_unsure
        .then(|| Check::inconclusive(name, "the transcript is too unsure to show whether there was an apology"));
    view.without_reply(name).or(unsure)
}
