//! A run's load curve as terminal text.

use audio::{Millis, Percentiles};
use console::style;
use itertools::Itertools;
use judge::{Load, LoadLevel};

use super::columns::table;

const HEADINGS: [&str; 8] = ["calls", "turns", "passed", "p50", "p95", "undecided", "rig behind", "not connected"];

/// Labelled rows. A column that would hold only zeros is left out.
pub(crate) fn rows(load: &Load) -> Vec<(&'static str, String)> {
    let levels = load.levels.iter().map(level).collect_vec();
    let shown = (0..HEADINGS.len()).filter(|&column| levels.iter().any(|row| row[column] != "0")).collect_vec();
    let cells = |row: &[String; 8]| shown.iter().map(|&column| row[column].clone()).collect();
    let mut lines = table([HEADINGS.map(String::from)].iter().chain(&levels).map(cells).collect(), 0);
    lines[0] = style(&lines[0]).dim().to_string();
    let mut rows = vec![("load", format!("up to {} calls at once", load.peak_calls))];
    rows.extend(lines.into_iter().map(|line| ("", line)));
    rows.extend(load.rig_behind.map(|behind| {
        let warning = format!(
            "the rig itself fell behind in {} turns, by up to {}, from {} calls on. They are left out of the table; \
             lower --concurrency, or use more machines with --shard",
            behind.turns, behind.worst_ms, behind.from_calls
        );
        ("rig", style(warning).yellow().to_string())
    }));
    rows
}

fn level(level: &LoadLevel) -> [String; 8] {
    let LoadLevel { fewest_calls, most_calls, passed, failed, inconclusive, .. } = *level;
    let wait =
        |pick: fn(&Percentiles) -> Millis| level.latency.as_ref().map_or("-".into(), |all| pick(all).to_string());
    [
        if fewest_calls == most_calls { most_calls.to_string() } else { format!("{fewest_calls}-{most_calls}") },
        (passed + failed + inconclusive + level.rig_behind).to_string(),
        // Rounded down, so that 100% means all.
        (100 * passed).checked_div(passed + failed).map_or("-".into(), |percent| format!("{percent}%")),
        wait(|all| all.p50),
        wait(|all| all.p95),
        inconclusive.to_string(),
        level.rig_behind.to_string(),
        level.not_connected.to_string(),
    ]
}
