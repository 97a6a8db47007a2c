//! `voicerig corpus summary`

use std::path::PathBuf;

use audio::Clip;
use base::Result;
use format::corpus::Corpus;
use report::aligned;

use super::{Exit, counted, output};
use crate::corpus::coverage::{Coverage, INTENSITIES, Label};

/// More values than this are only counted.
const MOST_LISTED: usize = 14;

/// Show what a corpus covers, and its gaps
#[derive(clap::Args)]
#[command(after_help = "Example:\n  voicerig corpus summary audio-corpus")]
pub(crate) struct Arguments {
    /// The corpus's folder, or its manifest
    corpus: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(Arguments { corpus, json }: Arguments) -> Result<Exit> {
    let corpus = Corpus::open(&corpus)?;
    let durations =
        corpus.entries.iter().map(|entry| Clip::read(&corpus.path_of(entry)).ok().map(|clip| clip.duration()));
    let coverage = Coverage::of(&corpus.entries, &durations.collect::<Vec<_>>());
    output::show(json, &coverage, || describe(&coverage))?;
    Ok(Exit::Passed)
}

fn describe(Coverage { clips, duration_ms, without_audio, labels, matrix, gaps }: &Coverage) -> String {
    let missing = if *without_audio > 0 { format!("; {without_audio} without audio") } else { String::new() };
    let title = format!("{}, {:.1} minutes{missing}", counted(*clips, "clip"), duration_ms.seconds() / 60.0);
    let labels = labels.iter().map(|label| vec![label.name.into(), values(label)]);
    let mut parts = vec![format!("{title}\n{}", aligned(&labels.collect::<Vec<_>>()))];
    if !matrix.is_empty() {
        let header = ["language".into(), "scenario".into()].into_iter().chain(INTENSITIES.map(|it| it.to_string()));
        let rows = matrix.iter().map(|row| {
            let counts = row.clips.values().map(usize::to_string);
            [row.language.to_string(), row.scenario.clone()].into_iter().chain(counts).collect()
        });
        parts.push(aligned(&std::iter::once(header.collect()).chain(rows).collect::<Vec<_>>()));
    }
    if !gaps.is_empty() {
        parts.push(format!("Gaps\n{}", aligned(&gaps.iter().map(|gap| vec![gap.clone()]).collect::<Vec<_>>())));
    }
    parts.join("\n\n")
}

fn values(Label { clips, unlabelled, .. }: &Label) -> String {
    let mut shown: Vec<String> = clips.iter().map(|(value, count)| format!("{value} ({count})")).collect();
    if let (true, Some(fewest), Some(most)) = (clips.len() > MOST_LISTED, clips.values().min(), clips.values().max()) {
        shown = vec![format!("{}, with {fewest} to {most} clips each", clips.len())];
    }
    shown.extend((*unlabelled > 0).then(|| format!("unlabelled ({unlabelled})")));
    shown.join(", ")
}
