//! A caller who reacts to the bot, in place of scripted turns or after them.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::Deserializer;
use serde::{Deserialize, Serialize, de};

use super::{Expect, values};

const MOST_TURNS: usize = 50;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, smart_default::SmartDefault)]
#[serde(deny_unknown_fields, default)]
pub struct Caller {
    /// Without one, the caller has no habits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persona: Option<String>,
    /// At the start of the call, from 1 (calm) to 5 (furious).
    #[serde(deserialize_with = "anger")]
    #[default(4)]
    pub anger: u8,
    /// The same seed and the same replies give the same call.
    pub seed: u64,
    /// Scripted turns count too.
    #[serde(deserialize_with = "max_turns")]
    #[default(8)]
    pub max_turns: usize,
    #[serde(deserialize_with = "order_number")]
    #[default("7051826")]
    pub order_number: String,
    #[default(Player::Rules)]
    pub played_by: Player,
    /// The team's own lines, habits and personas.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<PathBuf>,
    /// Expected of the reply to each line that the caller picks.
    pub expect: Expect,
}

/// Who finds the caller's words. The rules decide its anger and its next move either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Player {
    Rules,
    Model,
}

impl Caller {
    /// Whether only the expectations differ. Its files may have moved with their folder.
    pub(super) fn plays_like(&self, other: &Self) -> bool {
        let played = |caller: &Self| Self { files: Vec::new(), expect: Expect::default(), ..caller.clone() };
        played(self) == played(other)
    }
}

fn anger<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    values::anger(deserializer).map(Option::unwrap_or_default)
}

fn max_turns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let count = usize::deserialize(deserializer)?;
    let refusal = || de::Error::custom(format!("`max_turns` is {count}; it runs from 1 to {MOST_TURNS}"));
    (1..=MOST_TURNS).contains(&count).then_some(count).ok_or_else(refusal)
}

fn order_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let number = String::deserialize(deserializer)?;
    let is_spelt = number.chars().all(|character| character.is_ascii_alphanumeric() || " -".contains(character));
    let is_number = is_spelt && number.contains(|character: char| character.is_ascii_digit()) && number.len() <= 40;
    let refusal = format!("`{number}` is no order number; write digits, and letters if need be, such as A-7051826");
    is_number.then_some(number).ok_or_else(|| de::Error::custom(refusal))
}
