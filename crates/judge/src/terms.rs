//! What a case asks beyond its checks. Each call's result carries a copy, so that results can be judged without it.

use audio::Millis;
use format::case::{Case, KnownFailure};
use serde::{Deserialize, Serialize};

/// What a case asks of its calls together.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    pub min_pass_rate: Option<f64>,
    pub known_failure: Option<KnownFailure>,
    #[serde(rename = "latency_p95_ms")]
    pub latency_p95: Option<Millis>,
}

impl Terms {
    pub fn of(case: &Case) -> Self {
        Self {
            min_pass_rate: case.min_pass_rate,
            known_failure: case.known_failure.clone(),
            latency_p95: case.latency_p95,
        }
    }
}

/// The edition of the team's policy that a case was written for, and the one that it was judged by.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PolicyVersions {
    pub assumed: Option<String>,
    pub current: Option<String>,
}

impl PolicyVersions {
    pub fn is_stale(&self) -> bool {
        self.assumed.is_some() && self.current.is_some() && self.assumed != self.current
    }
}
