//! What a row of a log means. It is an exchange, one side's utterance, or a whole call with a list of either.

use std::path::{Path, PathBuf};

use chrono::NaiveDateTime;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::sheet::{Column, DateOrder, Row, Sheet, parse_moment};

const CALL: &[&str] = &[
    "call",
    "call_id",
    "conversation",
    "conversation_id",
    "session",
    "session_id",
    "通话",
    "通话id",
    "会话",
    "会话id",
];
const CALLER: &[&str] = &["caller", "user", "customer", "caller_text", "user_text", "用户", "客户"];
const BOT: &[&str] = &["bot", "reply", "response", "assistant", "bot_text", "机器人", "回复"];
const SPEAKER: &[&str] = &["speaker", "role", "party", "说话人", "角色"];
const TEXT: &[&str] = &["text", "content", "message", "utterance", "内容", "文本"];
const TURNS: &[&str] = &["turns", "messages"];
const NUMBER: &[&str] = &["turn", "turn_index", "轮次"];
const DATE: &[&str] = &["date", "day", "日期"];
const TIME: &[&str] = &["time", "timestamp", "datetime", "started", "started_at", "start_time", "created_at", "时间"];
const SCENARIO: &[&str] = &["scenario", "场景"];
const HANDOFF: &[&str] = &["handoff", "transferred", "转人工"];
const ENDED_BY: &[&str] = &["ended_by", "hung_up_by", "挂断方"];
const AUDIO: &[&str] = &["audio", "录音"];

pub fn all_names() -> Vec<&'static str> {
    [CALL, CALLER, BOT, SPEAKER, TEXT, TURNS, DATE, TIME].concat()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Speaker {
    Caller,
    Bot,
    /// Who took the call over from the bot.
    Person,
}

/// `Ok(None)` for what was never said aloud.
fn speaker(typed: &str) -> Result<Option<Speaker>, String> {
    match typed.to_lowercase().as_str() {
        name if CALLER.contains(&name) => Ok(Some(Speaker::Caller)),
        name if BOT.contains(&name) || ["agent", "ai", "客服"].contains(&name) => Ok(Some(Speaker::Bot)),
        "operator" | "human_agent" | "人工" | "人工客服" | "坐席" => Ok(Some(Speaker::Person)),
        "system" | "tool" | "function" | "developer" | "系统" => Ok(None),
        _ => Err(format!("the speaker `{typed}` is unknown; write caller, bot, operator or system")),
    }
}

pub struct Entry {
    pub line: usize,
    pub number: Option<f64>,
    pub at: Option<NaiveDateTime>,
    pub scenario: Option<String>,
    pub handed_off: Option<bool>,
    pub caller_hung_up: Option<bool>,
    pub audio: Option<PathBuf>,
    pub said: Vec<(Speaker, String)>,
}

enum Shape {
    Exchange { caller: Column, bot: Option<Column> },
    Utterance { speaker: Column, text: Column },
    Call { turns: Column },
}

pub struct Columns {
    shape: Shape,
    folder: PathBuf,
    call: Option<Column>,
    number: Option<Column>,
    date: Option<Column>,
    time: Option<Column>,
    scenario: Option<Column>,
    handoff: Option<Column>,
    ended_by: Option<Column>,
    audio: Option<Column>,
}

impl Columns {
    pub fn find(sheet: &Sheet, path: &Path) -> Result<Self> {
        let (caller, bot, text) = (sheet.column(CALLER)?, sheet.column(BOT)?, sheet.column(TEXT)?);
        let mut call = sheet.column(CALL)?;
        let shape = match (caller, bot, sheet.column(SPEAKER)?.zip(text), sheet.column(TURNS)?) {
            (Some(caller), Some(_), ..) => Shape::Exchange { caller, bot },
            (.., Some((speaker, text)), _) if call.is_some() => Shape::Utterance { speaker, text },
            (.., Some(_), _) => return Err(Error::bad_file(path, "a row for each speaker needs a column `call` too")),
            (.., Some(turns)) => {
                call = call.or(sheet.column(&["id"])?);
                Shape::Call { turns }
            }
            _ => Shape::Exchange { caller: text.map_or_else(|| sheet.require(CALLER), Ok)?, bot },
        };
        Ok(Self {
            shape,
            folder: path.parent().unwrap_or(Path::new("")).into(),
            call,
            number: sheet.column(NUMBER)?,
            date: sheet.column(DATE)?,
            time: sheet.column(TIME)?,
            scenario: sheet.column(SCENARIO)?,
            handoff: sheet.column(HANDOFF)?,
            ended_by: sheet.column(ENDED_BY)?,
            audio: sheet.column(AUDIO)?,
        })
    }

