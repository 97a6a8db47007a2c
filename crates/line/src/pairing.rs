//! Puts a live line's two directions side by side, for a detector that must know what was played.

use audio::{Millis, Rate, Resampler};
use format::recording::LineInfo;

use super::LineEvent;

/// How far what was sent may fall behind what was received before it is taken for silence.
const LONGEST_WAIT: Millis = Millis(500.0);

pub struct Pairing {
    sent_resampler: Resampler,
    received_resampler: Resampler,
    sent: Vec<f32>,
    received: Vec<f32>,
}

impl Pairing {
    pub fn new(line: &LineInfo) -> Self {
        Self {
            sent_resampler: Resampler::new(line.caller_rate, Rate::ANALYSIS),
            received_resampler: Resampler::new(line.bot_rate, Rate::ANALYSIS),
            sent: Vec::new(),
            received: Vec::new(),
        }
    }

    /// The next (sent, received) samples, equally many and perhaps none, at [`Rate::ANALYSIS`].
    pub fn push(&mut self, event: &LineEvent) -> (Vec<f32>, Vec<f32>) {
        match event {
            LineEvent::Sent(samples) => self.sent.extend(self.sent_resampler.push(samples)),
            LineEvent::Received(samples) => self.received.extend(self.received_resampler.push(samples)),
            _ => {}
        }
        let overdue = self.received.len().saturating_sub(Rate::ANALYSIS.samples_in(LONGEST_WAIT));
        self.sent.resize(self.sent.len().max(overdue), 0.0);
        let ready = self.sent.len().min(self.received.len());
        (self.sent.drain(..ready).collect(), self.received.drain(..ready).collect())
    }
}
