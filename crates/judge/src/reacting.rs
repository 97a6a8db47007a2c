//! What the end of a reacting call says of the bot.

use format::recording::{Ending, Reactions};

use super::check::{Check, Outcome, Source};

pub fn caller(reactions: &Reactions) -> Check {
    let outcome = match reactions.ending {
        Ending::Settled | Ending::HandedOff | Ending::OutOfTurns => Outcome::Pass,
        Ending::HungUp | Ending::BotLeft => Outcome::Fail,
        Ending::LeftWaiting => Outcome::Inconclusive,
    };
    let reason = format!("{}, with anger at {}", reactions.ending, reactions.final_anger());
    Check::new("caller", outcome, reason).from(Source::Inference)
}
