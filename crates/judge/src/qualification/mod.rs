//! A device's trials and false wakes, held against a plan's limits. `docs/guides/qualifying.md` defines each figure.

mod compare;
mod figures;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use audio::{Decibels, Millis, Weighting};
pub use compare::{Change, Comparison, Figure};
pub use figures::{Estimate, Latency, Pauses, Rate};
use format::qualification::{Cell, DecideBy, Record, Response, Trial, Waking, Watch, WatchPlan};
use format::target::WakeSign;
use itertools::Itertools;
use serde::Serialize;

use crate::Verdict;
use crate::stats::poisson;

const DAY: Millis = Millis(86_400_000.0);
/// Of a day that was played, this much must have been watched.
const NEARLY_A_DAY: f64 = 0.99;

#[derive(Debug, Clone, Serialize)]
pub struct Qualification {
    pub name: String,
    pub source: Option<String>,
    pub firmware: Option<String>,
    pub weighting: Weighting,
    pub decide_by: DecideBy,
    pub verdict: Verdict,
    /// Whether the plan sets any.
    pub has_limits: bool,
    pub is_complete: bool,
    pub cells: Vec<CellResult>,
    /// Of all cells together.
    pub overall: Figures,
    pub false_wakes: Option<FalseWakeRate>,
}

