//! Production logs of calls, streamed a call at a time. `docs/production.md` lists the shapes and column names.

mod columns;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use chrono::NaiveDateTime;

use crate::error::{Error, Result};
use crate::sheet::{DateOrder, Sheet, date_order_shown};
use crate::text::Language;
use columns::{Columns, Entry, Speaker};

/// More calls than a centre has in progress at once.
const MOST_OPEN_CALLS: usize = 50_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct LoggedCall {
    /// The log's own, or `line-N` where it has none.
    pub id: String,
    /// Where the call begins in its file.
    pub line: usize,
    pub started: Option<NaiveDateTime>,
    pub scenario: Option<String>,
    /// `None` where the log does not say.
    pub handed_off: Option<bool>,
    pub caller_hung_up: Option<bool>,
    pub greeting: Option<String>,
    pub turns: Vec<LoggedTurn>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct LoggedTurn {
    pub line: usize,
    pub caller: String,
    /// `None` if the bot did not answer.
    pub bot: Option<String>,
    /// A recording of the caller's words.
    pub audio: Option<PathBuf>,
}

impl LoggedCall {
    pub fn language(&self) -> Language {
        self.turns.iter().map(|turn| Language::of_text(&turn.caller)).max().unwrap_or(Language::English)
    }

    fn of(id: String, mut entries: Vec<Entry>) -> Self {
        // Exports often put the newest row first.
        if entries.iter().all(|entry| entry.number.is_some()) {
            entries.sort_by(|a, b| a.number.unwrap_or(0.0).total_cmp(&b.number.unwrap_or(0.0)));
        } else if entries.iter().all(|entry| entry.at.is_some()) {
            if entries.first().map(|entry| entry.at) > entries.last().map(|entry| entry.at) {
                entries.reverse();
            }
            entries.sort_by_key(|entry| entry.at);
        }
        let mut call = Self { id, line: entries.iter().map(|entry| entry.line).min().unwrap_or(0), ..Self::default() };
        for entry in entries {
            call.started = call.started.or(entry.at);
            call.scenario = call.scenario.or(entry.scenario);
            call.handed_off = call.handed_off.max(entry.handed_off);
            call.caller_hung_up = call.caller_hung_up.max(entry.caller_hung_up);
            for (speaker, text) in entry.said {
                let append = |earlier: &mut Option<String>| {
                    *earlier = Some(earlier.take().map_or(text.clone(), |earlier| format!("{earlier} {text}")));
                };
                match (speaker, call.turns.last_mut()) {
                    // What follows is a person's work, not the bot's.
                    (Speaker::Person, _) => return Self { handed_off: Some(true), ..call },
                    (Speaker::Bot, Some(turn)) => append(&mut turn.bot),
                    (Speaker::Bot, None) => append(&mut call.greeting),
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

/// Gives each call once its last row has been read, so the rows of several calls may be mixed.
pub struct CallLog {
    pub call_count: usize,
    path: PathBuf,
    sheet: Sheet,
    columns: Columns,
    dates: Option<DateOrder>,
    /// By a hash of the call's id, which keeps this to a few bytes a call.
    last_lines: HashMap<u64, usize>,
    hasher: RandomState,
    open: HashMap<String, Vec<Entry>>,
}

impl CallLog {
    /// Without `dates`, the order of day and month is taken from any date in the file that proves it.
    pub fn open(path: &Path, mut dates: Option<DateOrder>) -> Result<Self> {
        let sheet = || Sheet::open(path, &columns::all_names());
        let survey = sheet()?;
        let (columns, hasher, mut last_lines) = (Columns::find(&survey, path)?, RandomState::new(), HashMap::new());
        let mut unnamed = 0;
        for row in survey {
            let row = row?;
            unnamed += usize::from(columns.id(&row).is_none());
            dates = dates.or_else(|| columns.moment(&row).and_then(|typed| date_order_shown(&typed)));
            last_lines.extend(columns.id(&row).map(|id| (hasher.hash_one(id), row.line)));
        }
        let call_count = last_lines.len() + unnamed;
        Ok(Self {
            call_count,
            path: path.into(),
            sheet: sheet()?,
            columns,
            dates,
            last_lines,
            hasher,
            open: HashMap::new(),
        })
    }

    fn next_call(&mut self) -> Result<Option<LoggedCall>> {
        while let Some(row) = self.sheet.next().transpose()? {
            let entry = self.columns.entry(&row, self.dates)?;
            let Some(id) = self.columns.id(&row) else {
                return Ok(Some(LoggedCall::of(format!("line-{}", row.line), vec![entry])));
            };
            self.open.entry(id.into()).or_default().push(entry);
            if self.last_lines.get(&self.hasher.hash_one(id)).is_none_or(|&last| last <= row.line) {
                return Ok(self.open.remove_entry(id).map(|(id, entries)| LoggedCall::of(id, entries)));
            }
            if self.open.len() > MOST_OPEN_CALLS {
                return Err(
                    row.error(format!("over {MOST_OPEN_CALLS} calls are unfinished here; sort the log by call"))
                );
            }
        }
        if self.open.is_empty() { Ok(None) } else { Err(Error::bad_file(&self.path, "it changed while it was read")) }
    }
}

impl Iterator for CallLog {
    type Item = Result<LoggedCall>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_call().inspect_err(|_| self.open.clear()).transpose()
    }
}
