//! Seeded test signals at 16 kHz, whose edges are known exactly.

use std::f32::consts::{PI, TAU};

use audio::{Clip, Decibels, Fourier, Millis, Rate, Span, Track, mean_power};
use fastrand::Rng;

const RATE: f32 = 16_000.0;

pub(crate) fn samples_in(milliseconds: usize) -> usize {
    milliseconds * 16
}

pub(crate) fn span(start: usize, end: usize) -> Span {
    Span::new(Millis(start as f64), Millis(end as f64))
}

pub(crate) fn track(samples: &[f32]) -> Track {
    Track::from_clip(&Clip::new(Rate::ANALYSIS, samples.to_vec())).unwrap()
}

pub(crate) fn at_level(samples: &[f32], decibels: f32) -> Vec<f32> {
    let gain = Decibels(decibels).amplitude() / mean_power(samples).sqrt();
    samples.iter().map(|sample| sample * gain).collect()
}

pub(crate) fn noise(milliseconds: usize, decibels: f32, seed: u64) -> Vec<f32> {
    let mut random = Rng::with_seed(seed);
    let samples: Vec<f32> =
        (0..samples_in(milliseconds)).map(|_| random.f32() + random.f32() + random.f32() - 1.5).collect();
    at_level(&samples, decibels)
}

/// Noise with nothing low in it, like an "s" or a breath.
pub(crate) fn hiss(milliseconds: usize, decibels: f32) -> Vec<f32> {
    let white = noise(milliseconds + 1, 0.0, 99);
    let high: Vec<f32> =
        white.windows(3).map(|near| near[0] - 2.0 * near[1] + near[2]).take(samples_in(milliseconds)).collect();
    at_level(&high, decibels)
}

/// Vowels that glide into each other, at five syllables a second. `inflection` of 0 gives a monotone.
pub(crate) fn inflected_voice(milliseconds: usize, decibels: f32, seed: u64, inflection: f32) -> Vec<f32> {
    const FORMANTS: [[f32; 3]; 4] =
        [[730., 1090., 2440.], [300., 2200., 2950.], [570., 840., 2410.], [530., 1840., 2480.]];
    const SYLLABLE: f32 = 0.2;
    let mut random = Rng::with_seed(seed);
    let (pitch, first_vowel, melody) = (100.0 + 120.0 * random.f32(), random.usize(..4), 5.0 + 4.0 * random.f32());
    let (mut phase, mut source, mut resonators) = (0.0, 0.0, [[0f32; 2]; 3]);
    let sample_at = |n: usize| {
        let time = n as f32 / RATE;
        phase = (phase + pitch * (1.0 + inflection * (melody * time + seed as f32).sin()) / RATE) % 1.0;
        let pulse = if phase < 0.6 { (PI * phase / 1.2).sin() * (PI * phase / 0.6).sin() } else { 0.0 };
        let mut sample = pulse - source + 0.004 * (random.f32() - 0.5);
        source = pulse;
        let (syllable, glide) = (first_vowel + (time / SYLLABLE) as usize, (time / SYLLABLE).fract());
        for (formant, [last, before]) in resonators.iter_mut().enumerate() {
            let hertz = FORMANTS[syllable % 4][formant] * (1.0 - glide) + FORMANTS[(syllable + 1) % 4][formant] * glide;
            let (feedback, damping) = (2.0 * 0.98 * (TAU * hertz / RATE).cos(), 0.98 * 0.98);
            sample = (1.0 - feedback + damping) * sample + feedback * *last - damping * *before;
            (*before, *last) = (*last, sample);
        }
        sample * (0.35 + (PI * glide).sin())
    };
    at_level(&(0..samples_in(milliseconds)).map(sample_at).collect::<Vec<f32>>(), decibels)
}

pub(crate) fn voice(milliseconds: usize, decibels: f32, seed: u64) -> Vec<f32> {
    inflected_voice(milliseconds, decibels, seed, 0.2)
}

