//! A comparison as terminal text.

use std::path::Path;

use console::style;
use format::recording::TrackName;
use format::telemetry::Stage;
use itertools::{Itertools, chain};
use judge::Verdict;
use judge::compare::{CaseChange, Change, Comparison, Group, Metric, Shift, Showing, Side, Trend, some_of};

use super::columns::{header, table};
use super::terminal::{printable, verdict};

const CASES_TO_HEAR: usize = 5;

pub fn terminal(comparison: &Comparison) -> String {
    let [baseline, candidate] = [&comparison.baseline, &comparison.candidate].map(|side| style(name(side)).bold());
    let title = format!("{}  {candidate} against the baseline {baseline}", verdict(comparison.verdict));
    let warnings = comparison.warnings.iter().map(|warning| printable(&warning.text));
    let sections = [
        ("Worse", regressions(comparison)),
        ("Listen", to_hear(comparison)),
        ("Gate", rules(comparison)),
        ("Cases", cases(comparison)),
        ("Overall", overall(comparison)),
        ("Buckets", buckets(comparison)),
        ("Slices", slices(comparison)),
        ("Warnings", warnings.map(|text| style(text).yellow().to_string()).collect()),
    ];
    let mut lines = vec![title];
    for (heading, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        lines.push(format!("\n{}", style(heading).bold()));
        lines.extend(rows.iter().map(|row| format!("  {row}")));
    }
    lines.join("\n")
}

fn name(side: &Side) -> String {
    printable(&side.bot_version.as_ref().map_or(side.name.clone(), |version| format!("{} (bot {version})", side.name)))
}

fn regressions(comparison: &Comparison) -> Vec<String> {
    let rows = comparison.regressions.iter().map(|found| {
        let stage =
            found.stage.map_or(style("stage unknown".into()).dim(), |stage| style(stage.to_string()).red().bold());
        let place = match (&found.slice, found.cases.len()) {
            (Some(slice), _) => format!("in {slice}, "),
            (None, 0) => String::new(),
            (None, 1) => format!("{} in {}: ", found.what, found.cases[0]),
            (None, _) => format!("{} in {}. In the first: ", found.what, some_of(&found.cases)),
        };
        vec![stage.to_string(), printable(&format!("{place}{}", found.reason))]
    });
    table(rows.collect(), usize::MAX)
}

/// The cases whose apology is flatter or that got worse in the synthesiser, each with the bot's audio in both runs.
fn to_hear(comparison: &Comparison) -> Vec<String> {
    let of_voice = comparison.regressions.iter().filter(|found| found.stage == Some(Stage::Tts));
    let why = |case: &CaseChange| {
        let flatter = comparison.apologies.flatter.iter().find(|flatter| flatter.case == case.case);
        let checks =
            of_voice.clone().filter(|found| found.cases.contains(&case.case)).map(|found| &found.what).join(", ");
        flatter.map(|flatter| flatter.reason.clone()).or((!checks.is_empty()).then(|| format!("it fails {checks}")))
    };
    let audio = |label: &str, side: &Side, showing: &Option<Showing>| {
        let file = Path::new(&side.name).join(&showing.as_ref()?.recording).join(TrackName::Bot.file());
        file.is_file().then(|| format!("  {label:8}  {}", printable(&file.to_string_lossy())))
    };
    let rows = |case: &CaseChange| {
        let (title, now) =
            (format!("{}: {}", case.case, why(case)?), audio("now", &comparison.candidate, &case.candidate)?);
        Some(chain!([printable(&title)], audio("baseline", &comparison.baseline, &case.baseline), [now]))
    };
    let cases = comparison.cases.iter().filter_map(rows).collect_vec();
    let rest =
        (cases.len() > CASES_TO_HEAR).then(|| format!("and {} more, in the report", cases.len() - CASES_TO_HEAR));
    cases.into_iter().take(CASES_TO_HEAR).flatten().chain(rest).collect()
}

fn rules(comparison: &Comparison) -> Vec<String> {
    let rows = comparison.rules.iter().map(|rule| {
        let outcome = match rule.verdict {
            Verdict::Pass => style("pass").green(),
            Verdict::Fail => style("FAIL").red().bold(),
            Verdict::Inconclusive => style("inconclusive").yellow(),
        };
        vec![outcome.to_string(), rule.kind.to_string(), printable(&rule.reason)]
    });
    table(rows.collect(), usize::MAX)
}

