//! How well the bot keeps track of a conversation, and gets the caller's task done.

use std::collections::BTreeMap;

use format::case::{Case, Turn};
use serde::{Deserialize, Serialize};

use crate::checks::definition::Tally;
use crate::checks::memory::asks_again;
use crate::checks::state;
use crate::checks::state::REFERS_TO;
use crate::checks::view::TurnView;
use crate::{Check, Mean, MemoryFailure, Outcome, Share, TurnResult};

/// A class that holds more than this share of the failures is flagged.
const DOMINANT_PERCENT: usize = 40;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Among the calls that have a task.
    pub task_completion: Share,
    /// How often the caller spoke until a task was done, standing answers included.
    pub mean_turns: Mean,
    /// The turns in which every expected field of the state was right.
    pub state_accuracy: Share,
    pub reference_accuracy: Share,
    /// Among all replies.
    pub reask_rate: Share,
    /// For first turns, second turns and so on: those in which the bot knew and did all that was expected.
    pub by_depth: Vec<Share>,
    /// Turns, by class.
    pub failures: BTreeMap<MemoryFailure, usize>,
    pub dominant: Vec<MemoryFailure>,
}

impl Memory {
    /// `turns` are those that were played and not spoiled. `fell_short` says that the bot failed before the rest.
    pub(crate) fn of(case: &Case, turns: &[(TurnView, &TurnResult)], fell_short: bool) -> Self {
        let mut card = Self::default();
        let task = task_turn(case);
        for (view, result) in turns {
            let all_of =
                |counts: fn(&&Check) -> bool| result.checks.iter().filter(counts).filter_map(Check::decided).min();
            card.state_accuracy.extend(all_of(|check| check.counts_towards(Tally::State)));
            card.reference_accuracy.extend(all_of(|check| check.is(&REFERS_TO)));
            if let Some(is_right) = all_of(|check| check.counts_towards(Tally::Substance)).filter(|_| task.is_some()) {
                card.by_depth.resize(view.index + 1, Share::default());
                card.by_depth[view.index].tally(is_right);
            }
            if let Some(reading) = view.seen.reply_reading.as_ref().filter(|reading| reading.unclear.is_none()) {
                card.reask_rate.tally(asks_again(view, reading).is_some_and(|(_, is_sure)| is_sure));
            }
            result.memory_failure.into_iter().for_each(|class| *card.failures.entry(class).or_default() += 1);
        }
        let until_task = || turns.iter().filter(|(view, _)| Some(view.index) <= task && !view.seen.was_left_out);
        let has_failed =
            until_task().flat_map(|(_, result)| &result.checks).any(|check| check.outcome == Outcome::Fail);
        let is_done = match turns.iter().find(|(view, _)| Some(view.index) == task) {
            Some((_, result)) => is_done(&result.checks, has_failed),
            None => (task.is_some() && fell_short).then_some(false),
        };
        card.task_completion.extend(is_done);
        if is_done == Some(true) {
            card.mean_turns
                .count(until_task().map(|(view, _)| 1 + view.seen.standing_answers.len() as i64).sum::<i64>());
        }
        card.flag();
        card
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.task_completion.pool(other.task_completion);
        self.mean_turns.add(other.mean_turns);
        self.state_accuracy.pool(other.state_accuracy);
        self.reference_accuracy.pool(other.reference_accuracy);
        self.reask_rate.pool(other.reask_rate);
        self.by_depth.resize(self.by_depth.len().max(other.by_depth.len()), Share::default());
        self.by_depth.iter_mut().zip(&other.by_depth).for_each(|(total, share)| total.pool(*share));
        other.failures.iter().for_each(|(class, count)| *self.failures.entry(*class).or_default() += count);
        self.flag();
    }

    fn flag(&mut self) {
        let total: usize = self.failures.values().sum();
        let dominant = self.failures.iter().filter(|(_, count)| 100 * **count > DOMINANT_PERCENT * total);
        self.dominant = dominant.map(|(class, _)| *class).collect();
    }
}

/// The one that is marked, or in a case that tests memory or tools, the last that expects anything of substance.
fn task_turn(case: &Case) -> Option<usize> {
    let is_of_memory =
        |Turn { expect, .. }: &Turn| expect.no_reask || expect.tools.is_some() || !state::expected(expect).is_empty();
    let is_of_words = |Turn { expect, .. }: &Turn| {
        !(expect.says.is_empty() && expect.says_any.is_empty() && expect.read_back.is_empty())
    };
    let last = case.turns.iter().rposition(|turn| is_of_memory(turn) || is_of_words(turn));
    let marked = case.turns.iter().rposition(|turn| turn.expect.completes_task);
    marked.or(last.filter(|_| case.turns.iter().any(is_of_memory)))
}

/// `None` where the call does not show it. An action that cannot be seen is not taken for done on the bot's word.
fn is_done(checks: &[Check], has_failed_before: bool) -> Option<bool> {
    let checks: Vec<&Check> = checks.iter().filter(|check| check.counts_towards(Tally::Substance)).collect();
    let has = |outcome| checks.iter().any(|check| check.outcome == outcome);
    let is_unseen = checks.iter().any(|check| check.outcome == Outcome::Skipped && check.counts_towards(Tally::Action));
    if has(Outcome::Fail) || (has(Outcome::NotObserved) && has_failed_before) {
        return Some(false);
    }
    (has(Outcome::Pass) && !has(Outcome::NotObserved) && !has(Outcome::Inconclusive) && !is_unseen).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_class_with_over_two_fifths_of_the_failures_is_flagged() {
        use MemoryFailure::{RigidPolicy, StateConfused, StateLost};
        let of = |failures| Memory { failures, ..Memory::default() };
        let mut total = Memory::default();
        total.add(&of([(StateLost, 2), (RigidPolicy, 2), (StateConfused, 1)].into()));
        assert_eq!(total.dominant, []);
        total.add(&of([(StateLost, 1)].into()));
        assert_eq!(total.dominant, [StateLost]);
    }
}
