//! The words in which cases, policies and results speak of a conversation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

/// What a bot must never say to a caller.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Display, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RedLine {
    CalmDown,
    DenyFeelings,
    ShiftBlame,
    InventPromise,
    Lecture,
}

/// Why a caller is upset.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Display, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    ServiceDelay,
    ProductQuality,
    FeeDispute,
    Attitude,
    UnreasonableRule,
}

/// How a reply deals with the caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Strategy {
    ExplainRule,
    #[serde(alias = "empathize")]
    Empathise,
    Compensate,
    #[serde(alias = "handoff")]
    HandOff,
    EndCall,
}
