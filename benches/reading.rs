//! The time that `voicerig score` takes to start, and then for each row: `cargo bench --bench reading -- [FILE.csv]`.
//!
//! A row's time is from one line of output to the next. No row is met twice, so little is remembered, except in the
//! last pass, which scores the file again.

mod shared;

use std::io::{BufRead, BufReader};
use std::process::{ExitCode, Stdio};
use std::time::Instant;

use shared::support;

const REPLIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/replies.csv");
const CALLERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/callers.csv");
const BAR_MS: f64 = 300.0;

fn main() -> ExitCode {
    let replies = std::env::args().find(|argument| argument.ends_with(".csv")).unwrap_or(REPLIES.into());
    // Fills the cache of examples, if need be.
    times(CALLERS);
    println!("in ms       rows   start    mean     p95");
    let (first, again) = times(&replies);
    let mean = report("replies", &first);
    report("remembered", &again);
    report("callers", &times(CALLERS).0);
    println!("The bar is a mean of {BAR_MS} ms a reply.");
    if mean < BAR_MS { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Of each row, in two passes over the file by one process.
fn times(file: &str) -> (Vec<f64>, Vec<f64>) {
    let mut last = Instant::now();
    let mut command = support::command();
    let mut process = command.args(["score", "--json", file, file]).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let mut times: Vec<f64> =
        lines.map(|_| 1000.0 * std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64()).collect();
    assert!(matches!(process.wait().unwrap().code(), Some(0 | 1 | 3)) && times.len() >= 4, "scoring failed");
    let again = times.split_off(times.len() / 2);
    (times, again)
}

/// Gives the mean.
fn report(name: &str, times: &[f64]) -> f64 {
    let mut rows = times[1..].to_vec();
    rows.sort_by(f64::total_cmp);
    let mean = rows.iter().sum::<f64>() / rows.len() as f64;
    println!("{name:10} {:5} {:7.0} {mean:7.1} {:7.1}", times.len(), times[0], rows[rows.len() * 95 / 100]);
    mean
}
