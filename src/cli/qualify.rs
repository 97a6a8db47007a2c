//! `voicerig qualify`

use std::io::BufRead;
use std::path::{Path, PathBuf};

use audio::Millis;
use base::{Error, Result, files};
use format::qualification::Record;
use itertools::Itertools;
use judge::qualification::{Comparison, Qualification};
use language::Language;
use report::qualification::{Report, cell_name};
use report::{PAGE, counted, printable};

use super::{Exit, WhisperOptions, catch_interrupts, output};
use crate::qualify::{self, Prepared, Progress, Qualifier};

/// Test a device's wake word over positions, levels and noises, and count its false wakes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig qualify plan.toml --out qualified/v1 --estimate
  voicerig qualify plan.toml --out qualified/v1 --resume
  voicerig compare qualified/v1 qualified/v2")]
pub(crate) struct Arguments {
    /// The plan, in TOML
    plan: PathBuf,
    /// The folder for the trials, their recordings and the report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Play only what the folder lacks
    #[arg(long)]
    resume: bool,
    /// Check the plan and say how long it will take, but play nothing
    #[arg(long)]
    estimate: bool,
    /// A target in voicerig.toml, in place of the plan's
    #[arg(long)]
    target: Option<String>,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the results, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let (bar, folder) = (output::new_bar(), &arguments.out);
    let on_file = |path: &Path| bar.set_message(printable(&format!("measuring {}", path.display())));
    let prepared = Prepared::read(&arguments.plan, arguments.target.as_deref(), arguments.config.as_deref(), on_file)?;
    let (trials, time) = prepared.outstanding(&qualify::look(folder, &prepared.outline, arguments.resume)?);
    let outline = &prepared.outline;
    let matrix = format!("{} left in {}", counted(trials, "trial"), counted(outline.cells.len(), "cell"));
    let watch = outline.false_wakes.map(|watch| format!("{} of audio for false wakes", length(watch.length)));
    let parts = (!outline.cells.is_empty()).then_some(matrix).into_iter().chain(watch).join(", and ");
    let estimate = format!("The plan has {parts}; it will take about {}.", length(time));
    bar.set_message("");
    if arguments.estimate {
        output::show(arguments.json, &serde_json::json!({ "trials": trials, "time_ms": time }), || estimate)?;
        return Ok(Exit::Passed);
    }
    bar.suspend(|| output::note(estimate));

    let observer = &|progress: Progress| {
        // A log gets a line for each cell and each ten minutes, and a terminal every step.
        let (is_logged, step, left) = match progress {
            Progress::Rehearsing => (true, "learning the device's sounds".into(), None),
            Progress::Trial { cell, number, left } => {
                let name = cell_name(cell, prepared.outline.weighting);
                (number == 0, format!("{name}: trial {} of {}", number + 1, cell.trials), Some(left))
            }
            Progress::Watching { watch, left } => {
                let (wakes, played) = (counted(watch.tally.count, "false wake"), watch.tally.played);
                (played.0 % 600_000.0 == 0.0, format!("{wakes} in {}", length(played)), Some(left))
            }
        };
        let message =
            printable(&format!("{}{step}", left.map(|it| format!("[{} left] ", length(it))).unwrap_or_default()));
        if is_logged && bar.is_hidden() { output::note(message) } else { bar.set_message(message) }
    };
    let (operator, interrupt) = (&|request: &str| bar.suspend(|| ask(request)), &catch_interrupts()?);
    let qualifier = Qualifier { prepared: &prepared, folder, interrupt, observer, operator };
    let played = qualifier.run(&mut arguments.whisper.transcriber());
    bar.finish_and_clear();
    let stopped = match played {
        Err(error) if !Record::is_in(folder) => return Err(error),
        played => played.err(),
    };
    let verdict = conclude(folder, None, None, Some(arguments.json))?;
    let Some(error) = stopped else { return Ok(verdict) };
    let exit = output::report_error(&error);
    output::note("What was finished is kept. To go on, run again with --resume.");
    Ok(exit.max(verdict))
}

/// Writes a folder's reports, beside a baseline if there is one. With `json` it prints the results too. Gives the
/// comparison's verdict, or else the plan's.
pub(super) fn conclude(
    folder: &Path,
    baseline: Option<&Path>,
    language: Option<Language>,
    json: Option<bool>,
) -> Result<Exit> {
    let record = &Record::read(folder)?;
    let comparison = baseline.map(|baseline| Comparison::of(&Record::read(baseline)?, record)).transpose()?;
    let report = Report { record, results: &Qualification::of(record), comparison: comparison.as_ref(), language };
    report.write(folder)?;
    if let Some(json) = json {
        match &comparison {
            Some(comparison) => output::show(json, &files::versioned(comparison), || report.changes())?,
            None => output::show(json, &files::versioned(report.results), || report.summary())?,
        }
        output::note(format!("The report is {}", folder.join(PAGE).display()));
    }
    Ok(comparison.as_ref().map_or(report.results.verdict, |comparison| comparison.verdict).into())
}

fn ask(request: &str) -> Result<()> {
    // A key that was pressed earlier must not answer. On anything but a terminal this fails, and does nothing.
    #[cfg(unix)]
    // SAFETY: it touches no memory.
    unsafe {
        libc::tcflush(libc::STDIN_FILENO, libc::TCIFLUSH);
    }
    output::note(format!("{} Then press Enter.", printable(request)));
    match std::io::stdin().lock().read_until(b'\n', &mut Vec::new()) {
        Ok(1..) => Ok(()),
        _ => Err(Error::rig("the plan asks the operator, and nobody is at the keyboard")),
    }
}

fn length(time: Millis) -> String {
    match (time.seconds() / 60.0).round() as u64 {
        0 => format!("{:.0} s", time.seconds()),
        minutes @ ..60 => format!("{minutes} min"),
        minutes => format!("{} h {} min", minutes / 60, minutes % 60),
    }
}
