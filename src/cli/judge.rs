//! `voicerig judge`

use std::path::PathBuf;

use base::{Error, Result};
use format::{case, target};
use judge::checks;

use super::exit::Exit;
use super::progress::Watcher;
use super::transcribe::WhisperOptions;
use crate::run::{Assessment, Edits, Judged, TextRun};
use crate::store::RunFolder;

/// Judge a run's recordings again, with its cases as they are now, without calling
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig judge runs/first
  voicerig judge runs/first stricter-cases --model small")]
pub struct Arguments {
    /// A folder that `voicerig run` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Edited cases, matched by id [default: the files that the run was made from, where they still exist]
    cases: Vec<PathBuf>,
    /// Use the cases as they stood when they were played
    #[arg(long, conflicts_with = "cases")]
    as_recorded: bool,
    /// A run of the same cases against the bot's text target, to tell faults of speech from faults of dialogue
    #[arg(long, value_name = "DIR")]
    text_run: Option<PathBuf>,
    /// The file whose `[model]` rates `rubrics` [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print results.json, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let model = target::model_settings(arguments.config.as_deref())?;
    let run = RunFolder::open(&arguments.folder)?;
    let cases = case::load_all(&arguments.cases, false, &checks::FIELDS)?;
    if !cases.is_empty() && !cases.iter().any(|file| run.plan.calls.iter().any(|call| call.case == file.case.id)) {
        return Err(Error::bad_file(
            &arguments.folder,
            "this run called none of these cases; they are matched by `id`",
        ));
    }
    let edits = if cases.is_empty() && !arguments.as_recorded { Edits::InPlace } else { Edits::Given(&cases) };
    let text_run = TextRun::open(arguments.text_run.as_deref(), run.plan.calls.iter().map(|call| &call.case))?;
    let watcher = Watcher::new(arguments.json);
    let assessment = Assessment {
        edits,
        text_run: &text_run,
        judged: Judged::default(),
        model: model.as_ref(),
        transcriber: &mut arguments.whisper.transcriber(),
        observer: &|progress| watcher.observe(progress),
    };
    let results = assessment.of(&run, None)?;
    watcher.conclude(&results, &arguments.folder)
}
