//! Runs that were judged by different editions of the default checks. A check that one run never met shows no change.

use std::borrow::Cow;
use std::collections::HashSet;

use itertools::Itertools;

use super::some_of;
use crate::{CallResult, Check, Fingerprint, Load, Outcome, Results};

/// The two runs with only the checks that both have met.
pub(crate) fn with_common_checks(runs: [&Results; 2]) -> [Cow<'_, Results>; 2] {
    let unmet = unmet_checks(runs);
    let is_common = |check: &Check| !unmet.contains(&check.name);
    runs.map(|run| match run.calls.iter().flat_map(CallResult::all_checks).all(is_common) {
        true => Cow::Borrowed(run),
        false => Cow::Owned(revised(run, |call| {
            call.checks.retain(is_common);
            call.turns.iter_mut().for_each(|turn| turn.checks.retain(is_common));
        })),
    })
}

pub(crate) fn warning(baseline: &Results, candidate: &Results) -> Option<String> {
    let unmet = unmet_checks([baseline, candidate]);
    let (older, newer) = if baseline.checks_edition() < candidate.checks_edition() {
        ("baseline", candidate)
    } else {
        ("run", baseline)
    };
    let fails = |check: &Check| check.outcome == Outcome::Fail && unmet.contains(&check.name);
    let failing = newer.calls.iter().filter(|call| call.all_checks().any(fails)).map(|call| call.case.as_str());
    let failing = failing.sorted().dedup().collect_vec();
    let cases = if failing.is_empty() { String::new() } else { format!(" (they fail in {})", some_of(&failing)) };
    (!unmet.is_empty()).then(|| {
        format!(
            "the {older} was judged without the checks {}, so these are not compared{cases}; to compare them, give its \
             calls to `voicerig judge` again",
            unmet.join(", ")
        )
    })
}

/// The results with each call edited, and all that follows from its checks worked out again.
pub(crate) fn revised(results: &Results, edit: impl Fn(&mut CallResult)) -> Results {
    let mut revised = results.clone();
    for call in &mut revised.calls {
        edit(call);
        for turn in &mut call.turns {
            turn.verdict = turn.checks.iter().filter_map(Check::verdict).max();
        }
        call.verdict = call.decide();
    }
    revised.load = Load::of(&revised.calls);
    revised.without(&HashSet::new())
}

fn unmet_checks(runs: [&Results; 2]) -> Vec<&'static str> {
    match runs.map(Results::checks_edition) {
        [Some(before), Some(after)] if before != after => Fingerprint::checks_since(before.min(after)),
        _ => Vec::new(),
    }
}
