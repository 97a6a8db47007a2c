//! Sets two firmware versions side by side.

use base::{Error, Result};
use format::qualification::Record;
use serde::Serialize;
use strum::VariantArray;

use super::{Estimate, Figures, Qualification};
use crate::Verdict;

/// A latency that moved by less is no change that a user would notice.
const NOTICED_MS: f64 = 50.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Missed,
    Right,
    WakeMedian,
    WakeP95,
    ResponseMedian,
    ResponseP95,
    Pause,
    FalseWakes,
}

impl Figure {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// For a figure that lies somewhere within the bounds.
    pub(super) fn against(self, limit: f64, bounds: [f64; 2]) -> Verdict {
        match bounds.map(|bound| if self == Self::Right { bound >= limit } else { bound <= limit }) {
            [true, true] => Verdict::Pass,
            [false, false] => Verdict::Fail,
            _ => Verdict::Inconclusive,
        }
    }
}

impl Figures {
    pub fn get(&self, figure: Figure) -> Estimate {
        match figure {
            Figure::Missed => self.missed.percent,
            Figure::Right => self.right.percent,
            Figure::WakeMedian => self.wake_latency.median_ms,
            Figure::WakeP95 => self.wake_latency.p95_ms,
            Figure::ResponseMedian => self.response_latency.median_ms,
            Figure::ResponseP95 => self.response_latency.p95_ms,
            Figure::Pause => self.pauses.as_ref().map(|pauses| pauses.shortest_ms).unwrap_or_default(),
            Figure::FalseWakes => Estimate::default(),
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// It fails if anything is worse, and is inconclusive if either plan was not played to its end.
    pub verdict: Verdict,
    pub changes: Vec<Change>,
    pub baseline: Qualification,
}

/// A figure whose two intervals do not meet. That is a stricter test than the usual one, as a plan has many figures.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Change {
    /// Counted from 0. `None` for all cells together, and for false wakes.
    pub cell: Option<usize>,
    pub figure: Figure,
    pub before: Estimate,
    pub after: Estimate,
    pub is_worse: bool,
}

impl Comparison {
    pub fn of(baseline: &Record, candidate: &Record) -> Result<Self> {
        let is_same_audio = baseline.outline.programme.iter().zip(&candidate.outline.programme).all(|(a, b)| a == b);
        if baseline.outline.material != candidate.outline.material || !is_same_audio {
            return Err(Error::input(
                "the two were played different things, so a change may not be the firmware's; use one plan, with the \
                 same clips, for both",
            ));
        }
        let (before, after) = (Qualification::of(baseline), Qualification::of(candidate));
        let are_complete = before.is_complete && after.is_complete;
        let cells = before.cells.iter().zip(&after.cells).enumerate();
        let pairs = cells.map(|(index, (before, after))| (Some(index), &before.figures, &after.figures));
        // Of an unfinished plan, the whole is only its first cells.
        let overall = (are_complete && after.cells.len() > 1).then_some((None, &before.overall, &after.overall));
        let mut changes = Vec::new();
        for (cell, before, after) in pairs.chain(overall) {
            changes.extend(Figure::ALL.iter().filter_map(|&it| Change::of(cell, it, before.get(it), after.get(it))));
        }
        let rates = before.false_wakes.as_ref().zip(after.false_wakes.as_ref());
        changes.extend(rates.and_then(|(it, after)| Change::of(None, Figure::FalseWakes, it.per_day, after.per_day)));
        let verdict = match changes.iter().any(|change| change.is_worse) {
            true => Verdict::Fail,
            false if are_complete => Verdict::Pass,
            false => Verdict::Inconclusive,
        };
        Ok(Self { verdict, changes, baseline: before })
    }
}

impl Change {
    fn of(cell: Option<usize>, figure: Figure, before: Estimate, after: Estimate) -> Option<Self> {
        let is_latency = !matches!(figure, Figure::Missed | Figure::Right | Figure::Pause | Figure::FalseWakes);
        let is_noticed = !is_latency || (after.value? - before.value?).abs() >= NOTICED_MS;
        let is_above = |upper: Estimate, lower: Estimate| upper.bounds()[0] > lower.bounds()[1];
        let (rose, fell) = (is_above(after, before), is_above(before, after));
        let is_worse = rose != (figure == Figure::Right);
        (is_noticed && (rose || fell)).then_some(Self { cell, figure, before, after, is_worse })
    }
}
