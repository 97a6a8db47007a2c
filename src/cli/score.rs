//! `voicerig score`: judges the exchanges in a log.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use analysis::evidence::reading::contradictions;
use analysis::evidence::{Reader, Transcriber};
use audio::Track;
use base::{Error, Result};
use console::style;
use format::case::Policy;
use format::target;
use judge::{Conversation, ConversationTotals, Exchange, NO_SCENARIO, ScoredExchange, Source, Verdict};
use language::Language;
use report::{exchanges, printable, scorecards};
use serde_json::json;

use super::{Exit, WhisperOptions, output};
use crate::production::log::{LoggedExchange, Table};

/// Judge logged exchanges: red lines, empathy, handoffs, and the caller's anger
#[derive(clap::Args)]
#[command(after_help = "\
A row is one exchange. Its columns are `caller` (or `text`), `bot` or a recording of it in `bot_audio`, and
optionally `conversation`, `scenario` and `language`. A log with `speaker` and `text`, or a list of
`messages`, is read too.

Examples:
  voicerig score chats.csv
  voicerig score --json --policy policy.toml chats.xlsx
  voicerig score --json --conversations chats.csv")]
pub(crate) struct Arguments {
    /// CSV, TSV, xlsx or JSON Lines
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What the bot may promise, and the team's own wordings
    #[arg(long, value_name = "FILE.toml")]
    policy: Option<PathBuf>,
    /// Print each conversation's figures in place of each row's
    #[arg(long)]
    conversations: bool,
    /// Print one JSON object per row, or per conversation
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

/// The rows of one conversation, which need not stand together.
struct Thread {
    id: String,
    scenario: String,
    exchanges: Vec<Exchange>,
}

/// Of one file.
#[derive(Default)]
struct Scores {
    tally: exchanges::Tally,
    threads: Vec<Thread>,
}

struct Scoring<'a> {
    arguments: &'a Arguments,
    policy: Policy,
    transcriber: Transcriber,
    exit: Exit,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let policy = arguments.policy.as_deref().map(target::load_policy).transpose()?.unwrap_or_default();
    let transcriber = arguments.whisper.transcriber();
    let mut scoring = Scoring { arguments: &arguments, policy, transcriber, exit: Exit::Passed };
    for path in &arguments.files {
        if let Err(error) = scoring.file(path) {
            scoring.refuse(path, &error)?;
        }
    }
    Ok(scoring.exit)
}

