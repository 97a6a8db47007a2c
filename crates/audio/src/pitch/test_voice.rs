//! A buzzing vowel whose pitch and level are known exactly, and the lines that it might come over.

use std::f32::consts::{PI, TAU};

use crate::{Clip, Rate, mean_power};

const SAMPLE_RATE: f32 = Rate::ANALYSIS.0 as f32;

/// `pitch` (in hertz) and `amplitude` are functions of the time in seconds.
pub fn vowel(seconds: f32, pitch: impl Fn(f32) -> f32, amplitude: impl Fn(f32) -> f32) -> Clip {
    let resonance = |hertz: f32, centre: f32| 1.0 / (1.0 + ((hertz - centre) / 90.0).powi(2)).sqrt();
    let mut phase = 0.0;
    let samples = (0..(seconds * SAMPLE_RATE) as usize).map(|n| {
        let time = n as f32 / SAMPLE_RATE;
        let fundamental = pitch(time);
        phase = (phase + TAU * fundamental / SAMPLE_RATE) % TAU;
        let harmonics = (1..=(7000.0 / fundamental) as usize).map(|harmonic| {
            let hertz = harmonic as f32 * fundamental;
            let formants = 2.0 * resonance(hertz, 650.0) + resonance(hertz, 1200.0) + 0.5 * resonance(hertz, 2600.0);
            (formants + 60.0 / hertz) * (harmonic as f32 * phase).sin()
        });
        0.04 * amplitude(time) * harmonics.sum::<f32>()
    });
    Clip::new(Rate::ANALYSIS, samples.collect())
}

/// A pitch that swings `swing` semitones each way around `centre`, one and a half times a second.
pub fn melody(centre: f32, swing: f32) -> impl Fn(f32) -> f32 {
    move |time| centre * (swing / 12.0 * (TAU * 1.5 * time).sin()).exp2()
}

/// An amplitude with `per_second` humps a second, each starting from a tenth.
pub fn syllables(per_second: f32) -> impl Fn(f32) -> f32 {
    move |time| 0.1 + 0.9 * (PI * per_second * time).sin().powi(2)
}

pub fn silence(seconds: f32) -> Clip {
    Clip::new(Rate::ANALYSIS, vec![0.0; (seconds * SAMPLE_RATE) as usize])
}

pub fn joined(clips: &[Clip]) -> Clip {
    Clip::new(Rate::ANALYSIS, clips.iter().flat_map(|clip| clip.resampled(Rate::ANALYSIS).samples).collect())
}

/// Without what lies below 300 Hz or above 4 kHz.
pub fn over_phone(clip: &Clip) -> Clip {
    let mut narrow = clip.resampled(Rate(8000));
    let keep = (-TAU * 300.0 / 8000.0).exp();
    for _ in 0..4 {
        let mut low = 0.0;
        for sample in &mut narrow.samples {
            low = keep * low + (1.0 - keep) * *sample;
            *sample -= low;
        }
    }
    narrow.resampled(Rate::ANALYSIS)
}

/// With reflections as strong as the direct sound, which die away by 60 dB in half a second.
pub fn in_room(clip: &Clip) -> Clip {
    const REFLECTIONS: usize = 300;
    let mut random = fastrand::Rng::with_seed(5);
    let length = clip.rate.0 as usize / 2;
    let mut samples = clip.samples.clone();
    for _ in 0..REFLECTIONS {
        let delay = random.usize(length / 100..length).min(samples.len());
        let size = (13.8 / REFLECTIONS as f32).sqrt() * (-6.9 * delay as f32 / length as f32).exp();
        let gain = if random.bool() { size } else { -size };
        samples[delay..].iter_mut().zip(&clip.samples).for_each(|(heard, said)| *heard += gain * said);
    }
    Clip::new(clip.rate, samples)
}

/// With white noise this many decibels below the clip's mean power.
pub fn in_noise(clip: &Clip, decibels: f32) -> Clip {
    let mut random = fastrand::Rng::with_seed(6);
    let size = (12.0 * mean_power(&clip.samples)).sqrt() * 10f32.powf(-decibels / 20.0);
    Clip::new(clip.rate, clip.samples.iter().map(|sample| sample + size * (random.f32() - 0.5)).collect())
}

pub fn scaled(clip: &Clip, gain: f32) -> Clip {
    Clip::new(clip.rate, clip.samples.iter().map(|sample| sample * gain).collect())
}
