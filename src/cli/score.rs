//! `voicerig score`: judges the exchanges in a log.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::exit::Exit;
use super::output;
use super::transcribe::WhisperOptions;
use crate::audio::Track;
use crate::case::{self, Policy};
use crate::error::{Error, Result};
use crate::evidence::reading::Reader;
use crate::evidence::transcript::Transcriber;
use crate::judge::{Conversation, ConversationTotals, Exchange, NO_SCENARIO, ScoredExchange, Source};
use crate::report::{exchanges, scorecards};
use crate::sheet::{Column, Row, Sheet};
use crate::target;
use crate::text::Language;

/// Judge logged exchanges: red lines, empathy, handoffs, and the caller's anger
#[derive(clap::Args)]
#[command(after_help = "\
A row is one exchange. Its columns are `caller` (or `text`), `bot` or a recording of it in `bot_audio`, and
optionally `conversation`, `scenario` and `language`.

Examples:
  voicerig score chats.csv
  voicerig score --json --policy policy.toml chats.xlsx
  voicerig score --json --conversations chats.csv")]
pub struct Arguments {
    /// CSV, TSV, xlsx or JSON Lines
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What the bot may promise, and the team's own wordings [default: no promise is allowed]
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

const CALLER: &[&str] = &["caller", "text", "user", "customer", "用户", "客户"];
const BOT: &[&str] = &["bot", "reply", "assistant", "agent", "机器人", "回复", "客服"];
const BOT_AUDIO: &[&str] = &["bot_audio", "reply_audio"];
const CONVERSATION: &[&str] = &["conversation", "conversation_id", "call", "call_id", "session", "session_id", "会话"];

struct Columns {
    caller: Option<Column>,
    bot: Option<Column>,
    audio: Option<Column>,
    conversation: Option<Column>,
    scenario: Option<Column>,
    language: Option<Column>,
}

impl Columns {
    fn of(sheet: &Sheet, needs_conversation: bool) -> Result<Self> {
        let (bot, audio) = (sheet.column(BOT)?, sheet.column(BOT_AUDIO)?);
        let find =
            |names, is_needed: bool| if is_needed { sheet.require(names).map(Some) } else { sheet.column(names) };
        Ok(Self {
            caller: find(CALLER, bot.or(audio).is_none())?,
            bot,
            audio,
            conversation: find(CONVERSATION, needs_conversation)?,
            scenario: sheet.column(&["scenario", "场景"])?,
            language: sheet.column(&["language", "lang"])?,
        })
    }
}

/// The rows of one conversation, which need not stand together.
struct Thread {
    id: String,
    scenario: String,
    exchanges: Vec<Exchange>,
}

struct Scoring<'a> {
    arguments: &'a Arguments,
    policy: Policy,
    transcriber: Transcriber,
    exit: Exit,
}

pub fn execute(arguments: Arguments) -> Result<Exit> {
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
        let Arguments { conversations, json, .. } = *self.arguments;
        let sheet = Sheet::open(path, &[CALLER, BOT, BOT_AUDIO].concat())?;
        let columns = Columns::of(&sheet, conversations)?;
        let reader = Reader::open(&self.policy)?;
        let mut tally = exchanges::Tally::default();
        let (mut threads, mut places) = (Vec::new(), HashMap::new());
        for row in sheet {
            let (scored, row) = match row.and_then(|row| Ok((self.row(&reader, path, &columns, &row)?, row))) {
                Ok(done) => done,
                Err(error @ Error::Input(_)) => {
                    self.refuse(path, &error)?;
                    continue;
                }
                Err(error) => return Err(error),
            };
            self.exit = self.exit.max(scored.verdict.into());
            tally.add(&scored);
            if let Some(id) = row.text(columns.conversation) {
                let place = *places.entry(id.to_owned()).or_insert(threads.len());
                if place == threads.len() {
                    let scenario = row.text(columns.scenario).unwrap_or(NO_SCENARIO).into();
                    threads.push(Thread { id: id.into(), scenario, exchanges: Vec::new() });
                }
                threads[place].exchanges.push(Exchange::read(scored.caller.as_ref(), scored.reply.as_ref()));
            }
            match (conversations, json) {
                (true, _) => {}
                (false, true) => output::print_json(&self.as_json(path, row.line, &scored))?,
                (false, false) => output::print(exchanges::exchange(row.line, row.text(columns.caller), &scored)),
            }
        }
        if tally.is_empty() {
            return Err(Error::bad_file(path, "there is no row to score"));
        }
        self.conclude(path, &threads, &tally)
    }

    fn row(&mut self, reader: &Reader, path: &Path, columns: &Columns, row: &Row) -> Result<ScoredExchange> {
        let (said, written) = (row.text(columns.caller), row.text(columns.bot));
        let stated = row.text(columns.language).map(|code| {
            serde_json::from_value(json!(code))
                .map_err(|_| row.error(format!("the language `{code}` is neither en nor zh")))
        });
        let known: Option<Language> =
            stated.transpose()?.or(said.into_iter().chain(written).map(Language::of_text).max());
        let language = known.unwrap_or(Language::English);
        let reply = match row.text(columns.audio) {
            Some(file) => {
                let file = case::resolve(path.parent().unwrap_or(path), Path::new(file));
                let track = Track::read_mono(&file).map_err(|error| row.error(error))?;
                let heard = [self.transcriber.transcribe_all(&track, known)?];
                Some((reader.spoken_reply(&heard, said, &track, &mut self.transcriber)?, heard[0].text.clone()))
            }
            None => written.map(|text| (reader.reply(text, said, language), text.into())),
        };
        let source = if row.text(columns.audio).is_some() { Source::Audio } else { Source::Text };
        let (reply, reply_text) = reply.unzip();
        Ok(ScoredExchange::judge(said.map(|text| reader.caller(text, language)), reply, reply_text, source))
    }

    fn as_json(&self, path: &Path, line: usize, scored: &ScoredExchange) -> serde_json::Value {
        let reply = scored.reply.clone().unwrap_or_default();
        let caller = scored.caller.as_ref().map(
            |caller| json!({ "anger": caller.anger, "cause": caller.cause, "self_harm": caller.self_harm.is_some() }),
        );
        json!({
            "file": path.display().to_string(),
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
                line.as_object_mut()
                    .into_iter()
                    .zip(json!(figures).as_object())
                    .for_each(|(line, figures)| line.extend(figures.clone()));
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
