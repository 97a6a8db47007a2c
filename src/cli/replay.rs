//! `voicerig replay`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use analysis::evidence::{Reader, Transcriber};
use base::{Error, Result, files};
use console::style;
use format::case::CaseFile;
use format::target;
use itertools::Itertools;
use judge::Verdict;
use report::{Report, printable, terminal};
use serde_json::json;

use super::mine::each_call;
use super::{Exit, Watcher, WhisperOptions, catch_interrupts, filled, output};
use crate::production::promote::Privacy;
use crate::production::replay::{Change, Replayed, case_of};
use crate::production::{Call, Ranking, Review, Sources};
use crate::run::{Progress, Run};
use crate::store::RunFolder;

/// Play real callers' sides to a new version of the bot, and compare its replies with the logged ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig replay logs/december.csv --target staging --out replays/worst
  voicerig replay logs/december.csv --call c-1042 --call c-1107 --target staging --out replays/two
  voicerig replay recordings --top 100 --target sip:bot@staging:5060 --out replays/voices

Names, addresses and numbers get stand-ins before anything goes to the target or into DIR.
The exit code is 1 if any call went worse.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The bot: `demo`, a URL, or a name from voicerig.toml
    #[arg(long)]
    target: String,
    /// A new folder for the cases, the run and replay.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many calls to replay, the worst first
    #[arg(long, value_name = "N", default_value = "20", conflicts_with = "calls")]
    top: NonZeroUsize,
    /// Only this call. May be repeated
    #[arg(long = "call", value_name = "ID")]
    calls: Vec<String>,
    /// Names and rare words to redact, besides those that are found
    #[arg(long = "term", value_name = "WORDS,…", value_delimiter = ',', value_parser = filled)]
    terms: Vec<String>,
    /// Send names, addresses and numbers as they are, to a target that may have them
    #[arg(long, conflicts_with = "terms")]
    no_redact: bool,
    /// How many calls to make at once
    #[arg(long, value_name = "N", default_value = "1")]
    concurrency: NonZeroUsize,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print replay.json, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let target = target::resolve(&arguments.target, arguments.config.as_deref())?;
    RunFolder::check_free(&arguments.out)?;
    let (reader, mut transcriber) = (Reader::open(&target.policy), arguments.whisper.transcriber_for(&target));
    let (mut chosen, exit) = choose(&arguments, &reader, &mut transcriber)?;
    // The new replies may need a model that the old ones did not, and a replay cannot be resumed.
    chosen.iter().map(|(_, call)| call.logged.language()).sorted().dedup().try_for_each(|it| reader.prepare(it))?;
    let (home, folder) = (arguments.out.join("cases"), arguments.out.join("run"));
    let mut cases = Vec::new();
    for (number, (review, call)) in (1..).zip(&mut chosen) {
        let privacy =
            Privacy { terms: &arguments.terms, transcriber: &mut transcriber, is_logged: call.spoken.is_none() };
        let (file, notes) = case_of(number, call, review, (!arguments.no_redact).then_some(privacy), &home)?;
        notes.iter().for_each(|note| output::note(format!("{}, {note}", file.case.id)));
        // Its faults quote the replies.
        *review = Review::of(call, &reader)?;
        cases.push(file);
    }

    let (watcher, interrupt) = (Watcher::new(arguments.json), catch_interrupts()?);
    let observer = |progress: Progress| watcher.observe_all_but_verdicts(progress);
    let run = Run::new(&cases, &target, &folder, &mut transcriber, &interrupt, &observer);
    let results = run.with_concurrency(arguments.concurrency).execute()?;
    drop(watcher);
    let compare = |((review, call), CaseFile { case, .. }): (&(Review, Call), &CaseFile)| {
        Replayed::of(call, review, case, results.calls.iter().find(|result| result.case == case.id), &reader)
    };
    let mut replayed: Vec<Replayed> = chosen.iter().zip(&cases).map(compare).collect::<Result<_>>()?;
    replayed.sort_by_key(|call| call.change);
    let verdict = replayed.iter().map(|call| call.change.verdict()).max().unwrap_or(Verdict::Inconclusive);
    let all = json!({ "target": target.name, "verdict": verdict, "calls": replayed });
    files::write_json(&arguments.out.join("replay.json"), &all)?;
    output::show(arguments.json, &files::versioned(&all), || describe(&replayed, verdict))?;
    output::publish(&Report::of_run(&folder, &results));
    Ok(exit.max(verdict.into()))
}

fn choose(
    arguments: &Arguments,
    reader: &Reader,
    transcriber: &mut Transcriber,
) -> Result<(Vec<(Review, Call)>, Exit)> {
    let named = &arguments.calls;
    let mut ranking = Ranking::new(if named.is_empty() { arguments.top.get() } else { usize::MAX });
    let exit = each_call(&arguments.sources, transcriber, |call| {
        if !call.logged.turns.is_empty() && (named.is_empty() || named.contains(&call.logged.id)) {
            ranking.offer(Review::of(&call, reader)?, call);
        }
        Ok(())
    })?;
    match named.iter().find(|id| ranking.worst.iter().all(|(review, _)| review.call != **id)) {
        Some(id) => Err(Error::input(format!("no call `{id}` was found in which the caller speaks"))),
        None if ranking.worst.is_empty() => Err(Error::input("no call was found in which the caller speaks")),
        None => Ok((ranking.worst, exit)),
    }
}

fn describe(replayed: &[Replayed], verdict: Verdict) -> String {
    let name = |change: Change| format!("{change:?}").to_lowercase();
    let mut lines = Vec::new();
    for call in replayed {
        lines.push(format!("{}  {}", style(name(call.change)).bold(), printable(&call.call)));
        let mut row = |label: &str, text: &str| {
            lines.push(format!("  {}  {}", style(format!("{label:7}")).dim(), printable(text)))
        };
        call.caveat.iter().for_each(|caveat| row("doubt", caveat));
        for (number, turn) in (1..).zip(&call.turns) {
            let faults = [("broke", &turn.broke), ("fixed", &turn.fixed), ("remains", &turn.remain)];
            if faults.iter().any(|(_, faults)| !faults.is_empty()) {
                row(&format!("turn {number}"), &turn.caller);
                row("before", turn.before.as_deref().unwrap_or("(nothing)"));
                row("now", turn.after.as_deref().unwrap_or("(nothing)"));
                faults.iter().for_each(|(label, faults)| faults.iter().for_each(|it| row(label, &it.to_string())));
            }
        }
    }
    let count = |change| format!("{} {}", replayed.iter().filter(|call| call.change == change).count(), name(change));
    let counts = [Change::Better, Change::Same, Change::Worse, Change::Undecided].map(count);
    format!("{}\n\n{}  {}", lines.join("\n"), terminal::verdict(verdict), counts.join(", "))
}
