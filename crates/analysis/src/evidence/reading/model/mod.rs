//! Finds paraphrases: a small multilingual model turns a clause into a vector, which is scored against the examples'.

mod algebra;
mod cache;
mod classifier;
mod encoder;
mod examples;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use base::{Error, Result};
use classifier::Classifier;
pub(crate) use classifier::Scores;
use encoder::Encoder;
pub(crate) use examples::{Speaker, mandarin_examples};
use format::case::Policy;
use regex::Regex;
use rten::ThreadPool;

use crate::models;

/// In the catalogue.
pub const MODEL: &str = "minilm";
/// Bots repeat themselves, so this many clauses' scores are kept, and at most twice as many.
const REMEMBERED: usize = 10_000;
/// Bounds the memory that one very long text takes.
const MOST_AT_ONCE: usize = 16;

struct Model {
    encoder: Encoder,
    threads: ThreadPool,
}

impl Model {
    fn shared() -> Result<Arc<Self>> {
        static LOADED: Mutex<Option<Arc<Model>>> = Mutex::new(None);
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = &*loaded {
            return Ok(model.clone());
        }
        let damaged =
            |error| Error::rig(format!("the cached model is damaged ({error}); run `voicerig models fetch {MODEL}`"));
        let encoder = Encoder::load(&models::ensure(MODEL)?).map_err(damaged)?;
        Ok(loaded
            .insert(Arc::new(Self { encoder, threads: ThreadPool::with_num_threads(base::threads::count()?) }))
            .clone())
    }
}

/// Scores what one speaker says.
pub(crate) struct Scorer {
    model: Arc<Model>,
    classifier: Classifier,
    /// The newer and the older.
    remembered: Mutex<[HashMap<String, Scores>; 2]>,
}

impl Scorer {
    pub(crate) fn open(speaker: Speaker, policy: &Policy) -> Result<Self> {
        let model = Model::shared()?;
        let classifier = model.threads.run(|| Classifier::of(&examples::of(speaker, policy), &model))?;
        Ok(Self { model, classifier, remembered: Mutex::default() })
    }

    /// The model's words and parts of words, with their log-probabilities.
    pub(crate) fn vocabulary(&self) -> impl Iterator<Item = (&str, f32)> {
        self.model.encoder.vocabulary().iter().map(|(piece, odds)| (piece.as_str(), *odds as f32))
    }

    /// The cosine between two texts' vectors, by the last layer, which is the one that was trained on paraphrases.
    pub(crate) fn likeness(&self, first: &str, second: &str) -> f32 {
        let vectors = self.model.threads.run(|| self.model.encoder.encode(&[&as_encoded(first), &as_encoded(second)]));
        let [first, second] = [0, 1].map(|index| &vectors[index][encoder::SENTENCE_WIDTH - encoder::WIDTH..]);
        algebra::dot(first, second) / (algebra::dot(first, first) * algebra::dot(second, second)).sqrt()
    }

    pub(crate) fn scores(&self, texts: &[&str]) -> Vec<Scores> {
        let texts: Vec<String> = texts.iter().map(|text| as_encoded(text)).collect();
        let remembered = || self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        let recall = |text: &String| remembered().iter().find_map(|scores| scores.get(text)).cloned();
        let known: Vec<Option<Scores>> = texts.iter().map(recall).collect();
        let new: Vec<&str> =
            texts.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(text, _)| text.as_str()).collect();
        let score = |batch: &[&str]| -> Vec<Scores> {
            self.model.encoder.encode(batch).iter().map(|vector| self.classifier.scores(vector)).collect()
        };
        let mut found = new.chunks(MOST_AT_ONCE).flat_map(|batch| self.model.threads.run(|| score(batch)));
        let scores: Vec<Scores> =
            known.into_iter().map(|known| known.or_else(|| found.next()).unwrap_or_default()).collect();
        let [newer, older] = &mut *remembered();
        if newer.len() >= REMEMBERED {
            *older = std::mem::take(newer);
        }
        newer.extend(texts.iter().cloned().zip(scores.iter().cloned()));
        scores
    }
}

/// Without a full stop, which a clause may or may not have, and with one number for any long one, so that a reply which
/// differs only in an order number is remembered.
fn as_encoded(text: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]{4,}").expect("the pattern is valid"));
    let text = &text[..text.floor_char_boundary(1000)];
    NUMBER.replace_all(language::simplified(text).trim().trim_end_matches(['.', '。']), "1234").into()
}
