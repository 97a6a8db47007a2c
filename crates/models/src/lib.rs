//! The model cache: which models there are, where they come from, and how they get onto the disk whole.

mod cache;
mod catalogue;
mod convert;
mod ggml;
mod hub;
mod package;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use base::{Error, Result};
pub use cache::Cache;
pub use catalogue::{CATALOGUE, Model, find};
pub use ggml::require_processor;

/// A catalogue model, fetched first if it is missing: the ggml file of a whisper model, or the folder of any
/// other, in which each file goes by the last part of its name on the hub.
pub fn ensure(name: &str) -> Result<PathBuf> {
    Cache::of_user()?.ensure(find(name)?)
}

pub fn is_cached(name: &str) -> bool {
    find(name).and_then(|model| Ok(Cache::of_user()?.holds(model))).unwrap_or(false)
}

/// For a cached model that does not load. `names` are of all the models whose files were read.
pub fn damaged(names: &[&str], cause: impl Display) -> Error {
    let mut names = names.to_vec();
    names.dedup();
    Error::rig(format!("a cached model is damaged ({cause}); run `voicerig models fetch {}`", names.join(" ")))
}

/// A checked ggml file for a whisper model given as a catalogue name, a ggml file or a folder of safetensors.
pub fn ensure_whisper(name_or_path: &str) -> Result<PathBuf> {
    let path = Path::new(name_or_path);
    check_whisper_name(name_or_path)?;
    if let Some(model) = whispers().find(|model| model.name == name_or_path) {
        let file = Cache::of_user()?.ensure(model)?;
        ggml::check(&file).map_err(|error| damaged(&[&model.name], error))?;
        return Ok(file);
    }
    let file = if path.is_dir() { Cache::of_user()?.converted(path)? } else { path.into() };
    ggml::check(&file)?;
    Ok(file)
}

fn whispers() -> impl Iterator<Item = &'static Model> {
    CATALOGUE.iter().filter(|model| model.is_whisper())
}

pub fn check_whisper_name(name_or_path: &str) -> Result<()> {
    let names: Vec<&str> = whispers().map(|model| model.name.as_str()).collect();
    let refusal = || format!("`{name_or_path}` is neither a file nor a whisper model ({})", names.join(", "));
    (names.contains(&name_or_path) || Path::new(name_or_path).exists())
        .then_some(())
        .ok_or_else(|| Error::input(refusal()))
}
