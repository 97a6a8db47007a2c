//! A run's totals.

use std::collections::BTreeMap;

use audio::Percentiles;
use format::evidence::CallerOrigin;
use format::recording::Cost;
use language::Language;
use serde::{Deserialize, Serialize};

use super::{CallResult, Outcome, Share, Verdict};
use crate::checks::Definition;
use crate::checks::reply::{STAYS_ASLEEP, WAKE};
use crate::checks::turn_taking::DEAD_AIR;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    pub skipped_checks: usize,
    pub latency: Option<Percentiles>,
    /// The same up to the answer. `None` unless a filler came before some.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Percentiles>,
    /// The bot's errors among the caller's words, or for Mandarin characters, where it told what it heard.
    pub mishearings: BTreeMap<Language, Share>,
    /// Wakes among the turns played with a wake word.
    pub wakes: Share,
    /// Wakes among the turns that were meant to leave the device asleep.
    pub false_wakes: Share,
    #[serde(default)]
    pub cost: Cost,
    /// The calls in which the caller had a voice, by whose it was.
    #[serde(default)]
    pub callers: BTreeMap<CallerOrigin, usize>,
    #[serde(default)]
    pub synthesised_only: bool,
}

impl Summary {
    pub fn of(calls: &[CallResult]) -> Self {
        let turns = || calls.iter().flat_map(|call| &call.turns);
        let checks = || calls.iter().flat_map(CallResult::all_checks);
        let with_verdict = |verdict| calls.iter().filter(|call| call.verdict == verdict).count();
        let share = |definition: &Definition, counted: Outcome| {
            let with = |outcome| checks().filter(|check| check.is(definition) && check.outcome == outcome).count();
            Share { count: with(counted), of: with(Outcome::Pass) + with(Outcome::Fail) }
        };
        let mut mishearings: BTreeMap<Language, Share> = BTreeMap::new();
        for found in turns().filter_map(|turn| turn.mishearings.as_ref()) {
            mishearings.entry(found.language).or_default().pool(Share { count: found.errors, of: found.length });
        }
        let answered = turns().filter(|turn| !turn.checks.iter().any(|check| check.fails(&DEAD_AIR)));
        let mut callers = BTreeMap::new();
        calls.iter().filter_map(|call| call.caller_origin).for_each(|origin| *callers.entry(origin).or_default() += 1);
        Self {
            passed: with_verdict(Verdict::Pass),
            failed: with_verdict(Verdict::Fail),
            inconclusive: with_verdict(Verdict::Inconclusive),
            skipped_checks: checks().filter(|check| check.outcome == Outcome::Skipped).count(),
            latency: Percentiles::of(turns().filter_map(|turn| turn.latency_ms)),
            answer: Percentiles::of(answered.filter_map(|turn| turn.answer_latency_ms.or(turn.latency_ms)))
                .filter(|_| turns().any(|turn| turn.answer_latency_ms.is_some())),
            mishearings,
            wakes: share(&WAKE, Outcome::Pass),
            false_wakes: share(&STAYS_ASLEEP, Outcome::Fail),
            cost: calls.iter().map(|call| call.cost).sum(),
            synthesised_only: callers.keys().eq([&CallerOrigin::Synthesised]),
            callers,
        }
    }
}
