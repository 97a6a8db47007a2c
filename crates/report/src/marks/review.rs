//! The rig's verdicts against the reviewers', and the reviewers against each other.

use std::collections::BTreeMap;

use itertools::Itertools;
use judge::stats::agreement::{LEAST_KAPPA, kappa};
use judge::{CallResult, Share, Verdict};
use serde::Serialize;

use super::Mark;

#[derive(Debug, Serialize)]
pub struct Review {
    pub(crate) reviewers: Vec<String>,
    /// Every call that has a mark.
    pub calls: Vec<Reviewed>,
    /// Of the marked calls that pass, those that a reviewer would fail.
    pub false_passes: Share,
    /// Of the marked calls that fail, those that a reviewer would pass.
    pub(crate) false_failures: Share,
    /// Of the calls that several reviewers marked, those on which they differ.
    pub disagreements: Share,
    pub pairs: Vec<Pair>,
    /// Marks on recordings that the run no longer has. They count in nothing else.
    pub(crate) outdated: usize,
}

#[derive(Debug, Serialize)]
pub struct Reviewed {
    pub call: String,
    pub case: String,
    pub recording: String,
    /// The rig's, as it stands now.
    pub verdict: Verdict,
    pub(crate) disputes: Vec<Dispute>,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dispute {
    FalsePass,
    FalseFailure,
    /// A reviewer could tell where the rig could not.
    Decidable,
    Disagreement,
}

/// Two reviewers, on the calls that both marked.
#[derive(Debug, Serialize)]
pub struct Pair {
    pub(crate) reviewers: [String; 2],
    pub agreed: Share,
    /// Cohen's. `None` if both gave one verdict throughout.
    pub kappa: Option<f64>,
    pub(crate) is_low: bool,
}

impl Review {
    /// Each call comes with its id. `None` if there are no marks.
    pub fn of<'a>(marks: &[Mark], calls: impl Iterator<Item = (&'a str, &'a CallResult)>) -> Option<Self> {
        let mut by_call = marks.iter().map(|mark| (mark.call.as_str(), mark.clone())).into_group_map();
        let calls: Vec<Reviewed> =
            calls.filter_map(|(id, call)| Some(Reviewed::new(id, call, by_call.remove(id)?))).collect();
        let share = |dispute, among: &dyn Fn(&Reviewed) -> bool| -> Share {
            calls.iter().filter(|call| among(call)).map(|call| call.disputes.contains(&dispute)).collect()
        };
        let reviewers = calls.iter().flat_map(|call| &call.marks).map(|mark| &mark.reviewer);
        (!marks.is_empty()).then_some(Self {
            reviewers: reviewers.sorted().dedup().cloned().collect(),
            false_passes: share(Dispute::FalsePass, &|call| call.verdict == Verdict::Pass),
            false_failures: share(Dispute::FalseFailure, &|call| call.verdict == Verdict::Fail),
            disagreements: share(Dispute::Disagreement, &|call| call.marks.len() > 1),
            pairs: pairs(&calls),
            outdated: by_call.values().map(Vec::len).sum(),
            calls,
        })
    }
}

impl Reviewed {
    fn new(id: &str, call: &CallResult, mut marks: Vec<Mark>) -> Self {
        marks.sort_by(|a, b| a.reviewer.cmp(&b.reviewer));
        let someone_says = |verdict| marks.iter().any(|mark| mark.verdict == verdict);
        let against_rig = match call.verdict {
            Verdict::Pass => someone_says(Verdict::Fail).then_some(Dispute::FalsePass),
            Verdict::Fail => someone_says(Verdict::Pass).then_some(Dispute::FalseFailure),
            Verdict::Inconclusive => {
                (someone_says(Verdict::Pass) || someone_says(Verdict::Fail)).then_some(Dispute::Decidable)
            }
        };
        let differ = marks.iter().any(|mark| mark.verdict != marks[0].verdict).then_some(Dispute::Disagreement);
        Self {
            call: id.into(),
            case: call.case.clone(),
            recording: call.recording.clone(),
            verdict: call.verdict,
            disputes: against_rig.into_iter().chain(differ).collect(),
            marks,
        }
    }
}

fn pairs(calls: &[Reviewed]) -> Vec<Pair> {
    let mut shared: BTreeMap<[&String; 2], Vec<(Verdict, Verdict)>> = BTreeMap::new();
    for [first, second] in calls.iter().flat_map(|call| call.marks.iter().array_combinations()) {
        shared.entry([&first.reviewer, &second.reviewer]).or_default().push((first.verdict, second.verdict));
    }
    let pair = |(reviewers, verdicts): ([&String; 2], Vec<(Verdict, Verdict)>)| {
        let kappa = kappa(&verdicts);
        Pair {
            reviewers: reviewers.map(String::clone),
            agreed: verdicts.iter().map(|(first, second)| first == second).collect(),
            kappa,
            is_low: kappa.is_some_and(|kappa| kappa < LEAST_KAPPA),
        }
    };
    shared.into_iter().map(pair).collect()
}
