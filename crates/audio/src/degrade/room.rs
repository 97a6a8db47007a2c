//! Reverberation, from a made-up or a measured impulse response.

use std::path::Path;
use std::sync::Arc;

use base::{Error, Result};
use fastrand::Rng;

use super::{RATE, gaussian, scale};
use crate::speech_level::active_level;
use crate::{Clip, Decibels, Fourier, Millis};

/// The made-up room is a living room, with the speaker a metre from the microphone.
const VOLUME_M3: f32 = 60.0;
const DISTANCE_M: f32 = 1.0;
const FIRST_REFLECTION: Millis = Millis(3.0);
/// Kept before a measured response's direct sound, which its recording spreads over a few samples.
const BEFORE_DIRECT: Millis = Millis(1.0);
const LONGEST_RESPONSE: Millis = Millis(5000.0);
/// The clip ends where the reverberation has fallen this far under the speech.
const INAUDIBLE: Decibels = Decibels(-45.0);

#[derive(Debug, Clone, PartialEq)]
pub enum Room {
    /// By the time in which its reverberation falls by 60 dB.
    Synthetic(Millis),
    Measured(Arc<[f32]>),
}

impl Room {
    /// Takes the first channel, since the mean of several microphones is a comb filter.
    pub fn read(path: &Path) -> Result<Self> {
        let mut decoder = crate::Decoder::open(path)?;
        let mut clip = Clip::new(decoder.rate(), Vec::new());
        while let Some(block) = decoder.next_block()? {
            clip.samples.extend(&block[0]);
        }
        let samples = clip.resampled(RATE).samples;
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let direct = samples.iter().position(|sample| sample.abs() > peak / 2.0);
        let direct = direct.ok_or_else(|| Error::bad_file(path, "it is silent, so it is no room response"))?;
        let response = samples.into_iter().skip(direct.saturating_sub(RATE.samples_in(BEFORE_DIRECT)));
        Ok(Self::Measured(response.take(RATE.samples_in(LONGEST_RESPONSE)).collect()))
    }

    /// The result has the clip's active level, and is longer where the reverberation outlasts it.
    pub(super) fn reverberate(&self, clip: &Clip, random: Rng) -> Clip {
        let response = match self {
            Self::Synthetic(reverberation) => synthetic(*reverberation, random),
            Self::Measured(response) => response.to_vec(),
        };
        let length = clip.samples.len() + response.len();
        let mut fourier = Fourier::new(length.next_power_of_two().max(2));
        let (sound, room) = (fourier.spectrum(clip.samples.iter().copied()), fourier.spectrum(response));
        let mut wet = Clip::new(RATE, fourier.samples(sound.iter().zip(room).map(|(sound, room)| sound * room)));
        let (level, dry_level) = (active_level(&wet), active_level(clip));
        let floor = (level + INAUDIBLE).amplitude();
        let audible = wet.samples[..length].iter().rposition(|sample| sample.abs() > floor).unwrap_or(0);
        wet.samples.truncate(audible.max(clip.samples.len()));
        scale(&mut wet.samples, (dry_level - level).amplitude());
        wet
    }
}

/// The direct sound, and then noise that dies away, as strong as Sabine's theory makes it.
fn synthetic(reverberation: Millis, mut random: Rng) -> Vec<f32> {
    let (length, first) = (RATE.samples_in(reverberation), RATE.samples_in(FIRST_REFLECTION));
    if length <= first {
        return vec![1.0];
    }
    let reflection = |n: usize| gaussian(&mut random) * Decibels(-60.0 * n as f32 / length as f32).amplitude();
    let mut tail: Vec<f32> = (first..length).map(reflection).collect();
    let critical_distance = 0.057 * (VOLUME_M3 / reverberation.seconds() as f32).sqrt();
    let energy: f32 = tail.iter().map(|sample| sample * sample).sum();
    scale(&mut tail, DISTANCE_M / critical_distance / energy.sqrt());
    [vec![1.0], vec![0.0; first - 1], tail].concat()
}
