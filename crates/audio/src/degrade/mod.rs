//! Makes a clip harder to hear, the same way for the same seed. `docs/guides/asr.md` defines each step.
//!
//! The steps come in the order of the real path: the speaker, the room, its noise, the microphone, the line.

mod channel;
mod noise;
mod room;
#[cfg(test)]
mod tests;

use base::Result;
pub use channel::{Channel, Loss};
pub use noise::Noise;
pub use room::Room;
use sha2::{Digest, Sha256};

use crate::speech_level::peak;
use crate::{Clip, Decibels, Rate, Shape, pcm, reshape};

/// Every clip is brought to one rate first, or the same SNR would put less noise into the speech band of a wider clip.
const RATE: Rate = Rate::ANALYSIS;
const HIGHEST_PEAK: Decibels = Decibels(-0.1);

/// The default changes only the rate.
#[derive(Debug, Clone, Default)]
pub struct Degradation {
    /// 2 is twice as fast, at the same pitch.
    pub speed: Option<f32>,
    pub pitch_shift_st: Option<f32>,
    pub room: Option<Room>,
    /// With its SNR on active speech.
    pub noise: Option<(Noise, Decibels)>,
    /// What rises past full scale is cut off there.
    pub gain: Option<Decibels>,
    /// How much is cut off the highest peak.
    pub clipping: Option<Decibels>,
    pub channel: Option<Channel>,
    pub loss: Option<Loss>,
}

impl Degradation {
    /// Gives 16-bit samples at 16 kHz, with no delay. With one seed, a harsher level keeps the same stretch of noise
    /// and loses the same packets and more. Only noise can fail: on a silent clip, or where it is silent itself.
    pub fn apply(&self, clip: &Clip, seed: u64) -> Result<Clip> {
        let (pace, pitch_shift_st) = (self.speed.unwrap_or(1.0), self.pitch_shift_st.unwrap_or(0.0));
        let mut clip = reshape(&clip.resampled(RATE), &Shape { pace, pitch_shift_st, ..Shape::default() });
        if let Some(room) = &self.room {
            clip = room.reverberate(&clip, random(seed, "room"));
        }
        if let Some((noise, snr)) = &self.noise {
            noise.add_to(&mut clip, *snr, random(seed, "noise"))?;
        }
        // Noise or reverberation must not make a loud clip overload: clipping is a step of its own.
        if self.room.is_some() || self.noise.is_some() {
            let headroom = (HIGHEST_PEAK - peak(&clip.samples)).amplitude();
            scale(&mut clip.samples, headroom.min(1.0));
        }
        if let Some(cut) = self.clipping {
            let ceiling = (peak(&clip.samples) - cut).amplitude();
            clip.samples.iter_mut().for_each(|sample| *sample = sample.clamp(-ceiling, ceiling));
        }
        scale(&mut clip.samples, self.gain.unwrap_or_default().amplitude());
        quantise(&mut clip.samples);
        clip.samples = channel::transmit(clip.samples, self.channel, self.loss, random(seed, "loss"));
        quantise(&mut clip.samples);
        Ok(clip)
    }
}

/// A seed of its own for each name, which stays the same when other names come and go.
pub fn seed_for(seed: u64, name: &str) -> u64 {
    let digest = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(name).finalize();
    digest.iter().take(8).fold(0, |mixed, &byte| mixed << 8 | u64::from(byte))
}

fn random(seed: u64, step: &str) -> fastrand::Rng {
    fastrand::Rng::with_seed(seed_for(seed, step))
}

/// Nearly normal, with a variance of one.
fn gaussian(random: &mut fastrand::Rng) -> f32 {
    (random.f32() + random.f32() + random.f32() + random.f32() - 2.0) * 3f32.sqrt()
}

fn scale(samples: &mut [f32], gain: f32) {
    samples.iter_mut().for_each(|sample| *sample *= gain);
}

fn quantise(samples: &mut [f32]) {
    samples.iter_mut().for_each(|sample| *sample = pcm::from_i16(pcm::to_i16(*sample)));
}

/// Filters with no delay. `gain` takes hertz, and gives a factor of amplitude.
fn filtered(samples: &[f32], gain: impl Fn(f32) -> f32) -> Vec<f32> {
    // The padding keeps the filter's ringing from wrapping round.
    let size = (samples.len() + 2048).next_power_of_two();
    let mut fourier = crate::Fourier::new(size);
    let bins = fourier.spectrum(samples.iter().copied()).into_iter().enumerate();
    let mut output = fourier.samples(bins.map(|(index, bin)| bin * gain(index as f32 * RATE.0 as f32 / size as f32)));
    output.truncate(samples.len());
    output
}

/// The gain of a Butterworth low-pass filter at `ratio` times its corner; with the ratio upside down, a high-pass.
fn roll_off(ratio: f32, order: i32) -> f32 {
    1.0 / (1.0 + ratio.powi(2 * order)).sqrt()
}
