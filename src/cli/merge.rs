//! `voicerig merge`

use std::path::PathBuf;

use base::Result;
use format::target;

use super::exit::Exit;
use super::output;
use super::progress::Watcher;
use super::transcribe::WhisperOptions;
use crate::run::{Assessment, Edits, Judged, TextRun};
use crate::store::Shards;

/// Put the shards of a run together, as the run that it would have been without --shard
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig run cases --target staging --shard 1/2 --out shards/1
  voicerig run cases --target staging --shard 2/2 --out shards/2
  voicerig merge shards/* --out runs/whole")]
pub struct Arguments {
    /// Folders that `voicerig run --shard` wrote, in any order. They are left as they are
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// A new folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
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
    let shards = Shards::open(&arguments.shards)?;
    let cases = shards.folders.iter().flat_map(|shard| &shard.plan.calls).map(|call| &call.case);
    let text_run = TextRun::open(arguments.text_run.as_deref(), cases)?;
    let judged = Judged::earlier(&shards.folders);
    let run = shards.merge_into(&arguments.out)?;
    for shard in &shards.missing {
        output::note(format!("Shard {shard} is missing, so its calls count as not called."));
    }
    let watcher = Watcher::new(arguments.json);
    let assessment = Assessment {
        edits: Edits::Given(&[]),
        text_run: &text_run,
        judged,
        model: model.as_ref(),
        transcriber: &mut arguments.whisper.transcriber(),
        observer: &|progress| watcher.observe(progress),
    };
    let results = assessment.of(&run, None)?;
    watcher.conclude(&results, &arguments.out)
}
