//! Writes a file that is either whole or absent.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use base::{Error, Result};

/// There is no wait for the disk, since all of a report can be made again.
pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
    let draft = path.with_added_extension(format!("{}.partial", std::process::id()));
    let written = File::create(&draft).and_then(|file| {
        let mut file = BufWriter::new(file);
        fill(&mut file)?;
        drop(file.into_inner()?);
        std::fs::rename(&draft, path)
    });
    written.map_err(|cause| {
        let _ = std::fs::remove_file(&draft);
        Error::cannot_write(path, cause)
    })
}
