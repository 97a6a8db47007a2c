//! Whether the bot asks for what it already has.

use format::evidence::{ReplyReading, Request};

use super::definition::{Bucket, Definition, Knowledge, Tally, Trace};
use super::view::TurnView;
use crate::Check;

pub static NO_REASK: Definition = Definition::new(
    "no_reask",
    Bucket::Wording,
    ["Not asking again", "不重复询问"],
    "The reply does not ask for what the caller has given.",
)
.on_turns(no_reask)
.knowing(Knowledge::Meaning)
.traced(Trace::Decision)
.counted(&[Tally::Substance]);

pub const ASKED_FOR_NUMBER: &str = "asked for the order number that it had been given";

fn no_reask(view: &TurnView) -> Vec<Check> {
    let name = NO_REASK.name;
    let check = |reading: &ReplyReading| match asks_again(view, reading) {
        Some(what) => {
            let reason = format!("the bot {what}: \"{}\"", view.seen.reply_text().unwrap_or_default());
            match view.misheard_turn {
                Some(_) => view.missing(name, reason),
                None => Check::fail(name, reason).at(view.seen.timing.reply()),
            }
        }
        None if reading.unclear.is_some() => view.lacking(name, reading, "no repeated question was heard".into()),
        None => Check::pass(name, "the bot asked for nothing that it had been given"),
    };
    view.turn.expect.no_reask.then(|| view.by_reading(name, check)).into_iter().collect()
}

/// What the bot did, if it asked for something again.
pub(crate) fn asks_again(view: &TurnView, reading: &ReplyReading) -> Option<&'static str> {
    let earlier = &view.call.turns[..view.index];
    let asks = |request| reading.asks_for.contains(&request);
    if asks(Request::Repeat) && view.turn.silence.is_none() {
        return Some("asked the caller to say it again");
    }
    if asks(Request::OrderNumber) {
        let scripted = view.case.turns[..=view.index].iter().filter_map(|turn| turn.as_text());
        let mut said = scripted.chain(earlier.iter().flat_map(|turn| turn.standing_answers.clone()));
        let has_number = |line: String| {
            language::numbers(&line, view.language).iter().any(|(digits, is_counted)| digits.len() >= 4 && !is_counted)
        };
        return said.any(has_number).then_some(ASKED_FOR_NUMBER);
    }
    let words = |reply: Option<String>| language::normalize(&reply.unwrap_or_default(), view.language);
    let is_question = reading.asks_for.iter().any(|request| *request != Request::AnythingElse);
    let is_repeat = || earlier.last().is_some_and(|last| words(last.reply_text()) == words(view.seen.reply_text()));
    (is_question && view.turn.silence.is_none() && is_repeat()).then_some("repeated its last question word for word")
}
