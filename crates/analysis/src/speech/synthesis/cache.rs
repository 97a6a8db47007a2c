//! Synthesised speech on disk, named by a hash of all that decides how it sounds.

use std::io::Write;
use std::path::PathBuf;

use audio::Clip;
use base::{Error, Result};

use super::Delivery;

/// Raise this whenever the same text and delivery would sound different.
const REVISION: u32 = 4;

pub(crate) struct Entry {
    folder: PathBuf,
    path: PathBuf,
}

impl Entry {
    pub(crate) fn of(text: &str, delivery: &Delivery) -> Result<Self> {
        let name = base::checksum::name_for(format!("{REVISION} {delivery:?} {text}"));
        let folder = base::files::cache_folder()?.join("speech");
        Ok(Self { path: folder.join(format!("{name}.wav")), folder })
    }

    /// `None` for a missing or damaged file, which is then made again.
    pub(crate) fn read(&self) -> Option<Clip> {
        let promised = hound::WavReader::open(&self.path).ok()?.len() as usize;
        Clip::read(&self.path).ok().filter(|clip| promised > 0 && clip.samples.len() == promised)
    }

    /// Stores the clip, whole or not at all, and gives it back as later reads will find it.
    pub(crate) fn write(&self, clip: &Clip) -> Result<Clip> {
        std::fs::create_dir_all(&self.folder).map_err(|cause| Error::cannot_write(&self.path, cause))?;
        base::files::write_derived(&self.path, |file| file.write_all(&clip.wav_bytes()))?;
        Clip::read(&self.path)
    }
}
