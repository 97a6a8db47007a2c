//! What is compared, and what one call shows of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use format::case::Intensity;
use format::telemetry::Stage;
use serde::{Deserialize, Serialize};

use crate::checks::definition::{Bucket, Tally};
use crate::{CallResult, Check, Share, TurnResult, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// Of calls. The next four are of checks.
    #[strum(to_string = "calls passed")]
    PassRate,
    #[strum(to_string = "intent checks")]
    Intent,
    #[strum(to_string = "tool checks")]
    Tool,
    #[strum(to_string = "parameter checks")]
    Parameter,
    #[strum(to_string = "confirmation checks")]
    Confirmation,
    /// Of the bot's recogniser: in words for English, in characters for Mandarin.
    #[strum(to_string = "error rate")]
    ErrorRate,
    /// The mean wait.
    #[strum(to_string = "mean latency")]
    Latency,
    /// Of the apologies.
    #[strum(to_string = "apology pitch spread")]
    PitchSpread,
}

/// An amount out of a base: errors out of words, or a wait out of one turn.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    /// From 1, and 0 for the call as a whole.
    pub turn: usize,
    pub amount: f64,
    pub base: f64,
}

impl Metric {
    pub fn name(self) -> &'static str {
        match self {
            Self::PassRate => "pass_rate",
            Self::Intent => "intent",
            Self::Tool => "tool",
            Self::Parameter => "parameter",
            Self::Confirmation => "confirmation",
            Self::ErrorRate => "error_rate",
            Self::Latency => "latency",
            Self::PitchSpread => "pitch_spread",
        }
    }

    pub(crate) fn rises_when_worse(self) -> bool {
        matches!(self, Self::ErrorRate | Self::Latency)
    }

    /// Whether it depends on what a case expects, and not only on what the bot did.
    pub(crate) fn is_judged(self) -> bool {
        !matches!(self, Self::ErrorRate | Self::Latency | Self::PitchSpread)
    }

    /// The stage that it measures, where that is one alone.
    pub fn stage(self) -> Option<Stage> {
        match self {
            Self::ErrorRate => Some(Stage::Asr),
            Self::PitchSpread => Some(Stage::Tts),
            _ => None,
        }
    }

    pub fn show(self, value: f64) -> String {
        match self {
            Self::Latency => format!("{:.0} ms", value.round() + 0.0),
            Self::PitchSpread => format!("{value:.1} st"),
            _ => format!("{:.1}%", 100.0 * value),
        }
    }

    /// A difference, with its sign and no unit.
    pub fn show_step(self, step: f64) -> String {
        match self {
            Self::Latency => format!("{:+.0}", step.round() + 0.0),
            Self::PitchSpread => format!("{:+.1}", (10.0 * step).round() / 10.0 + 0.0),
            _ => format!("{:+.1}", (1000.0 * step).round() / 10.0 + 0.0),
        }
    }

    pub fn read(self, call: &CallResult) -> Vec<Reading> {
        let of_turns = |read: &dyn Fn(&TurnResult) -> Option<(f64, f64)>| {
            let readings = (1..).zip(&call.turns).filter_map(|(turn, result)| Some((turn, read(result)?)));
            let readings = readings.map(|(turn, (amount, base))| Reading { turn, amount, base });
            readings.filter(|reading| reading.base > 0.0 && reading.amount.is_finite()).collect()
        };
        let of_checks = |tally: Tally| {
            let read = |(turn, checks): (usize, &[Check])| {
                let counted = checks.iter().filter(|check| check.counts_towards(tally));
                let passes: Share = counted.filter_map(Check::decided).collect();
                Reading { turn, amount: passes.count as f64, base: passes.of as f64 }
            };
            call.checks_by_turn().map(read).filter(|reading| reading.base > 0.0).collect()
        };
        match self {
            Self::PassRate => reading_of(Some(call.verdict)),
            Self::Intent => of_checks(Tally::Intent),
            Self::Tool => of_checks(Tally::Tool),
            Self::Parameter => of_checks(Tally::Parameter),
            Self::Confirmation => of_checks(Tally::Confirmation),
            Self::ErrorRate => {
                of_turns(&|turn| turn.mishearings.as_ref().map(|found| (found.errors as f64, found.length as f64)))
            }
            Self::Latency => of_turns(&|turn| Some((turn.latency_ms?.0, 1.0))),
            Self::PitchSpread => {
                of_turns(&|turn| Some((f64::from(turn.apology.as_ref()?.prosody.pitch_spread_st?.0), 1.0)))
            }
        }
    }
}

impl Bucket {
    /// `None` if the call has no check in the bucket.
    pub fn verdict(self, call: &CallResult) -> Option<Verdict> {
        match self {
            Self::OrdinaryCalls => call.intensity.is_none_or(|own| own == Intensity::Calm).then_some(call.verdict),
            _ => {
                let checks = call.all_checks().filter(|check| check.definition().is_some_and(|it| it.group == self));
                checks.filter_map(Check::verdict).max()
            }
        }
    }

    pub fn read(self, call: &CallResult) -> Vec<Reading> {
        reading_of(self.verdict(call))
    }
}

fn reading_of(verdict: Option<Verdict>) -> Vec<Reading> {
    let decided = verdict.filter(|&verdict| verdict != Verdict::Inconclusive);
    Vec::from_iter(decided.map(|verdict| Reading { turn: 0, amount: f64::from(verdict == Verdict::Pass), base: 1.0 }))
}

/// The slices that a call is in, as what each is cut by and its name.
pub(crate) fn slices_of(call: &CallResult) -> Vec<(&'static str, String)> {
    let labels = [
        ("slice", call.slice.clone()),
        ("intensity", call.intensity.map(|intensity| intensity.to_string())),
        ("language", call.language.map(|language| language.to_string())),
    ];
    labels.into_iter().filter_map(|(by, name)| Some((by, name?))).collect()
}

/// The slices that these calls make, each with the positions of its members. Those that the cases name come first.
pub fn slices<'a>(calls: impl Iterator<Item = &'a CallResult>) -> Vec<(&'static str, String, Vec<usize>)> {
    let mut members: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, call) in calls.enumerate() {
        for (by, name) in slices_of(call) {
            members.entry((Reverse(by), name)).or_default().push(index);
        }
    }
    members.into_iter().map(|((Reverse(by), name), members)| (by, name, members)).collect()
}
