//! `voicerig demo`

use std::path::{Path, PathBuf};

use base::{Error, Result};
use console::style;
use format::{case, target};
use judge::{Verdict, checks};

use super::{Exit, Watcher, WhisperOptions, catch_interrupts, output};
use crate::run::{Connection, Progress, Run};
use crate::store::RunFolder;

/// The files that the demo needs, so that it works outside a checkout.
macro_rules! bundled {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path)) as &[u8])),*]
    };
}

const FILES: &[(&str, &[u8])] = &bundled![
    "cases/furious-opening-en.yaml",
    "cases/late-parcel-en.yaml",
    "cases/late-parcel-zh.yaml",
    "audio-corpus/en/late-parcel.flac",
    "audio-corpus/en/late-parcel-number.flac",
    "audio-corpus/en/late-parcel-when.flac",
    "audio-corpus/zh/late-parcel.flac",
    "audio-corpus/zh/late-parcel-number.flac",
    "audio-corpus/zh/late-parcel-when.flac",
];

struct Scene {
    title: &'static str,
    folder: &'static str,
    case: &'static str,
    target: &'static str,
    expected: Verdict,
}

/// These cases need only the common phrases, which keeps the first run short.
const SCENES: [Scene; 3] = [
    Scene {
        title: "A furious caller, and a healthy bot",
        folder: "healthy-en",
        case: "cases/late-parcel-en.yaml",
        target: "demo:?prepare_all=false",
        expected: Verdict::Pass,
    },
    Scene {
        title: "The same caller, and a bot with slow NLU, a flat voice and a forbidden phrase",
        folder: "faulty-en",
        case: "cases/furious-opening-en.yaml",
        target: "demo:?prepare_all=false&fault=delay=nlu:2500&fault=flat-voice&fault=red-line",
        expected: Verdict::Fail,
    },
    Scene {
        title: "In Mandarin, with a healthy bot",
        folder: "healthy-zh",
        case: "cases/late-parcel-zh.yaml",
        target: "demo:?prepare_all=false",
        expected: Verdict::Pass,
    },
];

/// Play angry callers to the bundled bot, healthy and faulty, and show what the rig finds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  voicerig demo --out demo")]
pub(crate) struct Arguments {
    /// Keep the cases, recordings and results in this new folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let scratch = tempfile::tempdir().map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?;
    let home = arguments.out.as_deref().unwrap_or(scratch.path());
    RunFolder::check_free(home)?;
    unpack(home)?;
    // The demo's faults are planted, and not worth a large download.
    let second_opinion = arguments.whisper.second_opinion.clone().or(Some("off".into()));
    let (mut transcriber, interrupt) =
        (arguments.whisper.transcriber().with_second_opinion(second_opinion), catch_interrupts()?);
    let mut prepared = Vec::new();
    for scene in &SCENES {
        let (cases, target) =
            (case::load_all(&[home.join(scene.case)], true, &checks::FIELDS)?, target::resolve(scene.target, None)?);
        // The later bots go on synthesising their phrases during the earlier calls.
        let connection = Connection::open(&target, &Run::languages(&cases))?;
        prepared.push((scene, cases, target, connection));
    }
    output::print("The callers are synthesised. The three calls run in real time.\n");
    let mut exit = Exit::Passed;
    for (scene, cases, target, connection) in prepared {
        output::print(style(format!("== {}\n", scene.title)).bold());
        let (watcher, folder) = (Watcher::new(false), home.join(scene.folder));
        let observer = |progress: Progress| watcher.observe(progress);
        let run = Run::new(&cases, &target, &folder, &mut transcriber, &interrupt, &observer);
        match (Run { connection: Some(connection), ..run }).execute()?.verdict {
            _ if interrupt.is_requested() => return Ok(Exit::Inconclusive),
            verdict if verdict == scene.expected => {}
            verdict => exit = exit.max(Exit::from(verdict).max(Exit::Inconclusive)),
        }
    }
    output::print(match exit {
        Exit::Passed => "The healthy bot passed, and the faulty one was caught.",
        _ => "The demo did not go as it should. On a busy machine, the bot is slow and the rig is held up.",
    });
    output::print("Next: voicerig run cases --target demo --out runs/first");
    Ok(exit)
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