/// Notes of `milliseconds` each, with this many harmonics.
pub(crate) fn notes(hertz: &[f32], milliseconds: usize, harmonics: usize) -> Vec<f32> {
    let length = samples_in(milliseconds);
    let sample_at = |hertz: f32, n: usize| {
        let time = n as f32 / RATE;
        let partials = (1..=harmonics).map(|harmonic| (TAU * hertz * harmonic as f32 * time).sin() / harmonic as f32);
        partials.sum::<f32>() * (-3.0 * time).exp() * (n.min(length - n) as f32 / 80.0).min(1.0)
    };
    at_level(
        &hertz.iter().flat_map(|&hertz| (0..length).map(move |n| sample_at(hertz, n))).collect::<Vec<f32>>(),
        -24.0,
    )
}

/// A melody with vibrato over a bass, whose notes waver as a voice does.
pub(crate) fn melody(milliseconds: usize, decibels: f32, seed: u64) -> Vec<f32> {
    let (mut random, mut samples) = (Rng::with_seed(seed), Vec::new());
    while samples.len() < samples_in(milliseconds) {
        let hertz = 196.0 * ([0f32, 2., 3., 5., 7., 10., 12.][random.usize(..7)] / 12.0).exp2();
        samples.extend((0..samples_in(random.usize(200..500))).map(|n| {
            let time = n as f32 / RATE;
            let phase = TAU * hertz * time + 0.6 * (TAU * 6.0 * time).sin();
            let note: f32 = (1..=6).map(|harmonic| (phase * harmonic as f32).sin() / harmonic as f32).sum();
            (note + 0.5 * (TAU * 98.0 * time).sin()) * (time / 0.02).min(1.0) * (-2.0 * time).exp()
        }));
    }
    at_level(&samples[..samples_in(milliseconds)], decibels)
}

pub(crate) fn typing(milliseconds: usize, decibels: f32, seed: u64) -> Vec<f32> {
    let (mut random, mut samples) = (Rng::with_seed(seed), Vec::new());
    while samples.len() < samples_in(milliseconds) {
        let key = noise(random.usize(80..220), -6.0 * random.f32(), random.u64(..));
        samples.extend(key.iter().enumerate().map(|(n, sample)| sample * (-(n as f32) / 100.0).exp()));
    }
    at_level(&samples[..samples_in(milliseconds)], decibels)
}

/// So many voices at once, in a room.
pub(crate) fn babble(milliseconds: usize, decibels: f32, talkers: u64) -> Vec<f32> {
    let talk = |crowd: Vec<f32>, talker: u64| {
        let late = 53 * talker as usize;
        mixed(crowd, &[(0, &voice(milliseconds + late, -30.0, 70 + talker)[samples_in(late)..])])
    };
    at_level(&in_room(&(0..talkers).fold(vec![0.0; samples_in(milliseconds)], talk)), decibels)
}

/// `background` with each sound added from its millisecond.
pub(crate) fn mixed(mut background: Vec<f32>, sounds: &[(usize, &[f32])]) -> Vec<f32> {
    for (start, sound) in sounds {
        background[samples_in(*start)..].iter_mut().zip(*sound).for_each(|(sum, sample)| *sum += sample);
    }
    background
}

/// The sound as loud as it was, through a room that rings for half a second.
pub(crate) fn in_room(samples: &[f32]) -> Vec<f32> {
    let tail = noise(500, 0.0, 7).into_iter().enumerate().map(|(n, sample)| sample * (-(n as f32) / 1160.0).exp());
    let mut response = at_level(&tail.collect::<Vec<f32>>(), -42.0);
    response[0] = 0.7;
    let mut fourier = Fourier::new((samples.len() + response.len()).next_power_of_two());
    let (sound, room) = (fourier.spectrum(samples.iter().copied()), fourier.spectrum(response));
    let mut heard = fourier.samples(sound.iter().zip(room).map(|(sound, room)| sound * room));
    heard.truncate(samples.len());
    heard
}

#[track_caller]
pub(crate) fn assert_near(found: Millis, expected: usize, tolerance: usize) {
    assert!((found.0 - expected as f64).abs() <= tolerance as f64, "found {found}, expected {expected} ms");
}
