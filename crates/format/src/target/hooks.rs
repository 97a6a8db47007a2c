//! Commands that a target runs around its calls.

use audio::Millis;
use serde::Deserialize;

/// A line for the shell, or a program and its arguments. Nothing is ever pasted into either: case text reaches a
/// command in environment variables.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a command line in quotes, or a list of a program and its arguments")]
pub enum UserCommand {
    Shell(String),
    Program(Vec<String>),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Hooks {
    pub before_run: Option<UserCommand>,
    pub after_run: Option<UserCommand>,
    /// Puts the bot back as it was, before every call.
    pub reset: Option<UserCommand>,
    /// Runs with the line open and recording, so that it can dial.
    pub before_call: Option<UserCommand>,
    pub after_call: Option<UserCommand>,
    pub before_turn: Option<UserCommand>,
    pub after_turn: Option<UserCommand>,
    #[serde(rename = "timeout_ms")]
    pub timeout: Option<Millis>,
}

/// How to start the bot for a run. With neither sign of readiness, it is ready when its port accepts a connection.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub command: UserCommand,
    /// It is ready once it has printed this.
    pub ready_text: Option<String>,
    /// It is ready once this succeeds.
    pub ready_command: Option<UserCommand>,
    #[serde(rename = "timeout_ms")]
    pub timeout: Option<Millis>,
}
