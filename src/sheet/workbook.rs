//! Excel and OpenDocument workbooks.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, SheetVisible, Sheets, XlsxError};

use super::{LARGEST_UNSTREAMED_MIB, MOST_COLUMNS, Record, Records, find_header, header_names};
use crate::error::{Error, Result};
use crate::text;

const MOST_CELLS: usize = 10_000_000;

/// A zip archive, or the container of Excel before 2007.
pub fn is_signature(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xD0\xCF\x11\xE0")
}

/// Reads the visible worksheet whose header holds most of the `known` names, so that a cover sheet does no harm.
pub fn read(path: &Path, known: &[&str]) -> Result<(Vec<String>, Records)> {
    let unreadable = |cause: calamine::Error| {
        Error::bad_file(
            path,
            format!("this workbook cannot be read ({cause}); save it as xlsx with no password, or as CSV"),
        )
    };
    let bytes = text::read_bytes(path, LARGEST_UNSTREAMED_MIB)?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes.as_slice())).map_err(unreadable)?;
    let visible = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let mut best: Option<(usize, Vec<Record>)> = None;
    for name in visible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let too_large =
            || Error::bad_file(path, format!("`{name}` is larger than the limit of 10 million cells; save it as CSV"));
        let mut rows = rows_of(&mut workbook, &name).map_err(unreadable)?.ok_or_else(too_large)?;
        if let Some((index, hits)) = find_header(&rows, known)
            && best.as_ref().is_none_or(|(most, _)| hits > *most)
        {
            best = Some((hits, rows.split_off(index)));
        }
    }
    let mut rows = best.ok_or_else(|| Error::bad_file(path, "every worksheet is empty"))?.1.into_iter();
    Ok((header_names(&rows.next().unwrap_or_default().1), Box::new(rows.map(Ok))))
}

/// `None` if there is too much in it. An xlsx sheet is read cell by cell, since one stray cell far out would make its
/// whole range too large for any memory.
fn rows_of(workbook: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Option<Vec<Record>>, calamine::Error> {
    let Sheets::Xlsx(workbook) = workbook else {
        let range = workbook.worksheet_range(name)?;
        let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
        return Ok(Some((first..).zip(range.rows().map(|row| row.iter().map(shown).collect())).collect()));
    };
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Some(Vec::new())),
        cells => cells?,
    };
    let (mut rows, mut size) = (BTreeMap::<usize, Vec<String>>::new(), 0);
    while let Some(cell) = cells.next_cell()? {
        let ((row, column), text) = (cell.get_position(), shown(&cell.get_value().clone().into()));
        let column = column as usize;
        if text.is_empty() || column >= MOST_COLUMNS {
            continue;
        }
        let row = rows.entry(row as usize + 1).or_default();
        // A long text that many cells share counts as the cells whose room it takes.
        size += (column + 1).saturating_sub(row.len()) + text.len() / 100;
        if size > MOST_CELLS {
            return Ok(None);
        }
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text;
    }
    Ok(Some(rows.into_iter().collect()))
}

fn shown(cell: &Data) -> String {
    match cell {
        Data::DateTime(moment) => match moment.as_datetime() {
            Some(read) if moment.as_f64() < 1.0 => read.time().to_string(),
            Some(read) => read.to_string(),
            None => cell.to_string(),
        },
        other => other.to_string(),
    }
}
