//! `run.json`: what a run set out to do.

use std::num::NonZeroUsize;
use std::path::{Component, Path};

use base::{Error, Result, files};
use format::case::{Case, CaseFile};
use format::target::Target;
use judge::{Labels, Origin, Shard};
use serde::{Deserialize, Serialize};

use crate::corpus::files::name_for_id;

pub(super) const PLAN_FILE: &str = "run.json";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) target: String,
    /// `None` in a folder from before it was recorded.
    #[serde(default)]
    pub(crate) origin: Option<Origin>,
    pub(crate) calls: Vec<PlannedCall>,
    /// The cases whose content or role the target does not take.
    pub(crate) withheld: Vec<String>,
    /// Of every case, since one may never get a call.
    #[serde(default)]
    pub(crate) labels: Vec<Labels>,
    /// The cases that were left out for being retired.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) retired: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) part: Option<Part>,
    /// Its calls were made by several shards.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) merged: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlannedCall {
    pub(crate) case: String,
    /// Relative to the run folder.
    pub(crate) folder: String,
    pub(crate) warm_up: bool,
    /// Which of the case's calls this is, counted from 0.
    #[serde(default)]
    pub(crate) repeat: usize,
}

impl PlannedCall {
    fn new(case: &Case, index: usize, repeat: usize) -> Self {
        let suffix = if repeat > 0 { format!("_{}", repeat + 1) } else { String::new() };
        let folder = format!("calls/{:03}-{}{suffix}", index + 1, name_for_id(&case.id));
        Self { case: case.id.clone(), folder, warm_up: false, repeat }
    }
}

/// What a shard knows of the run that it is a part of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) shard: Shard,
    /// A digest of all the cases and their clips, which tells the shards of one run from those of another.
    pub(crate) suite: String,
    /// The calls of the unsharded run.
    pub(crate) whole: Vec<PlannedCall>,
}

impl Plan {
    /// Every case is called once before any is called again, so that a bad minute of the bot's is not one case's.
    pub(crate) fn new(target: &Target, cases: &[CaseFile], repeats: NonZeroUsize) -> Self {
        let (accepted, withheld): (Vec<&Case>, Vec<&Case>) =
            cases.iter().map(|file| &file.case).partition(|case| target.settings.accepts(case));
        let warm_ups = accepted.first().into_iter().flat_map(|case| {
            (1..=target.settings.warm_up_calls).map(|number| PlannedCall {
                case: case.id.clone(),
                folder: format!("warm-up/{number:03}"),
                warm_up: true,
                repeat: 0,
            })
        });
        let calls = (0..repeats.get()).flat_map(|repeat| {
            accepted.iter().enumerate().map(move |(index, case)| PlannedCall::new(case, index, repeat))
        });
        Self {
            target: target.name.clone(),
            origin: Some(Origin::now(target)),
            calls: warm_ups.chain(calls).collect(),
            withheld: withheld.iter().map(|case| case.id.clone()).collect(),
            labels: cases.iter().map(|file| Labels::of(&file.case)).collect(),
            ..Self::default()
        }
    }

