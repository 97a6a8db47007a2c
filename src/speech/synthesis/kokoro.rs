//! Kokoro: one larger model with many English and Mandarin voices.

use std::collections::HashMap;
use std::path::Path;

use rten_tensor::Tensor;

use super::network::Network;
use super::{Delivery, espeak};
use crate::audio::{Clip, mean_power};
use crate::error::{Error, Result};
use crate::time::{Millis, Rate};

const RATE: Rate = Rate(24_000);

/// A voice file holds one style of this many numbers for each length of sentence.
const STYLE_LENGTH: usize = 256;

/// Frames of 25 ms for each token.
const DURATIONS: &str = "/encoder/Clip_output_0";
/// The pitch curve, in hertz.
const PITCH: &str = "/encoder/Reshape_output_0";
/// All that the decoder needs from the encoder.
const ENCODED: [&str; 3] = [PITCH, "/encoder/Reshape_1_output_0", "/encoder/MatMul_1_output_0"];
/// The tangent of the source's phase, which is 0/0 wherever the source is silent.
const PHASE_TANGENT: &str = "/decoder/decoder/generator/Div_output_0";

/// Lower values on the pitch curve stand for unvoiced sound.
const LOWEST_PITCH_HZ: f32 = 50.0;

/// A syllable that begins with the silence of closed lips.
const CARRIER: &str = "pa→.";
const CLOSURE: Millis = Millis(10.0);

/// From espeak-ng's IPA to the spellings that Kokoro learnt, applied in order.
const ENGLISH_SPELLINGS: [(&str, &str); 17] = [
    ("ʔn\u{329}", "tᵊn"),
    ("a^ɪ", "I"),
    ("a^ʊ", "W"),
    ("e^ɪ", "A"),
    ("o^ʊ", "O"),
    ("ɔ^ɪ", "Y"),
    ("d^ʒ", "ʤ"),
    ("t^ʃ", "ʧ"),
    ("ə^l", "ᵊl"),
    ("ɚ", "əɹ"),
    ("r", "ɹ"),
    ("ɾ", "T"),
    ("ʔ", "t"),
    ("^", ""),
    ("ɜːɹ", "ɜɹ"),
    ("ɜː", "ɜɹ"),
    ("ː", ""),
];

pub fn english_phonemes(text: &str) -> Result<String> {
    let phonemes = espeak::phonemes(text, "en-us")?;
    Ok(ENGLISH_SPELLINGS.iter().fold(phonemes, |phonemes, (ipa, letter)| phonemes.replace(ipa, letter)))
}

pub struct Kokoro {
    network: Network,
    vocabulary: HashMap<char, i32>,
}

impl Kokoro {
    pub fn load(folder: &Path) -> Result<Self> {
        Ok(Self { network: Network::load(&folder.join("model.onnx"))?, vocabulary: read_vocabulary(folder)? })
    }

    /// Kokoro garbles a Mandarin syllable that stands alone. So it says a second one, which is cut off again.
    pub fn speak_syllable(&self, phonemes: &str, voice_file: &Path, delivery: &Delivery) -> Result<Clip> {
        let syllable = phonemes.trim_end_matches(|symbol: char| symbol.is_ascii_punctuation());
        let carrier = std::env::var("K_C").unwrap_or(CARRIER.into());
        let mut clip = self.speak(&format!("{syllable}{carrier}"), voice_file, delivery)?;
        if std::env::var("K_WHOLE").is_ok() {
            return Ok(clip);
        }
        let frame = RATE.samples_in(CLOSURE);
        let powers: Vec<f32> = clip.samples.chunks(frame).map(mean_power).collect();
        let loud = powers.iter().copied().fold(0.0, f32::max) / 30.0;
        let (first, last) =
            (powers.iter().position(|&power| power > loud), powers.iter().rposition(|&power| power > loud));
        let (Some(first), Some(last)) = (first, last) else { return Ok(clip) };
        let middle = first + (last - first) / 4..last - (last - first) / 5;
        let closure = middle.min_by(|&left, &right| powers[left].total_cmp(&powers[right])).unwrap_or(last);
        clip.samples.truncate((closure + 1) * frame);
        clip.samples
            .iter_mut()
            .rev()
            .take(frame)
            .enumerate()
            .for_each(|(left, sample)| *sample *= left as f32 / frame as f32);
        Ok(clip)
    }

    pub fn speak(&self, phonemes: &str, voice_file: &Path, delivery: &Delivery) -> Result<Clip> {
        let known = phonemes.chars().filter_map(|phoneme| self.vocabulary.get(&phoneme).copied());
        let tokens: Vec<i32> = [0].into_iter().chain(known).chain([0]).collect();
        let style = read_style(voice_file, tokens.len().saturating_sub(3))?;

        let mut pass = self.network.pass();
        pass.set("input_ids", Tensor::from_data(&[1, tokens.len()], tokens))?;
        pass.set("style", Tensor::from_data(&[1, STYLE_LENGTH], style))?;
        pass.set("speed", Tensor::from([delivery.speed]))?;
        if let Ok(cap) = std::env::var("K_TAIL") {
            let cap: f32 = cap.parse().unwrap();
            pass.keep(&[DURATIONS, "/encoder/predictor/text_encoder/Concat_4_output_0"])?;
            pass.edit(DURATIONS, |frames| {
                frames.iter_mut().rev().take(3).for_each(|length| *length = length.min(cap))
            })?;
        }
        pass.keep(&ENCODED)?;
        pass.edit(PITCH, |curve| bend(curve, delivery))?;
        pass.edit(PHASE_TANGENT, |tangents| {
            tangents.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0)
        })?;
        Ok(Clip::new(RATE, pass.finish("waveform")?))
    }
}

/// The token for each phoneme that the model knows.
pub fn read_vocabulary(folder: &Path) -> Result<HashMap<char, i32>> {
    let path = folder.join("tokenizer.json");
    let text = std::fs::read_to_string(&path).map_err(|cause| Error::bad_file(&path, cause))?;
    serde_json::from_str(&text)
        .and_then(|mut tokenizer: serde_json::Value| serde_json::from_value(tokenizer["model"]["vocab"].take()))
        .map_err(|cause| Error::bad_file(&path, cause))
}

fn read_style(path: &Path, row: usize) -> Result<Vec<f32>> {
    let bytes = std::fs::read(path).map_err(|cause| Error::bad_file(path, cause))?;
    let style = bytes.as_chunks::<4>().0.chunks_exact(STYLE_LENGTH).nth(row);
    let style = style.ok_or_else(|| Error::bad_file(path, "too short for a Kokoro voice"))?;
    Ok(style.iter().map(|&number| f32::from_le_bytes(number)).collect())
}

/// Moves the pitch before the sound is made, which leaves none of the roughness of moving it afterwards.
fn bend(curve: &mut [f32], delivery: &Delivery) {
    let mut voiced: Vec<f32> = curve.iter().copied().filter(|&pitch| pitch > LOWEST_PITCH_HZ).collect();
    voiced.sort_by(f32::total_cmp);
    let Some(&median) = voiced.get(voiced.len() / 2) else { return };
    let shift = (delivery.pitch_shift_semitones / 12.0).exp2();
    for pitch in curve.iter_mut().filter(|pitch| **pitch > LOWEST_PITCH_HZ) {
        *pitch = median * shift * (*pitch / median).powf(delivery.pitch_range);
    }
}
