//! The caller's side and the bot's, of a call that was recorded elsewhere.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use audio::simd::dot;
use audio::{Millis, Span, Track};
use base::{Error, Result};
use clap::{Args, ValueEnum};
use language::Language;
use language::turn_words::{Party, parties, punctuated};
use serde::Serialize;

use super::Transcriber;

/// The parts of a call that are heard, one after the other, until its sides are plain. A queue may fill the first.
const HEARD_UNTIL: [Millis; 3] = [Millis(15_000.0), Millis(45_000.0), Millis(180_000.0)];
/// By how many telling clauses the words are plain. Only plain words overrule the convention of the caller on the left.
const PLAIN: isize = 2;

const ONE_SOUND: &str = "the two voices are mixed, and the rig cannot tell them apart surely enough to time them; \
    export the call with a channel for each side (in Twilio, RecordingChannels=dual), or give the bot's file with --bot";

#[derive(Clone, Default, Args)]
pub struct Sides {
    /// The channel that holds the caller [default: told from the words, or else left]
    #[arg(long, value_name = "SIDE", conflicts_with = "bot")]
    pub caller_channel: Option<Channel>,
    /// The bot's side, where each side has a file of its own
    #[arg(long, value_name = "FILE")]
    pub bot: Option<PathBuf>,
    /// How much later than the caller's file the bot's began; negative if earlier
    #[arg(long, value_name = "MS", requires = "bot", allow_negative_numbers = true, value_parser = offset)]
    pub bot_offset_ms: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Left,
    Right,
}

/// Which channel was taken for the caller's, and on what grounds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Channels {
    pub caller: Channel,
    #[serde(flatten)]
    pub grounds: Grounds,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Grounds {
    Option,
    /// With the first of them that told.
    Words {
        party: Party,
        said: String,
    },
    Assumption,
}

pub struct Tracks {
    pub caller: Track,
    pub bot: Track,
    /// `None` where each side has a file of its own.
    pub channels: Option<Channels>,
}

fn offset(text: &str) -> Result<Millis, &'static str> {
    const HOUR: f64 = 3_600_000.0;
    let offset = text.parse().ok().filter(|offset: &f64| offset.abs() <= HOUR);
    offset.map(Millis).ok_or("give milliseconds, up to an hour either way")
}

impl Sides {
    /// Only words tell the sides, since either may speak first, longer or sooner. So it takes a transcriber.
    pub fn read(
        &self,
        path: &Path,
        transcriber: Option<&mut Transcriber>,
        language: Option<Language>,
    ) -> Result<Tracks> {
        if let Some(bot) = &self.bot {
            let (caller, offset) = (Track::read_mono(path)?, self.bot_offset_ms.unwrap_or_default());
            return Ok(Tracks { caller, bot: Track::read_mono(bot)?.delayed(offset), channels: None });
        }
        let [left, right] = <[Track; 2]>::try_from(Track::read_channels(path)?).map_err(|channels| {
            let cause = match channels.len() {
                1 => format!("it is mono, so {ONE_SOUND}"),
                count => format!("it has {count} channels; give stereo with one side on each, or a file for each"),
            };
            Error::bad_file(path, cause)
        })?;
        if are_alike(&left, &right)? {
            return Err(Error::bad_file(path, format!("both channels hold the same sound, so {ONE_SOUND}")));
        }
        let channels = match (self.caller_channel, transcriber) {
            (Some(caller), _) => Channels { caller, grounds: Grounds::Option },
            (None, Some(transcriber)) => Channels::told_by(|channel, span| {
                let track = if channel == Channel::Left { &left } else { &right };
                let heard = transcriber.transcribe(track, span, language)?;
                Ok((punctuated(&heard.words), heard.language))
            })?,
            (None, None) => Channels::ASSUMED,
        };
        let (caller, bot) = if channels.caller == Channel::Left { (left, right) } else { (right, left) };
        Ok(Tracks { caller, bot, channels: Some(channels) })
    }
}

impl Channels {
    const ASSUMED: Self = Self { caller: Channel::Left, grounds: Grounds::Assumption };

