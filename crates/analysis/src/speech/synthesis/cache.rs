//! Synthesised speech on disk, named by a hash of all that decides how it sounds.

use std::path::PathBuf;

use audio::Clip;
use base::{Error, Result};
use sha2::{Digest, Sha256};

use super::Delivery;

/// Raise this whenever the same text and delivery would sound different.
const REVISION: u32 = 4;

pub struct Entry {
    folder: PathBuf,
    path: PathBuf,
}

impl Entry {
    pub fn of(text: &str, delivery: &Delivery) -> Result<Self> {
        let hash = Sha256::digest(format!("{REVISION} {delivery:?} {text}"));
        let name: String = hash[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        let folder = base::files::cache_folder()?.join("speech");
        Ok(Self { path: folder.join(format!("{name}.wav")), folder })
    }

    /// `None` for a missing or damaged file, which is then made again.
    pub fn read(&self) -> Option<Clip> {
        let promised = hound::WavReader::open(&self.path).ok()?.len() as usize;
        Clip::read(&self.path).ok().filter(|clip| promised > 0 && clip.samples.len() == promised)
    }

    /// Stores the clip, whole or not at all, and gives it back as later reads will find it.
    pub fn write(&self, clip: &Clip) -> Result<Clip> {
        let failed = |cause| Error::cannot_write(&self.path, cause);
        std::fs::create_dir_all(&self.folder).map_err(failed)?;
        let partial =
            tempfile::Builder::new().suffix(".wav").tempfile_in(&self.folder).map_err(failed)?.into_temp_path();
        clip.write(&partial)?;
        let stored = Clip::read(&partial)?;
        partial.persist(&self.path).map_err(|refusal| failed(refusal.error))?;
        Ok(stored)
    }
}
