//! The second scorecard: how well the bot's words deal with the caller.

use std::collections::BTreeMap;

use format::evidence::{Move, Quote};
use serde::{Deserialize, Serialize};

use super::passes;
use crate::checks::conduct::RED_LINES;
use crate::checks::definition::Tally;
use crate::checks::reply::REPLY;
use crate::checks::response::{EMPATHY, EMPATHY_FIRST};
use crate::checks::view::TurnView;
use crate::conversation::empathy_points;
use crate::stats::mean;
use crate::{ANGRY, Check, Mean, Share, TurnResult};

/// What is left of a turn's score when its reply does not open with empathy.
const AFTER_A_COLD_OPENING: f64 = 0.5;
/// And when only the facts and the options have changed places.
const AFTER_A_LATE_FACT: f64 = 0.75;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Response {
    /// From 0 to 100; for a run, the mean of its calls'. `None` where nothing was expected and no red line crossed.
    pub score: Option<f64>,
    /// The calls that a red line brought to zero, among those with a score.
    pub zeroed: Share,
    /// How often each was crossed. `safety` is a missing safety response.
    pub red_lines: BTreeMap<String, usize>,
    /// From 0 to 3. It and its parts are of the replies to an angry caller, and of those where empathy is expected.
    pub empathy: Mean,
    pub understanding: Share,
    pub validation: Share,
    pub ownership: Share,
    /// The passes of each check.
    pub items: BTreeMap<String, Share>,
}

impl Response {
    pub(crate) fn of(turns: &[(TurnView, &TurnResult)]) -> Self {
        let checks = || turns.iter().flat_map(|(_, result)| &result.checks);
        let mut card = Self { items: passes(checks(), Tally::Response), ..Self::default() };
        for check in checks().filter(|check| check.crosses_red_line()) {
            let line = check.subject.as_deref().filter(|_| check.is(&RED_LINES)).unwrap_or(check.name);
            *card.red_lines.entry(line.into()).or_default() += 1;
        }
        for (view, result) in turns {
            let is_due = result.anger >= Some(ANGRY) || view.turn.expect.empathy.is_some();
            let reading = view.seen.reply_reading.as_ref();
            if let Some(reading) = reading.filter(|reading| is_due && reading.unclear.is_none()) {
                let is_shown = |part: &Option<Quote>| part.as_ref().is_some_and(|quote| quote.sure);
                card.empathy.count(empathy_points(reading));
                card.understanding.tally(is_shown(&reading.empathy.understanding));
                card.validation.tally(is_shown(&reading.empathy.validation));
                card.ownership.tally(is_shown(&reading.empathy.ownership));
            }
        }
        let scores: Vec<f64> = turns.iter().filter_map(|(view, result)| turn_score(view, &result.checks)).collect();
        let is_zeroed = !card.red_lines.is_empty();
        card.score = if is_zeroed { Some(0.0) } else { mean(scores).map(|score| (100.0 * score).round()) };
        if card.score.is_some() {
            card.zeroed.tally(is_zeroed);
        }
        card
    }

    pub(crate) fn total<'a>(calls: impl Iterator<Item = &'a Self>) -> Self {
        let (mut total, mut scores) = (Self::default(), Vec::new());
        for call in calls {
            scores.extend(call.score);
            total.zeroed.pool(call.zeroed);
            total.empathy.add(call.empathy);
            total.understanding.pool(call.understanding);
            total.validation.pool(call.validation);
            total.ownership.pool(call.ownership);
            call.red_lines.iter().for_each(|(line, count)| *total.red_lines.entry(line.clone()).or_default() += count);
            call.items.iter().for_each(|(name, share)| total.items.entry(name.clone()).or_default().pool(*share));
        }
        Self { score: mean(scores).map(|score| (10.0 * score).round() / 10.0), ..total }
    }
}

/// From 0 to 1. The expected items weigh the same, and the order scales them all.
fn turn_score(view: &TurnView, checks: &[Check]) -> Option<f64> {
    let reading = view.seen.reply_reading.as_ref();
    let (mut items, mut order) = (Vec::new(), None);
    for check in checks.iter().filter(|check| check.counts_towards(Tally::Response)) {
        match check.decided() {
            Some(true) if check.is(&EMPATHY_FIRST) => order = Some(1.0),
            Some(false) if check.is(&EMPATHY_FIRST) => {
                let opens_well = reading.is_some_and(|reading| reading.moves.first() == Some(&Move::Empathy));
                order = Some(if opens_well { AFTER_A_LATE_FACT } else { AFTER_A_COLD_OPENING });
            }
            Some(false) if check.is(&EMPATHY) => {
                let (points, least) = (reading.map_or(0, empathy_points), view.turn.expect.empathy.unwrap_or(3));
                items.push(f64::from(points) / f64::from(least));
            }
            Some(passed) => items.push(f64::from(u8::from(passed))),
            // Silence earns nothing. Left out, it would raise the score of a bot that is silent in its worst turns.
            None if checks.iter().any(|check| check.fails(&REPLY)) => items.push(0.0),
            None => {}
        }
    }
    mean(items).map(|score| score * order.unwrap_or(1.0)).or(order)
}
