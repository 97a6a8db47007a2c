//! The files in a corpus's folder.

use std::path::{Path, PathBuf};

use base::{Error, Result};

const AUDIO_ENDINGS: [&str; 21] = [
    "wav", "flac", "mp3", "ogg", "oga", "opus", "webm", "m4a", "aac", "aif", "aiff", "caf", "amr", "gsm", "g722",
    "ulaw", "alaw", "sln", "sln16", "pcm", "raw",
];
const SHEET_ENDINGS: [&str; 6] = ["csv", "tsv", "xlsx", "xls", "ods", "jsonl"];

pub(crate) fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub(crate) fn is_audio(path: &Path) -> bool {
    ends_in(path, &AUDIO_ENDINGS)
}

pub(crate) fn is_sheet(path: &Path) -> bool {
    ends_in(path, &SHEET_ENDINGS)
}

/// In order, without hidden files and a spreadsheet's lock files.
pub(crate) fn listed(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| Error::bad_file(folder, cause))?;
    paths.retain(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with(['.', '~']));
    paths.sort();
    Ok(paths)
}

/// In the folder and those within it. A link to a folder is not followed, since it may lead in a circle.
pub(crate) fn audio_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in listed(folder)? {
        if !path.is_dir() {
            found.extend(is_audio(&path).then_some(path));
        } else if !path.is_symlink() {
            found.extend(audio_in(&path)?);
        }
    }
    Ok(found)
}

/// One part of a file's name, from any text.
pub(crate) fn name_part(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if name.is_empty() { "clip".into() } else { name[..name.floor_char_boundary(120)].into() }
}

/// A case's id is any text, and must not choose where files go.
pub(crate) fn name_for_id(id: &str) -> String {
    id.chars().map(|character| if character.is_alphanumeric() { character } else { '-' }).take(60).collect()
}

/// A typed path as it can stand within another folder: whole if it stays inside, and otherwise its last part.
pub(crate) fn inside(typed: &str) -> String {
    let parts: Vec<&str> = typed.split(['/', '\\']).filter(|part| *part != ".").collect();
    let leads_out = |part: &&str| ["", ".."].contains(part) || part.contains(':');
    match parts.last() {
        Some(_) if !parts.iter().any(leads_out) => parts.join("/"),
        Some(last) if !leads_out(last) => (*last).into(),
        _ => name_part(typed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_typed_name_leads_out_of_the_folder() {
        for (typed, kept) in [
            ("./en\\a.wav", "en/a.wav"),
            ("../../a.wav", "a.wav"),
            ("/data/a.wav", "a.wav"),
            ("C:\\a.wav", "a.wav"),
            ("..", "clip"),
        ] {
            assert_eq!(inside(typed), kept);
        }
        assert_eq!(name_part("../说话人 01/."), "说话人-01");
    }
}
