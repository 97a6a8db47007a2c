//! Writes a report's files. All of them are derived, so none is ever the only copy of anything.

use std::io::Write;
use std::path::Path;

use base::{Error, Result};
use format::sheet;
use format::sheet::Table;
use judge::Results;

use super::marks::Review;
use super::overview::Overview;
use super::{Audio, html, junit, markdown, tables};
use crate::{FOLDER, PAGE, Report, Run};

impl Report<'_> {
    /// Writes all that it can, and gives the first error.
    pub fn write(&self) -> Result<()> {
        let (page, folder) = (self.folder.join(PAGE), self.folder.join(FOLDER));
        // Should the writing fail or be cut short, no earlier verdict is left to be taken for this one.
        let _ = std::fs::remove_file(&page);
        for name in [JUNIT, MARKDOWN, WORKBOOK].map(String::from).into_iter().chain(tables::NAMES.map(csv_name)) {
            let _ = std::fs::remove_file(folder.join(name));
        }
        let (review, marks) = match self.run.as_ref().map_or(Ok(None), Run::review) {
            Ok(review) => (review, Ok(())),
            Err(error) => (None, Err(error.within("the reviewers' marks are left out"))),
        };
        let overview = self.overview(review.as_ref());
        let exports = match self.run.as_ref().zip(overview.as_ref()) {
            Some((run, overview)) => self.write_exports(run.results, overview, review.as_ref()),
            None => self
                .sweep
                .map_or(Ok(()), |sweep| write_tables(&folder, &super::sweep::tables(sweep, self.sweep_comparison))),
        };
        html::write(&page, self, overview.as_ref(), review.as_ref(), None).and(exports).and(marks)
    }

    /// Writes the page as one file, with its audio inside.
    pub fn write_single_file(&self, path: &Path, audio: Audio) -> Result<()> {
        let review = self.run.as_ref().map_or(Ok(None), Run::review)?;
        html::write(path, self, self.overview(review.as_ref()).as_ref(), review.as_ref(), Some(audio))
    }

    fn overview(&self, review: Option<&Review>) -> Option<Overview> {
        self.run.as_ref().map(|run| Overview::of(run.results, self.comparison(), review))
    }

    fn write_exports(&self, results: &Results, overview: &Overview, review: Option<&Review>) -> Result<()> {
        let folder = &self.folder.join(FOLDER);
        std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
        let write = |name: &str, text: String| {
            base::files::write_derived(&folder.join(name), |file| file.write_all(text.as_bytes()))
        };
        write(JUNIT, junit::xml(results, self.comparison())?)?;
        let language = self.language.unwrap_or_default();
        write(MARKDOWN, markdown::summary(results, self.comparison(), overview, language))?;
        write_tables(folder, &tables::of(results, self.comparison(), review))
    }
}

fn write_tables(folder: &Path, tables: &[Table]) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
    tables.iter().try_for_each(|table| sheet::write_csv(&folder.join(csv_name(&table.name)), table))?;
    sheet::write_xlsx(&folder.join(WORKBOOK), tables)
}

const JUNIT: &str = "junit.xml";
const MARKDOWN: &str = "summary.md";
const WORKBOOK: &str = "tables.xlsx";

fn csv_name(table: &str) -> String {
    format!("{table}.csv")
}
