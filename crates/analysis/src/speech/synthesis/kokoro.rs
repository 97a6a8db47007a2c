//! Kokoro: one larger model with many English and Mandarin voices.

use std::collections::HashMap;
use std::path::Path;

use audio::{Clip, Millis, Rate};
use base::{Error, Result};
use language::Language;
use rten_tensor::Tensor;

use super::network::{Network, Pass};
use super::{Delivery, espeak};

const RATE: Rate = Rate(24_000);

/// A voice file holds one style of this many numbers for each length of sentence.
const STYLE_LENGTH: usize = 256;

const DURATION_STEP: Millis = Millis(25.0);
pub(crate) const PITCH_STEP: Millis = Millis(12.5);

/// Each token's length, in steps.
const DURATIONS: &str = "/encoder/Clip_output_0";
/// The pitch curve, in hertz.
const PITCH: &str = "/encoder/Reshape_output_0";
/// All that the decoder needs from the encoder.
const ENCODED: [&str; 4] = [DURATIONS, PITCH, "/encoder/Reshape_1_output_0", "/encoder/MatMul_1_output_0"];
/// The tangent of the source's phase, which is 0/0 wherever the source is silent.
const PHASE_TANGENT: &str = "/decoder/decoder/generator/Div_output_0";

/// Lower values on the pitch curve stand for unvoiced sound.
const LOWEST_PITCH_HZ: f32 = 50.0;

/// By espeak-ng, in Kokoro's spelling.
pub(crate) fn phonemes(text: &str, language: Language) -> Result<String> {
    let (accent, spellings) = language.profile().voices.as_ref().and_then(|voices| voices.espeak).unwrap_or_default();
    Ok(spellings.iter().fold(espeak::phonemes(text, accent)?, |all, (ipa, letter)| all.replace(ipa, letter)))
}

pub(crate) struct Kokoro {
    network: Network,
    vocabulary: HashMap<char, i32>,
}

impl Kokoro {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        Ok(Self { network: Network::load(&folder.join("model.onnx"))?, vocabulary: read_vocabulary(folder)? })
    }

    /// Decides the timing and the melody, which is the quick part.
    pub(crate) fn sketch(&self, phonemes: &str, voice_file: &Path, speed: f32) -> Result<Sketch<'_>> {
        let known = phonemes.chars().filter_map(|phoneme| self.vocabulary.get(&phoneme).copied());
        let tokens: Vec<i32> = [0].into_iter().chain(known).chain([0]).collect();
        let style = read_style(voice_file, tokens.len().saturating_sub(3))?;

        let mut pass = self.network.pass();
        pass.set("input_ids", Tensor::from_data(&[1, tokens.len()], tokens))?;
        pass.set("style", Tensor::from_data(&[1, STYLE_LENGTH], style))?;
        pass.set("speed", Tensor::from([speed]))?;
        pass.keep(&ENCODED)?;
        Ok(Sketch { pass })
    }
}

pub(crate) struct Sketch<'a> {
    pass: Pass<'a>,
}

impl Sketch<'_> {
    /// When each phoneme begins, and then when the last one ends.
    pub(crate) fn phoneme_starts(&mut self) -> Result<Vec<Millis>> {
        let (mut starts, mut time) = (Vec::new(), Millis::ZERO);
        self.pass.edit(DURATIONS, |durations| {
            for &frames in durations.iter() {
                time += DURATION_STEP * f64::from(frames);
                starts.push(time);
            }
        })?;
        Ok(starts)
    }

    /// The curve is in hertz, with a value for each [`PITCH_STEP`]. Moving the pitch before the sound is made leaves
    /// none of the roughness of moving it afterwards.
    pub(crate) fn edit_pitch(&mut self, change: impl FnOnce(&mut [f32])) -> Result<()> {
        self.pass.edit(PITCH, change)
    }

    pub(crate) fn render(mut self, delivery: &Delivery) -> Result<Clip> {
        self.edit_pitch(|curve| bend(curve, delivery))?;
        self.pass.edit(PHASE_TANGENT, |tangents| {
            tangents.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0)
        })?;
        Ok(Clip::new(RATE, self.pass.finish("waveform")?))
    }
}

/// The token for each phoneme that the model knows.
pub(crate) fn read_vocabulary(folder: &Path) -> Result<HashMap<char, i32>> {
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

pub(crate) fn is_voiced(pitch: f32) -> bool {
    pitch > LOWEST_PITCH_HZ
}

pub(crate) fn median_pitch(curve: &[f32]) -> Option<f32> {
    audio::quantile(curve.iter().copied().filter(|&pitch| is_voiced(pitch)), 0.5)
}

fn bend(curve: &mut [f32], delivery: &Delivery) {
    let Some(median) = median_pitch(curve) else { return };
    let shift = (delivery.pitch_shift_semitones / 12.0).exp2();
    for pitch in curve.iter_mut().filter(|pitch| is_voiced(**pitch)) {
        *pitch = median * shift * (*pitch / median).powf(delivery.pitch_range);
    }
}
