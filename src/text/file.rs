//! Text files as people save them, in whatever encoding their editor or spreadsheet chose.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::language::is_chinese_character;
use crate::error::{Error, Result};

/// Reads UTF-8, UTF-16, GBK, Big5 or Windows-1252. The result has no byte-order mark, and its lines end in `\n`.
pub fn read_file(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|cause| Error::bad_file(path, cause))?;
    decode(&bytes).map_err(|cause| Error::bad_file(path, cause))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    let text = if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        as_text(&bytes[mark..], encoding)
            .ok_or_else(|| format!("it is marked as {}, but is not valid text in that encoding", encoding.name()))?
    } else if let Some(text) = as_text(bytes, UTF_8).or_else(|| as_unmarked_utf16(bytes)) {
        text
    } else if let Some(line) = damaged_utf8_line(bytes) {
        return Err(format!("line {line} is not valid UTF-8, though the rest is"));
    } else {
        as_legacy(bytes).ok_or("this is not a text file; save it as UTF-8 text")?
    };
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn as_text(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    let is_binary = |character: char| character.is_control() && !matches!(character, '\t'..='\r' | '\x1b');
    (!text.contains(is_binary)).then(|| text.into_owned())
}

/// Almost any bytes decode as UTF-16, so the text must also be made of what English and Mandarin are written with.
fn as_unmarked_utf16(bytes: &[u8]) -> Option<String> {
    if !bytes.contains(&0) {
        return None;
    }
    let is_usual = |character: &char| {
        matches!(character, '\0'..='\u{17F}' | '\u{2010}'..='\u{20AC}' | '\u{3000}'..='\u{301F}' | '\u{FF00}'..='\u{FFE5}')
            || is_chinese_character(*character)
    };
    [UTF_16BE, UTF_16LE]
        .into_iter()
        .filter_map(|encoding| as_text(bytes, encoding))
        .filter(|text| text.chars().filter(is_usual).count() * 10 >= text.chars().count() * 9)
        .max_by_key(|text| text.chars().filter(char::is_ascii).count())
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

fn as_legacy(bytes: &[u8]) -> Option<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    if [GBK, BIG5].contains(&guess) {
        return as_text(bytes, guess);
    }
    // A few Chinese characters are too little for the detector. Common ones take two high bytes each, where an
    // accent or a curly quote stands alone.
    let paired = bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0 && run.iter().all(|&byte| byte >= 0xA1));
    paired.then(|| as_text(bytes, GBK)).flatten().or_else(|| as_text(bytes, WINDOWS_1252))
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
