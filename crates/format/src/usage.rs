//! What the requests to a language model cost.

use std::ops::Add;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The tokens that one request took.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Usage {
    /// From an answer's `usage`, under either pair of names that APIs use.
    pub fn of(answer: &Value) -> Option<Self> {
        let count = |names: [&str; 2]| names.into_iter().find_map(|name| answer["usage"][name].as_u64());
        Some(Self {
            input_tokens: count(["prompt_tokens", "input_tokens"])?,
            output_tokens: count(["completion_tokens", "output_tokens"])?,
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Spend {
    pub requests: u64,
    /// Answers that came from the cache, and cost nothing.
    pub cached: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// In the currency of the prices. `None` without prices, or if an answer did not tell its usage.
    pub amount: Option<f64>,
}

impl Add for Spend {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            requests: self.requests + other.requests,
            cached: self.cached + other.cached,
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            amount: self.amount.zip(other.amount).map(|(first, second)| first + second),
        }
    }
}
