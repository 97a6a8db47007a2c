//! What a bot may tell the rig about itself: one JSON object per event.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::time::{Millis, Span};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BotEvent {
    /// When it happened, on any steady clock of the bot's.
    #[serde(rename = "at_ms", default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Millis>,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Report {
    /// The final transcript of one utterance of the caller's.
    Heard { text: String },
    /// What the bot made of it. `slots` holds all that it remembers so far.
    Understood {
        #[serde(default)]
        intent: Option<String>,
        #[serde(default)]
        anger: Option<u8>,
        #[serde(default)]
        slots: BTreeMap<String, serde_json::Value>,
    },
    /// The text that the bot means to say.
    Reply { text: String },
    /// When a stage ran, on the clock of `at_ms`.
    Stage {
        stage: Stage,
        #[serde(flatten)]
        span: Span,
    },
}

/// The parts of a cascaded bot, in the order that a turn passes through them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// From the end of the caller's speech until the bot decides that it has ended.
    Mic,
    Asr,
    Nlu,
    Policy,
    /// Until the first audio of the reply is ready.
    Tts,
}

impl Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Mic => "mic",
            Self::Asr => "ASR",
            Self::Nlu => "NLU",
            Self::Policy => "policy",
            Self::Tts => "TTS",
        })
    }
}
