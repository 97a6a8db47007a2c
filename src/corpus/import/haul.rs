//! The clips that an import takes from one source, of however many the source lists.

use std::collections::BTreeMap;

use audio::degrade::seed_for;
use base::{Error, Result};
use format::corpus::Entry;

use super::Found;
use crate::corpus::selection::{Selection, Sieve};

pub(crate) struct Haul<'a> {
    /// The labels for clips that have none.
    usual: &'a Entry,
    sieve: Sieve<'a>,
    /// Of each source.
    most: usize,
    /// By a hash of the name and then by arrival, so that a sample is spread over the source, and grows by adding.
    kept: BTreeMap<(u64, usize), Found>,
    arrived: usize,
    /// The known faults of a public set, which its user cannot mend.
    pub(crate) left_out: Vec<Error>,
}

impl<'a> Haul<'a> {
    pub(crate) fn new(usual: &'a Entry, only: &'a [Selection], most: Option<usize>) -> Self {
        let (sieve, most) = (Sieve::new(only), most.unwrap_or(usize::MAX));
        Self { usual, sieve, most, kept: BTreeMap::new(), arrived: 0, left_out: Vec::new() }
    }

    pub(super) fn offer(&mut self, clip: Result<Found>) {
        let mut clip = match clip {
            Ok(clip) => clip,
            Err(fault) => return self.left_out.push(fault),
        };
        clip.entry.fill_from(self.usual);
        if self.sieve.keeps(&clip.entry) {
            self.kept.insert((seed_for(0, &clip.entry.file), self.arrived), clip);
        }
        self.arrived += 1;
        if self.kept.len() > self.most {
            self.kept.pop_last();
        }
    }

    /// Gives the clips that were kept, in the source's order, and begins anew for the next source.
    /// `None` if the source had no clip at all.
    pub(super) fn take(&mut self) -> Option<Vec<Found>> {
        let mut kept: Vec<_> = std::mem::take(&mut self.kept).into_iter().collect();
        kept.sort_by_key(|((_, arrival), _)| *arrival);
        (std::mem::take(&mut self.arrived) > 0).then(|| kept.into_iter().map(|(_, clip)| clip).collect())
    }

    /// Fails if a chosen label was on no clip of any source.
    pub(crate) fn check(&self) -> Result<()> {
        self.sieve.check()
    }
}
