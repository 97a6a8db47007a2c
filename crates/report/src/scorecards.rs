//! Scorecards, conversations, memory and tools as terminal text.

use std::collections::BTreeMap;

use console::{Alignment, measure_text_width, pad_str, style};
use itertools::Itertools;
use judge::{CallResult, ConversationTotals, Mean, Memory, Recognition, Response, Results, Share, TurnResult, shown};

use super::columns::table;
use super::printable;
use super::style::labelled;

/// What a call scored, below its turns.
pub fn call(call: &CallResult) -> Vec<String> {
    let (scores, conversation) = (&call.scores, &call.scores.conversation);
    let mut course = Vec::new();
    if let Some(calmness) = conversation.calmness {
        course.push(format!("anger {}, calmness {calmness}", conversation.anger.iter().flatten().join("→")));
    }
    course.extend(conversation.converted.map(|converted| if converted { "converted" } else { "not converted" }.into()));
    course.extend(conversation.escalated_at.map(|turn| format!("still stalling in turn {turn}")));
    let score = scores.response.score.map(|score| {
        format!("{score} of 100{}", if scores.response.zeroed.count > 0 { ", for a red line" } else { "" })
    });
    let empathy = mean("empathy", scores.response.empathy, " of 3");
    let rows = [
        ("recognition", recognition(&scores.recognition)),
        ("response", score.into_iter().chain(empathy).collect()),
        ("course", course),
    ];
    let rows = rows.into_iter().filter(|(_, parts)| !parts.is_empty());
    rows.map(|(label, parts)| labelled(label, &parts.join("; "))).collect()
}

/// The state field by field, where it is not as expected.
pub(crate) fn state_diff(turn: &TurnResult) -> Vec<(&'static str, String)> {
    if turn.state_diff.iter().all(|diff| diff.matches) {
        return Vec::new();
    }
    let width = turn.state_diff.iter().map(|diff| measure_text_width(&diff.field)).max().unwrap_or(0);
    let fields = turn.state_diff.iter().map(|diff| {
        let field = pad_str(&diff.field, width, Alignment::Left, None);
        let (actual, expected) = (shown(&diff.actual), shown(&diff.expected));
        match diff.matches {
            true => style(printable(&format!("= {field}  {actual}"))).dim().to_string(),
            false => style(printable(&format!("≠ {field}  {actual}, expected {expected}"))).red().to_string(),
        }
    });
    let lines = turn.memory_failure.map(|class| style(class).bold().to_string()).into_iter().chain(fields);
    lines.enumerate().map(|(position, line)| (if position == 0 { "state" } else { "" }, line)).collect()
}

/// The run's totals.
pub fn run(results: &Results) -> Vec<String> {
    let cards = &results.scorecards;
    let tools = cards.tools.iter().filter_map(|(name, passes)| share(name, *passes)).collect();
    let sections = [
        ("recognition", vec![recognition(&cards.recognition)]),
        ("response", response(&cards.response)),
        ("memory", memory(&cards.memory)),
        ("tools", vec![tools]),
        ("scenarios", conversations(&cards.conversations).lines().map(|line| vec![line.into()]).collect()),
    ];
    let rows = |(label, lines): (&'static str, Vec<Vec<String>>)| {
        let lines = lines.into_iter().filter(|parts| !parts.is_empty()).enumerate();
        lines.map(move |(position, parts)| labelled(if position == 0 { label } else { "" }, &parts.join("; ")))
    };
    sections.into_iter().flat_map(rows).collect()
}

