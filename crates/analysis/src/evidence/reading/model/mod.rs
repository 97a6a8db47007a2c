//! Pretrained models turn a text into a vector, which a classifier scores against its examples'.

mod algebra;
mod architecture;
mod cache;
mod classifier;
mod dense;
mod encoder;
pub(super) mod examples;
mod family;
mod input;
mod terms;
mod view;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use audio::simd::dot;
use base::{Error, Result};
use classifier::{Classifier, Example};
use encoder::Encoder;
pub(super) use family::{Family, MANDARIN_CALLERS};
pub(super) use input::Input;
use itertools::Itertools;
use view::View;

/// Bots repeat themselves, so this many texts' scores are kept, and at most twice as many.
const REMEMBERED: usize = 5_000;
/// Bounds the memory that one very long text takes.
const MOST_AT_ONCE: usize = 16;

/// It lacks the labels that have no examples.
pub(crate) type Scores<Label> = BTreeMap<Label, f32>;

/// The multilingual quick model's words and parts of words, with their log-probabilities.
pub(super) fn vocabulary() -> impl Iterator<Item = (&'static str, f32)> {
    let encoder = Family::Multilingual.views().quick[0].encoder();
    encoder.into_iter().flat_map(Encoder::vocabulary).map(|(piece, odds)| (piece.as_str(), *odds as f32))
}

/// How like each of `these` is to each of `those`, from about 0 to 1, by the layer that was trained to tell.
pub(super) fn likeness(family: Family, these: &[&str], those: &[&str]) -> Result<Vec<Vec<f32>>> {
    let (quick, [unrelated, same]) = (family.views().quick, family.views().cosines);
    let inputs: Vec<Input> = these.iter().chain(those).map(|text| Input::of(text)).collect();
    let encode = |batch: &[Input]| quick[0].encode(&Vec::from_iter(batch.iter().map(|input| input.text.as_str())));
    let vectors = inputs.chunks(MOST_AT_ONCE).map(encode).collect::<Result<Vec<_>>>()?.concat();
    let likeness = |first: &Vec<f32>, second: &Vec<f32>| {
        let [first, second] = [first, second].map(|vector| &vector[vector.len() - quick[0].model.width..]);
        let cosine = dot(first, second) / (dot(first, first) * dot(second, second)).sqrt();
        (cosine - unrelated) / (same - unrelated)
    };
    let (these, those) = vectors.split_at(these.len());
    Ok(these.iter().map(|this| those.iter().map(|that| likeness(this, that)).collect()).collect())
}

/// A classifier that is loaded, or learnt, when it is first needed.
pub(super) struct Scorer<Label> {
    examples: Box<dyn Fn() -> Vec<Example<Label>> + Send + Sync>,
    views: &'static [View],
    classifier: OnceLock<Result<Classifier<Label>>>,
    /// The newer and the older.
    remembered: Mutex<[HashMap<Input, Scores<Label>>; 2]>,
    /// What threads wait to have scored. Reading a model's weights takes longer than a short text's arithmetic, so the
    /// thread whose `turn` it is scores them all together.
    waiting: Mutex<Vec<Input>>,
    turn: Mutex<()>,
}

impl<Label: Copy + Ord + Debug + Send + Sync> Scorer<Label> {
    pub(super) fn new(
        views: &'static [View],
        examples: impl Fn() -> Vec<Example<Label>> + Send + Sync + 'static,
    ) -> Self {
        let (classifier, remembered, waiting, turn) = Default::default();
        Self { examples: Box::new(examples), views, classifier, remembered, waiting, turn }
    }

    /// Fetches and learns now if need be, so that no call waits for that.
    pub(super) fn prepare(&self) -> Result<()> {
        if self.classifier.get().is_some() {
            return self.load();
        }
        self.views.iter().flat_map(|view| view.model.models()).try_for_each(|name| models::ensure(name).map(drop))?;
        if Classifier::is_learnt(&(self.examples)(), self.views)? { Ok(()) } else { self.load() }
    }

    pub(super) fn load(&self) -> Result<()> {
        self.classifier().map(drop)
    }

    fn classifier(&self) -> Result<&Classifier<Label>> {
        let load = || {
            self.views.iter().try_for_each(|view| view.encoder().map(drop))?;
            Classifier::of(&(self.examples)(), self.views)
        };
        self.classifier.get_or_init(load).as_ref().map_err(Error::clone)
    }

    pub(super) fn scores(&self, inputs: impl IntoIterator<Item = Input>) -> Result<Vec<Scores<Label>>> {
        let inputs: Vec<Input> = inputs.into_iter().collect();
        let mut known = self.recalled(&inputs);
        let missing = inputs.iter().filter(|input| !known.contains_key(input)).cloned().collect_vec();
        if !missing.is_empty() {
            known.extend(self.score_in_turn(missing)?);
        }
        Ok(inputs.iter().map(|input| known[input].clone()).collect())
    }

    /// Scores these along with whatever other threads wait for, unless one of them has done so meanwhile.
    fn score_in_turn(&self, mut inputs: Vec<Input>) -> Result<HashMap<Input, Scores<Label>>> {
        locked(&self.waiting).extend_from_slice(&inputs);
        let _turn = locked(&self.turn);
        let mut known = self.recalled(&inputs);
        if inputs.iter().all(|input| known.contains_key(input)) {
            return Ok(known);
        }
        inputs.append(&mut locked(&self.waiting));
        known.extend(self.recalled(&inputs));
        let new = inputs.iter().filter(|input| !known.contains_key(input)).unique().collect_vec();
        for batch in new.chunks(MOST_AT_ONCE) {
            let scored = batch.iter().copied().cloned().zip(self.classifier()?.scores(batch)?).collect_vec();
            self.remember(scored.clone());
            known.extend(scored);
        }
        Ok(known)
    }

    fn recalled(&self, inputs: &[Input]) -> HashMap<Input, Scores<Label>> {
        let [newer, older] = &mut *locked(&self.remembered);
        let recall = |input: &Input| {
            newer.extend(older.remove_entry(input));
            Some((input.clone(), newer.get(input)?.clone()))
        };
        inputs.iter().filter_map(recall).collect()
    }

    fn remember(&self, scored: Vec<(Input, Scores<Label>)>) {
        let [newer, older] = &mut *locked(&self.remembered);
        if newer.len() >= REMEMBERED {
            *older = std::mem::take(newer);
        }
        newer.extend(scored);
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
