//! What the rig plays to measure a bench.

use std::f64::consts::TAU;
use std::path::Path;

use analysis::speech::{Delivery, Synthesiser};
use audio::{Clip, Complex, Decibels, Fourier, Millis, Rate, mean_power, speech_level};
use base::{Error, Result};
use language::Language;

use super::profile::Signal;

/// Well over a room's noise, and well under what distorts.
pub(crate) const USUAL_PEAK: Decibels = Decibels(-12.0);
pub(crate) const NOISE_LEVEL: Decibels = Decibels(-26.0);

const RATE: Rate = Rate::ANALYSIS;
const SWEEP_LENGTH: Millis = Millis(1000.0);
const SWEEP_HZ: [f64; 2] = [80.0, 7200.0];
const FADE: Millis = Millis(10.0);
const SENTENCE: &str = "She checks each voice for a judge.";

impl Signal {
    pub(super) fn at_peak(self, peak: Decibels) -> Result<Clip> {
        let mut clip = match self {
            Self::Sweep => sweep(),
            Self::Speech => Synthesiser::new().speak(SENTENCE, &Delivery::caller(Language::ENGLISH, 1)?)?,
        };
        let gain = peak - speech_level::peak(&clip.samples);
        amplify(&mut clip, gain);
        Ok(clip)
    }
}

pub(crate) fn amplify(clip: &mut Clip, gain: Decibels) {
    let factor = gain.amplitude();
    clip.samples.iter_mut().for_each(|sample| *sample *= factor);
}

/// It spends the same time in every octave.
fn sweep() -> Clip {
    let (length, [low, high]) = (RATE.samples_in(SWEEP_LENGTH), SWEEP_HZ);
    let growth = (high / low).ln() / SWEEP_LENGTH.seconds();
    let sample = |n: usize| {
        let fade = (RATE.time_of(n.min(length - n)).0 / FADE.0).min(1.0);
        (fade * (TAU * low * (growth * RATE.time_of(n).seconds()).exp_m1() / growth).sin()) as f32
    };
    Clip::new(RATE, (0..length).map(sample).collect())
}

/// The user's file, or else [`noise`].
pub(crate) fn noise_from(file: Option<&Path>) -> Result<Clip> {
    let Some(path) = file else { return Ok(noise()) };
    Some(Clip::read(path)?).filter(|clip| !clip.is_silent()).ok_or_else(|| Error::bad_file(path, "the noise is silent"))
}

/// Eight seconds at [`NOISE_LEVEL`] that loop without a seam. The spectrum is that of speech, flat from 100 to 500 Hz
/// and falling by 9 dB an octave above, so that a loudspeaker treats it as it treats a caller.
pub(crate) fn noise() -> Clip {
    const SIZE: usize = 1 << 17;
    let mut random = fastrand::Rng::with_seed(0);
    let bins = (0..SIZE / 2).map(|bin| {
        let hertz = bin as f32 * RATE.0 as f32 / SIZE as f32;
        let size = if hertz < 100.0 { 0.0 } else { (500.0 / hertz).powf(1.5).min(1.0) };
        Complex::from_polar(size, random.f32() * TAU as f32)
    });
    let mut clip = Clip::new(RATE, Fourier::new(SIZE).samples(bins));
    let gain = NOISE_LEVEL - Decibels::of_power(mean_power(&clip.samples));
    amplify(&mut clip, gain);
    clip
}
