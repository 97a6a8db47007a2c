//! Plivo audio streaming, with the rig as Plivo: JSON text messages that hold μ-law or linear audio.

use std::time::UNIX_EPOCH;

use audio::g711::Law;
use audio::{Millis, PcmReader, Rate};
use itertools::Itertools;
use serde_json::{Value, json};

use super::carrier::{PhoneCall, Stream};
use super::dialect::{Dialect, Encoding, Frame, Framing, Incoming, Outgoing};
use super::ids;

const FRAME_MS: u64 = 20;
/// Plivo's own, where a `<Stream>` names none.
const USUAL_TYPE: &str = "audio/x-l16;rate=8000";

pub(crate) struct Plivo {
    stream: String,
    extra_headers: String,
    encoding: Encoding,
    reader: PcmReader,
    /// In milliseconds since the Unix epoch.
    started: u64,
    messages: u64,
    chunks: u64,
    /// The checkpoints that wait for their audio, and how many more were cleared.
    checkpoints: (usize, usize),
    unsent: Vec<Frame>,
}

fn encoding(kind: &str, rate: u64) -> Option<Encoding> {
    match (kind, rate) {
        ("audio/x-mulaw", 8000) => Some(Encoding::Telephone(Law::Mu)),
        ("audio/x-l16", 8000 | 16_000) => Some(Encoding::Linear(Rate(rate as u32))),
        _ => None,
    }
}

impl Plivo {
    /// Fails with what the rig cannot do of the stream.
    pub(crate) fn new(call: PhoneCall, stream: &Stream) -> Result<Self, String> {
        let content_type = stream.attributes.get("contentType").map_or(USUAL_TYPE, String::as_str).replace(' ', "");
        let (kind, rate) = content_type.split_once(";rate=").unwrap_or((&content_type, "8000"));
        let encoding = rate.parse().ok().and_then(|rate| encoding(kind, rate));
        let encoding = encoding.ok_or_else(|| format!("Plivo has no content type `{content_type:.40}`"))?;
        let own = stream.parameters.iter().map(|(name, value)| format!("{name}={value}"));
        let mut plivo = Self {
            stream: ids::uuid_text(ids::uuid()),
            extra_headers: stream.attributes.get("extraHeaders").cloned().into_iter().chain(own).join(";"),
            encoding,
            reader: PcmReader::default(),
            started: UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            messages: 0,
            chunks: 0,
            checkpoints: (0, 0),
            unsent: Vec::new(),
        };
        let start = json!({
            "callId": call.id, "streamId": plivo.stream, "accountId": call.account, "tracks": ["inbound"],
            "mediaFormat": { "encoding": kind, "sampleRate": encoding.rate().0 },
        });
        plivo.tell(json!({ "event": "start", "start": start }));
        Ok(plivo)
    }

    fn tell(&mut self, mut message: Value) {
        self.messages += 1;
        message["sequenceNumber"] = self.messages.into();
        message["streamId"] = self.stream.as_str().into();
        message["extra_headers"] = self.extra_headers.as_str().into();
        self.unsent.push(Frame::json(message));
    }

    fn audio(&mut self, media: &Value) -> Result<Incoming, String> {
        let rate = media["sampleRate"].as_u64().or_else(|| media["sampleRate"].as_str()?.parse().ok());
        let kind = media["contentType"].as_str().and_then(|kind| kind.split(';').next());
        let stated = kind.zip(rate).and_then(|(kind, rate)| encoding(kind, rate));
        let stated = stated.ok_or("its `playAudio` has no `contentType` and `sampleRate` that Plivo takes")?;
        if stated.rate() != self.encoding.rate() {
            return Ok(Incoming::Refused("its `playAudio` is not at the rate of the stream's `contentType`".into()));
        }
        let samples = stated.decode(&media["payload"], &mut self.reader);
        Ok(Incoming::Audio(samples.ok_or("its `playAudio` has no `payload` in base64")?))
    }
}

impl Dialect for Plivo {
    fn framing(&self) -> Framing {
        let rate = self.encoding.rate();
        Framing { signals_keys: true, ..Framing::new(rate, rate, Millis(FRAME_MS as f64)) }
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        let time = (self.started + FRAME_MS * self.chunks).to_string();
        match (message, &mut self.checkpoints) {
            (Outgoing::Audio(samples), _) => {
                self.chunks += 1;
                let payload = self.encoding.encode(&samples);
                let media = json!({ "track": "inbound", "timestamp": time, "chunk": self.chunks, "payload": payload });
                self.tell(json!({ "event": "media", "media": media }));
            }
            (Outgoing::KeyUp(key), _) => {
                self.tell(json!({ "event": "dtmf", "dtmf": { "track": "inbound", "digit": key, "timestamp": time } }));
            }
            // Unlike a mark, a checkpoint whose audio was cleared is not returned.
            (Outgoing::Mark(_), (_, cleared @ 1..)) => *cleared -= 1,
            (Outgoing::Mark(name), (waiting, _)) => {
                *waiting = waiting.saturating_sub(1);
                self.tell(json!({ "event": "playedStream", "name": name }));
            }
            _ => {}
        }
        self.take_unsent()
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let message = frame.into_json()?;
        Ok(vec![match message["event"].as_str().unwrap_or_default() {
            "playAudio" => self.audio(&message["media"])?,
            "checkpoint" => {
                let mark = Incoming::mark(&message["name"]).ok_or("its `checkpoint` has no usable `name`")?;
                self.checkpoints.0 += 1;
                mark
            }
            "clearAudio" => {
                (self.checkpoints, self.reader) = ((0, self.checkpoints.0 + self.checkpoints.1), PcmReader::default());
                self.tell(json!({ "event": "clearedAudio" }));
                Incoming::Clear
            }
            _ => return Ok(Vec::new()),
        }])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::carrier::Carrier;
    use crate::protocol::dialect::testing::{as_json, audio_in};

    #[test]
    fn a_stream_is_linear_unless_it_says_otherwise_and_only_played_checkpoints_return() {
        let mut plivo = Plivo::new(PhoneCall::new(Carrier::Plivo), &Stream::default()).unwrap();
        let format = json!({ "encoding": "audio/x-l16", "sampleRate": 8000 });
        assert_eq!(as_json(plivo.take_unsent())[0]["start"]["mediaFormat"], format);
        let mut hear = |message: Value| plivo.decode(Frame::json(message)).unwrap();
        let media = json!({ "contentType": "audio/x-l16", "sampleRate": "8000", "payload": "AEA=" });
        assert_eq!(audio_in(&hear(json!({ "event": "playAudio", "media": media }))), [0.5]);
        hear(json!({ "event": "checkpoint", "name": "dropped" }));
        assert_eq!(hear(json!({ "event": "clearAudio" })), [Incoming::Clear]);
        hear(json!({ "event": "checkpoint", "name": "played" }));
        let sent = as_json(
            ["dropped", "played"].into_iter().flat_map(|name| plivo.encode(Outgoing::Mark(name.into()))).collect(),
        );
        assert_eq!(json!([sent[0]["event"], sent[1]["name"], sent.len()]), json!(["clearedAudio", "played", 2]));
    }
}
