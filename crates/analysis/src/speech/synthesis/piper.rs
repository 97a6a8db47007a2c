//! Piper: small, fast English voices.

use std::collections::HashMap;
use std::path::Path;

use audio::{Clip, Decibels, Millis, Rate, Shape, mean_power, reshape};
use base::{Error, Result};
use rten_tensor::Tensor;
use serde::Deserialize;

use super::network::Network;
use super::{Delivery, Voice, espeak};

/// Where the model draws noise, for the durations and for the sound.
const NOISE_NODES: [&str; 2] = ["/dp/RandomNormalLike_output_0", "/RandomNormalLike_output_0"];

#[derive(Deserialize)]
struct Settings {
    audio: AudioSettings,
    espeak: EspeakSettings,
    inference: InferenceSettings,
    phoneme_id_map: HashMap<char, Vec<i32>>,
}

#[derive(Deserialize)]
struct AudioSettings {
    sample_rate: Rate,
}

#[derive(Deserialize)]
struct EspeakSettings {
    voice: String,
}

#[derive(Deserialize)]
struct InferenceSettings {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

pub(crate) struct Piper {
    network: Network,
    settings: Settings,
}

impl Piper {
    pub(crate) fn load(folder: &Path, voice: Voice) -> Result<Self> {
        let model = folder.join(format!("en_US-{voice}-medium.onnx"));
        let path = model.with_added_extension("json");
        let text = std::fs::read_to_string(&path).map_err(|cause| Error::bad_file(&path, cause))?;
        let settings = serde_json::from_str(&text).map_err(|cause| Error::bad_file(&path, cause))?;
        Ok(Self { network: Network::load(&model)?, settings })
    }

    pub(crate) fn phonemes(&self, text: &str) -> Result<String> {
        Ok(espeak::phonemes(text, &self.settings.espeak.voice)?.replace(espeak::TIE, ""))
    }

    pub(crate) fn speak(&self, phonemes: &str, delivery: &Delivery) -> Result<Clip> {
        let padded = phonemes.chars().filter(|phoneme| self.settings.phoneme_id_map.contains_key(phoneme));
        let symbols = "^_".chars().chain(padded.flat_map(|phoneme| [phoneme, '_'])).chain(['$']);
        let ids: Vec<i32> =
            symbols.filter_map(|symbol| self.settings.phoneme_id_map.get(&symbol)).flatten().copied().collect();
        let InferenceSettings { noise_scale, length_scale, noise_w } = self.settings.inference;

        let mut pass = self.network.pass();
        pass.set("input_lengths", Tensor::from([ids.len() as i32]))?;
        pass.set("input", Tensor::from_data(&[1, ids.len()], ids))?;
        pass.set("scales", Tensor::from([noise_scale, length_scale / delivery.speed, noise_w]))?;
        // Seeded noise gives the same sound on every machine, so that a case is the same test everywhere.
        let mut random = fastrand::Rng::with_seed(0);
        for node in NOISE_NODES {
            pass.edit(node, |noise| noise.fill_with(|| gaussian(&mut random)))?;
        }
        let clip = with_short_pauses(Clip::new(self.settings.audio.sample_rate, pass.finish("output")?));
        if delivery.pitch_shift_semitones == 0.0 && delivery.pitch_range == 1.0 {
            return Ok(clip);
        }
        let (pitch_range, pitch_shift_st) = (delivery.pitch_range, delivery.pitch_shift_semitones);
        Ok(reshape(&clip, &Shape { pitch_range, pitch_shift_st, ..Shape::default() }))
    }
}

/// These voices were trained on audiobooks, and may rest for over a second at a comma. Any bot would take that for the
/// end of the caller's turn.
fn with_short_pauses(clip: Clip) -> Clip {
    const FRAME: Millis = Millis(10.0);
    const LONGEST_PAUSE: Millis = Millis(340.0);
    /// Under the loudest frame.
    const QUIET: Decibels = Decibels(-35.0);
    let frames: Vec<&[f32]> = clip.samples.chunks(clip.rate.samples_in(FRAME)).collect();
    let loudest = frames.iter().map(|frame| mean_power(frame)).fold(0.0, f32::max);
    let is_quiet = |frame: &[f32]| mean_power(frame) < loudest * QUIET.amplitude().powi(2);
    let half = (LONGEST_PAUSE.0 / FRAME.0) as usize / 2;
    let kept = frames.chunk_by(|frame, next| is_quiet(frame) && is_quiet(next)).flat_map(|run| {
        let (start, rest) = run.split_at(half.min(run.len()));
        start.iter().chain(&rest[rest.len().saturating_sub(half)..])
    });
    Clip::new(clip.rate, kept.flat_map(|frame| frame.iter().copied()).collect())
}

fn gaussian(random: &mut fastrand::Rng) -> f32 {
    (-2.0 * (1.0 - random.f32()).ln()).sqrt() * (std::f32::consts::TAU * random.f32()).cos()
}
