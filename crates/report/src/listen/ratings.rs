//! The ratings in a run's folder. One is only ever added: a change of mind is a later rating.

use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use base::{Error, Result, files};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

pub(super) const FILE: &str = "ratings.json";
const LONGEST_NAME: usize = 80;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Ratings {
    /// The oldest first.
    pub ratings: Vec<Rating>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Rating {
    pub rater: String,
    #[serde(flatten)]
    pub answer: Answer,
    pub rated_at: DateTime<Utc>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Answer {
    /// Their ids, in the order of playing.
    pub apologies: [String; 2],
    /// Whether each is good enough for a caller.
    pub accepted: [bool; 2],
    pub preferred: Preference,
}

/// Which of a pair is the more expressive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Preference {
    First,
    Neither,
    Second,
}

impl Preference {
    /// For the same pair the other way round.
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Neither => Self::Neither,
            Self::Second => Self::First,
        }
    }
}

impl Ratings {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let stored: Self = if path.exists() { files::read_json(path)? } else { Self::default() };
        let mut ratings = Self::default();
        for (index, mut rating) in stored.ratings.into_iter().enumerate() {
            let at_fault = |cause| Error::bad_file(path, format!("rating {}: {cause}", index + 1));
            rating.rater = checked_name(&rating.rater).map_err(at_fault)?;
            ratings.push(rating);
        }
        Ok(ratings)
    }

    /// Gives all the ratings once this one is on the disk. A file that cannot be read is left as it is.
    pub(super) fn add(path: &Path, rating: Rating) -> Result<Self> {
        // Other threads and other processes may be adding theirs. Some network drives have no locks, hence both.
        static WRITING: Mutex<()> = Mutex::new(());
        let _turn = WRITING.lock();
        let lock =
            File::create(path.with_file_name(".ratings.lock")).map_err(|cause| Error::cannot_write(path, cause))?;
        let _ = lock.lock();
        let mut ratings = Self::read(path)?;
        ratings.push(rating);
        files::write_json(path, &ratings)?;
        Ok(ratings)
    }

    /// A name as it was first written, whatever its capitals are now.
    pub(super) fn known_as<'a>(&'a self, name: &'a str) -> &'a str {
        let lower = name.to_lowercase();
        self.ratings.iter().map(|rating| &*rating.rater).find(|known| known.to_lowercase() == lower).unwrap_or(name)
    }

    fn push(&mut self, rating: Rating) {
        let rater = self.known_as(&rating.rater).into();
        self.ratings.push(Rating { rater, ..rating });
    }
}

pub(super) fn checked_name(name: &str) -> Result<String, String> {
    let name = crate::printable(name);
    let is_valid = (1..=LONGEST_NAME).contains(&name.trim().chars().count());
    is_valid.then(|| name.trim().into()).ok_or(format!("a rater's name takes 1 to {LONGEST_NAME} characters"))
}
