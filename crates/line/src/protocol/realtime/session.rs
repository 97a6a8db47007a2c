//! What a Realtime session says about its audio, in the current form, the beta's or Qwen-Omni's.

use audio::Rate;
use audio::g711::Law;
use serde_json::Value;

use crate::protocol::dialect::Encoding;

const USUAL: Encoding = Encoding::Linear(Rate(24_000));
const QWENS_INPUT: Encoding = Encoding::Linear(Rate(16_000));

/// `usual` is for linear audio that states no rate.
fn encoding(format: &Value, usual: Encoding) -> Result<Encoding, String> {
    match format.get("type").unwrap_or(format).as_str() {
        None | Some("audio/pcm" | "pcm16" | "pcm24" | "pcm") => {
            match format["rate"].as_u64().or(format["sample_rate"].as_u64()) {
                None => Ok(usual),
                Some(rate) => Encoding::linear(rate).ok_or_else(|| format!("its session has audio at {rate} Hz")),
            }
        }
        Some("audio/pcmu" | "g711_ulaw") => Ok(Encoding::Telephone(Law::Mu)),
        Some("audio/pcma" | "g711_alaw") => Ok(Encoding::Telephone(Law::A)),
        Some(other) => Err(format!("its session has the unknown audio format `{other}`")),
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Session {
    pub input: Encoding,
    pub output: Encoding,
    /// Otherwise the client says when the caller has finished.
    pub(crate) detects_turns: bool,
    /// Whether the caller's speech stops a reply.
    pub(crate) yields: bool,
    /// It calls 16 kHz by OpenAI's name for 24, and cannot truncate an item.
    pub(crate) is_qwen: bool,
}

impl Session {
    pub(crate) const USUAL: Self =
        Self { input: USUAL, output: USUAL, detects_turns: true, yields: true, is_qwen: false };

    /// What `session` leaves out is as usual, not as before, since a server always sends the whole of it.
    pub(crate) fn updated(self, session: &Value) -> Result<Self, String> {
        let setting = |current: &str, beta: &str| session.pointer(current).or(session.get(beta));
        let format = |current, beta, usual| encoding(setting(current, beta).unwrap_or(&Value::Null), usual);
        let detection = setting("/audio/input/turn_detection", "turn_detection");
        let is_qwen = self.is_qwen
            || session["model"].as_str().is_some_and(|model| model.starts_with("qwen") && model.contains("realtime"));
        Ok(Self {
            input: format("/audio/input/format", "input_audio_format", if is_qwen { QWENS_INPUT } else { USUAL })?,
            output: format("/audio/output/format", "output_audio_format", USUAL)?,
            detects_turns: !detection.is_some_and(Value::is_null),
            yields: detection.is_none_or(|detection| detection["interrupt_response"] != false),
            is_qwen,
        })
    }
}
