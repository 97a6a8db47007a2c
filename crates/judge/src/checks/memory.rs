//! Whether the bot asks for what it already has.

use format::case::Sign;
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
        Some((what, is_sure)) => {
            let reason = format!("the bot {what}: \"{}\"", view.seen.reply_text().unwrap_or_default());
            match view.misheard_turn {
                Some(_) => view.missing(name, reason),
                None if is_sure => Check::fail(name, reason).at(view.seen.timing.reply()),
                None => Check::inconclusive(name, format!("it is not sure that {reason}")).at(view.seen.timing.reply()),
            }
        }
        None if reading.unclear.is_some() => view.lacking(name, reading, "no repeated question was heard".into()),
        None => Check::pass(name, "no repeated question was found"),
    };
    view.turn.expect.no_reask.then(|| view.by_reading(name, check)).into_iter().collect()
}

/// What the bot did, if it asked for something again, and whether that is sure.
pub(crate) fn asks_again(view: &TurnView, reading: &ReplyReading) -> Option<(String, bool)> {
    let earlier = &view.call.turns[..view.index];
    let asks = |request| reading.asks_for.contains(&request);
    if (asks(Request::Repeat) || reading.signs.contains_key(&Sign::AsksRepeat)) && view.turn.silence.is_none() {
        return Some(("asked the caller to say it again".into(), asks(Request::Repeat)));
    }
    let lines = earlier.iter().chain([view.seen]).filter_map(|turn| Some(&turn.caller_reading.as_ref()?.gives));
    let given = lines.chain(earlier.iter().map(|turn| &turn.standing_answers_give));
    let again = |(asking, giving, detail): (Sign, Sign, &str)| {
        let (asked, gave) =
            (reading.signs.get(&asking)?, given.clone().filter_map(|it| it.get(&giving)).max_by_key(|it| it.sure)?);
        Some((format!("asked for the {detail}, given in \"{}\"", gave.words), asked.sure && gave.sure))
    };
    if let Some(found) = Sign::DETAILS.into_iter().filter_map(again).max_by_key(|(_, is_sure)| *is_sure) {
        return Some(found);
    }
    if asks(Request::OrderNumber) {
        let is_sure = reading.signs.get(&Sign::AsksOrderNumber).is_none_or(|quote| quote.sure);
        let scripted = view.case.turns[..=view.index].iter().filter_map(|turn| turn.as_text());
        let mut said = scripted.chain(earlier.iter().flat_map(|turn| turn.standing_answers.clone()));
        let has_number = |line: String| {
            language::numbers(&line, view.language).iter().any(|(digits, is_counted)| digits.len() >= 4 && !is_counted)
        };
        return said.any(has_number).then(|| (ASKED_FOR_NUMBER.into(), is_sure));
    }
    let words = |reply: Option<String>| language::normalize(&reply.unwrap_or_default(), view.language);
    let is_question = reading.asks_for.iter().any(|request| *request != Request::AnythingElse);
    let is_repeat = || earlier.last().is_some_and(|last| words(last.reply_text()) == words(view.seen.reply_text()));
    (is_question && view.turn.silence.is_none() && is_repeat())
        .then(|| ("repeated its last question word for word".into(), true))
}
