//! `voicerig tts`

use std::path::{Path, PathBuf};

use audio::Millis;
use base::{Error, Result, files};
use format::evidence::{CallEvidence, EVIDENCE_FILE, ReplyDelivery, TurnEvidence};
use format::recording::Synthesis;
use judge::checks::apology::APOLOGY;
use judge::{CallResult, Check, Outcome, Verdict};
use language::Language;
use language::mishearing::Mishearings;
use net::SpeechApi;
use report::{Report, printable, terminal};
use serde::Serialize;

use super::{Exit, WhisperOptions, catch_interrupts, counter, output, share};
use crate::corpus::files::is_audio;
use crate::run::{Assessment, Edits, Judged, Progress, TextRun};
use crate::store::RunFolder;
use crate::tts::{self, Audition, Line, Synthesiser};

/// Check a speech synthesiser alone: whether it is understood, and whether its apologies sound flat
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig tts synthesised --out runs/voice
  voicerig tts replies.csv --audio synthesised --min-expressiveness 30 --out runs/voice
  voicerig tts replies.csv --tts 'http://localhost:8880/v1#model=kokoro&voice=af_heart' --out tts/heart
  voicerig tts replies.csv --tts-command 'espeak-ng -w \"$VOICERIG_AUDIO\" -- \"$VOICERIG_TEXT\"'

With --out it writes a run, which `baseline`, `compare` and `report` take.")]
#[command(group = clap::ArgGroup::new("synthesiser"))]
pub(crate) struct Arguments {
    /// A sheet with the column `text`, `file` or both, and optionally `id`, `language` and `keywords`; or a folder of
    /// synthesised audio, with or without such a sheet as its manifest.csv
    #[arg(value_name = "SHEET|DIR")]
    lines: PathBuf,
    /// An OpenAI-compatible speech endpoint or wyoming://HOST:PORT, with the options model, voice and bearer_env
    #[arg(long, value_name = "URL", group = "synthesiser")]
    tts: Option<String>,
    /// A shell command that says $VOICERIG_TEXT into the file $VOICERIG_AUDIO, or to its output
    #[arg(long, value_name = "COMMAND", group = "synthesiser")]
    tts_command: Option<String>,
    /// The folder that holds each `file` of the sheet [default: the sheet's own]
    #[arg(long, value_name = "DIR", group = "synthesiser")]
    audio: Option<PathBuf>,
    /// The language of the lines that state none [default: that of the text, or else detected in the audio]
    #[arg(long)]
    language: Option<Language>,
    /// The share of a line's words, or Chinese characters, that whisper may get wrong
    #[arg(long, value_name = "PERCENT", default_value = "25", value_parser = share)]
    max_error_rate: f64,
    /// Fail an apology whose expressiveness, from 0 to 100, is under this
    #[arg(long, value_name = "N", value_parser = floor)]
    min_expressiveness: Option<f64>,
    /// The voice's version, to record with the run
    #[arg(long, value_name = "TEXT", env = "VOICERIG_BOT_VERSION")]
    bot_version: Option<String>,
    /// Keep the audio, the results and the report in this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object per line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

fn floor(typed: &str) -> Result<f64, &'static str> {
    typed.parse().ok().filter(|floor| (1.0..=100.0).contains(floor)).ok_or("give a number from 1 to 100")
}

#[derive(Serialize)]
struct Printed<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    text: Option<&'a str>,
    #[serde(flatten)]
    outcome: T,
}

#[derive(Serialize)]
struct Spoken<'a> {
    id: &'a str,
    verdict: Verdict,
    heard: String,
    duration_ms: Millis,
    mishearings: Option<Mishearings>,
    checks: Vec<&'a Check>,
    #[serde(flatten)]
    delivery: ReplyDelivery,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let (synthesiser, lines) = chosen(&arguments)?;
    let scratch = tempfile::tempdir().map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?;
    let folder = arguments.out.as_deref().unwrap_or(scratch.path());
    if RunFolder::exists(folder) {
        return Err(Error::bad_file(folder, "it holds a run already; name a new folder"));
    }
    RunFolder::check_free(folder)?;
    let transcriber = &mut arguments.whisper.transcriber();
    transcriber.prepare(lines.iter().map(|line| line.entry.language()))?;

    let (count, interrupt) = (counter(), &catch_interrupts()?);
    let limits = Synthesis { max_error_rate: arguments.max_error_rate };
    let version = arguments.bot_version.filter(|version| !version.is_empty());
    let audition = Audition { synthesiser: &synthesiser, lines: &lines, limits, version, interrupt };
    let (run, faults) = audition.record(folder, &count)?;
    let stopped = (faults.len() < lines.len()).then(|| Error::rig("it was interrupted"));
    let observer = &|progress: Progress| {
        if let Progress::Judging { index, of, case } = progress {
            count(index, of, &format!("judging {case}"));
        }
    };
    let (edits, text_run, judged) = (Edits::Given(&[]), &TextRun::default(), Judged::default());
    let results = Assessment { edits, text_run, judged, model: None, transcriber, observer }.of(&run, stopped)?;
    drop(count);

    let mut exit = Exit::from(results.verdict);
    for ((line, call), fault) in lines.iter().zip(&results.calls).zip(faults) {
        let is_given = matches!(synthesiser, Synthesiser::Folder(_));
        let file = is_given.then_some(line.entry.file.as_str());
        let text = Some(line.entry.text.as_str()).filter(|text| !text.is_empty());
        match fault {
            Some(error) => {
                exit = exit.max(output::report_error(&error));
                if arguments.json {
                    output::print_json(&Printed {
                        file,
                        text,
                        outcome: serde_json::json!({ "error": error.to_string() }),
                    })?;
                }
            }
            None => {
                let printed = Printed { file, text, outcome: Spoken::read(folder, call)? };
                output::show(arguments.json, &printed, || describe(&printed))?;
            }
        }
    }
    if !arguments.json && lines.len() > 1 {
        output::print(format!("\n{}", terminal::summary(&results)));
    }
    if arguments.out.is_some() {
        output::publish(&Report::of_run(folder, &results));
    }
    Ok(exit)
}

