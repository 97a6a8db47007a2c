//! A file that is read while it downloads: first what the disk holds, then the rest, which is added to it.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use base::{Error, Result, checksum, innermost};
use sha2::{Digest, Sha256};

use super::RequestError;

/// Reads a file before its sum is known, so what it makes counts only if the download succeeds. Every try at the
/// download calls it anew.
pub(crate) type Consumer<'a> = dyn Fn(&mut dyn Read) -> Result<()> + Sync + 'a;

struct Arriving<'a, Body> {
    file: File,
    path: &'a Path,
    rest: Body,
    hasher: Sha256,
    /// Kept, since the consumer would blame the file's contents.
    failure: Option<RequestError>,
}

/// Appends `rest` to the file at `path`. Gives the whole file's sum, and what `consume` made of it.
pub(super) fn complete(
    mut file: File,
    path: &Path,
    rest: impl Read,
    consume: &Consumer,
) -> Result<(String, Result<()>), RequestError> {
    file.rewind().map_err(|cause| RequestError::Fatal(Error::cannot_write(path, cause)))?;
    let mut arriving = Arriving { file, path, rest, hasher: Sha256::new(), failure: None };
    let mut reader = BufReader::with_capacity(1 << 18, &mut arriving);
    let consumed = consume(&mut reader);
    // An error here is in `failure`.
    let _ = io::copy(&mut reader, &mut io::sink());
    arriving.failure.map_or_else(|| Ok((checksum::hexadecimal(&arriving.hasher.finalize()), consumed)), Err)
}

impl<Body: Read> Arriving<'_, Body> {
    fn next(&mut self, buffer: &mut [u8]) -> Result<usize, RequestError> {
        let disk_failed = |cause| RequestError::Fatal(Error::cannot_write(self.path, cause));
        let mut length = self.file.read(buffer).map_err(disk_failed)?;
        if length == 0 {
            length = self.rest.read(buffer).map_err(|cause| RequestError::Transient(innermost(&cause)))?;
            self.file.write_all(&buffer[..length]).map_err(disk_failed)?;
        }
        self.hasher.update(&buffer[..length]);
        Ok(length)
    }
}

impl<Body: Read> Read for Arriving<'_, Body> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.failure.is_none() {
            match self.next(buffer) {
                Ok(length) => return Ok(length),
                Err(failure) => self.failure = Some(failure),
            }
        }
        Err(io::Error::other("the download broke off"))
    }
}
