//! Telnyx media streaming, with the rig as Telnyx: JSON text messages that hold μ-law audio at 8 kHz.

use audio::Millis;
use audio::g711::{self, Law};
use base::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use format::target::Address;
use serde_json::{Value, json};

use crate::Dialer;
use crate::network::websocket::WebSocketServer;
use crate::protocol::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};
use crate::protocol::ids;

const FRAME_MS: usize = 20;

pub(super) fn dialer(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = WebSocketServer::new(&mut address)?;
    server.dialer(address, &[], || Ok(Telnyx { stream: ids::uuid_text(ids::uuid()), messages: 0, chunks: 0 }))
}

struct Telnyx {
    stream: String,
    /// How many have been sent.
    messages: usize,
    chunks: usize,
}

impl Telnyx {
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
        if self.messages > 0 {
            return Vec::new();
        }
        // These numbers are reserved for fiction.
        let start = json!({
            "call_control_id": self.stream, "from": "+12025550100", "to": "+12025550199",
            "media_format": { "encoding": "PCMU", "sample_rate": 8000, "channels": 1 },
        });
        vec![Frame::json(json!({ "event": "connected", "version": "1.0.0" })), self.message("start", start)]
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        let (event, body) = match message {
            Outgoing::Audio(samples) => {
                self.chunks += 1;
                let [chunk, time] = [self.chunks, FRAME_MS * (self.chunks - 1)].map(|count| count.to_string());
                let payload = BASE64_STANDARD.encode(Law::Mu.encode(&samples));
                ("media", json!({ "track": "inbound", "chunk": chunk, "timestamp": time, "payload": payload }))
            }
            Outgoing::KeyUp(key) => ("dtmf", json!({ "digit": key })),
            Outgoing::Mark(name) => ("mark", json!({ "name": name })),
            Outgoing::HangUp => ("stop", json!({ "call_control_id": self.stream })),
            _ => return Vec::new(),
        };
        vec![self.message(event, body)]
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let message = frame.into_json()?;
        Ok(vec![match message["event"].as_str().unwrap_or_default() {
            "media" => {
                let payload = message["media"]["payload"].as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
                Incoming::Audio(Law::Mu.decode(&payload.ok_or("its `media` message has no `payload` in base64")?))
            }
            "mark" => {
                let name = message["mark"]["name"].as_str().filter(|name| name.len() <= 1024);
                Incoming::Mark(name.ok_or("its `mark` message has no usable `name`")?.into())
            }
            "clear" => Incoming::Clear,
            _ => return Ok(Vec::new()),
        }])
    }
}
