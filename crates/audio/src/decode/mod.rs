//! Reads an audio file block by block. `docs/reference.md#files` lists the formats.

mod ffmpeg;
mod media;
mod plain;
#[cfg(test)]
mod tests;
mod wav;

use std::fs::File;
use std::io::{Read, Seek};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use base::{Error, Result};
pub use plain::Layout;

use crate::{Millis, Rate};

const PLAUSIBLE_RATES: RangeInclusive<u32> = 1_000..=768_000;
const MOST_CHANNELS: usize = 64;
const LONGEST: Millis = Millis(24.0 * 3_600_000.0);

/// One vector per channel.
type Block = Vec<Vec<f32>>;

/// One way of decoding. Its errors are causes, without the file's name.
trait Source: Send {
    /// A block may be empty.
    fn next_block(&mut self) -> Result<Option<(Rate, Block)>, String>;
}

struct Opened {
    source: Box<dyn Source>,
    /// As the header states them. Some codecs reveal the true ones only by decoding.
    rate: Rate,
    channels: usize,
    /// If it is known for sure before decoding.
    frames: Option<u64>,
}

/// Why a file was not opened.
enum Refusal {
    /// It is audio, in a codec of this name that is not built in.
    Codec(String),
    Other(String),
}

pub struct Decoder {
    path: PathBuf,
    source: Box<dyn Source>,
    rate: Rate,
    channels: usize,
    /// `open` reads one block ahead.
    first_block: Option<Block>,
    frames_read: usize,
    longest: Millis,
}

impl Decoder {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_up_to(path, LONGEST)
    }

    /// A file that turns out to be longer is an error.
    pub(crate) fn open_up_to(path: &Path, longest: Millis) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::bad_file(path, "this is a folder, not an audio file"));
        }
        let opened = match choose(path) {
            Err(Refusal::Codec(codec)) => ffmpeg::open(path, &codec),
            Err(Refusal::Other(cause)) => Err(cause),
            Ok(opened) => Ok(opened),
        };
        let Opened { source, rate, channels, frames } = opened.map_err(|cause| Error::bad_file(path, cause))?;
        let mut decoder =
            Self { path: path.into(), source, rate, channels, first_block: None, frames_read: 0, longest };
        decoder.first_block = decoder.decode()?;
        decoder.check(frames.unwrap_or(0))?;
        Ok(decoder)
    }

    pub fn rate(&self) -> Rate {
        self.rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// The next block, one vector per channel.
    pub fn next_block(&mut self) -> Result<Option<Block>> {
        if self.first_block.is_some() { Ok(self.first_block.take()) } else { self.decode() }
    }

    /// The next block, with its channels averaged.
    pub fn next_mono(&mut self) -> Result<Option<Vec<f32>>> {
        let count = self.channels as f32;
        Ok(self.next_block()?.map(|mut channels| {
            let mut mono = channels.remove(0);
            channels.iter().for_each(|other| mono.iter_mut().zip(other).for_each(|(sum, sample)| *sum += sample));
            mono.iter_mut().for_each(|sum| *sum /= count);
            mono
        }))
    }

    fn decode(&mut self) -> Result<Option<Block>> {
        // Skipping a damaged packet would shift every later time, so it is an error.
        while let Some((rate, block)) = self.source.next_block().map_err(|cause| self.damaged(cause))? {
            let frames = block.first().map_or(0, Vec::len);
            if frames == 0 {
                continue;
            }
            if self.frames_read > 0 && (rate, block.len()) != (self.rate, self.channels) {
                return Err(self.damaged("the rate or the number of channels changes"));
            }
            if !block.iter().all(|channel| channel.iter().fold(true, |all, sample| all & sample.is_finite())) {
                return Err(self.damaged("a sample is not a number"));
            }
            (self.rate, self.channels) = (rate, block.len());
            self.frames_read += frames;
            self.check(self.frames_read as u64)?;
            return Ok(Some(block));
        }
        Ok(None)
    }

    fn check(&self, frames: u64) -> Result<()> {
        if !PLAUSIBLE_RATES.contains(&self.rate.0) || !(1..=MOST_CHANNELS).contains(&self.channels) {
            let cause = format!("its header states {} channels at {} Hz", self.channels, self.rate.0);
            return Err(Error::bad_file(&self.path, cause));
        }
        if frames as f64 / f64::from(self.rate.0) > self.longest.seconds() {
            let minutes = self.longest.seconds() / 60.0;
            let limit = if minutes > 60.0 { format!("{} hours", minutes / 60.0) } else { format!("{minutes} minutes") };
            let cause = format!("it is longer than the limit of {limit}; cut it into parts");
            return Err(Error::bad_file(&self.path, cause));
        }
        Ok(())
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        let seconds = self.frames_read as f64 / f64::from(self.rate.0.max(1));
        Error::bad_file(&self.path, format!("damaged at {seconds:.2} s: {cause}"))
    }
}

impl From<std::io::Error> for Refusal {
    fn from(cause: std::io::Error) -> Self {
        Self::Other(cause.to_string())
    }
}

/// By the file's first bytes. Only a file with no header at all goes by its name or by `--raw`.
fn choose(path: &Path) -> Result<Opened, Refusal> {
    const HEADERS: [&[u8]; 6] = [b"fLaC", b"OggS", b"FORM", b"caff", b"ID3", b"\x1A\x45\xDF\xA3"];
    const FOREIGN: [(&[u8], &str); 5] = [
        (b"#!AMR-WB", "AMR-WB"),
        (b"#!AMR", "AMR"),
        (b".snd", "Sun AU"),
        (b"NIST_1A", "NIST SPHERE"),
        (b"\x30\x26\xB2\x75", "Windows Media"),
    ];
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    file.by_ref().take(12).read_to_end(&mut start)?;
    file.rewind()?;
    if start.is_empty() {
        return Err(Refusal::Other("it is empty".into()));
    }
    if wav::is_signature(&start) {
        return wav::open(file);
    }
    if let Some((_, codec)) = FOREIGN.iter().find(|(signature, _)| start.starts_with(signature)) {
        return Err(Refusal::Codec((*codec).into()));
    }
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let has_header = HEADERS.iter().any(|header| start.starts_with(header)) || start.get(4..8) == Some(b"ftyp");
    match (ending.as_str(), Layout::of_headerless(&ending)) {
        // These two have no signature that audio could not have by chance.
        (ending, _) if has_header || matches!(ending, "mp3" | "aac") => media::open(Box::new(file)),
        (_, Some(layout)) => {
            let length = file.metadata()?.len();
            Ok(layout.open(file, length))
        }
        ("gsm", _) => Err(Refusal::Codec("GSM".into())),
        ("g722", _) => Err(Refusal::Codec("G.722".into())),
        // Searching such a file for a header would find one by chance.
        ("raw" | "pcm", _) => Err(Refusal::Other(plain::ADVICE.into())),
        _ => media::open(Box::new(file)),
    }
}
