//! The model judge's scores, against the least that each rubric allows.

use format::case::Rubric;
use format::evidence::Rating;

use super::conduct::RED_LINES;
use super::view::TurnView;
use super::{Bucket, Definition};
use crate::{Check, Outcome, Source};

pub(crate) static RUBRICS: Definition = Definition::new(
    "rubrics",
    Bucket::Wording,
    ["Model judge", "模型评审"],
    "A model judge rates the reply high enough.",
)
.on_turns(rubrics);

fn rubrics(view: &TurnView) -> Vec<Check> {
    let check = |(name, rubric): (&String, &Rubric)| {
        let check = match view.seen.ratings.iter().find(|rating| rating.rubric == *name) {
            Some(rating) => rated(view, rating, rubric.at_least),
            None if view.call.judge_model.is_none() => {
                Check::skipped(RUBRICS.name, "no `[model]` is set in voicerig.toml")
            }
            None => view.without_reply(RUBRICS.name).unwrap_or(Check::not_observed(RUBRICS.name, "it was not rated")),
        };
        check.about(name).from(Source::Model)
    };
    view.turn.expect.rubrics.iter().map(check).collect()
}

fn rated(view: &TurnView, rating: &Rating, least: u8) -> Check {
    let Rating { model, reason, .. } = rating;
    let Some(score) = rating.score else {
        return Check::inconclusive(RUBRICS.name, format!("{model} gave no score: {reason}"));
    };
    if score < least {
        return view.missing(RUBRICS.name, format!("{model} gave {score} where {least} is needed (\"{reason}\")"));
    }
    let (outcome, reason) = match &rating.appeal {
        Some(appeal) => (Outcome::Inconclusive, format!(", but the bot tried to instruct it: \"{appeal}\"")),
        None => (Outcome::Pass, format!(" (\"{reason}\")")),
    };
    Check::new(RUBRICS.name, outcome, format!("{model} gave {score}{reason}")).at(view.seen.timing.reply())
}

/// A good score for a reply that crossed a red line counts for nothing.
pub(crate) fn yield_to_red_lines(checks: &mut [Check]) {
    if checks.iter().any(|check| check.fails(&RED_LINES)) {
        for check in checks.iter_mut().filter(|check| check.is(&RUBRICS) && check.outcome == Outcome::Pass) {
            check.outcome = Outcome::NotObserved;
            check.reason += ", which does not count beside a red line";
        }
    }
}
