//! Noise, generated or recorded, at a signal-to-noise ratio on active speech.

use std::f32::consts::TAU;
use std::path::Path;
use std::sync::Arc;

use base::{Error, Result};
use fastrand::Rng;

use super::{RATE, filtered, gaussian, roll_off};
use crate::speech_level::ActiveSpeech;
use crate::{Clip, Decibels, Millis, mean_power};

const SHORTEST_RECORDING: Millis = Millis(500.0);
/// A stretch this far under its recording's mean is a gap in it. Raising that to the SNR would only amplify hiss.
const GAP: Decibels = Decibels(-20.0);
const MOST_TRIES: usize = 50;
/// Sound below this would count in the noise's power, and mask nothing.
const LOWEST_HZ: f32 = 50.0;
const VOICES: usize = 6;

#[derive(Debug, Clone, PartialEq)]
pub enum Noise {
    White,
    Pink,
    /// As in a car.
    Rumble,
    /// Mains buzz.
    Hum,
    /// Steady, with the long-term spectrum of speech.
    SpeechShaped,
    /// Synthetic voices with no words.
    Babble,
    /// Knocks and clinks.
    Clatter,
    /// Each seed takes one of them, from a place of its own.
    Recorded(Arc<[Vec<f32>]>),
}

impl Noise {
    pub const BUILT_IN: [(&str, Self); 7] = [
        ("white", Self::White),
        ("pink", Self::Pink),
        ("rumble", Self::Rumble),
        ("hum", Self::Hum),
        ("speech-shaped", Self::SpeechShaped),
        ("babble", Self::Babble),
        ("clatter", Self::Clatter),
    ];

    /// From at least one file.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let read = |path: &Path| {
            let mut clip = Clip::read(path)?.resampled(RATE);
            let offset = clip.samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / clip.samples.len() as f64;
            clip.samples.iter_mut().for_each(|sample| *sample -= offset as f32);
            if clip.duration() < SHORTEST_RECORDING || Decibels::of_power(mean_power(&clip.samples)).0 < -100.0 {
                return Err(Error::bad_file(path, "a noise needs half a second of sound or more"));
            }
            Ok(clip.samples)
        };
        paths.iter().map(|path| read(path.as_ref())).collect::<Result<_>>().map(Self::Recorded)
    }

    /// Both powers are taken while the speech is active, so a clatter in a pause does not count as masking it.
    pub(super) fn add_to(&self, clip: &mut Clip, snr: Decibels, mut random: Rng) -> Result<()> {
        if clip.is_silent() {
            return Err(Error::input("the clip is silent, so it has no signal-to-noise ratio"));
        }
        let speech = ActiveSpeech::of(clip);
        for _ in 0..MOST_TRIES {
            let (noise, usual_power) = self.stretch(clip.samples.len(), &mut random);
            let level = speech.level_of(&noise);
            if level > Decibels::of_power(usual_power) + GAP {
                let gain = (speech.level - snr - level).amplitude();
                clip.samples.iter_mut().zip(noise).for_each(|(sample, noise)| *sample += gain * noise);
                return Ok(());
            }
        }
        Err(Error::input("the noise is nearly all silence"))
    }

    /// Samples at any level, and the power of all that they were taken from.
    fn stretch(&self, length: usize, random: &mut Rng) -> (Vec<f32>, f32) {
        let mut coloured = |gain: &dyn Fn(f32) -> f32| {
            let white: Vec<f32> = (0..length).map(|_| gaussian(random)).collect();
            filtered(&white, |hertz| gain(hertz.max(1.0)) * roll_off(LOWEST_HZ / hertz.max(1.0), 4))
        };
        let samples = match self {
            Self::White => coloured(&|_| 1.0),
            Self::Pink => coloured(&|hertz| hertz.sqrt().recip()),
            Self::Rumble => coloured(&|hertz| roll_off(hertz / 150.0, 1)),
            Self::SpeechShaped => coloured(&speech_spectrum),
            Self::Hum => hum(length, random),
            Self::Babble => babble(length, random),
            Self::Clatter => clatter(length, random),
            Self::Recorded(recordings) => {
                let whole = &recordings[random.u64(..recordings.len() as u64) as usize];
                // A recording that is long enough is not looped, which would put a click in it.
                let starts = whole.len().checked_sub(length).map_or(whole.len(), |spare| spare + 1);
                let (earlier, later) = whole.split_at(random.u64(..starts as u64) as usize);
                return (later.iter().chain(earlier).cycle().take(length).copied().collect(), mean_power(whole));
            }
        };
        let power = mean_power(&samples);
        (samples, power)
    }
}

