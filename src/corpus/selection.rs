//! `--where`: choosing clips by their labels.

use std::collections::BTreeSet;
use std::str::FromStr;

use base::{Error, Result, suggestion};
use format::corpus::Entry;

/// Only the clips whose label in one column is among these.
#[derive(Clone)]
pub(crate) struct Selection {
    column: String,
    labels: Vec<String>,
}

impl FromStr for Selection {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let (column, labels) = typed.split_once('=').ok_or("write COLUMN=LABEL,…, such as emotion=angry,neutral")?;
        let labels = labels.split([',', '，']).map(|label| label.trim().to_lowercase()).collect();
        Ok(Self { column: column.trim().to_lowercase(), labels })
    }
}

/// Tries clips against selections, and remembers their labels, so that a mistyped one can be named afterwards.
pub(crate) struct Sieve<'a>(Vec<(&'a Selection, BTreeSet<String>)>);

impl<'a> Sieve<'a> {
    pub(crate) fn new(only: &'a [Selection]) -> Self {
        Self(only.iter().map(|selection| (selection, BTreeSet::new())).collect())
    }

    pub(crate) fn keeps(&mut self, entry: &Entry) -> bool {
        self.0.iter_mut().all(|(selection, seen)| {
            let label = entry.label(&selection.column).map(|label| label.to_lowercase());
            let is_chosen = label.as_ref().is_some_and(|label| selection.labels.contains(label));
            seen.extend(label);
            is_chosen
        })
    }

    /// Fails if a chosen label was on no clip.
    pub(crate) fn check(&self) -> Result<()> {
        for (Selection { column, labels }, seen) in &self.0 {
            let Some(absent) = labels.iter().find(|label| !seen.contains(*label)) else { continue };
            let hint = if seen.is_empty() {
                "none has that column".into()
            } else {
                suggestion(absent, seen.iter().map(String::as_str))
            };
            return Err(Error::input(format!("no clip has the {column} `{absent}`; {hint}")));
        }
        Ok(())
    }
}
