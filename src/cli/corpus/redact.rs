//! `voicerig corpus redact`

use std::path::PathBuf;

use base::{Result, read_file};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Subcommand};
use format::corpus::Corpus;
use report::printable;

use super::{Exit, WhisperOptions, counted, counter, output};
use crate::corpus::redact::{self, Application};

/// Take names, phone numbers, addresses, order numbers and rare terms out of text and audio, after a review
#[derive(Args)]
#[command(after_help = "\
Examples:
  voicerig corpus redact propose callers --out review.xlsx --terms rare-terms.txt
  voicerig corpus redact apply callers --review review.xlsx --reviewer qa-lead --out callers-redacted")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    /// Write a sheet of proposed spans, for a person to review and add to
    #[command(after_help = "Example:\n  voicerig corpus redact propose callers --out review.xlsx")]
    Propose(Propose),
    /// Write a redacted copy of the corpus, as a reviewed sheet says
    #[command(
        after_help = "Example:\n  voicerig corpus redact apply callers --review review.xlsx --reviewer qa --out safe"
    )]
    Apply(Apply),
}

#[derive(Args)]
struct Propose {
    /// The corpus's folder, or its manifest
    corpus: PathBuf,
    /// A new .csv or .xlsx file
    #[arg(long, value_name = "SHEET")]
    out: PathBuf,
    /// A file of rare terms to take out too, one a line
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    #[command(flatten)]
    whisper: WhisperOptions,
}

#[derive(Args)]
struct Apply {
    /// The corpus's folder, or its manifest
    corpus: PathBuf,
    /// The sheet from `propose`, after review
    #[arg(long, value_name = "SHEET")]
    review: PathBuf,
    /// Who reviewed it, for the manifest
    #[arg(long, value_name = "WHO", value_parser = NonEmptyStringValueParser::new())]
    reviewer: String,
    /// A new folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print one JSON object for each clip that changed
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    match arguments.step {
        Step::Propose(arguments) => propose(arguments),
        Step::Apply(arguments) => apply(arguments),
    }
}

fn propose(Propose { corpus, out, terms, whisper }: Propose) -> Result<Exit> {
    let (corpus, listed) = (Corpus::open(&corpus)?, terms.as_deref().map(read_file).transpose()?.unwrap_or_default());
    let terms: Vec<String> = listed.lines().map(str::trim).filter(|term| !term.is_empty()).map(String::from).collect();
    let spans = redact::propose(&corpus, &terms, &out, &mut whisper.transcriber(), &counter())?;
    let (spans, clips) = (counted(spans, "span"), counted(corpus.entries.len(), "clip"));
    output::print(format!("{spans} proposed for {clips} in {}", out.display()));
    output::note(
        "A recogniser misses names, so listen to every clip. Add a row with `file` and `words` for each detail that is \
         missing,\nset `action` to keep where one is harmless, and then run `voicerig corpus redact apply`.",
    );
    Ok(Exit::Passed)
}

fn apply(Apply { corpus, review, reviewer, out, json, whisper }: Apply) -> Result<Exit> {
    let corpus = Corpus::open(&corpus)?;
    let mut application =
        Application { sheet: &review, reviewer: &reviewer, out: &out, whisper: &mut whisper.transcriber() };
    let changed = application.apply(&corpus, &counter())?;
    for clip in &changed {
        output::show(json, clip, || printable(&format!("{} → {}: {}", clip.file, clip.new_file, clip.text)))?;
        for words in &clip.still_heard {
            output::warn(format!("{words:?} can still be heard in {}; widen its span, and apply again", clip.new_file));
        }
    }
    let (count, all) = (changed.len(), counted(corpus.entries.len(), "clip"));
    output::note(format!(
        "{count} of {all} redacted in {}. The original and the review sheet still hold the details.",
        out.display()
    ));
    Ok(if changed.iter().all(|clip| clip.still_heard.is_empty()) { Exit::Passed } else { Exit::Inconclusive })
}
