//! The time and memory of `voicerig mine` as a log grows: `cargo bench --bench mine`.
//!
//! The model remembers the clauses that it has read, so the time depends on how many are new. Here one caller's line in
//! fifty is, and the rest come from a few dozen, with numbers of their own. The last row is the worst case.
//! `VOICERIG_BINARY` names another build to measure.

mod shared;

use std::path::Path;
use std::process::ExitCode;

use serde_json::Value;
use shared::{Usage, support};

const TURNS_PER_CALL: usize = 4;
const DAYS: usize = 20;
/// Of the time for each turn, from a log to one four times its size. In a smaller one, the start would drown that.
const MOST_SLOWDOWN: f64 = 1.25;
const MOST_GROWTH_MB: f64 = 30.0;

fn sentences(file: &str, column: usize) -> Vec<String> {
    let rows =
        csv::Reader::from_path(format!("{}/tests/data/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap().into_records();
    rows.map(|row| row.unwrap()[column].to_owned()).collect()
}

fn mine(folder: &Path, turns: usize, new_one_in: usize) -> Usage {
    let (callers, replies) = (sentences("callers.csv", 1), sentences("replies.csv", 1));
    let words: Vec<&str> =
        replies.iter().filter(|it| it.is_ascii()).flat_map(|it| it.split([' ', '.', ',', '?'])).collect();
    let (mut random, path) = (fastrand::Rng::with_seed(8), folder.join("log.csv"));
    let mut log = csv::Writer::from_path(&path).unwrap();
    log.write_record(["call", "date", "caller", "bot"]).unwrap();
    for turn in 0..turns {
        let call = turn / TURNS_PER_CALL;
        let said = match turn % new_one_in {
            0 => (0..12).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" "),
            _ => format!("{} {}", random.choice(&callers).unwrap(), random.u32(10_000..)),
        };
        let day = format!("2026-03-{:02}", 1 + call % DAYS);
        log.write_record([&format!("c-{call}"), &day, &said, random.choice(&replies).unwrap()]).unwrap();
    }
    log.flush().unwrap();
    let mut command = shared::command();
    let (printed, usage) = shared::measured(command.args(["mine", "--json", "--days", "10"]).arg(&path));
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()["turns"], turns);
    usage
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    // Enough to load the model and meet every stock sentence, which the larger logs then do not pay for.
    let start = mine(folder.path(), 1000, usize::MAX);
    println!("  turns  new lines  wall (s)  CPU (s)  ms a turn  peak (MB)");
    let [_, small, large, _] = [(10_000, 50), (100_000, 50), (400_000, 50), (2000, 1)].map(|(turns, new_one_in)| {
        let Usage { wall, cpu, megabytes } = mine(folder.path(), turns, new_one_in);
        let each = 1000.0 * (cpu - start.cpu) / turns as f64;
        println!("{turns:7} {:10} {wall:9.1} {cpu:8.1} {each:10.2} {megabytes:10.0}", turns / new_one_in);
        (each, megabytes)
    });
    let (slowdown, growth) = (large.0 / small.0, large.1 - small.1);
    println!("Four times the turns: {slowdown:.2} times the time for each, and {growth:+.0} MB.");
    if slowdown <= MOST_SLOWDOWN && growth <= MOST_GROWTH_MB { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
