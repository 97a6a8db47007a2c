//! The caller's side and the bot's, of a call that was recorded elsewhere.

use std::path::{Path, PathBuf};

use audio::{Millis, Span, Track, mean_power};
use base::{Error, Result};
use clap::{Args, ValueEnum};
use format::evidence::{Transcript, TurnTiming};
use language::Language;

use super::Transcriber;
use super::turns::said_in;
use crate::measure::Timeline;

/// Kept on both sides of speech that is cut out, so that its softest sounds are not lost.
pub const MARGIN: Millis = Millis(200.0);

#[derive(Clone, Default, Args)]
pub struct Sides {
    /// The channel that holds the caller
    #[arg(long, value_name = "SIDE", default_value = "left", conflicts_with = "bot")]
    pub caller_channel: Channel,
    /// The bot's side, where each side has a file of its own
    #[arg(long, value_name = "FILE")]
    pub bot: Option<PathBuf>,
    /// How much later than the caller's file the bot's began; negative if earlier
    #[arg(long, value_name = "MS", requires = "bot", allow_negative_numbers = true, value_parser = offset)]
    pub bot_offset_ms: Option<Millis>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Channel {
    #[default]
    Left,
    Right,
}

fn offset(text: &str) -> Result<Millis, &'static str> {
    const HOUR: f64 = 3_600_000.0;
    let offset = text.parse().ok().filter(|offset: &f64| offset.abs() <= HOUR);
    offset.map(Millis).ok_or("give milliseconds, up to an hour either way")
}

impl Sides {
    /// The caller's track and the bot's.
    pub fn read(&self, path: &Path) -> Result<(Track, Track)> {
        if let Some(bot) = &self.bot {
            let offset = self.bot_offset_ms.unwrap_or_default();
            return Ok((Track::read_mono(path)?, Track::read_mono(bot)?.delayed(offset)));
        }
        let [left, right] = <[Track; 2]>::try_from(Track::read_channels(path)?).map_err(|channels| {
            let found = if channels.len() == 1 { "is mono".into() } else { format!("has {} channels", channels.len()) };
            let advice = "give stereo with one side on each channel, or the bot's file with --bot";
            Error::bad_file(path, format!("it {found}; {advice}"))
        })?;
        if are_alike(&left, &right)? {
            return Err(Error::bad_file(path, "both channels hold the same sound, so the sides cannot be told apart"));
        }
        Ok(match self.caller_channel {
            Channel::Left => (left, right),
            Channel::Right => (right, left),
        })
    }
}

/// Whether two tracks are one sound, as in a mono recording saved as stereo. Silence is not.
fn are_alike(left: &Track, right: &Track) -> Result<bool> {
    const BLOCK: usize = 1 << 16;
    let (mut total, mut difference) = (0.0, 0.0);
    for start in (0..left.sample_count()).step_by(BLOCK) {
        let (left, right) = (left.samples(start..start + BLOCK)?, right.samples(start..start + BLOCK)?);
        total += mean_power(&left);
        difference += mean_power(&left.iter().zip(right).map(|(left, right)| left - right).collect::<Vec<_>>());
    }
    Ok(difference < total / 100.0)
}

/// A turn of such a call.
pub struct RecordedTurn {
    pub timing: TurnTiming,
    pub said: String,
    pub reply: Option<Transcript>,
}

impl RecordedTurn {
    /// The call's first `most` turns, and its language, which is detected from the caller unless it is given.
    pub fn transcribe(
        timeline: &Timeline,
        caller: &Track,
        most: usize,
        mut language: Option<Language>,
        transcriber: &mut Transcriber,
    ) -> Result<(Vec<Self>, Language)> {
        let mut turns = Vec::new();
        for timing in timeline.turns().iter().take(most) {
            let said = said_in(transcriber, caller, timing.caller_span(), language)?;
            language = language.or((!said.words.is_empty()).then_some(said.language));
            let reply = timing.reply().map(|span| said_in(transcriber, timeline.bot_alone(), span, language));
            turns.push(Self { timing: timing.clone(), said: said.text, reply: reply.transpose()? });
        }
        Ok((turns, language.unwrap_or_default()))
    }

    /// Where to cut the caller's speech out.
    pub fn spoken(&self) -> Span {
        self.timing.caller_span().widened(MARGIN)
    }
}
