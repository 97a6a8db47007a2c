//! Ctrl-C, as a request to stop that lets the rig keep what it has.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use audio::Millis;

#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Returns early if interrupted.
    pub fn sleep(&self, time: Millis) {
        let started = Instant::now();
        while !self.is_requested() && Millis::from(started.elapsed()) < time {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
