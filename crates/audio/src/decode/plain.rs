//! Samples one after another, as in most WAV files and in headerless telephone audio.

use std::io::Read;
use std::str::FromStr;
use std::sync::OnceLock;

use super::{Block, MOST_CHANNELS, Opened, PLAUSIBLE_RATES, Source};
use crate::g711::Law;
use crate::{Rate, g711, pcm};

pub(crate) const ADVICE: &str =
    "if it is audio with no header, say how it is laid out, as in --raw mulaw or --raw s16le:16000";
const FRAMES_PER_BLOCK: usize = 16_384;

static HEADERLESS: OnceLock<Layout> = OnceLock::new();

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sample {
    /// Of this many bytes. One of a single byte is unsigned.
    Integer(usize),
    Float(usize),
    Companded(Law),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layout {
    pub(super) sample: Sample,
    pub(super) is_big_endian: bool,
    pub(super) rate: Rate,
    pub(super) channels: usize,
}

impl Layout {
    /// From now on, every file with no header is read so.
    pub fn assume_for_headerless(self) {
        HEADERLESS.get_or_init(|| self);
    }

    /// The one that is assumed, or else what the ending means to Asterisk and SoX.
    pub(super) fn of_headerless(ending: &str) -> Option<Self> {
        let named = match ending {
            "ulaw" | "mulaw" | "ul" | "pcmu" => "mulaw",
            "alaw" | "al" | "pcma" => "alaw",
            "sln" => "s16le",
            "sln16" => "s16le:16000",
            _ => "",
        };
        HEADERLESS.get().copied().or_else(|| named.parse().ok())
    }

    /// Reads up to `length` bytes.
    pub(super) fn open(self, reader: impl Read + Send + 'static, length: u64) -> Opened {
        let frames = (length < u64::MAX).then(|| length / self.frame_bytes().max(1) as u64);
        let source = Box::new(Plain { reader: reader.take(length), layout: self });
        Opened { source, rate: self.rate, channels: self.channels, frames }
    }

    fn width(self) -> usize {
        match self.sample {
            Sample::Integer(width) | Sample::Float(width) => width,
            Sample::Companded(_) => 1,
        }
    }

    fn frame_bytes(self) -> usize {
        self.width() * self.channels
    }

    fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let width = self.width();
        // At the top of 64 bits, whatever its own width.
        let word = |sample: &[u8]| match self.is_big_endian {
            true => sample.iter().rev().fold(0u64, |word, &byte| word >> 8 | u64::from(byte) << 56),
            false => sample.iter().fold(0u64, |word, &byte| word >> 8 | u64::from(byte) << 56),
        };
        let words = bytes.chunks_exact(width).map(word);
        match self.sample {
            Sample::Companded(law) => law.decode(bytes),
            Sample::Integer(1) => bytes.iter().map(|&byte| (f32::from(byte) - 128.0) / 128.0).collect(),
            // The usual kind, in a loop that is vectorised.
            Sample::Integer(2) if !self.is_big_endian => {
                bytes.as_chunks().0.iter().map(|&two| pcm::from_i16(i16::from_le_bytes(two))).collect()
            }
            Sample::Integer(_) => words.map(|word| (word >> 32) as i32 as f32 / -(i32::MIN as f32)).collect(),
            Sample::Float(4) => words.map(|word| f32::from_bits((word >> 32) as u32)).collect(),
            Sample::Float(_) => words.map(|word| f64::from_bits(word) as f32).collect(),
        }
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    /// `ENCODING[:RATE[:CHANNELS]]`.
    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let lower = typed.to_lowercase();
        let mut parts = lower.split(':');
        let (sample, is_big_endian) = match parts.next().unwrap_or_default() {
            "mulaw" | "ulaw" | "pcmu" => (Sample::Companded(Law::Mu), false),
            "alaw" | "pcma" => (Sample::Companded(Law::A), false),
            "s16le" | "s16" => (Sample::Integer(2), false),
            "s16be" => (Sample::Integer(2), true),
            "u8" => (Sample::Integer(1), false),
            "f32le" => (Sample::Float(4), false),
            _ => return Err("the encoding is mulaw, alaw, s16le, s16be, u8 or f32le, as in s16le:16000"),
        };
        let rate = parts.next().map_or(Some(g711::RATE.0), |rate| rate.parse().ok());
        let rate =
            rate.filter(|rate| PLAUSIBLE_RATES.contains(rate)).ok_or("the rate is in hertz, as in s16le:16000")?;
        let channels = parts.next().map_or(Some(1), |count| count.parse().ok());
        let channels = channels.filter(|count| (1..=MOST_CHANNELS).contains(count) && parts.next().is_none());
        let channels = channels.ok_or("the number of channels comes last, as in mulaw:8000:2")?;
        Ok(Self { sample, is_big_endian, rate: Rate(rate), channels })
    }
}

struct Plain<R> {
    reader: R,
    layout: Layout,
}

impl<R: Read + Send> Source for Plain<R> {
    fn next_block(&mut self) -> Result<Option<(Rate, Block)>, String> {
        let (Layout { rate, channels, .. }, frame) = (self.layout, self.layout.frame_bytes());
        let mut bytes = Vec::with_capacity(FRAMES_PER_BLOCK * frame);
        let read = self.reader.by_ref().take((FRAMES_PER_BLOCK * frame) as u64).read_to_end(&mut bytes);
        read.map_err(|cause| cause.to_string())?;
        // A recorder that was stopped may leave part of a frame.
        let samples = self.layout.decode(&bytes[..bytes.len() - bytes.len() % frame]);
        let channel = |index: usize| match channels {
            // The usual counts, in loops that are vectorised.
            1 => samples.clone(),
            2 => {
                samples.as_chunks::<2>().0.iter().map(|[left, right]| *if index == 0 { left } else { right }).collect()
            }
            _ => samples.chunks_exact(channels).map(|frame| frame[index]).collect(),
        };
        Ok((!samples.is_empty()).then(|| (rate, (0..channels).map(channel).collect())))
    }
}
