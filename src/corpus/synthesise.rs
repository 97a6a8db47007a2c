//! Voices a script, or the clips that a manifest lists and its folder lacks.

use std::path::Path;

use analysis::speech::{Delivery, Synthesiser, Voice};
use base::{Error, Result};
use format::corpus::{Corpus, Entry, Origin};

use super::{Observer, save_clip, script};
use crate::corpus::files;

/// Says each line in each of the `voices` of its language, unless it names its own. Gives how many clips are new.
pub(crate) fn script(
    path: &Path,
    corpus: &mut Corpus,
    voices: &[Voice],
    usual: &Entry,
    observer: &Observer,
) -> Result<usize> {
    let (listed, mut planned) = (corpus.entries.len(), corpus.entries.clone());
    for line in script::read(path, usual)? {
        let own = delivery(&line).map_err(|error| error.within(path.display()))?.voice;
        let chosen: Vec<Voice> = voices.iter().copied().filter(|voice| voice.language() == line.language()).collect();
        for voice in if line.voice.is_some() || chosen.is_empty() { vec![own] } else { chosen } {
            let (file, voice) = (script::file_for(&line, &voice.to_string()), Some(voice.to_string()));
            let made = Entry { file, origin: Some(Origin::Synthesised), speaker: voice.clone(), voice, ..line.clone() };
            if !script::is_done(&made, &planned)? {
                planned.push(made);
            }
        }
    }
    let synthesiser = Synthesiser::new();
    for (index, entry) in planned[listed..].iter().enumerate() {
        observer(index, planned.len() - listed, &entry.file);
        speak(entry, corpus, &synthesiser)?;
        corpus.entries.push(entry.clone());
        corpus.save()?;
    }
    Ok(planned.len() - listed)
}

/// Only rows whose origin is synthesised: a lost recording of a person is not made up. Gives how many were made.
pub(crate) fn missing(corpus: &Corpus, observer: &Observer) -> Result<usize> {
    let is_wanted = |entry: &&Entry| entry.origin == Some(Origin::Synthesised) && !corpus.path_of(entry).exists();
    let (wanted, synthesiser) = (corpus.entries.iter().filter(is_wanted).collect::<Vec<_>>(), Synthesiser::new());
    for entry in &wanted {
        delivery(entry)?;
        if files::inside(&entry.file) != entry.file || !files::ends_in(Path::new(&entry.file), &["flac", "wav"]) {
            return Err(Error::input(format!("{}: only a .flac or .wav file within the corpus is made", entry.file)));
        }
    }
    for (index, entry) in wanted.iter().enumerate() {
        observer(index, wanted.len(), &entry.file);
        speak(entry, corpus, &synthesiser)?;
    }
    Ok(wanted.len())
}

fn delivery(line: &Entry) -> Result<Delivery> {
    let usual = Delivery::caller(line.language(), line.anger.unwrap_or(1))?;
    let voice = line.voice.as_deref().map_or(Ok(usual.voice), str::parse)?;
    if voice.language() != line.language() {
        let spoken = voice.language();
        return Err(Error::input(format!("the voice {voice} speaks {spoken}, and cannot say {:?}", line.text)));
    }
    Ok(Delivery { voice, ..usual })
}

fn speak(entry: &Entry, corpus: &Corpus, synthesiser: &Synthesiser) -> Result<()> {
    let (clip, path) = (synthesiser.speak(&entry.text, &delivery(entry)?)?, corpus.path_of(entry));
    if files::ends_in(&path, &["flac"]) {
        return save_clip(&path, &clip);
    }
    super::save_bytes(&path, &clip.wav_bytes())
}
