//! What is wrong with a corpus.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use analysis::evidence::Transcriber;
use audio::{Clip, Track};
use base::{Result, checksum};
use format::corpus::{Corpus, Entry, Origin, UNCHECKED_TEXT};
use language::{mishearing, redaction};
use serde::Serialize;

use super::Observer;
use super::quality::Quality;
use crate::corpus::files;

const WANTED_LABELS: [&str; 3] = ["speaker", "origin", "licence"];
/// Beyond this share of errors, the text is more likely another clip's than misheard.
const MOST_MISHEARD: f64 = 0.5;

#[derive(Debug, Serialize)]
pub(crate) struct Checked {
    pub(crate) file: String,
    /// The clip cannot be used.
    pub(crate) errors: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

/// One for each row, and then for each audio file that no row names.
pub(crate) fn check(
    corpus: &Corpus,
    mut transcriber: Option<&mut Transcriber>,
    observer: &Observer,
) -> Result<Vec<Checked>> {
    let (mut results, mut paths, mut sounds) = (Vec::new(), HashSet::new(), HashMap::new());
    for (index, entry) in corpus.entries.iter().enumerate() {
        observer(index, corpus.entries.len(), &entry.file);
        let (path, mut found) = (corpus.path_of(entry), of_labels(entry));
        let is_repeat = !paths.insert(path.clone());
        match Clip::read(&path) {
            _ if is_repeat => found.errors.push("it is listed twice".into()),
            Err(_) if !path.exists() && entry.origin == Some(Origin::Synthesised) => {
                found.errors.push("its file is missing; `voicerig corpus synthesise` makes it".into());
            }
            Err(_) if !path.exists() => found.errors.push("its file is missing".into()),
            Err(error) => found.errors.push(error.to_string().replacen(&format!("{}: ", path.display()), "", 1)),
            Ok(clip) if clip.is_silent() => found.errors.push("it is silent".into()),
            Ok(clip) => {
                found.warnings.extend(Quality::of(&clip)?.flaws);
                let same = sounds.insert(checksum::of_bytes(&clip.wav_bytes()), &entry.file);
                found.warnings.extend(same.map(|other| format!("it is the same sound as {other}")));
                if let Some(transcriber) = transcriber.as_deref_mut() {
                    found.warnings.extend(mismatch(entry, &clip, transcriber)?);
                }
            }
        }
        results.push(found);
    }
    let folder = if corpus.folder.as_os_str().is_empty() { Path::new(".") } else { &corpus.folder };
    for path in files::audio_in(folder)?.iter().filter(|path| !path.canonicalize().is_ok_and(|it| paths.contains(&it)))
    {
        let file = path.strip_prefix(folder).unwrap_or(path).display().to_string();
        results.push(Checked { file, errors: Vec::new(), warnings: vec!["the manifest does not list it".into()] });
    }
    Ok(results)
}

fn of_labels(entry: &Entry) -> Checked {
    let is_given = |label: &str| if label == "speaker" { entry.speaker() } else { entry.label(label) }.is_some();
    let lacking: Vec<&str> = WANTED_LABELS.into_iter().filter(|label| !is_given(label)).collect();
    let (written, has_words) =
        (entry.language().for_clause(&entry.text), entry.words().chars().any(char::is_alphanumeric));
    let is_unreviewed = entry.origin == Some(Origin::Human) && entry.label(super::redact::REVIEWER).is_none();
    let private =
        is_unreviewed.then(|| redaction::find(&entry.text, &[]).first().map(|finding| finding.kind)).flatten();
    let warnings = [
        (!lacking.is_empty()).then(|| format!("it has no {}", lacking.join(", "))),
        (has_words && written != entry.language())
            .then(|| format!("its language is {}, and its text {written}", entry.language())),
        entry
            .label(UNCHECKED_TEXT)
            .map(|_| format!("its text is a recogniser's; correct it, and empty `{UNCHECKED_TEXT}`")),
        private.map(|kind| format!("its text may hold a private detail ({kind}); see `voicerig corpus redact`")),
    ];
    Checked {
        file: entry.file.clone(),
        errors: entry.text.is_empty().then(|| "it has no text".into()).into_iter().collect(),
        warnings: warnings.into_iter().flatten().collect(),
    }
}

fn mismatch(entry: &Entry, clip: &Clip, transcriber: &mut Transcriber) -> Result<Option<String>> {
    let heard = transcriber.transcribe_all(&Track::from_clip(clip)?, Some(entry.language()))?.text;
    let rate = mishearing::compare(&entry.words(), &heard, entry.language(), &[]).rate();
    Ok(rate.filter(|&rate| rate > MOST_MISHEARD).map(|_| format!("its text may be wrong: whisper hears {heard:?}")))
}
