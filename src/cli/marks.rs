//! `voicerig marks`

use std::collections::HashSet;
use std::path::PathBuf;

use base::{Error, Result, files};
use report::marks::{Marks, Taken, terminal};
use report::{Report, Run};

use super::{Exit, output};
use crate::store::{self, RunFolder};

/// Import the marks that reviewers saved from a report, and show false passes and disagreements
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig marks runs/today marks-qa-lead.json marks-support-lead.json
  voicerig marks runs/today

Marks change no verdict. The exit code is 1 if a reviewer would fail a call that passed, and otherwise 0.")]
pub(crate) struct Arguments {
    /// The run whose report was reviewed
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Files saved from that report. A reviewer's later mark on a call replaces their earlier one
    files: Vec<PathBuf>,
    /// Print the review as JSON, on one line
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let folder = &arguments.folder;
    let results = store::read_results(folder)?;
    let run = Run::new(folder, &results);
    if !arguments.files.is_empty() {
        import(&run, &arguments.files)?;
        output::publish(&Report::of_run(folder, &results));
    }
    let advice = "it has no marks; mark verdicts in its report.html, save the marks, and name that file here";
    let review = run.review()?.ok_or_else(|| Error::bad_file(folder, advice))?;
    output::show(arguments.json, &files::versioned(&review), || terminal::review(&review))?;
    Ok(if review.false_passes.count > 0 { Exit::BotFailed } else { Exit::Passed })
}

/// Takes all of the files, or none.
fn import(run: &Run, paths: &[PathBuf]) -> Result<()> {
    let _held = RunFolder::open(run.folder)?;
    let ids: HashSet<&str> = run.calls().map(|(id, _)| id).collect();
    let (mut marks, mut told) = (Marks::of_run(run.folder)?, Vec::new());
    for path in paths {
        let (ours, others): (Vec<_>, Vec<_>) =
            Marks::read(path)?.marks.into_iter().partition(|mark| ids.contains(&*mark.call));
        if ours.is_empty() {
            return Err(Error::bad_file(path, format!("none of its marks is on a call of {}", run.folder.display())));
        }
        let taken: Vec<Taken> = ours.into_iter().map(|mark| marks.take(mark)).collect();
        let [new, changed, known] =
            [Taken::New, Taken::Changed, Taken::Known].map(|kind| taken.iter().filter(|taken| **taken == kind).count());
        let strays = (!others.is_empty()).then(|| format!("; {} left out, as this run has no such call", others.len()));
        let strays = strays.unwrap_or_default();
        told.push(format!("{}: {new} new, {changed} changed, {known} known{strays}", path.display()));
    }
    marks.save(run.folder)?;
    output::note(told.join("\n"));
    Ok(())
}
