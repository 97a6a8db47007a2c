//! The models that the rig knows by name, each file pinned to its contents.

use std::collections::HashMap;
use std::sync::LazyLock;

use base::{Error, Result};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Model {
    pub name: String,
    pub kind: Kind,
    pub purpose: String,
    pub licence: String,
    /// Whether the demo or the default settings may need it.
    pub default: bool,
    /// Whether every verdict on a call in English needs it.
    #[serde(default)]
    pub first: bool,
    pub repository: String,
    pub(crate) revision: String,
    pub files: Vec<HubFile>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Converted to one quantised ggml file.
    Whisper,
    /// Kept as published.
    Files,
    /// Kept as published, by makers who do not use the hub: in this Python package, and in a repository on GitHub.
    Package(String),
}

#[derive(Deserialize)]
pub struct HubFile {
    pub path: String,
    pub bytes: u64,
    pub(crate) sha256: String,
}

impl Model {
    pub(crate) fn is_whisper(&self) -> bool {
        self.kind == Kind::Whisper
    }

    pub fn download_bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

impl HubFile {
    /// What the file is called in the cache.
    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    #[cfg(test)]
    pub(super) fn holding(path: &str, body: &[u8]) -> Self {
        Self { path: path.into(), bytes: body.len() as u64, sha256: base::checksum::of_bytes(body) }
    }
}

pub fn find(name: &str) -> Result<&'static Model> {
    CATALOGUE.iter().find(|model| model.name == name).ok_or_else(|| {
        let names: Vec<&str> = CATALOGUE.iter().map(|model| model.name.as_str()).collect();
        Error::input(format!("there is no model named `{name}`; the models are {}", names.join(", ")))
    })
}

/// Those of `catalogue.toml`, and of each profile's voices.
pub static CATALOGUE: LazyLock<Vec<Model>> = LazyLock::new(|| {
    let of_voices = language::PROFILES.iter().filter_map(|profile| Some(profile.voices.as_ref()?.models));
    let text: String = [include_str!("catalogue.toml")].into_iter().chain(of_voices).collect();
    toml::from_str::<HashMap<String, _>>(&text).expect("the catalogue is valid").remove("model").unwrap_or_default()
});
