//! Converts a whisper model from the hub's layout to ggml with 8-bit weights, a megabyte at a time.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use base::{Error, Result};
use itertools::Itertools;
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};
use serde::de::DeserializeOwned;

use super::ggml::{self, Dimensions, Storage};

pub(crate) const WEIGHTS: &str = "model.safetensors";
const VALUES_AT_ONCE: usize = 1 << 18;

/// The hub's names for parts of the model, and whisper.cpp's. They are replaced in this order.
const RENAMES: [(&str, &str); 18] = [
    (".layers.", ".blocks."),
    ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"),
    ("embed_positions.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
    ("self_attn_layer_norm", "attn_ln"),
    ("encoder_attn_layer_norm", "cross_attn_ln"),
    ("final_layer_norm", "mlp_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
    ("model.encoder", "encoder"),
    ("model.decoder", "decoder"),
];

/// `folder` holds `config.json`, `vocab.json` and `model.safetensors`.
pub(crate) fn to_ggml(folder: &Path, destination: &Path) -> Result<()> {
    ggml::require_processor()?;
    let (preamble, source) = (read_preamble(folder)?, folder.join(WEIGHTS));
    let weights = File::open(&source).map_err(|cause| Error::bad_file(&source, cause))?;
    eprintln!("  converting to ggml with 8-bit weights");
    write(&preamble, &source, &mut BufReader::new(weights), destination)
}

/// The same for `weights` that are still on their way into `folder`, once [`ggml::require_processor`] has passed.
pub(crate) fn stream_to_ggml(folder: &Path, weights: &mut dyn Read, destination: &Path) -> Result<()> {
    write(&read_preamble(folder)?, &folder.join(WEIGHTS), weights, destination)
}

fn read_preamble(folder: &Path) -> Result<Vec<u8>> {
    let config = folder.join("config.json");
    let dimensions: Dimensions = read_json(&config)?;
    if !ggml::are_whisper_sizes(dimensions.in_file_order()) {
        return Err(Error::bad_file(&config, "these are not the sizes of a whisper model"));
    }
    Ok(preamble(&dimensions, &read_vocabulary(&folder.join("vocab.json"))?))
}

/// Reads `weights` once through: the format leaves no gap between its tensors.
fn write(preamble: &[u8], source: &Path, weights: &mut dyn Read, destination: &Path) -> Result<()> {
    let unreadable = |cause| Error::bad_file(source, format!("cannot read it as whisper's safetensors: {cause}"));
    let tensors = read_header(weights).map_err(unreadable)?;
    let unwritable = |cause| Error::cannot_write(destination, cause);
    let mut output = BufWriter::new(File::create(destination).map_err(unwritable)?);
    output.write_all(preamble).map_err(unwritable)?;
    for hub_name in tensors.offset_keys() {
        let Some(tensor) = tensors.info(&hub_name) else { continue };
        // The output projection is the token embedding again.
        if hub_name == "proj_out.weight" {
            let (start, end) = tensor.data_offsets;
            io::copy(&mut Read::take(&mut *weights, (end - start) as u64), &mut io::sink()).map_err(unreadable)?;
            continue;
        }
        let name = RENAMES.iter().fold(hub_name, |name, (from, to)| name.replace(from, to));
        let (header, storage) = tensor_header(&name, tensor).map_err(unreadable)?;
        output.write_all(&header).map_err(unwritable)?;
        let count = tensor.shape.iter().product();
        for done in (0..count).step_by(VALUES_AT_ONCE) {
            let values = read_values(weights, tensor.dtype, VALUES_AT_ONCE.min(count - done));
            output.write_all(&storage.encode(&values.map_err(unreadable)?)).map_err(unwritable)?;
        }
    }
    output.flush().map_err(unwritable)?;
    ggml::check(destination).map_err(|_| Error::bad_file(source, "its tensors do not fit config.json"))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let file = File::open(path).map_err(|cause| Error::bad_file(path, cause))?;
    serde_json::from_reader(BufReader::new(file)).map_err(|cause| Error::bad_file(path, cause))
}

/// The bytes of each text token, in order of id.
fn read_vocabulary(path: &Path) -> Result<Vec<Vec<u8>>> {
    // The file spells a printable byte as itself, and the others as the characters from U+0100 on.
    let (printable, others): (Vec<u8>, Vec<u8>) =
        (0..=u8::MAX).partition(|byte| matches!(byte, b'!'..=b'~' | 0xA1..=0xAC | 0xAE..=0xFF));
    let as_itself = printable.into_iter().map(|byte| (char::from(byte), byte));
    let byte_of: HashMap<char, u8> = as_itself.chain(('\u{100}'..).zip(others)).collect();

    let ids: HashMap<String, usize> = read_json(path)?;
    let tokens = ids.into_iter().filter(|(token, _)| token != "<|endoftext|>").map(|(token, id)| (id, token));
    let decode = |(place, (id, token)): (usize, (usize, String))| {
        let bytes: Option<Vec<u8>> = token.chars().map(|character| byte_of.get(&character).copied()).collect();
        bytes.filter(|_| place == id).ok_or_else(|| Error::bad_file(path, format!("token {place} is not whisper's")))
    };
    tokens.sorted_unstable().enumerate().map(decode).collect()
}

/// Leaves the file at the start of the tensors' data.
fn read_header(file: &mut dyn Read) -> io::Result<Metadata> {
    let mut header_bytes = [0; 8];
    file.read_exact(&mut header_bytes)?;
    Ok(serde_json::from_reader(Read::take(file, u64::from_le_bytes(header_bytes)))?)
}

fn read_values(file: &mut dyn Read, format: Dtype, count: usize) -> io::Result<Vec<f32>> {
    let mut bytes = vec![0; count * format.bitsize() / 8];
    file.read_exact(&mut bytes)?;
    let pairs = bytes.as_chunks().0.iter();
    match format {
        Dtype::F32 => Ok(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()),
        Dtype::F16 => Ok(pairs.map(|&value| half::f16::from_le_bytes(value).to_f32()).collect()),
        Dtype::BF16 => Ok(pairs.map(|&value| half::bf16::from_le_bytes(value).to_f32()).collect()),
        other => Err(io::Error::other(format!("its weights are {other:?}, not floating point"))),
    }
}

fn little_endian(numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
    numbers.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn preamble(dimensions: &Dimensions, vocabulary: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = little_endian([ggml::MAGIC]);
    bytes.extend(little_endian(dimensions.in_file_order()));
    bytes.extend(little_endian([ggml::Q8_FILE_TYPE, dimensions.num_mel_bins, ggml::SPECTRUM_BINS]));
    bytes.extend(Storage::F32.encode(&mel_filters(dimensions.num_mel_bins)));
    bytes.extend(little_endian([vocabulary.len() as u32]));
    for token in vocabulary {
        bytes.extend(little_endian([token.len() as u32]));
        bytes.extend(token);
    }
    bytes
}

fn tensor_header(name: &str, tensor: &TensorInfo) -> io::Result<(Vec<u8>, Storage)> {
    // ggml lists the innermost dimension first.
    let mut shape: Vec<u32> = tensor.shape.iter().rev().map(|&size| size as u32).collect();
    let storage = match shape[..] {
        [_, _, _] => Storage::F16,
        [_, _] if name.ends_with("positional_embedding") => Storage::F32,
        [row, _] if row.is_multiple_of(32) => Storage::Q8,
        [_] => Storage::F32,
        _ => return Err(io::Error::other(format!("{name} has the shape {:?}", tensor.shape))),
    };
    if name.contains(".conv") && name.ends_with(".bias") {
        shape.insert(0, 1);
    }
    let mut header = little_endian([shape.len() as u32, name.len() as u32, storage as u32].into_iter().chain(shape));
    header.extend(name.as_bytes());
    Ok((header, storage))
}

/// Triangles of equal area up to 8 kHz on Slaney's mel scale, which is linear below 1 kHz. They are computed because
/// newer checkpoints do not list them.
fn mel_filters(count: u32) -> Vec<f32> {
    let log_step = 6.4f64.ln() / 27.0;
    let top = 15.0 + 8f64.ln() / log_step;
    let corner = |index: u32| match top * f64::from(index) / f64::from(count + 1) {
        mel if mel < 15.0 => mel * 1000.0 / 15.0,
        mel => 1000.0 * (log_step * (mel - 15.0)).exp(),
    };
    let filter = |index| {
        let [low, peak, high] = [index, index + 1, index + 2].map(corner);
        (0..ggml::SPECTRUM_BINS).map(move |bin| {
            let hertz = f64::from(bin) * 40.0;
            let height = ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak)).max(0.0);
            (height * 2.0 / (high - low)) as f32
        })
    };
    (0..count).flat_map(filter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mel_filters_are_those_that_whisper_was_trained_with() {
        let filters = mel_filters(80);
        // Peaks from openai/whisper-base's preprocessor_config.json.
        for (filter, bin, weight) in [(0, 1, 0.024863), (25, 24, 0.020874), (50, 63, 0.009462), (79, 192, 0.003165)] {
            assert!((filters[filter * 201 + bin] / weight - 1.0).abs() < 1e-3, "filter {filter}");
        }
    }

    #[test]
    fn the_weights_are_fetched_after_all_that_their_conversion_needs() {
        assert!(crate::whispers().all(|model| model.files.last().unwrap().name() == WEIGHTS));
    }

    #[test]
    fn weights_of_half_precision_are_read_too() {
        let mut file: &[u8] = &[0x00, 0xBE, 0xC0, 0xBF, 0, 0];
        assert_eq!(read_values(&mut file, Dtype::F16, 1).unwrap(), [-1.5]);
        assert_eq!(read_values(&mut file, Dtype::BF16, 1).unwrap(), [-1.5]);
        assert!(read_values(&mut file, Dtype::I16, 1).is_err());
    }
}
