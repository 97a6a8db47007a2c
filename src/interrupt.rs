//! Ctrl-C, as a request to stop that lets the rig keep what it has.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use audio::Millis;

#[derive(Clone, Default)]
pub(crate) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(crate) fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Returns early if interrupted.
    pub(crate) fn sleep(&self, time: Millis) {
        let started = Instant::now();
        while !self.is_requested() && Millis::from(started.elapsed()) < time {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
