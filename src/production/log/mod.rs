//! Production logs of calls, streamed a call at a time. `docs/guides/real-calls.md` lists the shapes and column names.

mod columns;
mod exchanges;
mod names;
mod shape;
mod table;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use base::Result;
use chrono::NaiveDateTime;
pub(crate) use exchanges::LoggedExchange;
use language::Language;
use names::Speaker;
use shape::Shape;
use table::{Calls, Rows};
pub(crate) use table::{Table, Wanted};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct LoggedCall {
    /// The log's own, or `line-N` where it has none.
    pub(crate) id: String,
    /// In a workbook of several worksheets.
    pub(crate) sheet: Option<String>,
    /// Where the call begins in its file.
    pub(crate) line: usize,
    pub(crate) started: Option<NaiveDateTime>,
    pub(crate) scenario: Option<String>,
    /// `None` where the log does not say.
    pub(crate) handed_off: Option<bool>,
    pub(crate) caller_hung_up: Option<bool>,
    pub(crate) greeting: Option<String>,
    pub(crate) turns: Vec<LoggedTurn>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct LoggedTurn {
    pub(crate) line: usize,
    pub(crate) caller: String,
    /// `None` if the bot did not answer.
    pub(crate) bot: Option<String>,
    /// A recording of the caller's words.
    pub(crate) audio: Option<PathBuf>,
}

impl LoggedCall {
    pub(crate) fn language(&self) -> Language {
        Language::detect(&self.turns.iter().map(|turn| turn.caller.as_str()).collect::<Vec<_>>().join(" "))
    }

    fn of((id, entries): Rows, sheet: Option<String>) -> Self {
        let line = entries.iter().map(|entry| entry.line).min().unwrap_or(0);
        let mut call = Self { id, sheet, line, ..Self::default() };
        for entry in entries {
            call.started = call.started.or(entry.at);
            call.scenario = call.scenario.or(entry.scenario);
            call.handed_off = call.handed_off.max(entry.handed_off);
            call.caller_hung_up = call.caller_hung_up.max(entry.caller_hung_up);
            for (speaker, text) in entry.said {
                match (speaker, call.turns.last_mut()) {
                    // What follows is a person's work, not the bot's.
                    (Speaker::Person, _) => return Self { handed_off: Some(true), ..call },
                    (Speaker::Bot, Some(turn)) => append(&mut turn.bot, &text),
                    (Speaker::Bot, None) => append(&mut call.greeting, &text),
                    (Speaker::System, _) => {}
                    (Speaker::Caller, _) => {
                        let audio = entry.audio.clone();
                        call.turns.push(LoggedTurn { line: entry.line, caller: text, bot: None, audio });
                    }
                }
            }
        }
        call
    }
}

fn append(earlier: &mut Option<String>, text: &str) {
    *earlier = Some(earlier.take().map_or(text.into(), |earlier| format!("{earlier} {text}")));
}

/// The calls in all of a file's tables. What cannot be read is an error in its place, and the rest goes on.
pub(crate) struct CallLog {
    pub(crate) call_count: usize,
    pub(crate) calls: Box<dyn Iterator<Item = Result<LoggedCall>>>,
}

impl CallLog {
    pub(crate) fn open(path: &Path, wanted: Wanted) -> Result<Self> {
        let (mut refused, mut tables) = (Vec::new(), Vec::new());
        for table in Table::all(path)? {
            match table.and_then(|table| Ok((Self::calls_in(&table, wanted)?, table))) {
                Ok((calls, table)) => {
                    if let (Shape::Exchange { bot: None, .. }, Some(_)) = (table.columns.shape, table.columns.bot_audio)
                    {
                        let advice = "only `score` listens to those; give their words under `bot`";
                        refused
                            .push(table.worksheet.error(format!("the replies in `bot_audio` were not read: {advice}")));
                    }
                    tables.push((calls, table.worksheet.name));
                }
                Err(error) => refused.push(error),
            }
        }
        if tables.is_empty() && refused.len() == 1 {
            return Err(refused.remove(0));
        }
        let call_count = tables.iter().map(|(calls, _)| calls.count).sum();
        let calls = tables
            .into_iter()
            .flat_map(|(calls, sheet)| calls.map(move |rows| Ok(LoggedCall::of(rows?, sheet.clone()))));
        Ok(Self { call_count, calls: Box::new(refused.into_iter().map(Err).chain(calls)) })
    }

    fn calls_in(table: &Table, wanted: Wanted) -> Result<Calls> {
        match (table.columns.shape, wanted) {
            (Shape::Exchange { caller: None, .. }, _) => Err(table.worksheet.open()?.lacking("caller")),
            (Shape::Utterance { .. }, Wanted::Details(_)) if !table.has_calls() => {
                Err(table.worksheet.error("a row for each speaker needs a column `call` too"))
            }
            _ => Calls::of(table, wanted),
        }
    }
}