    fn told_by(mut hear: impl FnMut(Channel, Span) -> Result<(String, Language)>) -> Result<Self> {
        let (mut signs, mut from) = (Vec::<Self>::new(), Millis::ZERO);
        let left_lead =
            |signs: &[Self]| signs.iter().map(|sign| if sign.caller == Channel::Left { 1 } else { -1 }).sum::<isize>();
        for until in HEARD_UNTIL {
            for (own, other) in [(Channel::Left, Channel::Right), (Channel::Right, Channel::Left)] {
                let (text, language) = hear(own, Span::new(from, until))?;
                signs.extend(parties(&text, language).map(|(party, said)| Self {
                    caller: if party == Party::Caller { own } else { other },
                    grounds: Grounds::Words { party, said: said.into() },
                }));
            }
            if left_lead(&signs).abs() >= PLAIN {
                break;
            }
            from = until;
        }
        let caller = match left_lead(&signs) {
            1.. => Channel::Left,
            lead if lead <= -PLAIN => Channel::Right,
            _ => return Ok(Self::ASSUMED),
        };
        Ok(signs.into_iter().find(|sign| sign.caller == caller).unwrap_or(Self::ASSUMED))
    }

    pub fn are_assumed(&self) -> bool {
        self.grounds == Grounds::Assumption
    }
}

impl Display for Channels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (caller, bot) = if self.caller == Channel::Left { ("left", "right") } else { ("right", "left") };
        match &self.grounds {
            Grounds::Option => write!(formatter, "the caller is on the {caller}, as given"),
            Grounds::Words { party: Party::Bot, said } => {
                write!(formatter, "the bot is on the {bot}, where it says \"{said}\"")
            }
            Grounds::Words { party: Party::Caller, said } => {
                write!(formatter, "the bot is on the {bot}, since the {caller} says \"{said}\"")
            }
            Grounds::Assumption => write!(
                formatter,
                "no words told which side is the bot, so it was assumed to be on the {bot}; --caller-channel settles it"
            ),
        }
    }
}

/// Whether two tracks are one sound, as in a mono recording saved as stereo. Silence is not.
fn are_alike(left: &Track, right: &Track) -> Result<bool> {
    const BLOCK: usize = 1 << 16;
    let (mut total, mut difference) = (0.0, 0.0);
    for start in (0..left.sample_count()).step_by(BLOCK) {
        let (left, right) = (left.samples(start..start + BLOCK)?, right.samples(start..start + BLOCK)?);
        let energy = dot(&left, &left);
        total += energy;
        difference += energy - 2.0 * dot(&left, &right) + dot(&right, &right);
    }
    Ok(difference < total / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each side says its words in the part of the call that starts at `at`.
    fn told(left: &str, right: &str, at: Millis) -> Option<Channel> {
        let hear = |channel, span: Span| {
            let text = if channel == Channel::Left { left } else { right };
            Ok((if span.start == at { text.into() } else { String::new() }, Language::ENGLISH))
        };
        Some(Channels::told_by(hear).unwrap()).filter(|channels| !channels.are_assumed()).map(|it| it.caller)
    }

    #[test]
    fn the_side_that_serves_is_the_bot_even_after_a_queue() {
        for (bot, caller) in [
            ("This call may be recorded. Thanks for calling the clinic.", "Hello?"),
            ("Hello, how can I help you today?", "Hi, I'm calling about a refill."),
            ("I found your order. Is there anything else I can do?", "No, thanks."),
            ("您好，感谢您的来电，请问有什么可以帮您？", "我要退货。"),
        ] {
            for at in [Millis::ZERO, HEARD_UNTIL[1]] {
                assert_eq!(told(bot, caller, at), Some(Channel::Right), "{bot}");
                assert_eq!(told(caller, bot, at), Some(Channel::Left), "{bot}");
            }
        }
    }

    #[test]
    fn words_that_tell_little_never_swap_the_sides() {
        let notice = "This call may be recorded.";
        for (left, right) in [("Kids are talking.", "No."), ("Your order form is broken.", "Sorry."), (notice, notice)]
        {
            assert_eq!(told(left, right, Millis::ZERO), None, "{left}");
        }
    }
}
