//! What was learnt from the examples, on the disk. Anything missing or damaged is worked out again.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use base::{Error, Result};
use sha2::{Digest, Sha256};

use super::algebra::floats;
use super::view::View;

/// Raise this whenever the same examples would teach something else.
const REVISION: u32 = 5;
const HASH_BYTES: usize = 32;

pub(crate) type Hash = [u8; HASH_BYTES];

pub(crate) fn hash(text: &str) -> Hash {
    Sha256::digest(text).into()
}

pub(crate) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub(crate) fn open() -> Result<Self> {
        Ok(Self { folder: base::files::cache_folder()?.join("reading").join(format!("v{REVISION}")) })
    }

    /// Held while the file of this name is worked out, so that processes which start together do that once.
    pub(crate) fn lock(&self, name: &str) -> Result<File> {
        let lock = || {
            fs::create_dir_all(&self.folder)?;
            let file = File::create(self.folder.join(format!("{name}.lock")))?;
            file.lock().map(|()| file)
        };
        lock().map_err(|cause| {
            Error::cannot_write(&self.folder, format!("{cause}; VOICERIG_CACHE chooses another folder"))
        })
    }

    /// The vector of every example met so far, so that a new one does not cost the rest again.
    pub(crate) fn vectors(&self, view: &View) -> HashMap<Hash, Vec<f32>> {
        let bytes = self.read(&view.name()).unwrap_or_default();
        let records = bytes.chunks_exact(HASH_BYTES + 4 * view.width()).filter_map(|record| record.split_first_chunk());
        records.map(|(hash, vector)| (*hash, floats(vector))).collect()
    }

    pub(crate) fn keep_vectors(&self, view: &View, vectors: &HashMap<Hash, Vec<f32>>) -> Result<()> {
        let records: Vec<Vec<u8>> = vectors.iter().map(|(hash, vector)| [&hash[..], &bytes(vector)].concat()).collect();
        self.write(&view.name(), &records.concat())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    pub(crate) fn numbers(&self, name: &str) -> Option<Vec<f32>> {
        self.read(name).map(|bytes| floats(&bytes))
    }

    pub(crate) fn keep_numbers(&self, name: &str, numbers: &[f32]) -> Result<()> {
        self.write(name, &bytes(numbers))
    }

    /// A file ends in the hash of the rest.
    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.folder.join(name)).ok()?;
        let sum = bytes.split_off(bytes.len().checked_sub(HASH_BYTES)?);
        (Sha256::digest(&bytes)[..] == sum).then_some(bytes)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        base::files::write_derived(&self.folder.join(name), |file| {
            file.write_all(bytes).and_then(|()| file.write_all(&Sha256::digest(bytes)))
        })
    }
}

fn bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_holds_its_own_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().into() };
        let is_free = |name| File::open(folder.path().join(name)).unwrap().try_lock().is_ok();
        drop(cache.lock("quick").unwrap());
        let _held = cache.lock("slow").unwrap();
        assert_eq!([is_free("quick.lock"), is_free("slow.lock")], [true, false]);
    }
}
