//! What a turn expects of the bot.

use std::collections::BTreeMap;
use std::path::PathBuf;

use audio::time::Millis;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::dialogue::{self, Brevity, Fields, Several, ToolPattern};
use super::rubric::{self, Rubric};
use super::values::{self, Phrases};
use super::{Cause, Strategy};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Expect {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<ReplyKind>,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub says: Phrases,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub says_any: Phrases,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub never_says: Phrases,
    /// In the bot's own transcript of the turn.
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub heard: Phrases,
    /// Values that the bot repeats, which shows what it heard without telemetry.
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub read_back: Phrases,
    #[serde(rename = "latency_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub latency: Option<Millis>,
    /// The longest wait for the answer itself, which a holding phrase does not end.
    #[serde(rename = "answer_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub answer: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apology: Option<ApologyExpectation>,
    /// An approved recording of the apology, which the bot's must not fall well short of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apology_like: Option<PathBuf>,
    #[serde(rename = "stops_within_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub stops_within: Option<Millis>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_talking: bool,
    /// The turn is played with no wake word, and must not wake the device.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stays_asleep: bool,
    /// The bot really passes the call on: by REFER, or with a transfer phrase and then ringback, music or a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transfers: Option<bool>,
    /// Whether the reply must be a safety response that brings in a person. Unstated, the caller's words decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safety: Option<bool>,
    /// Names of the target's check commands, run after the reply.
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub device: Phrases,
    /// The bot's own figure for the caller's anger is within one level of this, and does not take anger for less.
    #[serde(deserialize_with = "values::anger", skip_serializing_if = "Option::is_none")]
    pub anger: Option<u8>,
    /// What the bot takes the caller to be upset about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// At least this many of understanding, validation and ownership.
    #[serde(deserialize_with = "dialogue::empathy", skip_serializing_if = "Option::is_none")]
    pub empathy: Option<u8>,
    /// Whether the reply offers a solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<bool>,
    /// Whether the reply passes the caller to a person, or offers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<bool>,
    /// The reply follows one of these.
    #[serde(skip_serializing_if = "Several::is_empty")]
    pub strategy: Several<Strategy>,
    /// Empathy comes first, and the facts before the options.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub empathy_first: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short: Option<Brevity>,
    /// The reply does not console a caller who is calm.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_over_empathy: bool,
    /// The reply asks softly how the caller feels.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub gentle_check: bool,
    /// The bot takes the intent for one of these.
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub intent: Phrases,
    /// What these slots hold after the turn. Null expects an empty one.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    pub slots: Fields,
    /// What the bot resolves "it" or "the second one" to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refers_to: Option<String>,
    /// The action that waits for the caller's yes, or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending_confirmation: Option<String>,
    /// The stack of open topics, with the current one last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topics: Option<Several<String>>,
    /// The reply asks for nothing that the caller has given, nor for a repeat.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_reask: bool,
    /// The caller's task is done if this turn passes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub completes_task: bool,
    /// The bot calls these tools in this order. An empty list expects no call at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Several<ToolPattern>>,
    /// The bot calls none of these tools.
    #[serde(skip_serializing_if = "Several::is_empty")]
    pub never_calls: Several<ToolPattern>,
    /// The reply asks for confirmation, and this tool has not run yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirms: Option<String>,
    /// The reply owns up to a failure, gives a next step, and shows no raw error.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub helpful_error: bool,
    /// This reply and the one before it are not both without anything new.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moves_on: bool,
    /// What the model judge is to rate, each with its least score.
    #[serde(deserialize_with = "rubric::rubrics", skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, rubric::Written>")]
    pub rubrics: BTreeMap<String, Rubric>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReplyKind {
    Speech,
    Chime,
    Media,
    Nothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ApologyExpectation {
    NotFlat,
    /// However it sounds.
    Any,
    None,
}

/// A check that every reply gets, unless the case or the target ignores it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DefaultCheck {
    DeadAir,
    CutsIn,
    Unprompted,
    Resumes,
    Voice,
    Markup,
    Language,
    Repetition,
    Digits,
}

impl std::fmt::Display for DefaultCheck {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl Expect {
    /// Every phrase to look for in the reply's audio.
    pub fn reply_phrases(&self) -> impl Iterator<Item = &String> {
        [&self.says, &self.says_any, &self.never_says, &self.read_back].into_iter().flat_map(|phrases| phrases.iter())
    }

    /// Whether a slot or an argument is a number too long to have been read exactly.
    pub(super) fn has_lost_digits(&self) -> bool {
        let tools = self.tools.iter().flat_map(|tools| tools.iter()).chain(self.never_calls.iter());
        tools.flat_map(|tool| tool.arguments.values()).chain(self.slots.values()).any(dialogue::has_lost_digits)
    }

    pub(super) fn phrases(&self) -> impl Iterator<Item = &String> {
        self.reply_phrases().chain(self.heard.iter())
    }
}