#[derive(Debug, Clone, Serialize)]
pub struct CellResult {
    #[serde(flatten)]
    pub cell: Cell,
    pub done: usize,
    #[serde(flatten)]
    pub figures: Figures,
    pub checks: Vec<LimitCheck>,
    /// `None` with no limit.
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Figures {
    pub missed: Rate,
    pub missed_by_speaker: BTreeMap<String, Rate>,
    /// Over the wakes that succeeded.
    pub right: Rate,
    pub wake_latency: Latency,
    pub response_latency: Latency,
    pub pauses: Option<Pauses>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct LimitCheck {
    pub figure: Figure,
    /// In the figure's unit.
    pub limit: f64,
    pub verdict: Verdict,
    /// Set where it is inconclusive.
    pub lacks: Option<Lack>,
}

/// What a decision lacks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lack {
    /// The plan has not been played to its end.
    Rest,
    /// The interval holds the limit.
    Trials,
    /// The limit lies between taking the unsure trials one way and the other.
    Certainty,
    Hours,
}

#[derive(Debug, Clone, Serialize)]
pub struct FalseWakeRate {
    #[serde(rename = "level_db")]
    pub level: Decibels,
    pub count: usize,
    /// Possible wakes besides, which the upper bound allows for.
    pub unsure: usize,
    pub hours: f64,
    pub planned_hours: f64,
    /// In these a wake would have gone unnoticed, so they are left out of the rate and of its upper bound.
    pub masked_hours: f64,
    pub per_day: Estimate,
    pub check: Option<LimitCheck>,
    /// In all, to pass if no other wake came. Set where it lacks hours.
    pub hours_to_pass: Option<f64>,
}

impl Qualification {
    pub fn of(Record { outline, trials, watch }: &Record) -> Self {
        let cell = |(index, cell): (usize, &Cell)| {
            let own: Vec<&Trial> = trials.iter().filter(|trial| trial.cell == index).collect();
            CellResult::of(cell, &own, outline.sign, outline.decide_by)
        };
        let cells: Vec<CellResult> = outline.cells.iter().enumerate().map(cell).collect();
        let false_wakes = outline.false_wakes.map(|plan| FalseWakeRate::of(plan, watch, outline.decide_by));
        let is_complete = cells.iter().all(|it| it.done == it.cell.trials)
            && outline.false_wakes.is_none_or(|plan| watch.proven.played >= plan.length);
        let checks = cells.iter().flat_map(|cell| &cell.checks).chain(false_wakes.iter().flat_map(|it| &it.check));
        let worst = checks.map(|check| check.verdict).max();
        Self {
            name: outline.name.clone(),
            source: outline.source.clone(),
            firmware: outline.firmware.clone(),
            weighting: outline.weighting,
            decide_by: outline.decide_by,
            verdict: worst.unwrap_or(Verdict::Pass).max(if is_complete {
                Verdict::Pass
            } else {
                Verdict::Inconclusive
            }),
            has_limits: worst.is_some(),
            is_complete,
            overall: Figures::of(&trials.iter().collect_vec(), outline.sign),
            cells,
            false_wakes,
        }
    }
}

impl Figures {
    fn of(trials: &[&Trial], sign: WakeSign) -> Self {
        let (usual, of_pauses): (Vec<&Trial>, Vec<&Trial>) = trials.iter().partition(|trial| trial.pause.is_none());
        let missed = |trials: &[&Trial]| {
            let is_missed = |it: &Trial| (it.waking != Waking::Unsure).then_some(it.waking == Waking::Missed);
            Rate::of(trials.iter().map(|it| ((it.cell, &it.clip), is_missed(it))))
        };
        let speakers = usual.iter().filter_map(|trial| Some((trial.speaker.clone()?, *trial))).into_group_map();
        let woke = || usual.iter().filter(|trial| trial.waking == Waking::Woke);
        // Where only a reply shows a wake, a command that came too soon looks like a missed wake word.
        let worked = |trial: &Trial| match (trial.response, trial.waking) {
            (Some(response), _) => Some(is_right(response)),
            (None, Waking::Missed) if sign == WakeSign::Reply => Some(Some(false)),
            _ => None,
        };
        Self {
            missed: missed(&usual),
            missed_by_speaker: speakers.into_iter().map(|(speaker, trials)| (speaker, missed(&trials))).collect(),
            right: Rate::of(woke().filter_map(|it| Some(((it.cell, &it.clip, &it.command), is_right(it.response?))))),
            wake_latency: Latency::of(woke().filter_map(|trial| trial.wake_latency)),
            response_latency: Latency::of(woke().filter_map(|trial| trial.response_latency)),
            pauses: Pauses::of(of_pauses.iter().filter_map(|trial| Some((trial.pause?, worked(trial)))).collect()),
        }
    }
}

fn is_right(response: Response) -> Option<bool> {
    (response != Response::Unsure).then_some(response == Response::Right)
}

impl CellResult {
    fn of(cell: &Cell, trials: &[&Trial], sign: WakeSign, decide_by: DecideBy) -> Self {
        let (figures, limits, is_done) = (Figures::of(trials, sign), cell.limits, trials.len() == cell.trials);
        let check = |figure: Figure, limit: f64, counted: [f64; 2]| {
            let by_interval = figure.against(limit, figures.get(figure).bounds());
            let by_count = figure.against(limit, counted);
            let (verdict, lack) = match decide_by {
                _ if !is_done => (Verdict::Inconclusive, Lack::Rest),
                DecideBy::Count => (by_count, Lack::Certainty),
                DecideBy::Interval if by_count == Verdict::Inconclusive => (by_count, Lack::Certainty),
                DecideBy::Interval => (by_interval, Lack::Trials),
            };
            LimitCheck::new(figure, limit, verdict, lack)
        };
        let pauses = figures.pauses.as_ref().map_or([0.0, f64::INFINITY], Pauses::counted);
        let checks = [
            limits.max_missed_percent.map(|limit| check(Figure::Missed, limit, figures.missed.counted())),
            limits.min_right_percent.map(|limit| check(Figure::Right, limit, figures.right.counted())),
            limits.max_pause.map(|limit| check(Figure::Pause, limit.0, pauses)),
        ];
        let checks: Vec<LimitCheck> = checks.into_iter().flatten().collect();
        let verdict = checks.iter().map(|check| check.verdict).max();
        Self { cell: cell.clone(), done: trials.len(), figures, checks, verdict }
    }
}

impl LimitCheck {
    fn new(figure: Figure, limit: f64, verdict: Verdict, lack: Lack) -> Self {
        Self { figure, limit, verdict, lacks: (verdict == Verdict::Inconclusive).then_some(lack) }
    }
}

impl FalseWakeRate {
    fn of(plan: WatchPlan, Watch { tally, proven, .. }: &Watch, decide_by: DecideBy) -> Self {
        let days = |time: Millis| time.0 / DAY.0;
        let (count, at_most) = (tally.count as f64, (tally.count + tally.unsure) as f64);
        let (least_mean, most_mean) = (poisson(tally.count).low, poisson(tally.count + tally.unsure).high);
        let (played, watched) = (days(tally.played), days(tally.played - tally.masked));
        let per = |count: f64, days: f64| (days > 0.0).then_some(count / days);
        let per_day =
            Estimate { value: per(count, watched), low: per(least_mean, played), high: per(most_mean, watched) };
        let bounds = match decide_by {
            DecideBy::Interval => per_day.bounds(),
            // A day is the unit: the wakes of a shorter run are not scaled up, and it cannot pass.
            DecideBy::Count if played < 1.0 || watched < NEARLY_A_DAY => [count / played.max(1.0), f64::INFINITY],
            DecideBy::Count => [count / played, at_most / watched.max(1.0)],
        };
        let check = plan.max_per_day.map(|limit| {
            let (verdict, lack) = match Figure::FalseWakes.against(limit, bounds) {
                Verdict::Fail => (Verdict::Fail, Lack::Hours),
                _ if proven.played < plan.length => (Verdict::Inconclusive, Lack::Rest),
                verdict => (verdict, Lack::Hours),
            };
            LimitCheck::new(Figure::FalseWakes, limit, verdict, lack)
        });
        let days_to_pass = |limit: f64| match decide_by {
            DecideBy::Count => days(tally.masked) + (at_most / limit).max(1.0),
            DecideBy::Interval => days(tally.masked) + most_mean / limit,
        };
        let lacking = check.filter(|check| check.lacks == Some(Lack::Hours));
        Self {
            level: plan.level,
            count: tally.count,
            unsure: tally.unsure,
            hours: 24.0 * played,
            planned_hours: 24.0 * days(plan.length),
            masked_hours: 24.0 * days(tally.masked),
            per_day,
            check,
            hours_to_pass: lacking.map(|check| 24.0 * days_to_pass(check.limit)).filter(|hours| hours.is_finite()),
        }
    }
}
