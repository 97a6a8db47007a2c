//! CSV, with commas, semicolons, tabs or bars.

use std::path::{Path, PathBuf};

use super::{MOST_TITLE_ROWS, Record, Records, error_at, find_header, header_names, is_empty};
use crate::error::{Error, Result};
use crate::text;

const UNCLOSED: &str = "a quote opens here and never closes; write a quote inside a cell as \"\"";
const SEPARATORS: [u8; 4] = *b",;\t|";

pub fn read(path: &Path, known: &[&str]) -> Result<(Vec<String>, Records)> {
    let mut readings = Vec::new();
    for separator in SEPARATORS {
        let top: Vec<Record> = records(path, separator)?.take(MOST_TITLE_ROWS).map_while(Result::ok).collect();
        let header = find_header(&top, known);
        readings.extend(header.map(|(index, hits)| ((hits, top[index].1.len()), separator, index)));
    }
    let Some(&(_, separator, index)) = readings.iter().min_by_key(|(fit, ..)| std::cmp::Reverse(*fit)) else {
        records(path, b',')?.next().transpose()?;
        return Err(Error::bad_file(path, "it is empty; its first row should name the columns"));
    };
    let mut rows = records(path, separator)?.skip(index);
    let names = header_names(&rows.next().transpose()?.unwrap_or_default().1);
    let (path, width) = (path.to_owned(), names.len());
    Ok((names, Box::new(rows.map(move |row| fit(row?, width, separator, &path)))))
}

fn records(path: &Path, separator: u8) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let text = Tidied::new(text::stream_file(path)?, separator);
    let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
    let path: PathBuf = path.into();
    Ok(reader.into_records().map(move |record| {
        let record = record.map_err(|cause| Error::bad_file(&path, cause))?;
        let line = record.position().map_or(0, |position| position.line() as usize);
        Ok((line, record.iter().map(String::from).collect()))
    }))
}

fn fit((line, mut cells): Record, width: usize, separator: u8, path: &Path) -> Result<Record> {
    if cells.len() < width && cells.last().is_some_and(|cell| cell.contains('\n')) {
        return Err(error_at(path, line, UNCLOSED));
    }
    if width == 1 {
        cells = vec![cells.join(&char::from(separator).to_string())];
    } else if cells.get(width..).is_some_and(|extra| !is_empty(extra)) {
        let advice = format!("put text that holds `{}` in double quotes", char::from(separator).escape_default());
        return Err(error_at(
            path,
            line,
            format!("this row has {} cells, and the header {width}; {advice}", cells.len()),
        ));
    }
    Ok((line, cells))
}

/// Drops the space that people type in `a, "b, c"`, which would hide the quote. It also puts one on each blank line,
/// since the parser would count a row from the blank lines before it.
struct Tidied<L> {
    lines: L,
    separator: char,
    lines_read: usize,
    /// The line on which a quote opened that is still open.
    quoted_since: Option<usize>,
    line: std::io::Cursor<String>,
}

impl<L> Tidied<L> {
    fn new(lines: L, separator: u8) -> Self {
        Self { lines, separator: separator.into(), lines_read: 0, quoted_since: None, line: std::io::Cursor::default() }
    }

    fn tidy(&mut self, line: &str) -> String {
        self.lines_read += 1;
        if line.is_empty() && self.quoted_since.is_none() {
            return " \n".into();
        }
        let (mut tidied, mut just_closed) = (String::with_capacity(line.len() + 1), false);
        for character in line.chars() {
            let closes = character == '"' && self.quoted_since.take().is_some();
            if character == '"' && !closes {
                let before = tidied.trim_end_matches(' ');
                // A doubled quote closes and opens again.
                if just_closed || before.is_empty() || before.ends_with(self.separator) {
                    tidied.truncate(before.len());
                    self.quoted_since = Some(self.lines_read);
                }
            }
            just_closed = closes;
            tidied.push(character);
        }
        tidied + "\n"
    }
}

impl<L: Iterator<Item = std::io::Result<String>>> std::io::Read for Tidied<L> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.line.position() as usize == self.line.get_ref().len() {
            let Some(line) = self.lines.next().transpose()? else {
                let unclosed = |line| Err(std::io::Error::other(format!("line {line}: {UNCLOSED}")));
                return self.quoted_since.take().map_or(Ok(0), unclosed);
            };
            self.line = std::io::Cursor::new(self.tidy(&line));
        }
        self.line.read(buffer)
    }
}
