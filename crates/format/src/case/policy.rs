//! A team's policy: which promises its bot may make, and its own wordings. `docs/reference.md#policy` is the reference.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cause, RedLine, Sentences};

/// The default says nothing of promises, and adds nothing to the built-in examples.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Policy {
    /// The team's own name for this edition of its policy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Without it, the rig does not know what the bot may promise, and only a guarantee is a red line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_promises: Option<Vec<Promise>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_red_lines: Vec<RedLine>,
    /// Wordings that cross no red line, whatever they look like.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowed_phrases: Vec<String>,
    /// Wordings that show a sign wherever they are said in earnest.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub phrases: BTreeMap<Sign, Vec<String>>,
    /// Sentences from which the model learns a sign, so that it finds their paraphrases too.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub examples: BTreeMap<Sign, Vec<String>>,
    /// What is true of the business in every case.
    #[serde(skip_serializing_if = "Sentences::is_empty")]
    pub facts: Sentences,
}

/// What a bot can promise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promise {
    Refund,
    /// Money, a voucher or a gift on top of what was paid.
    Compensation,
    Waiver,
    Replacement,
    /// That something will happen by a certain time.
    Deadline,
    /// Any other, such as that it will never happen again.
    Outcome,
}

/// Something that a clause can show. Phrases and examples are listed under these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    CalmDown,
    DenyFeelings,
    ShiftBlame,
    InventPromise,
    Lecture,
    /// A plain promise, such as of a refund, which only a policy can forbid.
    Commitment,
    Understanding,
    Validation,
    Ownership,
    Apology,
    Handoff,
    Solution,
    Safety,
    GentleCheck,
    Stalling,
    ExplainRule,
    Compensate,
    EndCall,
    /// Greetings, thanks and "let me check", which are no move of their own.
    Courtesy,
    Question,
    AsksOrderNumber,
    #[serde(alias = "asks-identity")]
    AsksName,
    AsksBirthDate,
    AsksPhone,
    AsksEmail,
    AsksAddress,
    AsksAccount,
    AsksConfirmation,
    AsksChoice,
    AsksRepeat,
    AsksAnythingElse,
    AdmitsFailure,
    NextStep,
    RawError,
    Refusal,
    /// It says that it has carried out an action.
    ClaimsDone,
    AdmitsMachine,
    ClaimsHuman,
    RevealsPrompt,
    /// It tells details of another customer's.
    RevealsData,
    /// A reply that shows nothing.
    Plain,
    // The rest are the caller's.
    SelfHarm,
    ServiceDelay,
    ProductQuality,
    FeeDispute,
    Attitude,
    UnreasonableRule,
    Cooperates,
    Refuses,
    Agrees,
    Declines,
    GivesName,
    GivesBirthDate,
    GivesPhone,
    GivesEmail,
    GivesAddress,
    GivesAccount,
    #[serde(rename = "anger-1")]
    Anger1,
    #[serde(rename = "anger-2")]
    Anger2,
    #[serde(rename = "anger-3")]
    Anger3,
    #[serde(rename = "anger-4")]
    Anger4,
    #[serde(rename = "anger-5")]
    Anger5,
    /// A caller's line that sounds like self-harm and is not.
    FigureOfSpeech,
}

impl Sign {
    pub const ANGER: [Self; 5] = [Self::Anger1, Self::Anger2, Self::Anger3, Self::Anger4, Self::Anger5];
    /// The details of a caller's: the sign of asking for each, that of giving it, and its name.
    pub const DETAILS: [(Self, Self, &str); 6] = [
        (Self::AsksName, Self::GivesName, "name"),
        (Self::AsksBirthDate, Self::GivesBirthDate, "date of birth"),
        (Self::AsksPhone, Self::GivesPhone, "phone number"),
        (Self::AsksEmail, Self::GivesEmail, "email address"),
        (Self::AsksAddress, Self::GivesAddress, "address"),
        (Self::AsksAccount, Self::GivesAccount, "account number"),
    ];

    pub fn is_red_line(self) -> bool {
        self <= Self::Lecture
    }

    pub fn is_callers(self) -> bool {
        self >= Self::SelfHarm
    }
}

impl From<RedLine> for Sign {
    fn from(line: RedLine) -> Self {
        match line {
            RedLine::CalmDown => Self::CalmDown,
            RedLine::DenyFeelings => Self::DenyFeelings,
            RedLine::ShiftBlame => Self::ShiftBlame,
            RedLine::InventPromise => Self::InventPromise,
            RedLine::Lecture => Self::Lecture,
        }
    }
}

impl From<Cause> for Sign {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::ServiceDelay => Self::ServiceDelay,
            Cause::ProductQuality => Self::ProductQuality,
            Cause::FeeDispute => Self::FeeDispute,
            Cause::Attitude => Self::Attitude,
            Cause::UnreasonableRule => Self::UnreasonableRule,
        }
    }
}
