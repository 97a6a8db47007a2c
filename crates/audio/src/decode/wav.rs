//! WAV's header, in all its kinds: RIFF, big-endian RIFX, RF64 and BW64, and streamed with no sizes.

use std::io::{Read, Seek, SeekFrom};

use symphonia::core::io::{MediaSource, ReadOnlySource};

use super::plain::Sample;
use super::{Layout, MOST_CHANNELS, Opened, Refusal, media};
use crate::Rate;
use crate::g711::Law;

const EXTENSIBLE: u64 = 0xFFFE;
/// The size that RF64 gives a chunk whose true size is in `ds64`, and that a stream gives one of no known size.
const UNSTATED: u64 = u32::MAX as u64;
const MOST_CHUNKS: usize = 10_000;
/// As far as the fields that are read.
const FORMAT_BYTES: usize = 26;

pub(crate) fn is_signature(start: &[u8]) -> bool {
    [b"RIFF", b"RIFX", b"RF64", b"BW64"].iter().any(|kind| start.starts_with(*kind))
        && start.get(8..12) == Some(b"WAVE")
}

struct Header {
    is_big_endian: bool,
    format: [u8; FORMAT_BYTES],
    /// Of the audio, which starts where the header ends.
    length: u64,
}

fn number(bytes: &[u8], is_big_endian: bool) -> u64 {
    let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
}

fn damaged(cause: &str) -> Refusal {
    Refusal::Other(format!("its WAV header is damaged: {cause}"))
}

impl Header {
    /// Leaves `file` at the start of the audio.
    fn read(file: &mut (impl Read + Seek)) -> Result<Self, Refusal> {
        let end = file.seek(SeekFrom::End(0))?;
        let mut start = [0; 12];
        file.rewind().and_then(|()| file.read_exact(&mut start))?;
        let is_big_endian = start.starts_with(b"RIFX");
        let (mut format, mut large_size, mut next) = (None, None, start.len() as u64);
        for _ in 0..MOST_CHUNKS {
            let mut head = [0; 8];
            file.seek(SeekFrom::Start(next))
                .and_then(|_| file.read_exact(&mut head))
                .map_err(|_| damaged("it ends before any audio"))?;
            let (size, body) = (number(&head[4..], is_big_endian), next + head.len() as u64);
            if head.starts_with(b"data") {
                // A data size of 0 means no audio only if the RIFF size matches the file, which a stream's never does.
                let is_complete = number(&start[4..8], is_big_endian) + 8 == end;
                let length = match size {
                    UNSTATED => large_size.filter(|&size| size > 0).unwrap_or(u64::MAX),
                    0 if !is_complete || !holds_chunk(file, end - body)? => u64::MAX,
                    size => size,
                };
                file.seek(SeekFrom::Start(body))?;
                let format = format.ok_or_else(|| damaged("the audio comes before its format"))?;
                return Ok(Self { is_big_endian, format, length: length.min(end - body) });
            }
            let (mut fields, mut read) = ([0; FORMAT_BYTES], Vec::new());
            file.by_ref().take(size.min(FORMAT_BYTES as u64)).read_to_end(&mut read)?;
            fields[..read.len()].copy_from_slice(&read);
            match &head[..4] {
                b"fmt " => format = Some(fields),
                b"ds64" => large_size = Some(number(&fields[8..16], false)),
                _ => {}
            }
            // A chunk of odd size is padded, though some writers forget.
            let mut pad = [1];
            let is_padded = size % 2 == 1
                && file.seek(SeekFrom::Start(body + size)).and_then(|_| file.read_exact(&mut pad)).is_ok()
                && !pad[0].is_ascii_alphabetic();
            next = body + size + u64::from(is_padded);
        }
        Err(damaged("it has no audio among its chunks"))
    }

    fn field(&self, at: usize, width: usize) -> u64 {
        number(&self.format[at..at + width], self.is_big_endian)
    }
}

/// Whether the next of `left` bytes are a chunk that fits them.
fn holds_chunk(file: &mut impl Read, left: u64) -> Result<bool, Refusal> {
    let mut head = Vec::new();
    file.take(8).read_to_end(&mut head)?;
    let is_named = head.len() == 8 && head[..4].iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b' ');
    Ok(is_named && number(&head[4..], false) + 8 <= left)
}

pub(crate) fn open(mut file: impl MediaSource + 'static) -> Result<Opened, Refusal> {
    let header = Header::read(&mut file)?;
    let (channels, bits) = (header.field(2, 2) as usize, header.field(14, 2) as usize);
    if !(1..=MOST_CHANNELS).contains(&channels) {
        return Err(damaged(&format!("it states {channels} channels")));
    }
    // Samples may stand in wider containers, such as 24 bits in 32.
    let width = (header.field(12, 2) as usize / channels).max(bits.div_ceil(8));
    let sample = match if header.field(0, 2) == EXTENSIBLE { header.field(24, 2) } else { header.field(0, 2) } {
        1 if (1..=8).contains(&width) => Sample::Integer(width),
        3 if matches!(width, 4 | 8) => Sample::Float(width),
        1 | 3 => return Err(damaged(&format!("it states samples of {width} bytes"))),
        6 => Sample::Companded(Law::A),
        7 => Sample::Companded(Law::Mu),
        // Microsoft's ADPCM, and IMA's.
        2 | 0x11 => {
            file.rewind()?;
            return media::open(Box::new(file)).map_err(|_| Refusal::Codec("a rare kind of ADPCM".into()));
        }
        0x50 | 0x55 => return media::open(Box::new(ReadOnlySource::new(file.take(header.length)))),
        0x31 => return Err(Refusal::Codec("GSM 6.10".into())),
        0x28F | 0x65 => return Err(Refusal::Codec("G.722".into())),
        0x45 | 0x64 => return Err(Refusal::Codec("G.726".into())),
        tag => return Err(Refusal::Codec(format!("the WAV codec {tag:#06x}"))),
    };
    let layout =
        Layout { sample, is_big_endian: header.is_big_endian, rate: Rate(header.field(4, 4) as u32), channels };
    Ok(layout.open(file, header.length))
}