/// A table with a row for each scenario. It leaves out the columns that have no figure, and is empty if all are so.
pub fn conversations(scenarios: &BTreeMap<String, ConversationTotals>) -> String {
    let of_mean = |mean: Mean| mean.mean.map(|mean| format!("{mean:.1}"));
    let of_share = |share: Share| (share.of > 0).then(|| format!("{} of {}", share.count, share.of));
    let column = |title: &str, cell: &dyn Fn(&ConversationTotals) -> Option<String>| {
        let cells: Vec<Option<String>> = scenarios.values().map(cell).collect();
        let has_figures = cells.iter().any(Option::is_some);
        has_figures.then(|| {
            [title.into()].into_iter().chain(cells.into_iter().map(|cell| cell.unwrap_or("-".into()))).collect()
        })
    };
    let figures = [
        column("empathy", &|totals| of_mean(totals.empathy)),
        column("calmness", &|totals| of_mean(totals.calmness)),
        column("anger falls", &|totals| of_share(totals.anger_falls)),
        column("converted", &|totals| of_share(totals.converted)),
        column("escalated", &|totals| of_share(totals.escalated)),
    ];
    if figures.iter().all(Option::is_none) {
        return String::new();
    }
    let names = ["scenario".into()].into_iter().chain(scenarios.keys().map(|name| printable(name))).collect();
    let counts = column("calls", &|totals| Some(totals.conversations.to_string()));
    let columns: Vec<Vec<String>> = [Some(names), counts].into_iter().chain(figures).flatten().collect();
    let row = |index: usize| columns.iter().map(|cells| cells[index].clone()).collect();
    table((0..=scenarios.len()).map(row).collect(), 1).join("\n")
}

fn recognition(card: &Recognition) -> Vec<String> {
    let parts = [
        mean("anger off by", card.anger_error, " levels"),
        share("within one", card.anger_within_one),
        share("taken for mild", card.taken_for_mild),
        share("cause", card.cause),
    ];
    parts.into_iter().flatten().collect()
}

fn response(card: &Response) -> Vec<Vec<String>> {
    let score = card.score.map(|score| format!("{score} of 100 (n = {})", card.zeroed.of));
    let lines = card.red_lines.iter().map(|(line, count)| format!("{line} {count}")).join(", ");
    let zeroed = (!lines.is_empty()).then(|| format!("{} at zero for a red line: {lines}", card.zeroed.count));
    let empathy = [
        mean("empathy", card.empathy, " of 3"),
        share("understanding", card.understanding),
        share("validation", card.validation),
        share("ownership", card.ownership),
    ];
    let items = card.items.iter().filter_map(|(name, passes)| share(name, *passes));
    vec![score.into_iter().chain(zeroed).collect(), empathy.into_iter().flatten().collect(), items.collect()]
}

fn memory(card: &Memory) -> Vec<Vec<String>> {
    let figures = [
        share("tasks done", card.task_completion),
        mean("in", card.mean_turns, " turns"),
        share("state right", card.state_accuracy),
        share("references right", card.reference_accuracy),
    ];
    let mut figures: Vec<String> = figures.into_iter().flatten().collect();
    figures.extend(share("re-asks", card.reask_rate).filter(|_| !figures.is_empty() || card.reask_rate.count > 0));
    let depths = card.by_depth.iter().enumerate().filter(|(_, share)| share.of > 0);
    let depths = depths.map(|(index, share)| format!("{}: {}/{}", index + 1, share.count, share.of)).collect_vec();
    let total: usize = card.failures.values().sum();
    let failures = card.failures.iter().map(|(class, count)| match card.dominant.contains(class) {
        true => style(format!("{class} {count} of {total}, over 40% of the failures")).yellow().to_string(),
        false => format!("{class} {count} of {total}"),
    });
    let by_depth = (depths.len() > 1).then(|| format!("right in turn {}", depths.join(", ")));
    vec![figures, Vec::from_iter(by_depth), failures.collect()]
}

fn share(label: &str, share: Share) -> Option<String> {
    (share.of > 0).then(|| format!("{label} {} of {}", share.count, share.of))
}

fn mean(label: &str, mean: Mean, unit: &str) -> Option<String> {
    mean.mean.map(|mean| format!("{label} {mean:.1}{unit}"))
}
