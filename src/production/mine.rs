//! Takes calls as they come, and keeps only a tally for each day and the worst few.

use std::collections::BTreeMap;

use analysis::evidence::Reader;
use base::{Result, threads};
use chrono::NaiveDate;
use serde::Serialize;

use super::days::{self, Tally};
use super::{Alert, Call, Complaints, Day, Ranking, Review};

/// So many calls are reviewed side by side. With fewer, threads would often wait for the slowest.
const AT_ONCE: usize = 256;
/// The reader scores together the texts of all that wait for it, which is quicker than one by one.
const READING: usize = 32;

pub(crate) struct Miner {
    reader: Reader,
    waiting: Vec<Call>,
    complaints: Complaints,
    days: BTreeMap<Option<NaiveDate>, Tally>,
    ranking: Ranking<()>,
    calls: usize,
    turns: usize,
    silent_anger: usize,
}

#[derive(Serialize)]
pub(crate) struct Mined {
    pub(crate) calls: usize,
    pub(crate) turns: usize,
    pub(crate) silent_anger: usize,
    pub(crate) days: Vec<Day>,
    /// `None` if there are too few days to tell.
    pub(crate) alerts: Option<Vec<Alert>>,
    pub(crate) worst: Vec<Review>,
}

impl Miner {
    pub(crate) fn new(reader: Reader, complaints: Complaints, top: usize) -> Self {
        let (waiting, ranking) = (Vec::new(), Ranking::new(top));
        Self { reader, waiting, complaints, days: BTreeMap::new(), ranking, calls: 0, turns: 0, silent_anger: 0 }
    }

    /// A call in which the caller never speaks shows no anger and no calm, so it is left out.
    pub(crate) fn add(&mut self, call: Call) -> Result<()> {
        // A recording is slow to transcribe, so a fault of the reader's must not wait for many of them.
        let can_wait = call.spoken.is_none() && self.waiting.len() + 1 < AT_ONCE;
        self.waiting.extend(Some(call).filter(|call| !call.logged.turns.is_empty()));
        if can_wait { Ok(()) } else { self.review_waiting() }
    }

    fn review_waiting(&mut self) -> Result<()> {
        let calls = std::mem::take(&mut self.waiting);
        for (call, review) in calls.iter().zip(threads::map_on(READING, &calls, |call| Review::of(call, &self.reader)))
        {
            self.count(call, review?);
        }
        Ok(())
    }

    fn count(&mut self, call: &Call, review: Review) {
        let displeased = call.logged.turns.iter().zip(&review.anger).filter(|(_, anger)| **anger > 1);
        let said = displeased.map(|(turn, _)| turn.caller.as_str()).collect::<Vec<_>>().join(". ");
        self.days.entry(review.day).or_default().add(&review, self.complaints.found_in(&said));
        self.calls += 1;
        self.turns += call.logged.turns.len();
        self.silent_anger += usize::from(review.silent_anger);
        if review.badness > 0 {
            self.ranking.offer(review, ());
        }
    }

    /// A rise must last for the last `days` days.
    pub(crate) fn finish(mut self, days: usize) -> Result<Mined> {
        self.review_waiting()?;
        let dated: Vec<(NaiveDate, &Tally)> =
            self.days.iter().filter_map(|(day, tally)| Some(((*day)?, tally))).collect();
        Ok(Mined {
            calls: self.calls,
            turns: self.turns,
            silent_anger: self.silent_anger,
            days: self.days.iter().map(|(day, tally)| tally.figures(*day)).collect(),
            alerts: days::alerts(&dated, days),
            worst: self.ranking.worst.into_iter().map(|(review, ())| review).collect(),
        })
    }
}
