//! A listening test: a team rates apologies blind and in pairs. `docs/reference.md#listening-test` describes it.

mod findings;
mod floor;
mod ratings;
mod takes;
pub mod terminal;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base::{Error, Result, checksum};
use chrono::{SubsecRound, Utc};
pub use findings::Findings;
use findings::Summary;
use itertools::Itertools;
use judge::Results;
use language::Language;
use ratings::{Answer, Rating, Ratings};
use serde::{Deserialize, Serialize};
use takes::Takes;

use crate::html;

pub struct ListeningTest {
    /// Of the ratings.
    file: PathBuf,
    takes: Takes,
    /// The same for all raters and in the same order, so that those who stop early can still be compared.
    pairs: Vec<[usize; 2]>,
}

/// What the page sends: who is rating, and any new answer.
#[derive(Deserialize)]
struct Visit {
    rater: String,
    answer: Option<Answer>,
}

/// All that the page learns. It names no case and gives no apology's figure.
#[derive(Serialize)]
struct Progress {
    rater: String,
    pairs: Vec<Trial>,
    summary: Summary,
}

/// A pair, with the rater's latest answer if there is one.
#[derive(Serialize)]
#[serde(untagged)]
enum Trial {
    Rated(Answer),
    Unrated { apologies: [String; 2] },
}

impl ListeningTest {
    /// The ratings are kept in `folder`.
    pub fn of(folder: &Path, runs: &[(&Path, Results)]) -> Result<Self> {
        let takes = Takes::gather(runs);
        let pairs = takes.pairs();
        if pairs.is_empty() {
            let found = takes.all.len();
            let unheard = takes.unheard.first().map_or(String::new(), |cause| format!(" ({cause})"));
            let need = "a pair takes two different spoken apologies in one language";
            return Err(Error::bad_file(
                folder,
                format!("{need}, and the rig found {found} in all{unheard}; add a run"),
            ));
        }
        Ok(Self { file: folder.join(ratings::FILE), takes, pairs })
    }

    /// Why some apologies are left out.
    pub fn unheard(&self) -> &[Error] {
        &self.takes.unheard
    }

    /// Only who has the recordings can work it out, and it stays the same for them.
    pub fn key(&self) -> String {
        checksum::name_for(self.takes.all.iter().map(|take| &take.ids[0]).join(" "))
    }

    pub fn page(language: Option<Language>) -> Result<String> {
        html::listening_page(language)
    }

    /// The script that brings an apology's audio to the page.
    pub fn sound(&self, id: &str) -> Result<String> {
        html::sound_of_clip(id, &self.takes.all[self.index_of(id)?].clip()?)
    }

    /// Takes a visit as JSON, and gives the rater's progress as JSON once any answer is on the disk.
    pub fn visit(&self, body: &[u8]) -> Result<String> {
        let Visit { rater, answer } = serde_json::from_slice(body).map_err(Error::input)?;
        let rater = ratings::checked_name(&rater).map_err(Error::input)?;
        let ratings = match answer {
            Some(answer) => {
                if self.index_of(&answer.apologies[0])? == self.index_of(&answer.apologies[1])? {
                    return Err(Error::input("a pair takes two different apologies"));
                }
                let rating = Rating { rater: rater.clone(), answer, rated_at: Utc::now().trunc_subsecs(0) };
                Ratings::add(&self.file, rating)?
            }
            None => Ratings::read(&self.file)?,
        };
        let rater = ratings.known_as(&rater).to_owned();
        let (pairs, summary) = (self.pairs_of(&rater, &ratings), self.findings_from(&ratings).summary);
        serde_json::to_string(&Progress { rater, pairs, summary }).map_err(Error::rig)
    }

    pub fn findings(&self) -> Result<Findings> {
        Ok(self.findings_from(&Ratings::read(&self.file)?))
    }

    fn findings_from(&self, ratings: &Ratings) -> Findings {
        Findings::of(&self.takes, self.pairs.len(), ratings)
    }

    /// Which is played first differs between raters, so that it favours neither.
    fn pairs_of(&self, rater: &str, ratings: &Ratings) -> Vec<Trial> {
        let own = ratings.ratings.iter().filter(|rating| rating.rater == rater).map(|rating| &rating.answer);
        let latest: HashMap<[usize; 2], &Answer> =
            own.filter_map(|answer| Some((self.takes.pair_of(answer)?.0, answer))).collect();
        let shown = |pair: &[usize; 2]| match latest.get(pair) {
            Some(&answer) => Trial::Rated(answer.clone()),
            None => {
                let mut apologies = pair.map(|index| self.takes.all[index].ids[0].clone());
                let lot = apologies.concat();
                apologies.sort_by_key(|id| checksum::name_for(format!("{rater} {lot} {id}")));
                Trial::Unrated { apologies }
            }
        };
        self.pairs.iter().map(shown).collect()
    }

    fn index_of(&self, id: &str) -> Result<usize> {
        self.takes.index_of(id).ok_or_else(|| Error::input("this test has no such apology; load the page again"))
    }
}
