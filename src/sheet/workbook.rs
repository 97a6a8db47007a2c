//! Excel and OpenDocument workbooks.

use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, SheetVisible};

use super::{Record, Records, find_header, header_names};
use crate::error::{Error, Result};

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
    let bytes = std::fs::read(path).map_err(|cause| Error::bad_file(path, cause))?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes.as_slice())).map_err(unreadable)?;
    let visible = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let mut best: Option<(usize, Vec<Record>)> = None;
    for name in visible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
        let mut rows: Vec<Record> = (first..).zip(range.rows().map(|row| row.iter().map(shown).collect())).collect();
        if let Some((index, hits)) = find_header(&rows, known)
            && best.as_ref().is_none_or(|(most, _)| hits > *most)
        {
            best = Some((hits, rows.split_off(index)));
        }
    }
    let mut rows = best.ok_or_else(|| Error::bad_file(path, "every worksheet is empty"))?.1.into_iter();
    Ok((header_names(&rows.next().unwrap_or_default().1), Box::new(rows.map(Ok))))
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
