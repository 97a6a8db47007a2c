//! Text files: UTF-8, or UTF-16 with a byte-order mark. No other encoding is guessed at.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

const LARGEST_TYPED_MIB: u64 = 16;
const LONGEST_LINE: usize = 16 << 20;
const NOT_UTF8: &str = "is not UTF-8 text; save the file as UTF-8 (in Excel, as \"CSV UTF-8\" or xlsx)";

/// The result has no byte-order mark, and its lines end in `\n`.
pub fn read_file(path: &Path) -> Result<String> {
    read_file_up_to(path, LARGEST_TYPED_MIB)
}

/// The same, for a file that a program wrote, which may be larger than any that people type.
pub fn read_file_up_to(path: &Path, mebibytes: u64) -> Result<String> {
    let bytes = read_bytes(path, mebibytes)?;
    let lines = lines(bytes.as_slice(), usize::MAX);
    lines.collect::<Result<_, _>>().map_err(|cause| Error::bad_file(path, cause))
}

pub fn read_bytes(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), mebibytes << 20);
    // A pipe or a device states no size.
    let mut read = |file: File| match file.metadata()?.len() {
        stated if stated > most => Ok(stated),
        _ => file.take(most + 1).read_to_end(&mut bytes).map(|count| count as u64),
    };
    if File::open(path).and_then(&mut read).map_err(|cause| Error::bad_file(path, cause))? > most {
        return Err(Error::bad_file(
            path,
            format!("it is larger than the limit of {mebibytes} MiB; split it into several"),
        ));
    }
    Ok(bytes)
}

/// The lines of a file of any size, without their ends. An error is the last item.
pub fn stream_file(path: &Path) -> Result<impl Iterator<Item = io::Result<String>> + use<>> {
    let file = File::open(path).map_err(|cause| Error::bad_file(path, cause))?;
    Ok(lines(file, LONGEST_LINE).map(|line| {
        let mut line = line.map_err(|cause| io::Error::other(format!("{cause}. Nothing from there on was read")))?;
        line.truncate(line.trim_end_matches('\n').len());
        Ok(line)
    }))
}

/// The first few thousand characters, however long the first line is, to tell a file's format by.
pub fn start_of_file(path: &Path) -> Result<String> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| decoded(file).take(4096).read_to_end(&mut start));
    read.map_err(|cause| Error::bad_file(path, cause))?;
    Ok(String::from_utf8_lossy(&start).into())
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Each with `\n` for whatever ended it.
fn lines(bytes: impl Read, longest: usize) -> impl Iterator<Item = Result<String, String>> {
    let mut bytes = Some(BufReader::new(decoded(bytes)).bytes());
    let (mut number, mut after_return) = (0, false);
    std::iter::from_fn(move || {
        number += 1;
        let line = next_line(bytes.as_mut()?, &mut after_return, longest).transpose()?.and_then(|line| {
            // UTF-16 with no mark is valid UTF-8, with a NUL beside each letter.
            String::from_utf8(line).ok().filter(|line| number > 1 || !line.contains('\0')).ok_or(NOT_UTF8.into())
        });
        bytes.take_if(|_| line.is_err());
        Some(line.map_err(|cause| format!("line {number} {cause}")))
    })
}

fn next_line(
    bytes: &mut impl Iterator<Item = io::Result<u8>>,
    after_return: &mut bool,
    longest: usize,
) -> Result<Option<Vec<u8>>, String> {
    let mut line = Vec::new();
    for byte in bytes {
        let byte = byte.map_err(|cause| format!("cannot be read: {cause}"))?;
        match (byte, std::mem::replace(after_return, byte == b'\r')) {
            (b'\n', true) => {}
            (b'\n' | b'\r', _) => {
                line.push(b'\n');
                break;
            }
            _ if line.len() == longest => return Err(format!("is longer than {} MiB", longest >> 20)),
            _ => line.push(byte),
        }
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String, String> {
        lines(bytes, usize::MAX).collect()
    }

    #[test]
    fn any_text_reads_back_as_it_was_saved() {
        let mut random = fastrand::Rng::with_seed(1);
        let marks: Vec<char> = "a,\n都’é\u{7f}\u{92}\u{1}\u{FFFD}😀".chars().collect();
        for _ in 0..200 {
            let text: String = (0..random.usize(..12)).map(|_| marks[random.usize(..marks.len())]).collect();
            let text = format!("id{text}");
            let saved = text.replace('\n', ["\n", "\r\n", "\r"][random.usize(..3)]);
            let marked = format!("\u{FEFF}{saved}");
            let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
            for bytes in [wide(u16::to_le_bytes), wide(u16::to_be_bytes), marked.clone().into(), saved.into()] {
                assert_eq!(read(&bytes).as_ref(), Ok(&text), "{bytes:x?}");
            }
        }
        assert_eq!(read(b"").as_deref(), Ok(""));
    }

    #[test]
    fn another_encoding_is_refused_by_line_and_never_guessed() {
        let (gbk, windows, unmarked_utf16) = (b"text\n\xCD\xCB\xBF\xEE\n", b"text\r\nok\r\ncaf\xE9", b"i\0d\0\n\0");
        for (bytes, line) in [(&gbk[..], 2), (windows, 3), (unmarked_utf16, 1), (b"RIFF\x24\0\0\0WAVE", 1)] {
            assert_eq!(read(bytes), Err(format!("line {line} {NOT_UTF8}")));
        }
    }

    #[test]
    fn a_missing_file_is_named() {
        let error = read_file(Path::new("no-such-file.csv")).unwrap_err();
        assert!(matches!(error, Error::Input(message) if message.starts_with("no-such-file.csv: ")));
    }
}
