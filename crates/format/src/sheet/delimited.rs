//! CSV, with commas, semicolons, tabs or bars.

use std::mem::take;
use std::path::Path;

use base::{Error, Result, stream_file};

use super::{Known, MOST_TITLE_ROWS, Record, Records, error_at, find_header, header_names, is_empty};

const UNCLOSED: &str = "a quote opens here and never closes; write a quote inside a cell as \"\"";
const SEPARATORS: [u8; 4] = *b",;\t|";

pub(crate) fn read(path: &Path, known: &Known) -> Result<(Vec<String>, Records)> {
    let mut readings = Vec::new();
    for separator in SEPARATORS {
        let top = records(path, separator)?.take(MOST_TITLE_ROWS).map_while(Result::ok);
        let top: Vec<Record> = top.map(|(record, _)| record).collect();
        let header = find_header(&top, known);
        readings.extend(header.map(|(index, hits)| ((hits, top[index].1.len()), separator, index)));
    }
    let best = readings.into_iter().min_by_key(|(fit, ..)| std::cmp::Reverse(*fit));
    // The header may lie beyond a line that cannot be read.
    if best.is_none_or(|((hits, _), ..)| hits == 0) {
        let separator = best.map_or(b',', |(_, separator, _)| separator);
        records(path, separator)?.take(MOST_TITLE_ROWS).try_for_each(|record| record.map(drop))?;
    }
    let (_, separator, index) =
        best.ok_or_else(|| Error::bad_file(path, "it is empty; its first row should name the columns"))?;
    let mut rows = records(path, separator)?.skip(index);
    let (header, is_misquoted) = rows.next().transpose()?.unwrap_or_default();
    let (path, width) = (path.to_owned(), header.1.len());
    check_quotes(&header, is_misquoted, width, &path)?;
    let rows = rows.map(move |row| {
        let (record, is_misquoted) = row?;
        check_quotes(&record, is_misquoted, width, &path)?;
        fit(record, width, separator, &path)
    });
    Ok((header_names(&header.1), Box::new(rows)))
}

/// With each, whether a quote closed in the middle of one of its cells.
fn records(path: &Path, separator: u8) -> Result<impl Iterator<Item = Result<(Record, bool)>> + use<>> {
    let quotes = Quotes { separator: separator.into(), ..Quotes::default() };
    let text = Tidied { lines: stream_file(path)?, line: Default::default(), quotes };
    let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
    let (mut records, path) = (reader.into_records(), path.to_owned());
    Ok(std::iter::from_fn(move || {
        let record = records.next()?.map_err(|cause| Error::bad_file(&path, cause));
        // The parser is given a line at a time, so it has seen nothing of the next record.
        let is_misquoted = take(&mut records.reader_mut().get_mut().quotes.is_misquoted);
        Some(record.map(|record| {
            let line = record.position().map_or(0, |position| position.line() as usize);
            ((line, record.iter().map(String::from).collect()), is_misquoted)
        }))
    }))
}

/// A quote that is left open takes the next one to open as its end, and all between as one cell.
fn check_quotes((line, cells): &Record, is_misquoted: bool, width: usize, path: &Path) -> Result<()> {
    let breaks: usize = cells.iter().map(|cell| cell.matches('\n').count()).sum();
    let unread = || format!("{UNCLOSED}. Lines {line} to {} were not read", line + breaks);
    match (is_misquoted, breaks > 0, cells.len() < width) {
        (true, true, _) | (_, true, true) => Err(error_at(path, *line, unread())),
        (true, _, true) => Err(error_at(path, *line, UNCLOSED)),
        _ => Ok(()),
    }
}

fn fit((line, mut cells): Record, width: usize, separator: u8, path: &Path) -> Result<Record> {
    if width == 1 {
        cells = vec![cells.join(&char::from(separator).to_string())];
    } else if cells.get(width..).is_some_and(|extra| !is_empty(extra)) {
        let advice = format!("put text that holds `{}` in double quotes", char::from(separator).escape_default());
        let cause = format!("this row has {} cells, and the header {width}; {advice}", cells.len());
        return Err(error_at(path, line, cause));
    }
    Ok((line, cells))
}

/// Drops the space that people type in `a, "b, c"`, which would hide the quote. It also puts one on each blank line,
/// since the parser would count a row from the blank lines before it.
struct Tidied<L> {
    lines: L,
    line: std::io::Cursor<String>,
    quotes: Quotes,
}

/// The state of quoting, carried from line to line.
#[derive(Default)]
struct Quotes {
    separator: char,
    lines_read: usize,
    is_quoted: bool,
    /// The line on which the last quote opened.
    opened: usize,
    /// A quote has closed with more of its cell after it.
    is_misquoted: bool,
}

impl Quotes {
    fn tidy(&mut self, line: &str) -> String {
        self.lines_read += 1;
        if line.is_empty() && !self.is_quoted {
            return " \n".into();
        }
        let (mut tidied, mut just_closed) = (String::with_capacity(line.len() + 1), false);
        let mut is_after_quote = false;
        for character in line.chars() {
            let is_gap = character == ' ' || character == '\t' && self.separator != '\t';
            self.is_misquoted |=
                is_after_quote && !is_gap && character != self.separator && !(just_closed && character == '"');
            let closes = character == '"' && take(&mut self.is_quoted);
            if character == '"' && !closes {
                let before = tidied.trim_end_matches(' ');
                // A doubled quote closes and opens again.
                if just_closed || before.is_empty() || before.ends_with(self.separator) {
                    tidied.truncate(before.len());
                    self.opened = if just_closed { self.opened } else { self.lines_read };
                    self.is_quoted = true;
                }
            }
            (just_closed, is_after_quote) = (closes, closes || is_after_quote && is_gap);
            tidied.push(character);
        }
        tidied + "\n"
    }
}

impl<L: Iterator<Item = std::io::Result<String>>> std::io::Read for Tidied<L> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.line.position() as usize == self.line.get_ref().len() {
            let Some(line) = self.lines.next().transpose()? else {
                let cause = format!("line {}: {UNCLOSED}. Nothing from there on was read", self.quotes.opened);
                return if take(&mut self.quotes.is_quoted) { Err(std::io::Error::other(cause)) } else { Ok(0) };
            };
            self.line = std::io::Cursor::new(self.quotes.tidy(&line));
        }
        self.line.read(buffer)
    }
}
