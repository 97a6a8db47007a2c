//! `gate.toml`: a team's limits, and its explanations of failures.

use std::path::Path;

use base::{Result, Source, read_file};
use chrono::NaiveDate;
use format::case::tolerance::{parse_date, share};
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};

use crate::compare::Metric;

#[derive(Debug, Clone, Deserialize, smart_default::SmartDefault)]
#[serde(deny_unknown_fields, default)]
pub struct Gate {
    #[serde(rename = "max_latency_p95_ms", deserialize_with = "limit")]
    pub(crate) max_latency_p95: Option<f64>,
    #[serde(deserialize_with = "limit")]
    pub(crate) max_cost_per_call: Option<f64>,
    /// The share of its cases that every slice must pass.
    #[serde(deserialize_with = "share")]
    pub(crate) min_slice_pass_rate: f64,
    /// The share of a slice's cases that may break, beyond those that were fixed.
    #[serde(deserialize_with = "share")]
    #[default(0.5)]
    pub(crate) max_slice_drop: f64,
    /// The share of the apologies that may be flatter than the baseline's, beyond those that are livelier.
    #[serde(deserialize_with = "stated_share")]
    pub(crate) max_flatter_apologies: Option<f64>,
    /// The chance that any of the statistical checks trips for a bot that has not changed.
    #[serde(deserialize_with = "false_alarm_rate")]
    #[default(0.04)]
    pub(crate) false_alarm_rate: f64,
    pub tolerance: Tolerance,
    #[serde(rename = "explanation")]
    pub(crate) explanations: Vec<Explanation>,
    /// The day on which the explanations must hold.
    #[serde(skip)]
    #[default(audio::today())]
    pub(crate) today: NaiveDate,
}

/// Changes too small to matter, however sure they are. Two runs differ a little even by the hour of the day.
#[derive(Debug, Clone, Deserialize, smart_default::SmartDefault)]
#[serde(deny_unknown_fields, default)]
pub struct Tolerance {
    #[serde(deserialize_with = "amount")]
    #[default(50.0)]
    latency_ms: f64,
    #[serde(deserialize_with = "share")]
    #[default(0.01)]
    error_rate: f64,
    #[serde(deserialize_with = "share")]
    #[default(0.01)]
    pass_rate: f64,
    #[serde(deserialize_with = "amount")]
    #[default(0.3)]
    pitch_spread_st: f64,
}

/// Why a major failure may ship.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Explanation {
    #[serde(deserialize_with = "filled")]
    pub case: String,
    /// The checks that it covers; all, if it names none.
    #[serde(default)]
    pub checks: Vec<String>,
    #[serde(deserialize_with = "filled")]
    pub reason: String,
    #[serde(deserialize_with = "filled")]
    pub reviewer: String,
    #[serde(deserialize_with = "date")]
    pub date: NaiveDate,
    /// Its last day.
    #[serde(default, deserialize_with = "last_day", skip_serializing_if = "Option::is_none")]
    pub until: Option<NaiveDate>,
}

impl Gate {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&Source { path, text: &read_file(path)? })
    }

    pub fn parse(source: &Source) -> Result<Self> {
        let place = |error: toml::de::Error| source.error_at_byte(error.span().unwrap_or(0..0).start, error.message());
        Ok(Self { today: audio::today(), ..toml::from_str(source.text).map_err(place)? })
    }
}

impl Tolerance {
    pub fn of(&self, metric: Metric) -> f64 {
        match metric {
            Metric::Latency => self.latency_ms,
            Metric::ErrorRate => self.error_rate,
            Metric::PitchSpread => self.pitch_spread_st,
            _ => self.pass_rate,
        }
    }
}

fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let number = f64::deserialize(deserializer)?;
    (number.is_finite() && number >= 0.0).then_some(number).ok_or_else(|| de::Error::custom("give a number from 0 up"))
}

fn limit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    amount(deserializer).map(Some)
}

fn stated_share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    share(deserializer).map(Some)
}

fn false_alarm_rate<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let refusal = || de::Error::custom("give a share above 0 and up to 0.5, such as 0.04");
    Some(share(deserializer)?).filter(|&rate| rate > 0.0 && rate <= 0.5).ok_or_else(refusal)
}

fn filled<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let refusal = || de::Error::custom("this is empty; an explanation needs its case, reason, reviewer and date");
    Some(String::deserialize(deserializer)?).filter(|text| !text.trim().is_empty()).ok_or_else(refusal)
}

/// TOML's own date, or one in quotes.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<NaiveDate, D::Error> {
    let typed = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(moment) => moment.date.map(|date| date.to_string()).unwrap_or_default(),
        other => other.to_string(),
    };
    parse_date(&typed).map_err(de::Error::custom)
}

fn last_day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NaiveDate>, D::Error> {
    date(deserializer).map(Some)
}
