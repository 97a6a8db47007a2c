//! Scores a sentence's vector for each sign, by kernel ridge regression on the examples.

use std::collections::{BTreeMap, BTreeSet};

use base::Result;
use format::case::Sign;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

use super::algebra::{dot, matrix, product, solve};
use super::cache::{self, Cache};
use super::encoder::{SENTENCE_WIDTH, WIDTH, mean};
use super::examples::Example;
use super::{Model, as_encoded};

/// How quickly an example's say falls off with its distance.
const SHARPNESS: f32 = 1.0;
/// How far a score may stray from an example's label, for the sake of its neighbours.
const RIDGE: f32 = 0.05;

/// About 1 for a sign that is shown, and about 0 for one that is not. It lacks the signs that have no examples.
pub(crate) type Scores = BTreeMap<Sign, f32>;

pub(crate) struct Classifier {
    signs: Vec<Sign>,
    /// The examples' mean vector.
    centre: Vec<f32>,
    /// From there to each example, of length 1.
    directions: Vec<f32>,
    /// For each sign, each example's weight.
    weights: Vec<f32>,
}

impl Classifier {
    pub(crate) fn of(examples: &[Example], model: &Model) -> Result<Self> {
        let signs: BTreeSet<Sign> = examples.iter().flat_map(|example| example.signs.iter().copied()).collect();
        let name = base::checksum::name_for(format!("{SHARPNESS} {RIDGE} {signs:?} {examples:?}"));
        let cache = Cache::open()?;
        let mut numbers = match cache.numbers(&name) {
            Some(numbers) => numbers,
            None => {
                let _lock = cache.lock()?;
                cache.numbers(&name).map(Ok).unwrap_or_else(|| -> Result<_> {
                    let numbers = learn(examples, &signs, &vectors(examples, model, &cache)?);
                    cache.keep_numbers(&name, &numbers).map(|()| numbers)
                })?
            }
        };
        let weights = numbers.split_off(SENTENCE_WIDTH * (1 + examples.len()));
        let directions = numbers.split_off(SENTENCE_WIDTH);
        Ok(Self { signs: signs.into_iter().collect(), centre: numbers, directions, weights })
    }

    pub(crate) fn scores(&self, vector: &[f32]) -> Scores {
        let likeness = likeness(&direction(vector, &self.centre), &self.directions);
        let count = likeness.len();
        let scores = product(matrix(&likeness, count), matrix(&self.weights, count).transposed(), 1.0);
        self.signs.iter().copied().zip(scores).collect()
    }
}

fn vectors(examples: &[Example], model: &Model, cache: &Cache) -> Result<Vec<f32>> {
    const BATCH: usize = 32;
    let texts: Vec<String> = examples.iter().map(|example| as_encoded(example.text)).collect();
    let mut known = cache.vectors();
    let new: Vec<&str> =
        texts.iter().map(String::as_str).filter(|text| !known.contains_key(&cache::hash(text))).collect();
    if new.len() > BATCH {
        eprintln!("Learning {} example sentences, once", new.len());
    }
    for batch in new.chunks(BATCH) {
        known.extend(batch.iter().map(|text| cache::hash(text)).zip(model.encoder.encode(batch)));
    }
    cache.keep_vectors(&known)?;
    Ok(texts.iter().map(|text| &known[&cache::hash(text)][..]).collect::<Vec<_>>().concat())
}

/// The centre, the directions and the weights, one after another.
fn learn(examples: &[Example], signs: &BTreeSet<Sign>, vectors: &[f32]) -> Vec<f32> {
    let centre = mean(vectors, SENTENCE_WIDTH);
    let directions: Vec<f32> = vectors.chunks(SENTENCE_WIDTH).flat_map(|vector| direction(vector, &centre)).collect();
    let mut kernel = likeness(&directions, &directions);
    kernel.iter_mut().step_by(examples.len() + 1).for_each(|diagonal| *diagonal += RIDGE);
    let labels = |sign| examples.iter().map(move |example| f32::from(example.signs.contains(sign)));
    let weights = solve(&kernel, examples.len(), &signs.iter().flat_map(labels).collect::<Vec<_>>());
    [centre, directions, weights].concat()
}

/// Each layer has the same say in it.
fn direction(vector: &[f32], centre: &[f32]) -> Vec<f32> {
    let mut offset: Vec<f32> = vector.iter().zip(centre).map(|(value, centre)| value - centre).collect();
    for layer in offset.chunks_mut(WIDTH) {
        let length = (dot(layer, layer) * (SENTENCE_WIDTH / WIDTH) as f32).sqrt().max(f32::EPSILON);
        layer.iter_mut().for_each(|value| *value /= length);
    }
    offset
}

/// Of each of `these` to each of `those`: 1 for the same direction, and little for the opposite.
fn likeness(these: &[f32], those: &[f32]) -> Vec<f32> {
    let mut cosines = product(matrix(these, SENTENCE_WIDTH), matrix(those, SENTENCE_WIDTH).transposed(), SHARPNESS);
    cosines.iter_mut().for_each(|cosine| *cosine -= SHARPNESS);
    Exp {}.map_mut(&mut cosines);
    cosines
}
