//! `voicerig corpus record`

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::mpsc;

use base::Result;
use console::style;
use format::corpus::Corpus;
use line::card::CardSpec;
use report::printable;

use super::{Exit, UsualLabels, conclude, output};
use crate::cli::meter::Meter;
use crate::corpus::record::{self, Booth, Prompt};

/// Prompt a speaker line by line, check each take's level and clipping, and allow a retake
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig corpus record lines.csv --into callers --speaker s01 --accent Scottish --licence internal
  voicerig corpus record lines.txt --into callers --speaker s02 --device 'device:?input=USB'

Each line is saved as it is kept, and the same command goes on with those that are left.")]
pub(crate) struct Arguments {
    /// A sheet with a `text` column and any labels, or a .txt file of lines
    script: PathBuf,
    /// The corpus, which is made if it is new
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// A code for the speaker, rather than their name
    #[arg(long, value_name = "ID")]
    speaker: String,
    /// The microphone, and the output that plays a take back, as for a target
    #[arg(long, value_name = "URL", default_value = "device:")]
    device: String,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    usual: UsualLabels,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let (mut corpus, card) = (Corpus::open_or_new(&arguments.into)?, CardSpec::parse(&arguments.device)?);
    let lines = record::outstanding(&arguments.script, &corpus, &arguments.speaker, &arguments.usual.entry())?;
    if lines.is_empty() {
        return conclude(0, &corpus, arguments.json);
    }
    let (typed, keys) = mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(std::io::Result::ok).try_for_each(|key| typed.send(key))
    });
    // The meter shows only during a take, since it would draw over the prompts.
    let meter: Cell<Option<Meter>> = Cell::default();
    let show_level = |progress| meter.set(meter.take().inspect(|meter| meter.observe(progress)));
    let prompt = |prompt: Prompt| {
        meter.set(None);
        output::note(describe(&prompt));
        meter.set(matches!(prompt, Prompt::Recording).then(Meter::new));
    };
    let added = Booth::open(&card, keys, &show_level, &prompt)?.record(&lines, &mut corpus)?;
    if added < lines.len() {
        output::note(format!("{} left; the same command goes on with them.", lines.len() - added));
    }
    conclude(added, &corpus, arguments.json)
}

fn describe(prompt: &Prompt) -> String {
    match prompt {
        Prompt::Line { index, of, line } => {
            let hints = ["anger", "emotion", "cause", "aimed_at", "scenario"].into_iter();
            let hints: Vec<String> = hints.filter_map(|name| Some(format!("{name} {}", line.label(name)?))).collect();
            let (hints, text) = (printable(&hints.join(", ")), style(printable(&line.text)).for_stderr().bold());
            format!("\n[{}/{of}] {hints}\n  {text}\nEnter to record, s to skip, q to quit", index + 1)
        }
        Prompt::Recording => "Recording. Enter to stop".into(),
        Prompt::Taken { length, quality } => {
            let figures = format!("{:.1} s, level {}, peak {}", length.seconds(), quality.level, quality.peak);
            match &quality.flaws[..] {
                [] => format!("{figures}: good\nEnter to keep, r to retake, p to play, s to skip"),
                flaws => {
                    format!("{figures}: {}\nEnter to retake, k to keep it, p to play, s to skip", flaws.join("; "))
                }
            }
        }
        Prompt::Kept { file } => format!("Saved {}", printable(file)),
    }
}
