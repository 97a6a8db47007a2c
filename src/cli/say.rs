//! `voicerig say`: synthesises a caller.

use std::path::PathBuf;

use analysis::speech::{Delivery, Synthesiser, Voice};
use base::{Error, Result};
use language::Language;

use super::{Exit, output};

const FLAT_PITCH_RANGE: f32 = 0.05;

/// Synthesise a caller, from calm to furious
#[derive(clap::Args)]
#[command(after_help = "Example:\n  voicerig say \"Ten days, and still no parcel!\" --anger 5 --out late.wav")]
pub(crate) struct Arguments {
    /// What to say, in English or Mandarin
    text: String,
    /// The WAV file to write
    #[arg(long, value_name = "FILE.wav")]
    out: PathBuf,
    /// [default: the voice's, or else the text's]
    #[arg(long)]
    language: Option<Language>,
    /// Such as john, ljspeech, af_heart, am_michael, zf_xiaoxiao or zm_yunjian; an unknown name lists them all
    #[arg(long)]
    voice: Option<Voice>,
    /// From 1 (calm) to 5 (furious)
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=5))]
    anger: u8,
    /// Say it in a monotone, to hear what a flat apology is or to try a check on one
    #[arg(long)]
    flat: bool,
    /// Keep this share of the voice's melody: 0.5 is half
    #[arg(long, value_name = "SHARE", conflicts_with = "flat", value_parser = share)]
    melody: Option<f32>,
}

fn share(typed: &str) -> Result<f32, &'static str> {
    typed.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("write a number from 0 to 1")
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let Arguments { text, out, language, voice, anger, flat, melody } = arguments;
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav")) {
        return Err(Error::bad_file(&out, "the file will be a WAV file, so its name must end in .wav"));
    }
    if out.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Error::bad_file(&out, "its folder does not exist"));
    }
    let language = language.or(voice.map(Voice::language)).unwrap_or_else(|| Language::detect(&text));
    let usual = Delivery::caller(language, anger)?;
    let voice = voice.unwrap_or(usual.voice);
    if voice.language() != language {
        return Err(Error::input(format!("the voice {voice} speaks {}, not {language}", voice.language())));
    }
    let pitch_range = if flat { FLAT_PITCH_RANGE } else { usual.pitch_range * melody.unwrap_or(1.0) };
    let clip = Synthesiser::new().speak(&text, &Delivery { voice, pitch_range, ..usual })?;
    clip.write(&out)?;
    output::print(format!("{}: {:.1} s, {voice}, anger {anger}", out.display(), clip.duration().seconds()));
    Ok(Exit::Passed)
}
