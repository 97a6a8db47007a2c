//! `voicerig corpus import`

use std::path::PathBuf;

use analysis::evidence::Channel;
use audio::Millis;
use base::{Error, Result};
use format::corpus::{Corpus, Entry, Origin, UNCHECKED_TEXT};

use super::{Exit, UsualLabels, WhisperOptions, conclude, counter, output};
use crate::corpus::import::{self, Format, call};

/// Add clips from a sheet, RAVDESS, Kaldi or a recorded call, each at its own level
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig corpus import recordings/labels.xlsx --into callers --origin human --licence internal
  voicerig corpus import Audio_Speech_Actors_01-24 --into callers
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
    for source in &arguments.sources {
        let format = arguments.format.map_or_else(|| Format::of(source), Ok)?;
        let (channel, pause) = (arguments.channel.map(|channel| channel as usize), Millis(arguments.pause_ms.into()));
        let side = call::Side { channel, pause, language: usual.language, transcriber: transcriber.as_mut() };
        let mut clips = format.find(source, &counter, side)?;
        if clips.is_empty() {
            return Err(Error::bad_file(source, "no clip was found in it"));
        }
        for clip in &mut clips {
            clip.entry.fill_from(&usual);
            clip.entry.origin = clip.entry.origin.or((format == Format::Call).then_some(Origin::Human));
        }
        found.extend(clips);
    }
    let added = import::add(&found, &mut corpus, &counter)?;
    drop(counter);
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
