//! What a call or a run cost in a language model's tokens.

use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::usage::Spend;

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
