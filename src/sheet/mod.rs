//! Tables as people save them: CSV with any usual separator and encoding, spreadsheets, and JSON Lines.

mod date;
mod delimited;
mod json;
mod workbook;
mod write;

use std::fmt::Display;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

pub use date::{DateOrder, date_order_shown, parse_moment};
pub use write::{Cell, Table, write_csv, write_xlsx};

use crate::error::{Error, Result};

/// How far down the header may stand, below titles and notes.
const MOST_TITLE_ROWS: usize = 30;
/// Of a workbook or a JSON array, which is read whole.
const LARGEST_UNSTREAMED_MIB: u64 = 128;
const MOST_COLUMNS: usize = 1000;

/// A row's cells, and the line or row number that an editor shows for it.
type Record = (usize, Vec<String>);
type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// The rows below a table's header. Text files are streamed, so their size does not matter.
pub struct Sheet {
    path: Arc<Path>,
    names: Vec<String>,
    records: Records,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column(usize);

pub struct Row {
    /// The line of a text file, or the row of a spreadsheet, from 1.
    pub line: usize,
    cells: Vec<String>,
    path: Arc<Path>,
}

impl Sheet {
    /// The header is the row near the top that holds most of the `known` names; with none given, the first row.
    pub fn open(path: &Path, known: &[&str]) -> Result<Self> {
        let mut start = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(8).read_to_end(&mut start))
            .map_err(|cause| Error::bad_file(path, cause))?;
        let (names, records) = if workbook::is_signature(&start) {
            workbook::read(path, known)?
        } else if json::is_json(path)? {
            json::read(path)?
        } else {
            delimited::read(path, known)?
        };
        Ok(Self { path: path.into(), names, records })
    }

    pub fn columns(&self) -> impl Iterator<Item = (Column, &str)> {
        self.names.iter().enumerate().map(|(index, name)| (Column(index), name.as_str()))
    }

    /// The column with the first of these names that the sheet has. Case, spaces and punctuation do not count.
    pub fn column(&self, names: &[&str]) -> Result<Option<Column>> {
        for name in names {
            let mut found = self.columns().filter(|(_, typed)| loose(typed) == loose(name));
            match (found.next(), found.next()) {
                (Some((column, _)), None) => return Ok(Some(column)),
                (Some(_), Some(_)) => {
                    return Err(Error::bad_file(&self.path, format!("two columns are named `{name}`; rename one")));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn require(&self, names: &[&str]) -> Result<Column> {
        self.column(names)?.ok_or_else(|| {
            let (wanted, found) = (names.first().unwrap_or(&""), self.names.join(", "));
            Error::bad_file(&self.path, format!("it has no column `{wanted}`; its columns are: {found}"))
        })
    }
}

impl Iterator for Sheet {
    type Item = Result<Row>;

    /// Leaves out empty rows, and a header that came again where files were joined.
    fn next(&mut self) -> Option<Self::Item> {
        let is_header = |cells: &[String]| cells.len() > 1 && cells.iter().map(|cell| trimmed(cell)).eq(&self.names);
        let is_data = |(_, cells): &Record| !is_empty(cells) && !is_header(cells);
        let record = self.records.find(|record| record.as_ref().map_or(true, is_data))?;
        Some(record.map(|(line, cells)| Row { line, cells, path: self.path.clone() }))
    }
}

impl Row {
    /// `None` for an empty cell, or a column that the sheet lacks.
    pub fn text(&self, column: impl Into<Option<Column>>) -> Option<&str> {
        let text = trimmed(self.cells.get(column.into()?.0)?);
        Some(write::unguarded(text)).filter(|text| !text.is_empty())
    }

    /// Takes a decimal point or a decimal comma, and refuses `1,500`, which could be either.
    pub fn number(&self, column: impl Into<Option<Column>>) -> Result<Option<f64>> {
        self.text(column).map(|typed| parse_number(typed).map_err(|cause| self.error(cause))).transpose()
    }

    pub fn flag(&self, column: impl Into<Option<Column>>) -> Result<Option<bool>> {
        let flag = |typed: &str| match typed.nfkc().collect::<String>().to_lowercase().as_str() {
            "1" | "1.0" | "true" | "yes" | "y" | "t" | "x" | "是" => Ok(true),
            "0" | "0.0" | "false" | "no" | "n" | "f" | "否" => Ok(false),
            _ => Err(self.error(format!("`{typed}` is neither yes nor no"))),
        };
        self.text(column).map(flag).transpose()
    }

    pub fn error(&self, message: impl Display) -> Error {
        error_at(&self.path, self.line, message)
    }
}

fn error_at(path: &Path, line: usize, message: impl Display) -> Error {
    Error::input(format!("{}:{line}: {message}", path.display()))
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|character: char| character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}'))
}

fn is_empty(cells: &[String]) -> bool {
    // A table that was pasted from a chat keeps the fence around it.
    cells.iter().all(|cell| matches!(trimmed(cell), "" | "```" | "```csv"))
}

fn loose(name: &str) -> String {
    name.nfkc().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Which of the top rows is the header, and how many `known` names it holds. The first of equals wins.
fn find_header(top: &[Record], known: &[&str]) -> Option<(usize, usize)> {
    let known: Vec<String> = known.iter().map(|name| loose(name)).collect();
    let hits = |cells: &[String]| known.iter().filter(|&name| cells.iter().any(|cell| loose(cell) == *name)).count();
    let rows = top.iter().take(MOST_TITLE_ROWS).enumerate().filter(|(_, (_, cells))| !is_empty(cells));
    rows.map(|(index, (_, cells))| (index, hits(cells))).min_by_key(|&(_, hits)| std::cmp::Reverse(hits))
}

fn header_names(cells: &[String]) -> Vec<String> {
    cells.iter().map(|cell| trimmed(cell).to_string()).collect()
}

fn parse_number(typed: &str) -> Result<f64, String> {
    let text: String = typed.nfkc().filter(|character| !character.is_whitespace()).collect();
    let text = text.replace('−', "-");
    let plain = match (text.rfind(','), text.rfind('.')) {
        (Some(comma), Some(point)) if comma > point => text.replace('.', "").replace(',', "."),
        (Some(_), Some(_)) => text.replace(',', ""),
        (Some(_), None) if text.matches(',').count() > 1 => text.replace(',', ""),
        (Some(comma), None) => {
            let whole = text[..comma].trim_start_matches(['-', '+']);
            if text.len() - comma == 4 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
                return Err(format!("the comma in `{typed}` may mark thousands or decimals; write it without one"));
            }
            text.replace(',', ".")
        }
        _ => text,
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| format!("`{typed}` is not a number"))
}

#[cfg(test)]
mod tests;
