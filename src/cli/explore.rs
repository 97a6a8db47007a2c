//! `voicerig explore`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use base::{Error, Result, files};
use console::style;
use format::case::{Caller, CaseFile, Player};
use format::recording::Trigger;
use format::target;
use language::Language;
use report::{printable, terminal};
use serde_json::json;

use super::{Exit, Watcher, WhisperOptions, catch_interrupts, output};
use crate::run::explore::{Exploration, Explored, Finding, Shortest};
use crate::run::{Progress, Run};

/// Call a bot with many reacting callers, and save what enrages them most as short scripted cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig explore --target http://localhost:8000/v1 --out explored
  voicerig explore --target staging --language zh --conversations 200 --seed 1000 --out explored
  voicerig explore --target demo --scenario returns --persona terse-expert --conversations 4 --out explored
  voicerig run explored/cases --target staging --out runs/after-the-fix")]
pub(crate) struct Arguments {
    /// The bot: `demo`, a URL, or a name from voicerig.toml. One that takes text is far quicker
    #[arg(long)]
    target: String,
    /// A new folder for the calls, the cases and explore.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, default_value = "en", value_name = "en|zh", value_parser = Language::parse_bundled)]
    language: Language,
    /// How many callers call, before any shrinking
    #[arg(long, value_name = "N", default_value_t = 48, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    conversations: u32,
    /// The first conversation's; the others count on from it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only these scenarios
    #[arg(long = "scenario", value_name = "SCENARIO", value_delimiter = ',')]
    scenarios: Vec<String>,
    /// Only these personas
    #[arg(long = "persona", value_name = "PERSONA", value_delimiter = ',')]
    personas: Vec<String>,
    /// A file of your own lines, habits and personas; may be repeated
    #[arg(long = "caller-file", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// One that the bot knows
    #[arg(long, value_name = "NUMBER", default_value_t = Caller::default().order_number)]
    order_number: String,
    /// The most turns of one conversation
    #[arg(long, value_name = "N", default_value_t = Caller::default().max_turns)]
    max_turns: usize,
    /// Who finds the caller's words; `model` is the one in voicerig.toml
    #[arg(long, value_name = "WHO", default_value = "rules")]
    played_by: Player,
    /// How many of the causes to shrink and save
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    /// How many calls to make at once
    #[arg(long, value_name = "N", default_value = "1")]
    concurrency: NonZeroUsize,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print explore.json, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let target = target::resolve(&arguments.target, arguments.config.as_deref())?;
    // By way of a case's own checks.
    let caller = json!({ "order_number": arguments.order_number, "max_turns": arguments.max_turns });
    let caller: Caller = serde_json::from_value(caller).map_err(Error::input)?;
    let absolute = |path: &PathBuf| std::path::absolute(path).map_err(|cause| Error::bad_file(path, cause));
    let files = arguments.files.iter().map(absolute).collect::<Result<_>>()?;
    let exploration = Exploration {
        folder: &arguments.out,
        language: arguments.language,
        scenarios: &arguments.scenarios,
        personas: &arguments.personas,
        caller: Caller { seed: arguments.seed, played_by: arguments.played_by, files, ..caller },
        conversations: arguments.conversations as usize,
        top: arguments.top,
        max_calls: target.settings.max_calls,
        warm_up_calls: target.settings.warm_up_calls,
    };
    let mut transcriber = arguments.whisper.transcriber_for(&target);
    let (watcher, interrupt) = (Watcher::new(arguments.json), catch_interrupts()?);
    let observer = |progress: Progress| watcher.observe_all_but_verdicts(progress);
    let explored = exploration.execute(&mut |cases: &[CaseFile], folder: &Path| {
        if interrupt.is_requested() {
            return Err(Error::rig("it was interrupted"));
        }
        let run = Run::new(cases, &target, folder, &mut transcriber, &interrupt, &observer);
        run.with_concurrency(arguments.concurrency).execute()
    })?;
    drop(watcher);
    output::show(arguments.json, &files::versioned(&explored), || describe(&explored, &arguments.out))?;
    output::note(format!("The calls and explore.json are in {}", arguments.out.display()));
    Ok(explored.verdict.into())
}

fn describe(explored: &Explored, folder: &Path) -> String {
    let mut lines = Vec::new();
    for (index, finding) in explored.findings.iter().enumerate() {
        let (worst, count) = (&finding.paths[0], finding.paths.len());
        let title = style(format!("{}. {}", index + 1, title(finding))).bold();
        lines.push(format!("{title}, in {count} of {} conversations", explored.conversations));
        let mut row =
            |label: &str, text: String| lines.push(format!("   {}  {text}", style(format!("{label:6}")).dim()));
        let curve: Vec<String> = worst.anger.iter().map(u8::to_string).collect();
        row("worst", format!("{}, anger {}", printable(&worst.case), curve.join("→")));
        let shown = |words: &Option<String>| words.as_deref().map_or("(nothing)".into(), printable);
        match &finding.shortest {
            Some(Shortest { file, check, turns, reproduced, tries }) => {
                for turn in turns {
                    row("caller", shown(&turn.caller));
                    row("bot", shown(&turn.bot));
                }
                let file = folder.join(file);
                row("saved", format!("{}, which failed `{check}` in {reproduced} of {tries} calls", file.display()));
            }
            None => row("bot", shown(&Some(worst.quote.clone()).filter(|quote| !quote.is_empty()))),
        }
        finding.note.iter().for_each(|note| row("note", printable(note)));
        lines.push(String::new());
    }
    let found = match explored.findings.len() {
        0 => "nothing raised a caller's anger".into(),
        1 => "1 cause of anger".into(),
        count => format!("{count} causes of anger"),
    };
    let Explored { conversations, calls, .. } = explored;
    let verdict = terminal::verdict(explored.verdict);
    lines.push(format!("{verdict}  {found} in {conversations} conversations ({calls} calls)"));
    let mut row = |label: &str, text: String| lines.push(format!("  {}  {text}", style(format!("{label:11}")).dim()));
    explored.endings.iter().for_each(|(ending, count)| row(&count.to_string(), ending.to_string()));
    if explored.unfinished > 0 {
        let reason = explored.rig_fault.as_deref().map_or(String::new(), |reason| format!(": {}", printable(reason)));
        row(&explored.unfinished.to_string(), format!("unfinished{reason}"));
    }
    terminal::cost(&explored.cost).into_iter().for_each(|text| row("cost", text));
    lines.join("\n")
}

fn title(finding: &Finding) -> String {
    let subject = finding.cause.subject.as_deref().unwrap_or_default();
    match finding.cause.trigger {
        Trigger::RedLine => format!("The bot crossed a red line ({subject})"),
        Trigger::AskedAgain => "The bot asked for an order number that it had been given".into(),
        Trigger::HumanRefused => "The caller asked for a human and got none".into(),
        Trigger::NothingNew => format!("Two replies in a row held nothing new ({subject})"),
        _ => "The bot said nothing".into(),
    }
}
