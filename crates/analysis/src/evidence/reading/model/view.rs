//! The layers of a model whose means stand for a text.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use base::{Error, Result};

use super::encoder::{Architecture, Encoder};

pub(crate) struct View {
    pub(super) model: Architecture,
    pub(super) layers: &'static [usize],
}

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
