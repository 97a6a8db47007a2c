//! The model cache: which models there are, where they come from, and how they get onto the disk whole.

mod cache;
mod catalogue;
mod checksum;
mod convert;
mod ggml;
mod hub;

use std::path::{Path, PathBuf};

pub use cache::{Cache, cache_folder};
pub use catalogue::{CATALOGUE, Model, find};
pub use ggml::require_processor;

use crate::error::{Error, Result};

/// A catalogue model, fetched first if it is missing: the ggml file of a whisper model, or the folder of any
/// other, in which each file goes by the last part of its name on the hub.
pub fn ensure(name: &str) -> Result<PathBuf> {
    Cache::of_user()?.ensure(find(name)?)
}

/// A sound ggml file for a whisper model given as a catalogue name, a ggml file or a folder of safetensors.
pub fn ensure_whisper(name_or_path: &str) -> Result<PathBuf> {
    let path = Path::new(name_or_path);
    let named = CATALOGUE.iter().filter(|model| model.is_whisper());
    let file = if let Some(model) = named.clone().find(|model| model.name == name_or_path) {
        Cache::of_user()?.ensure(model)?
    } else if path.is_dir() {
        Cache::of_user()?.converted(path)?
    } else if path.exists() {
        path.into()
    } else {
        let names: Vec<&str> = named.map(|model| model.name).collect();
        let names = names.join(", ");
        return Err(Error::input(format!("`{name_or_path}` is neither a file nor a whisper model ({names})")));
    };
    ggml::check(&file)?;
    Ok(file)
}
