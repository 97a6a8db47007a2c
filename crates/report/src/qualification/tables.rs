//! A qualification's worksheets.

use format::qualification::{self, FalseWake, Trial, false_wake_file, trial_file};
use format::sheet::{Cell, Table};
use judge::qualification::{CellResult, Change, Estimate, Figure, Rate};

use super::Report;
use crate::code;

const CONDITIONS: &str = "position noise level_db";
const RATE: &str = "count of unsure percent percent_low percent_high";

impl Report<'_> {
    pub(super) fn tables(&self) -> Vec<Table> {
        let (cells, Self { record, .. }) = (&self.results.cells, self);
        let of_cell = |index: Option<usize>| match index.and_then(|index| cells.get(index)) {
            Some(it) => conditions(&it.cell),
            None => vec![Cell::Empty; 3],
        };
        let figures = || Figure::ALL.iter().filter(|figure| **figure != Figure::FalseWakes);
        let with_bounds = |figure: &Figure| {
            let unit = if matches!(figure, Figure::Missed | Figure::Right) { "percent" } else { "ms" };
            format!("{0}_{unit} {0}_low {0}_high ", code(figure))
        };
        let cell = |it: &CellResult| {
            let (missed, right) = (it.figures.missed, it.figures.right);
            let counts = [missed.count, missed.of, missed.unsure, right.count, right.of, right.unsure].map(Cell::from);
            let estimates = figures().flat_map(|figure| estimate(it.figures.get(*figure)));
            conditions(&it.cell).into_iter().chain([code(&it.verdict).into()]).chain(counts).chain(estimates).collect()
        };
        let counts = "verdict missed missed_of missed_unsure right right_of right_unsure";
        let speakers = cells.iter().flat_map(|it| {
            it.figures.missed_by_speaker.iter().map(|(name, missed)| rate(&it.cell, name.as_str().into(), missed))
        });
        let pauses = cells.iter().flat_map(|it| {
            let tried = it.figures.pauses.iter().flat_map(|pauses| &pauses.tried);
            tried.map(|tried| rate(&it.cell, tried.pause.0.into(), &tried.right))
        });
        let trial = |it: &Trial| {
            let texts = [Some(it.started.to_rfc3339()), Some(it.clip.clone()), it.speaker.clone(), it.command.clone()];
            let outcomes =
                [code(&it.waking), code(&it.response), code(&it.doubt), it.reply.clone().unwrap_or_default()];
            let times = [it.pause, it.wake_latency, it.response_latency].map(|time| time.map(|time| time.0).into());
            let recording = trial_file(it.cell, it.number, "ogg").into();
            [
                of_cell(Some(it.cell)),
                texts.map(Cell::from).into(),
                outcomes.map(Cell::from).into(),
                times.into(),
                vec![recording],
            ]
            .concat()
        };
        let wake = |(index, it): (usize, &FalseWake)| {
            let case = it.is_kept.then(|| false_wake_file(index, "yaml"));
            vec![it.time.to_rfc3339().into(), it.file.as_str().into(), it.at.0.into(), case.into()]
        };
        let wake_rate = self.results.false_wakes.iter().map(|it| {
            let verdict = code(&it.check.map(|check| check.verdict)).into();
            let counts = vec![
                f64::from(it.level.0).into(),
                verdict,
                it.count.into(),
                it.unsure.into(),
                it.hours.into(),
                it.masked_hours.into(),
            ];
            [counts, estimate(it.per_day).into()].concat()
        });
        let change = |it: &Change| {
            let names = vec![code(&it.figure).into(), if it.is_worse { "worse" } else { "better" }.into()];
            [of_cell(it.cell), names, estimate(it.before).into(), estimate(it.after).into()].concat()
        };
        let changes = self.comparison.iter().flat_map(|comparison| &comparison.changes).map(change);
        let of_trials = "started clip speaker command waking response doubt reply pause_ms wake_latency_ms response_latency_ms recording";
        vec![
            table(
                "cells",
                &[CONDITIONS, counts, &figures().map(with_bounds).collect::<String>()],
                cells.iter().map(cell),
            ),
            table("missed-by-speaker", &[CONDITIONS, "speaker", RATE], speakers),
            table("right-by-pause", &[CONDITIONS, "pause_ms", RATE], pauses),
            table("trials", &[CONDITIONS, of_trials], record.trials.iter().map(trial)),
            table(
                "false-wake-rate",
                &["level_db verdict count unsure hours masked_hours per_day per_day_low per_day_high"],
                wake_rate,
            ),
            table("false-wakes", &["time file at_ms case"], record.watch.wakes.iter().enumerate().map(wake)),
            table(
                "changes",
                &[CONDITIONS, "figure change before before_low before_high after after_low after_high"],
                changes,
            ),
        ]
    }
}

fn table(name: &str, header: &[&str], rows: impl Iterator<Item = Vec<Cell>>) -> Table {
    let header = header.iter().flat_map(|names| names.split_whitespace()).map(String::from).collect();
    Table { name: name.into(), header, rows: rows.collect() }
}

fn conditions(cell: &qualification::Cell) -> Vec<Cell> {
    vec![cell.position.as_str().into(), cell.noise.as_str().into(), rounded(cell.level.0.into()).into()]
}

fn estimate(Estimate { value, low, high }: Estimate) -> [Cell; 3] {
    [value, low, high].map(|number| number.map(rounded).into())
}

fn rounded(number: f64) -> f64 {
    (100.0 * number).round() / 100.0
}

fn rate(cell: &qualification::Cell, name: Cell, rate: &Rate) -> Vec<Cell> {
    let counts = [rate.count, rate.of, rate.unsure].map(Cell::from);
    [conditions(cell), vec![name], counts.into(), estimate(rate.percent).into()].concat()
}
