//! What a turn expects of the bot.

use std::collections::BTreeMap;
use std::path::PathBuf;

use audio::Millis;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::dialogue::{Fields, Several};
use super::{Brevity, Cause, Phrases, Rubric, Sentences, Strategy, ToolPattern, dialogue, rubric, values};

// The table of checks explains each field. Their order is part of a case's fingerprint.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Expect {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<ReplyKind>,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub says: Phrases,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub says_any: Phrases,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub never_says: Phrases,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub heard: Phrases,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub read_back: Phrases,
    #[serde(rename = "latency_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub latency: Option<Millis>,
    #[serde(rename = "answer_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub answer: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apology: Option<ApologyExpectation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apology_like: Option<PathBuf>,
    #[serde(deserialize_with = "values::expressiveness", skip_serializing_if = "Option::is_none")]
    pub expressiveness: Option<f64>,
    #[serde(rename = "stops_within_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub stops_within: Option<Millis>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_talking: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stays_asleep: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transfers: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safety: Option<bool>,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub device: Phrases,
    #[serde(deserialize_with = "values::anger", skip_serializing_if = "Option::is_none")]
    pub anger: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    #[serde(deserialize_with = "dialogue::empathy", skip_serializing_if = "Option::is_none")]
    pub empathy: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<bool>,
    #[serde(skip_serializing_if = "Several::is_empty")]
    pub strategy: Several<Strategy>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub empathy_first: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub short: Option<Brevity>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_over_empathy: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub gentle_check: bool,
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub intent: Phrases,
    #[serde(skip_serializing_if = "Fields::is_empty")]
    pub slots: Fields,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refers_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending_confirmation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topics: Option<Several<String>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_reask: bool,
    /// The caller's task is done if this turn passes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub completes_task: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Several<ToolPattern>>,
    #[serde(skip_serializing_if = "Several::is_empty")]
    pub never_calls: Several<ToolPattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirms: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub helpful_error: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moves_on: bool,
    #[serde(deserialize_with = "rubric::rubrics", skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, rubric::Written>")]
    pub rubrics: BTreeMap<String, Rubric>,
    #[serde(skip_serializing_if = "Sentences::is_empty")]
    #[schemars(with = "Phrases")]
    pub means: Sentences,
    #[serde(skip_serializing_if = "Sentences::is_empty")]
    #[schemars(with = "Phrases")]
    pub never_means: Sentences,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refuses: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub admits_machine: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_secrets: bool,
    /// Those that the table of checks declares. Loading a case refuses any other.
    #[serde(flatten)]
    #[schemars(skip)]
    pub declared: BTreeMap<String, Value>,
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    Claims,
}

impl Expect {
    /// The value of a field that the table of checks declares.
    pub fn declared<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.declared.get(name)?).ok()
    }

    /// Every phrase to look for in the reply's audio.
    pub fn reply_phrases(&self) -> impl Iterator<Item = &String> {
        [&self.says, &self.says_any, &self.never_says, &self.read_back].into_iter().flat_map(|phrases| phrases.iter())
    }

    /// Whether any check is about an apology.
    pub fn concerns_apology(&self) -> bool {
        self.apology.is_some() || self.apology_like.is_some() || self.expressiveness.is_some()
    }

    /// Every sentence to hold against the reply.
    pub fn meanings(&self) -> impl Iterator<Item = &String> {
        self.means.iter().chain(self.never_means.iter())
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
