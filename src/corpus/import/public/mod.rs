//! Public data sets, as they are downloaded. Each has a file, which knows its layout, labels, credit and licence.

pub(super) mod casia;
pub(super) mod common_voice;
pub(super) mod crema_d;
pub(super) mod esd;
pub(super) mod picovoice;
pub(super) mod ravdess;

use std::path::{Path, PathBuf};

use base::{Error, Result};
use format::corpus::{Entry, Origin};
use language::Language;

use super::Found;
use crate::corpus::files;

const LARGEST_TRANSCRIPT_MIB: u64 = 16;
const LFS_POINTER: &str = "version https://git-lfs";

/// What every clip of a set has.
fn credited(source: &str, licence: &str, language: Language) -> Entry {
    Entry {
        language: Some(language),
        origin: Some(Origin::Human),
        source: Some(source.into()),
        licence: Some(licence.into()),
        ..Entry::default()
    }
}

/// For a set that gives an emotion no strength. Other emotions say nothing of anger.
fn anger_of(emotion: &str) -> Option<u8> {
    match emotion {
        "angry" => Some(4),
        "neutral" | "calm" => Some(1),
        _ => None,
    }
}

/// The columns beyond a manifest's own, without those that the set leaves empty.
fn columns<const N: usize>(cells: [(&str, Option<&str>); N]) -> Vec<(String, String)> {
    cells.into_iter().filter_map(|(name, cell)| Some((name.into(), cell?.into()))).collect()
}

fn found(entry: Entry, path: &Path) -> Found {
    Found { entry, path: path.into(), cut: None, is_public: true }
}

/// With whole paths, since the folders above a clip hold labels.
pub(super) fn audio_in(folder: &Path) -> Result<Vec<PathBuf>> {
    files::audio_in(&folder.canonicalize().map_err(|cause| Error::bad_file(folder, cause))?)
}

/// The name of the folder so many levels above a file.
fn folder_name(path: &Path, levels: usize) -> Option<&str> {
    path.ancestors().nth(levels)?.file_name()?.to_str()
}

/// In order of name, and each once: common downloads hold files twice.
pub(super) fn once_each(mut clips: Vec<Result<Found>>) -> Vec<Result<Found>> {
    clips.sort_by_cached_key(|clip| clip.as_ref().ok().map(|clip| clip.entry.file.clone()));
    clips.dedup_by(|second, first| {
        let (Ok(first), Ok(second)) = (first, second) else { return false };
        first.entry.file == second.entry.file && std::fs::read(&first.path).ok() == std::fs::read(&second.path).ok()
    });
    clips
}

/// A repository's zip file, or a clone without git-lfs, has a line of text in place of each clip.
pub(super) fn refuse_pointers(clips: &[Found]) -> Result<()> {
    let is_pointer = |clip: &&Found| base::start_of_file(&clip.path).is_ok_and(|start| start.starts_with(LFS_POINTER));
    let advice = "this is a Git LFS pointer, not audio; install git-lfs, clone the set, and run `git lfs pull` in it";
    clips
        .iter()
        .filter(|clip| clip.is_public)
        .find(is_pointer)
        .map_or(Ok(()), |it| Err(Error::bad_file(&it.path, advice)))
}

/// These sets were typed on Chinese Windows, in whichever encoding the editor chose. Knowing the language settles it.
fn read_transcript(path: &Path, language: Language) -> Result<String> {
    let bytes = base::read_bytes(path, LARGEST_TRANSCRIPT_MIB)?;
    let is_english = language == Language::ENGLISH;
    let encodings = [encoding_rs::UTF_8, encoding_rs::GBK].into_iter();
    let decode = |encoding: &'static encoding_rs::Encoding| {
        // A byte-order mark overrides the encoding.
        let (text, used, is_damaged) = encoding.decode(&bytes);
        // A Western apostrophe and the letter after it are also a character in GBK.
        let is_misread = is_english && used == encoding_rs::GBK && text.contains(language::is_chinese_character);
        (!is_damaged && !is_misread).then(|| text.into_owned())
    };
    let text = encodings.chain(is_english.then_some(encoding_rs::WINDOWS_1252)).find_map(decode);
    text.ok_or_else(|| Error::bad_file(path, "it is not text in UTF-8, UTF-16 or GBK"))
}
