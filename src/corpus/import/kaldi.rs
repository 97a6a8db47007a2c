//! A Kaldi data folder. The commands that `wav.scp` may hold are never run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use audio::{Millis, Span};
use base::{Error, Result, read_file};
use format::corpus::Entry;

use super::{Cut, Found};
use crate::corpus::files;

pub(crate) const RECORDINGS: &str = "wav.scp";

/// One of the folder's files, in which each line is an id and what belongs to it.
struct Listing {
    path: PathBuf,
    /// With each one's line number.
    values: BTreeMap<String, (usize, String)>,
}

impl Listing {
    fn read(path: PathBuf) -> Result<Self> {
        let mut values = BTreeMap::new();
        for (number, line) in (1..).zip(read_file(&path)?.lines().map(str::trim)).filter(|it| !it.1.is_empty()) {
            let (id, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if values.insert(id.into(), (number, value.trim().into())).is_some() {
                return Err(Error::input(format!("{}:{number}: `{id}` is listed twice", path.display())));
            }
        }
        Ok(Self { path, values })
    }

    fn if_present(path: PathBuf) -> Result<Option<Self>> {
        path.exists().then(|| Self::read(path)).transpose()
    }

    fn get(&self, id: &str) -> Result<&str> {
        let value = self.values.get(id).map(|(_, value)| value.as_str());
        value.ok_or_else(|| Error::bad_file(&self.path, format!("it has no line for `{id}`")))
    }

    fn error(&self, id: &str, cause: &str) -> Error {
        Error::input(format!("{}:{}: {cause}", self.path.display(), self.values[id].0))
    }
}

pub(crate) fn find(folder: &Path) -> Result<Vec<Found>> {
    let (recordings, texts) = (Listing::read(folder.join(RECORDINGS))?, Listing::read(folder.join("text"))?);
    let (segments, speakers) =
        (Listing::if_present(folder.join("segments"))?, Listing::if_present(folder.join("utt2spk"))?);
    let sounds = segments.as_ref().unwrap_or(&recordings);
    texts.values.keys().try_for_each(|id| sounds.get(id).map(drop))?;
    let mut found = Vec::new();
    for id in sounds.values.keys() {
        let (recording, cut) = match &segments {
            Some(segments) => {
                segment(segments, id).map(|(recording, span)| (recording, Some(Cut { span, channel: None })))?
            }
            None => (id.as_str(), None),
        };
        let path = located(&recordings, recording, folder)?;
        let ending =
            if cut.is_some() { "flac".into() } else { path.extension().unwrap_or("wav".as_ref()).to_string_lossy() };
        let entry = Entry {
            file: format!("{}.{ending}", files::name_part(id)),
            text: texts.get(id)?.into(),
            speaker: speakers.as_ref().and_then(|speakers| Some(speakers.get(id).ok()?.into())),
            ..Entry::default()
        };
        found.push(Found { entry, path, cut, is_public: false });
    }
    found.sort_by(|first, second| first.path.cmp(&second.path));
    Ok(found)
}

fn segment<'a>(segments: &'a Listing, id: &str) -> Result<(&'a str, Span)> {
    let time = |seconds: &str| seconds.parse().ok().map(|seconds: f64| Millis(1000.0 * seconds));
    let read = |line: &'a str| {
        let [recording, start, end] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        // Kaldi writes -1 for the recording's end.
        let end = time(end).map(|end| if end == Millis(-1000.0) { Millis(f64::MAX) } else { end });
        let span = Span::new(time(start)?, end?);
        (Millis::ZERO <= span.start && span.start < span.end).then_some((recording, span))
    };
    read(segments.get(id)?).ok_or_else(|| segments.error(id, "a segment is `ID RECORDING START END`, in seconds"))
}

/// A recipe's paths count from its own folder, somewhere above the data.
fn located(recordings: &Listing, id: &str, folder: &Path) -> Result<PathBuf> {
    let mut typed = recordings.get(id)?;
    if let Some(command) = typed.strip_suffix('|') {
        let words: Vec<&str> = command.split_whitespace().filter(|word| !word.starts_with('-')).collect();
        // Only these leave the sound as it is.
        let ["flac" | "cat", file] = words[..] else {
            return Err(recordings.error(id, "this is a command, which is not run; name an audio file in its place"));
        };
        typed = file;
    }
    let folder = std::path::absolute(folder).map_err(|cause| Error::bad_file(folder, cause))?;
    let mut places = folder.ancestors().map(|above| above.join(typed)).chain([typed.into()]);
    places.find(|path| path.is_file()).ok_or_else(|| recordings.error(id, &format!("there is no file {typed}")))
}
