//! `voicerig report`

use std::path::{Path, PathBuf};

use base::{Error, Result};
use format::case::Filter;
use format::qualification::Record;
use itertools::Itertools;
use language::Language;
use report::{Audio, PAGE, Report, Run};

use super::compare::{against_baseline, against_swept_baseline};
use super::{Exit, output, qualify};
use crate::store::{self, read_sweep};

/// Write a run's report again: the page, JUnit XML, a Markdown summary and tables
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig report runs/today
  voicerig report runs/today --baseline baselines/v1 --sweep sweeps/noise --language zh
  voicerig report runs/today --single-file today.html --audio not-passed

The exit code is 0 if the report was written, whatever its verdict.")]
pub(crate) struct Arguments {
    /// A folder that `run`, `tts`, `merge`, `sweep` or `qualify` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Set the run or sweep beside a baseline or another like it, and apply the release gate
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// The gate's settings, as for `voicerig compare`
    #[arg(long, value_name = "FILE", requires = "baseline")]
    gate: Option<PathBuf>,
    /// Add the robustness curves of a sweep
    #[arg(long, value_name = "DIR")]
    sweep: Option<PathBuf>,
    /// Also write the page as one new file to send to someone, with compressed audio inside
    #[arg(long, value_name = "FILE")]
    single_file: Option<PathBuf>,
    /// The calls whose audio that file holds
    #[arg(long, value_enum, default_value = "all", requires = "single_file")]
    audio: Audio,
    /// Let that file replace one that exists
    #[arg(long, requires = "single_file")]
    force: bool,
    /// The language that the page opens in, and that of the Markdown [default: the browser's, and English]
    #[arg(long, value_name = "en|zh", value_parser = Language::parse_bundled)]
    language: Option<Language>,
    /// Print the paths as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let folder = &arguments.folder;
    if !folder.is_dir() {
        return Err(Error::bad_file(folder, "there is no such folder"));
    }
    if let Some(path) = &arguments.single_file {
        check_free(path, arguments.force)?;
    }
    if Record::is_in(folder) {
        if arguments.gate.is_some() || arguments.sweep.is_some() || arguments.single_file.is_some() {
            return Err(Error::input("a qualification's report takes no --gate, --sweep or --single-file"));
        }
        qualify::conclude(folder, arguments.baseline.as_deref(), arguments.language, None)?;
    } else {
        write(&arguments)?;
    }
    let page = folder.join(PAGE);
    let shown = |path: &PathBuf| path.display().to_string();
    let paths = serde_json::json!({ "report": shown(&page), "single_file": arguments.single_file.as_ref().map(shown) });
    output::show(arguments.json, &paths, || [&page].into_iter().chain(&arguments.single_file).map(shown).join("\n"))?;
    Ok(Exit::Passed)
}

fn write(arguments: &Arguments) -> Result<()> {
    let folder = &arguments.folder;
    let is_sweep = store::is_sweep(folder);
    let sweep = arguments.sweep.as_ref().or(is_sweep.then_some(folder)).map(|folder| read_sweep(folder)).transpose()?;
    let results = (!is_sweep).then(|| store::read_results(folder)).transpose()?;
    let compare = |baseline| against_baseline(baseline, folder, arguments.gate.as_deref(), &Filter::default());
    let compared = arguments.baseline.as_deref().filter(|_| !is_sweep).map(compare).transpose()?;
    let compare_sweeps = |baseline| against_swept_baseline(baseline, folder, arguments.gate.as_deref());
    let swept = arguments.baseline.as_deref().filter(|_| is_sweep).map(compare_sweeps).transpose()?;
    let mut report = Report {
        folder,
        run: results.as_ref().map(|results| Run::new(folder, results)),
        baseline: None,
        sweep: sweep.as_ref(),
        sweep_comparison: swept.as_ref().map(|(_, comparison)| comparison),
        language: arguments.language,
    };
    if let Some((path, found)) = arguments.baseline.as_ref().zip(compared.as_ref()) {
        report = report.against(path, &found.baseline, &found.comparison);
    }
    report.write()?;
    if let Some(path) = &arguments.single_file {
        report.write_single_file(path, arguments.audio)?;
    }
    Ok(())
}

fn check_free(path: &Path, may_replace: bool) -> Result<()> {
    if path.is_dir() {
        Err(Error::bad_file(path, "this is a folder; name a file, such as report.html"))
    } else if path.exists() && !may_replace {
        Err(Error::bad_file(path, "it exists; name a new file, or replace it with --force"))
    } else if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Err(Error::bad_file(path, "its folder does not exist"))
    } else {
        Ok(())
    }
}
