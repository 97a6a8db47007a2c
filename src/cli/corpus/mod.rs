//! `voicerig corpus`: makes and looks after a folder of labelled clips.

mod agreement;
mod check;
mod import;
mod record;
mod redact;
mod summary;
mod synthesise;

use base::Result;
use clap::Args;
use format::corpus::{Corpus, Entry, MANIFEST};
use language::Language;
use report::counted;

use super::{Exit, WhisperOptions, counter, output};

/// Import, record, synthesise, check and redact callers' clips
#[derive(Args)]
#[command(after_help = "\
Examples:
  voicerig corpus import recordings/labels.xlsx --into callers --origin human --licence internal
  voicerig corpus record lines.csv --into callers --speaker s01
  voicerig corpus check callers
  voicerig corpus summary callers")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

commands! {
    Import: import, Record: record, #[command(alias = "synthesize")] Synthesise: synthesise, Check: check,
    #[command(alias = "coverage")] Summary: summary, Redact: redact, #[command(alias = "kappa")] Agreement: agreement,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    arguments.command.execute()
}

#[derive(Args)]
#[command(next_help_heading = "Labels for the clips that have none")]
struct UsualLabels {
    #[arg(long)]
    language: Option<Language>,
    #[arg(long, value_name = "TEXT")]
    accent: Option<String>,
    /// The terms under which the clips may be used
    #[arg(long, alias = "license", value_name = "TEXT")]
    licence: Option<String>,
}

impl UsualLabels {
    fn entry(self) -> Entry {
        Entry { language: self.language, accent: self.accent, licence: self.licence, ..Entry::default() }
    }
}

fn conclude(added: usize, corpus: &Corpus, json: bool) -> Result<Exit> {
    let (manifest, clips) = (corpus.folder.join(MANIFEST).display().to_string(), corpus.entries.len());
    let counts = serde_json::json!({ "manifest": manifest, "added": added, "clips": clips });
    output::show(json, &counts, || format!("{} added; {manifest} lists {clips}", counted(added, "clip")))?;
    Ok(Exit::Passed)
}
