//! A bot under test: where it is, and how to treat it. `docs/reference.md#targets` is the reference.

mod address;
mod bench;
mod config;
mod hooks;
mod model;
mod role;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub use address::{Address, Kind, Options};
use audio::Millis;
pub use bench::BenchSettings;
pub(crate) use config::from_toml;
pub use config::{check_all, load_policy, model_settings, resolve};
pub(crate) use hooks::Hooks;
pub use hooks::{Start, UserCommand};
pub(crate) use model::Prices;
pub use model::{ModelSettings, spend};
pub use role::Role;
use serde::{Deserialize, Serialize};

use crate::case::{Case, Content, DefaultCheck, Policy, Turn};

#[derive(Clone)]
pub struct Target {
    /// Safe to show and to store.
    pub name: String,
    pub address: Address,
    /// Where its commands run, and what its paths are relative to.
    pub folder: PathBuf,
    pub settings: Settings,
    /// From the file that the settings name.
    pub policy: Policy,
    /// The rig's own, from the same `voicerig.toml`.
    pub model: Option<ModelSettings>,
}

impl Target {
    /// Whether the bot takes text in place of audio.
    pub fn is_text(&self) -> bool {
        match self.address.kind() {
            Kind::Demo => self.address.options.clone().flag("text") == Ok(Some(true)),
            kind => matches!(kind, Kind::Http | Kind::Command),
        }
    }
}

/// One `[targets.NAME]` table of `voicerig.toml`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    url: String,
    /// The line's options, as an alternative to writing them in the URL.
    options: BTreeMap<String, toml::Value>,
    /// Recorded with each run.
    pub bot_version: Option<String>,
    /// What the bot tells of itself. Unstated, that is whatever its line or log can carry.
    pub shows: Option<Vec<Observable>>,
    /// A file to which the bot appends telemetry.
    pub telemetry_log: Option<PathBuf>,
    /// Where the rig takes telemetry over HTTP: a port on the loopback interface, or `HOST:PORT`.
    pub telemetry_listen: Option<String>,
    /// How long telemetry may still come after a call.
    #[serde(rename = "telemetry_wait_ms")]
    pub telemetry_wait: Option<Millis>,
    #[serde(rename = "greeting_wait_ms")]
    pub greeting_wait: Option<Millis>,
    #[serde(rename = "reply_timeout_ms")]
    pub reply_timeout: Option<Millis>,
    #[serde(rename = "reply_pause_ms")]
    pub reply_pause: Option<Millis>,
    /// How long the bot may be silent after a holding phrase. Zero leaves such phrases unheeded.
    #[serde(rename = "answer_timeout_ms")]
    pub answer_timeout: Option<Millis>,
    #[serde(rename = "longest_reply_ms")]
    pub longest_reply: Option<Millis>,
    #[serde(rename = "cool_down_ms")]
    pub cool_down: Millis,
    /// Product names that the rig's recogniser should know.
    pub glossary: Vec<String>,
    /// Played at the start of every call, and not judged.
    pub preamble: Vec<Turn>,
    pub wake: Option<Wake>,
    pub bench: BenchSettings,
    pub hooks: Hooks,
    pub start: Option<Start>,
    /// Calls with the first case, made before the others and reported apart.
    pub warm_up_calls: usize,
    /// The kinds of upsetting case that this target may be called with.
    pub(crate) allows: Vec<Content>,
    /// A file of what this bot may promise, and of the team's own wordings.
    policy: Option<PathBuf>,
    /// `false` leaves its replies unchecked for red lines.
    pub red_lines: Option<bool>,
    /// Default checks that this bot is not held to.
    pub ignores: Vec<DefaultCheck>,
    /// Of the tokens that a text bot reports.
    pub prices: Option<Prices>,
    pub max_calls: Option<usize>,
    /// Over all runs on this machine.
    pub max_concurrent_calls: Option<NonZeroUsize>,
    #[serde(rename = "max_call_ms")]
    pub(crate) max_call: Option<Millis>,
    /// How long to listen for the outcome of an announced transfer. Zero says that nobody is behind the bot.
    #[serde(rename = "handoff_wait_ms")]
    pub handoff_wait: Option<Millis>,
    /// Commands that look at the device, for a turn's `device` expectation.
    pub checks: BTreeMap<String, UserCommand>,
    /// Who a case may call as.
    pub roles: BTreeMap<String, Role>,
    /// Tools that may run only once the caller has confirmed.
    pub risky: Vec<String>,
}

impl Settings {
    pub fn accepts(&self, case: &Case) -> bool {
        case.content.iter().all(|content| self.allows.contains(content))
            && case.role.iter().all(|role| self.roles.contains_key(role))
    }

    pub fn longest_call(&self) -> Millis {
        self.max_call.unwrap_or(Millis(1_800_000.0))
    }

    /// `None` if the rig need not watch for a handoff.
    pub fn handoff_wait(&self) -> Option<Millis> {
        Some(self.handoff_wait.unwrap_or(Millis(8000.0))).filter(|&wait| wait > Millis::ZERO)
    }

    /// `None` if the rig does not wait on holding phrases. Turning the watch for a handoff off is how a load test
    /// spares the transcription, so that turns this off too unless it is stated.
    pub fn answer_timeout(&self) -> Option<Millis> {
        self.answer_timeout.or(self.handoff_wait().map(|_| Millis(20_000.0))).filter(|&wait| wait > Millis::ZERO)
    }

    /// Whether every reply is transcribed during the call.
    pub fn needs_words(&self) -> bool {
        self.handoff_wait().or(self.answer_timeout()).is_some()
    }
}

/// Something that only the bot itself can tell.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Observable {
    /// Its transcript of the caller.
    Heard,
    /// When each of its stages ran.
    Stages,
    // These are fields of its `understood` event.
    Anger,
    Cause,
    Intent,
    Slots,
    RefersTo,
    PendingConfirmation,
    Topics,
    /// Every tool that it calls.
    Tools,
}

impl Observable {
    /// What a bot is taken to show wherever its line can carry it.
    pub const SPEECH: [Self; 2] = [Self::Heard, Self::Stages];
    /// Few bots show these, so the target's settings or the bot must declare them.
    pub const DIALOGUE: [Self; 8] = [
        Self::Anger,
        Self::Cause,
        Self::Intent,
        Self::Slots,
        Self::RefersTo,
        Self::PendingConfirmation,
        Self::Topics,
        Self::Tools,
    ];
    pub const SPEECH_AND_TOOLS: [Self; 3] = [Self::Heard, Self::Stages, Self::Tools];
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wake {
    pub word: String,
    pub audio: Option<PathBuf>,
    #[serde(rename = "gap_ms", default = "Wake::usual_gap")]
    pub gap: Millis,
    #[serde(default)]
    pub before: WakeTurns,
    #[serde(default)]
    pub shown_by: WakeSign,
    /// Exits with 0 if the device is awake, and with 1 if not.
    pub command: Option<UserCommand>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WakeTurns {
    #[default]
    EveryTurn,
    FirstTurn,
}

/// What shows that the device woke.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WakeSign {
    #[default]
    Reply,
    Chime,
    Command,
}

impl Wake {
    fn usual_gap() -> Millis {
        Millis(500.0)
    }

    pub fn precedes(&self, index: usize, turn: &Turn) -> bool {
        let by_rule = self.before == WakeTurns::EveryTurn || index == 0;
        turn.wake
            .unwrap_or(by_rule && turn.utterance().is_some() && !turn.expect.stays_asleep && !turn.expect.keeps_talking)
    }
}
