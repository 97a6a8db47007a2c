//! The cases whose verdict is not simply that of one call, as terminal text.

use console::style;
use itertools::Itertools;
use judge::compare::some_of;
use judge::{CaseResult, Results, Standing};

use super::columns::{header, table};
use super::style::{printable, verdict};

/// A row for each case that was repeated or has terms of its own; nothing if there is none.
pub(crate) fn cases(results: &Results) -> Vec<String> {
    let is_plain = |case: &CaseResult| case.planned() == 1 && case.checks.is_empty();
    let mut rows = vec![header(&["", "case", "passed", "95% interval", "", ""])];
    rows.extend(results.cases.iter().filter(|case| !is_plain(case)).map(row));
    if rows.len() > 1 { table(rows, 2) } else { Vec::new() }
}

fn row(case: &CaseResult) -> Vec<String> {
    let standing = match case.standing {
        Standing::Flaky => style("flaky").yellow(),
        Standing::Broken if case.failed > 1 => style("broken").red(),
        _ => style(""),
    };
    let undecided = case.inconclusive + case.not_called;
    let mut notes = Vec::from_iter((undecided > 0).then(|| format!("{undecided} undecided")));
    notes.extend(case.checks.iter().map(|check| format!("{}: {}", check.name, check.reason)));
    vec![
        if case.excused { style("KNOWN").yellow().bold() } else { verdict(case.verdict) }.to_string(),
        printable(&case.case),
        format!("{} of {}", case.passed, case.planned()),
        case.interval.map_or(String::new(), |found| format!("{:.0}–{:.0}%", 100.0 * found.low, 100.0 * found.high)),
        standing.to_string(),
        printable(&notes.join("; ")),
    ]
}

/// To follow the counts of calls, where the cases' differ from them.
pub(crate) fn totals(results: &Results) -> String {
    let with = |has: fn(&CaseResult) -> bool| results.cases.iter().filter(|case| has(case)).count();
    if with(|case| case.planned() > 1 || !case.checks.is_empty()) == 0 {
        return String::new();
    }
    let counts = [
        (with(|case| case.standing == Standing::Flaky), "flaky"),
        (with(|case| case.standing == Standing::Broken && case.failed > 1), "broken"),
        (with(|case| case.excused), "known to fail"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
    let passed = results.cases_passed();
    format!("; cases: {} of {} passed{}", passed.count, passed.of, counts.collect::<String>())
}

pub(crate) fn stale_policy(results: &Results) -> Option<String> {
    let stale = results.calls.iter().filter(|call| call.policy.is_stale());
    let current = stale.clone().next()?.policy.current.as_ref()?;
    let cases = stale.filter_map(|call| Some(format!("{} assumes {}", call.case, call.policy.assumed.as_ref()?)));
    let text = format!("stale: it is {current} now, but {}", some_of(&cases.sorted().dedup().collect_vec()));
    Some(style(printable(&text)).yellow().to_string())
}
