//! The layers of a model whose means stand for a text.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use base::{Error, Result};

use super::algebra::on_pool;
use super::architecture::Architecture;
use super::encoder::{Encoder, PAIRING};

pub(crate) struct View {
    pub(super) model: Architecture,
    pub(super) layers: &'static [usize],
    /// Whether a pair's second text is put first.
    pub(super) swaps: bool,
}

impl View {
    pub(super) const fn of(model: Architecture, layers: &'static [usize]) -> Self {
        Self { model, layers, swaps: false }
    }

    pub(super) fn name(&self) -> String {
        format!("{}-{}{}", self.model.name, self.layers[0], if self.swaps { "-swapped" } else { "" })
    }

    pub(super) fn width(&self) -> usize {
        self.model.width * self.layers.len()
    }

    /// Loaded when it is first needed.
    pub(super) fn encoder(&'static self) -> Result<&'static Encoder> {
        type Loaded = &'static OnceLock<Result<Encoder>>;
        static LOADED: Mutex<BTreeMap<&str, Loaded>> = Mutex::new(BTreeMap::new());
        let load = || {
            let [weights, tokens] = self.model.models().map(models::ensure);
            Encoder::load(&self.model, &weights?, &tokens?)
                .map_err(|cause| models::damaged(&self.model.models(), cause))
        };
        let loaded: Loaded = LOADED
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(self.model.name)
            .or_insert_with(|| Box::leak(Box::default()));
        loaded.get_or_init(load).as_ref().map_err(Error::clone)
    }

    pub(super) fn encode(&'static self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let encoder = self.encoder()?;
        let ordered = |text: &&str| match text.split_once(PAIRING).filter(|_| self.swaps) {
            Some((first, second)) => format!("{second}{PAIRING}{first}"),
            None => (*text).into(),
        };
        let texts: Vec<String> = texts.iter().map(ordered).collect();
        on_pool(|| encoder.encode(&texts, self.layers))
    }
}
