//! A LiveKit room's data packets: an agent's transcripts as text streams, Pipecat's RTVI, and telephone keys.

use std::collections::BTreeMap;

use audio::codec::{FRAME, RATE};
use format::telemetry::Report;
use prost::Message;

use crate::protocol::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};
use crate::protocol::pipecat::channel::Channel;

const TRANSCRIPTS: &str = "lk.transcription";
const IS_FINAL: &str = "lk.transcription_final";
/// In the order of their RFC 4733 codes.
const KEYS: &str = "0123456789*#ABCD";
const MOST_STREAMS: usize = 64;
const LONGEST_TEXT: usize = 32 << 10;

/// The parts of LiveKit's `DataPacket` that the rig uses.
#[derive(Message)]
struct Packet {
    #[prost(message, tag = 2)]
    user: Option<UserData>,
    /// An agent sends the caller's transcript in the caller's name.
    #[prost(string, tag = 4)]
    sender: String,
    #[prost(message, tag = 6)]
    key: Option<Key>,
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
struct Header {
    #[prost(string, tag = 1)]
    stream: String,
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
    text: Vec<u8>,
}

pub(crate) struct RoomData {
    identity: String,
    streams: BTreeMap<String, Transcript>,
    /// For a Pipecat bot in the room.
    rtvi: Channel,
    has_begun: bool,
}

impl RoomData {
    /// `identity` is the caller's.
    pub(crate) fn new(identity: String) -> Self {
        Self { identity, streams: BTreeMap::new(), rtvi: Channel::new(false), has_begun: false }
    }

    fn read(&mut self, packet: Packet) -> Option<Report> {
        let is_final = |attributes: &BTreeMap<String, String>| attributes.get(IS_FINAL).is_some_and(|it| it == "true");
        if let Some(header) = packet.header.filter(|header| header.topic == TRANSCRIPTS) {
            if self.streams.len() == MOST_STREAMS {
                self.streams.pop_first();
            }
            let (is_callers, is_final) = (packet.sender == self.identity, is_final(&header.attributes));
            self.streams.insert(header.stream, Transcript { is_callers, is_final, text: Vec::new() });
        }
        if let Some(chunk) = packet.chunk {
            self.streams.get_mut(&chunk.stream).filter(|it| it.text.len() < LONGEST_TEXT)?.text.extend(chunk.content);
        }
        let trailer = packet.trailer?;
        let transcript = self.streams.remove(&trailer.stream)?;
        let text = String::from_utf8_lossy(&transcript.text).trim().to_owned();
        // Each guess at the caller's words is a whole stream. The agent's own come once, as it says them.
        match transcript.is_callers {
            true => (transcript.is_final || is_final(&trailer.attributes)).then_some(Report::Heard { text }),
            false => Some(Report::Reply { text }),
        }
    }
}

impl Dialect for RoomData {
    fn framing(&self) -> Framing {
        Framing { signals_keys: true, ..Framing::new(RATE, RATE, FRAME) }
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        let mut packets = Vec::new();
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
            None => Ok(self.read(packet).map(Incoming::report).into_iter().collect()),
        }
    }
}
