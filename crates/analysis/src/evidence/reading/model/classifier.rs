//! Scores a text for each label, by kernel ridge regression on the examples' vectors and terms.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use audio::simd::dot;
use base::{Result, threads};
use itertools::izip;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

use super::algebra::{matrix, on_pool, product, solve};
use super::cache::{self, Cache};
use super::dense::Dense;
use super::encoder::mean;
use super::input::Input;
use super::terms::Index;
use super::view::View;

/// Each stretch of a vector this long has the same weight in its direction.
const PART: usize = 384;
/// What shared terms count for, beside the vectors.
const TERMS: f32 = 0.3;
/// How far a score may stray from an example's label, for the sake of its neighbours.
const RIDGE: f32 = 0.05;

/// With every label that it has.
pub(crate) type Example<Label> = (Input, Vec<Label>);

pub(super) struct Classifier<Label> {
    views: &'static [View],
    labels: Vec<Label>,
    index: Index,
    /// The examples' mean vector.
    centre: Vec<f32>,
    /// What each value is multiplied by, once the centre is taken off.
    scales: Vec<f32>,
    /// From there to each example, of length 1.
    directions: Dense,
    /// For each label, each example's weight.
    weights: Vec<f32>,
}

impl<Label: Copy + Ord + Debug + Sync> Classifier<Label> {
    fn cache_name(examples: &[Example<Label>], views: &[View]) -> String {
        let views: Vec<String> = views.iter().map(View::name).collect();
        base::checksum::name_for(format!("{TERMS} {RIDGE} {views:?} {examples:?}"))
    }

    pub(super) fn is_learnt(examples: &[Example<Label>], views: &[View]) -> Result<bool> {
        Ok(Cache::open()?.has(&Self::cache_name(examples, views)))
    }

    pub(super) fn of(examples: &[Example<Label>], views: &'static [View]) -> Result<Self> {
        let labels: BTreeSet<Label> = examples.iter().flat_map(|(_, labels)| labels.iter().copied()).collect();
        let terms: Vec<Vec<u64>> = examples.iter().map(|(input, _)| input.terms()).collect();
        let (cache, name, index) = (Cache::open()?, Self::cache_name(examples, views), Index::of(&terms));
        let mut numbers = match cache.numbers(&name) {
            Some(numbers) => numbers,
            None => {
                let _lock = cache.lock(&name)?;
                cache.numbers(&name).map(Ok).unwrap_or_else(|| -> Result<_> {
                    let has = |label| examples.iter().map(move |(_, labels)| f32::from(labels.contains(label)));
                    let targets: Vec<f32> = labels.iter().flat_map(has).collect();
                    let vectors = vectors(examples, views, &cache)?;
                    let numbers = on_pool(|| learn(vectors, &terms, &index, &targets))?;
                    cache.keep_numbers(&name, &numbers).map(|()| numbers)
                })?
            }
        };
        let width: usize = views.iter().map(View::width).sum();
        let weights = numbers.split_off(width * (2 + examples.len()));
        let [scales, centre] = [1, 0].map(|place| numbers.split_off(width * (place + examples.len())));
        let directions = Dense::exact(&numbers, vec![0.0; examples.len()]);
        Ok(Self { views, labels: labels.into_iter().collect(), index, centre, scales, directions, weights })
    }

    /// About 1 for a label that an input has, and about 0 for one that it lacks.
    pub(super) fn scores(&self, inputs: &[&Input]) -> Result<Vec<BTreeMap<Label, f32>>> {
        let texts: Vec<&str> = inputs.iter().map(|input| input.text.as_str()).collect();
        let mut rows = vec![Vec::new(); texts.len()];
        for view in self.views {
            rows.iter_mut().zip(view.encode(&texts)?).for_each(|(row, vector)| row.extend(vector));
        }
        let directions: Vec<f32> = rows.iter().flat_map(|row| direction(row, &self.centre, &self.scales)).collect();
        let terms: Vec<Vec<u64>> = inputs.iter().map(|input| input.terms()).collect();
        let scores = on_pool(|| {
            let likeness = kernel(self.directions.apply(&directions), &terms, &self.index);
            let count = likeness.len() / inputs.len();
            product(matrix(&likeness, count), matrix(&self.weights, count).transposed(), 1.0)
        })?;
        Ok(scores
            .chunks(self.labels.len())
            .map(|row| self.labels.iter().copied().zip(row.to_vec()).collect())
            .collect())
    }
}