fn cases(comparison: &Comparison) -> Vec<String> {
    let shifts = [
        ("broke", Shift::Broke),
        ("fixed", Shift::Fixed),
        ("still failing", Shift::StillFailing),
        ("undecided", Shift::Undecided),
        ("new", Shift::New),
        ("rewritten", Shift::Rewritten),
        ("missing", Shift::Missing),
        ("retired", Shift::Retired),
        ("still passing", Shift::StillPassing),
    ];
    let mut rows = Vec::new();
    for (label, shift) in shifts {
        let cases = comparison.cases.iter().filter(|case| case.shift == shift).map(|case| {
            let shares = case.baseline.as_ref().zip(case.candidate.as_ref()).map(|(a, b)| (a.passed, b.passed));
            match (shares, &case.candidate) {
                (Some((a, b)), _) if a.of.max(b.of) > 1 && shift != Shift::StillPassing => {
                    format!("{} ({}/{} → {}/{})", case.case, a.count, a.of, b.count, b.of)
                }
                (None, Some(now)) if now.verdict == Verdict::Fail => format!("{} (fails)", case.case),
                _ => case.case.clone(),
            }
        });
        let cases: Vec<String> = cases.collect();
        let names = if shift == Shift::Broke { cases.join(", ") } else { some_of(&cases) };
        rows.extend((!cases.is_empty()).then(|| vec![format!("{} {label}", cases.len()), printable(&names)]));
    }
    for (case, known) in comparison.cases.iter().filter_map(|case| Some((&case.case, case.explanation.as_ref()?))) {
        let text = format!("{case}: {} ({}, {})", known.reason, known.reviewer, known.date);
        rows.push(vec!["explained".into(), printable(&text)]);
    }
    table(rows, usize::MAX)
}

/// The baseline, the candidate, the change and its interval, and the trend.
fn figures(change: &Change) -> Vec<String> {
    let Change { metric, baseline, candidate, .. } = *change;
    let interval =
        change.interval.map(|found| format!("{} to {}", metric.show_step(found.low), metric.show_step(found.high)));
    let trend = match change.trend {
        Trend::Worse if change.adjusted_p < 0.001 => style("WORSE (p < 0.001)".into()).red().bold(),
        Trend::Worse => style(format!("WORSE (p = {:.3})", change.adjusted_p)).red().bold(),
        Trend::Better => style("better".into()).green(),
        Trend::Unclear => style(String::new()),
    };
    let step = metric.show_step(candidate - baseline);
    vec![metric.show(baseline), metric.show(candidate), step, interval.unwrap_or_default(), trend.to_string()]
}

fn overall(comparison: &Comparison) -> Vec<String> {
    if comparison.overall.changes.is_empty() {
        return Vec::new();
    }
    let mut rows = vec![header(&["", "cases", "baseline", "now", "change", "95% interval"])];
    let step = |label: String, before: f64, after: f64| {
        let [before, after, step] =
            [Metric::Latency.show(before), Metric::Latency.show(after), Metric::Latency.show_step(after - before)];
        vec![label, String::new(), before, after, step]
    };
    for change in &comparison.overall.changes {
        rows.push([vec![change.metric.to_string(), change.cases.to_string()], figures(change)].concat());
        if change.metric == Metric::Latency {
            for stage in &comparison.stages {
                let name = stage.stage.map_or("unexplained".into(), |stage| stage.to_string());
                rows.push(step(format!("  {name}"), stage.baseline_ms.0, stage.candidate_ms.0));
            }
            let whole = comparison.baseline.latency.zip(comparison.candidate.latency);
            rows.extend(whole.map(|(before, after)| step("p95 of all waits".into(), before.p95.0, after.p95.0)));
        }
    }
    table(rows, 1)
}

fn moved(group: &Group) -> String {
    let lists = [("broke", &group.broke), ("fixed", &group.fixed)].into_iter().filter(|(_, cases)| !cases.is_empty());
    printable(&lists.map(|(label, cases)| format!("{label}: {}", some_of(cases))).join("; "))
}

fn buckets(comparison: &Comparison) -> Vec<String> {
    let mut rows = vec![header(&["calls passed", "cases", "baseline", "now", "change", "95% interval", "", ""])];
    for bucket in &comparison.buckets {
        let figures = bucket.group.changes.first().map_or(vec![String::new(); 5], figures);
        let start = vec![bucket.bucket.to_string(), bucket.group.cases.to_string()];
        rows.push([start, figures, vec![moved(&bucket.group)]].concat());
    }
    if rows.len() > 1 { table(rows, 1) } else { Vec::new() }
}

fn slices(comparison: &Comparison) -> Vec<String> {
    let metrics: Vec<Metric> = comparison.overall.changes.iter().map(|change| change.metric).collect();
    let names = metrics.iter().map(|metric| metric.name().replace('_', " ")).collect_vec();
    let mut rows = vec![header(&chain!(["change in", "cases"], names.iter().map(String::as_str), [""]).collect_vec())];
    for slice in &comparison.slices {
        let cell = |metric: &Metric| {
            let Some(change) = slice.group.changes.iter().find(|change| change.metric == *metric) else {
                return String::new();
            };
            let step = metric.show_step(change.candidate - change.baseline);
            match change.trend {
                Trend::Worse => style(format!("WORSE {step}")).red().bold().to_string(),
                Trend::Better => style(format!("better {step}")).green().to_string(),
                Trend::Unclear => step,
            }
        };
        let start = [printable(&slice.to_string()), slice.group.cases.to_string()];
        rows.push(start.into_iter().chain(metrics.iter().map(cell)).chain([moved(&slice.group)]).collect());
    }
    if rows.len() > 1 { table(rows, 1) } else { Vec::new() }
}
