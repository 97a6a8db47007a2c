//! Latency and answer quality against the number of calls in progress. `docs/guides/load.md` is the manual.

use std::collections::BTreeMap;

use audio::{Millis, Percentiles};
use format::evidence::CallLoad;
use serde::{Deserialize, Serialize};

use super::{CallResult, TurnResult, Verdict};

const MOST_LEVELS: usize = 10;
/// A longer hold-up is more than two frames of a telephone call, which a bot's jitter buffer may not hide.
const BEHIND: Millis = Millis(40.0);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Load {
    /// The most calls that were seen in progress at once.
    pub peak_calls: usize,
    /// In rising order. A level at which nothing was seen is left out.
    pub levels: Vec<LoadLevel>,
    /// `None` if the rig kept up.
    pub rig_behind: Option<RigBehind>,
}

/// What happened while from `fewest_calls` to `most_calls` were in progress.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LoadLevel {
    pub fewest_calls: usize,
    pub most_calls: usize,
    /// Turns, by their verdict.
    pub passed: usize,
    pub failed: usize,
    pub inconclusive: usize,
    /// Turns in which the rig fell behind. They are in no other figure.
    pub rig_behind: usize,
    /// Calls that were dialled at this level and never reached a turn.
    pub not_connected: usize,
    pub latency: Option<Percentiles>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RigBehind {
    pub turns: usize,
    /// The fewest calls in progress at which it happened.
    pub from_calls: usize,
    pub worst_ms: Millis,
}

impl CallResult {
    pub fn set_load(&mut self, load: &CallLoad) {
        self.calls_in_progress = Some(load.calls);
        for (turn, load) in self.turns.iter_mut().zip(&load.turns) {
            (turn.calls_in_progress, turn.counted_at_ms) = (Some(load.calls), Some(load.at));
            turn.rig_late_ms = Some(load.rig_late);
        }
    }

    /// A shard counts only its own calls. `all` counts those of every shard, at a time into this call.
    pub fn count_calls_beside(&mut self, all: impl Fn(Millis) -> usize) {
        self.calls_in_progress = self.calls_in_progress.map(|own| own.max(all(Millis::ZERO)));
        for turn in &mut self.turns {
            turn.calls_in_progress = turn.calls_in_progress.zip(turn.counted_at_ms).map(|(own, at)| own.max(all(at)));
        }
    }
}

impl Load {
    /// `None` if no calls overlapped.
    pub fn of(calls: &[CallResult]) -> Option<Self> {
        let turns = calls.iter().flat_map(|call| &call.turns).filter_map(|turn| Some((turn.calls_in_progress?, turn)));
        let unconnected = calls.iter().filter(|call| !call.turns.iter().any(|turn| turn.reached));
        let dialled_at = calls.iter().filter_map(|call| call.calls_in_progress).max();
        Self::of_turns(turns.collect(), unconnected.filter_map(|call| call.calls_in_progress).collect(), dialled_at?)
    }

    /// Each turn and each unconnected call comes with the number of calls in progress.
    fn of_turns(turns: Vec<(usize, &TurnResult)>, unconnected: Vec<usize>, least_peak: usize) -> Option<Self> {
        let peak_calls = turns.iter().map(|(calls, _)| *calls).fold(least_peak, usize::max);
        if peak_calls < 2 {
            return None;
        }
        let width = peak_calls.div_ceil(MOST_LEVELS);
        let mut levels: BTreeMap<usize, (LoadLevel, Vec<Millis>)> = BTreeMap::new();
        let mut rig_behind: Option<RigBehind> = None;
        let seen = turns.into_iter().map(|(calls, turn)| (calls, Some(turn)));
        for (calls, turn) in seen.chain(unconnected.into_iter().map(|calls| (calls, None))) {
            let empty = || (LoadLevel { fewest_calls: calls, ..LoadLevel::default() }, Vec::new());
            let (level, waits) = levels.entry(calls.div_ceil(width)).or_insert_with(empty);
            (level.fewest_calls, level.most_calls) = (level.fewest_calls.min(calls), level.most_calls.max(calls));
            let Some(turn) = turn else {
                level.not_connected += 1;
                continue;
            };
            if let Some(late) = turn.rig_late_ms.filter(|&late| late > BEHIND) {
                level.rig_behind += 1;
                let behind = rig_behind.get_or_insert(RigBehind { turns: 0, from_calls: calls, worst_ms: late });
                behind.turns += 1;
                (behind.from_calls, behind.worst_ms) = (behind.from_calls.min(calls), behind.worst_ms.max(late));
                continue;
            }
            waits.extend(turn.latency_ms);
            match turn.verdict {
                Some(Verdict::Pass) => level.passed += 1,
                Some(Verdict::Fail) => level.failed += 1,
                Some(Verdict::Inconclusive) | None => level.inconclusive += 1,
            }
        }
        let levels = levels.into_values().map(|(level, waits)| LoadLevel { latency: Percentiles::of(waits), ..level });
        Some(Self { peak_calls, levels: levels.collect(), rig_behind })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn(verdict: Verdict, latency: f64, late: f64) -> TurnResult {
        let (latency_ms, rig_late_ms) = (Some(Millis(latency)), Some(Millis(late)));
        TurnResult { verdict: Some(verdict), latency_ms, rig_late_ms, ..TurnResult::default() }
    }

    #[test]
    fn turns_go_to_their_level_and_those_of_a_rig_that_fell_behind_count_for_nothing() {
        let (quick, slow) = (turn(Verdict::Pass, 400.0, 0.0), turn(Verdict::Fail, 900.0, 8.0));
        let held_up = turn(Verdict::Fail, 2000.0, 250.0);
        let turns = vec![(97, &held_up), (3, &quick), (10, &quick), (100, &slow), (92, &held_up)];
        let load = Load::of_turns(turns, vec![55], 1).unwrap();
        let rows: Vec<_> = (load.levels.iter())
            .map(|at| (at.fewest_calls, at.most_calls, at.passed, at.failed, at.rig_behind, at.not_connected))
            .collect();
        assert_eq!(rows, [(3, 10, 2, 0, 0, 0), (55, 55, 0, 0, 0, 1), (92, 100, 0, 1, 2, 0)]);
        assert_eq!(load.levels[2].latency.unwrap().p99, Millis(900.0));
        assert_eq!(load.rig_behind, Some(RigBehind { turns: 2, from_calls: 92, worst_ms: Millis(250.0) }));
        assert_eq!(Load::of_turns(vec![(1, &quick)], vec![1], 1), None);
    }
}
