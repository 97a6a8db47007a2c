//! `voicerig corpus import`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use analysis::evidence::Channel;
use audio::Millis;
use base::Result;
use format::corpus::{Corpus, Entry, Origin, UNCHECKED_TEXT};
use itertools::Itertools;
use report::{counted, printable};

use super::{Exit, UsualLabels, WhisperOptions, conclude, counter, output};
use crate::corpus::import::{self, Format, Haul, call};
use crate::corpus::selection::Selection;

/// Add clips from a public set, a sheet, Kaldi or a recorded call, each at its own level
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig corpus import recordings/labels.xlsx --into callers --origin human --licence internal
  voicerig corpus import CREMA-D --where emotion=angry,neutral --limit 200 --into callers
  voicerig corpus import wake-word-benchmark/audio/computer --into wake-words
  voicerig corpus import data/test --into callers --language zh --origin human
  voicerig corpus import call.wav --channel left --into callers --speaker customer-17")]
pub(crate) struct Arguments {
    /// Sheets, folders or recorded calls
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// The corpus, which is made if it is new
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// [default: told from each source]
    #[arg(long)]
    format: Option<Format>,
    /// Only the clips with one of these labels, such as emotion=angry,neutral. May be repeated
    #[arg(long = "where", value_name = "COLUMN=LABEL,…")]
    only: Vec<Selection>,
    /// At most this many clips of each source: a random sample, which is the same each time
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    /// The side to take from a stereo call
    #[arg(long, value_name = "SIDE", help_heading = "Calls")]
    channel: Option<Channel>,
    /// A longer pause ends a turn
    #[arg(long, value_name = "MS", default_value_t = 1200, value_parser = clap::value_parser!(u32).range(400..), help_heading = "Calls")]
    pause_ms: u32,
    /// Leave the turns' text empty, and load no recogniser
    #[arg(long, help_heading = "Calls")]
    no_transcribe: bool,
    #[command(flatten)]
    usual: UsualLabels,
    #[arg(long, value_name = "ID")]
    speaker: Option<String>,
    /// [default: human for a call]
    #[arg(long)]
    origin: Option<Origin>,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let mut corpus = Corpus::open_or_new(&arguments.into)?;
    let usual = Entry { speaker: arguments.speaker, origin: arguments.origin, ..arguments.usual.entry() };
    let mut transcriber = (!arguments.no_transcribe).then(|| arguments.whisper.transcriber());
    let (mut found, counter) = (Vec::new(), counter());
    let mut haul = Haul::new(&usual, &arguments.only, arguments.limit.map(usize::from));
    for source in &arguments.sources {
        let format = arguments.format.map_or_else(|| Format::of(source), Ok)?;
        let (channel, pause) = (arguments.channel.map(|channel| channel as usize), Millis(arguments.pause_ms.into()));
        let side = call::Side { channel, pause, language: usual.language, transcriber: transcriber.as_mut() };
        let mut clips = format.find(source, &counter, side, &mut haul)?;
        for clip in &mut clips {
            clip.entry.origin = clip.entry.origin.or((format == Format::Call).then_some(Origin::Human));
        }
        found.extend(clips);
    }
    haul.check()?;
    let added = import::add(&mut found, &mut haul.left_out, &mut corpus, &counter)?;
    drop(counter);
    if !haul.left_out.is_empty() {
        output::warn(format!("left out {}:", counted(haul.left_out.len(), "clip")));
        for line in import::listing(&haul.left_out).lines().skip(1) {
            output::note(format!("  {}", printable(line)));
        }
    }
    let public = found.iter().filter(|clip| clip.is_public).map(|clip| &clip.entry);
    for (source, licence) in public.clone().filter_map(|it| it.source.as_ref().zip(it.licence.as_ref())).unique() {
        output::note(printable(&format!("From {source}. Licence: {licence}.")));
    }
    if public.clone().any(|entry| entry.text.is_empty()) {
        output::warn("this copy of the set has no transcripts; a sweep needs the manifest's `text` filled in");
    }
    if added < found.len() {
        output::note(format!("{} of them were there already, and keep their labels.", found.len() - added));
    }
    if found.iter().any(|clip| clip.entry.label(UNCHECKED_TEXT).is_some()) {
        output::note(format!(
            "The turns' text is whisper's: correct it in the manifest, and empty `{UNCHECKED_TEXT}`."
        ));
    }
    conclude(added, &corpus, arguments.json)
}
