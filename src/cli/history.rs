//! `voicerig history`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use base::{Error, Result};
use judge::compare::{PacedLine, retimed};
use judge::history::RunFigures;

use super::{Exit, output};
use crate::store::{Versions, find_results, read_results};

/// Show pass rates, latency, error rate and prosody across runs, and since when each case has failed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig history
  voicerig history baselines runs/nightly --last 14 --target staging
  voicerig history runs --json")]
pub(crate) struct Arguments {
    /// Runs and baselines, or folders that hold them
    #[arg(default_value = "runs", value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Only the newest runs
    #[arg(long, value_name = "COUNT")]
    last: Option<NonZeroUsize>,
    /// Only the runs against this target
    #[arg(long)]
    target: Option<String>,
    /// Print one JSON object per run, oldest first
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let (mut found, mut exit) = (Vec::new(), Exit::Passed);
    for folder in &arguments.folders {
        for path in find_results(folder)? {
            // One damaged run must not hide the rest.
            match figures(&path, None) {
                Ok(run) => found.extend(run.map(|run| (path, run))),
                Err(error) => exit = exit.max(output::report_error(&error)),
            }
        }
    }
    found.retain(|(_, run)| arguments.target.as_ref().is_none_or(|target| *target == run.target));
    if found.is_empty() {
        let against = arguments.target.map_or(String::new(), |target| format!(" against `{target}`"));
        return Err(Error::input(format!("no judged run{against} was found; name the folders that hold them")));
    }
    found.sort_by_key(|(_, run)| run.started);
    let mut runs = timed_alike(found)?;
    // A baseline is a copy of a run.
    runs.dedup_by(|a, b| (a.started, &a.suite, &a.cases) == (b.started, &b.suite, &b.cases));
    let runs = &runs[arguments.last.map_or(0, |last| runs.len().saturating_sub(last.get()))..];
    if arguments.json {
        runs.iter().try_for_each(output::print_json)?;
    } else {
        output::print(report::history::terminal(runs));
    }
    Ok(exit)
}

/// Retimes the runs whose frames left early, if there are others. Each goes by its target's first run that is not so.
fn timed_alike(found: Vec<(PathBuf, RunFigures)>) -> Result<Vec<RunFigures>> {
    let paced: Vec<(String, PacedLine)> =
        found.iter().filter_map(|(_, run)| Some((run.target.clone(), run.paced_line.clone()?))).collect();
    let retime = |(path, run): (PathBuf, RunFigures)| {
        let like = paced.iter().find(|(target, _)| *target == run.target).or(paced.first());
        match like.filter(|_| run.paced_line.is_none()) {
            Some((_, line)) => Ok(figures(&path, Some(line))?.unwrap_or(run)),
            None => Ok(run),
        }
    };
    found.into_iter().map(retime).collect()
}

/// `None` for a shard, whose calls are in the merged run.
fn figures(path: &Path, like: Option<&PacedLine>) -> Result<Option<RunFigures>> {
    let stored = read_results(path)?;
    let (later, retimed_by_ms) = like.and_then(|line| retimed(&stored, line)).unzip();
    let results = later.unwrap_or(stored);
    let modified =
        || Ok(path.metadata().and_then(|file| file.modified()).map_err(|cause| Error::bad_file(path, cause))?.into());
    let started = results.origin.as_ref().map_or_else(modified, |origin| Ok::<_, Error>(origin.started))?;
    let name = path.parent().unwrap_or(path).display().to_string();
    let is_whole = results.shard.is_none_or(|shard| shard.count == 1);
    let suite = Versions::of(&results).cases;
    Ok(is_whole.then(|| RunFigures { retimed_by_ms, ..RunFigures::of(name, started, suite, &results) }))
}
