//! A run in a few figures, to be set beside others.

use std::collections::BTreeMap;

use audio::{Millis, Percentiles};
use chrono::{DateTime, Utc};
use serde::Serialize;
use strum::VariantArray;

use super::compare::{Metric, PacedLine};
use super::{Results, Share, Standing, Verdict};

#[derive(Debug, Serialize)]
pub struct RunFigures {
    pub run: String,
    pub started: DateTime<Utc>,
    pub target: String,
    pub bot_version: Option<String>,
    pub verdict: Verdict,
    /// Equal for runs of the same cases.
    pub suite: String,
    /// Of the default checks that judged it.
    pub checks_edition: Option<usize>,
    #[serde(skip)]
    pub paced_line: Option<PacedLine>,
    /// What was added to its waits, to set them beside those of runs whose frames left once they had been spoken.
    pub retimed_by_ms: Option<Millis>,
    pub cases_passed: Share,
    pub flaky_cases: usize,
    /// The calls that crossed one.
    pub red_lines: usize,
    pub latency: Option<Percentiles>,
    /// Those that the run measured, by name.
    pub metrics: BTreeMap<&'static str, f64>,
    /// A known failure counts as a failure here.
    pub cases: BTreeMap<String, Verdict>,
}

impl RunFigures {
    pub fn of(run: String, started: DateTime<Utc>, suite: String, results: &Results) -> Self {
        let measured = |metric: Metric| {
            let readings = results.calls.iter().flat_map(|call| metric.read(call));
            let (amount, base) =
                readings.fold((0.0, 0.0), |sum, reading| (sum.0 + reading.amount, sum.1 + reading.base));
            (base > 0.0).then(|| (metric.name(), amount / base))
        };
        Self {
            run,
            started,
            target: results.target.clone(),
            bot_version: results.origin.as_ref().and_then(|origin| origin.bot_version.clone()),
            verdict: results.verdict,
            suite,
            checks_edition: results.checks_edition(),
            paced_line: PacedLine::of(results),
            retimed_by_ms: None,
            cases_passed: results.cases_passed(),
            flaky_cases: results.cases.iter().filter(|case| case.standing == Standing::Flaky).count(),
            red_lines: results.calls.iter().filter(|call| call.crosses_red_line()).count(),
            latency: results.summary.latency,
            metrics: Metric::VARIANTS.iter().copied().filter_map(measured).collect(),
            cases: results.cases.iter().map(|case| (case.case.clone(), case.true_verdict())).collect(),
        }
    }
}
