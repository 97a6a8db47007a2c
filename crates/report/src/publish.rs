//! Writes a report's files. All of them are derived, so none is ever the only copy of anything.

use std::io::Write;
use std::path::Path;

use base::{Error, Result};
use format::sheet::{self, Table};
use judge::compare::Comparison;
use judge::sweep::Sweep;
use judge::{CallResult, Results};
use language::Language;

use super::identity::call_id;
use super::marks::{Marks, Review};
use super::overview::Overview;
use super::{Audio, draft, html, junit, markdown, tables};

pub const PAGE: &str = "report.html";
/// Beside the page, for everything else.
pub const FOLDER: &str = "report";

pub struct Report<'a> {
    /// Where it is written.
    pub folder: &'a Path,
    pub run: Option<Run<'a>>,
    pub baseline: Option<(Run<'a>, &'a Comparison)>,
    pub sweep: Option<&'a Sweep>,
    /// Without one, the page follows the reader's browser, and the Markdown is English.
    pub language: Option<Language>,
}

pub struct Run<'a> {
    pub folder: &'a Path,
    pub results: &'a Results,
    ids: Vec<String>,
}

impl<'a> Run<'a> {
    pub fn new(folder: &'a Path, results: &'a Results) -> Self {
        Self { folder, results, ids: results.calls.iter().map(|call| call_id(folder, call)).collect() }
    }

    /// Each with its recording's id.
    pub fn calls(&self) -> impl Iterator<Item = (&str, &CallResult)> {
        self.ids.iter().map(String::as_str).zip(&self.results.calls)
    }

    pub fn review(&self) -> Result<Option<Review>> {
        Ok(Review::of(&Marks::of_run(self.folder)?.marks, self.calls()))
    }
}

impl<'a> Report<'a> {
    pub fn of_run(folder: &'a Path, results: &'a Results) -> Self {
        Self { folder, run: Some(Run::new(folder, results)), baseline: None, sweep: None, language: None }
    }

    pub fn against(self, folder: &'a Path, baseline: &'a Results, comparison: &'a Comparison) -> Self {
        Self { baseline: Some((Run::new(folder, baseline), comparison)), ..self }
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.baseline.as_ref().map(|(_, comparison)| *comparison)
    }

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
            Some((run, overview)) => self.write_exports(&folder, run.results, overview, review.as_ref()),
            None => self.sweep.map_or(Ok(()), |sweep| write_tables(&folder, &super::sweep::tables(sweep))),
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

    fn write_exports(
        &self,
        folder: &Path,
        results: &Results,
        overview: &Overview,
        review: Option<&Review>,
    ) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
        let write = |name: &str, text: String| draft::write(&folder.join(name), |file| file.write_all(text.as_bytes()));
        write(JUNIT, junit::xml(results, self.comparison())?)?;
        let language = self.language.unwrap_or(Language::English);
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
