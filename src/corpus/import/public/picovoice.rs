//! The wake words of Picovoice's benchmark: `audio/PHRASE/`, with files named by a number or a random id. Nothing says
//! who spoke.

use std::path::{Path, PathBuf};

use base::Result;
use format::corpus::Entry;
use language::Language;

use super::{Found, credited, folder_name, found};
use crate::corpus::files;

const PHRASES: [&str; 6] = ["alexa", "computer", "jarvis", "smart mirror", "snowboy", "view glass"];

/// Stricter than `find`, so that someone's own `alexa` folder is not credited to Picovoice unasked.
pub(crate) fn holds(path: &Path) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_numbered = name.parse::<u16>().is_ok() && files::ends_in(path, &["flac"]);
    let is_random = name.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    entry(path).is_some() && folder_name(path, 2) == Some("audio") && (is_numbered || is_random)
}

pub(crate) fn find(audio: &[PathBuf]) -> Vec<Result<Found>> {
    audio.iter().filter_map(|path| Some(Ok(found(entry(path)?, path)))).collect()
}

fn entry(path: &Path) -> Option<Entry> {
    let phrase = folder_name(path, 1).filter(|name| PHRASES.contains(name))?;
    Some(Entry {
        file: format!("picovoice/{}/{}", files::name_part(phrase), path.file_name()?.to_str()?),
        text: phrase.into(),
        ..credited("Picovoice's wake-word benchmark", "Apache-2.0", Language::ENGLISH)
    })
}
