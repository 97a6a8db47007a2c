//! Arguments, progress and exit codes. Each command has a file.

/// Declares a `Command` with a variant for each module's `Arguments`, which that module's `execute` takes.
macro_rules! commands {
    ($($(#[$attribute:meta])* $name:ident: $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        #[allow(clippy::large_enum_variant, reason = "there is only ever one")]
        enum Command {
            $($(#[$attribute])* $name($module::Arguments),)*
        }

        impl Command {
            fn execute(self) -> Result<Exit> {
                match self {
                    $(Self::$name(arguments) => $module::execute(arguments),)*
                }
            }
        }
    };
}

mod analyze;
mod baseline;
mod bot;
mod calibrate;
mod check;
mod compare;
mod completions;
mod corpus;
mod demo;
mod devices;
mod doctor;
mod exit;
mod explore;
mod history;
mod init;
mod judge;
mod listen;
mod marks;
mod merge;
mod meter;
mod mine;
mod models;
mod options;
mod output;
mod phone;
mod progress;
mod promote;
mod prosody;
mod qualify;
mod replay;
mod report;
mod retire;
mod run;
mod say;
mod schedule;
mod score;
mod sweep;
mod transcribe;
mod tts;
mod wer;

use std::process::ExitCode;

use audio::Layout;
use base::Result;
use clap::Parser;
use exit::Exit;
use options::{JudgingOptions, WhisperOptions, filled, share};
use progress::{Watcher, catch_interrupts, counter};

/// A test rig for speech bots: plays callers in, records the reply, and says what went wrong.
#[derive(Parser)]
#[command(name = "voicerig", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How audio files with no header are laid out: mulaw, alaw, s16le, s16be, u8 or f32le [default rate: 8000]
    #[arg(long, global = true, value_name = "ENCODING[:RATE[:CHANNELS]]", help_heading = "Headerless audio")]
    raw: Option<Layout>,
}

commands! {
    Demo: demo, Init: init, Check: check, Run: run, Judge: judge, Merge: merge, Report: report, Marks: marks,
    Baseline: baseline, Compare: compare, History: history, Promote: promote, Retire: retire, Sweep: sweep,
    Tts: tts, Listen: listen, Explore: explore, Mine: mine, Replay: replay, Score: score, Analyze: analyze,
    Prosody: prosody, Transcribe: transcribe, Wer: wer, Corpus: corpus, Say: say, Devices: devices, Doctor: doctor,
    Calibrate: calibrate, Qualify: qualify, Phone: phone, Bot: bot, Models: models, Completions: completions,
}

/// Runs the command line on the process's arguments.
pub fn main() -> ExitCode {
    net::install_provider();
    let Cli { command, raw } = Cli::parse();
    raw.into_iter().for_each(Layout::assume_for_headerless);
    command.execute().unwrap_or_else(|error| output::report_error(&error)).into()
}
