//! How long the bot talks. A caller cannot skim speech, so a long reply loses them.

use audio::Millis;
use format::case::ValueType;

use super::definition::{Bucket, Definition, Need};
use super::view::TurnView;
use crate::check::{Check, Outcome};

const NAME: &str = "max_reply_ms";

pub(super) static MAX_REPLY_MS: Definition = Definition::new(
    NAME,
    Bucket::Timing,
    ["Length of the reply", "回复时长"],
    "The reply ended this soon after it began.",
)
.takes(ValueType::of::<u32>())
.needs(Need::Audio(|expect| expect.declared::<u32>(NAME).is_some()))
.on_turns(|view| length(view).into_iter().collect());

fn length(view: &TurnView) -> Option<Check> {
    let limit = Millis(view.turn.expect.declared::<u32>(NAME)?.into());
    let Some(reply) = view.seen.timing.reply() else {
        return Some(Check::no_speech(NAME));
    };
    let (holds, found) =
        (reply.duration() <= limit, format!("the reply lasted {}; the limit is {limit}", reply.duration()));
    let cut_short = (holds && view.is_interrupted).then(|| "the next turn barged in".into());
    let caveat = view.may_be_late_reply().or(view.seen.timing.caveat.map(|caveat| caveat.to_string())).or(cut_short);
    let check = match caveat {
        Some(caveat) => Check::inconclusive(NAME, format!("{found}, but {caveat}")),
        None => Check::new(NAME, Outcome::of(holds), found),
    };
    Some(check.at(Some(reply)))
}
