//! A LiveKit room's data packets: an agent's transcripts as text streams, Pipecat's RTVI, remote calls and keys.

use std::collections::BTreeMap;

use audio::Millis;
use audio::codec::{FRAME, RATE};
use format::telemetry::{BotEvent, Report};
use prost::Message;
use serde_json::Value;

use crate::protocol::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};
use crate::protocol::pipecat::channel::Channel;

const TRANSCRIPTS: &str = "lk.transcription";
const IS_FINAL: &str = "lk.transcription_final";
const TRACK: &str = "lk.transcribed_track_id";
const UNSUPPORTED_METHOD: u32 = 1400;
/// In the order of their RFC 4733 codes.
const KEYS: &str = "0123456789*#ABCD";
const MOST_STREAMS: usize = 64;
const LONGEST_TEXT: usize = 32 << 10;

/// The parts of LiveKit's `DataPacket` that the rig uses.
#[derive(Message)]
struct Packet {
    #[prost(message, tag = 2)]
    user: Option<UserData>,
    /// The server lets only a dispatched agent send the caller's transcript in the caller's name.
    #[prost(string, tag = 4)]
    sender: String,
    /// Everyone, if empty.
    #[prost(string, repeated, tag = 5)]
    receivers: Vec<String>,
    #[prost(message, tag = 6)]
    key: Option<Key>,
    #[prost(message, tag = 10)]
    request: Option<Rpc>,
    #[prost(message, tag = 11)]
    receipt: Option<Rpc>,
    #[prost(message, tag = 12)]
    response: Option<RpcResponse>,
    #[prost(message, tag = 13)]
    header: Option<Header>,
    #[prost(message, tag = 14)]
    chunk: Option<Chunk>,
    #[prost(message, tag = 15)]
    trailer: Option<Trailer>,
}

#[derive(Message)]
struct UserData {
    #[prost(bytes, tag = 2)]
    payload: Vec<u8>,
}

#[derive(Message)]
struct Key {
    #[prost(uint32, tag = 3)]
    code: u32,
    #[prost(string, tag = 4)]
    digit: String,
}

#[derive(Message)]
struct Rpc {
    #[prost(string, tag = 1)]
    id: String,
}

#[derive(Message)]
struct RpcResponse {
    #[prost(string, tag = 1)]
    id: String,
    #[prost(message, tag = 3)]
    error: Option<RpcError>,
}

#[derive(Message)]
struct RpcError {
    #[prost(uint32, tag = 1)]
    code: u32,
    #[prost(string, tag = 2)]
    message: String,
}

#[derive(Message)]
struct Header {
    #[prost(string, tag = 1)]
    stream: String,
    /// In milliseconds, by the sender's clock.
    #[prost(int64, tag = 2)]
    timestamp: i64,
    #[prost(string, tag = 3)]
    topic: String,
    #[prost(btree_map = "string, string", tag = 8)]
    attributes: BTreeMap<String, String>,
}

#[derive(Message)]
struct Chunk {
    #[prost(string, tag = 1)]
    stream: String,
    #[prost(bytes, tag = 3)]
    content: Vec<u8>,
}

#[derive(Message)]
struct Trailer {
    #[prost(string, tag = 1)]
    stream: String,
    #[prost(btree_map = "string, string", tag = 3)]
    attributes: BTreeMap<String, String>,
}

struct Transcript {
    is_callers: bool,
    is_final: bool,
    opened: Option<Millis>,
    text: Vec<u8>,
}

impl Transcript {
    /// With an agent's `json_format`, each piece is a line of JSON.
    fn words(&self) -> String {
        let text = String::from_utf8_lossy(&self.text);
        let piece = |line: &str| Some(serde_json::from_str::<Value>(line).ok()?["text"].as_str()?.to_owned());
        text.lines().map(piece).collect::<Option<String>>().as_deref().unwrap_or(&text).trim().to_owned()
    }
}

pub(crate) struct RoomData {
    identity: String,
    microphone: String,
    streams: BTreeMap<String, Transcript>,
    /// For a Pipecat bot in the room.
    rtvi: Channel,
    has_begun: bool,
    unsent: Vec<Packet>,
}

