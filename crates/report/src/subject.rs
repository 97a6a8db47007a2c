//! What a report is about.

use std::path::Path;

use base::Result;
use judge::compare::Comparison;
use judge::sweep::{self, Sweep};
use judge::{CallResult, Results};
use language::Language;

use crate::identity::call_id;
use crate::marks::{Marks, Review};

pub const PAGE: &str = "report.html";
/// Beside the page, for everything else.
pub(crate) const FOLDER: &str = "report";

pub struct Report<'a> {
    /// Where it is written.
    pub folder: &'a Path,
    pub run: Option<Run<'a>>,
    pub baseline: Option<(Run<'a>, &'a Comparison)>,
    pub sweep: Option<&'a Sweep>,
    /// Of the sweep in `folder`, with its baseline.
    pub sweep_comparison: Option<&'a sweep::compare::Comparison>,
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
        let run = Some(Run::new(folder, results));
        Self { folder, run, baseline: None, sweep: None, sweep_comparison: None, language: None }
    }

    pub fn of_sweep(folder: &'a Path, sweep: &'a Sweep, comparison: Option<&'a sweep::compare::Comparison>) -> Self {
        Self { folder, run: None, baseline: None, sweep: Some(sweep), sweep_comparison: comparison, language: None }
    }

    pub fn against(self, folder: &'a Path, baseline: &'a Results, comparison: &'a Comparison) -> Self {
        Self { baseline: Some((Run::new(folder, baseline), comparison)), ..self }
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.baseline.as_ref().map(|(_, comparison)| *comparison)
    }
}
