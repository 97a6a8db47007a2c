//! A clip made ready for whisper. Times here are in frames of 20 ms, which is the step of whisper's clock.

use super::knob;
use crate::audio::{Decibels, mean_power};
use crate::time::{Millis, Rate};

pub const FRAME_SAMPLES: usize = 320;
/// Whisper's window is 30 s, and it drops words that come close to the end.
pub const LONGEST_SOUND: Millis = Millis(26_000.0);

pub struct Sound {
    pub samples: Vec<f32>,
    /// For each frame, whether it stands out from the pauses.
    pub loud: Vec<bool>,
    /// The frames of silence that were put in front.
    lead: usize,
}

impl Sound {
    /// Takes samples at [`Rate::ANALYSIS`] to a standard level. Gives nothing for silence.
    pub fn new(samples: &[f32]) -> Option<Self> {
        let lead = knob("K_LEAD", 0.0) as usize;
        let mut padded = vec![0.0; lead * FRAME_SAMPLES];
        padded.extend(samples.iter().map(|&sample| if sample.is_finite() { sample } else { 0.0 }));
        padded.resize(padded.len().next_multiple_of(FRAME_SAMPLES), 0.0);
        let powers: Vec<f32> = padded.chunks(FRAME_SAMPLES).map(mean_power).collect();
        let mut ranked = powers[lead..].to_vec();
        ranked.sort_by(f32::total_cmp);
        // Not the very loudest frames, which may be a click.
        let (floor, peak) = (*ranked.get(ranked.len() / 20)?, ranked[ranked.len().saturating_sub(4)]);
        if Decibels::of_power(peak) < Decibels(-80.0) {
            return None;
        }
        let threshold = (floor * 3.0).clamp(peak / 1000.0, peak / 10.0);
        let gain = Decibels(knob("K_LEVEL", -14.0)).amplitude() / peak.sqrt();
        padded.iter_mut().for_each(|sample| *sample *= gain);
        Some(Self { samples: padded, loud: powers.iter().map(|&power| power >= threshold).collect(), lead })
    }

    pub fn frames(&self) -> usize {
        self.loud.len()
    }

    pub fn loud_frames_from(&self, frame: usize) -> usize {
        self.loud.iter().skip(frame).filter(|&&loud| loud).count()
    }

    /// Counted from the start of the samples that the sound was made of.
    pub fn time_of(&self, frame: usize) -> Millis {
        Rate::ANALYSIS.time_of(frame.saturating_sub(self.lead) * FRAME_SAMPLES)
    }
}
