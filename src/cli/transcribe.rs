//! `voicerig transcribe`: what is said in audio files.

use std::path::PathBuf;

use audio::Track;
use base::Result;
use clap::Args;
use format::evidence::Transcript;
use language::Language;

use super::{Exit, WhisperOptions, output};

/// Write down what is said in audio files
#[derive(Args)]
#[command(after_help = "\
Examples:
  voicerig transcribe reply.wav
  voicerig transcribe --json --language zh --model small --glossary 顺丰,花呗 calls/*.flac")]
pub(crate) struct Arguments {
    /// Audio files of any length; channels are mixed
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Without it, each file's language is detected
    #[arg(long)]
    language: Option<Language>,
    /// Print one JSON object per file, with each word's time and confidence
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(Arguments { files, language, json, whisper }: Arguments) -> Result<Exit> {
    let mut transcriber = whisper.transcriber();
    transcriber.prepare([language.unwrap_or_default()])?;
    let describe = |path: &std::path::Path, transcript: &Transcript| {
        let text = if transcript.text.is_empty() { "(no speech)" } else { &transcript.text };
        format!("{}: {text}", path.display())
    };
    output::each_file(&files, json, |path| transcriber.transcribe_all(&Track::read_mono(path)?, language), describe)
}
