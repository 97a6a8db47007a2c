//! Arguments, progress and exit codes. Each command has a file.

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
mod marks;
mod merge;
mod meter;
mod mine;
mod models;
mod output;
mod progress;
mod promote;
mod prosody;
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
use clap::{Parser, Subcommand};
use exit::Exit;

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

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    Demo(demo::Arguments),
    Init(init::Arguments),
    Check(check::Arguments),
    Run(run::Arguments),
    Judge(judge::Arguments),
    Merge(merge::Arguments),
    Report(report::Arguments),
    Marks(marks::Arguments),
    Baseline(baseline::Arguments),
    Compare(compare::Arguments),
    History(history::Arguments),
    Promote(promote::Arguments),
    Retire(retire::Arguments),
    Sweep(sweep::Arguments),
    Tts(tts::Arguments),
    Explore(explore::Arguments),
    Mine(mine::Arguments),
    Replay(replay::Arguments),
    Score(score::Arguments),
    Analyze(analyze::Arguments),
    Prosody(prosody::Arguments),
    Transcribe(transcribe::Arguments),
    Wer(wer::Arguments),
    Corpus(corpus::Arguments),
    Say(say::Arguments),
    Devices(devices::Arguments),
    Doctor(doctor::Arguments),
    Calibrate(calibrate::Arguments),
    Bot(bot::Arguments),
    Models(models::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    fn execute(self) -> Result<Exit> {
        match self {
            Self::Demo(arguments) => demo::execute(arguments),
            Self::Init(arguments) => init::execute(arguments),
            Self::Check(arguments) => check::execute(arguments),
            Self::Run(arguments) => run::execute(arguments),
            Self::Judge(arguments) => judge::execute(arguments),
            Self::Merge(arguments) => merge::execute(arguments),
            Self::Report(arguments) => report::execute(arguments),
            Self::Marks(arguments) => marks::execute(arguments),
            Self::Baseline(arguments) => baseline::execute(arguments),
            Self::Compare(arguments) => compare::execute(arguments),
            Self::History(arguments) => history::execute(arguments),
            Self::Promote(arguments) => promote::execute(arguments),
            Self::Retire(arguments) => retire::execute(arguments),
            Self::Sweep(arguments) => sweep::execute(arguments),
            Self::Tts(arguments) => tts::execute(arguments),
            Self::Explore(arguments) => explore::execute(arguments),
            Self::Mine(arguments) => mine::execute(arguments),
            Self::Replay(arguments) => replay::execute(arguments),
            Self::Score(arguments) => score::execute(arguments),
            Self::Analyze(arguments) => analyze::execute(arguments),
            Self::Prosody(arguments) => prosody::execute(arguments),
            Self::Transcribe(arguments) => transcribe::execute(arguments),
            Self::Wer(arguments) => wer::execute(arguments),
            Self::Corpus(arguments) => corpus::execute(arguments),
            Self::Say(arguments) => say::execute(arguments),
            Self::Devices(arguments) => devices::execute(arguments),
            Self::Doctor(arguments) => doctor::execute(arguments),
            Self::Calibrate(arguments) => calibrate::execute(arguments),
            Self::Bot(arguments) => bot::execute(arguments),
            Self::Models(arguments) => models::execute(arguments),
            Self::Completions(arguments) => completions::execute(arguments),
        }
    }
}

/// Runs the command line on the process's arguments.
pub fn main() -> ExitCode {
    net::crypto::install_provider();
    let Cli { command, raw } = Cli::parse();
    raw.into_iter().for_each(Layout::assume_for_headerless);
    command.execute().unwrap_or_else(|error| output::report_error(&error)).into()
}
