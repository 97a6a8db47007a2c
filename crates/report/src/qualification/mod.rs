//! A device's qualification: its results, its page, its spreadsheet and its summary.

mod tables;
mod terminal;

use std::path::Path;

use audio::Weighting;
use base::{Error, Result, files};
use format::qualification::{Cell, Record, false_wake_file, trial_file};
use format::sheet::{write_csv, write_xlsx};
use judge::qualification::{Comparison, Qualification};
use language::Language;
use serde_json::json;

use crate::words::CATALOGUES;
use crate::{FOLDER, PAGE, html};

const RESULTS: &str = "qualification.json";

pub struct Report<'a> {
    pub record: &'a Record,
    pub results: &'a Qualification,
    pub comparison: Option<&'a Comparison>,
    /// That the page opens in.
    pub language: Option<Language>,
}

impl Report<'_> {
    pub fn write(&self, folder: &Path) -> Result<()> {
        files::write_json(&folder.join(RESULTS), self.results)?;
        let Record { trials, watch, .. } = self.record;
        let trials = trials.iter().map(|it| json!({ "trial": it, "sound": trial_file(it.cell, it.number, "ogg") }));
        let wakes = watch.wakes.iter().enumerate().map(|(index, wake)| {
            json!({ "wake": wake, "sound": false_wake_file(index, "ogg"), "case": false_wake_file(index, "yaml") })
        });
        let page = html::qualification_page(&json!({
            "language": self.language,
            "words": &*CATALOGUES,
            "results": self.results,
            "comparison": self.comparison,
            "trials": trials.collect::<Vec<_>>(),
            "wakes": wakes.collect::<Vec<_>>(),
        }))?;
        files::write_whole(&folder.join(PAGE), page.as_bytes())?;

        let (inner, tables) = (folder.join(FOLDER), self.tables());
        std::fs::create_dir_all(&inner).map_err(|cause| Error::cannot_write(&inner, cause))?;
        write_xlsx(&inner.join("qualification.xlsx"), &tables)?;
        tables.iter().try_for_each(|table| write_csv(&inner.join(format!("{}.csv", table.name)), table))
    }
}

pub fn cell_name(cell: &Cell, weighting: Weighting) -> String {
    let conditions = format!("{}, speech at {} dB{weighting}", cell.noise, cell.level.0);
    if cell.position.is_empty() { conditions } else { format!("{}, {conditions}", cell.position) }
}
