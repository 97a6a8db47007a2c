//! The bot's end of each socket protocol, written apart from the rig's own code.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use audio_codec::pcmu::{PcmuDecoder, PcmuEncoder};
use audio_codec::{Decoder, Encoder};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{Message, WebSocket, accept};

use super::voice::{Endpointer, from_bytes, to_bytes};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Protocol {
    Raw,
    Twilio,
    Pipecat,
    Realtime,
    ElevenLabs,
    Gemini,
    Xiaozhi,
    AudioSocket,
}

impl Protocol {
    pub fn rate(self) -> u32 {
        match self {
            Self::Twilio | Self::AudioSocket => 8000,
            Self::Raw | Self::Pipecat | Self::ElevenLabs | Self::Gemini | Self::Xiaozhi => 16_000,
            Self::Realtime => 24_000,
        }
    }

    /// Runs `script` for each call. Gives the URL, with waits short enough for a test.
    pub fn serve(self, script: impl Fn(&mut Peer) -> Option<()> + Send + 'static) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (scheme, options) = match self {
            Self::Raw => ("ws", ""),
            Self::Twilio => ("twilio+ws", ""),
            Self::Pipecat => ("pipecat+ws", "&rtvi=false"),
            Self::Realtime => ("realtime+ws", ""),
            Self::ElevenLabs => ("elevenlabs+ws", ""),
            Self::Gemini => ("gemini+ws", "&model=live"),
            Self::Xiaozhi => ("xiaozhi+ws", "&mode=realtime"),
            Self::AudioSocket => ("audiosocket", ""),
        };
        let url = format!("{scheme}://{}/#{SHORT_WAITS}{options}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                stream.set_nodelay(true).unwrap();
                script(&mut Peer::answer(self, stream));
            }
        });
        url
    }
}

pub const SHORT_WAITS: &str = "greeting_wait_ms=700&reply_pause_ms=800&reply_timeout_ms=2000&handoff_wait_ms=0";

pub struct Peer {
    protocol: Protocol,
    pub stream: TcpStream,
    /// `None` for AudioSocket.
    socket: Option<WebSocket<TcpStream>>,
    opus: (opus::Encoder, opus::Decoder),
    endpointer: Endpointer,
    /// The rig's messages other than audio, each with the count of the caller's samples before it.
    pub messages: Vec<(usize, Value)>,
}

impl Peer {
    fn answer(protocol: Protocol, stream: TcpStream) -> Self {
        let socket = (protocol != Protocol::AudioSocket).then(|| accept(stream.try_clone().unwrap()).unwrap());
        let opus = (
            opus::Encoder::new(16_000, opus::Channels::Mono, opus::Application::Audio).unwrap(),
            opus::Decoder::new(16_000, opus::Channels::Mono).unwrap(),
        );
        let endpointer = Endpointer::new(protocol.rate());
        let mut peer = Self { protocol, stream, socket, opus, endpointer, messages: Vec::new() };
        if protocol == Protocol::Realtime {
            peer.tell(json!({ "type": "session.created", "session": { "type": "realtime" } }));
        }
        peer
    }

    pub fn send(&mut self, message: Message) -> Option<()> {
        self.socket.as_mut()?.send(message).ok()
    }

    /// Twilio's messages are given the call's `streamSid`.
    pub fn tell(&mut self, mut message: Value) -> Option<()> {
        if self.protocol == Protocol::Twilio {
            message["streamSid"] = self.messages[1].1["start"]["streamSid"].clone();
        }
        self.send(Message::text(message.to_string()))
    }

    /// The caller's next frame.
    fn hear(&mut self) -> Option<Vec<i16>> {
        loop {
            let Some(socket) = &mut self.socket else {
                let mut header = [0; 3];
                self.stream.read_exact(&mut header).ok()?;
                let mut payload = vec![0; u16::from_be_bytes([header[1], header[2]]).into()];
                self.stream.read_exact(&mut payload).ok()?;
                if header[0] == 0x10 {
                    return Some(from_bytes(&payload));
                }
                self.messages.push((self.endpointer.position, json!({ "kind": header[0], "payload": payload })));
                continue;
            };
            let json: Value = match (socket.read().ok()?, self.protocol) {
                (Message::Text(text), _) => serde_json::from_str(&text).unwrap(),
                // Two tags with their lengths come before the 20 ms of samples.
                (Message::Binary(bytes), Protocol::Pipecat) => return Some(from_bytes(&bytes[6..646])),
                (Message::Binary(bytes), Protocol::Xiaozhi) => {
                    let mut samples = vec![0; 960];
                    assert_eq!(self.opus.1.decode(&bytes, &mut samples, false).unwrap(), 960);
                    return Some(samples);
                }
                (Message::Binary(bytes), _) => return Some(from_bytes(&bytes)),
                _ => continue,
            };
            let bytes_in = |field: &Value| field.as_str().map(|text| BASE64_STANDARD.decode(text).unwrap());
            if let Some(bytes) = bytes_in(&json["media"]["payload"]) {
                return Some(PcmuDecoder::new().decode(&bytes));
            }
            if let Some(bytes) = [&json["audio"], &json["user_audio_chunk"], &json["realtimeInput"]["audio"]["data"]]
                .into_iter()
                .find_map(bytes_in)
            {
                return Some(from_bytes(&bytes));
            }
            if json["type"] == "hello" {
                self.tell(json!({ "type": "hello", "transport": "websocket", "session_id": "s" }))?;
                self.tell(json!({ "type": "tts", "state": "start" }))?;
            } else if json["type"] == "conversation_initiation_client_data" {
                self.tell(json!({ "type": "conversation_initiation_metadata" }))?;
            } else if json["setup"].is_object() {
                self.send(Message::binary(json!({ "setupComplete": {} }).to_string()))?;
            } else if json["type"] == "session.update" {
                self.tell(json!({ "type": "session.updated", "session": json["session"] }))?;
            }
            self.messages.push((self.endpointer.position, json));
        }
    }