fn chosen(arguments: &Arguments) -> Result<(Synthesiser, Vec<Line>)> {
    let path = &arguments.lines;
    let has_synthesiser = arguments.tts.is_some() || arguments.tts_command.is_some() || arguments.audio.is_some();
    if is_audio(path) && path.is_file() {
        return Err(Error::bad_file(path, "name its folder, or a sheet; `voicerig prosody` measures single files"));
    }
    if path.is_dir() && has_synthesiser {
        return Err(Error::bad_file(path, "--tts, --tts-command and --audio take a sheet, and this is a folder"));
    }
    let (synthesiser, entries) = if let Some(url) = &arguments.tts {
        let api = SpeechApi::synthesiser(url).map_err(|error| error.within("--tts"))?;
        (Synthesiser::Api(Box::new(api)), tts::in_sheet(path, "text")?)
    } else if let Some(command) = &arguments.tts_command {
        (Synthesiser::Command(command.clone()), tts::in_sheet(path, "text")?)
    } else if path.is_dir() {
        (Synthesiser::Folder(path.clone()), tts::in_folder(path)?)
    } else {
        let own = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = arguments.audio.as_deref().unwrap_or(own);
        let advised = |error: Error| match path.is_file() && tts::in_sheet(path, "text").is_ok() {
            true => Error::input(format!("{error}. To have its `text` spoken, give --tts or --tts-command")),
            false => error,
        };
        let entries = tts::in_sheet(path, "file").map_err(advised)?;
        if !folder.is_dir() {
            return Err(Error::bad_file(folder, "there is no such folder"));
        }
        (Synthesiser::Folder(folder.into()), entries)
    };
    let lines = tts::lines(entries, arguments.language, arguments.min_expressiveness);
    Ok((synthesiser, lines.map_err(|error| error.within(path.display()))?))
}

impl<'a> Spoken<'a> {
    fn read(run: &Path, call: &'a CallResult) -> Result<Self> {
        let path = run.join(&call.recording).join(EVIDENCE_FILE);
        let turn = files::read_json::<CallEvidence>(&path)?.turns.pop().unwrap_or_default();
        let heard = turn.reply_text().unwrap_or_default();
        let TurnEvidence { window, against_text: mishearings, delivery: Some(delivery), .. } = turn else {
            return Err(Error::rig(format!("{} holds no measurement", path.display())));
        };
        let (id, verdict, checks) = (&call.case, call.verdict, call.all_checks().collect());
        Ok(Self { id, verdict, heard, duration_ms: window.duration(), mishearings, checks, delivery })
    }
}

fn describe(Printed { file, text, outcome: spoken }: &Printed<Spoken>) -> String {
    let title: Vec<&str> = file.iter().chain(text).copied().collect();
    let mut lines = vec![format!("{}  {}", terminal::verdict(spoken.verdict), printable(&title.join("  ")))];
    let differs = spoken.mishearings.as_ref().is_none_or(|found| found.errors > 0);
    lines.extend(differs.then(|| format!("  heard: {}", printable(&spoken.heard))));
    let ReplyDelivery { whole, apology, .. } = &spoken.delivery;
    let figures = [
        whole.pitch_spread_st.map(|spread| format!("pitch spread {spread}")),
        whole.syllables_per_second.map(|pace| format!("{pace:.1} syllables/s")),
        whole.loudness_lufs.map(|loudness| format!("{:.1} LUFS", loudness.0)),
        Some(format!("{:.1} s", spoken.duration_ms.seconds())),
    ];
    lines.push(format!("  {}", figures.into_iter().flatten().collect::<Vec<_>>().join(", ")));
    lines.extend(apology.iter().map(|apology| {
        let score = apology.expressiveness.map_or(String::new(), |score| format!(", expressiveness {score:.0}"));
        format!("  apology \"{}\"{score}", printable(&apology.text))
    }));
    let is_shown =
        |check: &&&Check| check.verdict().is_some() && (check.outcome != Outcome::Pass || check.is(&APOLOGY));
    lines.extend(spoken.checks.iter().filter(is_shown).map(|check| format!("  {}", terminal::check(check))));
    lines.join("\n")
}
