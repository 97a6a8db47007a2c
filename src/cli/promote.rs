//! `voicerig promote`

use std::path::{Path, PathBuf};

use analysis::evidence::{Channels, Reader, Sides, Tracks};
use base::Result;
use format::case::Severity;
use format::target::load_policy;
use language::Language;
use report::printable;
use serde_json::{Map, Value};

use super::{Exit, WhisperOptions, filled, output};
use crate::production::promote::{self, Choice, Position, Promotion, Written};

const LOG_ENDINGS: [&str; 9] = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "jsonl", "ndjson", "json"];

/// Turn a failed turn, a recording or a log entry into a case, with a near neighbour and a control beside it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig promote runs/second --call late-parcel --reviewer qa-lead
  voicerig promote call.wav --turn 3 --expect '{says: refund}' --reviewer qa-lead
  voicerig promote logs/monday.csv --call c-1042 --slice billing --term Okafor --reviewer qa-lead")]
pub(crate) struct Arguments {
    /// A run's folder, a stereo recording of a call, or a log (CSV, xlsx or JSON Lines)
    source: PathBuf,
    /// In a run, the case or the call's folder; in a log, the call's id [default: the only one that fits]
    #[arg(long, visible_alias = "case", value_name = "ID")]
    call: Option<String>,
    /// In a log, the line or row of the caller's turn
    #[arg(long, value_name = "NUMBER")]
    line: Option<usize>,
    /// In a workbook, the worksheet [default: the only one that has the call]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The turn that went wrong, from 1 [default: the one that the rig finds fault with]
    #[arg(long, value_name = "NUMBER")]
    turn: Option<usize>,
    /// The folder for the cases and their audio
    #[arg(long, value_name = "DIR", default_value = "cases/promoted")]
    out: PathBuf,
    /// Who has looked at the call
    #[arg(long, value_name = "NAME", env = "VOICERIG_REVIEWER", value_parser = filled)]
    reviewer: String,
    /// The new case's id
    #[arg(long, value_parser = id)]
    id: Option<String>,
    /// Checks for the bad turn, in YAML as under a case's `expect`, besides those that the rig proposes
    #[arg(long, value_name = "YAML", value_parser = checks)]
    expect: Option<Map<String, Value>>,
    /// The group that comparisons report it in [default: the source's slice or scenario, or `promoted`]
    #[arg(long, value_parser = filled)]
    slice: Option<String>,
    /// [default: the source's; or critical for a red line or missed self-harm, and otherwise major]
    #[arg(long)]
    severity: Option<Severity>,
    /// The team's policy, whose version the case will assume [default: that of the run]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Names and rare words to redact, besides those that are found
    #[arg(long = "term", value_name = "WORDS,…", value_delimiter = ',', value_parser = filled)]
    terms: Vec<String>,
    /// Leave names, addresses and numbers in, as for a call whose details were made up
    #[arg(long, conflicts_with = "terms")]
    no_redact: bool,
    /// Of a recording; without it, it is detected
    #[arg(long)]
    language: Option<Language>,
    /// Print the case and its files as JSON, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    whisper: WhisperOptions,
}

fn id(text: &str) -> Result<String, &'static str> {
    let id = filled(text).ok().filter(|id| !id.contains(char::is_control));
    id.ok_or("an id is one line of text, such as late-parcel")
}

fn checks(text: &str) -> Result<Map<String, Value>, String> {
    let options =
        serde_saphyr::options! { strict_booleans: true, leading_zero_numbers_as_strings: true, with_snippet: false };
    serde_saphyr::from_str_with_options(text, options).map_err(|cause| format!("{cause}; write '{{says: refund}}'"))
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let Arguments { source, language, .. } = &arguments;
    let policy = arguments.policy.as_deref().map(load_policy).transpose()?.unwrap_or_default();
    let (reader, mut transcriber) = (Reader::open(&policy), arguments.whisper.transcriber());
    let choice = Choice { call: arguments.call.as_deref(), turn: arguments.turn };
    let is_log =
        source.extension().is_some_and(|own| LOG_ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
    let mut exit = Exit::Passed;
    let mut bad = if source.is_dir() {
        promote::from_run(source, choice)?
    } else if is_log {
        let position = Position { sheet: arguments.sheet.as_deref(), line: arguments.line };
        promote::from_log(source, choice, position, &reader, |error| exit = output::report_error(&error))?
    } else {
        let Tracks { caller, bot, channels } = arguments.sides.read(source, Some(&mut transcriber), *language)?;
        channels.into_iter().filter(Channels::are_assumed).for_each(output::warn);
        promote::from_recording(source, (&caller, &bot), *language, choice, &reader, &mut transcriber)?
    };
    let stale = bad.case.policy_version.as_ref().zip(policy.version.as_ref()).filter(|(then, now)| then != now);
    let stale = stale.map(|(then, now)| format!("the call was judged by policy {then}, and the policy is {now} now"));
    bad.case.policy_version = bad.case.policy_version.or(policy.version);
    let promotion = Promotion {
        folder: &arguments.out,
        id: arguments.id,
        slice: arguments.slice,
        severity: arguments.severity,
        expect: arguments.expect.unwrap_or_default(),
        reviewer: arguments.reviewer,
        redact: (!arguments.no_redact).then_some(&arguments.terms),
        reader: &reader,
    };
    let mut written = promotion.write(bad, &mut transcriber)?;
    written.warnings.extend(stale);
    written.warnings.iter().for_each(output::warn);
    output::show(arguments.json, &written, || describe(&written, !arguments.no_redact))?;
    Ok(exit)
}

fn describe(Written { file, case, neighbour, control, .. }: &Written, is_redacted: bool) -> String {
    let promoted = case.promoted.clone().unwrap_or_default();
    let mut rows = vec![
        ("caller", case.turns.last().and_then(|turn| turn.text()).unwrap_or("(no text)".into())),
        ("bad reply", if promoted.bad_reply.is_empty() { "(nothing)".into() } else { promoted.bad_reply }),
    ];
    rows.extend(promoted.faults.into_iter().map(|fault| ("fault", fault)));
    rows.push(("policy", case.policy_version.clone().unwrap_or("no version is stated".into())));
    let kinds = if promoted.redacted.is_empty() { "nothing was found".into() } else { promoted.redacted.join(", ") };
    let advice = "names can be missed, so read and listen before you commit";
    rows.extend(is_redacted.then(|| ("redacted", format!("{kinds}; {advice}"))));
    let shown = |path: &Path| path.display().to_string();
    rows.extend(neighbour.as_deref().map(|path| ("neighbour", shown(path))));
    rows.extend(control.as_deref().map(|path| ("control", shown(path))));
    let rows = rows.iter().map(|(label, text)| format!("\n  {label:9}  {}", printable(text)));
    format!("Wrote {}{}", shown(file), rows.collect::<String>())
}