/// Level from 100 to 500 Hz, and falling by 9 dB an octave above.
fn speech_spectrum(hertz: f32) -> f32 {
    roll_off(100.0 / hertz, 2) * roll_off(hertz / 500.0, 1).powf(1.5)
}

fn hum(length: usize, random: &mut Rng) -> Vec<f32> {
    const MAINS_HZ: u32 = 50;
    let period = (RATE.0 / MAINS_HZ) as usize;
    let harmonics: Vec<(f32, f32)> = (1..=40).map(|harmonic| (harmonic as f32, TAU * random.f32())).collect();
    let at = |n: usize| {
        let angle = TAU * n as f32 / period as f32;
        harmonics.iter().map(|(harmonic, phase)| (angle * harmonic + phase).sin() / harmonic).sum::<f32>()
    };
    (0..period).map(at).collect::<Vec<_>>().into_iter().cycle().take(length).collect()
}

/// Each voice says syllables of a random vowel, pitch and length.
fn babble(length: usize, random: &mut Rng) -> Vec<f32> {
    let mut sum = vec![0.0; length];
    for _ in 0..VOICES {
        let (usual_pitch, mut start) = (95.0 + 140.0 * random.f32(), 0);
        while start < length {
            let size = RATE.samples_in(Millis(120.0 + 200.0 * random.f64()));
            let (pitch, glide) = (usual_pitch * (0.85 + 0.3 * random.f32()), 0.3 * (random.f32() - 0.5));
            let mut formants = [(300.0, 500.0), (900.0, 1400.0), (2400.0, 700.0)]
                .map(|(lowest, range)| Resonator::new(lowest + range * random.f32(), 110.0));
            let mut phase = random.f32();
            let sample = |n: usize| {
                let progress = n as f32 / size as f32;
                phase = (phase + pitch * (1.0 + glide * progress) / RATE.0 as f32).fract();
                let voiced = formants.iter_mut().fold(phase - 0.5, |input, formant| formant.push(input));
                voiced * (progress * TAU / 2.0).sin()
            };
            let syllable: Vec<f32> = (0..size).map(sample).collect();
            let gain = (0.4 + random.f32()) / mean_power(&syllable).sqrt();
            sum[start..].iter_mut().zip(syllable).for_each(|(sum, sample)| *sum += gain * sample);
            start += size + RATE.samples_in(Millis(200.0 * random.f64().powi(3)));
        }
    }
    sum
}

/// About six ringing knocks a second, over a faint hiss.
fn clatter(length: usize, random: &mut Rng) -> Vec<f32> {
    let mut sum: Vec<f32> = (0..length).map(|_| 0.005 * gaussian(random)).collect();
    let mut start = RATE.samples_in(Millis(150.0 * random.f64()));
    while start < length {
        let (size, ring) = (0.2 + random.f32(), RATE.samples_in(Millis(8.0 + 50.0 * random.f64())));
        let steps = [(); 3].map(|()| TAU * (400.0 + 5000.0 * random.f32()) / RATE.0 as f32);
        for (n, sum) in sum[start..].iter_mut().take(6 * ring).enumerate() {
            let tones: f32 = steps.iter().map(|step| (step * n as f32).sin()).sum();
            let fade = (-(n as f32) / ring as f32).exp();
            *sum += size * fade * (tones / 3.0 + fade.powi(4) * gaussian(random));
        }
        start += RATE.samples_in(Millis(30.0 + 270.0 * random.f64()));
    }
    sum
}

struct Resonator {
    feedback: [f32; 2],
    latest: [f32; 2],
}

impl Resonator {
    fn new(hertz: f32, bandwidth_hz: f32) -> Self {
        let radius = (-TAU / 2.0 * bandwidth_hz / RATE.0 as f32).exp();
        Self { feedback: [2.0 * radius * (TAU * hertz / RATE.0 as f32).cos(), -radius * radius], latest: [0.0; 2] }
    }

    fn push(&mut self, input: f32) -> f32 {
        let output = input + self.feedback[0] * self.latest[0] + self.feedback[1] * self.latest[1];
        self.latest = [output, self.latest[0]];
        output
    }
}
