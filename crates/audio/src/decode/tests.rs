use super::*;
use crate::Clip;

fn read(name: &str, bytes: &[u8]) -> Result<Clip> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Clip::read(&folder.path().join(name))
}

/// 16-bit mono at 8 kHz, with `between` after its format.
fn wav(kind: &[u8], whole: u32, between: &[u8], size: u32, audio: &[u8]) -> Vec<u8> {
    let ordered = |number: u32, width: usize| {
        let mut bytes = number.to_le_bytes()[..width].to_vec();
        if kind == b"RIFX" {
            bytes.reverse();
        }
        bytes
    };
    let format =
        [(16, 4), (1, 2), (1, 2), (8000, 4), (16_000, 4), (2, 2), (16, 2)].map(|(it, width)| ordered(it, width));
    [kind, &ordered(whole, 4), b"WAVEfmt ", &format.concat(), between, b"data", &ordered(size, 4), audio].concat()
}

#[test]
fn every_kind_of_wav_header_gives_the_same_samples() {
    let (audio, tags) = ([0, 0x40, 0, 0xC0], b"LIST\x04\0\0\0INFO");
    let tagged = [&audio[..], tags].concat();
    let sizes = [&b"ds64\x1C\0\0\0"[..], &[0; 8], &4u64.to_le_bytes(), &[0; 12]].concat();
    for (name, bytes) in [
        ("tagged", wav(b"RIFF", 52, b"", 4, &tagged)),
        ("big-endian", wav(b"RIFX", 40, b"", 4, &[0x40, 0, 0xC0, 0])),
        ("large", wav(b"RF64", u32::MAX, &sizes, u32::MAX, &tagged)),
        ("streamed", wav(b"RIFF", u32::MAX, b"", u32::MAX, &audio)),
        ("never finished", wav(b"RIFF", 0, b"", 0, &audio)),
        ("half finished", wav(b"RIFF", 40, b"", 0, &audio)),
        ("cut short", wav(b"RIFF", 9036, b"", 9000, &[&audio[..], &[7]].concat())),
        ("padded", wav(b"RIFF", 50, b"note\x01\0\0\0x\0", 4, &audio)),
        ("not padded", wav(b"RIFF", 49, b"note\x01\0\0\0x", 4, &audio)),
    ] {
        assert_eq!(read("a.wav", &bytes), Ok(Clip::new(Rate(8000), vec![0.5, -0.5])), "{name}");
    }
    assert_eq!(read("a.wav", &wav(b"RIFF", 48, b"", 0, tags)).unwrap().samples, [0.0; 0]);
}

#[test]
fn a_damaged_header_is_read_or_refused() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..3000 {
        let mut bytes = wav(b"RIFF", 236, b"", 200, &[1; 200]);
        (0..random.usize(1..4)).for_each(|_| bytes[random.usize(12..44)] = random.choice([0, 1, 3, 64, 255]).unwrap());
        bytes.truncate(random.usize(12..400));
        if let Ok(mut opened) = wav::open(std::io::Cursor::new(bytes)) {
            let block = opened.source.next_block().ok().flatten();
            assert!(block.is_none_or(|(_, block)| block.iter().map(Vec::len).sum::<usize>() <= 400));
        }
    }
}

#[test]
fn headerless_audio_goes_by_its_ending_or_asks_for_its_layout() {
    assert_eq!(read("a.sln16", &[0, 0x40]), Ok(Clip::new(Rate(16_000), vec![0.5])));
    assert_eq!(read("a.ULAW", &[0xFF; 80]), Ok(Clip::new(Rate(8000), vec![0.0; 80])));
    assert!(read("a.pcm", &[0xFF; 8000]).unwrap_err().to_string().contains("--raw mulaw"));
    for typed in ["gsm", "s16le:8", "mulaw:8000:0", "mulaw:8000:1:1"] {
        assert!(typed.parse::<Layout>().is_err(), "{typed}");
    }
}