fn vectors<Label>(examples: &[Example<Label>], views: &'static [View], cache: &Cache) -> Result<Vec<f32>> {
    // With more, the allocator takes fresh pages for every layer.
    const BATCH: usize = 16;
    // Learning can take many minutes, so it is kept after this many, and goes on from there if it is stopped.
    const STEP: usize = 2_048;
    let texts = || examples.iter().map(|(input, _)| input.text.as_str());
    let mut rows = vec![Vec::new(); examples.len()];
    for view in views {
        let _lock = cache.lock(&view.name())?;
        let mut known = cache.vectors(view);
        let new: Vec<&str> = texts().filter(|text| !known.contains_key(&cache::hash(text))).collect();
        for (done, step) in (0..).step_by(STEP).zip(new.chunks(STEP)) {
            if new.len() > BATCH {
                let order = if view.swaps { ", in the other order" } else { "" };
                let (count, name) = (new.len(), view.model.name);
                eprintln!("Learning {count} examples with {name}{order}, once: {}%", 100 * done / count);
            }
            let batches = Vec::from_iter(step.chunks(BATCH));
            for (batch, vectors) in batches.iter().zip(threads::map(&batches, |batch| view.encode(batch))) {
                known.extend(batch.iter().map(|text| cache::hash(text)).zip(vectors?));
            }
            cache.keep_vectors(view, &known)?;
        }
        rows.iter_mut().zip(texts()).for_each(|(row, text)| row.extend(&known[&cache::hash(text)]));
    }
    Ok(rows.concat())
}

/// The directions, the centre, the scales and the weights, one after another. A few of a model's values vary far more
/// than the rest, and would drown them if all were not scaled alike.
fn learn(mut vectors: Vec<f32>, terms: &[Vec<u64>], index: &Index, targets: &[f32]) -> Vec<f32> {
    let width = vectors.len() / terms.len();
    let centre = mean(&vectors, width);
    let squares = vectors.iter().zip(centre.iter().cycle()).map(|(value, centre)| (value - centre).powi(2));
    let scales: Vec<f32> =
        mean(&Vec::from_iter(squares), width).iter().map(|variance| variance.sqrt().recip()).collect();
    vectors.chunks_mut(width).for_each(|vector| vector.copy_from_slice(&direction(vector, &centre, &scales)));
    let cosines = product(matrix(&vectors, width), matrix(&vectors, width).transposed(), 1.0);
    let mut kernel = kernel(cosines, terms, index);
    kernel.iter_mut().step_by(terms.len() + 1).for_each(|diagonal| *diagonal += RIDGE);
    vectors.extend([centre, scales, solve(&kernel, terms.len(), targets)].concat());
    vectors
}

fn direction(vector: &[f32], centre: &[f32], scales: &[f32]) -> Vec<f32> {
    let mut offset: Vec<f32> =
        izip!(vector, centre, scales).map(|(value, centre, scale)| (value - centre) * scale).collect();
    for part in offset.chunks_mut(PART) {
        let length = (dot(part, part) * (vector.len() / PART) as f32).sqrt().max(f32::EPSILON);
        part.iter_mut().for_each(|value| *value /= length);
    }
    offset
}

/// How like each text is to each example, given the cosines of their directions and its terms.
fn kernel(cosines: Vec<f32>, terms: &[Vec<u64>], index: &Index) -> Vec<f32> {
    let mut likeness = cosines;
    likeness.iter_mut().for_each(|cosine| *cosine -= 1.0);
    Exp {}.map_mut(&mut likeness);
    let by_terms = terms.iter().flat_map(|terms| index.likeness(terms));
    likeness.iter_mut().zip(by_terms).for_each(|(likeness, by_terms)| *likeness += TERMS * by_terms);
    likeness
}
