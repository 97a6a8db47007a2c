//! Excel and OpenDocument workbooks.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base::{Error, Result, read_bytes};
use calamine::{Data, Reader, SheetVisible, Sheets, XlsxError};

use super::{
    Known, LARGEST_UNSTREAMED_MIB, MOST_COLUMNS, Record, Records, Worksheet, find_header, header_names, is_empty,
};

const MOST_CELLS: usize = 10_000_000;

/// A zip archive, or the container of Excel before 2007.
pub(crate) fn is_signature(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xD0\xCF\x11\xE0")
}

/// The worksheets that hold anything.
pub(crate) fn read(path: &Path, known: &Known) -> Result<Vec<Worksheet>> {
    let advice = "save it as xlsx with no password, or as CSV";
    let unreadable =
        |cause: calamine::Error| Error::bad_file(path, format!("this workbook cannot be read ({cause}); {advice}"));
    let bytes = read_bytes(path, LARGEST_UNSTREAMED_MIB)?;
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes.as_slice())).map_err(unreadable)?;
    let listed = workbook.sheets_metadata().to_vec();
    let (mut worksheets, mut size) = (Vec::new(), 0);
    for sheet in &listed {
        let too_large = || Error::bad_file(path, "it is larger than the limit of 10 million cells; save it as CSV");
        let mut rows = rows_of(&mut workbook, &sheet.name, &mut size).map_err(unreadable)?.ok_or_else(too_large)?;
        rows.retain(|(_, cells)| !is_empty(cells));
        let Some((index, hits)) = find_header(&rows, known) else { continue };
        let mut names = header_names(&rows[index].1);
        let rows: Rc<[Record]> = rows.split_off(index + 1).into();
        names.resize(rows.iter().map(|(_, cells)| cells.len()).fold(names.len(), usize::max), String::new());
        let name = (listed.len() > 1).then(|| sheet.name.clone());
        let place = name.as_ref().map_or(path.into(), |name| PathBuf::from(format!("{}[{name}]", path.display())));
        let rows = move || -> Result<(Vec<String>, Records)> {
            let rows = rows.clone();
            Ok((names.clone(), Box::new((0..rows.len()).map(move |index| Ok(rows[index].clone())))))
        };
        let is_hidden = sheet.visible != SheetVisible::Visible;
        worksheets.push(Worksheet { name, is_hidden, place: place.into(), hits, rows: Box::new(rows) });
    }
    if worksheets.is_empty() { Err(Error::bad_file(path, "every worksheet is empty")) } else { Ok(worksheets) }
}

/// `None` if it takes `size`, the cells so far, past the limit. An xlsx sheet is read cell by cell, since one stray cell
/// far out would make its whole range too large for any memory.
fn rows_of(
    workbook: &mut Sheets<Cursor<&[u8]>>,
    name: &str,
    size: &mut usize,
) -> Result<Option<Vec<Record>>, calamine::Error> {
    let Sheets::Xlsx(workbook) = workbook else {
        let range = workbook.worksheet_range(name)?;
        let first = range.start().map_or(0, |(row, _)| row as usize) + 1;
        return Ok(Some((first..).zip(range.rows().map(|row| row.iter().map(shown).collect())).collect()));
    };
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Some(Vec::new())),
        cells => cells?,
    };
    let mut rows = BTreeMap::<usize, Vec<String>>::new();
    while let Some(cell) = cells.next_cell()? {
        let ((row, column), text) = (cell.get_position(), shown(&cell.get_value().clone().into()));
        let column = column as usize;
        if text.is_empty() || column >= MOST_COLUMNS {
            continue;
        }
        let row = rows.entry(row as usize + 1).or_default();
        // A long text that many cells share counts as the cells whose room it takes.
        *size += (column + 1).saturating_sub(row.len()) + text.len() / 100;
        if *size > MOST_CELLS {
            return Ok(None);
        }
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text;
    }
    Ok(Some(rows.into_iter().collect()))
}

fn shown(cell: &Data) -> String {
    let Data::DateTime(moment) = cell else { return cell.to_string() };
    match moment.as_datetime() {
        Some(read) if moment.as_f64() < 1.0 => read.time().to_string(),
        Some(read) => read.to_string(),
        None => cell.to_string(),
    }
}
