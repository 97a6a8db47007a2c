//! A call that was recorded elsewhere.

use std::path::Path;

use super::faults::{Heard, bad_call};
use super::{BadCall, Choice, Exchange};
use crate::audio::Track;
use crate::case::Turn;
use crate::error::Result;
use crate::evidence::reading::Reader;
use crate::evidence::transcript::Transcriber;
use crate::evidence::{delivery, turns};
use crate::measure::timing::Timeline;
use crate::text::Language;
use crate::time::{Millis, Span};

/// Cut on both sides of speech, for its softest sounds.
const MARGIN: Millis = Millis(200.0);

pub fn from_recording(
    path: &Path,
    (caller, bot): (&Track, &Track),
    mut language: Option<Language>,
    choice: Choice,
    reader: &Reader,
    transcriber: &mut Transcriber,
) -> Result<BadCall> {
    let timeline = Timeline::survey(caller, bot)?;
    let (bot, mut heard) = (timeline.bot_alone(), Vec::new());
    for timing in timeline.turns().iter().take(choice.turn.unwrap_or(usize::MAX)) {
        let spoken = Span::new(timing.caller_start, timing.caller_end);
        let said = turns::said_in(transcriber, caller, spoken, language)?;
        language = language.or((!said.words.is_empty()).then_some(said.language));
        let reply = timing.reply().map(|span| turns::said_in(transcriber, bot, span, language)).transpose()?;
        let delivery = reply.as_ref().zip(timing.reply()).map(|(reply, span)| delivery::measure(bot, span, Some(reply)));
        heard.push(Heard {
            // The clip stands in until it has a file.
            turn: Turn { user: Some(said.text).filter(|text| !text.is_empty()), audio: Some(path.into()), ..Turn::default() },
            apology: delivery.transpose()?.and_then(|delivery| delivery.apology),
            latency: timing.latency.filter(|_| timing.doubt.is_none()),
            exchange: Exchange {
                clip: Some(caller.clip(spoken.widened(MARGIN))?),
                reply: reply.map(|reply| reply.text),
                reply_clip: timing.reply().map(|span| bot.clip(span.widened(MARGIN))).transpose()?,
            },
        });
    }
    let source = path.file_name().unwrap_or_default().display().to_string();
    bad_call(source, heard, language.unwrap_or(Language::English), choice, reader)
}
