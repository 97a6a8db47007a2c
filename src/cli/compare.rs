//! `voicerig compare`

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use base::{Error, Result, files};
use format::case::{Case, CaseFile, Filter};
use format::qualification::Record;
use judge::compare::{Compared, Comparison, Gate, Metric, PacedLine, Warning, compare, retimed};
use judge::sweep::{self, Sweep};
use judge::{Labels, Results};
use report::Report;

use super::{Exit, output, qualify};
use crate::store::{Baseline, is_sweep, read_sweep, read_whole_results, sweep_folder};

const GATE_FILE: &str = "gate.toml";

/// Compare a run or a sweep with a baseline, and say whether it may ship
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig compare baselines/v1 runs/second
  voicerig compare baselines/v1 runs/smoke --tier smoke --gate ci/gate.toml --json
  voicerig compare baselines/asr sweeps/v2

The exit code is the gate's: 0 it passes, 1 it fails, 3 a case is missing or inconclusive.")]
pub(crate) struct Arguments {
    /// A folder that `voicerig baseline` wrote, or any run, sweep or qualification
    baseline: PathBuf,
    /// The run, sweep or qualification to judge; the report is written into it
    run: PathBuf,
    /// The gate's limits and explanations [default: the nearest gate.toml]
    #[arg(long, value_name = "FILE")]
    gate: Option<PathBuf>,
    /// Print the comparison as JSON, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
}

/// Two runs' results, and what became of them.
pub(crate) struct Compare {
    pub(crate) baseline: Results,
    pub(crate) candidate: Results,
    pub(crate) comparison: Comparison,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    if Record::is_in(&arguments.baseline) || Record::is_in(&arguments.run) {
        if arguments.gate.is_some() || arguments.filter != Filter::default() {
            return Err(Error::input("qualifications are compared whole, and take no gate"));
        }
        return qualify::conclude(&arguments.run, Some(&arguments.baseline), None, Some(arguments.json));
    }
    if is_sweep(&arguments.baseline) || is_sweep(&arguments.run) {
        return of_sweeps(&arguments);
    }
    let found = against_baseline(&arguments.baseline, &arguments.run, arguments.gate.as_deref(), &arguments.filter)?;
    output::show(arguments.json, &files::versioned(&found.comparison), || {
        report::comparison::terminal(&found.comparison)
    })?;
    if arguments.run.is_dir() {
        let Compare { baseline, candidate, comparison } = &found;
        output::publish(&Report::of_run(&arguments.run, candidate).against(&arguments.baseline, baseline, comparison));
    }
    Ok(found.comparison.verdict.into())
}

fn of_sweeps(Arguments { baseline, run, gate, json, filter }: &Arguments) -> Result<Exit> {
    if *filter != Filter::default() {
        return Err(Error::input("sweeps are compared whole; choose the cases when you sweep"));
    }
    let (found, comparison) = against_swept_baseline(baseline, run, gate.as_deref())?;
    let folder = sweep_folder(run);
    output::show(*json, &files::versioned(&comparison), || report::sweep::comparison(&comparison, folder))?;
    if run.is_dir() {
        output::publish(&Report::of_sweep(run, &found, Some(&comparison)));
    }
    Ok(comparison.verdict.into())
}

/// Gives the candidate too. Of the gate, only the tolerance for the error rate applies.
pub(crate) fn against_swept_baseline(
    baseline: &Path,
    candidate: &Path,
    gate: Option<&Path>,
) -> Result<(Sweep, sweep::compare::Comparison)> {
    let tolerance = read_gate(gate)?.tolerance.of(Metric::ErrorRate);
    let (before, after) = (read_sweep(baseline)?, read_sweep(candidate)?);
    if is_edited(baseline, candidate)? {
        output::warn("the baseline's sweep.json has been changed since it was frozen");
    }
    let comparison = sweep::compare::compare(&before, &after, tolerance);
    Ok((after, comparison))
}

/// Without `path`, the nearest `gate.toml` is used if there is one.
fn read_gate(path: Option<&Path>) -> Result<Gate> {
    let here = std::env::current_dir().unwrap_or_default();
    let nearest = || here.ancestors().map(|folder| folder.join(GATE_FILE)).find(|path| path.is_file());
    path.map(PathBuf::from).or_else(nearest).map_or_else(|| Ok(Gate::default()), |path| Gate::read(&path))
}

/// Whether the baseline was frozen, and has changed since. The two in the wrong order are an error.
fn is_edited(baseline: &Path, run: &Path) -> Result<bool> {
    let frozen = Baseline::read(baseline)?;
    if frozen.is_none() && Baseline::read(run)?.is_some() {
        return Err(Error::bad_file(run, "this is the baseline, which comes first: `voicerig compare BASELINE RUN`"));
    }
    frozen.map_or(Ok(false), |frozen| Ok(!frozen.is_intact(baseline)?))
}

pub(crate) fn against_baseline(baseline: &Path, run: &Path, gate: Option<&Path>, filter: &Filter) -> Result<Compare> {
    let gate = read_gate(gate)?;
    let (mut before, mut after) = (read_whole_results(baseline)?, read_whole_results(run)?);
    let is_edited = is_edited(baseline, run)?;
    let left_out = left_out([&before, &after], filter)?;
    if !left_out.is_empty() {
        (before, after) = (before.without(&left_out), after.without(&left_out));
    }
    let mut retimings = Vec::new();
    if let Some(line) = PacedLine::of(&after).or_else(|| PacedLine::of(&before)) {
        for (name, results) in [("baseline", &mut before), ("run", &mut after)] {
            let Some((later, frame)) = retimed(results, &line) else { continue };
            *results = later;
            let text = format!(
                "the {name} was recorded by a voicerig that sent each frame before it was spoken, so its waits are \
                 compared and shown {frame} longer than it stored them"
            );
            retimings.push(Warning { about: "rig".into(), text });
        }
    }
    let names = [baseline, run].map(|path| path.display().to_string());
    let mut comparison =
        compare(Compared { name: &names[0], results: &before }, Compared { name: &names[1], results: &after }, &gate);
    comparison.warnings.extend(retimings);
    let mut warn = |text: &str| comparison.warnings.push(Warning { about: "baseline".into(), text: text.into() });
    if is_edited {
        warn("the baseline's results.json has been changed since it was frozen");
    }
    if before.origin.is_some() && before.origin == after.origin {
        warn("the baseline and the run are the same calls");
    }
    Ok(Compare { baseline: before, candidate: after, comparison })
}

/// The ids that the filter does not choose, by each one's latest labels.
fn left_out(runs: [&Results; 2], filter: &Filter) -> Result<HashSet<String>> {
    let labels = runs.into_iter().flat_map(|run| run.calls.iter().map(Labels::of_call).chain(run.unplayed.clone()));
    let mut cases: BTreeMap<String, Case> = labels.map(|labels| (labels.case.clone(), labels.into_case())).collect();
    if !cases.is_empty() {
        let files = cases.values().map(|case| CaseFile { path: PathBuf::new(), case: case.clone() }).collect();
        filter.apply(files)?.iter().for_each(|chosen| drop(cases.remove(&chosen.case.id)));
    }
    Ok(cases.into_keys().collect())
}
