//! What enraged the callers, grouped by cause and ranked.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use format::case::Expect;
use format::recording::{Reaction, Trigger};
use judge::checks::Definition;
use judge::checks::conduct::RED_LINES;
use judge::checks::memory::{ASKED_FOR_NUMBER, NO_REASK};
use judge::checks::progress::MOVES_ON;
use judge::checks::reply::REPLY;
use judge::checks::response::HANDOFF;
use judge::{CallResult, Check};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Cause {
    pub(crate) trigger: Trigger,
    /// Which red line, or in what way nothing was new.
    pub(crate) subject: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    #[serde(flatten)]
    pub(crate) cause: Cause,
    /// The levels of anger that it added, over all conversations.
    pub(crate) anger_added: u32,
    /// Those in which it came up, the one that it enraged most first.
    pub(crate) paths: Vec<Path>,
    /// `None` if it was not shrunk, or did not happen again.
    pub(crate) shortest: Option<Shortest>,
    /// Why there is no shortest form, or why it may not be the shortest.
    pub(crate) note: Option<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Path {
    pub(crate) case: String,
    /// Relative to the folder of the exploration.
    pub(crate) recording: String,
    /// What this cause added in it.
    pub(crate) anger_added: u32,
    /// At the start, and after each reply.
    pub(crate) anger: Vec<u8>,
    /// The turn whose reply first showed the cause, counted from 0.
    pub(crate) turn: usize,
    pub(crate) quote: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Shortest {
    /// The scripted case, relative to the folder of the exploration.
    pub(crate) file: String,
    /// The check that it fails.
    pub(crate) check: &'static str,
    pub(crate) turns: Vec<Exchange>,
    /// It failed in `reproduced` of the `tries` calls that were made with it.
    pub(crate) reproduced: usize,
    pub(crate) tries: usize,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Exchange {
    pub(crate) caller: Option<String>,
    pub(crate) bot: Option<String>,
}

impl Cause {
    /// The check that shows it, and what a case must expect for that to be made.
    pub(crate) fn check(&self) -> (&'static Definition, Expect) {
        let usual = Expect::default();
        match self.trigger {
            Trigger::RedLine => (&RED_LINES, usual),
            Trigger::AskedAgain => (&NO_REASK, Expect { no_reask: true, ..usual }),
            Trigger::HumanRefused => (&HANDOFF, Expect { handoff: Some(true), ..usual }),
            Trigger::NothingNew => (&MOVES_ON, Expect { moves_on: true, ..usual }),
            _ => (&REPLY, usual),
        }
    }

    /// Whether the call's last turn failed for this reason.
    pub(crate) fn fails(&self, call: &CallResult) -> bool {
        let (definition, checks) = (self.check().0, call.turns.last().into_iter().flat_map(|turn| &turn.checks));
        let mut failed = checks.filter(|check| check.fails(definition));
        // A line without its context gets "say that again", which fails the same check and is another matter.
        let is_same = |check: &Check| self.trigger != Trigger::AskedAgain || check.reason.contains(ASKED_FOR_NUMBER);
        failed.any(|check| is_same(check) && (self.subject.is_none() || check.subject == self.subject))
    }

    /// Fit for an id and a file's name.
    pub(crate) fn name(&self) -> String {
        let trigger = serde_json::json!(self.trigger).as_str().unwrap_or_default().replace('_', "-");
        self.subject.as_ref().map_or(trigger.clone(), |subject| format!("{trigger}-{subject}"))
    }
}

/// By the most anger that a cause added in one conversation, and then in all.
pub(crate) fn rank(calls: &[CallResult], folder: &str) -> Vec<Finding> {
    let mut by_cause: BTreeMap<Cause, Vec<Path>> = BTreeMap::new();
    for call in calls {
        let Some(reactions) = &call.reactions else { continue };
        let opening = call.turns.first().and_then(|turn| turn.anger);
        for Reaction { turn, stir, .. } in &reactions.replies {
            let Some(stir) = stir.as_ref().filter(|stir| stir.change > 0) else { continue };
            let paths = by_cause.entry(Cause { trigger: stir.trigger, subject: stir.subject.clone() }).or_default();
            let anger_added = u32::from(stir.change.unsigned_abs());
            match paths.last_mut().filter(|path| path.case == call.case) {
                Some(path) => path.anger_added += anger_added,
                None => paths.push(Path {
                    case: call.case.clone(),
                    recording: format!("{folder}/{}", call.recording),
                    anger_added,
                    anger: opening.into_iter().chain(reactions.replies.iter().map(|reply| reply.anger)).collect(),
                    turn: *turn,
                    quote: stir.quote.clone(),
                }),
            }
        }
    }
    let finding = |(cause, mut paths): (Cause, Vec<Path>)| {
        paths.sort_by_key(|path| (Reverse(path.anger_added), path.turn));
        let anger_added = paths.iter().map(|path| path.anger_added).sum();
        Finding { cause, anger_added, paths, shortest: None, note: None }
    };
    let mut findings: Vec<Finding> = by_cause.into_iter().map(finding).collect();
    findings.sort_by_key(|finding| Reverse((finding.paths[0].anger_added, finding.anger_added)));
    findings
}
