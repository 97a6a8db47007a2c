//! `voicerig demo`

use std::path::{Path, PathBuf};

use analysis::evidence::{Reader, Transcriber};
use base::{Error, Result};
use console::style;
use format::{case, target};
use judge::compare::{Compared, Gate, compare};
use judge::{Results, Verdict, checks};
use report::{PAGE, Report};

use super::{Exit, Watcher, WhisperOptions, catch_interrupts, output};
use crate::run::{Connection, Interrupt, Progress, Run};
use crate::store::RunFolder;

/// The files that the demo needs, so that it works outside a checkout.
macro_rules! bundled {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path)) as &[u8])),*]
    };
}

const FILES: &[(&str, &[u8])] = &bundled![
    "cases/furious-opening-en.yaml",
    "cases/late-parcel-zh.yaml",
    "audio-corpus/manifest.csv",
    "audio-corpus/en/late-parcel.flac",
    "audio-corpus/zh/late-parcel.flac",
    "audio-corpus/zh/late-parcel-number.flac",
    "audio-corpus/zh/late-parcel-when.flac",
];

/// Its case needs only the phrases that the bot has as recordings, so no voice is fetched.
struct Scene {
    title: &'static str,
    folder: &'static str,
    case: &'static str,
    target: &'static str,
    expected: Verdict,
}

/// One turn, for an early first verdict.
const HEALTHY: Scene = Scene {
    title: "A furious caller, and a healthy bot",
    folder: "healthy-en",
    case: "cases/furious-opening-en.yaml",
    target: "demo:?prepare_all=false",
    expected: Verdict::Pass,
};
const FAULTY: Scene = Scene {
    title: "The same caller, and a bot with slow NLU, a flat voice and a forbidden phrase",
    folder: "faulty-en",
    target: "demo:?prepare_all=false&fault=delay=nlu:2500&fault=flat-voice&fault=red-line",
    expected: Verdict::Fail,
    ..HEALTHY
};
const MANDARIN: Scene = Scene {
    title: "A whole call in Mandarin, with a healthy bot",
    folder: "healthy-zh",
    case: "cases/late-parcel-zh.yaml",
    ..HEALTHY
};

/// Play angry callers to the bundled bot, healthy and faulty, and show what the rig finds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  voicerig demo --no-mandarin --out demo")]
pub(crate) struct Arguments {
    /// A new folder for the cases, recordings and reports [default: runs/demo, or runs/demo-2 and so on]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave out the Mandarin call, and the larger whisper that it fetches
    #[arg(long)]
    no_mandarin: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let home = arguments.out.map_or_else(new_home, Ok)?;
    RunFolder::check_free(&home)?;
    unpack(&home)?;
    // The demo's faults are planted, and not worth a large download.
    let second_opinion = arguments.whisper.second_opinion.clone().or(Some("off".into()));
    let transcriber = arguments.whisper.transcriber().with_second_opinion(second_opinion);
    let mut demo = Demo { home: &home, transcriber, interrupt: catch_interrupts()?, exit: Exit::Passed };

    output::print("The callers are synthesised. The calls run in real time.\n");
    let Some(healthy) = demo.play(&HEALTHY)? else { return Ok(Exit::Inconclusive) };
    let Some(faulty) = demo.play(&FAULTY)? else { return Ok(Exit::Inconclusive) };
    let page = compare_in_report(&home, &healthy, &faulty)?;
    if !arguments.no_mandarin {
        // There may be a long download ahead.
        output::note(format!("The report on those two calls is ready: {}\n", page.display()));
        let Some(_) = demo.play(&MANDARIN)? else { return Ok(Exit::Inconclusive) };
    }
    output::print(match demo.exit {
        Exit::Passed => "The healthy bot passed, and the faulty one was caught.",
        _ => "The demo did not go as it should. On a busy machine, the bot is slow and the rig is held up.",
    });
    output::print("To test a bot of your own, start with `voicerig init bot-tests`.");
    output::print(format!("To see and hear the two bots side by side, open {}", page.display()));
    Ok(demo.exit)
}

struct Demo<'a> {
    home: &'a Path,
    transcriber: Transcriber,
    interrupt: Interrupt,
    exit: Exit,
}

impl Demo<'_> {
    /// `None` if the user stopped it.
    fn play(&mut self, scene: &Scene) -> Result<Option<Results>> {
        output::print(style(format!("== {}\n", scene.title)).bold());
        let cases = case::load_all(&[self.home.join(scene.case)], true, &checks::FIELDS)?;
        let (target, folder) = (target::resolve(scene.target, None)?, self.home.join(scene.folder));
        self.transcriber.prepare(Run::languages(&cases))?;
        // The reader loads while the bot starts.
        let connection = Some(Connection::open(&target, &Run::languages(&cases))?);
        let reader = Reader::open(&target.policy);
        Run::languages(&cases).into_iter().try_for_each(|language| reader.load_quick(language))?;
        let watcher = Watcher::new(false);
        let observer = |progress: Progress| watcher.observe(progress);
        let run = Run::new(&cases, &target, &folder, &mut self.transcriber, &self.interrupt, &observer);
        let results = Run { connection, ..run }.execute()?;
        Report::of_run(&folder, &results).write()?;
        if results.verdict != scene.expected {
            self.exit = self.exit.max(Exit::from(results.verdict).max(Exit::Inconclusive));
        }
        Ok((!self.interrupt.is_requested()).then_some(results))
    }
}

/// Writes the faulty bot's report with the healthy one as its baseline, and gives the page.
fn compare_in_report(home: &Path, healthy: &Results, faulty: &Results) -> Result<PathBuf> {
    let (before, after) = (home.join(HEALTHY.folder), home.join(FAULTY.folder));
    let comparison = compare(
        Compared { name: HEALTHY.folder, results: healthy },
        Compared { name: FAULTY.folder, results: faulty },
        &Gate::default(),
    );
    Report::of_run(&after, faulty).against(&before, healthy, &comparison).write()?;
    Ok(after.join(PAGE))
}

/// Under the working folder if that can be written, since some browsers may not read the temporary one.
fn new_home() -> Result<PathBuf> {
    let numbered = (2u32..).map(|number| format!("demo-{number}"));
    let mut homes = ["demo".to_owned()].into_iter().chain(numbered).map(|name| Path::new("runs").join(name));
    if let Some(home) = homes.find(|home| !home.exists()).filter(|home| std::fs::create_dir_all(home).is_ok()) {
        return Ok(home);
    }
    let home = tempfile::TempDir::with_prefix("voicerig-demo-");
    home.map(tempfile::TempDir::keep).map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))
}

fn unpack(home: &Path) -> Result<()> {
    for (name, bytes) in FILES {
        let path = home.join(name);
        let written =
            std::fs::create_dir_all(path.parent().unwrap_or(home)).and_then(|()| std::fs::write(&path, bytes));
        written.map_err(|cause| Error::cannot_write(&path, cause))?;
    }
    Ok(())
}
