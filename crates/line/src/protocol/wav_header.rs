//! Finds the header of a WAV file in a stream that should hold bare samples.

/// No encoder writes more than this before the samples.
const LONGEST: usize = 4096;
const MU_LAW: usize = 7;

#[derive(Debug, PartialEq)]
pub(crate) enum Found {
    Header(Header),
    /// The bytes end in what may be a header.
    TooShort,
    Nothing,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Header {
    pub length: usize,
    /// Whether the samples are mono μ-law at 8 kHz.
    pub(crate) is_telephone: bool,
    /// The bytes of samples that follow. A streamed file does not know.
    pub(crate) data_length: Option<usize>,
}

/// Looks at the start of `bytes`.
pub(crate) fn find(bytes: &[u8]) -> Found {
    if !bytes.iter().zip(b"RIFF????WAVE").all(|(byte, wanted)| byte == wanted || *wanted == b'?') {
        return Found::Nothing;
    }
    let number = |at: usize, size: usize| {
        Some(bytes.get(at..at + size)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let (mut at, mut is_telephone) = (12, false);
    while at < LONGEST {
        let Some(size) = number(at + 4, 4) else { return Found::TooShort };
        match &bytes[at..at + 4] {
            b"data" => {
                let data_length = Some(size).filter(|size| (1..0x7fff_0000).contains(size));
                return Found::Header(Header { length: at + 8, is_telephone, data_length });
            }
            b"fmt " => {
                let format = [number(at + 8, 2), number(at + 10, 2), number(at + 12, 4)];
                is_telephone = format == [Some(MU_LAW), Some(1), Some(8000)];
            }
            _ => {}
        }
        at += 8 + size.min(LONGEST).next_multiple_of(2);
    }
    Found::Header(Header { length: 12, is_telephone, data_length: None })
}

/// A file of mono samples at 8 kHz, with a chunk of notes before them.
#[cfg(test)]
pub(crate) fn file(format: u8, samples: &[u8]) -> Vec<u8> {
    let format = [format, 0, 1, 0, 0x40, 0x1f, 0, 0, 0x40, 0x1f, 0, 0, 1, 0, 8, 0];
    let length = (samples.len() as u32).to_le_bytes();
    [&b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0"[..], &format, b"LIST\x03\0\0\0abc\0data", &length, samples].concat()
}
