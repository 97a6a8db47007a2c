//! Runs over time, as terminal text.

use console::style;
use itertools::Itertools;
use judge::Verdict;
use judge::compare::Metric;
use judge::history::RunFigures;
use strum::VariantArray;

use super::columns::{header, table};
use super::terminal::{printable, verdict};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// `runs` are oldest first.
pub fn terminal(runs: &[RunFigures]) -> String {
    let mut sections = vec![listing(runs)];
    if runs.len() > 1 {
        sections.extend([trends(runs), cases(runs)].into_iter().filter(|lines| !lines.is_empty()));
    }
    sections.iter().map(|lines| lines.join("\n")).join("\n\n")
}

fn listing(runs: &[RunFigures]) -> Vec<String> {
    let names = ["started (UTC)", "run", "bot", "", "cases passed", "flaky", "red lines", "p50", "p95", ""];
    let mut rows = vec![header(&names)];
    for (index, run) in runs.iter().enumerate() {
        let earlier = index.checked_sub(1).map(|index| &runs[index]);
        let mut notes = Vec::new();
        notes.extend(earlier.filter(|earlier| earlier.suite != run.suite).map(|_| "other cases".to_owned()));
        notes.extend(earlier.filter(|earlier| earlier.target != run.target).map(|_| format!("target {}", run.target)));
        let editions = earlier.and_then(|earlier| earlier.checks_edition).zip(run.checks_edition);
        notes.extend(editions.filter(|(before, now)| before != now).map(|_| "other default checks".to_owned()));
        notes.extend(run.retimed_by_ms.map(|frame| format!("{frame} added for frames sent early")));
        rows.push(vec![
            run.started.format("%Y-%m-%d %H:%M").to_string(),
            printable(&run.run),
            printable(run.bot_version.as_deref().unwrap_or("")),
            verdict(run.verdict).to_string(),
            format!("{} of {}", run.cases_passed.count, run.cases_passed.of),
            run.flaky_cases.to_string(),
            run.red_lines.to_string(),
            run.latency.map_or(String::new(), |latency| latency.p50.to_string()),
            run.latency.map_or(String::new(), |latency| latency.p95.to_string()),
            style(printable(&notes.join(", "))).dim().to_string(),
        ]);
    }
    table(rows, 4)
}

fn trends(runs: &[RunFigures]) -> Vec<String> {
    let trend = |metric: Metric| {
        let values: Vec<Option<f64>> = runs.iter().map(|run| run.metrics.get(metric.name()).copied()).collect();
        let known: Vec<f64> = values.iter().flatten().copied().collect();
        let [first, .., last] = known[..] else { return None };
        let (least, most) =
            known.iter().fold((first, first), |(least, most), &value| (least.min(value), most.max(value)));
        // The scale spans at least a tenth of the value, so that small changes stay small.
        let range = (most - least).max(most.abs() / 10.0).max(f64::EPSILON);
        let bar = |value: f64| BARS[(((value - least) / range * 7.0).round() as usize).min(7)];
        Some(vec![
            metric.to_string(),
            values.iter().map(|value| value.map_or(' ', bar)).collect(),
            format!("{} → {}", metric.show(first), metric.show(last)),
            style(format!("lowest {}, highest {}", metric.show(least), metric.show(most))).dim().to_string(),
        ])
    };
    table(Metric::VARIANTS.iter().copied().filter_map(trend).collect(), usize::MAX)
}

/// Those that did not pass every time, with a mark for each run.
fn cases(runs: &[RunFigures]) -> Vec<String> {
    let not_passed = runs.iter().flat_map(|run| &run.cases).filter(|(_, verdict)| **verdict != Verdict::Pass);
    let row = |case: &String| {
        let mark = |run: &RunFigures| match run.cases.get(case) {
            Some(Verdict::Pass) => style("✓").green().to_string(),
            Some(Verdict::Fail) => style("✗").red().to_string(),
            Some(Verdict::Inconclusive) => style("?").yellow().to_string(),
            None => " ".into(),
        };
        let played = runs.iter().filter_map(|run| Some((&run.run, *run.cases.get(case)?)));
        let decided: Vec<_> = played.filter(|(_, verdict)| *verdict != Verdict::Inconclusive).collect();
        let stretches: Vec<_> = decided.chunk_by(|a, b| a.1 == b.1).map(|stretch| stretch[0]).collect();
        let note = match stretches[..] {
            [_, _, _, _, ..] => format!("comes and goes: it changed {} times", stretches.len() - 1),
            [.., (run, Verdict::Fail)] => format!("failing since {run}"),
            [.., _, (run, _)] => format!("passing since {run}"),
            _ => String::new(),
        };
        vec![printable(case), runs.iter().map(mark).collect(), printable(&note)]
    };
    table(not_passed.map(|(case, _)| case).sorted().dedup().map(row).collect(), usize::MAX)
}
