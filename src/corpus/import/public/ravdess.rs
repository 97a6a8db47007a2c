//! RAVDESS, whose file names hold its labels: modality, channel, emotion, intensity, statement, repetition, actor.

use std::path::{Path, PathBuf};

use base::Result;
use format::corpus::Entry;
use language::Language;

use super::{Found, anger_of, columns, credited, found};

const EMOTIONS: [&str; 8] = ["neutral", "calm", "happy", "sad", "angry", "fearful", "disgusted", "surprised"];
const STATEMENTS: [&str; 2] = ["Kids are talking by the door.", "Dogs are sitting by the door."];
const SPEECH: usize = 1;

pub(crate) fn holds(path: &Path) -> bool {
    entry(path).is_some()
}

pub(crate) fn find(audio: &[PathBuf]) -> Vec<Result<Found>> {
    audio.iter().filter_map(|path| Some(Ok(found(entry(path)?, path)))).collect()
}

/// `None` for another kind of name, and for song.
fn entry(path: &Path) -> Option<Entry> {
    let parts = path.file_stem()?.to_str()?.split('-').map(|part| part.parse().ok().filter(|_| part.len() == 2));
    let [_, SPEECH, emotion, intensity @ (1 | 2), statement, _, actor] = parts.collect::<Option<Vec<usize>>>()?[..]
    else {
        return None;
    };
    let (emotion, is_strong) = (*EMOTIONS.get(emotion.checked_sub(1)?)?, intensity == 2);
    let (intensity, sex) = (if is_strong { "strong" } else { "normal" }, ["female", "male"][actor % 2]);
    Some(Entry {
        file: format!("ravdess/{}", path.file_name()?.to_str()?),
        text: (*STATEMENTS.get(statement.checked_sub(1)?)?).into(),
        speaker: Some(format!("ravdess-{actor:02}")),
        accent: Some("North American".into()),
        anger: if emotion == "angry" && is_strong { Some(5) } else { anger_of(emotion) },
        emotion: Some(emotion.into()),
        other: columns([("intensity", Some(intensity)), ("sex", Some(sex))]),
        ..credited("RAVDESS (Livingstone and Russo, 2018)", "CC BY-NC-SA 4.0", Language::ENGLISH)
    })
}
