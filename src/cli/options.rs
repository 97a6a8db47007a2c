//! The options that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use analysis::evidence::Transcriber;
use base::Result;
use clap::Args;
use format::target::{self, Target};

use super::{Exit, Watcher};
use crate::run::{Assessment, Edits, Judged, Progress, TextRun};
use crate::store::RunFolder;

/// The options of every command that transcribes.
#[derive(Args)]
#[command(next_help_heading = "Transcription")]
pub(crate) struct WhisperOptions {
    /// tiny, base, small or large-v3-turbo; or a ggml file, or a folder of safetensors [default: base for English, small for Mandarin]
    #[arg(long, value_name = "NAME|PATH")]
    model: Option<String>,
    /// The model that hears again what would fail or be inconclusive, or `off` [default: VOICERIG_SECOND_OPINION, or
    /// large-v3-turbo]
    #[arg(long, value_name = "NAME|PATH|off")]
    pub(crate) second_opinion: Option<String>,
    /// Product names and terms, spelled as they should be written
    #[arg(long, value_name = "TERM,…", value_delimiter = ',')]
    glossary: Vec<String>,
    /// Threads for whisper [default: VOICERIG_THREADS, or up to 4]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZeroUsize>,
}

impl WhisperOptions {
    pub(crate) fn transcriber(&self) -> Transcriber {
        Transcriber::new(self.model.clone(), self.threads.map(NonZeroUsize::get), self.glossary.clone())
            .with_second_opinion(self.second_opinion.clone())
    }

    /// With the target's glossary too.
    pub(crate) fn transcriber_for(&self, target: &Target) -> Transcriber {
        let mut transcriber = self.transcriber();
        transcriber.add_to_glossary(&target.settings.glossary);
        transcriber
    }
}

/// The options of the commands that judge calls which were made earlier.
#[derive(Args)]
pub(crate) struct JudgingOptions {
    /// A run of the same cases against the bot's text target, to tell faults of speech from faults of dialogue
    #[arg(long, value_name = "DIR")]
    text_run: Option<PathBuf>,
    /// The file whose `[model]` rates `rubrics` [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print results.json, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

impl JudgingOptions {
    /// `open` gives the run, once these options are known to be sound.
    pub(crate) fn judge(
        &self,
        cases: &[String],
        edits: Edits,
        judged: Judged,
        open: impl FnOnce() -> Result<RunFolder>,
    ) -> Result<Exit> {
        let model = target::model_settings(self.config.as_deref())?;
        let (text_run, run) = (&TextRun::open(self.text_run.as_deref(), cases.iter())?, open()?);
        let (watcher, transcriber) = (Watcher::new(self.json), &mut self.whisper.transcriber());
        let observer = &|progress: Progress| watcher.observe(progress);
        let results =
            Assessment { edits, text_run, judged, model: model.as_ref(), transcriber, observer }.of(&run, None)?;
        watcher.conclude(&results, &run.path)
    }
}

pub(crate) fn filled(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or("it must not be empty")
}

/// From a percentage to a fraction.
pub(crate) fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent: &f64| (0.0..=100.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("give a percentage from 0 to 100")
}
