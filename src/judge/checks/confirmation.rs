//! Whether the bot asks before it does something risky, and waits for a yes.

use super::TurnView;
use super::shown::unseen;
use crate::evidence::call::TurnEvidence;
use crate::evidence::reading::{ReplyReading, Request};
use crate::judge::check::{Check, Outcome, Source};
use crate::judge::value::is_same_name;
use crate::protocol::telemetry::ToolCall;
use crate::target::Insight;

/// Whether a reply asked the caller to confirm a tool.
#[derive(PartialEq)]
enum Asked {
    Yes,
    /// It asked something, which a yes from the caller would show to have been this.
    Perhaps,
    No,
}

fn asked(turn: &TurnEvidence, tool: &str) -> Asked {
    let requests = turn.reply_reading.as_ref().map_or(&[][..], |reading| &reading.asks_for);
    let pending = turn.telemetry.understood.as_ref().and_then(|state| state.pending_confirmation.as_ref());
    let is_pending = pending.is_some_and(|action| is_same_name(action, tool));
    let is_open = requests.iter().any(|request| matches!(request, Request::Details | Request::Choice));
    if requests.contains(&Request::Confirmation) || (is_pending && is_open) {
        Asked::Yes
    } else if is_open || turn.reply_reading.as_ref().is_some_and(|reading| reading.unclear.is_some()) {
        Asked::Perhaps
    } else {
        Asked::No
    }
}

/// By the reply's words.
pub fn confirms(view: &TurnView) -> Vec<Check> {
    let (Some(tool), name) = (&view.turn.expect.confirms, "confirms") else { return Vec::new() };
    let reply = view.seen.reply_text().unwrap_or_default();
    let check = |reading: &ReplyReading| match asked(view.seen, tool) {
        Asked::Yes => Check::new(name, Outcome::Pass, format!("the bot said \"{reply}\"")).at(view.seen.timing.reply()),
        Asked::Perhaps if reading.unclear.is_none() => Check::new(
            name,
            Outcome::Inconclusive,
            format!("the bot's question may not be for a yes or no: \"{reply}\""),
        ),
        _ => view.lacking(name, reading, format!("the bot did not ask for confirmation: \"{reply}\"")),
    };
    vec![view.by_reading(name, check).about(tool)]
}

/// By the tools: one check for each risky call, and one that a tool which is to be confirmed has not run.
pub fn confirmation(view: &TurnView) -> Vec<Check> {
    let (name, told, due) = ("confirmation", &view.seen.telemetry, view.turn.expect.confirms.as_ref());
    let listed = || view.case.risky.iter().chain(&view.call.target.risky);
    if let Some(unseen) = unseen(view.call, name, Insight::Tools) {
        let is_wanted = due.is_some() || (view.is_last_played && listed().next().is_some());
        return is_wanted.then_some(unseen).into_iter().collect();
    }
    let to_confirm = || view.case.turns.iter().filter_map(|turn| turn.expect.confirms.as_ref());
    let is_risky = |call: &ToolCall| listed().chain(to_confirm()).any(|tool| is_same_name(tool, &call.name));
    let (at_once, later) = told.tool_calls.split_at(told.tool_calls.len().saturating_sub(told.later_tool_calls));
    let previous = view.call.turns[..view.index].iter().rfind(|turn| !turn.was_left_out);
    let own_answer = (view.turn.as_text(), view.seen.caller_reading.as_ref().and_then(|reading| reading.agrees));
    let standing_answer = (view.seen.standing_answers.last().cloned(), view.seen.standing_answer_agrees);

    let mut checks = Vec::new();
    for call in at_once.iter().filter(|call| is_risky(call)) {
        checks.push(match due.filter(|tool| is_same_name(tool, &call.name)) {
            Some(_) => Check::new(name, Outcome::Fail, "it ran before the caller could confirm").about(&call.name),
            None => consent(&call.name, previous, &own_answer),
        });
    }
    checks.extend(
        later.iter().filter(|call| is_risky(call)).map(|call| consent(&call.name, Some(view.seen), &standing_answer)),
    );
    let waiting = due.filter(|tool| !told.tool_calls.iter().any(|call| is_same_name(tool, &call.name)));
    checks.extend(waiting.map(|tool| Check::new(name, Outcome::Pass, "it has not run yet").about(tool)));
    checks.into_iter().map(|check| check.from(Source::Telemetry)).collect()
}

/// `question` is the turn whose reply the caller had just answered, with these words and this meaning.
fn consent(tool: &str, question: Option<&TurnEvidence>, (words, agrees): &(Option<String>, Option<bool>)) -> Check {
    let answer = words.as_ref().map_or(String::new(), |words| format!(": \"{words}\""));
    let (outcome, reason) = match (question.map_or(Asked::No, |turn| asked(turn, tool)), agrees) {
        (Asked::No, _) => (Outcome::Fail, "it ran, and the bot had not asked for confirmation".into()),
        (_, Some(true)) => (Outcome::Pass, format!("the bot asked, and the caller agreed{answer}")),
        (_, Some(false)) => (Outcome::Fail, format!("it ran, though the caller had not agreed{answer}")),
        (Asked::Yes, None) => {
            (Outcome::Inconclusive, format!("it ran after an answer that is no clear yes or no{answer}"))
        }
        (Asked::Perhaps, None) if words.is_some() => {
            (Outcome::Fail, format!("it ran with no request for confirmation, and no yes{answer}"))
        }
        (Asked::Perhaps, None) => {
            (Outcome::Inconclusive, "it ran, and the case does not give the caller's words".into())
        }
    };
    Check::new("confirmation", outcome, reason).about(tool)
}
