//! RAVDESS, whose file names hold its labels: modality, channel, emotion, intensity, statement, repetition, actor.

use std::path::Path;

use base::Result;
use format::corpus::{Entry, Origin};
use language::Language;

use super::Found;
use crate::corpus::files;

const EMOTIONS: [&str; 8] = ["neutral", "calm", "happy", "sad", "angry", "fearful", "disgusted", "surprised"];
const STATEMENTS: [&str; 2] = ["Kids are talking by the door.", "Dogs are sitting by the door."];
const SPEECH: usize = 1;

pub(crate) fn find(folder: &Path) -> Result<Vec<Found>> {
    let found = |path: std::path::PathBuf| Some(Found { entry: entry(&path)?, path, cut: None });
    let mut all: Vec<Found> = files::audio_in(folder)?.into_iter().filter_map(found).collect();
    // A common download holds every file twice.
    all.sort_by(|first, second| first.entry.file.cmp(&second.entry.file));
    all.dedup_by(|second, first| {
        first.entry.file == second.entry.file && std::fs::read(&first.path).ok() == std::fs::read(&second.path).ok()
    });
    Ok(all)
}

/// `None` for another kind of name, and for song.
pub(crate) fn entry(path: &Path) -> Option<Entry> {
    let parts = path.file_stem()?.to_str()?.split('-').map(|part| part.parse().ok().filter(|_| part.len() == 2));
    let [_, SPEECH, emotion, intensity @ (1 | 2), statement, _, actor] = parts.collect::<Option<Vec<usize>>>()?[..]
    else {
        return None;
    };
    let (emotion, is_strong) = (*EMOTIONS.get(emotion.checked_sub(1)?)?, intensity == 2);
    let others = [("intensity", if is_strong { "strong" } else { "normal" }), ("sex", ["female", "male"][actor % 2])];
    Some(Entry {
        file: format!("ravdess/{}", path.file_name()?.to_str()?),
        text: (*STATEMENTS.get(statement.checked_sub(1)?)?).into(),
        language: Some(Language::ENGLISH),
        speaker: Some(format!("ravdess-{actor:02}")),
        accent: Some("North American".into()),
        origin: Some(Origin::Human),
        source: Some("RAVDESS (Livingstone and Russo, 2018)".into()),
        licence: Some("CC BY-NC-SA 4.0".into()),
        anger: match emotion {
            "angry" => Some(if is_strong { 5 } else { 4 }),
            "neutral" | "calm" => Some(1),
            _ => None,
        },
        emotion: Some(emotion.into()),
        other: others.map(|(name, value)| (name.into(), value.into())).into(),
        ..Entry::default()
    })
}
