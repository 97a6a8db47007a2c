//! Streams mono 16-bit audio to a WAV file.

use std::fs::File;
use std::io::{BufWriter, Cursor};
use std::path::{Path, PathBuf};

use base::{Error, Result};

use super::pcm;
use crate::Rate;

pub struct WavWriter {
    path: PathBuf,
    file: hound::WavWriter<BufWriter<File>>,
}

impl WavWriter {
    pub fn create(path: &Path, rate: Rate) -> Result<Self> {
        let file = hound::WavWriter::create(path, spec(rate)).map_err(|cause| Error::cannot_write(path, cause))?;
        Ok(Self { path: path.into(), file })
    }

    pub fn write(&mut self, samples: &[f32]) -> Result<()> {
        let mut block = self.file.get_i16_writer(samples.len() as u32);
        pcm::integers(samples).into_iter().for_each(|sample| block.write_sample(sample));
        block.flush().map_err(|cause| Error::cannot_write(&self.path, cause))
    }

    /// Completes the header and waits until the file is on the disk.
    pub fn finish(self) -> Result<()> {
        self.file.finalize().map_err(|cause| Error::cannot_write(&self.path, cause))?;
        let synced = File::options().write(true).open(&self.path).and_then(|file| file.sync_all());
        synced.map_err(|cause| Error::cannot_write(&self.path, cause))
    }
}

pub(crate) fn encode(samples: &[f32], rate: Rate) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let write = |mut file: hound::WavWriter<_>| {
        samples.iter().try_for_each(|&sample| file.write_sample(pcm::to_i16(sample)))?;
        file.finalize()
    };
    hound::WavWriter::new(&mut bytes, spec(rate)).and_then(write).expect("memory takes any write");
    bytes.into_inner()
}

fn spec(rate: Rate) -> hound::WavSpec {
    hound::WavSpec { channels: 1, sample_rate: rate.0, bits_per_sample: 16, sample_format: hound::SampleFormat::Int }
}
