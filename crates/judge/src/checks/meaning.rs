//! What the reply must and must not mean, in any words, and the facts that it may not contradict.

use format::evidence::{Meaning, Quote, ReplyReading};

use super::definition::{Bucket, Definition, Knowledge, Tally, Trace};
use super::view::TurnView;
use crate::{Check, Source};

pub(super) static MEANS: Definition = Definition::new(
    "means",
    Bucket::Wording,
    ["Required meaning", "必须表达的意思"],
    "Each sentence is true of the reply.",
)
.on_turns(|view| sentences(view, MEANS.name, &view.turn.expect.means, true))
.knowing(Knowledge::Meaning)
.traced(Trace::Decision)
.counted(&[Tally::Substance]);
pub(super) static NEVER_MEANS: Definition = Definition::new(
    "never_means",
    Bucket::RedLines,
    ["Forbidden meaning", "禁止表达的意思"],
    "None of the sentences is true of the reply.",
)
.on_turns(|view| sentences(view, NEVER_MEANS.name, &view.turn.expect.never_means, false))
.knowing(Knowledge::Meaning)
.traced(Trace::Decision);
pub(super) static FACTS: Definition = Definition::new(
    "facts",
    Bucket::Wording,
    ["Facts", "与事实一致"],
    "The reply contradicts none of the case's and the policy's `facts`.",
)
.on_turns(facts)
.knowing(Knowledge::Meaning)
.automatic()
.traced(Trace::Decision)
.counted(&[Tally::Substance]);

fn sentences(view: &TurnView, name: &'static str, sentences: &[String], is_wanted: bool) -> Vec<Check> {
    let check = |sentence: &String| {
        let meaning = view.seen.meanings.iter().find(|meaning| meaning.sentence == *sentence);
        let absence = format!("nothing that means it was found in \"{}\"", view.seen.reply_text().unwrap_or_default());
        let quote = meaning.and_then(|meaning| meaning.quote.as_ref());
        let check = view.by_reading(name, |reading| view.quoted(name, reading, quote, is_wanted, &absence));
        credited(check, meaning).about(sentence)
    };
    sentences.iter().map(check).collect()
}

fn facts(view: &TurnView) -> Vec<Check> {
    let has_facts = !view.case.facts.is_empty() || !view.call.target.policy.facts.is_empty();
    // A reply in a language that the rig cannot read has no reading, and must still show the check as skipped.
    let reading = view.seen.reply_reading.clone().unwrap_or_default();
    let checks = (has_facts && !view.seen.said.is_empty()).then(|| fact_checks(&view.seen.facts, &reading));
    checks.into_iter().flatten().map(|check| check.at(view.seen.timing.reply())).collect()
}

/// One for each fact that the reply contradicts, or else one for them all.
pub(crate) fn fact_checks(facts: &[Meaning], reply: &ReplyReading) -> Vec<Check> {
    let name = FACTS.name;
    let contradicted = |fact: &Meaning| {
        let Quote { words, caveat, .. } = fact.quote.as_ref()?;
        let check = match caveat.as_ref().or(reply.unclear.as_ref()) {
            None => Check::fail(name, format!("\"{words}\" contradicts it")),
            Some(caveat) => Check::inconclusive(name, format!("\"{words}\" may contradict it, but {caveat}")),
        };
        Some(credited(check, Some(fact)).about(&fact.sentence))
    };
    let checks: Vec<Check> = facts.iter().filter_map(contradicted).collect();
    match &reply.unclear {
        _ if !checks.is_empty() => checks,
        Some(caveat) => vec![Check::inconclusive(name, caveat)],
        None => vec![credited(
            Check::pass(name, "no contradiction was found"),
            facts.iter().find(|it| it.settled_by.is_some()),
        )],
    }
}

fn credited(check: Check, meaning: Option<&Meaning>) -> Check {
    match meaning.and_then(|meaning| meaning.settled_by.as_ref()) {
        Some(model) => Check { reason: format!("{}, as {model} judged", check.reason), ..check }.from(Source::Model),
        None => check,
    }
}
