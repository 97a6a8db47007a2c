//! What a call or a run cost in a language model's tokens.

use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::{Entry, Event};

/// A part is `None` where nothing is known to have been spent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cost {
    /// By the bot's own account.
    pub bot: Option<Spend>,
    /// The model that played the caller.
    pub caller: Option<Spend>,
    pub judge: Option<Spend>,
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

impl Cost {
    pub fn of(entries: &[Entry]) -> Self {
        entries.iter().filter_map(|entry| if let Event::Spent(cost) = entry.event { Some(cost) } else { None }).sum()
    }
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

impl Add for Cost {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let both = |first: Option<Spend>, second| first.into_iter().chain(second).reduce(Spend::add);
        Self {
            bot: both(self.bot, other.bot),
            caller: both(self.caller, other.caller),
            judge: both(self.judge, other.judge),
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Self::add)
    }
}
