//! A call that was recorded elsewhere.

use std::path::Path;

use analysis::evidence::{MARGIN, Reader, RecordedCall, RecordedTurn, Transcriber, delivery};
use audio::Track;
use base::Result;
use format::case::Turn;
use language::Language;
use measure::Timeline;

use super::faults::{Heard, bad_call};
use super::{BadCall, Choice, Exchange};

pub(crate) fn from_recording(
    path: &Path,
    (caller, bot): (&Track, &Track),
    language: Option<Language>,
    choice: Choice,
    reader: &Reader,
    transcriber: &mut Transcriber,
) -> Result<BadCall> {
    let timeline = Timeline::survey(caller, bot)?;
    let mut call = RecordedCall::transcribe(&timeline, caller, language, transcriber)?;
    call.turns.truncate(call.bots_turns().len());
    // Last words that needed no reply would pass for a fault.
    if choice.turn.is_none() && call.turns.len() > 1 {
        call.turns.pop_if(|last| last.timing.no_reply_due.is_some());
    }
    let (bot, mut heard) = (timeline.bot_alone(), Vec::new());
    for turn in call.turns {
        let (clip, RecordedTurn { timing, caller_text, reply, .. }) = (caller.clip(turn.spoken())?, turn);
        let delivery =
            reply.as_ref().zip(timing.reply()).map(|(reply, span)| delivery::measure(bot, span, Some(reply)));
        let user = caller_text.filter(|text| !text.is_empty());
        heard.push(Heard {
            // The recording stands in until the clip has a file.
            turn: Turn { user, audio: Some(path.into()), ..Turn::default() },
            apology: delivery.transpose()?.and_then(|delivery| delivery.apology),
            latency: timing.latency.filter(|_| timing.caveat.is_none()),
            exchange: Exchange {
                clip: Some(clip),
                reply: reply.map(|reply| reply.text),
                reply_clip: timing.reply().map(|span| bot.clip(span.widened(MARGIN))).transpose()?,
            },
        });
    }
    bad_call(
        path.file_name().unwrap_or_default().display().to_string(),
        heard,
        call.language.unwrap_or_default(),
        choice,
        reader,
    )
}