impl RoomData {
    /// Takes the caller's identity, and the server's id for its track.
    pub(crate) fn new(identity: String, microphone: String) -> Self {
        let (streams, rtvi) = (BTreeMap::new(), Channel::new(false));
        Self { identity, microphone, streams, rtvi, has_begun: false, unsent: Vec::new() }
    }

    /// As any client without the method does. Left unanswered, the agent would wait for seconds.
    fn decline(&mut self, request: Rpc, sender: String) {
        let error = Some(RpcError { code: UNSUPPORTED_METHOD, message: "Method not supported at destination".into() });
        let response = Some(RpcResponse { id: request.id.clone(), error });
        if self.unsent.len() < MOST_STREAMS {
            self.unsent.push(Packet { receivers: vec![sender.clone()], receipt: Some(request), ..Packet::default() });
            self.unsent.push(Packet { receivers: vec![sender], response, ..Packet::default() });
        }
    }

    fn read(&mut self, packet: Packet) -> Option<BotEvent> {
        let is_final = |attributes: &BTreeMap<String, String>| attributes.get(IS_FINAL).is_some_and(|it| it == "true");
        if let Some(request) = packet.request {
            self.decline(request, packet.sender);
            return None;
        }
        if let Some(header) = packet.header.filter(|header| header.topic == TRANSCRIPTS) {
            if self.streams.len() == MOST_STREAMS {
                self.streams.pop_first();
            }
            let is_callers = packet.sender == self.identity || header.attributes.get(TRACK) == Some(&self.microphone);
            let opened = (!is_callers && header.timestamp > 0).then_some(Millis(header.timestamp as f64));
            let is_final = is_final(&header.attributes);
            self.streams.insert(header.stream, Transcript { is_callers, is_final, opened, text: Vec::new() });
            // A reply's stream ends with its speech, which may be in the next turn, so the reply is dated by its start.
            // This event says nothing, but by coming at once it ties the agent's clock to the call's.
            return opened.map(|at| BotEvent { at: Some(at), ..Report::Shows { observables: Vec::new() }.into() });
        }
        if let Some(chunk) = packet.chunk {
            self.streams.get_mut(&chunk.stream).filter(|it| it.text.len() < LONGEST_TEXT)?.text.extend(chunk.content);
        }
        let trailer = packet.trailer?;
        let transcript = self.streams.remove(&trailer.stream)?;
        let text = transcript.words();
        // Each guess at the caller's words is a whole stream. The agent's own come once, as it says them.
        match transcript.is_callers {
            true => (transcript.is_final || is_final(&trailer.attributes)).then(|| Report::Heard { text }.into()),
            false => Some(BotEvent { at: transcript.opened, ..Report::Reply { text }.into() }),
        }
    }
}

impl Dialect for RoomData {
    fn framing(&self) -> Framing {
        Framing { signals_keys: true, ..Framing::new(RATE, RATE, FRAME) }
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        let mut packets = std::mem::take(&mut self.unsent);
        // Only now is the bot in the room to get it.
        if !std::mem::replace(&mut self.has_begun, true) {
            for frame in self.rtvi.take_unsent() {
                let Frame::Text(json) = frame else { continue };
                packets.push(Packet { user: Some(UserData { payload: json.into() }), ..Packet::default() });
            }
        }
        if let Outgoing::KeyUp(digit) = message {
            let key = KEYS.find(digit).map(|code| Key { code: code as u32, digit: digit.into() });
            packets.push(Packet { key, ..Packet::default() });
        }
        packets.iter().map(|packet| Frame::Binary(packet.encode_to_vec())).collect()
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let packet =
            Packet::decode(&frame.into_bytes()?[..]).map_err(|_| "it sent data that is not a LiveKit packet")?;
        match &packet.user {
            Some(data) => self.rtvi.decode(Frame::Text(String::from_utf8_lossy(&data.payload).into())),
            None => Ok(self.read(packet).map(Incoming::Telemetry).into_iter().collect()),
        }
    }
}
