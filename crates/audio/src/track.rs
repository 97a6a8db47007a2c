//! Mono audio of any length at [`Rate::ANALYSIS`], read at random in bounded memory.

use std::io;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use base::{Error, Result};
use tempfile::SpooledTempFile;

use super::{Clip, Decoder, Resampler};
use crate::{Millis, Rate, Span};

/// About four minutes; a longer track moves to a temporary file.
const BYTES_IN_MEMORY: usize = 16 << 20;
const SAMPLE_BYTES: usize = size_of::<f32>();

pub struct Track {
    store: Mutex<SpooledTempFile>,
    stored: usize,
    /// Silence before the stored samples, or if negative, how many of them are left out.
    lead: isize,
}

impl Track {
    /// One track for each channel of a file.
    pub fn read_channels(path: &Path) -> Result<Vec<Self>> {
        let mut decoder = Decoder::open(path)?;
        let mut writers: Vec<TrackWriter> = (0..decoder.channels()).map(|_| TrackWriter::new(decoder.rate())).collect();
        while let Some(block) = decoder.next_block()? {
            writers.iter_mut().zip(&block).try_for_each(|(writer, samples)| writer.push(samples))?;
        }
        writers.into_iter().map(TrackWriter::finish).collect()
    }

    /// A file with its channels averaged.
    pub fn read_mono(path: &Path) -> Result<Self> {
        let mut decoder = Decoder::open(path)?;
        let mut writer = TrackWriter::new(decoder.rate());
        while let Some(block) = decoder.next_mono()? {
            writer.push(&block)?;
        }
        writer.finish()
    }

    pub fn from_clip(clip: &Clip) -> Result<Self> {
        let mut writer = TrackWriter::new(clip.rate);
        writer.push(&clip.samples)?;
        writer.finish()
    }

    /// The same audio starting later, or for a negative time, with its start cut off.
    pub fn delayed(mut self, by: Millis) -> Self {
        self.lead += Rate::ANALYSIS.samples_in(by.abs()) as isize * by.0.signum() as isize;
        self
    }

    /// Whether both hold the very same samples.
    pub fn is_copy_of(&self, other: &Self) -> Result<bool> {
        const BLOCK: usize = 1 << 16;
        for start in (0..self.sample_count().max(other.sample_count())).step_by(BLOCK) {
            if self.samples(start..start + BLOCK)? != other.samples(start..start + BLOCK)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn sample_count(&self) -> usize {
        self.stored.saturating_add_signed(self.lead)
    }

    pub fn duration(&self) -> Millis {
        Rate::ANALYSIS.time_of(self.sample_count())
    }

    /// Exactly `range.len()` samples, with silence where the track has none.
    pub fn samples(&self, range: Range<usize>) -> Result<Vec<f32>> {
        let mut samples = vec![0.0; range.len()];
        let stored_index = |index: usize| index.saturating_add_signed(-self.lead).min(self.stored);
        let (first, end) = (stored_index(range.start), stored_index(range.end));
        if first < end {
            let offset = first.saturating_add_signed(self.lead) - range.start;
            let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
            store.seek(SeekFrom::Start((first * SAMPLE_BYTES) as u64)).map_err(scratch_failed)?;
            store
                .read_exact(bytemuck::cast_slice_mut(&mut samples[offset..][..end - first]))
                .map_err(scratch_failed)?;
        }
        Ok(samples)
    }

    /// Hands the span over ten seconds at a time, to bound memory.
    pub fn read_span(&self, span: Span, mut take: impl FnMut(&[f32]) -> Result<()>) -> Result<()> {
        const PIECE: usize = 10 * Rate::ANALYSIS.0 as usize;
        let range = Rate::ANALYSIS.range_of(span);
        range.clone().step_by(PIECE).try_for_each(|start| take(&self.samples(start..range.end.min(start + PIECE))?))
    }

    pub fn clip(&self, span: Span) -> Result<Clip> {
        Ok(Clip::new(Rate::ANALYSIS, self.samples(Rate::ANALYSIS.range_of(span))?))
    }
}

/// Builds a [`Track`] from samples at any rate.
pub struct TrackWriter {
    resampler: Resampler,
    store: SpooledTempFile,
    stored: usize,
}

impl TrackWriter {
    pub fn new(rate: Rate) -> Self {
        let resampler = Resampler::new(rate, Rate::ANALYSIS);
        Self { resampler, store: SpooledTempFile::new(BYTES_IN_MEMORY), stored: 0 }
    }

    pub fn push(&mut self, samples: &[f32]) -> Result<()> {
        self.stored += append(&mut self.store, &self.resampler.push(samples))?;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Track> {
        let stored = self.stored + append(&mut self.store, &self.resampler.finish())?;
        Ok(Track { store: Mutex::new(self.store), stored, lead: 0 })
    }
}

fn append(store: &mut SpooledTempFile, samples: &[f32]) -> Result<usize> {
    store.write_all(bytemuck::cast_slice(samples)).map_err(scratch_failed)?;
    Ok(samples.len())
}

fn scratch_failed(cause: io::Error) -> Error {
    Error::rig(format!("cannot keep audio in {}: {cause}", std::env::temp_dir().display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_of_a_shifted_track_reads_as_the_shifted_samples() {
        let mut random = fastrand::Rng::with_seed(3);
        let clip = Clip::new(Rate::ANALYSIS, (1..=100).map(|n| n as f32).collect());
        for _ in 0..500 {
            let shift = random.isize(-150..150);
            let track = Track::from_clip(&clip).unwrap().delayed(Millis(shift as f64 / 16.0));
            let start = random.usize(..260);
            let range = start..start + random.usize(..260);
            let sample_at = |n: usize| clip.samples.get(n.checked_add_signed(-shift)?).copied();
            let expected: Vec<f32> = range.clone().map(|n| sample_at(n).unwrap_or(0.0)).collect();
            assert_eq!(track.samples(range).unwrap(), expected);
        }
    }
}
