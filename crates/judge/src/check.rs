//! The result of one check, with its evidence.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use audio::Span;
use format::telemetry::Stage;
use serde::{Deserialize, Deserializer, Serialize};

/// In rising precedence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Inconclusive,
    Fail,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Pass,
    Fail,
    Inconclusive,
    /// Something that it depends on failed, and that is reported instead.
    NotObserved,
    /// The target cannot show it.
    Skipped,
}

/// Where the evidence came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Audio,
    /// The reply of a bot that takes text.
    Text,
    Telemetry,
    Inference,
    /// A model judge's opinion.
    Model,
    Command,
    Line,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    /// As a case writes it.
    #[serde(deserialize_with = "interned")]
    pub name: Name,
    /// The phrase or name that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    pub outcome: Outcome,
    pub reason: String,
    pub source: Source,
    /// Where to listen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// For a failure, the stage to blame. `None` if that is unknown.
    pub stage: Option<Stage>,
}

/// Behind an alias, or serde would try to borrow it from the file.
type Name = &'static str;

/// There are few names, so each one that is read back is kept for good.
fn interned<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
    static NAMES: Mutex<BTreeSet<Name>> = Mutex::new(BTreeSet::new());
    let name = String::deserialize(deserializer)?;
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    Ok(name)
}

impl Check {
    pub fn new(name: &'static str, outcome: Outcome, reason: impl Into<String>) -> Self {
        Self { name, subject: None, outcome, reason: reason.into(), source: Source::Audio, span: None, stage: None }
    }

    pub(crate) fn pass(name: &'static str, reason: impl Into<String>) -> Self {
        Self::new(name, Outcome::Pass, reason)
    }

    pub(crate) fn fail(name: &'static str, reason: impl Into<String>) -> Self {
        Self::new(name, Outcome::Fail, reason)
    }

    pub(crate) fn inconclusive(name: &'static str, reason: impl Into<String>) -> Self {
        Self::new(name, Outcome::Inconclusive, reason)
    }

    pub(crate) fn not_observed(name: &'static str, reason: impl Into<String>) -> Self {
        Self::new(name, Outcome::NotObserved, reason)
    }

    pub(crate) fn skipped(name: &'static str, reason: impl Into<String>) -> Self {
        Self::new(name, Outcome::Skipped, reason)
    }

    pub(crate) fn no_speech(name: &'static str) -> Self {
        Self::not_observed(name, "the bot did not speak")
    }

    pub(crate) fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub fn from(self, source: Source) -> Self {
        Self { source, ..self }
    }

    pub fn at(self, span: Option<Span>) -> Self {
        Self { span, ..self }
    }

    /// Whether it passed. `None` unless it passed or failed.
    pub(crate) fn decided(&self) -> Option<bool> {
        matches!(self.outcome, Outcome::Pass | Outcome::Fail).then_some(self.outcome == Outcome::Pass)
    }

    /// `None` for a check that stays out of the gate.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.outcome {
            Outcome::Pass => Some(Verdict::Pass),
            Outcome::Fail => Some(Verdict::Fail),
            Outcome::Inconclusive | Outcome::NotObserved => Some(Verdict::Inconclusive),
            Outcome::Skipped => None,
        }
    }
}

impl Outcome {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Pass } else { Self::Fail }
    }
}
