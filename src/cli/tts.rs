//! `voicerig tts`

use std::path::PathBuf;

use base::{Error, Result};
use format::corpus::Reader;
use judge::Outcome;
use judge::checks::apology::APOLOGY;
use net::SpeechApi;
use report::{printable, terminal};

use super::{Exit, WhisperOptions, counter, output, share};
use crate::store::RunFolder;
use crate::sweep::tts::{self, Spoken, Synthesiser};

/// Check a speech synthesiser alone: whether it is understood, and whether its apologies sound flat
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig tts replies.csv --tts 'http://localhost:8880/v1#model=kokoro&voice=af_heart' --out tts/heart
  voicerig tts replies.csv --tts-command 'espeak-ng -w \"$VOICERIG_AUDIO\" -- \"$VOICERIG_TEXT\"'")]
#[command(group = clap::ArgGroup::new("synthesiser").required(true))]
pub(crate) struct Arguments {
    /// A sheet with a column `text`, and optionally `language` and `keywords`
    lines: PathBuf,
    /// An OpenAI-compatible speech endpoint, with the options model, voice and bearer_env
    #[arg(long, value_name = "URL", group = "synthesiser")]
    tts: Option<String>,
    /// A shell command that says $VOICERIG_TEXT into the file $VOICERIG_AUDIO, or to its output
    #[arg(long, value_name = "COMMAND", group = "synthesiser")]
    tts_command: Option<String>,
    /// The share of a line's words, or Chinese characters, that whisper may get wrong
    #[arg(long, value_name = "PERCENT", default_value = "25", value_parser = share)]
    max_error_rate: f64,
    /// Keep the audio in this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object per line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let lines = Reader::open(&arguments.lines, "text")?.entries()?;
    if lines.is_empty() {
        return Err(Error::bad_file(&arguments.lines, "it has no line to say"));
    }
    let synthesiser = match &arguments.tts {
        Some(url) => Synthesiser::Api(Box::new(SpeechApi::synthesiser(url).map_err(|error| error.within("--tts"))?)),
        None => Synthesiser::Command(arguments.tts_command.clone().unwrap_or_default()),
    };
    let scratch = tempfile::tempdir().map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?;
    let folder = arguments.out.as_deref().unwrap_or(scratch.path());
    RunFolder::check_free(folder)?;
    std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
    let mut transcriber = arguments.whisper.transcriber();
    transcriber.prepare(lines.iter().map(|line| line.language()))?;

    let (count, mut outcomes) = (counter(), Vec::new());
    for (done, line) in lines.iter().enumerate() {
        count(done, lines.len(), &line.text);
        let audio = folder.join(format!("{:03}.wav", done + 1));
        let said = synthesiser.say(line, &audio);
        // Audio that cannot be read is the synthesiser's doing, not the user's.
        let check = |()| tts::check(line, &audio, arguments.max_error_rate, &mut transcriber).map_err(Error::rig);
        outcomes.push(said.and_then(check).map_err(|error| error.within(format!("line {}", done + 1))));
    }
    drop(count);
    let mut exit = Exit::Passed;
    for (line, outcome) in lines.iter().zip(outcomes) {
        exit = exit.max(outcome.as_ref().map_or_else(output::report_error, |spoken| spoken.verdict.into()));
        match (outcome, arguments.json) {
            (Ok(spoken), true) => output::print_json(&spoken)?,
            (Ok(spoken), false) => output::print(describe(&spoken)),
            (Err(error), true) => {
                output::print_json(&serde_json::json!({ "text": line.text, "error": error.to_string() }))?
            }
            (Err(_), false) => {}
        }
    }
    Ok(exit)
}

fn describe(spoken: &Spoken) -> String {
    let mut lines = vec![format!("{}  {}", terminal::verdict(spoken.verdict), printable(&spoken.text))];
    lines.extend((spoken.mishearings.errors > 0).then(|| format!("  heard: {}", printable(&spoken.heard))));
    let whole = &spoken.delivery.whole;
    let figures = [
        whole.pitch_spread_st.map(|spread| format!("pitch spread {spread}")),
        whole.syllables_per_second.map(|pace| format!("{pace:.1} syllables/s")),
        whole.loudness_lufs.map(|loudness| format!("{:.1} LUFS", loudness.0)),
        Some(format!("{:.1} s", spoken.duration_ms.seconds())),
    ];
    lines.push(format!("  {}", figures.into_iter().flatten().collect::<Vec<_>>().join(", ")));
    let shown = spoken.checks.iter().filter(|check| check.outcome != Outcome::Pass || check.is(&APOLOGY));
    lines.extend(shown.map(|check| format!("  {}", terminal::check(check))));
    lines.join("\n")
}
