//! What happened during a call, besides audio.

use audio::{Millis, Span};
use serde::{Deserialize, Serialize};

use super::{Cost, Ending, NotConnected, Quality, Reaction, Reactions};
use crate::telemetry::BotEvent;

/// An event and its time on the caller track.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    #[serde(rename = "at_ms")]
    pub at: Millis,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Ties a track that has a clock of its own to the rig's monotonic clock.
    Anchor {
        side: Side,
        #[serde(flatten)]
        anchor: Anchor,
    },
    /// Opens a call over a network.
    Paced(Pacing),
    /// Where something that the caller said or pressed really went out.
    Played {
        cue: Cue,
        #[serde(flatten)]
        span: Span,
    },
    /// The bot's own telemetry, at the time it arrived.
    Telemetry {
        telemetry: BotEvent,
    },
    /// The same from an exporter, which sends it in a batch some time after it happened.
    Exported {
        telemetry: BotEvent,
    },
    /// What the caller sent to a bot that takes text.
    Wrote {
        cue: Cue,
        text: String,
    },
    /// Its reply, which may be empty.
    Replied {
        text: String,
        #[serde(rename = "took_ms")]
        took: Millis,
    },
    /// No reply had begun by the time-out. In voice the rig listens on for a while.
    TimedOut,
    /// The turn makes no sense as text, so it was not sent.
    LeftOut {
        turn: usize,
    },
    /// The rig was held up until now, so audio went out, and was taken in, this much late.
    Late {
        #[serde(rename = "by_ms")]
        by: Millis,
    },
    /// From now on the run has this many calls in progress, this one included. Until the first of these it has one.
    InProgress {
        calls: usize,
    },
    /// The rig has left the call. Only telemetry follows.
    Ended,
    /// The rig, its devices or its commands failed. Nothing from here on is held against the bot.
    RigFault {
        reason: String,
    },
    /// The other end broke the line's protocol.
    PeerFault {
        reason: String,
    },
    /// A telephone call was picked up.
    Answered,
    NotConnected(NotConnected),
    /// The bot put the call on hold.
    Held,
    Resumed,
    /// The bot pressed a telephone key.
    Key {
        key: char,
    },
    /// Totals for the call so far.
    Network(Quality),
    HungUp,
    /// The bot is passing the call to a person, so the rig hangs up.
    Handoff {
        reason: String,
    },
    /// Where the rig itself took the call to be passed on, this comes just before `Handoff`.
    Transferred {
        /// What is said from here on is not the bot's.
        #[serde(rename = "bot_until_ms")]
        bot_until: Millis,
        /// Whether ringback, music or a person's greeting bore it out.
        confirmed: bool,
    },
    /// The rig stopped waiting for the answer that a holding phrase had promised.
    Unanswered {
        turn: usize,
    },
    /// In an imported call, the caller said something that is no turn.
    BackChannel {
        agrees_to_wait: bool,
        #[serde(flatten)]
        span: Span,
    },
    /// In an imported call, this turn got no answer and needed none.
    NoReplyDue {
        turn: usize,
        because: NoReplyDue,
    },
    /// The conversation left the script, so the turns from this one on were not played.
    Derailed {
        turn: usize,
        reason: String,
    },
    /// The rig stopped waiting for the end of the reply to this turn.
    Overran {
        turn: usize,
    },
    /// How a reacting caller took the reply to a turn.
    Reacted(Reaction),
    /// A model's words for this turn broke the caller's constraints, so the rules' own line was said.
    LineRefused {
        turn: usize,
        reason: String,
    },
    CallerFinished {
        ending: Ending,
        cooperated: bool,
    },
    /// On one request to a language model.
    Spent(Cost),
    /// The caller waited while the rig transcribed or ran a command.
    Paused {
        #[serde(flatten)]
        span: Span,
    },
    /// What the target's command said about whether the device was awake at this turn.
    Awake {
        turn: usize,
        awake: bool,
    },
    /// What one of the target's check commands said after this turn.
    Checked {
        turn: usize,
        name: String,
        passed: bool,
        output: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Caller,
    Bot,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum NoReplyDue {
    #[strum(to_string = "the recording ends")]
    RecordingEnds,
    #[strum(to_string = "the caller goes on")]
    CallerGoesOn,
    #[strum(to_string = "the call is over after a goodbye")]
    Farewell,
}

/// The moment at which a sample left or entered the sound card, by its driver's account.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub sample: usize,
    #[serde(rename = "clock_ms")]
    pub clock: Millis,
}

/// How a network line sends the caller's audio: each frame once it has been spoken. In a recording of such a line that
/// states none, each frame left at its first sample.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pacing {
    #[serde(rename = "frame_ms")]
    pub frame: Millis,
    /// Whether a message ends the caller's turn, in place of the silence after it.
    pub push_to_talk: bool,
}

/// Why the caller made a sound. Turns are counted from 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cue {
    Preamble,
    WakeWord { turn: usize },
    Turn { turn: usize },
    StandingAnswer { turn: usize, text: String },
}

impl Cue {
    pub fn turn(&self) -> Option<usize> {
        match self {
            Self::Preamble => None,
            Self::WakeWord { turn } | Self::Turn { turn } | Self::StandingAnswer { turn, .. } => Some(*turn),
        }
    }
}

impl Cost {
    pub fn of(entries: &[Entry]) -> Self {
        entries.iter().filter_map(|entry| if let Event::Spent(cost) = entry.event { Some(cost) } else { None }).sum()
    }
}

impl Reactions {
    /// `None` unless a reacting caller saw the call to its end.
    pub fn of(entries: &[Entry]) -> Option<Self> {
        let mut replies = Vec::new();
        for entry in entries {
            match &entry.event {
                Event::Reacted(reaction) => replies.push(reaction.clone()),
                Event::CallerFinished { ending, cooperated } if !replies.is_empty() => {
                    return Some(Self { replies, ending: *ending, cooperated: *cooperated });
                }
                _ => {}
            }
        }
        None
    }
}
