//! What a Realtime session says about its audio, in the current form or the beta's.

use audio::g711::Law;
use audio::{PcmReader, Rate, g711, pcm};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Linear(Rate),
    Telephone(Law),
}

impl Format {
    const USUAL: Self = Self::Linear(Rate(24_000));

    fn of(format: &Value) -> Result<Self, String> {
        match format.get("type").unwrap_or(format).as_str() {
            None | Some("audio/pcm" | "pcm16") => match format["rate"].as_u64() {
                None => Ok(Self::USUAL),
                Some(rate @ 8000..=96_000) => Ok(Self::Linear(Rate(rate as u32))),
                Some(rate) => Err(format!("its session has audio at {rate} Hz")),
            },
            Some("audio/pcmu" | "g711_ulaw") => Ok(Self::Telephone(Law::Mu)),
            Some("audio/pcma" | "g711_alaw") => Ok(Self::Telephone(Law::A)),
            Some(other) => Err(format!("its session has the unknown audio format `{other}`")),
        }
    }

    pub(crate) fn rate(self) -> Rate {
        match self {
            Self::Linear(rate) => rate,
            Self::Telephone(_) => g711::RATE,
        }
    }

    pub(crate) fn encode(self, samples: &[f32]) -> String {
        BASE64_STANDARD.encode(match self {
            Self::Linear(_) => pcm::encode(samples),
            Self::Telephone(law) => law.encode(samples),
        })
    }

    pub(crate) fn decode(self, text: &str, reader: &mut PcmReader) -> Option<Vec<f32>> {
        let bytes = BASE64_STANDARD.decode(text).ok()?;
        Some(match self {
            Self::Linear(_) => reader.push(&bytes),
            Self::Telephone(law) => law.decode(&bytes),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Session {
    pub input: Format,
    pub output: Format,
    /// Otherwise the client says when the caller has finished.
    pub(crate) detects_turns: bool,
    /// Whether the caller's speech stops a reply.
    pub(crate) yields: bool,
}

impl Session {
    pub(crate) const USUAL: Self =
        Self { input: Format::USUAL, output: Format::USUAL, detects_turns: true, yields: true };

    pub(crate) fn of(session: &Value) -> Result<Self, String> {
        let setting = |current: &str, beta: &str| session.pointer(current).or(session.get(beta));
        let format = |current, beta| Format::of(setting(current, beta).unwrap_or(&Value::Null));
        let detection = setting("/audio/input/turn_detection", "turn_detection");
        Ok(Self {
            input: format("/audio/input/format", "input_audio_format")?,
            output: format("/audio/output/format", "output_audio_format")?,
            detects_turns: !detection.is_some_and(Value::is_null),
            yields: detection.is_none_or(|detection| detection["interrupt_response"] != false),
        })
    }
}
