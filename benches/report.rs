//! How long a report of 1,000 calls takes to write and to open in Chromium: `cargo bench --bench report [-- RUN]`.
//!
//! It makes one real call of three turns to the demo bot, or takes the first call of the run `RUN`, and copies it. Each
//! copy is another case with another recording, so nothing is shared between them.

mod shared;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use rig::browser::Browser;
use serde_json::{Value, json};
use shared::{rig, support};
use support::voicerig;

const CALLS: usize = 1000;
const BAR_MS: f64 = 2000.0;
/// The time since the page was asked for, once a frame has been painted.
const PAINTED: &str = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))";

fn main() -> ExitCode {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let path = |name: &str| scratch.path().join(name).display().to_string();
    let source = std::env::args().skip(1).find(|argument| argument != "--bench").unwrap_or_else(|| {
        voicerig(["run", "cases/late-parcel-en.yaml", "--target", "demo:?prepare_all=false", "--out", &path("one")]);
        path("one")
    });
    let (run, single_file) = (path("run"), path("single.html"));
    multiply(Path::new(&source), Path::new(&run));
    let write = |label: &str, options: &[&str]| {
        let started = Instant::now();
        voicerig(["report", run.as_str()].iter().chain(options)).exits(0);
        println!("{label:42} {:6.1} ms a call", started.elapsed().as_secs_f64() * 1000.0 / CALLS as f64);
    };
    let browser = Browser::start();
    let mut slowest: f64 = 0.0;
    let mut open = |label: &str, page: PathBuf| {
        let time = |fragment, shown| {
            browser.open(&page, fragment);
            browser.text(shown);
            browser.value(PAINTED).as_f64().expect("a time")
        };
        let (summary, call) = (time("", "h1"), time("view=calls", ".contour .chart"));
        let megabytes = page.metadata().expect("the page").len() as f64 / 1e6;
        println!("{label:42} {summary:6.0} ms to the summary, {call:.0} ms to a call's contour ({megabytes:.1} MB)");
        slowest = slowest.max(summary).max(call);
    };
    write("writing, with the audio", &[]);
    write("writing again", &[]);
    open("opening", Path::new(&run).join("report.html"));
    write("writing beside a baseline, and as one file", &["--baseline", &run, "--single-file", &single_file]);
    open("opening beside a baseline", Path::new(&run).join("report.html"));
    open("opening the one file", single_file.into());
    println!("the bar for opening is {BAR_MS} ms");
    if slowest <= BAR_MS && browser.complaints().is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Writes a run of [`CALLS`] copies of the first call of `source`.
fn multiply(source: &Path, run: &Path) {
    let text = std::fs::read_to_string(source.join("results.json")).expect("the run has results");
    let mut results: Value = serde_json::from_str(&text).expect("the results are JSON");
    let (call, case) = (results["calls"][0].clone(), results["cases"][0].clone());
    let recording = source.join(call["recording"].as_str().expect("the run has a call"));
    let (mut calls, mut cases) = (Vec::new(), Vec::new());
    for number in 1..=CALLS {
        let (mut call, mut case, folder) = (call.clone(), case.clone(), format!("calls/{number}"));
        std::fs::create_dir_all(run.join(&folder)).expect("a call's folder");
        for file in recording.read_dir().expect("the recording").flatten() {
            let copy = run.join(&folder).join(file.file_name());
            let copied = if file.file_name() == "call.json" {
                // A recording's id is a hash of its files.
                std::fs::read_to_string(file.path())
                    .and_then(|header| std::fs::write(copy, header + &" ".repeat(number)))
            } else {
                std::fs::hard_link(file.path(), &copy).or_else(|_| std::fs::copy(file.path(), copy).map(drop))
            };
            copied.expect("a copy of the recording");
        }
        (call["case"], case["case"]) = (json!(format!("case-{number}")), json!(format!("case-{number}")));
        (call["scenario"], call["recording"]) = (json!(format!("scenario-{}", number % 12)), json!(folder));
        calls.push(call);
        cases.push(case);
    }
    (results["calls"], results["cases"]) = (calls.into(), cases.into());
    std::fs::write(run.join("results.json"), results.to_string()).expect("the results are written");
}
