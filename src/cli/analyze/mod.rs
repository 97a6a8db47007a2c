//! `voicerig analyze`: the turns and waits of calls recorded elsewhere, and with `--out` their verdicts.

mod figures;
mod text;

use std::path::{Path, PathBuf};

use analysis::evidence::{Channels, RecordedCall, Sides, Transcriber};
use audio::{Millis, Percentiles};
use base::{Error, Result};
use clap::Args;
use figures::Figures;
use format::target::load_policy;
use language::Language;
use measure::Timeline;
use report::{Report, counted, terminal};
use serde::Serialize;

use super::{Exit, Watcher, WhisperOptions, output};
use crate::corpus::files::audio_in;
use crate::production::import::{Import, LONGEST_HOLD, LONGEST_WAIT, Standards};
use crate::run::{Assessment, Edits, Judged, Progress, TextRun};

/// Find the turns of recorded calls, time the bot's replies, and judge them as a run
#[derive(Args)]
#[command(after_help = "\
Examples:
  voicerig analyze call.mp3
  voicerig analyze recordings --out runs/monday
  voicerig analyze --json --no-transcribe --caller-channel right calls/*.flac
  voicerig analyze caller.wav --bot agent.wav --bot-offset-ms 2051 --language en")]
pub(crate) struct Arguments {
    /// Stereo calls with one side on each channel, or folders of them; or with --bot, the caller's side of one call
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// Give times only, and load no recogniser. The sides, fillers and transfers then cannot be told
    #[arg(long)]
    no_transcribe: bool,
    /// Without it, each call's language is detected
    #[arg(long)]
    language: Option<Language>,
    /// Print one JSON object per call
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    whisper: WhisperOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
struct Judging {
    /// Judge the calls, and write them to this new folder as a run with its report
    #[arg(long, value_name = "DIR", conflicts_with = "no_transcribe")]
    out: Option<PathBuf>,
    /// The longest wait for a reply that passes [default: 3000]
    #[arg(long, value_name = "MS", requires = "out", value_parser = limit)]
    latency_ms: Option<Millis>,
    /// The same for the answer behind a filler [default: 8000]
    #[arg(long, value_name = "MS", requires = "out", value_parser = limit)]
    answer_ms: Option<Millis>,
    /// What the bot may promise and must not contradict, as for `voicerig score`
    #[arg(long, value_name = "FILE", requires = "out")]
    policy: Option<PathBuf>,
}

fn limit(text: &str) -> Result<Millis, &'static str> {
    let limit = text.parse::<u16>().ok().filter(|&limit| limit <= 60_000);
    limit.map(|limit| Millis(limit.into())).ok_or("give whole milliseconds, up to 60000")
}

#[derive(Serialize)]
struct Analysis {
    channels: Option<Channels>,
    #[serde(flatten)]
    call: RecordedCall,
    latency: Option<Percentiles>,
    answer: Option<Percentiles>,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let Arguments { paths, language, json, sides, .. } = &arguments;
    let files = recordings(paths)?;
    if sides.bot.is_some() && files.len() > 1 {
        return Err(Error::input("--bot names the other side of one call, so give one FILE with it"));
    }
    let mut import = arguments.judging.import(&files)?;
    let mut transcriber = (!arguments.no_transcribe).then(|| arguments.whisper.transcriber());
    if let Some(transcriber) = &mut transcriber {
        transcriber.prepare([language.unwrap_or_default()])?;
    }
    let (mut all, mut assumed) = (Vec::new(), 0);
    let work = |path: &Path| {
        let tracks = sides.read(path, transcriber.as_mut(), *language)?;
        let timeline = Timeline::survey(&tracks.caller, &tracks.bot)?;
        let call = match &mut transcriber {
            Some(transcriber) => RecordedCall::transcribe(&timeline, &tracks.caller, *language, transcriber)?,
            None => RecordedCall::time(&timeline),
        };
        import.iter_mut().try_for_each(|import| import.add(path, &tracks, &call))?;
        let is_assumed = tracks.channels.as_ref().is_some_and(Channels::are_assumed);
        assumed += usize::from(is_assumed);
        let figures = Figures::of(&call);
        let (latency, answer) = (figures.latency(), figures.answer());
        // Its times may be the caller's. Without words that goes for every call, and the warning has to do.
        if !is_assumed || transcriber.is_none() {
            all.push((path.to_owned(), figures));
        }
        Ok(Analysis { channels: tracks.channels.clone(), call, latency, answer })
    };
    let mut exit = output::each_file(&files, *json, work, text::call)?;
    if let Some(((import, folder), transcriber)) = import.zip(arguments.judging.out.as_ref()).zip(transcriber.as_mut())
    {
        exit = exit.max(judge(import, folder, transcriber, *json)?);
    } else if !json && all.len() > 1 {
        output::print(text::pooled(all));
    }
    if assumed > 0 {
        let (cause, result) = match transcriber {
            Some(_) => ("the words", "and those times are left out of the totals"),
            None => ("sound alone", "and if it is on the left, the times are the caller's"),
        };
        output::warn(format!(
            "in {}, {cause} could not tell which side is the bot. It was assumed to be on the right, {result}; \
             --caller-channel settles it",
            counted(assumed, "call")
        ));
    }
    Ok(exit)
}

fn recordings(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found = if path.is_dir() { audio_in(path)? } else { vec![path.clone()] };
        if found.is_empty() {
            return Err(Error::bad_file(path, "this folder holds no recording"));
        }
        files.extend(found);
    }
    Ok(files)
}

impl Judging {
    fn import(&self, files: &[PathBuf]) -> Result<Option<Import>> {
        let Some(folder) = &self.out else { return Ok(None) };
        let standards = Standards {
            latency: self.latency_ms.unwrap_or(LONGEST_WAIT),
            answer: self.answer_ms.unwrap_or(LONGEST_HOLD),
            policy: self.policy.as_deref().map(load_policy).transpose()?.unwrap_or_default(),
        };
        Import::new(folder, files, standards).map(Some)
    }
}

fn judge(import: Import, folder: &Path, transcriber: &mut Transcriber, json: bool) -> Result<Exit> {
    let (watcher, text_run) = (Watcher::new(json), &TextRun::default());
    let observer = &|progress: Progress| watcher.observe_all_but_verdicts(progress);
    let (edits, judged) = (Edits::Given(&[]), Judged::default());
    let results = import.judge(Assessment { edits, text_run, judged, model: None, transcriber, observer })?;
    drop(watcher);
    if !json {
        output::print(format!("{}\n{}", text::worst(&results), terminal::summary(&results)));
    }
    output::publish(&Report::of_run(folder, &results));
    Ok(results.verdict.into())
}
