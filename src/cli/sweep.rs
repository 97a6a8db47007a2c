//! `voicerig sweep`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use base::{Error, Result, files};
use format::case::{CaseFile, Filter};
use format::target;
use judge::sweep::compare::compare;
use judge::sweep::{Axis, Facet, Sweep};
use net::SpeechApi;
use report::Report;

use super::{Exit, Watcher, WhisperOptions, catch_interrupts, counter, output, share};
use crate::corpus::selection::Selection;
use crate::run::{Interrupt, Progress, Run};
use crate::store::read_sweep;
use crate::sweep::{self, Conditions, Engine, OverLine, Played, Recogniser, Subject, Sweeper};

/// Play clips or cases under noise, rooms, codecs and packet loss, and find where recognition breaks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig sweep callers --noise babble,street.wav --snr 20,10,0 --out sweeps/noise
  voicerig sweep callers --asr 'https://asr.example.com/v1#bearer_env=ASR_KEY' --with codec=phone --out sweeps/v1
  voicerig sweep callers --asr-command 'my-asr \"$VOICERIG_AUDIO\"' --baseline sweeps/v1 --out sweeps/v2
  voicerig sweep cases --tier smoke --target staging --loss 5,20 --room 0.4,0.8 --out sweeps/line

Without --target, --asr or --asr-command, local whisper is tested. With --baseline, the exit code is 1 if it is worse.")]
#[command(group = clap::ArgGroup::new("subject"))]
pub(crate) struct Arguments {
    /// Corpora, their clips or sheets, and case files or folders
    #[arg(required = true, value_name = "CLIPS|CASES")]
    inputs: Vec<PathBuf>,
    /// A new folder for sweep.json, the tables and the report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Call this bot: `demo`, a URL, or a name from voicerig.toml
    #[arg(long, group = "subject")]
    target: Option<String>,
    /// An OpenAI-compatible transcription endpoint or wyoming://HOST:PORT, with the options model and bearer_env
    #[arg(long, value_name = "URL", group = "subject")]
    asr: Option<String>,
    /// A shell command that prints the words in the WAV file $VOICERIG_AUDIO
    #[arg(long, value_name = "COMMAND", group = "subject")]
    asr_command: Option<String>,
    /// Only the clips with one of these labels, such as emotion=angry,neutral. May be repeated
    #[arg(long = "where", value_name = "COLUMN=LABEL,…")]
    only: Vec<Selection>,
    /// Words that must be heard right, besides numbers, negations and the clips' own
    #[arg(long = "keyword", value_name = "WORDS,…", value_delimiter = ',')]
    keywords: Vec<String>,
    /// Chooses the stretches of noise, the rooms and the lost packets
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The share of failures past which a measure counts as broken
    #[arg(long, value_name = "PERCENT", default_value = "20", value_parser = share)]
    limit: f64,
    /// Play only the levels given, and seek no breaking point between them
    #[arg(long)]
    no_search: bool,
    /// Print each condition by this label [default: emotion, if the clips differ in it]
    #[arg(long, value_name = "LABEL")]
    by: Option<Facet>,
    /// An earlier sweep, or a baseline of one, with the same clips, conditions and seed
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// The rise in a rate over the baseline that is let pass, in points
    #[arg(long, value_name = "PERCENT", default_value = "1", value_parser = share, requires = "baseline")]
    tolerance: f64,
    /// Go on with the sweep in DIR
    #[arg(long)]
    resume: bool,
    /// How many calls to make at once
    #[arg(long, value_name = "N", default_value = "1", requires = "target")]
    concurrency: NonZeroUsize,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE", requires = "target")]
    config: Option<PathBuf>,
    /// Print sweep.json on one line, and with --baseline the comparison on another
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    conditions: sweep::Options,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let conditions = Conditions::new(&arguments.conditions)?;
    let baseline = arguments.baseline.as_deref().map(read_sweep).transpose()?;
    let items = sweep::read_items(&arguments.inputs, &arguments.only, &arguments.filter, &arguments.keywords)?;
    let interrupt = catch_interrupts()?;
    let play = |subject: &mut dyn Subject| {
        let Arguments { seed, limit, resume, .. } = arguments;
        let (folder, searches) = (&arguments.out, !arguments.no_search);
        Sweeper { folder, items: &items, conditions: &conditions, seed, limit, searches, resume, subject }.execute()
    };
    let found = match &arguments.target {
        Some(target) => over_line(target, &arguments, &conditions, &interrupt, play)?,
        None => {
            play(&mut Recogniser { engine: engine(&arguments, &items)?, interrupt: &interrupt, on_item: &counter() })?
        }
    };

    let comparison = baseline.map(|baseline| compare(&baseline, &found, arguments.tolerance));
    if arguments.json {
        output::print_json(&files::versioned(&found))?;
        comparison.iter().try_for_each(|comparison| output::print_json(&files::versioned(comparison)))?;
    } else {
        output::print(report::sweep::terminal(&found, arguments.by));
        comparison.iter().for_each(|comparison| {
            output::print(format!("\n{}", report::sweep::comparison(comparison, &arguments.out)))
        });
    }
    output::publish(&Report::of_sweep(&arguments.out, &found, comparison.as_ref()));
    let is_whole = found.is_whole();
    if !is_whole {
        output::note("To measure what is missing, run again with --resume.");
    }
    let own = if is_whole { Exit::Passed } else { Exit::Inconclusive };
    Ok(comparison.map_or(own, |comparison| own.max(comparison.verdict.into())))
}

fn engine(arguments: &Arguments, items: &[Played]) -> Result<Engine> {
    if let Some(url) = &arguments.asr {
        return Ok(Engine::Api(Box::new(SpeechApi::recogniser(url).map_err(|error| error.within("--asr"))?)));
    }
    if let Some(command) = &arguments.asr_command {
        return Ok(Engine::Command(command.clone()));
    }
    let mut whisper = arguments.whisper.transcriber();
    whisper.prepare(items.iter().map(|played| played.item.language))?;
    Ok(Engine::Whisper(Box::new(whisper)))
}

fn over_line(
    target: &str,
    arguments: &Arguments,
    conditions: &Conditions,
    interrupt: &Interrupt,
    play: impl FnOnce(&mut dyn Subject) -> Result<Sweep>,
) -> Result<Sweep> {
    let target = target::resolve(target, arguments.config.as_deref())?;
    let bench = &target.settings.bench;
    let varies_gain = conditions.base.gain.is_some() || conditions.series.iter().any(|it| it.axis == Axis::Gain);
    if varies_gain && (bench.caller_level.is_some() || bench.profile.is_some()) {
        return Err(Error::input(
            "this bench plays every clip at one level, which would undo --gain; vary `caller_db_spl`",
        ));
    }
    let (watcher, mut transcriber) = (Watcher::new(arguments.json), arguments.whisper.transcriber_for(&target));
    let observer = |progress: Progress| watcher.observe_all_but_verdicts(progress);
    let mut calls = 0;
    let mut run = |cases: &[CaseFile], folder: &Path| {
        calls += cases.len() + target.settings.warm_up_calls;
        if let Some(cap) = target.settings.max_calls.filter(|&cap| calls > cap) {
            return Err(Error::input(format!("the next condition would pass the target's `max_calls` of {cap}")));
        }
        let run = Run::new(cases, &target, folder, &mut transcriber, interrupt, &observer);
        Run { resume: arguments.resume, ..run }.with_concurrency(arguments.concurrency).execute()
    };
    play(&mut OverLine::new(&target, &mut run)?)
}
