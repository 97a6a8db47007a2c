//! A clip made ready for whisper. Times here are in frames of 20 ms, which is the step of whisper's timestamps.

use audio::{Decibels, Millis, Rate, mean_power};

const FRAME_SAMPLES: usize = 320;
/// Whisper's window is 30 s, and it drops words that come close to the end.
pub(crate) const LONGEST_SOUND: Millis = Millis(26_000.0);
const PEAK_LEVEL: Decibels = Decibels(-14.0);
const SHORTEST_SOUND: Millis = Millis(100.0);

pub(crate) struct Sound {
    pub samples: Vec<f32>,
    /// For each frame, whether it stands out from the pauses.
    pub loud: Vec<bool>,
}

impl Sound {
    /// Takes samples at [`Rate::ANALYSIS`] to a standard level. Gives nothing for silence, or for less than a syllable.
    pub(crate) fn new(samples: &[f32]) -> Option<Self> {
        let mut padded = samples.to_vec();
        padded.resize(padded.len().next_multiple_of(FRAME_SAMPLES), 0.0);
        let powers: Vec<f32> = padded.chunks(FRAME_SAMPLES).map(mean_power).collect();
        let mut ranked = powers.clone();
        ranked.sort_by(f32::total_cmp);
        // Not the very loudest frames, which may be a click.
        let (floor, peak) = (*ranked.get(ranked.len() / 20)?, ranked[ranked.len().saturating_sub(4)]);
        if Decibels::of_power(peak) < Decibels(-80.0) || Rate::ANALYSIS.time_of(samples.len()) < SHORTEST_SOUND {
            return None;
        }
        let threshold = (floor * 3.0).clamp(peak / 1000.0, peak / 10.0);
        let gain = PEAK_LEVEL.amplitude() / peak.sqrt();
        padded.iter_mut().for_each(|sample| *sample *= gain);
        Some(Self { samples: padded, loud: powers.iter().map(|&power| power >= threshold).collect() })
    }

    pub(crate) fn frames(&self) -> usize {
        self.loud.len()
    }

    pub(crate) fn loud_frames_from(&self, frame: usize) -> usize {
        self.loud.iter().skip(frame).filter(|&&loud| loud).count()
    }
}

pub(crate) fn time_of(frame: usize) -> Millis {
    Rate::ANALYSIS.time_of(frame * FRAME_SAMPLES)
}
