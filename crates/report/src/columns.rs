//! Rows of terminal text, lined up.

use console::{Alignment, measure_text_width, pad_str};

/// Columns from `figures_from` on are set to the right, except one whose first row is empty, which holds remarks. A
/// column with nothing in it is left out.
pub(crate) fn table(rows: Vec<Vec<String>>, figures_from: usize) -> Vec<String> {
    let width_of = |row: &Vec<String>, column: usize| row.get(column).map_or(0, |cell| measure_text_width(cell));
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..count).map(|at| rows.iter().map(|row| width_of(row, at)).max().unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().filter(|&(column, _)| widths[column] > 0).map(|(column, cell)| {
            let is_figure = column >= figures_from && width_of(&rows[0], column) > 0;
            pad_str(cell, widths[column], if is_figure { Alignment::Right } else { Alignment::Left }, None)
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
