//! Results go to stdout; errors and progress go to stderr.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

use base::{Error, Result};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use report::{PAGE, Report, printable};
use serde::Serialize;

use super::Exit;

/// Like `println!`, but a closed pipe (`| head`) is no reason to panic.
pub(crate) fn print(text: impl Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

/// Like `eprintln!`, but a log on a full disk is no reason to panic.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub(crate) fn warn(text: impl Display) {
    note(format!("{} {}", console::style("warning:").for_stderr().yellow().bold(), printable(&text.to_string())));
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value).map_err(Error::rig)?);
    Ok(())
}

/// Prints a result as one line of JSON, or else as its description.
pub(crate) fn show<T: Display>(json: bool, value: &impl Serialize, describe: impl FnOnce() -> T) -> Result<()> {
    if json {
        return print_json(value);
    }
    print(describe());
    Ok(())
}

pub(crate) fn report_error(error: &Error) -> Exit {
    note(format!("{} {error}", console::style("error:").for_stderr().red().bold()));
    error.into()
}

#[derive(Serialize)]
struct AboutFile<T> {
    file: String,
    #[serde(flatten)]
    result: T,
}

/// Prints a result for each file, in order. A bad file gets an error in its place, and the rest go on.
pub(crate) fn each_file<T: Serialize>(
    files: &[PathBuf],
    json: bool,
    mut work: impl FnMut(&Path) -> Result<T>,
    describe: impl Fn(&Path, &T) -> String,
) -> Result<Exit> {
    let mut exit = Exit::Passed;
    let bar = new_bar();
    for (done, path) in files.iter().enumerate() {
        let file = path.display().to_string();
        advance(&bar, done, files.len(), &file);
        let worked = work(path);
        bar.suspend(|| -> Result<()> {
            match worked {
                Ok(result) if json => print_json(&AboutFile { file, result })?,
                Ok(result) => print(describe(path, &result)),
                Err(error) => {
                    exit = exit.max(report_error(&error));
                    if json {
                        print_json(&AboutFile { file, result: serde_json::json!({ "error": error.to_string() }) })?;
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(exit)
}

pub(crate) fn new_bar() -> ProgressBar {
    ProgressBar::new_spinner().with_style(ProgressStyle::default_spinner()).with_finish(ProgressFinish::AndClear)
}

pub(crate) fn advance(bar: &ProgressBar, done: usize, of: usize, name: &str) {
    if done == 0 && bar.position() > 0 || bar.length() != Some(of as u64) {
        bar.reset();
    }
    bar.set_length(of as u64);
    bar.set_position(done as u64);
    let left = if done == 0 { String::new() } else { format!(", about {} left", HumanDuration(bar.eta())) };
    bar.set_message(format!("[{}/{of}{left}] {}", done + 1, printable(name)));
}

/// For a command whose results are saved already: a report that cannot be written changes neither them nor the exit code.
pub(crate) fn publish(report: &Report) {
    let page = report.folder.join(PAGE);
    if let Err(error) = report.write() {
        warn(format!("{error}. The results are safe, and `voicerig report` writes the report again."));
    }
    if page.is_file() {
        note(format!("The report is {}", page.display()));
    }
}
