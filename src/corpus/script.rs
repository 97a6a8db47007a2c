//! Lines for a speaker or a synthesiser to say.

use std::path::Path;

use base::{Error, Result, checksum, read_file};
use format::corpus::{Entry, Reader};

use crate::corpus::files;

const NAMED_CHARACTERS: usize = 30;

/// From a sheet with a `text` column and any labels, or from a `.txt` file with one line of speech a line.
pub(crate) fn read(path: &Path, usual: &Entry) -> Result<Vec<Entry>> {
    let mut lines = if files::ends_in(path, &["txt"]) {
        let line = |text: &str| Entry { text: text.trim().into(), ..Entry::default() };
        read_file(path)?.lines().map(line).filter(|line| !line.text.is_empty()).collect()
    } else {
        Reader::open(path, "text")?.entries()?
    };
    if lines.is_empty() {
        return Err(Error::bad_file(path, "it holds no line to say"));
    }
    for line in &mut lines {
        line.fill_from(usual);
        line.language = Some(line.language());
    }
    Ok(lines)
}

/// Where a speaker's clip of the line goes. It stays the same when the script is reordered.
pub(crate) fn file_for(line: &Entry, speaker: &str) -> String {
    let name = if line.file.is_empty() {
        let opening: String =
            line.text.to_lowercase().replace(['\'', '’'], "").chars().take(NAMED_CHARACTERS).collect();
        let manner = ["text", "anger", "emotion"].map(|column| line.label(column).unwrap_or_default()).join("\n");
        format!("{}-{}", files::name_part(&opening), &checksum::of_bytes(manner.as_bytes())[..6])
    } else {
        files::inside(&line.file)
    };
    let stem = name.rsplit_once('.').filter(|_| files::is_audio(Path::new(&name))).map_or(&*name, |(stem, _)| stem);
    format!("{}/{stem}.flac", files::name_part(speaker))
}

/// Whether the corpus has the line already. Its file's name may not stand for other words.
pub(crate) fn is_done(line: &Entry, entries: &[Entry]) -> Result<bool> {
    match entries.iter().find(|entry| entry.file == line.file) {
        Some(entry) if entry.text != line.text => Err(Error::input(format!(
            "{} is the clip of {:?}, so {:?} needs another `file`",
            line.file, entry.text, line.text
        ))),
        found => Ok(found.is_some()),
    }
}
