//! Mono audio short enough to hold in memory.

use std::path::Path;

use base::Result;

use super::{Decibels, Decoder, Resampler, WavWriter};
use crate::{Millis, Rate, Span};

/// A clip is held in memory whole.
const LONGEST: Millis = Millis(30.0 * 60_000.0);

#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    pub rate: Rate,
    pub samples: Vec<f32>,
}

impl Clip {
    pub fn new(rate: Rate, samples: Vec<f32>) -> Self {
        Self { rate, samples }
    }

    pub fn silence(rate: Rate, length: Millis) -> Self {
        Self::new(rate, vec![0.0; rate.samples_in(length)])
    }

    /// Decodes a file at its own rate, with its channels averaged.
    pub fn read(path: &Path) -> Result<Self> {
        let mut decoder = Decoder::open_up_to(path, LONGEST)?;
        let mut samples = Vec::new();
        while let Some(block) = decoder.next_mono()? {
            samples.extend(block);
        }
        Ok(Self::new(decoder.rate(), samples))
    }

    /// Saves a 16-bit WAV file.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut writer = WavWriter::create(path, self.rate)?;
        writer.write(&self.samples)?;
        writer.finish()
    }

    /// The bytes of a 16-bit WAV file.
    pub fn wav_bytes(&self) -> Vec<u8> {
        super::wav::encode(&self.samples, self.rate)
    }

    pub fn duration(&self) -> Millis {
        self.rate.time_of(self.samples.len())
    }

    pub fn is_silent(&self) -> bool {
        self.samples.iter().all(|&sample| sample == 0.0)
    }

    /// From the first sample to the last that comes within 35 dB of the peak. This is no speech detector.
    pub fn sounding(&self) -> Span {
        let threshold =
            self.samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak)) * Decibels(-35.0).amplitude();
        let sounds = |sample: &f32| sample.abs() >= threshold;
        let (first, last) = (self.samples.iter().position(sounds), self.samples.iter().rposition(sounds));
        self.rate.span_of(first.unwrap_or(0)..last.map_or(0, |last| last + 1))
    }

    /// The part of `span` that the clip covers.
    pub fn slice(&self, span: Span) -> Self {
        let range = self.rate.range_of(span);
        let length = self.samples.len();
        Self::new(self.rate, self.samples[range.start.min(length)..range.end.min(length)].to_vec())
    }

    /// The same sound at the same times, at another rate.
    pub fn resampled(&self, rate: Rate) -> Self {
        let mut resampler = Resampler::new(self.rate, rate);
        let mut samples = resampler.push(&self.samples);
        samples.extend(resampler.finish());
        Self::new(rate, samples)
    }
}
