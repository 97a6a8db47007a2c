//! Finds the fewest of a path's turns that still make its last one fail. It says what to try, and calls nobody.

use std::collections::BTreeSet;

/// Which turns of the path are kept, in order. The last always is.
pub(crate) type Form = Vec<usize>;

pub(crate) struct Shrinker {
    last: usize,
    /// The shortest form that has failed.
    pub(crate) best: Option<Form>,
    tried: BTreeSet<Form>,
}

impl Shrinker {
    /// `last` is the turn whose reply went wrong.
    pub(crate) fn new(last: usize) -> Self {
        Self { last, best: None, tried: BTreeSet::new() }
    }

    /// Empty once no turn can be left out, or if even the whole path does not fail.
    pub(crate) fn next_forms(&mut self) -> Vec<Form> {
        let last = self.last;
        let stages: Vec<Vec<Form>> = match &self.best {
            None => vec![vec![vec![last], (0..=last).collect()]],
            // Most faults need one or two turns, however long the path. Dropping turns one by one could miss that.
            Some(best) => {
                let earlier = || best.iter().copied().filter(|&turn| turn != last);
                let without = |dropped| best.iter().copied().filter(|&turn| turn != dropped).collect();
                vec![earlier().map(|turn| vec![turn, last]).collect(), earlier().map(without).collect()]
            }
        };
        let mut fresh = stages.into_iter().map(|mut forms| {
            forms.retain(|form| self.tried.insert(form.clone()));
            forms
        });
        fresh.find(|forms| !forms.is_empty()).unwrap_or_default()
    }

    /// Gives whether it is the best so far.
    pub(crate) fn failed(&mut self, form: &Form) -> bool {
        let is_best = self.best.as_ref().is_none_or(|best| form.len() < best.len());
        if is_best {
            self.best = Some(form.clone());
        }
        is_best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With the number of calls that it took.
    fn shrunk(last: usize, fails: impl Fn(&Form) -> bool) -> (Option<Form>, usize) {
        let (mut shrinker, mut calls) = (Shrinker::new(last), 0);
        loop {
            let forms = shrinker.next_forms();
            if forms.is_empty() {
                return (shrinker.best, calls);
            }
            calls += forms.len();
            forms.iter().filter(|form| fails(form)).for_each(|form| _ = shrinker.failed(form));
        }
    }

    #[test]
    fn exactly_the_turns_that_a_fault_needs_are_left() {
        for last in 0..7 {
            for chosen in 0..1_u32 << last {
                let needed: Form = (0..last).filter(|turn| chosen >> turn & 1 == 1).chain([last]).collect();
                let (best, calls) = shrunk(last, |form| needed.iter().all(|turn| form.contains(turn)));
                assert!(calls <= 2 + last + last * (last + 1) / 2, "{calls} calls for {needed:?}");
                assert_eq!(best, Some(needed));
            }
        }
    }

    #[test]
    fn a_fault_that_does_not_come_back_costs_two_calls() {
        assert_eq!(shrunk(5, |_| false), (None, 2));
    }

    #[test]
    fn a_pair_is_found_where_no_single_turn_can_be_dropped() {
        assert_eq!(shrunk(4, |form| form.len() == 5 || *form == [1, 4]).0, Some(vec![1, 4]));
    }
}
