//! Counts the calls in progress, so that each recording can say how busy the bot was.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use format::recording::Event;

/// Keeps a recording small however many calls come and go.
const SHORTEST_GAP: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(crate) struct Crowd(Arc<AtomicUsize>);

/// A call counts for as long as it holds this.
pub(crate) struct Presence {
    calls: Arc<AtomicUsize>,
    recorded: usize,
    recorded_at: Option<Instant>,
}

impl Crowd {
    pub(crate) fn join(&self) -> Presence {
        self.0.fetch_add(1, Ordering::Relaxed);
        Presence { calls: self.0.clone(), recorded: 1, recorded_at: None }
    }
}

impl Presence {
    /// Nothing while the count is what the recording has already, which at first is one.
    pub(crate) fn change(&mut self) -> Option<Event> {
        let calls = self.calls.load(Ordering::Relaxed);
        if calls == self.recorded || self.recorded_at.is_some_and(|recorded| recorded.elapsed() < SHORTEST_GAP) {
            return None;
        }
        (self.recorded, self.recorded_at) = (calls, Some(Instant::now()));
        Some(Event::InProgress { calls })
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.calls.fetch_sub(1, Ordering::Relaxed);
    }
}
