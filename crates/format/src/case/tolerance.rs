//! How a case is judged over its repeats.

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};

/// A case that is allowed to fail for now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KnownFailure {
    /// The last day on which it may fail, such as 2027-03-31.
    #[serde(deserialize_with = "date")]
    pub until: NaiveDate,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

pub fn parse_date(typed: &str) -> Result<NaiveDate, String> {
    // A year of two digits would be read as one of the first century.
    let date = typed.trim().parse().ok().filter(|_| typed.trim().find('-') == Some(4));
    date.ok_or_else(|| format!("`{typed}` is not a date; write year, month and day, such as 2027-03-31"))
}

pub fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<NaiveDate, D::Error> {
    parse_date(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// A number from 0 to 1, or a percentage with its sign.
pub fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let typed = super::values::as_text(deserializer)?;
    let number = match typed.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
        None => typed.trim().parse(),
    };
    let refusal = || de::Error::custom(format!("`{typed}` is not a share; write one from 0 to 1, such as 0.8, or 80%"));
    number.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or_else(refusal)
}

pub fn pass_rate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    match share(deserializer)? {
        0.0 => Err(de::Error::custom("with a pass rate of 0 the case could never fail; mark it a `known_failure`")),
        rate => Ok(Some(rate)),
    }
}
