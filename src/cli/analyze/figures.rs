//! The waits of one call, or of many together.

use analysis::evidence::RecordedCall;
use audio::{Millis, Percentiles};

/// Only turns without a caveat count towards a wait.
#[derive(Default)]
pub(super) struct Figures {
    pub(super) turns: usize,
    pub(super) doubtful: usize,
    pub(super) unanswered: usize,
    pub(super) fillers: usize,
    latencies: Vec<Millis>,
    /// Known only from the words.
    answers: Vec<Millis>,
}

impl Figures {
    pub(super) fn of(call: &RecordedCall) -> Self {
        let turns = call.bots_turns();
        let sure = || turns.iter().filter(|turn| turn.timing.caveat.is_none());
        Self {
            turns: turns.len(),
            doubtful: turns.len() - sure().count(),
            unanswered: sure().filter(|turn| turn.is_unanswered()).count(),
            fillers: sure().filter(|turn| turn.filler.is_some()).count(),
            latencies: sure().filter_map(|turn| turn.timing.latency).collect(),
            answers: sure().filter_map(|turn| turn.answer_latency_ms).collect(),
        }
    }

    pub(super) fn pool(&mut self, other: &Self) {
        self.turns += other.turns;
        self.doubtful += other.doubtful;
        self.unanswered += other.unanswered;
        self.fillers += other.fillers;
        self.latencies.extend(&other.latencies);
        self.answers.extend(&other.answers);
    }

    pub(super) fn latency(&self) -> Option<Percentiles> {
        Percentiles::of(self.latencies.iter().copied())
    }

    pub(super) fn answer(&self) -> Option<Percentiles> {
        Percentiles::of(self.answers.iter().copied())
    }

    pub(super) fn longest_wait(&self) -> Option<Millis> {
        self.latencies.iter().chain(&self.answers).copied().reduce(Millis::max)
    }
}
