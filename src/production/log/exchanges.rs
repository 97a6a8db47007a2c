//! A log as exchanges: what the caller said, and what the bot said next.

use std::path::PathBuf;

use base::Result;
use format::sheet::Row;

use super::columns::{Columns, filled};
use super::names::Speaker::{Bot, Caller, Person};
use super::shape::Shape;
use super::table::{Calls, Rows, Table, Wanted};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct LoggedExchange {
    /// Where it begins.
    pub(crate) line: usize,
    pub(crate) call: Option<String>,
    pub(crate) scenario: Option<String>,
    /// As typed.
    pub(crate) language: Option<String>,
    pub(crate) caller: Option<String>,
    pub(crate) bot: Option<String>,
    pub(crate) bot_audio: Option<PathBuf>,
}

impl Table {
    /// One for each row, where the rows are exchanges. What cannot be read is an error in its place.
    pub(crate) fn exchanges(&self) -> Result<Box<dyn Iterator<Item = Result<LoggedExchange>> + '_>> {
        if let Shape::Exchange { .. } = self.columns.shape {
            return Ok(Box::new(self.worksheet.open()?.map(|row| of_row(&self.columns, &row?))));
        }
        Ok(Box::new(Calls::of(self, Wanted::Words)?.flat_map(|rows| match rows {
            Ok(rows) => of_call(rows, self.has_calls()).into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })))
    }
}

fn of_row(columns: &Columns, row: &Row) -> Result<LoggedExchange> {
    let said = columns.said(row)?;
    let by = |side| said.iter().find(|(speaker, _)| *speaker == side).map(|(_, text)| text.clone());
    Ok(LoggedExchange {
        line: row.line,
        call: row.text(columns.call).map(String::from),
        scenario: row.text(columns.scenario).map(String::from),
        language: row.text(filled(row, columns.language)).map(String::from),
        caller: by(Caller),
        bot: by(Bot),
        bot_audio: columns.file(row, columns.bot_audio),
    })
}

/// A greeting is an exchange with no caller. A person's words are in none.
fn of_call((id, entries): Rows, is_named: bool) -> Vec<LoggedExchange> {
    let scenario = entries.iter().find_map(|entry| entry.scenario.clone());
    let (mut exchanges, mut last) = (Vec::new(), Person);
    for entry in entries {
        for (speaker, text) in entry.said {
            let before = std::mem::replace(&mut last, speaker);
            if matches!((before, speaker), (Person, Caller | Bot) | (Bot, Caller)) {
                exchanges.push(LoggedExchange {
                    line: entry.line,
                    call: is_named.then(|| id.clone()),
                    scenario: scenario.clone(),
                    language: entry.language.clone(),
                    ..LoggedExchange::default()
                });
            }
            match (speaker, exchanges.last_mut()) {
                (Caller, Some(exchange)) => super::append(&mut exchange.caller, &text),
                (Bot, Some(exchange)) => super::append(&mut exchange.bot, &text),
                _ => {}
            }
        }
    }
    exchanges
}