    /// All at once, in messages of 60 ms.
    pub fn say(&mut self, samples: &[i16]) -> Option<()> {
        samples.chunks(self.samples_in(60)).try_for_each(|piece| match self.protocol {
            Protocol::Raw => self.send(Message::binary(to_bytes(piece))),
            Protocol::Twilio => {
                let payload = BASE64_STANDARD.encode(PcmuEncoder::new().encode(piece));
                self.tell(json!({ "event": "media", "media": { "payload": payload } }))
            }
            Protocol::Pipecat => {
                let field = |key: u8, bytes: &[u8]| {
                    [&[key, bytes.len() as u8 | 0x80, (bytes.len() >> 7) as u8], bytes].concat()
                };
                let rate_and_channels = vec![0x20, 0x80, 0x7d, 0x28, 1];
                self.send(Message::binary(field(0x12, &[field(0x1a, &to_bytes(piece)), rate_and_channels].concat())))
            }
            Protocol::Realtime => {
                let delta = BASE64_STANDARD.encode(to_bytes(piece));
                self.tell(json!({ "type": "response.output_audio.delta", "item_id": "reply", "delta": delta }))
            }
            Protocol::ElevenLabs => {
                self.tell(json!({ "type": "audio", "audio_event": { "event_id": 1, "audio_base_64": BASE64_STANDARD.encode(to_bytes(piece)) } }))
            }
            Protocol::Gemini => {
                // It speaks at 24 kHz.
                let faster: Vec<i16> = (0..piece.len() * 3 / 2).map(|n| piece[n * 2 / 3]).collect();
                let audio = json!({ "mimeType": "audio/pcm;rate=24000", "data": BASE64_STANDARD.encode(to_bytes(&faster)) });
                self.send(Message::binary(json!({ "serverContent": { "modelTurn": { "parts": [{ "inlineData": audio }] } } }).to_string()))
            }
            Protocol::Xiaozhi => {
                let packet = self.opus.0.encode_vec(&[piece, &[0; 960]].concat()[..960], 4000).unwrap();
                self.send(Message::binary(packet))
            }
            Protocol::AudioSocket => {
                let length = (2 * piece.len() as u16).to_be_bytes();
                self.stream.write_all(&[&[0x10][..], &length, &to_bytes(piece)].concat()).ok()
            }
        })
    }

    /// Waits for the caller to finish, and starts `reply` exactly `wait_ms` later by the count of the caller's
    /// samples. It goes out in one burst, or else a frame for each of the caller's, silence included.
    /// Gives the sample at which it began.
    pub fn reply(&mut self, wait_ms: usize, reply: &[i16], in_a_burst: bool) -> Option<usize> {
        let (mut due, mut unsent) = (None, VecDeque::from(reply.to_vec()));
        while !unsent.is_empty() {
            let frame = self.hear()?;
            // It came once it had been spoken, so what is sent now is heard from its end.
            let start = self.endpointer.position + frame.len();
            let ends = frame.iter().filter_map(|sample| self.endpointer.push(*sample)).min();
            due = due.or(ends.map(|end| end + self.samples_in(wait_ms)));
            let lead = due.map_or(frame.len(), |due| due.saturating_sub(start).min(frame.len()));
            if lead < frame.len() || !in_a_burst {
                let count = if in_a_burst { unsent.len() } else { unsent.len().min(frame.len() - lead) };
                let mut samples: Vec<i16> = std::iter::repeat_n(0, lead).chain(unsent.drain(..count)).collect();
                // Silence after a burst flushes the Opus encoder.
                let flush = if in_a_burst && self.protocol == Protocol::Xiaozhi { self.samples_in(300) } else { 0 };
                samples.resize(samples.len().max(frame.len()) + flush, 0);
                self.say(&samples)?;
            }
        }
        due
    }

    /// The same by the peer's own clock, in one burst. It takes each frame to have been spoken by the time it comes.
    pub fn reply_by_clock(&mut self, wait_ms: usize, reply: &[i16]) -> Option<()> {
        let rate = f64::from(self.protocol.rate());
        let time_of = |samples: usize| Duration::from_secs_f64(samples as f64 / rate);
        let mut call_start = Instant::now();
        let end = loop {
            let frame = self.hear()?;
            let arrival = Instant::now();
            let end = frame.iter().filter_map(|sample| self.endpointer.push(*sample)).min();
            // By the frame that came quickest.
            call_start = call_start.min(arrival - time_of(self.endpointer.position));
            if let Some(end) = end {
                break end;
            }
        };
        let due = call_start + time_of(end + self.samples_in(wait_ms));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        self.say(&[reply, &vec![0; self.samples_in(300)]].concat())
    }

    /// Takes in the caller's audio for this long, or until the call ends.
    pub fn listen(&mut self, milliseconds: usize) -> Option<()> {
        let until = self.endpointer.position + self.samples_in(milliseconds);
        while self.endpointer.position < until {
            for sample in self.hear()? {
                self.endpointer.push(sample);
            }
        }
        Some(())
    }

    pub fn samples_in(&self, milliseconds: usize) -> usize {
        milliseconds * self.protocol.rate() as usize / 1000
    }
}
