//! `voicerig doctor`

use std::path::PathBuf;

use base::{Error, Result};
use console::{Term, measure_text_width, style};
use format::target::{self, Kind, Target};
use report::printable;

use super::meter::Meter;
use super::{Exit, output};
use crate::bench::doctor::{self, Finding, Status};
use crate::bench::{self, Progress};

/// The status and the name of the check come first.
const INDENT: usize = 20;

/// Say what is wrong with this machine or a bench, and how to fix it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig doctor
  voicerig doctor --target speaker
  voicerig doctor --target 'device:?input=USB' --meter

The exit code is 3 if there is a problem, and 0 if there are only warnings.")]
pub(crate) struct Arguments {
    /// Also test this `device:` URL or target, by playing a sentence through it
    #[arg(long)]
    target: Option<String>,
    /// Only show the input's level, until Ctrl-C
    #[arg(long, requires = "target", conflicts_with = "json")]
    meter: bool,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print one JSON object per finding
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let target = arguments.target.map(|typed| target::resolve(&typed, arguments.config.as_deref())).transpose()?;
    let meter = Meter::new();
    if let Some(target) = target.as_ref().filter(|_| arguments.meter) {
        return show_levels(target, &meter);
    }
    let mut findings = doctor::software();
    match &target {
        Some(target) if target.address.kind() == Kind::SoundCard => {
            findings.extend(doctor::hardware(target, &|progress| meter.observe(progress)));
        }
        _ => output::note("No sound card was tested: that takes a `device:` target, given with --target."),
    }
    meter.clear();
    for finding in &findings {
        output::show(arguments.json, finding, || describe(finding))?;
    }
    let has_problem = findings.iter().any(|finding| finding.status == Status::Problem);
    Ok(if has_problem { Exit::Inconclusive } else { Exit::Passed })
}

fn show_levels(target: &Target, meter: &Meter) -> Result<Exit> {
    if !meter.is_visible() {
        return Err(Error::input("--meter needs a terminal"));
    }
    meter.observe(Progress::Step("Let the device speak, and aim for peaks near -12 dB. Ctrl-C ends this.".into()));
    bench::watch(&bench::card_of(target)?, &|progress| meter.observe(progress), |_| true)?;
    Ok(Exit::Passed)
}

fn describe(finding: &Finding) -> String {
    let status = match finding.status {
        Status::Ok => style("ok     ").green(),
        Status::Warning => style("warning").yellow(),
        Status::Problem => style("PROBLEM").red().bold(),
    };
    let fix = finding.fix.as_ref().map(|fix| format!("\n{:INDENT$}{}", "", wrapped(&format!("fix: {fix}"))));
    format!("{status}  {:9}  {}{}", finding.check, wrapped(&finding.found), fix.unwrap_or_default())
}

/// Broken between words to fit the terminal, if there is one.
fn wrapped(text: &str) -> String {
    let width = Term::stdout().size_checked().map_or(usize::MAX, |(_, columns)| columns.into()).saturating_sub(INDENT);
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ') {
        match lines.last_mut().filter(|line| measure_text_width(line) + measure_text_width(word) < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines.join(&format!("\n{:INDENT$}", ""))
}
