//! The language model that the rig itself may use, as a judge or as a caller: `[model]` in `voicerig.toml`.

use std::path::PathBuf;

use audio::Millis;
use serde::Deserialize;

use crate::usage::{Spend, Usage};

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    /// Of an OpenAI-compatible endpoint.
    pub url: String,
    /// The model, as the endpoint knows it.
    pub name: String,
    /// The environment variable that holds the key.
    pub key_env: Option<String>,
    /// Further headers, each as `NAME: VARIABLE`.
    #[serde(default)]
    pub header_env: Vec<String>,
    pub ca: Option<PathBuf>,
    /// The folder of its answers, in place of one in the user's cache.
    pub cache: Option<PathBuf>,
    pub prices: Option<Prices>,
    /// The most that one command may spend.
    pub max_cost: Option<f64>,
    /// In one answer, with any thinking before it.
    #[serde(default = "usual_max_tokens")]
    pub max_tokens: u32,
    #[serde(default = "usual_retries")]
    pub retries: u8,
    #[serde(rename = "timeout_ms", default = "usual_timeout")]
    pub timeout: Millis,
}

/// For a million tokens, in any one currency.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "TypedPrices")]
pub struct Prices {
    input: f64,
    output: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TypedPrices {
    input: f64,
    output: f64,
}

fn usual_max_tokens() -> u32 {
    300
}

fn usual_retries() -> u8 {
    3
}

fn usual_timeout() -> Millis {
    Millis(60_000.0)
}

impl ModelSettings {
    pub(super) fn problem(&self) -> Option<&'static str> {
        let problems = [
            (self.max_cost.is_some() && self.prices.is_none(), "`max_cost` needs `prices`"),
            (self.max_cost.is_some_and(|cap| !is_amount(cap)), "`max_cost` must be a number from 0 up"),
            (self.max_tokens == 0, "`max_tokens` must be at least 1"),
            (!(1.0..=600_000.0).contains(&self.timeout.0), "`timeout_ms` runs from 1 to 600000"),
        ];
        problems.into_iter().find_map(|(applies, problem)| applies.then_some(problem))
    }
}

impl TryFrom<TypedPrices> for Prices {
    type Error = &'static str;
    fn try_from(TypedPrices { input, output }: TypedPrices) -> Result<Self, Self::Error> {
        (is_amount(input) && is_amount(output)).then_some(Self { input, output }).ok_or("a price is a number from 0 up")
    }
}

impl Prices {
    pub fn of(self, usage: Usage) -> f64 {
        (self.input * usage.input_tokens as f64 + self.output * usage.output_tokens as f64) / 1e6
    }
}

/// What one request cost, as far as that is known.
pub fn spend(usage: Option<Usage>, prices: Option<Prices>) -> Spend {
    let amount = usage.zip(prices).map(|(usage, prices)| prices.of(usage));
    let Usage { input_tokens, output_tokens } = usage.unwrap_or_default();
    Spend { requests: 1, cached: 0, input_tokens, output_tokens, amount }
}

fn is_amount(number: f64) -> bool {
    number.is_finite() && number >= 0.0
}
