//! A qualification, and a comparison of two, as a terminal shows them.

use itertools::Itertools;
use judge::Verdict;
use judge::qualification::{CellResult, Change, Estimate, FalseWakeRate, Figure, LimitCheck, Rate};
use language::Language;

use super::{Report, cell_name};
use crate::words::Text;
use crate::{aligned, code, printable, style};

impl Report<'_> {
    pub fn summary(&self) -> String {
        let results = self.results;
        let is_measured =
            |figure: &&Figure| results.cells.iter().any(|it| it.figures.get(**figure) != Estimate::default());
        let figures = [Figure::Missed, Figure::Right, Figure::WakeMedian, Figure::ResponseMedian, Figure::Pause];
        let figures = figures.iter().filter(is_measured).collect_vec();
        let row = |it: &CellResult| {
            let shown = |figure: &&Figure| match figure {
                Figure::Missed => rate(&it.figures.missed),
                Figure::Right => rate(&it.figures.right),
                _ => estimate(**figure, it.figures.get(**figure)),
            };
            let verdict = code(&it.verdict).to_uppercase();
            [self.name(it)].into_iter().chain(figures.iter().map(shown)).chain([verdict]).collect()
        };
        let header = [String::new()].into_iter().chain(figures.iter().map(|figure| name("figure", figure))).collect();
        let rows: Vec<Vec<String>> = [header].into_iter().chain(results.cells.iter().map(row)).collect();
        let mut lines = Vec::from_iter((!figures.is_empty()).then(|| aligned(&rows) + "\n"));
        for cell in &results.cells {
            let unpassed = cell.checks.iter().filter(|check| check.verdict != Verdict::Pass && cell.done > 0);
            lines.extend(unpassed.map(|check| format!("{}: {}", self.name(cell), reason(check))));
        }
        lines.extend(results.false_wakes.iter().map(false_wakes));
        let (done, planned) = (self.record.trials.len(), results.cells.iter().map(|it| it.cell.trials).sum::<usize>());
        lines.push(match results.is_complete {
            false => {
                format!("{}: the plan is unfinished, with {done} of {planned} trials", style::verdict(results.verdict))
            }
            true if results.has_limits => {
                format!("{} against {}", style::verdict(results.verdict), printable(&results.name))
            }
            true => "Finished. The plan sets no limits.".into(),
        });
        lines.push("Brackets hold 95% intervals.".into());
        lines.join("\n")
    }

    pub fn changes(&self) -> String {
        let Some(comparison) = self.comparison else { return String::new() };
        let row = |it: &Change| {
            let place = it.cell.map_or("all".into(), |cell| self.name(&self.results.cells[cell]));
            let way = if it.is_worse { "worse" } else { "better" };
            let figures = format!("{} to {}", estimate(it.figure, it.before), estimate(it.figure, it.after));
            vec![way.into(), place, name("figure", &it.figure), figures]
        };
        let rows = comparison.changes.iter().map(row).collect_vec();
        let table = if rows.is_empty() { String::new() } else { aligned(&rows) + "\n" };
        format!("{table}{}: {}", style::verdict(comparison.verdict), name("compared", &comparison.verdict))
    }

    fn name(&self, result: &CellResult) -> String {
        printable(&cell_name(&result.cell, self.results.weighting))
    }
}

fn name(kind: &str, name: &impl serde::Serialize) -> String {
    Text::name(&format!("qualify.{kind}"), name).get(Language::ENGLISH).into()
}

fn amount(figure: Figure, number: f64) -> String {
    match figure {
        Figure::Missed | Figure::Right => format!("{}%", (10.0 * number).round() / 10.0),
        Figure::FalseWakes => format!("{} per 24 h", (10.0 * number).round() / 10.0),
        _ => format!("{number:.0} ms"),
    }
}

fn estimate(figure: Figure, Estimate { value, low, high }: Estimate) -> String {
    let places = usize::from(figure == Figure::FalseWakes);
    let bound = |bound: Option<f64>| bound.map_or("?".into(), |bound| format!("{bound:.places$}"));
    match (value, low, high) {
        (None, Some(_), _) if figure == Figure::Pause => "none works".into(),
        (None, ..) => "-".into(),
        (Some(value), None, None) => amount(figure, value),
        (Some(value), ..) => format!("{} [{} to {}]", amount(figure, value), bound(low), bound(high)),
    }
}

fn rate(rate: &Rate) -> String {
    let unsure = if rate.unsure > 0 { format!(", {} unsure", rate.unsure) } else { String::new() };
    if rate.of + rate.unsure == 0 {
        "-".into()
    } else {
        format!("{}/{} {}{unsure}", rate.count, rate.of, estimate(Figure::Missed, rate.percent))
    }
}

fn reason(check: &LimitCheck) -> String {
    let lack = check.lacks.map(|lack| format!(", as {}", name("lack", &lack))).unwrap_or_default();
    let (figure, limit) = (name("figure", &check.figure).to_lowercase(), amount(check.figure, check.limit));
    format!("{} on {figure} (limit {limit}){lack}", style::verdict(check.verdict))
}

fn false_wakes(rate: &FalseWakeRate) -> String {
    let FalseWakeRate { count, unsure, hours, masked_hours, .. } = rate;
    let parts = [
        Some(format!("False wakes: {count} in {hours:.2} h, or {}", estimate(Figure::FalseWakes, rate.per_day))),
        (*unsure > 0).then(|| format!("{unsure} more may have been wakes")),
        (*masked_hours > 0.0).then(|| format!("for {masked_hours:.2} h of it a wake would have gone unheard")),
        rate.check.as_ref().map(reason),
        rate.hours_to_pass.map(|hours| format!("with no other wake, {} h in all would pass", hours.ceil())),
    ];
    parts.into_iter().flatten().join("; ")
}
