//! The layers of a model whose means stand for a text.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use base::{Error, Result};

use super::encoder::{Architecture, Encoder, MDEBERTA, MINILM};
use crate::models;

pub(crate) struct View {
    pub(super) model: Architecture,
    layers: &'static [usize],
}

/// MiniLM's last layer alone is trained to blur who did what, and finds a tenth fewer of the Mandarin red lines.
const PARAPHRASE: View = View { model: MINILM, layers: &[8, 10, 12] };
pub(crate) const QUICK: &[View] = &[PARAPHRASE];
/// Five times as slow. DeBERTa's last layers are given over to entailment, and tell red lines apart no better.
pub(crate) const CAREFUL: &[View] = &[PARAPHRASE, View { model: MDEBERTA, layers: &[7, 9] }];
/// For a reply paired with a sentence. Learning from these is right on a tenth more pairs than the model's own verdict.
pub(crate) const ENTAILMENT: &[View] = &[View { model: MDEBERTA, layers: &[9, 11] }];

impl View {
    pub(super) fn name(&self) -> String {
        format!("{}-{}", self.model.name, self.layers[0])
    }

    pub(super) fn width(&self) -> usize {
        self.model.width * self.layers.len()
    }

    /// Loaded when it is first needed.
    pub(super) fn encoder(&'static self) -> Result<&'static Encoder> {
        static LOADED: Mutex<BTreeMap<&str, &Encoder>> = Mutex::new(BTreeMap::new());
        let (mut loaded, name) = (LOADED.lock().unwrap_or_else(PoisonError::into_inner), self.model.name);
        if !loaded.contains_key(name) {
            let damaged = |error| {
                Error::rig(format!("the cached model is damaged ({error}); run `voicerig models fetch {name}`"))
            };
            let encoder = Encoder::load(&self.model, &models::ensure(name)?).map_err(damaged)?;
            loaded.insert(name, Box::leak(Box::new(encoder)));
        }
        Ok(loaded[name])
    }

    pub(super) fn encode(&'static self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        Ok(self.encoder()?.encode(texts, self.layers))
    }
}
