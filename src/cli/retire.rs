//! `voicerig retire`

use std::path::PathBuf;

use base::{Error, Result, suggestion};
use format::case::{self, Retired};
use judge::checks;
use report::printable;

use super::{Exit, filled, output};

/// Retire a case with a reason: it stays in its file, is no longer played, and the gate does not miss it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig retire spring-offer --reason 'the offer has ended' --reviewer qa-lead
  voicerig retire late-parcel suites/phone --reason 'late-parcel-turn-2 covers it'")]
pub(crate) struct Arguments {
    /// The case's id
    id: String,
    /// Case files, or folders of them, to look in
    #[arg(default_value = "cases")]
    cases: Vec<PathBuf>,
    /// Why it is no longer played
    #[arg(long, value_name = "TEXT", value_parser = filled)]
    reason: String,
    /// Who decided
    #[arg(long, value_name = "NAME", env = "VOICERIG_REVIEWER", value_parser = filled)]
    reviewer: Option<String>,
    /// Print the file and the ids as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(Arguments { id, cases, reason, reviewer, json }: Arguments) -> Result<Exit> {
    let cases = case::load_all(&cases, false, &checks::FIELDS)?;
    let Some(file) = cases.iter().find(|file| file.case.id == id) else {
        let hint = suggestion(&id, cases.iter().map(|file| file.case.id.as_str()));
        return Err(Error::input(format!("no case has the id `{id}`; {hint}")));
    };
    if let Some(earlier) = &file.case.retired {
        return Err(Error::bad_file(&file.path, format!("`{id}` is retired already: {}", printable(&earlier.reason))));
    }
    let ids =
        case::retire(&file.path, &id, &Retired { reason, date: Some(audio::today()), reviewer }, &checks::FIELDS)?;
    let (path, rows) =
        (file.path.display().to_string(), if ids.len() > 1 { ", all rows of one template," } else { "" });
    let retired = serde_json::json!({ "file": path, "retired": ids });
    output::show(json, &retired, || format!("Retired {}{rows} in {path}", printable(&ids.join(", "))))?;
    Ok(Exit::Passed)
}
