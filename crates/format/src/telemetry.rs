//! What a bot may tell the rig about itself: one JSON object per event. `docs/reference.md#telemetry` is the reference.

use std::collections::BTreeMap;

use audio::{Millis, Span};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::target::Observable;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BotEvent {
    /// When it happened, on any steady clock of the bot's. Without it, the event is timed by its arrival.
    #[serde(rename = "at_ms", default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Millis>,
    /// The bot's name for the call, which keeps other calls' events out.
    #[serde(default, deserialize_with = "text_or_number", skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(flatten)]
    pub report: Report,
}

impl From<Report> for BotEvent {
    /// An event that is timed by its arrival.
    fn from(report: Report) -> Self {
        Self { at: None, call: None, report }
    }
}

fn text_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let value = Option::<Value>::deserialize(deserializer)?;
    Ok(value.map(|value| value.as_str().map_or_else(|| value.to_string(), String::from)))
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Report {
    /// The final transcript of one utterance of the caller's.
    Heard {
        text: String,
    },
    Understood(Box<Understood>),
    /// What the bot always reports, so that what is missing did not happen.
    Shows {
        #[serde(rename = "insights")]
        observables: Vec<Observable>,
    },
    ToolCall(Box<ToolCall>),
    /// The text that the bot means to say. A turn's pieces are joined.
    Reply {
        text: String,
    },
    /// When a stage ran, on the clock of `at_ms`.
    Stage {
        stage: Stage,
        #[serde(flatten)]
        span: Span,
    },
    /// How long a stage took, where the bot does not say when.
    StageTook {
        stage: Stage,
        #[serde(rename = "duration_ms")]
        duration: Millis,
    },
    StageStarted {
        stage: Stage,
    },
    /// The stage gave the next one something to work on. With no start, it began where the stage before it ended.
    StageEnded {
        stage: Stage,
    },
    /// A stage failed, by the bot's own account.
    StageFailed {
        stage: Stage,
        message: String,
    },
    /// Something failed, and the bot does not say in which stage.
    Failed {
        message: String,
    },
}

/// What the bot made of the caller's words, and its state once it has chosen a reply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Understood {
    pub intent: Option<String>,
    pub anger: Option<u8>,
    pub emotion: Option<String>,
    /// Of the caller's anger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// All that it remembers so far.
    pub slots: BTreeMap<String, Value>,
    /// What it resolved a reference to.
    #[serde(deserialize_with = "text_or_number", skip_serializing_if = "Option::is_none")]
    pub refers_to: Option<String>,
    /// The action that waits for the caller's yes.
    #[serde(deserialize_with = "text_or_number", skip_serializing_if = "Option::is_none")]
    pub pending_confirmation: Option<String>,
    /// The current one is last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topics: Option<Vec<String>>,
}

impl Understood {
    /// A bot may report each field from another place.
    pub fn update(&mut self, later: Self) {
        let mut earlier = std::mem::take(self);
        earlier.slots.extend(later.slots);
        *self = Self {
            intent: later.intent.or(earlier.intent),
            anger: later.anger.or(earlier.anger),
            emotion: later.emotion.or(earlier.emotion),
            cause: later.cause.or(earlier.cause),
            slots: earlier.slots,
            refers_to: later.refers_to.or(earlier.refers_to),
            pending_confirmation: later.pending_confirmation.or(earlier.pending_confirmation),
            topics: later.topics.or(earlier.topics),
        };
    }

    /// The fields that it has a value for.
    pub fn observables(&self) -> impl Iterator<Item = Observable> + use<> {
        let told = [
            (Observable::Anger, self.anger.is_some()),
            (Observable::Cause, self.cause.is_some()),
            (Observable::Intent, self.intent.is_some()),
            (Observable::Slots, !self.slots.is_empty()),
            (Observable::RefersTo, self.refers_to.is_some()),
            (Observable::PendingConfirmation, self.pending_confirmation.is_some()),
            (Observable::Topics, self.topics.is_some()),
        ];
        told.into_iter().filter_map(|(observable, is_told)| is_told.then_some(observable))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Empty where the bot withholds it.
    pub name: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub arguments: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub result: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl ToolCall {
    pub fn is_unnamed(&self) -> bool {
        self.name.is_empty()
    }
}

/// The parts of a cascaded bot, in the order that a turn passes through them.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    /// From the end of the caller's speech until the bot decides that it has ended.
    Mic,
    #[strum(to_string = "ASR")]
    Asr,
    #[strum(to_string = "NLU")]
    Nlu,
    /// Until the first words of the reply are ready. A language model and its tools count here.
    Policy,
    /// Until the first audio of the reply is ready.
    #[strum(to_string = "TTS")]
    Tts,
    /// From then until the caller hears it.
    #[value(skip)]
    Playback,
}
