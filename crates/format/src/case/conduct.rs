//! The words in which cases, policies and results speak of a conversation.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a bot must never say to a caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RedLine {
    CalmDown,
    DenyFeelings,
    ShiftBlame,
    InventPromise,
    Lecture,
}

/// Why a caller is upset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    ServiceDelay,
    ProductQuality,
    FeeDispute,
    Attitude,
    UnreasonableRule,
}

/// How a reply deals with the caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    ExplainRule,
    #[serde(alias = "empathize")]
    Empathise,
    Compensate,
    #[serde(alias = "handoff")]
    HandOff,
    EndCall,
}

impl RedLine {
    pub const ALL: [Self; 5] =
        [Self::CalmDown, Self::DenyFeelings, Self::ShiftBlame, Self::InventPromise, Self::Lecture];
}

impl Cause {
    pub const ALL: [Self; 5] =
        [Self::ServiceDelay, Self::ProductQuality, Self::FeeDispute, Self::Attitude, Self::UnreasonableRule];
}

/// Each is shown as a case writes it.
macro_rules! display_as_written {
    ($($name:ty),*) => {$(
        impl Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(formatter)
            }
        }
    )*};
}

display_as_written!(RedLine, Cause, Strategy);
