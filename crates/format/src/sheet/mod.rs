//! Tables as people save them: CSV with any usual separator, spreadsheets, and JSON Lines.

mod date;
mod delimited;
mod json;
mod workbook;
mod write;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::Display;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use base::{Error, Result};
pub use date::{DateOrder, date_order_shown, parse_moment};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
pub use write::{Cell, Table, write_csv, write_xlsx};

/// How far down the header may stand, below titles and notes.
const MOST_TITLE_ROWS: usize = 30;
/// Of a workbook or a JSON array, which is read whole.
const LARGEST_UNSTREAMED_MIB: u64 = 128;
const MOST_COLUMNS: usize = 1000;
/// In bytes, of a column's name where the header comes again.
const LONGEST_NAME: usize = 200;

/// A row's cells, and the line or row number that an editor shows for it.
type Record = (usize, Vec<String>);
/// Names of columns, by [`loose`].
type Known = HashSet<String>;
type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// The rows below a table's header. Text files are streamed, so their size does not matter.
pub struct Sheet {
    path: Arc<Path>,
    names: Vec<String>,
    /// The same by [`loose`], sorted.
    header: Vec<String>,
    records: Records,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display("{}", _0 + 1)]
pub struct Column(usize);

pub struct Row {
    /// The line of a text file, or the row of a spreadsheet, from 1.
    pub line: usize,
    cells: Vec<String>,
    path: Arc<Path>,
}

/// A table that can be read more than once: a worksheet of a workbook, or all of a text file.
pub struct Worksheet {
    /// `None` where the file has no other.
    pub name: Option<String>,
    pub is_hidden: bool,
    /// The file, and the name if there is one.
    place: Arc<Path>,
    /// How many of the known names its header holds.
    hits: usize,
    rows: Box<dyn Fn() -> Result<(Vec<String>, Records)>>,
}

impl Worksheet {
    /// Those that hold anything. Each one's header is the row near the top that holds most of the `known` names; with
    /// none given, the first row.
    pub fn all(path: &Path, known: &[&str]) -> Result<Vec<Self>> {
        let (mut start, known): (_, Known) = (Vec::new(), known.iter().map(|name| loose(name)).collect());
        std::fs::File::open(path)
            .and_then(|file| file.take(8).read_to_end(&mut start))
            .map_err(|cause| Error::bad_file(path, cause))?;
        if workbook::is_signature(&start) {
            return workbook::read(path, &known);
        }
        let (layout, file) = (json::Layout::of(path)?, path.to_owned());
        let rows = move || layout.map_or_else(|| delimited::read(&file, &known), |layout| json::read(&file, layout));
        Ok(vec![Self { name: None, is_hidden: false, place: path.into(), hits: 0, rows: Box::new(rows) }])
    }

    pub fn open(&self) -> Result<Sheet> {
        let (names, records) = (self.rows)()?;
        let header = names.iter().map(|name| loose(name)).sorted().collect();
        Ok(Sheet { path: self.place.clone(), names, header, records })
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::bad_file(&self.place, message)
    }

    pub fn error_at(&self, line: usize, message: impl Display) -> Error {
        error_at(&self.place, line, message)
    }

    /// The file, and the worksheet if there are several.
    pub fn place(&self) -> impl Display {
        self.place.display()
    }
}

impl Sheet {
    /// In a workbook, the visible worksheet whose header holds most of the `known` names, so that a cover does no harm.
    pub fn open(path: &Path, known: &[&str]) -> Result<Self> {
        let visible = Worksheet::all(path, known)?.into_iter().filter(|worksheet| !worksheet.is_hidden);
        let best = visible.min_by_key(|worksheet| Reverse(worksheet.hits));
        best.ok_or_else(|| Error::bad_file(path, "every worksheet is empty or hidden"))?.open()
    }

    pub fn columns(&self) -> impl Iterator<Item = (Column, &str)> {
        self.names.iter().enumerate().map(|(index, name)| (Column(index), name.as_str()))
    }

    /// The column with the first of these names that the sheet has. Case, spaces and punctuation do not count.
    pub fn column(&self, names: &[&str]) -> Result<Option<Column>> {
        for name in names {
            let found = self.columns().filter(|(_, typed)| loose(typed) == loose(name)).at_most_one();
            let found = found.map_err(|_| self.error(format!("two columns are named `{name}`; rename one")))?;
            if let Some((column, _)) = found {
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    pub fn require(&self, names: &[&str]) -> Result<Column> {
        self.column(names)?.ok_or_else(|| self.lacking(names.first().unwrap_or(&"")))
    }

    pub fn lacking(&self, wanted: &str) -> Error {
        self.error(format!("it has no column `{wanted}`; its columns are: {}", self.names.join(", ")))
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::bad_file(&self.path, message)
    }

    /// Whether a row has the header's names, in any order.
    fn is_header(&self, cells: &[String]) -> bool {
        let is_name = |cell: &String| cell.len() < LONGEST_NAME && self.header.contains(&loose(cell));
        let names = || cells.iter().map(|cell| loose(cell)).sorted().collect_vec();
        cells.len() > 1 && cells.len() == self.header.len() && cells.iter().all(is_name) && names() == self.header
    }
}

impl Iterator for Sheet {
    type Item = Result<Row>;

    /// Leaves out empty rows, and a header that came again where files were joined.
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (line, cells) = match self.records.next()? {
                Ok((_, cells)) if is_empty(&cells) => continue,
                Ok(record) => record,
                Err(error) => return Some(Err(error)),
            };
            if !self.is_header(&cells) {
                return Some(Ok(Row { line, cells, path: self.path.clone() }));
            }
            if cells.iter().zip(&self.names).any(|(cell, name)| loose(cell) != loose(name)) {
                self.records = Box::new(std::iter::empty());
                let cause = "the columns change their order here, so the rest was not read; make it a file of its own";
                return Some(Err(error_at(&self.path, line, cause)));
            }
        }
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

/// A name as it is compared.
pub fn loose(name: &str) -> String {
    name.nfkc().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Which of the top rows is the header, and how many `known` names it holds. The first of equals wins.
fn find_header(top: &[Record], known: &Known) -> Option<(usize, usize)> {
    let names =
        |cells: &[String]| -> Known { cells.iter().map(|cell| loose(cell)).filter(|it| !it.is_empty()).collect() };
    let rows = top.iter().take(MOST_TITLE_ROWS).enumerate().filter(|(_, (_, cells))| !is_empty(cells));
    let rows: Vec<(usize, Known)> = rows.map(|(index, (_, cells))| (index, names(cells))).collect();
    let counted = rows.iter().map(|(index, names)| (*index, names.intersection(known).count()));
    let best = counted.min_by_key(|&(_, hits)| Reverse(hits))?;
    // Where files were joined, a fuller header must not make titles of the rows above it.
    let earlier = rows.iter().find(|(index, names)| index + 1 < best.0 && names.len() > 1 && names.is_subset(known));
    Some(earlier.map_or(best, |(index, names)| (*index, names.len())))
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
