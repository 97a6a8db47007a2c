//! `voicerig check`

use std::path::PathBuf;

use audio::Decoder;
use base::{Error, Result};
use format::case::{self, CaseFile, Filter, Tier};
use format::target;
use judge::checks;
use serde_json::json;

use super::{Exit, output};
use crate::caller::reacting::Part;
use crate::run::within_case;

/// Check cases, their clips and voicerig.toml for mistakes, without calling
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig check cases
  voicerig check cases --tier smoke --list
  voicerig check --schema > case.schema.json")]
pub(crate) struct Arguments {
    /// Case files, or folders of them
    #[arg(default_value = "cases")]
    cases: Vec<PathBuf>,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Name each case that a run would play
    #[arg(long)]
    list: bool,
    /// Print each of those cases on a line, with its parameters filled in
    #[arg(long, conflicts_with = "list")]
    json: bool,
    /// Print the JSON Schema of a case, for editors
    #[arg(long, exclusive = true)]
    schema: bool,
    #[command(flatten)]
    filter: Filter,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    if arguments.schema {
        output::print(format!("{:#}", case::schema(&checks::FIELDS).to_value()));
        return Ok(Exit::Passed);
    }
    let targets = target::check_all(arguments.config.as_deref()).map_err(|error| output::report_error(&error));
    let all = case::load_all(&arguments.cases, true, &checks::FIELDS)?;
    let retired = all.iter().filter(|file| file.case.retired.is_some()).count();
    let chosen = arguments.filter.apply(all)?;
    let unplayable = chosen.iter().flat_map(problems).map(|error| output::report_error(&error)).max();
    if let Some(exit) = unplayable.max(targets.err()) {
        return Ok(exit);
    }
    for CaseFile { path, case } in &chosen {
        if arguments.json {
            output::print_json(&json!({ "file": path.display().to_string(), "case": case }))?;
        } else if arguments.list {
            output::print(&case.id);
        }
    }
    let within = |tier| chosen.iter().filter(|file| file.case.tier <= tier).count();
    let summary = format!(
        "No mistakes. Cases: {} ({} in the smoke tier, {} in release), and {retired} retired. Targets: {}.",
        chosen.len(),
        within(Tier::Smoke),
        within(Tier::Release),
        targets.unwrap_or(0),
    );
    let say = if arguments.json || arguments.list { output::note } else { output::print };
    say(summary);
    Ok(Exit::Passed)
}

fn problems(file @ CaseFile { case, .. }: &CaseFile) -> Vec<Error> {
    let of_clips: Vec<Error> = case.clone().paths_mut().filter_map(|clip| Decoder::open(clip).err()).collect();
    of_clips.into_iter().chain(Part::of(case).err()).map(within_case(file)).collect()
}
