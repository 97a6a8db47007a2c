//! Reads an audio file block by block.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as MediaError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::meta::MetadataOptions;

use crate::error::{Error, Result};
use crate::time::Rate;

const PLAUSIBLE_RATES: RangeInclusive<u32> = 1_000..=768_000;

pub struct Decoder {
    path: PathBuf,
    container: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track_id: u32,
    rate: Rate,
    channels: usize,
    /// Some codecs reveal their rate and channels only by decoding, so `open` reads one block ahead.
    first_block: Option<Vec<Vec<f32>>>,
    frames_read: usize,
}

impl Decoder {
    pub fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::bad_file(path, "this is a folder, not an audio file"));
        }
        let file = File::open(path).map_err(|cause| Error::bad_file(path, cause))?;
        let stream = MediaSourceStream::new(Box::new(file), Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(|cause| Error::bad_file(path, format!("not an audio file that can be read ({cause})")))?;
        let (track_id, parameters) = container
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
            .ok_or_else(|| Error::bad_file(path, "it holds no audio track"))?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default())
            .map_err(|cause| Error::bad_file(path, format!("{cause}; convert it to WAV or FLAC")))?;
        let rate = Rate(parameters.sample_rate.unwrap_or(0));
        let channels = parameters.channels.as_ref().map_or(1, |channels| channels.count());
        let mut decoder =
            Self { path: path.into(), container, codec, track_id, rate, channels, first_block: None, frames_read: 0 };
        decoder.first_block = decoder.decode()?;
        if !PLAUSIBLE_RATES.contains(&decoder.rate.0) || decoder.channels == 0 {
            let cause = format!("its header states {} channels at {} Hz", decoder.channels, decoder.rate.0);
            return Err(Error::bad_file(path, cause));
        }
        Ok(decoder)
    }

    pub fn rate(&self) -> Rate {
        self.rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The next block, one vector per channel.
    pub fn next_block(&mut self) -> Result<Option<Vec<Vec<f32>>>> {
        match self.first_block.take() {
            Some(block) => Ok(Some(block)),
            None => self.decode(),
        }
    }

    /// The next block, with its channels averaged.
    pub fn next_mono(&mut self) -> Result<Option<Vec<f32>>> {
        let count = self.channels as f32;
        Ok(self.next_block()?.map(|channels| {
            (0..channels[0].len()).map(|n| channels.iter().map(|channel| channel[n]).sum::<f32>() / count).collect()
        }))
    }

    fn decode(&mut self) -> Result<Option<Vec<Vec<f32>>>> {
        loop {
            let packet = match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track_id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(None),
                // A recorder that was stopped leaves a header that promises more than the file holds.
                Err(MediaError::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                Err(cause) => return Err(self.damaged(cause)),
            };
            // Skipping a damaged packet would shift every later time, so it is an error.
            let decoded = match self.codec.decode(&packet) {
                Ok(decoded) => decoded,
                Err(cause) => return Err(self.damaged(cause)),
            };
            let layout = (Rate(decoded.spec().rate()), decoded.spec().channels().count());
            let mut block: Vec<Vec<f32>> = Vec::new();
            decoded.copy_to_vecs_planar(&mut block);
            let frames = block.first().map_or(0, Vec::len);
            if frames == 0 {
                continue;
            }
            if self.frames_read > 0 && layout != (self.rate, self.channels) {
                return Err(self.damaged("the rate or the number of channels changes"));
            }
            if !block.iter().flatten().all(|sample| sample.is_finite()) {
                return Err(self.damaged("a sample is not a number"));
            }
            (self.rate, self.channels) = layout;
            self.frames_read += frames;
            return Ok(Some(block));
        }
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        let seconds = self.frames_read as f64 / f64::from(self.rate.0.max(1));
        Error::bad_file(&self.path, format!("damaged at {seconds:.2} s: {cause}"))
    }
}
