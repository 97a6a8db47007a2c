//! Telnyx media streaming, with the rig as Telnyx: JSON text messages that hold G.711 audio.

use audio::g711::{self, Law};
use audio::{Millis, PcmReader};
use serde_json::{Map, Value, json};

use super::carrier::{PhoneCall, Stream};
use super::dialect::{Dialect, Encoding, Frame, Framing, Incoming, Outgoing};
use super::ids;

const FRAME_MS: usize = 20;

pub(crate) struct Telnyx {
    call: String,
    stream: String,
    caller: Encoding,
    bot: Encoding,
    /// How many have been sent.
    messages: usize,
    chunks: usize,
    unsent: Vec<Frame>,
}

impl Telnyx {
    /// Fails with what the rig cannot do of the stream.
    pub(crate) fn new(call: PhoneCall, stream: &Stream) -> Result<Self, String> {
        let codec = |attribute: &str| match stream.attributes.get(attribute).map_or("PCMU", String::as_str) {
            "PCMU" | "default" => Ok(("PCMU", Encoding::Telephone(Law::Mu))),
            "PCMA" => Ok(("PCMA", Encoding::Telephone(Law::A))),
            other => Err(format!("its stream asks for the codec {other:.20}, and the rig has PCMU and PCMA")),
        };
        let ((name, caller), (_, bot)) = (codec("codec")?, codec("bidirectionalCodec")?);
        let parameters: Map<_, _> =
            stream.parameters.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let start = json!({
            "user_id": call.account, "call_control_id": call.id, "from": call.from, "to": call.to,
            "custom_parameters": parameters, "media_format": { "encoding": name, "sample_rate": 8000, "channels": 1 },
        });
        let mut telnyx = Self {
            call: call.id,
            stream: ids::uuid_text(ids::uuid()),
            caller,
            bot,
            messages: 0,
            chunks: 0,
            unsent: Vec::new(),
        };
        telnyx.unsent =
            vec![Frame::json(json!({ "event": "connected", "version": "1.0.0" })), telnyx.message("start", start)];
        Ok(telnyx)
    }

    fn message(&mut self, event: &str, body: Value) -> Frame {
        self.messages += 1;
        let number = self.messages.to_string();
        Frame::json(json!({ "event": event, "sequence_number": number, "stream_id": self.stream, event: body }))
    }
}

impl Dialect for Telnyx {
    fn framing(&self) -> Framing {
        Framing { signals_keys: true, ..Framing::new(g711::RATE, g711::RATE, Millis(FRAME_MS as f64)) }
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        let (event, body) = match message {
            Outgoing::Audio(samples) => {
                self.chunks += 1;
                let [chunk, time] = [self.chunks, FRAME_MS * (self.chunks - 1)].map(|count| count.to_string());
                let payload = self.caller.encode(&samples);
                ("media", json!({ "track": "inbound", "chunk": chunk, "timestamp": time, "payload": payload }))
            }
            Outgoing::KeyUp(key) => ("dtmf", json!({ "digit": key })),
            Outgoing::Mark(name) => ("mark", json!({ "name": name })),
            Outgoing::HangUp => ("stop", json!({ "call_control_id": self.call })),
            _ => return Vec::new(),
        };
        vec![self.message(event, body)]
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let message = frame.into_json()?;
        Ok(vec![match message["event"].as_str().unwrap_or_default() {
            "media" => {
                let samples = self.bot.decode(&message["media"]["payload"], &mut PcmReader::default());
                Incoming::Audio(samples.ok_or("its `media` message has no `payload` in base64")?)
            }
            "mark" => Incoming::mark(&message["mark"]["name"]).ok_or("its `mark` message has no usable `name`")?,
            "clear" => Incoming::Clear,
            _ => return Ok(Vec::new()),
        }])
    }
}
