//! What the table of checks holds about each.

use std::fmt;
use std::fmt::Display;

use format::case::{Case, ConversationExpect, DefaultCheck, Expect, ValueType};
use format::recording::TargetInfo;
use format::target::Observable;
use format::telemetry::Stage;
use language::Language;
use serde::{Deserialize, Serialize};

use super::view::{CallView, TurnView};
use crate::{Check, Outcome};

pub struct Definition {
    /// As a case writes it.
    pub name: &'static str,
    pub group: Bucket,
    /// For the report, in English and in Mandarin.
    pub titles: [&'static str; 2],
    /// When it passes, for the manual and the schema.
    pub summary: &'static str,
    pub(crate) applies: Applies,
    pub(crate) need: Need,
    pub(crate) knowledge: Option<Knowledge>,
    /// It rests on the rig's transcript, though neither its `trace` nor its `knowledge` shows that.
    pub(crate) is_transcribed: bool,
    pub(crate) run: Run,
    pub(crate) trace: Trace,
    pub(crate) tallies: &'static [Tally],
    pub(crate) value: Option<ValueType>,
}

/// The group in which a comparison counts a check.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Bucket {
    Recognition,
    Wording,
    #[strum(to_string = "red lines")]
    RedLines,
    Actions,
    Timing,
    /// Every check of the calls in which nobody is angry.
    #[strum(to_string = "ordinary calls")]
    OrdinaryCalls,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Applies {
    WhenExpected,
    Automatically,
    /// Unless a case or target ignores it. A new one takes a new `edition`, so that older baselines are not held to it.
    ByDefault {
        name: DefaultCheck,
        edition: usize,
    },
}

/// What the target must give. Each function says whether a case asks for it, so that skips are known before dialling.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    Nothing,
    Audio(fn(&Expect) -> bool),
    Shown(Observable, fn(&Expect) -> bool),
    ToolsOfCase(fn(&Case, &TargetInfo) -> bool),
    /// A caller who reacts to the bot.
    Reaction(fn(&ConversationExpect) -> bool),
    /// The need in words, and the parts of the check that are skipped without it.
    Other(&'static str, fn(&Expect, &TargetInfo) -> Vec<Check>),
}

/// The part of a language's profile without which a check is skipped.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Knowledge {
    Meaning,
    Apologies,
    TurnWords,
    Numbers,
}

impl Knowledge {
    /// Why the check is skipped in this language, if it is.
    pub(crate) fn lack(self, language: Language) -> Option<String> {
        let (profile, name) = (language.profile(), language.name());
        let (is_known, what) = match self {
            Self::Meaning => (profile.reading.is_some(), "read the meaning of"),
            Self::Apologies => (profile.apologies.is_some(), "find an apology in"),
            Self::TurnWords => (profile.knows_turn_words(), "tell a holding phrase or a transfer in"),
            Self::Numbers => (profile.knows_numbers(), "read numbers in"),
        };
        (!is_known).then(|| format!("the rig cannot {what} {name}"))
    }
}

/// Several checks may share a function. Each takes the results that bear its name.
#[derive(Clone, Copy)]
pub(crate) enum Run {
    Turn(fn(&TurnView) -> Vec<Check>),
    Call(fn(&CallView) -> Vec<Check>),
    /// By code that sees more than one call, or none.
    Elsewhere,
}

/// How a failure is traced to a stage. `crate::stage` has the rule for each.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trace {
    Unknown,
    Stage(Stage),
    Endpointing,
    Hearing,
    Understanding,
    State,
    /// The choice of a tool or a question.
    Decision,
    Manner,
    /// Something that the bot should have done in the world.
    Action,
    ReportedError,
    Silence,
    Wait,
    /// A phrase that the reply should state.
    Affirmed,
    /// A value that it should repeat, in a denial too.
    Repeated,
    Forbidden,
    RedLine,
    Apology,
}

/// A figure that a check counts towards.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tally {
    /// No pass rate and no explanation makes up for its failure.
    RedLine,
    /// The response scorecard.
    Response,
    /// The scorecard of tools and permissions.
    ToolUse,
    /// The memory scorecard's state accuracy.
    State,
    /// What the bot knew and did, which decides whether the task was done.
    Substance,
    /// While it is skipped, the task is not taken for done on the bot's word.
    Action,
    // The comparison's metrics of these names.
    Intent,
    Tool,
    Parameter,
    Confirmation,
}

impl Definition {
    pub(super) const fn new(
        name: &'static str,
        group: Bucket,
        titles: [&'static str; 2],
        summary: &'static str,
    ) -> Self {
        let (applies, need, run, trace) = (Applies::WhenExpected, Need::Nothing, Run::Elsewhere, Trace::Unknown);
        Self {
            name,
            group,
            titles,
            summary,
            applies,
            need,
            knowledge: None,
            is_transcribed: false,
            run,
            trace,
            tallies: &[],
            value: None,
        }
    }

    pub(super) const fn on_turns(self, check: fn(&TurnView) -> Vec<Check>) -> Self {
        Self { run: Run::Turn(check), ..self }
    }

    pub(super) const fn on_calls(self, check: fn(&CallView) -> Vec<Check>) -> Self {
        Self { run: Run::Call(check), ..self }
    }

    pub(super) const fn automatic(self) -> Self {
        Self { applies: Applies::Automatically, ..self }
    }

    pub(super) const fn by_default(self, name: DefaultCheck, edition: usize) -> Self {
        Self { applies: Applies::ByDefault { name, edition }, ..self }
    }

    pub(super) const fn needs(self, need: Need) -> Self {
        Self { need, ..self }
    }

    pub(super) const fn knowing(self, knowledge: Knowledge) -> Self {
        Self { knowledge: Some(knowledge), ..self }
    }

    pub(super) const fn transcribed(self) -> Self {
        Self { is_transcribed: true, ..self }
    }

    pub(super) const fn traced(self, trace: Trace) -> Self {
        Self { trace, ..self }
    }

    pub(super) const fn counted(self, tallies: &'static [Tally]) -> Self {
        Self { tallies, ..self }
    }

    /// Gives it a field of its name under a turn's `expect`, which `Expect::declared` reads.
    pub(super) const fn takes(self, value: ValueType) -> Self {
        Self { value: Some(value), ..self }
    }
}

impl Check {
    pub fn is(&self, definition: &Definition) -> bool {
        self.name == definition.name
    }

    pub fn fails(&self, definition: &Definition) -> bool {
        self.is(definition) && self.outcome == Outcome::Fail
    }
}

impl Display for Need {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Nothing => "",
            Self::Audio(_) => "audio",
            Self::Shown(..) | Self::ToolsOfCase(_) => "telemetry",
            Self::Reaction(_) => "a reacting caller",
            Self::Other(words, _) => words,
        })
    }
}
