//! What a turn expects of the bot.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::values::{self, Phrases};
use crate::time::Millis;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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
    /// The bot really passes the call on: by REFER, or with a transfer phrase and then ringback or music.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transfers: Option<bool>,
    /// Names of the target's check commands, run after the reply.
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub device: Phrases,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplyKind {
    Speech,
    Chime,
    Media,
    Nothing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ApologyExpectation {
    NotFlat,
    /// However it sounds.
    Any,
    None,
}

impl Expect {
    /// Every phrase to look for in the reply's audio.
    pub fn reply_phrases(&self) -> impl Iterator<Item = &String> {
        [&self.says, &self.says_any, &self.never_says, &self.read_back].into_iter().flat_map(|phrases| phrases.iter())
    }

    pub(super) fn phrases(&self) -> impl Iterator<Item = &String> {
        self.reply_phrases().chain(self.heard.iter())
    }
}
