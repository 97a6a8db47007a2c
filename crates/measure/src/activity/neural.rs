//! The trained voice detector, with its input scaled to the level at which it works best.

use super::silero::{CHUNK, Network, Silero};

/// The power that the loudest frame is brought to: -14 dB relative to full scale.
const LOUDEST: f32 = 0.04;
/// The noise is kept this many times under that, or a faint murmur would be made into a voice.
const OVER_NOISE: f32 = 100.0;
/// The odds of a sound of which nothing has been heard yet.
pub(crate) const SILENT_ODDS: f32 = -6.0;
/// Speech seldom gets worse odds than these, even in a consonant.
pub(crate) const UNLIKELY: f32 = -2.0;
/// The share of its memory that the network keeps at each step of other sound. With all of it, some seconds of music
/// make it miss the word that follows.
const MEMORY: f32 = 0.98;

pub(crate) struct NeuralDetector {
    silero: Silero,
    pending: Vec<f32>,
}

impl NeuralDetector {
    pub(crate) fn new(network: &'static Network) -> Self {
        Self { silero: Silero::new(network), pending: Vec::new() }
    }

    /// Takes the next samples of a sound, with the powers of its loudest frame and of the noise.
    pub(crate) fn push(&mut self, samples: &[f32], loudest: f32, noise: f32) {
        let gain = (LOUDEST / loudest.max(OVER_NOISE * noise).max(1e-9)).sqrt();
        self.pending.extend(samples.iter().map(|sample| (sample * gain).clamp(-1.0, 1.0)));
    }

    /// For each [`CHUNK`] that has been pushed since, the natural logarithm of the odds that the sound some 30 ms
    /// before its end is speech.
    pub(crate) fn take_odds(&mut self) -> Vec<f32> {
        let (chunks, _) = self.pending.as_chunks();
        if chunks.is_empty() {
            return Vec::new();
        }
        let odds = self.silero.steps(chunks, |odds| if odds < UNLIKELY { MEMORY } else { 1.0 });
        self.pending.drain(..odds.len() * CHUNK);
        odds
    }
}
