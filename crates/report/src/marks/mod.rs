//! Reviewers' marks: what people who listened make of the verdicts. `docs/reference.md#marks` describes the file.

mod review;
pub mod terminal;

use std::path::Path;

use base::{Error, Result, files};
use chrono::{DateTime, Utc};
use judge::Verdict;
pub(crate) use review::Dispute;
pub use review::Review;
use serde::{Deserialize, Serialize};

/// In the run's folder.
pub const FILE: &str = "marks.json";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The recording's id, so that the mark holds when the run is judged again, and not when the call is made again.
    pub call: String,
    pub case: String,
    pub reviewer: String,
    /// The rig's verdict, as the reviewer saw it.
    pub judged: Verdict,
    /// The reviewer's own.
    pub verdict: Verdict,
    #[serde(default)]
    pub note: String,
    pub(crate) marked_at: DateTime<Utc>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Marks {
    pub marks: Vec<Mark>,
}

/// What became of a mark that was imported.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Taken {
    New,
    /// It took the place of the reviewer's earlier mark on that call.
    Changed,
    /// The same mark, or a later one, was there already.
    Known,
}

impl Marks {
    /// Those that were imported into a run.
    pub fn of_run(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if path.exists() { Self::read(&path) } else { Ok(Self::default()) }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut read: Self = files::read_json(path)?;
        for (index, mark) in read.marks.iter_mut().enumerate() {
            mark.reviewer = mark.reviewer.trim().into();
            if mark.reviewer.is_empty() {
                return Err(Error::bad_file(path, format!("mark {} names no `reviewer`", index + 1)));
            }
        }
        Ok(read)
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write_json(&folder.join(FILE), self)
    }

    /// A reviewer has one mark on a call: the latest.
    pub fn take(&mut self, mut mark: Mark) -> Taken {
        let name = mark.reviewer.to_lowercase();
        if let Some(known) = self.marks.iter().find(|known| known.reviewer.to_lowercase() == name) {
            mark.reviewer = known.reviewer.clone();
        }
        match self.marks.iter_mut().find(|known| known.call == mark.call && known.reviewer == mark.reviewer) {
            Some(known) if *known == mark || known.marked_at > mark.marked_at => Taken::Known,
            Some(known) => {
                *known = mark;
                Taken::Changed
            }
            None => {
                self.marks.push(mark);
                Taken::New
            }
        }
    }
}
