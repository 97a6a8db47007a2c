//! `voicerig corpus synthesise`

use std::path::PathBuf;

use analysis::speech::Voice;
use base::{Error, Result};
use format::corpus::Corpus;

use super::{Exit, UsualLabels, conclude, counter};
use crate::corpus::synthesise;

/// Voice a script, each line as angry as its label, or make the synthesised clips that a corpus lacks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig corpus synthesise lines.csv --into callers --voice af_heart,am_michael,zf_xiaoyi
  voicerig corpus synthesise audio-corpus")]
pub(crate) struct Arguments {
    /// A sheet with a `text` column and any labels, or a .txt file of lines; or a corpus
    source: PathBuf,
    /// The corpus for a script's clips, which is made if it is new
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Each line is said in each of these that speaks its language, unless it names its own `voice`
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', requires = "into")]
    voice: Vec<Voice>,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    usual: UsualLabels,
}

pub(crate) fn execute(Arguments { source, into, voice, json, usual }: Arguments) -> Result<Exit> {
    match (source.is_dir(), into) {
        (true, None) => {
            let corpus = Corpus::open(&source)?;
            let made = synthesise::missing(&corpus, &counter())?;
            conclude(made, &corpus, json)
        }
        (false, Some(into)) => {
            let mut corpus = Corpus::open_or_new(&into)?;
            let made = synthesise::script(&source, &mut corpus, &voice, &usual.entry(), &counter())?;
            conclude(made, &corpus, json)
        }
        _ => Err(Error::input("give a script with --into DIR, or a corpus's folder alone")),
    }
}
