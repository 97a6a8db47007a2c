//! `voicerig corpus check`

use std::path::PathBuf;

use base::Result;
use format::corpus::Corpus;
use report::printable;

use super::{Exit, WhisperOptions, counted, counter, output};
use crate::corpus::check::{self, Checked};

/// Find clips that are missing, damaged, clipped, too quiet, noisy, doubled or unlabelled
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig corpus check callers
  voicerig corpus check callers --transcribe --strict

The exit code is 2 if a clip cannot be used, and otherwise 0.")]
pub(crate) struct Arguments {
    /// The corpus's folder, or its manifest
    corpus: PathBuf,
    /// Also check that each clip says its text
    #[arg(long)]
    transcribe: bool,
    /// Exit with 2 on a warning too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object per clip
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let corpus = Corpus::open(&arguments.corpus)?;
    let mut transcriber = arguments.transcribe.then(|| arguments.whisper.transcriber());
    let checked = check::check(&corpus, transcriber.as_mut(), &counter())?;
    let count = |of: fn(&Checked) -> usize| checked.iter().map(of).sum::<usize>();
    let (errors, warnings) = (count(|clip| clip.errors.len()), count(|clip| clip.warnings.len()));
    if arguments.json {
        checked.iter().try_for_each(output::print_json)?;
    } else {
        print_grouped("error", &checked, |clip| &clip.errors);
        print_grouped("warning", &checked, |clip| &clip.warnings);
        let counts = [(corpus.entries.len(), "clip"), (errors, "error"), (warnings, "warning")];
        output::print(counts.map(|(count, noun)| counted(count, noun)).join(", "));
    }
    Ok(if errors > 0 || arguments.strict && warnings > 0 { Exit::BadInput } else { Exit::Passed })
}

/// What many clips share takes one line.
fn print_grouped(severity: &str, checked: &[Checked], findings: fn(&Checked) -> &Vec<String>) {
    const MOST_NAMED: usize = 3;
    let mut groups: Vec<(&String, Vec<&str>)> = Vec::new();
    for (clip, finding) in checked.iter().flat_map(|clip| findings(clip).iter().map(move |finding| (clip, finding))) {
        match groups.iter_mut().find(|(known, _)| *known == finding) {
            Some((_, files)) => files.push(&clip.file),
            None => groups.push((finding, vec![&clip.file])),
        }
    }
    for (finding, files) in groups {
        let (named, others) = files.split_at(files.len().min(MOST_NAMED));
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        output::print(printable(&format!("{severity}: {}{more}: {finding}", named.join(", "))));
    }
}
