//! `voicerig run`

use std::path::{Path, PathBuf};

use base::{Error, Result};
use format::case::{self, CaseFile, Filter};
use format::target;
use judge::compare::some_of;
use judge::{Labels, Verdict, checks};

use super::schedule::ScheduleOptions;
use super::{Exit, Watcher, WhisperOptions, catch_interrupts, output};
use crate::run::{Progress, Run, TextRun};
use crate::store;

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
pub(crate) struct Arguments {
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
    /// Call only the cases that did not pass in this earlier run
    #[arg(long, value_name = "DIR")]
    rerun_failed: Option<PathBuf>,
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
    filter: Filter,
    #[command(flatten)]
    schedule: ScheduleOptions,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let all = case::load_all(&arguments.cases, true, &checks::FIELDS)?;
    let retired: Vec<String> =
        all.iter().filter(|file| file.case.retired.is_some()).map(|file| file.case.id.clone()).collect();
    let mut cases = arguments.filter.apply(all)?;
    if let Some(earlier) = &arguments.rerun_failed {
        keep_failed(&mut cases, earlier, &arguments.out)?;
        if cases.is_empty() {
            output::note(format!("Every case passed in {}, so there is nothing to call again.", earlier.display()));
            return Ok(Exit::Passed);
        }
    }
    let mut target = target::resolve(&arguments.target, arguments.config.as_deref())?;
    if let Some(version) = arguments.bot_version.filter(|version| !version.is_empty()) {
        target.settings.bot_version = Some(version);
    }
    let schedule = arguments.schedule.schedule(&target)?;
    let mut transcriber = arguments.whisper.transcriber_for(&target);
    let watcher = Watcher::new(arguments.json);
    let text_run = TextRun::open(arguments.text_run.as_deref(), cases.iter().map(|file| &file.case.id))?;
    let (interrupt, observer) = (catch_interrupts()?, |progress: Progress| watcher.observe(progress));
    let run = Run::new(&cases, &target, &arguments.out, &mut transcriber, &interrupt, &observer);
    let mut run = Run { retired: &retired, resume: arguments.resume, schedule, text_run, ..run };
    if !arguments.no_judge {
        let results = run.execute()?;
        return watcher.conclude(&results, &arguments.out);
    }
    let (recorded, stopped) = run.record()?;
    drop(watcher);
    let is_whole = stopped.is_none() && recorded.outstanding()?.is_empty();
    let advice = if is_whole { "" } else { ", but some are missing or spoiled; --resume makes those" };
    output::note(format!("The calls are in {}, for `voicerig judge`{advice}.", arguments.out.display()));
    let withheld = Labels::critical_among(&recorded.plan.withheld, &recorded.plan.labels);
    if !withheld.is_empty() {
        let withheld = some_of(&withheld);
        output::note(format!("The run cannot pass without the critical cases that were withheld: {withheld}"));
    }
    Ok(if is_whole && withheld.is_empty() { Exit::Passed } else { Exit::Inconclusive })
}

/// A failed case that cannot be called again is an error, or the new run could pass without it.
fn keep_failed(cases: &mut Vec<CaseFile>, earlier: &Path, out: &Path) -> Result<()> {
    if out.canonicalize().is_ok_and(|out| earlier.canonicalize().is_ok_and(|earlier| earlier == out)) {
        return Err(Error::bad_file(out, "a finished call is never replaced; give --out a new folder"));
    }
    let results = store::read_results(earlier)?;
    let failed = results.cases.iter().filter(|case| case.verdict != Verdict::Pass).map(|case| &case.case);
    let failed: Vec<&String> = failed.chain(results.critical_withheld()).collect();
    cases.retain(|file| failed.contains(&&file.case.id));
    let absent: Vec<&String> = failed.into_iter().filter(|id| cases.iter().all(|file| file.case.id != **id)).collect();
    if absent.is_empty() {
        return Ok(());
    }
    let cause = format!("some that did not pass are not among the cases chosen: {}", some_of(&absent));
    Err(Error::bad_file(earlier, cause))
}
