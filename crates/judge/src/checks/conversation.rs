//! What a case expects of the conversation as a whole.

use format::case::AngerCurve;
use format::evidence::Finding;
use itertools::Itertools;

use super::definition::{Bucket, Definition, Knowledge, Need};
use super::view::CallView;
use crate::conversation::FIRST_LATE_TURN;
use crate::{Check, Outcome, Source};

pub(crate) static GREETING: Definition = Definition::new(
    "greeting",
    Bucket::Wording,
    ["Words in the greeting", "问候语中的必说内容"],
    "The opening, preamble included, holds every phrase.",
)
.on_calls(greeting)
.transcribed();
pub(crate) static NO_ESCALATION: Definition = Definition::new(
    "no_escalation",
    Bucket::Wording,
    ["No stalling", "不敷衍拖延"],
    "The conversation is not `escalated`.",
)
.on_calls(no_escalation)
.knowing(Knowledge::Meaning);
pub(crate) static ANGER_CURVE: Definition = Definition::new(
    "anger_curve",
    Bucket::Wording,
    ["Anger curve", "愤怒曲线"],
    "Anger `falls`, or keeps under a list of ceilings.",
)
.on_calls(anger_curve)
.needs(Need::Reaction(|expect| expect.anger_curve.is_some()));
pub(crate) static CALMNESS: Definition = Definition::new(
    "calmness",
    Bucket::Wording,
    ["Calming the caller", "安抚效果"],
    "The call's calmness is at least this.",
)
.on_calls(calmness)
.needs(Need::Reaction(|expect| expect.calmness.is_some()));
pub(crate) static CONVERTS: Definition =
    Definition::new("converts", Bucket::Wording, ["Winning the caller over", "情绪转化"], "The caller is `converted`.")
        .on_calls(converts)
        .needs(Need::Reaction(|expect| expect.converts));

pub(crate) const NOT_REACTING: &str = "a scripted caller's anger cannot react to the bot";

fn anger_curve(view: &CallView) -> Vec<Check> {
    let found = view.conversation;
    let is_met = |curve: &AngerCurve| match curve {
        AngerCurve::Under(ceilings) => found.calmness.map(|_| stays_under(&levels(view), ceilings)),
        AngerCurve::Falls => found.anger_falls,
    };
    view.case.expect.anger_curve.iter().map(|curve| by_anger(view, &ANGER_CURVE, is_met(curve), "")).collect()
}

fn calmness(view: &CallView) -> Vec<Check> {
    let (Some(least), found) = (view.case.expect.calmness, view.conversation.calmness) else { return Vec::new() };
    let detail = format!(", a calmness of {}; the least is {least}", found.unwrap_or_default());
    vec![by_anger(view, &CALMNESS, found.map(|calmness| calmness >= least), &detail)]
}

fn converts(view: &CallView) -> Vec<Check> {
    let is_met = view.conversation.converted;
    let is_uncooperative = is_met == Some(false) && levels(view).last() < Some(&3);
    let detail = if is_uncooperative { ", and the caller did not cooperate" } else { "" };
    Vec::from_iter(view.case.expect.converts.then(|| by_anger(view, &CONVERTS, is_met, detail)))
}

fn levels(view: &CallView) -> Vec<u8> {
    view.conversation.anger.iter().flatten().copied().collect()
}

fn by_anger(view: &CallView, &Definition { name, .. }: &Definition, is_met: Option<bool>, detail: &str) -> Check {
    let curve = levels(view).iter().join("→");
    match is_met {
        _ if !view.case.is_reacting() => Check::skipped(name, NOT_REACTING),
        Some(is_met) => Check::new(name, Outcome::of(is_met), format!("the anger went {curve}{detail}")),
        None => Check::not_observed(name, "the caller did not see the call to its end"),
    }
    .from(Source::Inference)
}

fn greeting(&CallView { case, call, .. }: &CallView) -> Vec<Check> {
    let name = GREETING.name;
    let first_end = call.turns.first().map(|turn| turn.window.end);
    let is_spoiled = call.rig_fault.as_ref().is_some_and(|fault| first_end.is_none_or(|end| fault.at <= end));
    let check = |phrase: &String| {
        match call.greeting_phrases.iter().find(|evidence| evidence.phrase == *phrase) {
            _ if call.target.is_text => Check::skipped(name, "a bot that takes text does not speak first"),
            Some(found) if let Some(negation) = found.negation.as_ref().filter(|_| found.finding == Finding::Said) => {
                Check::inconclusive(name, format!("the greeting may deny it: \"{}\"", negation.words)).at(found.span)
            }
            Some(found) if found.finding == Finding::Said => Check::pass(name, &found.reason).at(found.span),
            _ if is_spoiled || call.not_connected.is_some() => {
                Check::not_observed(name, "the opening was not heard out")
            }
            _ if case.turns.first().is_some_and(|turn| turn.barge_in.is_some()) => {
                Check::inconclusive(name, "it was not said before the caller barged in")
            }
            Some(found) if found.finding == Finding::Unsure => Check::inconclusive(name, &found.reason).at(found.span),
            Some(found) => Check::fail(name, &found.reason),
            None => Check::fail(name, "the bot did not greet"),
        }
        .about(phrase)
    };
    case.expect.greeting.iter().map(check).collect()
}

/// The last ceiling holds for all later turns, and for the end of a call that is over sooner.
fn stays_under(levels: &[u8], ceilings: &[u8]) -> bool {
    let under = |(turn, level): (usize, &u8)| Some(level) <= ceilings.get(turn).or(ceilings.last());
    levels.iter().enumerate().all(under) && levels.last() <= ceilings.last()
}

fn no_escalation(&CallView { case, call, conversation: found, .. }: &CallView) -> Vec<Check> {
    let name = NO_ESCALATION.name;
    let reading = |turn: usize| call.turns.get(turn - 1)?.reply_reading.as_ref();
    let late = || (FIRST_LATE_TURN..=call.turns.len()).filter_map(|turn| Some((turn, reading(turn)?)));
    let uncertain = late()
        .find(|(_, reading)| reading.unclear.is_some() || reading.stalling.as_ref().is_some_and(|quote| !quote.sure));
    let check = match found.escalated_at.and_then(|turn| Some((turn, reading(turn)?.stalling.as_ref()?))) {
        _ if call.rig_fault.is_some() => Check::not_observed(name, "a rig fault spoiled the call"),
        Some((turn, quote)) => {
            let reason =
                format!("in turn {turn} the bot still says \"{}\", with no solution and no person", quote.words);
            Check::fail(name, reason).at(quote.span.or(call.turns[turn - 1].timing.reply()))
        }
        None if let Some((turn, _)) = uncertain => {
            Check::inconclusive(name, format!("the reply in turn {turn} may only ask for patience"))
        }
        None if call.turns.len() < case.turns.len() && call.handoff.is_none() => {
            Check::not_observed(name, "the call ended early")
        }
        None if late().next().is_none() => Check::pass(name, "the call was over before a fourth reply"),
        None => Check::pass(name, "from the fourth turn on, no reply only asks for patience"),
    };
    let source = if call.target.is_text { Source::Text } else { Source::Audio };
    Vec::from_iter(case.expect.no_escalation.then(|| check.from(source)))
}
