//! `call.json`: all that is needed to judge a recording, besides its audio and events.

use std::collections::BTreeMap;
use std::path::PathBuf;

use audio::Rate;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::BenchInfo;
use crate::case::{Case, DefaultCheck, Policy};
use crate::corpus::Origin;
use crate::target::{Observable, WakeSign};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Header {
    /// The case as it stood when it was played.
    pub case: Case,
    pub case_file: PathBuf,
    pub target: TargetInfo,
    /// `None` if the line never opened, or carried text.
    pub line: Option<LineInfo>,
    /// When the call's clock started.
    #[serde(default)]
    pub started: Option<DateTime<Utc>>,
    /// A digest of the audio files that the case names.
    #[serde(default)]
    pub clips: Option<String>,
    /// Of the caller's clips that a corpus listed when they were played.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub clip_origins: BTreeMap<PathBuf, Origin>,
}

/// The part of a target's settings that bears on a verdict. It holds no secret.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TargetInfo {
    pub name: String,
    pub is_text: bool,
    pub shows: Vec<Observable>,
    /// What its line could carry besides. That is checked in a call where the bot reports it, and otherwise skipped.
    pub may_show: Vec<Observable>,
    /// The tools that each role may have run, where the target says.
    pub permissions: BTreeMap<String, Vec<String>>,
    pub risky: Vec<String>,
    pub wake_sign: Option<WakeSign>,
    pub device_checks: Vec<String>,
    pub glossary: Vec<String>,
    pub bench: Option<BenchInfo>,
    /// In full, so that the call is judged by the same one again.
    pub policy: Policy,
    pub ignores_red_lines: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignores: Vec<DefaultCheck>,
    /// Set where the target is a synthesiser alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synthesis: Option<Synthesis>,
}

/// A synthesiser's call has one turn and no caller. The turn's `user` is the text that it was given, if that is known,
/// and its `says` the keywords.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Synthesis {
    /// The share of a line's words, or Chinese characters, that whisper may get wrong.
    pub max_error_rate: f64,
}

/// What a line declares about itself.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LineInfo {
    pub kind: LineKind,
    pub caller_rate: Rate,
    pub bot_rate: Rate,
    /// Whether the rig also records its own output.
    pub loopback: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    SoundCard,
    Network,
    /// No line of the rig's: the audio came as a file.
    File,
    /// The call was recorded elsewhere.
    Imported,
}
