//! Text files as people save them, in whatever encoding their editor or spreadsheet chose.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::language::is_chinese_character;
use crate::error::{Error, Result};

const LARGEST_TYPED_MIB: u64 = 16;
const LONGEST_LINE: usize = 16 << 20;
const SAMPLE_BYTES: usize = 64 << 10;

/// Reads UTF-8, UTF-16, GBK, Big5 or Windows-1252. The result has no byte-order mark, and its lines end in `\n`.
pub fn read_file(path: &Path) -> Result<String> {
    read_file_up_to(path, LARGEST_TYPED_MIB)
}

/// The same, for a file that a program wrote, which may be larger than any that people type.
pub fn read_file_up_to(path: &Path, mebibytes: u64) -> Result<String> {
    let bytes = read_bytes(path, mebibytes)?;
    decode(&bytes).map_err(|cause| Error::bad_file(path, cause))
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

/// The lines of a file of any size, in the same encodings.
pub fn stream_file(path: &Path) -> Result<impl Iterator<Item = io::Result<String>> + use<>> {
    let open = || File::open(path).map(BufReader::new);
    let sample = open().and_then(sample).map_err(|cause| Error::bad_file(path, cause))?;
    let encoding = detect(&sample).map_err(|cause| Error::bad_file(path, cause))?;
    let file = open().map_err(|cause| Error::bad_file(path, cause))?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding).filter(|&encoding| encoding != UTF_8)).utf8_passthru(true).strip_bom(true);
    let mut reader = BufReader::new(decoder.build(file));
    let (mut number, mut after_return) = (0, false);
    Ok(std::iter::from_fn(move || {
        number += 1;
        let damaged = |cause: &str| io::Error::new(io::ErrorKind::InvalidData, format!("line {number} {cause}"));
        let mut line = Vec::new();
        loop {
            let byte = match reader.by_ref().bytes().next() {
                Some(Ok(byte)) => byte,
                Some(Err(cause)) => return Some(Err(cause)),
                None if line.is_empty() => return None,
                None => break,
            };
            match (byte, std::mem::replace(&mut after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => break,
                _ if line.len() == LONGEST_LINE => return Some(Err(damaged("is longer than 16 MiB"))),
                _ => line.push(byte),
            }
        }
        let line = String::from_utf8(line).ok().filter(|line| encoding == UTF_8 || !line.contains('\u{FFFD}'));
        Some(line.ok_or_else(|| damaged(&format!("is not valid {}, though the rest is", encoding.name()))))
    }))
}

/// Enough of a file to tell its encoding by: its start if it is marked or wide, and otherwise its first lines that are
/// not plain ASCII, however far down they come.
fn sample(mut file: BufReader<File>) -> io::Result<Vec<u8>> {
    let start = file.fill_buf()?;
    if let Some((_, mark)) = Encoding::for_bom(start) {
        return Ok(start[..mark].into());
    }
    if start.contains(&0) {
        return Ok(start.into());
    }
    let (mut sample, mut line) = (Vec::new(), Vec::new());
    while sample.len() < SAMPLE_BYTES && file.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line)? > 0 {
        if !line.is_ascii() {
            sample.append(&mut line);
        }
        line.clear();
    }
    // The sample's lines are not the file's, so a stray byte is left for the reading to place.
    Ok(if damaged_utf8_line(&sample).is_some() { Vec::new() } else { sample })
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    Ok(detect(bytes)?.decode_with_bom_removal(bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

fn detect(bytes: &[u8]) -> Result<&'static Encoding, String> {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        fitting(&bytes[mark..], encoding)
            .ok_or_else(|| format!("it is marked as {}, but is not valid text in that encoding", encoding.name()))
    } else if let Some(encoding) = fitting(bytes, UTF_8).or_else(|| unmarked_utf16(bytes)) {
        Ok(encoding)
    } else if let Some(line) = damaged_utf8_line(bytes) {
        Err(format!("line {line} is not valid UTF-8, though the rest is"))
    } else {
        Ok(legacy(bytes).ok_or("this is not a text file; save it as UTF-8 text")?)
    }
}

