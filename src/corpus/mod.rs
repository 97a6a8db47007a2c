//! Makes and looks after a corpus: imports, records, synthesises, checks and redacts its clips.

pub(crate) mod check;
pub(crate) mod coverage;
pub(crate) mod files;
pub(crate) mod import;
pub(crate) mod labellers;
pub(crate) mod quality;
pub(crate) mod record;
pub(crate) mod redact;
mod script;
pub(crate) mod selection;
pub(crate) mod synthesise;

use std::path::Path;

use audio::{Clip, flac};
use base::files::write_whole;
use base::{Error, Result};

/// Told what is being worked on: how many are done, of how many, and its name.
pub(crate) type Observer<'a> = dyn Fn(usize, usize, &str) + 'a;

fn save_clip(path: &Path, clip: &Clip) -> Result<()> {
    save_bytes(path, &flac::encode(clip)?)
}

/// A file that is there already must hold the same bytes.
fn save_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    match std::fs::read(path) {
        Ok(present) if present == bytes => Ok(()),
        Ok(_) => Err(taken(path)),
        Err(_) => {
            let folder = path.parent().unwrap_or(path);
            std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
            write_whole(path, bytes)
        }
    }
}

fn taken(path: &Path) -> Error {
    Error::bad_file(path, "another file has this name, and is left as it is")
}
