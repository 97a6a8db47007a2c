//! Fits the weights of [`super::texture`] to speech against chimes, music and noises. `scripts/fit-texture` runs it.

use audio::degrade::{Channel, Degradation, Noise, Room};
use audio::{Clip, Decibels, Millis, Rate, mean_power};
use itertools::Itertools;

use super::frames::{BANDS, BandMeter};
use super::synthetic::{melody, noise, notes, typing};
use super::texture::{Features, TextureMeter, WEIGHTS, features};

/// Each stretch of up to 1.7 s of a sound: dry, by telephone, in a room or in noise, as `seed` chooses.
fn examples(sound: &Clip, seed: u64) -> Vec<Features> {
    let room = (seed % 4 == 2).then_some(Room::Synthetic(Millis(300.0 + 100.0 * (seed % 7) as f64)));
    let (channel, noise) =
        ((seed % 4 == 1).then_some(Channel::Phone), (seed % 4 == 3).then_some((Noise::Pink, Decibels(15.0))));
    let samples = Degradation { room, channel, noise, ..Degradation::default() }.apply(sound, seed).unwrap().samples;
    let (mut bands, mut meter, mask) =
        (BandMeter::default(), TextureMeter::default(), [mean_power(&samples) / 1e4; BANDS]);
    let texture = |window: &[f32]| meter.measure(window, &bands.measure(&window[192..576]), &mask, 0.0);
    let textures = samples.windows(TextureMeter::WINDOW).step_by(320).map(texture).collect_vec();
    let is_loud = |stretch: &&[super::texture::Texture]| stretch.iter().any(|it| it.excess > mean_power(&samples));
    textures.chunks(86).filter(is_loud).filter_map(features).collect()
}

fn odds(weights: &Features, features: &Features) -> f32 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

#[test]
#[ignore = "it fits weights, and tests nothing"]
fn fit() {
    let files = std::env::var("SPEECH").expect("scripts/fit-texture sets SPEECH");
    let (mut random, mut rows) = (fastrand::Rng::with_seed(1), Vec::new());
    for (seed, file) in (0..).zip(files.lines()) {
        let tune = (0..random.usize(1..6)).map(|_| 200.0 * (3.0 * random.f32()).exp2()).collect_vec();
        let other = match random.usize(..6) {
            0 | 1 => notes(&tune, random.usize(80..400), random.usize(1..9)),
            2 | 3 => melody(3400, -24.0, seed),
            4 => typing(3400, -24.0, seed),
            _ => noise(3400, -24.0, seed),
        };
        for (sound, is_speech) in
            [(Clip::read(file.as_ref()).unwrap(), true), (Clip::new(Rate::ANALYSIS, other), false)]
        {
            rows.extend(examples(&sound, seed).into_iter().map(|features| (features, is_speech)));
        }
    }
    let (fitted, held_out) = rows.split_at(rows.len() * 3 / 4);
    // Gradient descent, with each feature's step scaled to its size.
    let steps: Features = std::array::from_fn(|at| 1.0 / fitted.iter().map(|row| row.0[at].powi(2)).sum::<f32>());
    let weights = (0..20_000).fold([0.0; 8], |weights: Features, _| {
        let errors =
            fitted.iter().map(|(row, is_speech)| f32::from(*is_speech) - 1.0 / (1.0 + (-odds(&weights, row)).exp()));
        let errors = errors.collect_vec();
        std::array::from_fn(|at| {
            weights[at] + steps[at] * fitted.iter().zip(&errors).map(|(row, error)| row.0[at] * error).sum::<f32>()
        })
    });
    for (name, weights) in [("shipped", WEIGHTS), ("fitted", weights)] {
        let right = held_out.iter().filter(|(row, is_speech)| (odds(&weights, row) > 0.0) == *is_speech).count();
        println!("{name}: {weights:.2?} is right on {right} of {} held-out stretches", held_out.len());
    }
}
