//! What a row of a log means. It is an exchange, one side's utterance, or a whole call with a list of either.

use std::path::{Path, PathBuf};

use base::{Error, Result};
use chrono::{NaiveDateTime, NaiveTime};
use format::sheet::{Column, DateOrder, Row, Sheet, parse_moment};
use serde_json::{Map, Value};

use super::names::{self, Holds, Speaker, is_placeholder};
use super::shape::{Shape, Wording};

type Said = Vec<(Speaker, String)>;

pub(crate) struct Entry {
    pub line: usize,
    pub number: Option<f64>,
    pub at: Option<NaiveDateTime>,
    pub scenario: Option<String>,
    pub language: Option<String>,
    pub handed_off: Option<bool>,
    pub caller_hung_up: Option<bool>,
    pub audio: Option<PathBuf>,
    pub said: Said,
}

#[derive(Clone)]
pub(crate) struct Columns {
    pub(crate) shape: Shape,
    pub(crate) call: Option<Column>,
    pub(crate) scenario: Option<Column>,
    pub(crate) language: Option<Column>,
    pub(crate) bot_audio: Option<Column>,
    folder: PathBuf,
    number: Option<Column>,
    date: Option<Column>,
    time: Option<Column>,
    handoff: Option<Column>,
    ended_by: Option<Column>,
    audio: Option<Column>,
}

impl Columns {
    pub(crate) fn find(sheet: &Sheet, shape: Shape, path: &Path) -> Result<Self> {
        let mut call = sheet.column(names::CALL)?;
        if let Shape::Call { turns, .. } = shape {
            call = call.filter(|&call| call != turns).or(sheet.column(&["id"])?);
        }
        Ok(Self {
            shape,
            call,
            scenario: sheet.column(names::SCENARIO)?,
            language: sheet.column(names::LANGUAGE)?,
            bot_audio: sheet.column(names::BOT_AUDIO)?,
            folder: path.parent().unwrap_or(Path::new("")).into(),
            number: sheet.column(names::NUMBER)?,
            date: sheet.column(names::DATE)?,
            time: sheet.column(names::TIME)?,
            handoff: sheet.column(names::HANDOFF)?,
            ended_by: sheet.column(names::ENDED_BY)?,
            audio: sheet.column(names::AUDIO)?,
        })
    }

    pub(crate) fn file(&self, row: &Row, column: Option<Column>) -> Option<PathBuf> {
        row.text(filled(row, column)).map(|typed| format::case::resolve(&self.folder, Path::new(typed)))
    }

    /// `None` where the row has no day, as with only a time of day, or the seconds since its call began.
    pub(crate) fn moment(&self, row: &Row) -> Option<String> {
        let (date, time) = (row.text(filled(row, self.date)), row.text(filled(row, self.time)));
        match (date, time.and_then(time_of_day)) {
            (Some(date), Some(time)) => Some(format!("{} {time}", date.trim_end_matches(" 00:00:00"))),
            (Some(date), None) => Some(date.into()),
            (None, Some(_)) => None,
            (None, None) => {
                time.filter(|time| !time.parse::<f64>().is_ok_and(|count| count < 10_000.0)).map(String::from)
            }
        }
    }

    /// The row without its words. A cell that cannot be read counts as empty, and is named in `unread`.
    pub(crate) fn details(&self, row: &Row, dates: Option<DateOrder>, unread: &mut Vec<Error>) -> Entry {
        fn kept<T>(read: Result<Option<T>>, unread: &mut Vec<Error>) -> Option<T> {
            read.map_err(|error| unread.push(error)).ok().flatten()
        }
        let failed = |cause: String| row.error(cause);
        let ended_by = row.text(filled(row, self.ended_by)).map(Speaker::parse).transpose().map_err(failed);
        let at = self.moment(row).map(|typed| parse_moment(&typed, dates)).transpose().map_err(failed);
        Entry {
            line: row.line,
            number: kept(row.number(filled(row, self.number)), unread),
            at: kept(at, unread),
            scenario: row.text(self.scenario).map(String::from),
            language: row.text(filled(row, self.language)).map(String::from),
            handed_off: kept(row.flag(filled(row, self.handoff)), unread),
            caller_hung_up: kept(ended_by, unread).map(|speaker| speaker == Speaker::Caller),
            audio: self.file(row, self.audio),
            said: Vec::new(),
        }
    }

    pub(crate) fn said(&self, row: &Row) -> Result<Said> {
        let said = || match self.shape {
            Shape::Exchange { caller, bot } => Ok(exchange(cell_words(row, caller)?, cell_words(row, bot)?)),
            Shape::Utterance { speaker, text } => utterance(row.text(speaker), cell_words(row, Some(text))?),
            Shape::Call { turns, bot } => {
                let items: Vec<Value> =
                    serde_json::from_str(row.text(filled(row, Some(turns))).unwrap_or("[]")).map_err(|_| NOT_A_LIST)?;
                let said = items.iter().map(|item| match item {
                    Value::Object(fields) => listed(fields),
                    _ if item.is_null() || item.as_str().is_some_and(is_placeholder) => Ok(Vec::new()),
                    _ => Err(NOT_A_LIST.into()),
                });
                let said: Vec<Said> = said.collect::<Result<_, String>>()?;
                Ok([said.concat(), exchange(None, cell_words(row, bot)?)].concat())
            }
        };
        said().map_err(|cause: String| row.error(cause))
    }
}

