//! `voicerig merge`

use std::path::PathBuf;

use base::Result;

use super::{Exit, JudgingOptions, output};
use crate::run::{Edits, Judged};
use crate::store::Shards;

/// Put the shards of a run together, as the run that it would have been without --shard
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig run cases --target staging --shard 1/2 --out shards/1
  voicerig run cases --target staging --shard 2/2 --out shards/2
  voicerig merge shards/* --out runs/whole")]
pub(crate) struct Arguments {
    /// Folders that `voicerig run --shard` wrote, in any order. They are left as they are
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// A new folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    options: JudgingOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let shards = Shards::open(&arguments.shards)?;
    let calls = shards.folders.iter().flat_map(|shard| &shard.plan.calls);
    let cases: Vec<String> = calls.map(|call| call.case.clone()).collect();
    arguments.options.judge(&cases, Edits::Given(&[]), Judged::earlier(&shards.folders), || {
        let run = shards.merge_into(&arguments.out)?;
        for shard in &shards.missing {
            output::note(format!("Shard {shard} is missing, so its calls count as not called."));
        }
        Ok(run)
    })
}