    /// One call for each case, where nothing is dialled.
    pub(crate) fn of_cases<'a>(target: String, origin: Origin, cases: impl Iterator<Item = &'a Case>) -> Self {
        let (calls, labels) =
            cases.enumerate().map(|(index, case)| (PlannedCall::new(case, index, 0), Labels::of(case))).unzip();
        Self { target, origin: Some(origin), calls, labels, ..Self::default() }
    }

    /// The calls are dealt out in turn, and each shard that has any warms the bot up for itself.
    pub(crate) fn part(self, shard: Shard, suite: String) -> Self {
        let dealt = self.gated().skip(shard.index - 1).step_by(shard.count);
        let warm_ups = self.calls.iter().filter(|call| call.warm_up && self.gated().count() >= shard.index);
        let calls = warm_ups.chain(dealt).cloned().collect();
        Self { calls, part: Some(Part { shard, suite, whole: self.calls }), ..self }
    }

    /// Needs no lock, since a plan is only ever replaced whole.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(PLAN_FILE);
        if !path.is_file() {
            return Err(Error::bad_file(folder, format!("this is not a run folder: it has no {PLAN_FILE}")));
        }
        let plan: Self = files::read_json(&path)?;
        if let Some(call) = plan.calls.iter().chain(plan.whole()).find(|call| !stays_inside(&call.folder)) {
            return Err(Error::bad_file(&path, format!("`{}` lies outside the run folder", call.folder)));
        }
        Ok(plan)
    }

    /// The calls that count.
    pub(crate) fn gated(&self) -> impl Iterator<Item = &PlannedCall> {
        self.calls.iter().filter(|call| !call.warm_up)
    }

    /// The calls of all its shards together.
    pub(crate) fn whole(&self) -> &[PlannedCall] {
        self.part.as_ref().map_or(&self.calls, |part| &part.whole)
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        self.part.as_ref().map(|part| part.shard)
    }

    pub(crate) fn bot_version(&self) -> Option<&str> {
        self.origin.as_ref()?.bot_version.as_deref()
    }

    /// Why calls that were made to this plan do not belong with those of the other, whichever shards they are.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let repeats = |plan: &Self| plan.whole().iter().map(|call| call.repeat + 1).max().unwrap_or(1);
        let version = |plan: &Self| match plan.bot_version() {
            Some(version) => format!("--bot-version `{version}`"),
            None => "an unstated --bot-version".into(),
        };
        let suites = self.part.as_ref().zip(other.part.as_ref()).map(|(own, other)| (&own.suite, &other.suite));
        if self.target != other.target {
            Some(format!("called `{}`, not `{}`", self.target, other.target))
        } else if self.origin.is_some() && self.bot_version() != other.bot_version() {
            Some(format!("has {}, not {}", version(self), version(other)))
        } else if repeats(self) != repeats(other) {
            Some(format!("has --repeat {}, not {}", repeats(self), repeats(other)))
        } else if self.whole() != other.whole() || self.withheld != other.withheld {
            Some(format!("has other cases, or another order of them; see its {PLAN_FILE}"))
        } else if suites.is_some_and(|(own, other)| own != other) {
            Some("has another version of the cases or their clips".into())
        } else {
            None
        }
    }
}

/// Whether a path from a stored file leads to something within the folder that it is relative to.
pub(super) fn stays_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(cases: usize, repeats: usize) -> Plan {
        let mut target = format::target::resolve("ws://127.0.0.1:1", None).unwrap();
        target.settings.warm_up_calls = 1;
        let case = |number| serde_json::json!({ "id": format!("a/{number}"), "turns": [{ "user": "hi" }] });
        let file = |number| CaseFile { path: "a.yaml".into(), case: serde_json::from_value(case(number)).unwrap() };
        Plan::new(&target, &(0..cases).map(file).collect::<Vec<_>>(), NonZeroUsize::new(repeats).unwrap())
    }

    #[test]
    fn shards_share_out_every_call_once_and_evenly() {
        for (cases, repeats, count) in [(1, 1, 1), (7, 1, 3), (4, 3, 4), (2, 1, 5)] {
            let whole = plan(cases, repeats);
            let shards: Vec<Plan> =
                (1..=count).map(|index| whole.clone().part(Shard { index, count }, String::new())).collect();
            let mut dealt: Vec<&PlannedCall> = shards.iter().flat_map(Plan::gated).collect();
            dealt.sort_by_key(|call| (call.repeat, &call.folder));
            assert_eq!(dealt, whole.gated().collect::<Vec<_>>());
            for shard in &shards {
                assert!(shard.gated().count().abs_diff(cases * repeats / count) <= 1);
                assert_eq!(shard.calls.len() - shard.gated().count(), shard.gated().count().min(1));
                assert_eq!(shard.difference(&whole), None);
            }
        }
    }

    #[test]
    fn a_plan_without_the_later_fields_is_the_same_plan() {
        let old = r#"{"target": "ws://127.0.0.1:1/", "withheld": [], "calls": [
            {"case": "a/0", "folder": "warm-up/001", "warm_up": true},
            {"case": "a/0", "folder": "calls/001-a-0", "warm_up": false}]}"#;
        let old = Plan { target: plan(1, 1).target, ..serde_json::from_str(old).unwrap() };
        assert_eq!(old.difference(&plan(1, 1)), None);
        assert_eq!(old.difference(&plan(1, 2)).unwrap(), "has --repeat 1, not 2");
    }
}
