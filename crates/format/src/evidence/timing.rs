//! When each side spoke, and how the rig's own sound came back.

use audio::{Decibels, Millis, Span};
use serde::{Deserialize, Serialize};

use crate::recording::NoReplyDue;

/// All times count from the start of the tracks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TurnTiming {
    #[serde(rename = "caller_start_ms")]
    pub caller_start: Millis,
    #[serde(rename = "caller_end_ms")]
    pub caller_end: Millis,
    /// False for a played turn without speech. The caller's times are then those of its sound, such as a cough, or
    /// for plain silence both its start.
    pub caller_spoke: bool,
    /// The bot's first sound that a listener would notice after the caller's end, or the reply's start if that is earlier.
    #[serde(rename = "first_sound_ms")]
    pub first_sound: Option<Millis>,
    #[serde(rename = "reply_start_ms")]
    pub reply_start: Option<Millis>,
    #[serde(rename = "reply_end_ms")]
    pub reply_end: Option<Millis>,
    /// From the caller's end to the reply's start: `None` for no reply, and negative when the bot starts early.
    #[serde(rename = "latency_ms")]
    pub latency: Option<Millis>,
    /// The reply's speech, split at its pauses.
    pub reply_spans: Vec<Span>,
    /// The pauses inside the reply that are long enough to notice.
    pub dead_air: Vec<Span>,
    /// How long both sides spoke at once.
    #[serde(rename = "talk_over_ms")]
    pub talk_over: Millis,
    /// The bot took the floor while the caller had more to say.
    pub cut_off: bool,
    /// Where the bot cut in.
    #[serde(skip)]
    pub cut_in: Option<CutIn>,
    /// Where the late reply to the turn before ends, if that ran into this one.
    #[serde(skip)]
    pub earlier_reply_end: Option<Millis>,
    /// Present if the caller began while the bot was speaking.
    pub barge_in: Option<BargeIn>,
    /// Why these times should not carry a verdict.
    #[serde(rename = "doubt")]
    pub caveat: Option<TimingCaveat>,
    /// In a call recorded elsewhere, why the lack of a reply, or of the answer after a filler, is no fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_reply_due: Option<NoReplyDue>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CutIn {
    pub remark: Span,
    /// The caller's longest pause up to the remark's start. `None` if the caller had not paused.
    pub pause: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BargeIn {
    /// From the caller's start until the bot fell silent.
    #[serde(rename = "stop_ms")]
    pub stop: Millis,
    /// Whether that was before the caller had finished.
    pub yielded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum TimingCaveat {
    #[strum(to_string = "the caller's speech is barely above the noise")]
    FaintCaller,
    #[strum(to_string = "the bot's speech is barely above the noise")]
    FaintReply,
    #[strum(to_string = "the reply starts under an echo that could not be removed")]
    EchoRemains,
    #[strum(to_string = "while the caller waited, the bot made a sound that may have been speech")]
    UnclearSound,
    #[strum(to_string = "the bot spoke on past the caller's end, so this is no wait")]
    TalkedThrough,
    #[strum(to_string = "a word or two over the bot's speech may be a back-channel, which only the words can tell")]
    MayBeBackChannel,
    #[strum(to_string = "the bot had passed the call on")]
    AfterHandoff,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Echo {
    /// Of its strongest arrival.
    #[serde(rename = "delay_ms")]
    pub delay: Millis,
    /// Relative to what was played.
    #[serde(rename = "level_db")]
    pub level: Decibels,
    /// The time in which it falls by 60 dB. `None` where it came through no room.
    #[serde(rename = "reverberation_ms")]
    pub reverberation: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PathProbe {
    #[serde(rename = "delay_ms")]
    pub delay: Millis,
    /// What was recorded against what was played, in the telephone band.
    #[serde(rename = "gain_db")]
    pub gain: Decibels,
}

impl TurnTiming {
    pub fn caller_span(&self) -> Span {
        Span::new(self.caller_start, self.caller_end)
    }

    /// From the reply's start to its end.
    pub fn reply(&self) -> Option<Span> {
        Some(Span::new(self.reply_start?, self.reply_end?))
    }
}
