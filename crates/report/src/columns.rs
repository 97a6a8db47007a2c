//! Rows of terminal text, lined up.

use console::{Alignment, measure_text_width, pad_str, style};
use itertools::Itertools;

use super::printable;

/// Columns from `figures_from` on are set to the right, except one whose first row is empty, which holds remarks. A
/// column with nothing in it is left out.
pub(crate) fn table(rows: Vec<Vec<String>>, figures_from: usize) -> Vec<String> {
    lined_up(&rows, |column, width| {
        let is_figure = column >= figures_from && rows[0].get(column).is_some_and(|cell| measure_text_width(cell) > 0);
        (width > 0).then_some(if is_figure { Alignment::Right } else { Alignment::Left })
    })
}

/// Plain text, set to the left and indented by two spaces. Rows may differ in length.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let rows = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect_vec();
    let lines = lined_up(&rows, |_, _| Some(Alignment::Left));
    lines.iter().map(|line| format!("  {line}").trim_end().to_owned()).join("\n")
}

pub(crate) fn header(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| style(name).dim().to_string()).collect()
}

/// `alignment` is given a column's index and width, and leaves the column out by returning `None`.
fn lined_up(rows: &[Vec<String>], alignment: impl Fn(usize, usize) -> Option<Alignment>) -> Vec<String> {
    let width = |column: usize| rows.iter().filter_map(|row| Some(measure_text_width(row.get(column)?))).max();
    let widths = (0..).map_while(width).collect_vec();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate();
        let mut cells =
            cells.filter_map(|(at, (cell, &width))| Some(pad_str(cell, width, alignment(at, width)?, None)));
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