fn fitting(bytes: &[u8], encoding: &'static Encoding) -> Option<&'static Encoding> {
    as_text(bytes, encoding).map(|_| encoding)
}

fn as_text(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    let is_binary = |character: char| character.is_control() && !matches!(character, '\t'..='\r' | '\x1b');
    (!text.contains(is_binary)).then(|| text.into_owned())
}

/// Almost any bytes decode as UTF-16, so the text must also be made of what English and Mandarin are written with.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if !bytes.contains(&0) {
        return None;
    }
    let is_usual = |character: &char| {
        matches!(character, '\0'..='\u{17F}' | '\u{2010}'..='\u{20AC}' | '\u{3000}'..='\u{301F}' | '\u{FF00}'..='\u{FFE5}')
            || is_chinese_character(*character)
    };
    [UTF_16BE, UTF_16LE]
        .into_iter()
        .filter_map(|encoding| Some((encoding, as_text(bytes, encoding)?)))
        .filter(|(_, text)| text.chars().filter(is_usual).count() * 10 >= text.chars().count() * 9)
        .max_by_key(|(_, text)| text.chars().filter(char::is_ascii).count())
        .map(|(encoding, _)| encoding)
}

/// One stray byte in a UTF-8 file must not turn all of it into another encoding's nonsense.
fn damaged_utf8_line(bytes: &[u8]) -> Option<usize> {
    let valid = std::str::from_utf8(bytes).err()?.valid_up_to();
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    (sound > 4 * broken).then(|| 1 + bytes[..valid].iter().filter(|&&byte| byte == b'\n').count())
}

fn legacy(bytes: &[u8]) -> Option<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    if [GBK, BIG5].contains(&guess) {
        return fitting(bytes, guess);
    }
    // A few Chinese characters are too little for the detector. Common ones take two high bytes each, where an
    // accent or a curly quote stands alone.
    let paired = bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0 && run.iter().all(|&byte| byte >= 0xA1));
    paired.then(|| fitting(bytes, GBK)).flatten().or_else(|| fitting(bytes, WINDOWS_1252))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        for text in
            ["id,text\n1,都十天了还没收到货！\n", "text\n退款\n", "text\nI’m at the café – it’s £5\n", "plain\n"]
        {
            let saved = text.replace('\n', "\r\n");
            let legacy = if text.contains(is_chinese_character) { GBK } else { WINDOWS_1252 };
            let mut files = vec![legacy.encode(&saved).0.into_owned()];
            for marked in [saved.clone(), format!("\u{FEFF}{saved}")] {
                files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
                files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
                files.push(marked.into_bytes());
            }
            for bytes in files {
                assert_eq!(decode(&bytes).as_deref(), Ok(text), "{bytes:x?}");
            }
        }
        assert_eq!(decode(b"").as_deref(), Ok(""));
    }

    #[test]
    fn binary_files_are_refused() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut files =
            vec![b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0".to_vec(), b"PK\x03\x04\x14\0\x06\0".to_vec(), vec![0; 64]];
        files.extend((0..100).map(|_| (0..512).map(|_| random.u8(..)).collect()));
        for bytes in files {
            assert!(decode(&bytes).is_err(), "{bytes:x?}");
        }
    }

    #[test]
    fn a_stray_byte_in_utf8_is_reported_by_line() {
        let bytes = ["都十天了还没收到货\n".as_bytes(), b"caf\xE9\n"].concat();
        assert!(decode(&bytes).unwrap_err().starts_with("line 2 "));
    }

    #[test]
    fn a_missing_file_is_named() {
        let error = read_file(Path::new("no-such-file.csv")).unwrap_err();
        assert!(matches!(error, Error::Input(message) if message.starts_with("no-such-file.csv: ")));
    }
}
