//! `voicerig baseline`

use std::path::PathBuf;

use base::{Result, files};
use judge::Verdict;
use judge::compare::some_of;
use report::{counted, printable};

use super::{Exit, output};
use crate::store::{Baseline, is_sweep};

/// Freeze a run or a sweep, with its audio and versions, for later ones to be compared with
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig baseline runs/first --out baselines/v1
  voicerig baseline runs/release --out baselines/2.4 --note 'shipped to every region' --no-audio
  voicerig baseline sweeps/v1 --out baselines/asr")]
pub(crate) struct Arguments {
    /// A folder that `run`, `tts` or `sweep` wrote
    run: PathBuf,
    /// A new folder, which needs nothing outside itself
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Why this run was chosen
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Leave out the recordings, to keep it small enough for git; the report then cannot play the baseline
    #[arg(long)]
    no_audio: bool,
    /// Print baseline.json, on one line
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    if is_sweep(&arguments.run) {
        return of_sweep(arguments);
    }
    let (baseline, results) = Baseline::freeze(&arguments.run, &arguments.out, arguments.note, !arguments.no_audio)?;
    let with = |verdict| {
        Vec::from_iter(results.cases.iter().filter(|case| case.true_verdict() == verdict).map(|case| &case.case))
    };
    let undecided = with(Verdict::Inconclusive);
    if !undecided.is_empty() {
        let cases = some_of(&undecided);
        output::warn(format!("these cases are undecided, so they cannot be said to break later: {cases}"));
    }
    if baseline.versions.bot.is_none() {
        let (what, command) = if results.is_synthesis() { ("voice it heard", "tts") } else { ("bot it called", "run") };
        output::warn(format!(
            "the run does not say which version of the {what}; give `voicerig {command}` --bot-version"
        ));
    }
    if arguments.json {
        output::print_json(&files::versioned(&baseline))?;
        return Ok(Exit::Passed);
    }
    let (passed, cases) = (with(Verdict::Pass).len(), results.cases.len());
    output::print(format!("Frozen in {}: {passed} of {cases} cases passed", arguments.out.display()));
    let versions = baseline.versions;
    let models = (!versions.models.is_empty()).then(|| Vec::from_iter(versions.models).join(", "));
    let rows = [
        ("bot", versions.bot),
        ("cases", Some(versions.cases)),
        ("corpus", versions.corpus),
        ("models", models),
        ("bench", versions.bench),
        ("policy", versions.policy),
        ("voicerig", versions.voicerig),
    ];
    for (label, version) in rows {
        output::print(format!("  {label:9} {}", printable(version.as_deref().unwrap_or("none"))));
    }
    Ok(Exit::Passed)
}

fn of_sweep(Arguments { run, out, note, no_audio, json }: Arguments) -> Result<Exit> {
    let (baseline, sweep) = Baseline::freeze_sweep(&run, &out, note, !no_audio)?;
    output::show(json, &files::versioned(&baseline), || {
        let (items, conditions) = (counted(sweep.items.len(), "item"), counted(sweep.asked_for().count(), "condition"));
        format!("Frozen in {}: {}, with {items} under {conditions}", out.display(), printable(&sweep.subject))
    })?;
    Ok(Exit::Passed)
}
