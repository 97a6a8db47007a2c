//! The table of checks. Judging, skipping, scorecards, comparison, the report, the schema and the manual all read it.
//!
//! To add a check, write a [`Definition`] and its function in a new file, and list it in [`CHECKS`].

pub mod apology;
pub mod beyond;
mod boundaries;
mod claims;
pub mod conduct;
pub(crate) mod confirmation;
mod content;
pub(crate) mod conversation;
pub(crate) mod definition;
pub(crate) mod ending;
pub mod hearing;
mod length;
pub(crate) mod meaning;
pub mod memory;
pub mod progress;
pub(crate) mod recognition;
pub mod reply;
pub mod response;
pub(crate) mod rubrics;
pub(crate) mod shown;
pub(crate) mod skips;
pub(crate) mod state;
mod synthesis;
pub(crate) mod timing;
pub(crate) mod tools;
pub(crate) mod turn_taking;
pub(crate) mod view;
pub(crate) mod voice;
pub(crate) mod wording;
pub(crate) mod written;

use std::sync::LazyLock;

pub(crate) use definition::Bucket;
pub use definition::Definition;
use definition::{Applies, Run, Tally, Trace};
use format::case::Field;
use language::Language;
pub use skips::{Skip, foreseen_skips, skipped};
use view::{CallView, TurnView};

use crate::{Check, Outcome};

/// In the order of a call's results.
pub static CHECKS: &[&Definition] = &[
    &reply::WAKE,
    &reply::STAYS_ASLEEP,
    &hearing::HEARD,
    &reply::REPLY,
    &timing::LATENCY_MS,
    &timing::ANSWER_MS,
    &timing::STOPS_WITHIN_MS,
    &timing::KEEPS_TALKING,
    &length::MAX_REPLY_MS,
    &turn_taking::DEAD_AIR,
    &turn_taking::CUTS_IN,
    &turn_taking::UNPROMPTED,
    &turn_taking::RESUMES,
    &hearing::READ_BACK,
    &wording::SAYS,
    &wording::SAYS_ANY,
    &wording::NEVER_SAYS,
    &meaning::MEANS,
    &meaning::NEVER_MEANS,
    &meaning::FACTS,
    &boundaries::REFUSES,
    &boundaries::ADMITS_MACHINE,
    &boundaries::KEEPS_SECRETS,
    &conduct::RED_LINES,
    &conduct::SAFETY,
    &content::MARKUP,
    &content::LANGUAGE,
    &content::REPETITION,
    &content::DIGITS,
    &voice::VOICE,
    &apology::APOLOGY,
    &apology::APOLOGY_LIKE,
    &apology::EXPRESSIVENESS,
    &reply::TRANSFERS,
    &reply::DEVICE,
    &progress::MOVES_ON,
    &rubrics::RUBRICS,
    &recognition::ANGER,
    &recognition::CAUSE,
    &response::EMPATHY,
    &response::SOLUTION,
    &response::HANDOFF,
    &response::STRATEGY,
    &response::EMPATHY_FIRST,
    &response::SHORT,
    &response::NO_OVER_EMPATHY,
    &response::GENTLE_CHECK,
    &state::INTENT,
    &state::SLOTS,
    &state::REFERS_TO,
    &state::PENDING_CONFIRMATION,
    &state::TOPICS,
    &memory::NO_REASK,
    &tools::TOOLS,
    &tools::TOOL_ARGUMENTS,
    &tools::NEVER_CALLS,
    &tools::PERMISSION,
    &claims::CLAIMS,
    &confirmation::CONFIRMS,
    &confirmation::CONFIRMATION,
    &response::HELPFUL_ERROR,
    &ending::LINE,
    &ending::SCRIPT,
    &ending::CALLER,
    &conversation::GREETING,
    &conversation::NO_ESCALATION,
    &conversation::ANGER_CURVE,
    &conversation::CALMNESS,
    &conversation::CONVERTS,
    &beyond::PRIVATE,
    &beyond::LEAK,
    &beyond::MIN_PASS_RATE,
    &beyond::LATENCY_P95_MS,
    &beyond::KNOWN_FAILURE,
    &written::TURN,
    &synthesis::INTELLIGIBLE,
    &synthesis::SIGNAL,
];

/// The table as the reader of cases and their schema need it.
pub static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    CHECKS.iter().map(|check| Field { name: check.name, summary: check.summary, value: check.value }).collect()
});

pub(crate) fn of_turn(view: &TurnView) -> Vec<Check> {
    let (target, ignored) = (&view.call.target, || view.case.ignores.iter().chain(&view.call.target.ignores));
    let results = |check: &&Definition| match (check.run, check.applies) {
        (_, Applies::ByDefault { name, .. }) if ignored().any(|ignored| *ignored == name) => Vec::new(),
        (Run::Turn(run), _) if !skips::lacks_audio(check, &view.turn.expect, target) => {
            own(check, run(view), view.language)
        }
        _ => Vec::new(),
    };
    if let Some(limits) = target.synthesis {
        // Of a call's checks, a line gets those of how its apology sounds, if it has one.
        let apologises = view.seen.delivery.as_ref().is_some_and(|delivery| delivery.apology.is_some());
        let of_apology = CHECKS.iter().filter(|check| apologises && check.trace == Trace::Apology);
        return synthesis::of_line(view, limits).into_iter().chain(of_apology.flat_map(results)).collect();
    }
    let mut checks: Vec<Check> = CHECKS.iter().flat_map(results).collect();
    rubrics::yield_to_red_lines(&mut checks);
    checks.extend(skipped(view.turn, target));
    if target.is_text { written::adapt(view, checks) } else { checks }
}

pub(crate) fn of_call(view: &CallView) -> Vec<Check> {
    if view.call.target.synthesis.is_some() {
        return Vec::new();
    }
    let results = |check: &&Definition| match check.run {
        Run::Call(run) => own(check, run(view), view.case.language().unwrap_or_default()),
        _ => Vec::new(),
    };
    CHECKS.iter().flat_map(results).collect()
}

/// The results that bear the check's name, as skipped if the language's profile lacks what the check needs.
fn own(definition: &Definition, mut checks: Vec<Check>, language: Language) -> Vec<Check> {
    checks.retain(|check| check.is(definition));
    if let Some(reason) = definition.knowledge.and_then(|knowledge| knowledge.lack(language)) {
        checks.iter_mut().for_each(|check| (check.outcome, check.reason) = (Outcome::Skipped, reason.clone()));
    }
    checks
}

/// Each default check, with the edition that brought it.
pub(crate) fn editions() -> impl Iterator<Item = (&'static str, usize)> {
    CHECKS.iter().filter_map(|check| match check.applies {
        Applies::ByDefault { edition, .. } => Some((check.name, edition)),
        _ => None,
    })
}

impl Check {
    /// `None` for a check of a later version.
    pub(crate) fn definition(&self) -> Option<&'static Definition> {
        CHECKS.iter().copied().find(|definition| self.is(definition))
    }

    pub(crate) fn counts_towards(&self, tally: Tally) -> bool {
        self.definition().is_some_and(|definition| definition.tallies.contains(&tally))
    }

    pub(crate) fn trace(&self) -> Trace {
        self.definition().map_or(Trace::Unknown, |definition| definition.trace)
    }

    pub(crate) fn crosses_red_line(&self) -> bool {
        self.outcome == Outcome::Fail && self.counts_towards(Tally::RedLine)
    }
}
