//! How alike two texts are in their words. A sentence's vector blurs the idioms and small words that these keep.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// Longer words are cut to this many letters, so that endings do not matter.
const STEM: usize = 6;

/// A text's runs of one to three words, or Chinese characters.
pub(super) fn terms(text: &str) -> Vec<u64> {
    let kind = |it: &char| (it.is_ascii_alphabetic() || *it == '\'', it.is_ascii_digit());
    let plain = text.nfkc().collect::<String>().to_lowercase().replace('’', "'").replace('您', "你");
    let mut words = vec!["^".to_owned()];
    for (kind, run) in &plain.chars().chunk_by(kind) {
        match kind {
            (true, _) => words.push(run.take(STEM).collect()),
            (_, true) => words.push("0".repeat(run.count().min(4))),
            _ => words.extend(run.filter(|it| !it.is_whitespace() && !",.。".contains(*it)).map(String::from)),
        }
    }
    words.push("$".into());
    let runs = words[1..words.len() - 1].windows(1).chain(words.windows(2)).chain(words.windows(3));
    runs.map(|run| BuildHasherDefault::<DefaultHasher>::new().hash_one(run)).sorted_unstable().dedup().collect()
}

pub(super) struct Index {
    /// Each term with each example that has it, in order.
    places: Vec<(u64, usize)>,
    /// Of each example's TF-IDF vector.
    lengths: Vec<f32>,
}

impl Index {
    pub(super) fn of(examples: &[Vec<u64>]) -> Self {
        let places =
            examples.iter().zip(0..).flat_map(|(terms, example)| terms.iter().map(move |&term| (term, example)));
        let mut index = Self { places: places.sorted_unstable().collect(), lengths: vec![0.0; examples.len()] };
        for having in index.places.chunk_by(|a, b| a.0 == b.0) {
            let weight = squared_weight(having.len(), examples.len());
            having.iter().for_each(|(_, example)| index.lengths[*example] += weight);
        }
        index.lengths.iter_mut().for_each(|length| *length = length.sqrt());
        index
    }

    /// The cosine to each example.
    pub(super) fn likeness(&self, terms: &[u64]) -> impl Iterator<Item = f32> {
        let (mut shared, mut own) = (vec![0.0; self.lengths.len()], 0.0f32);
        for term in terms {
            let from = &self.places[self.places.partition_point(|place| place.0 < *term)..];
            let having = &from[..from.partition_point(|place| place.0 == *term)];
            let weight = squared_weight(having.len(), shared.len());
            having.iter().for_each(|(_, example)| shared[*example] += weight);
            own += weight;
        }
        shared.into_iter().zip(&self.lengths).map(move |(shared, length)| shared / (length * own.sqrt()))
    }
}

fn squared_weight(having: usize, of: usize) -> f32 {
    (((1 + of) as f32 / (1 + having) as f32).ln() + 1.0).powi(2)
}
