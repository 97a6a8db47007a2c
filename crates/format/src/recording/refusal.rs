//! Why a telephone call never began. None of it is a verdict on the bot.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NotConnected {
    pub cause: Cause,
    /// The SIP status code, if there was a response.
    pub status: Option<u16>,
    pub reason: String,
}

impl NotConnected {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self { cause, status: None, reason: reason.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Busy,
    Unanswered,
    Declined,
    NotFound,
    Redirected,
    Unauthorized,
    NotRegistered,
    OfferRejected,
    ServerError,
    Unreachable,
}
