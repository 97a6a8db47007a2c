//! `voicerig judge`

use std::path::PathBuf;

use base::{Error, Result};
use format::case;
use judge::checks;

use super::{Exit, JudgingOptions};
use crate::run::{Edits, Judged};
use crate::store::RunFolder;

/// Judge a run's recordings again, with its cases as they are now, without calling
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig judge runs/first
  voicerig judge runs/first stricter-cases --model small")]
pub(crate) struct Arguments {
    /// A folder that `voicerig run` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Edited cases, matched by id [default: the files that the run was made from, where they still exist]
    cases: Vec<PathBuf>,
    /// Use the cases as they stood when they were played
    #[arg(long, conflicts_with = "cases")]
    as_recorded: bool,
    #[command(flatten)]
    options: JudgingOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let run = RunFolder::open(&arguments.folder)?;
    let cases = case::load_all(&arguments.cases, false, &checks::FIELDS)?;
    if !cases.is_empty() && !cases.iter().any(|file| run.plan.calls.iter().any(|call| call.case == file.case.id)) {
        let cause = "this run called none of these cases; they are matched by `id`";
        return Err(Error::bad_file(&arguments.folder, cause));
    }
    let edits = if cases.is_empty() && !arguments.as_recorded { Edits::InPlace } else { Edits::Given(&cases) };
    let called: Vec<String> = run.plan.calls.iter().map(|call| call.case.clone()).collect();
    arguments.options.judge(&called, edits, Judged::default(), || Ok(run))
}
