//! What a Realtime session says about its audio, in the current form, the beta's or Qwen-Omni's.

use audio::Rate;
use audio::g711::Law;
use serde_json::{Map, Value, json};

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

/// The `session` of the update that answers `session.created`, given the user's. `None` if none is needed.
pub(super) fn update_for(created: &Value, wanted: Option<Map<String, Value>>) -> Option<Value> {
    // Such a server writes null for all that is unset, and has defaults of its own that it does not tell.
    let is_unset = created.pointer("/audio/input/format") == Some(&Value::Null);
    let mut update = Value::from(wanted.or(is_unset.then(Map::new))?);
    let format = json!({ "type": "audio/pcm", "rate": USUAL.rate().0 });
    let input = json!({ "format": format, "turn_detection": { "type": "server_vad" } });
    if is_unset {
        complete(&mut update, &json!({ "audio": { "input": input, "output": { "format": format } } }), 3);
    }
    // The current API demands it, and the beta refuses it.
    if let Some(kind) = created.get("type") {
        complete(&mut update, &json!({ "type": kind }), 1);
    }
    Some(update)
}

/// Adds the fields that `object` lacks, down to `depth`.
fn complete(object: &mut Value, defaults: &Value, depth: usize) {
    let (Some(own), Some(defaults), 1..) = (object.as_object_mut(), defaults.as_object(), depth) else { return };
    for (name, default) in defaults {
        complete(own.entry(name).or_insert(default.clone()), default, depth - 1);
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
