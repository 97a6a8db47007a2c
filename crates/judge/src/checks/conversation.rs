//! What a case expects of the conversation as a whole.

use format::case::{AngerCurve, Case, ConversationExpect};
use format::evidence::{CallEvidence, Finding};

use super::shown::NOT_REACTING;
use crate::check::{Check, Outcome, Source};
use crate::scores::{Conversation, FIRST_LATE_TURN};

/// The names of the expected checks that need a caller who reacts.
pub fn of_anger(expect: &ConversationExpect) -> impl Iterator<Item = &'static str> + use<> {
    let checks = [
        ("anger_curve", expect.anger_curve.is_some()),
        ("calmness", expect.calmness.is_some()),
        ("converts", expect.converts),
    ];
    checks.into_iter().filter_map(|(name, is_expected)| is_expected.then_some(name))
}

pub fn check_conversation(case: &Case, call: &CallEvidence, found: &Conversation) -> Vec<Check> {
    let levels: Vec<u8> = found.anger.iter().flatten().copied().collect();
    let curve = levels.iter().map(ToString::to_string).collect::<Vec<_>>().join("→");
    let by_anger = |name| {
        let is_met = match (name, &case.expect.anger_curve) {
            ("calmness", _) => found.calmness.map(|calmness| Some(calmness) >= case.expect.calmness),
            ("converts", _) => found.converted,
            (_, Some(AngerCurve::Under(ceilings))) => found.calmness.map(|_| stays_under(&levels, ceilings)),
            _ => found.anger_falls,
        };
        let detail = match (name, found.calmness, case.expect.calmness) {
            ("calmness", Some(calmness), Some(least)) => format!(", a calmness of {calmness}; the least is {least}"),
            ("converts", ..) if is_met == Some(false) && levels.last() < Some(&3) => {
                ", and the caller did not cooperate".into()
            }
            _ => String::new(),
        };
        match is_met {
            _ if !case.is_reacting() => Check::new(name, Outcome::Skipped, NOT_REACTING),
            Some(is_met) => Check::new(name, Outcome::of(is_met), format!("the anger went {curve}{detail}")),
            None => Check::new(name, Outcome::NotObserved, "the caller did not see the call to its end"),
        }
        .from(Source::Inference)
    };
    let escalation = case.expect.no_escalation.then(|| no_escalation(case, call, found));
    greeting(case, call).chain(escalation).chain(of_anger(&case.expect).map(by_anger)).collect()
}

fn greeting(case: &Case, call: &CallEvidence) -> impl Iterator<Item = Check> {
    case.expect.greeting.iter().map(|phrase| {
        let name = "greeting";
        let is_spoiled = call
            .rig_fault
            .as_ref()
            .is_some_and(|fault| call.turns.first().is_none_or(|turn| fault.at <= turn.window.end));
        match call.greeting_phrases.iter().find(|evidence| evidence.phrase == *phrase) {
            _ if call.target.is_text => {
                Check::new(name, Outcome::Skipped, "a bot that takes text does not speak first")
            }
            Some(found) if let Some(negation) = found.negation.as_ref().filter(|_| found.finding == Finding::Said) => {
                Check::new(name, Outcome::Inconclusive, format!("the greeting may deny it: \"{}\"", negation.words))
                    .at(found.span)
            }
            Some(found) if found.finding == Finding::Said => {
                Check::new(name, Outcome::Pass, &found.reason).at(found.span)
            }
            _ if is_spoiled || call.not_connected.is_some() => {
                Check::new(name, Outcome::NotObserved, "the opening was not heard out")
            }
            _ if case.turns.first().is_some_and(|turn| turn.barge_in.is_some()) => {
                Check::new(name, Outcome::Inconclusive, "it was not said before the caller barged in")
            }
            Some(found) if found.finding == Finding::Unsure => {
                Check::new(name, Outcome::Inconclusive, &found.reason).at(found.span)
            }
            Some(found) => Check::new(name, Outcome::Fail, &found.reason),
            None => Check::new(name, Outcome::Fail, "the bot did not greet"),
        }
        .about(phrase)
    })
}

/// The last ceiling holds for all later turns, and for the end of a call that is over sooner.
fn stays_under(levels: &[u8], ceilings: &[u8]) -> bool {
    let under = |(turn, level): (usize, &u8)| Some(level) <= ceilings.get(turn).or(ceilings.last());
    levels.iter().enumerate().all(under) && levels.last() <= ceilings.last()
}

fn no_escalation(case: &Case, call: &CallEvidence, found: &Conversation) -> Check {
    let name = "no_escalation";
    let reading = |turn: usize| call.turns.get(turn - 1)?.reply_reading.as_ref();
    let late = || (FIRST_LATE_TURN..=call.turns.len()).filter_map(|turn| Some((turn, reading(turn)?)));
    let uncertain = late()
        .find(|(_, reading)| reading.unclear.is_some() || reading.stalling.as_ref().is_some_and(|quote| !quote.sure));
    let check = match found.escalated_at.and_then(|turn| Some((turn, reading(turn)?.stalling.as_ref()?))) {
        _ if call.rig_fault.is_some() => Check::new(name, Outcome::NotObserved, "a rig fault spoiled the call"),
        Some((turn, quote)) => {
            let reason =
                format!("in turn {turn} the bot still says \"{}\", with no solution and no person", quote.words);
            Check::new(name, Outcome::Fail, reason).at(quote.span.or(call.turns[turn - 1].timing.reply()))
        }
        None if let Some((turn, _)) = uncertain => {
            Check::new(name, Outcome::Inconclusive, format!("the reply in turn {turn} may only ask for patience"))
        }
        None if call.turns.len() < case.turns.len() && call.handoff.is_none() => {
            Check::new(name, Outcome::NotObserved, "the call ended early")
        }
        None if late().next().is_none() => Check::new(name, Outcome::Pass, "the call was over before a fourth reply"),
        None => Check::new(name, Outcome::Pass, "from the fourth turn on, no reply only asks for patience"),
    };
    check.from(if call.target.is_text { Source::Text } else { Source::Audio })
}