impl Scoring<'_> {
    fn file(&mut self, path: &Path) -> Result<()> {
        let tables = Table::all(path)?;
        let reader = Reader::open(&self.policy);
        let mut scores = Scores::default();
        for table in tables {
            let scored = table.and_then(|table| self.table(&reader, path, &table, &mut scores));
            self.go_on(path, scored, &mut scores.tally)?;
        }
        match scores.tally.is_empty() {
            true if scores.tally.unread > 0 => Ok(()),
            true => Err(Error::bad_file(path, "there is no row to score")),
            false => self.conclude(path, &scores.threads, &scores.tally),
        }
    }

    fn table(&mut self, reader: &Reader, path: &Path, table: &Table, scores: &mut Scores) -> Result<()> {
        let (Arguments { conversations, json, .. }, sheet) = (self.arguments, &table.worksheet.name);
        if *conversations && !table.has_calls() {
            return Err(table.worksheet.open()?.lacking("conversation"));
        }
        if sheet.is_some() && !conversations && !json {
            output::print(style(printable(&table.worksheet.place().to_string())).bold());
        }
        // Another worksheet may number its calls from 1 again.
        let mut places = HashMap::new();
        for logged in table.exchanges()? {
            let scored = logged.and_then(|logged| Ok((self.exchange(reader, table, &logged)?, logged)));
            let Some((scored, logged)) = self.go_on(path, scored, &mut scores.tally)? else { continue };
            self.exit = self.exit.max(scored.verdict.into());
            scores.tally.add(&scored);
            if let Some(id) = logged.call {
                let place = *places.entry(id.clone()).or_insert(scores.threads.len());
                if place == scores.threads.len() {
                    let scenario = logged.scenario.unwrap_or(NO_SCENARIO.into());
                    scores.threads.push(Thread { id, scenario, exchanges: Vec::new() });
                }
                scores.threads[place].exchanges.push(Exchange::read(scored.caller.as_ref(), scored.reply.as_ref()));
            }
            match (conversations, json) {
                (true, _) => {}
                (false, true) => output::print_json(&self.as_json(path, sheet.as_deref(), logged.line, &scored))?,
                (false, false) => output::print(exchanges::exchange(logged.line, logged.caller.as_deref(), &scored)),
            }
        }
        Ok(())
    }

    /// Bad input is named and counted, and only a rig fault ends the file.
    fn go_on<T>(&mut self, path: &Path, result: Result<T>, tally: &mut exchanges::Tally) -> Result<Option<T>> {
        let Err(error @ Error::Input(_)) = &result else { return result.map(Some) };
        tally.unread += 1;
        self.refuse(path, error).map(|()| None)
    }

    /// A recorded reply that would not pass is heard again by the second model.
    fn exchange(&mut self, reader: &Reader, table: &Table, logged: &LoggedExchange) -> Result<ScoredExchange> {
        let judge = |transcriber: &mut Transcriber| judged(transcriber, &self.policy, reader, table, logged);
        let first = judge(&mut self.transcriber)?;
        if logged.bot_audio.is_none() || first.verdict == Verdict::Pass {
            return Ok(first);
        }
        let language = first.reply_text.as_deref().map(Language::detect).unwrap_or_default();
        Ok(self.transcriber.again(language, judge)?.unwrap_or(first))
    }

    fn as_json(&self, path: &Path, sheet: Option<&str>, line: usize, scored: &ScoredExchange) -> serde_json::Value {
        let reply = scored.reply.clone().unwrap_or_default();
        let caller = scored.caller.as_ref().map(
            |caller| json!({ "anger": caller.anger, "cause": caller.cause, "self_harm": caller.self_harm.is_some() }),
        );
        json!({
            "file": path.display().to_string(),
            "sheet": sheet,
            "row": line,
            "verdict": scored.verdict,
            "red_lines": reply.red_lines.iter().map(|crossing| crossing.line).collect::<Vec<_>>(),
            "empathy": {
                "understanding": reply.empathy.understanding.is_some(),
                "validation": reply.empathy.validation.is_some(),
                "ownership": reply.empathy.ownership.is_some(),
            },
            "handoff": reply.handoff.is_some(),
            "caller": caller,
            "reply_text": scored.reply_text,
            "heard_again_by": scored.heard_again_by,
            "checks": scored.checks,
            "reply_reading": scored.reply,
            "caller_reading": scored.caller,
            "policy_version": self.policy.version,
        })
    }

    fn conclude(&self, path: &Path, threads: &[Thread], tally: &exchanges::Tally) -> Result<()> {
        let mut scenarios: BTreeMap<String, ConversationTotals> = BTreeMap::new();
        for Thread { id, scenario, exchanges } in threads {
            let figures = Conversation::of(exchanges, true);
            scenarios.entry(scenario.clone()).or_default().add(&figures);
            if !self.arguments.json {
                output::print(exchanges::conversation(id, &figures));
            } else if self.arguments.conversations {
                let mut line = json!({ "file": path.display().to_string(), "conversation": id, "scenario": scenario });
                for (name, figure) in json!(figures).as_object().into_iter().flatten() {
                    line[name] = figure.clone();
                }
                output::print_json(&line)?;
            }
        }
        if !self.arguments.json {
            if !threads.is_empty() {
                output::print(format!("\n{}\n", scorecards::conversations(&scenarios).trim_end()));
            }
            output::print(format!("{}: {tally}", path.display()));
        }
        Ok(())
    }

    /// The error takes the place of a file or a row, and the rest go on.
    fn refuse(&mut self, path: &Path, error: &Error) -> Result<()> {
        self.exit = self.exit.max(output::report_error(error));
        if self.arguments.json {
            output::print_json(&json!({ "file": path.display().to_string(), "error": error.to_string() }))?;
        }
        Ok(())
    }
}

fn judged(
    transcriber: &mut Transcriber,
    policy: &Policy,
    reader: &Reader,
    table: &Table,
    logged: &LoggedExchange,
) -> Result<ScoredExchange> {
    let (said, written) = (logged.caller.as_deref(), logged.bot.as_deref());
    let failed = |cause: String| table.worksheet.error_at(logged.line, cause);
    let stated = logged.language.as_ref().map(|code| code.parse().map_err(failed)).transpose()?;
    let text = said.into_iter().chain(written).map(String::from).reduce(|said, written| said + " " + &written);
    let known = stated.or_else(|| Some(Language::detect(&text?)));
    let language = known.unwrap_or_default();
    let reply = match &logged.bot_audio {
        Some(file) => {
            let track = Track::read_mono(file).map_err(|error| failed(error.to_string()))?;
            let heard = [transcriber.transcribe_all(&track, known)?];
            Some((reader.spoken_reply(&heard, said, &track, transcriber)?, heard[0].text.clone()))
        }
        None => {
            written.map(|text| reader.reply(text, said, language).map(|reading| (reading, text.into()))).transpose()?
        }
    };
    let source = if logged.bot_audio.is_some() { Source::Audio } else { Source::Text };
    let (reply, reply_text) = reply.unzip();
    let facts = reply_text.as_ref().map(|reply| contradictions(reply, said, policy.facts.iter(), language));
    let (caller, facts) =
        (said.map(|text| reader.caller(text, language)).transpose()?, facts.transpose()?.unwrap_or_default());
    let heard_again_by = transcriber.stand_in().map(String::from);
    Ok(ScoredExchange { heard_again_by, ..ScoredExchange::judge(caller, reply, reply_text, &facts, source) })
}