    pub fn id<'a>(&self, row: &'a Row) -> Option<&'a str> {
        row.text(self.call)
    }

    pub fn moment(&self, row: &Row) -> Option<String> {
        match (row.text(self.date), row.text(self.time)) {
            (Some(date), Some(time)) if is_time_of_day(time) => {
                Some(format!("{} {time}", date.trim_end_matches(" 00:00:00")))
            }
            (Some(date), _) => Some(date.into()),
            (None, time) => time.map(String::from),
        }
    }

    pub fn entry(&self, row: &Row, dates: Option<DateOrder>) -> Result<Entry> {
        if self.call.is_some() && self.id(row).is_none() {
            return Err(row.error("this row does not say which call it belongs to"));
        }
        let failed = |cause: String| row.error(cause);
        let ended_by = row.text(self.ended_by).map(speaker).transpose().map_err(failed)?;
        Ok(Entry {
            line: row.line,
            number: row.number(self.number)?,
            at: self.moment(row).map(|typed| parse_moment(&typed, dates)).transpose().map_err(failed)?,
            scenario: row.text(self.scenario).map(String::from),
            handed_off: row.flag(self.handoff)?,
            caller_hung_up: ended_by.map(|speaker| speaker == Some(Speaker::Caller)),
            audio: row.text(self.audio).map(|typed| crate::case::resolve(&self.folder, Path::new(typed))),
            said: self.said(row).map_err(failed)?,
        })
    }

    fn said(&self, row: &Row) -> Result<Vec<(Speaker, String)>, String> {
        match self.shape {
            Shape::Exchange { caller, bot } => Ok(exchange(row.text(caller), row.text(bot))),
            Shape::Utterance { speaker, text } => utterance(row.text(speaker), row.text(text)),
            Shape::Call { turns } => {
                let items: Vec<Map<String, Value>> = serde_json::from_str(row.text(turns).unwrap_or("[]"))
                    .map_err(|_| "`turns` should be a list of {caller, bot} or of {role, content}")?;
                let mut said = Vec::new();
                for item in &items {
                    let field = |names: &[&str]| {
                        let found = item.iter().find(|(name, _)| names.contains(&name.to_lowercase().as_str()));
                        found.and_then(|(_, value)| words(value))
                    };
                    said.extend(match field(SPEAKER) {
                        Some(name) => utterance(Some(&name), field(TEXT).as_deref())?,
                        None => exchange(field(CALLER).or(field(TEXT)).as_deref(), field(BOT).as_deref()),
                    });
                }
                Ok(said)
            }
        }
    }
}

/// A chat message's content may be a list of parts.
fn words(value: &Value) -> Option<String> {
    let text = match value {
        Value::String(text) => text.trim().into(),
        Value::Number(number) => number.to_string(),
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join(" "),
        _ => return None,
    };
    Some(text).filter(|text| !text.is_empty())
}

fn is_time_of_day(typed: &str) -> bool {
    typed.split_once(':').is_some_and(|(hour, _)| hour.chars().filter(char::is_ascii_digit).count() <= 2)
}

fn exchange(caller: Option<&str>, bot: Option<&str>) -> Vec<(Speaker, String)> {
    let sides = [(Speaker::Caller, caller), (Speaker::Bot, bot)];
    sides.into_iter().filter_map(|(speaker, text)| Some((speaker, text?.into()))).collect()
}

fn utterance(name: Option<&str>, text: Option<&str>) -> Result<Vec<(Speaker, String)>, String> {
    let Some(text) = text else { return Ok(Vec::new()) };
    let speaker = speaker(name.ok_or("this row does not say who speaks")?)?;
    Ok(speaker.map(|speaker| (speaker, text.into())).into_iter().collect())
}
