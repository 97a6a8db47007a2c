//! Where a case that was made from a bad call came from.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A record for people. Nothing in it is played or checked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Promoted {
    pub from: String,
    /// The turn that went wrong, from 1.
    pub turn: usize,
    /// What the bot had said in the turns before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_replies: Vec<String>,
    /// Word for word, but for what was redacted. Empty if the bot said nothing.
    #[serde(default)]
    pub bad_reply: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// Recordings to listen to, relative to the case file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listen: Vec<String>,
    /// The kinds of private detail that were replaced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub redacted: Vec<String>,
    pub reviewer: String,
    #[serde(deserialize_with = "super::tolerance::date")]
    pub date: NaiveDate,
}
