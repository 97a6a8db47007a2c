//! Tables for people who open them in a spreadsheet.

use std::path::Path;

use base::{Error, Result, files};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

/// A spreadsheet runs a CSV cell that starts with one of these as a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const LONGEST_XLSX_CELL: usize = 32_767;
const WIDEST_COLUMN_PIXELS: u32 = 420;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// The worksheet's.
    pub name: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone, PartialEq, derive_more::From)]
pub enum Cell {
    Empty,
    #[from(String, &str)]
    Text(String),
    Number(f64),
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Empty }
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// UTF-8 with a byte-order mark, without which Excel garbles Chinese.
pub fn write_csv(path: &Path, table: &Table) -> Result<()> {
    let write = || -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::from("\u{FEFF}"));
        writer.write_record(table.header.iter().map(|name| guarded(name)))?;
        for row in &table.rows {
            writer.write_record(row.iter().map(|cell| match cell {
                Cell::Empty => String::new(),
                Cell::Text(text) => guarded(text),
                Cell::Number(number) => number.to_string(),
            }))?;
        }
        Ok(writer.into_inner()?)
    };
    files::write_whole(path, &write().map_err(|cause| Error::cannot_write(path, cause))?)
}

pub fn write_xlsx(path: &Path, tables: &[Table]) -> Result<()> {
    let write = || -> Result<Vec<u8>, XlsxError> {
        let (mut workbook, bold) = (Workbook::new(), Format::new().set_bold());
        for table in tables {
            let sheet = workbook.add_worksheet().set_name(&table.name)?;
            sheet.write_row_with_format(0, 0, &table.header, &bold)?.set_freeze_panes(1, 0)?;
            for (row, cells) in (1..).zip(&table.rows) {
                for (column, cell) in (0..).zip(cells) {
                    match cell {
                        Cell::Empty => continue,
                        Cell::Text(text) => sheet.write_string(row, column, cut_to_fit(text))?,
                        Cell::Number(number) => sheet.write_number(row, column, *number)?,
                    };
                }
            }
            sheet.autofilter(0, 0, table.rows.len() as u32, table.header.len().saturating_sub(1) as u16)?;
            sheet.set_autofit_max_width(WIDEST_COLUMN_PIXELS).autofit();
        }
        workbook.save_to_buffer()
    };
    files::write_whole(path, &write().map_err(|cause| Error::cannot_write(path, cause))?)
}

fn cut_to_fit(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_XLSX_CELL)]
}

fn guarded(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

/// A cell without the apostrophe that kept it from being a formula.
pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(text)
}
