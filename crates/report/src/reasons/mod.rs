//! Reasons in Chinese. They are stored in English, so a stored run's are translated just as a new one's.
//!
//! A reason is taken apart by the entries of `zh.txt`, which are the very strings that the code put it together from.
//! Quotations are set aside first, so no entry can touch them. A reason that does not come apart whole stays English.

mod catalogue;
mod quotations;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use catalogue::{ENTRIES, Entry, Slot, is_figure};
use judge::Results;
use quotations::Quotations;

/// The bytes that are tried in the slots of one reason. Only a long stretch of somebody else's text comes near it.
const MOST_WORK: usize = 300_000;

#[derive(Default)]
pub(crate) struct Translator<'a> {
    /// What a reason may quote that has quotation marks of its own.
    quoting: Vec<&'a str>,
}

impl<'a> Translator<'a> {
    pub(crate) fn of(runs: impl IntoIterator<Item = &'a Results>) -> Self {
        let calls = runs.into_iter().flat_map(|results| &results.calls);
        Self { quoting: calls.flat_map(quotations::quotable).filter(|text| text.contains('"')).collect() }
    }

    pub(crate) fn chinese(&self, reason: &str) -> Option<String> {
        let (outline, quotations) = Quotations::set_aside(reason, &self.quoting)?;
        let mut parser = Parser::default();
        let chinese = parser.phrase(&outline).filter(|_| parser.work <= MOST_WORK)?;
        Some(quotations.put_back(&chinese))
    }
}

/// Every reason that a run's results hold.
pub(crate) fn of_run(results: &Results) -> impl Iterator<Item = &String> {
    let of_calls = results.calls.iter().flat_map(|call| {
        let of_turns = call.turns.iter().flat_map(|turn| {
            turn.blame.iter().map(|blame| &blame.reason).chain(turn.apology.iter().map(|apology| &apology.reason))
        });
        let notes = call.rig_fault.iter().chain(&call.handoff).chain(&call.bench_notes);
        call.all_checks().map(|check| &check.reason).chain(of_turns).chain(notes)
    });
    of_calls.chain(results.cases.iter().flat_map(|case| &case.checks).map(|check| &check.reason))
}

#[derive(Default)]
struct Parser<'a> {
    tried: HashMap<&'a str, Option<String>>,
    work: usize,
}

impl<'a> Parser<'a> {
    fn phrase(&mut self, text: &'a str) -> Option<String> {
        let text = text.trim();
        if text.is_empty() || is_figure(text) {
            return Some(text.into());
        }
        if let Some(known) = self.tried.get(text) {
            return known.clone();
        }
        // Until it is known, it is not a part of itself.
        self.tried.insert(text, None);
        let found = ENTRIES.iter().filter(|entry| entry.may_fit(text)).find_map(|entry| {
            let slots = self.slots(entry, 0, &text[entry.wording[0].len()..])?;
            Some(entry.filled(&slots))
        });
        self.tried.insert(text, found.clone());
        found
    }

    /// The Chinese of an entry's slots from `index` on, which begins `text`.
    fn slots(&mut self, entry: &Entry, index: usize, text: &'a str) -> Option<Vec<String>> {
        let Some(&slot) = entry.slots.get(index) else { return text.is_empty().then(Vec::new) };
        if self.work > MOST_WORK {
            return None;
        }
        let (next, is_last) = (entry.wording[index + 1], index + 1 == entry.slots.len());
        let is_end = |end: &usize| text.get(*end..).is_some_and(|rest| rest.starts_with(next));
        let first_end = if is_last { text.len().checked_sub(next.len())? } else { 0 };
        let joints = if let Slot::Within(_) = slot { &[][..] } else { entry.joints_ending(index) };
        let is_outside_backticks = |at: &usize| text[..*at].matches('`').count().is_multiple_of(2);
        let places = joints.iter().flat_map(|joint| text.match_indices(joint)).map(|(at, _)| at);
        let last_end = places.filter(is_outside_backticks).min().unwrap_or(text.len());
        // Nothing stands in a slot only where the wording leaves no space for it.
        let shortest = usize::from(entry.wording[index].ends_with(' '));
        (first_end.max(shortest)..=last_end).filter(is_end).find_map(|end| {
            let own = self.slot(slot, &text[..end])?;
            Some([vec![own], self.slots(entry, index + 1, &text[end + next.len()..])?].concat())
        })
    }

    fn slot(&mut self, slot: Slot, text: &'a str) -> Option<String> {
        let kept = |is_valid: bool| is_valid.then(|| text.into());
        let is_whole = || ['"', '`'].iter().all(|&mark| text.matches(mark).count().is_multiple_of(2));
        self.work += text.len();
        match slot {
            _ if self.work > MOST_WORK => None,
            Slot::Within(mark) => kept(!text.contains(mark)),
            _ if !is_whole() => None,
            Slot::Translated => self.phrase(text),
            Slot::Name => kept(!text.is_empty() && !text.contains(' ')),
            Slot::Names if text.ends_with(" more") => self.phrase(text).or(kept(true)),
            Slot::Kept | Slot::Names => kept(!text.trim().is_empty()),
            Slot::Either => self.phrase(text).or(kept(true)).filter(|text| !text.is_empty()),
        }
    }
}
