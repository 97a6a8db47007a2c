//! Measurements on audio: voice activity, echo, timing, prosody and voice faults.

pub mod activity;
pub mod device;
pub mod echo;
pub mod faults;
pub mod live;
pub mod path;
pub mod prosody;
pub(crate) mod ringback;
pub mod timing;

use audio::{Millis, Span};
pub use live::Listener;
pub use ringback::has_ringback;
pub use timing::Timeline;

pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Spans in the order of their starts, joined across every gap shorter than `pause`.
fn merged(spans: impl IntoIterator<Item = Span>, pause: Millis) -> Vec<Span> {
    let mut merged: Vec<Span> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start - last.end < pause => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}
