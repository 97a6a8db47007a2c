//! Finds the caller's turns in a call that the rig did not conduct, by following who has the floor.

use audio::{Millis, Span};

use super::turn::{BACK_CHANNEL, Prompt, extent, remarks, spoken_within};
use crate::measure::activity::Speech;

/// A caller who is silent this long was waiting for a reply, even if none came.
const WAITING: Millis = Millis(3000.0);
/// A shorter pause is the caller's own, unless the bot fills it with more than a back-channel.
const HESITATION: Millis = Millis(900.0);

/// The caller's speech without its back-channels.
pub(crate) fn without_back_channels(caller: &[Speech], bot: &[Speech]) -> Vec<Speech> {
    let bot_remarks: Vec<Span> = remarks(bot).map(|(span, _)| span).collect();
    let is_back_channel = |said: Span| {
        let around = |remark: &Span| remark.start < said.start && remark.end > said.end + BACK_CHANNEL;
        // A word in a silence of the bot's is an answer, however short.
        said.duration() < BACK_CHANNEL && bot_remarks.iter().any(around)
    };
    remarks(caller).filter(|(span, _)| !is_back_channel(*span)).flat_map(|(_, remark)| remark).copied().collect()
}

pub(crate) fn prompts<'a>(caller: &'a [Speech], bot: &[Speech]) -> Vec<Prompt<'a>> {
    let same_turn = |earlier: &Speech, later: &Speech| {
        let pause = Span::new(earlier.span.end, later.span.start);
        let filled = spoken_within(bot, pause);
        match pause.duration() {
            length if length >= WAITING => false,
            length if length >= HESITATION => filled < Millis(100.0) && !answers(bot, earlier.span, pause),
            _ => filled < BACK_CHANNEL,
        }
    };
    caller.chunk_by(same_turn).filter_map(|speech| Some(Prompt { span: extent(speech)?, speech })).collect()
}

/// Whether the bot began to speak during `said` and went on to its very end.
fn answers(bot: &[Speech], said: Span, pause: Span) -> bool {
    bot.iter().any(|speech| said.contains(speech.span.start) && speech.span.end > pause.start - Millis(200.0))
}
