//! whisper.cpp's model file: little-endian sizes, the mel filters, the vocabulary, then named tensors.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use base::{Error, Result};
use serde::Deserialize;
use whisper_rs::whisper_rs_sys as sys;

pub(crate) const MAGIC: u32 = 0x6767_6d6c;
/// The frequencies in one frame of whisper's spectrogram.
pub(crate) const SPECTRUM_BINS: u32 = 201;
/// A file's type is its weights' format plus this times the version of the quantisation.
const VERSION_FACTOR: u32 = 1000;
pub(crate) const Q8_FILE_TYPE: u32 = 2 * VERSION_FACTOR + 7;

/// Each format of weights: its number in a file's header, its number beside a tensor, the values in one block and
/// that block's bytes. They are f32, f16, q4_0, q4_1, q8_0, q5_0, q5_1 and q2_k to q6_k.
const FORMATS: [(u32, u32, u64, u64); 12] = [
    (0, 0, 1, 4),
    (1, 1, 1, 2),
    (2, 2, 32, 18),
    (3, 3, 32, 20),
    (7, 8, 32, 34),
    (8, 6, 32, 22),
    (9, 7, 32, 24),
    (10, 10, 256, 84),
    (11, 11, 256, 110),
    (12, 12, 256, 144),
    (13, 13, 256, 176),
    (14, 14, 256, 210),
];

/// A model's sizes, named as in the hub's `config.json`.
#[derive(Deserialize)]
pub(crate) struct Dimensions {
    pub(crate) vocab_size: u32,
    max_source_positions: u32,
    d_model: u32,
    encoder_attention_heads: u32,
    encoder_layers: u32,
    max_target_positions: u32,
    decoder_attention_heads: u32,
    decoder_layers: u32,
    pub(crate) num_mel_bins: u32,
}

impl Dimensions {
    pub(crate) fn in_file_order(&self) -> [u32; 10] {
        [
            self.vocab_size,
            self.max_source_positions,
            self.d_model,
            self.encoder_attention_heads,
            self.encoder_layers,
            self.max_target_positions,
            self.d_model,
            self.decoder_attention_heads,
            self.decoder_layers,
            self.num_mel_bins,
        ]
    }
}

/// Whether sizes, in the file's order, are those of some whisper model.
pub(crate) fn are_whisper_sizes(sizes: [u32; 10]) -> bool {
    let [vocabulary, frames, width, audio_heads, audio_layers, tokens, text_width, text_heads, text_layers, mels] =
        sizes;
    (51_864..=51_866).contains(&vocabulary)
        && (frames, tokens) == (1500, 448)
        && (64..=1280).contains(&width)
        && text_width == width
        && [audio_heads, text_heads].iter().all(|&heads| heads.checked_mul(64) == Some(width))
        && [audio_layers, text_layers].iter().all(|layers| (1..=32).contains(layers))
        && [80, 128].contains(&mels)
}

/// Refuses a processor on which whisper.cpp, as it is built here, would die of an illegal instruction.
pub fn require_processor() -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    if !(is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("bmi2"))
    {
        return Err(Error::rig(
            "transcription needs a processor with AVX2, FMA, F16C and BMI2, and this one lacks them; \
             in a virtual machine, pass the host's processor type through",
        ));
    }
    Ok(())
}

/// Walks the whole file's structure, since whisper.cpp aborts on a malformed model and accepts one cut short.
pub(crate) fn check(path: &Path) -> Result<()> {
    let file = File::open(path).map_err(|cause| Error::bad_file(path, cause))?;
    walk(file).map_err(|cause| {
        let cause =
            if cause.kind() == io::ErrorKind::UnexpectedEof { "it is cut short".into() } else { cause.to_string() };
        Error::bad_file(path, format!("not a whisper model in ggml format: {cause}"))
    })
}

fn walk(file: File) -> io::Result<()> {
    let length = file.metadata()?.len();
    let reader = &mut BufReader::new(file);
    require(numbers(reader)? == [MAGIC], "it does not start like one")?;
    let sizes = numbers(reader)?;
    require(are_whisper_sizes(sizes), "its sizes are not whisper's")?;
    let [vocabulary, _, width, _, audio_layers, _, _, _, text_layers, mels] = sizes;
    let [file_type, filters, bins] = numbers(reader)?;
    let weights = FORMATS.iter().find(|format| format.0 == file_type % VERSION_FACTOR);
    let weights = weights.filter(|format| u64::from(width) % format.2 == 0);
    let weights = weights.ok_or_else(|| io::Error::other("its quantisation is unknown"))?;
    require((filters, bins) == (mels, SPECTRUM_BINS), "its mel filters are damaged")?;
    reader.seek_relative(i64::from(filters * bins * 4))?;
    let [tokens] = numbers(reader)?;
    require((50_256..=vocabulary).contains(&tokens), "its vocabulary is damaged")?;
    for _ in 0..tokens {
        let [bytes] = numbers(reader)?;
        require(bytes <= 1024, "its vocabulary is damaged")?;
        reader.seek_relative(bytes.into())?;
    }
    for _ in 0..11 + 15 * audio_layers + 24 * text_layers {
        let [rank, name_bytes, tensor_type] = numbers(reader)?;
        require((1..=3).contains(&rank) && (1..=128).contains(&name_bytes), "a tensor is damaged")?;
        let format = [&FORMATS[0], &FORMATS[1], weights].into_iter().find(|format| format.1 == tensor_type);
        let &(_, _, block_values, block_bytes) = format.ok_or_else(|| io::Error::other("a tensor is damaged"))?;
        let mut values = 1u64;
        for _ in 0..rank {
            values *= u64::from(numbers::<1>(reader)?[0]);
            require(values <= u64::from(vocabulary * width).max(1 << 24), "a tensor is damaged")?;
        }
        reader.seek_relative(i64::from(name_bytes) + (values / block_values * block_bytes) as i64)?;
    }
    let end = reader.stream_position()?;
    require(end <= length, "it is cut short")?;
    require(end == length, "it has bytes after its last tensor")
}

fn require(holds: bool, otherwise: &str) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other(otherwise)) }
}

fn numbers<const COUNT: usize>(reader: &mut impl Read) -> io::Result<[u32; COUNT]> {
    let mut bytes = [[0; 4]; COUNT];
    reader.read_exact(bytes.as_flattened_mut())?;
    Ok(bytes.map(u32::from_le_bytes))
}

/// The formats in which the converter stores tensors, by their numbers in the file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    F32 = 0,
    F16 = 1,
    Q8 = 8,
}

impl Storage {
    /// For `Q8`, `values` must be whole blocks of 32.
    pub(crate) fn encode(self, values: &[f32]) -> Vec<u8> {
        match self {
            Self::F32 => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            Self::F16 => values.iter().flat_map(|&value| half::f16::from_f32(value).to_le_bytes()).collect(),
            Self::Q8 => {
                assert!(values.len().is_multiple_of(32));
                let blocks = values.len() / 32;
                // In pairs of bytes, since each block starts with an aligned 16-bit scale.
                let mut output = vec![0u16; blocks * 17];
                // SAFETY: the input holds `blocks` rows of 32 values, and the output 34 bytes for each.
                unsafe {
                    let (input, output) = (values.as_ptr(), output.as_mut_ptr().cast());
                    sys::ggml_quantize_chunk(self as _, input, output, 0, blocks as i64, 32, std::ptr::null());
                }
                output.into_iter().flat_map(u16::to_ne_bytes).collect()
            }
        }
    }
}