const NOT_A_LIST: &str = "`turns` should be a list of {caller, bot} or of {role, content}";

/// The column, unless this row has `n/a` or the like in it.
pub(crate) fn filled(row: &Row, column: Option<Column>) -> Option<Column> {
    column.filter(|&column| !row.text(column).is_none_or(is_placeholder))
}

/// An item of a call's list.
fn listed(fields: &Map<String, Value>) -> Result<Said, String> {
    let holding = |holds| -> Result<Option<String>, String> {
        let named = fields.iter().filter(|(name, _)| names::holds(name) == Some(holds));
        let texts: Vec<Option<String>> = named.map(|(_, value)| words(value)).collect::<Result<_, _>>()?;
        Ok(texts.into_iter().flatten().rev().max_by_key(|text| Wording::of(text)))
    };
    let speakers = fields.iter().filter(|(name, _)| names::is_among(name, names::SPEAKER));
    let speaker = speakers.filter_map(|(_, value)| value.as_str()).min_by_key(|name| Speaker::named(name).is_none());
    let (caller, bot, text) = (holding(Holds::Caller)?, holding(Holds::Bot)?, holding(Holds::Text)?);
    let (said, is_complete) = match speaker {
        Some(name) if text.is_some() || caller.as_ref().or(bot.as_ref()).is_none() => {
            let has_field = fields.keys().any(|name| names::holds(name) == Some(Holds::Text));
            (utterance(Some(name), text)?, has_field || Speaker::named(name) == Some(Speaker::System))
        }
        _ => {
            let said = exchange(caller.or(text), bot);
            let is_complete = said.len() == 2;
            (said, is_complete)
        }
    };
    let is_unread = |(name, value): &(&String, &Value)| {
        let is_known = names::holds(name).is_some() || names::is_detail(name) || names::is_notes(name);
        !is_known && words(value).ok().flatten().is_some_and(|text| Wording::of(&text) == Wording::Sentence)
    };
    match fields.iter().filter(|_| !is_complete).find(is_unread) {
        Some((name, _)) => Err(format!("the words under `{name}` would go unread; {NOT_A_LIST}")),
        None => Ok(said),
    }
}

/// A nested value comes as its JSON text, whose quotes would make a reply's words seem a quotation.
fn cell_words(row: &Row, column: Option<Column>) -> Result<Option<String>, String> {
    let Some(cell) = row.text(column) else { return Ok(None) };
    match cell.starts_with(['[', '{']).then(|| serde_json::from_str(cell)) {
        Some(Ok(nested)) => Ok(words(&nested).unwrap_or_else(|_| Some(cell.replace('"', " ")))),
        _ => Ok(Some(cell.into())),
    }
}

/// A chat message's content may be a list of parts, of which only some are words.
fn words(value: &Value) -> Result<Option<String>, String> {
    let text = match value {
        Value::Null | Value::Bool(_) => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Number(number) => number.to_string(),
        Value::Array(parts) => {
            let parts: Vec<Option<String>> = parts.iter().map(words).collect::<Result<_, _>>()?;
            parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
        }
        Value::Object(fields) => match value["type"].as_str() {
            Some(kind) if ["tool", "function", "image", "thinking"].iter().any(|it| kind.contains(it)) => String::new(),
            _ => {
                let mut texts = ["text", "content", "message", "transcript", "refusal"].iter();
                return texts.find_map(|name| fields.get(*name)).map_or(Err("a message has no `text`".into()), words);
            }
        },
    };
    Ok(Some(text).filter(|text| !text.is_empty()))
}

/// A spreadsheet keeps one as a fraction of a day.
fn time_of_day(typed: &str) -> Option<String> {
    let is_clock =
        typed.split_once(':').is_some_and(|(hour, _)| hour.chars().filter(char::is_ascii_digit).count() <= 2);
    let fraction = typed.replace(',', ".").parse::<f64>().ok().filter(|fraction| (0.0..1.0).contains(fraction));
    let clock =
        fraction.and_then(|it| NaiveTime::from_num_seconds_from_midnight_opt((it * 86_400.0).round() as u32, 0));
    is_clock.then(|| typed.into()).or(clock.map(|clock| clock.to_string()))
}

fn exchange(caller: Option<String>, bot: Option<String>) -> Said {
    let sides = [(Speaker::Caller, caller), (Speaker::Bot, bot)];
    sides.into_iter().filter_map(|(speaker, text)| Some((speaker, text?))).collect()
}

fn utterance(name: Option<&str>, text: Option<String>) -> Result<Said, String> {
    let Some(text) = text else { return Ok(Vec::new()) };
    let speaker = Speaker::parse(name.ok_or("this row does not say who speaks")?)?;
    Ok(Vec::from_iter((speaker != Speaker::System).then_some((speaker, text))))
}
