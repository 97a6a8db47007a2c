//! `voicerig run`

use std::path::PathBuf;

use super::exit::Exit;
use super::output;
use super::progress::{Watcher, catch_interrupts};
use super::schedule::ScheduleOptions;
use super::transcribe::WhisperOptions;
use crate::error::Result;
use crate::run::{Connection, Run, TextRun};
use crate::{case, target};

/// Call a bot with each case, record the calls, and judge them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig run cases --target demo --out runs/first
  voicerig run cases/late-parcel-en.yaml --target 'demo:?fault=flat-voice' --out runs/flat
  voicerig run cases --target ws://localhost:8765 --out runs/socket
  voicerig run cases --target http://localhost:8000/v1 --out runs/text
  voicerig run cases --target 'device:?output=USB&input=USB&loopback_channel=2' --out runs/bench
  voicerig run cases --target staging --tier smoke --repeat 10 --bot-version 2.4.1 --out runs/repeats
  voicerig run cases --target staging --rerun-failed runs/repeats --out runs/again
  voicerig run cases --target staging --repeat 20 --concurrency 50 --ramp-up 2m --out runs/load")]
pub struct Arguments {
    /// Case files, or folders of them
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// The bot: `demo`, a URL, or a name from voicerig.toml
    #[arg(long)]
    target: String,
    /// A new folder for the recordings and results.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Go on with the run in DIR: make only the calls that are missing or that a rig fault spoiled
    #[arg(long)]
    resume: bool,
    /// The bot's version, to record with the run [default: the target's `bot_version`]
    #[arg(long, value_name = "TEXT", env = "VOICERIG_BOT_VERSION")]
    bot_version: Option<String>,
    /// Only call and record, and leave the rest to `voicerig judge DIR`, here or on another machine
    #[arg(long, conflicts_with = "json")]
    no_judge: bool,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A run of the same cases against the bot's text target, to tell faults of speech from faults of dialogue
    #[arg(long, value_name = "DIR", conflicts_with = "no_judge")]
    text_run: Option<PathBuf>,
    /// Print results.json, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    schedule: ScheduleOptions,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
    let cases = case::load_all(&arguments.cases, true)?;
    let mut target = target::resolve(&arguments.target, arguments.config.as_deref())?;
    if let Some(version) = arguments.bot_version.filter(|version| !version.is_empty()) {
        target.settings.bot_version = Some(version);
    }
    let schedule = arguments.schedule.schedule(&target)?;
    let mut transcriber = arguments.whisper.transcriber();
    transcriber.add_to_glossary(&target.settings.glossary);
    let watcher = Watcher::new(arguments.json);
    let mut run = Run {
        cases: &cases,
        target: &target,
        folder: &arguments.out,
        resume: arguments.resume,
        schedule: &schedule,
        text_run: &TextRun::open(arguments.text_run.as_deref(), cases.iter().map(|file| &file.case.id))?,
        transcriber: &mut transcriber,
        interrupt: &catch_interrupts()?,
        observer: &|progress| watcher.observe(progress),
    };
    let connect = || Connection::open(&target, &Run::languages(&cases));
    if !arguments.no_judge {
        let results = run.execute(connect)?;
        return watcher.conclude(&results, &arguments.out);
    }
    let (recorded, stopped) = run.record(connect)?;
    drop(watcher);
    let is_whole = stopped.is_none() && recorded.outstanding()?.is_empty();
    let advice = if is_whole { "" } else { ", but some are missing or spoiled; --resume makes those" };
    output::note(format!("The calls are in {}, for `voicerig judge`{advice}.", arguments.out.display()));
    Ok(if is_whole { Exit::Passed } else { Exit::Inconclusive })
}
