//! Turns the caller's frames and keys into RTP packets.

use std::collections::VecDeque;

use audio::codec::{Encoder, FRAME};
use audio::{Codec, Rate, dtmf};
use rtp_types::RtpPacketBuilder;

use super::EVENT_KEYS;

/// RFC 4733 repeats a key's last packet, in case it is lost.
const END_PACKETS: usize = 3;
const END_FLAG: u8 = 0x80;
/// In dB below 0 dBm0.
const KEY_VOLUME: u8 = 10;

/// What the other end takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Encoding {
    pub codec: Codec,
    pub payload_type: u8,
    /// The payload type and clock of RFC 4733 events.
    pub keys: Option<(u8, Rate)>,
}

struct Key {
    code: u8,
    /// The timestamp of its first frame.
    start: Option<u32>,
    frames: usize,
}

pub(crate) struct Sender {
    pub(crate) ssrc: u32,
    /// Of the next frame.
    pub(crate) timestamp: u32,
    pub packets: u32,
    pub(crate) payload_bytes: u32,
    sequence: u16,
    encoding: Encoding,
    encoder: Encoder,
    key: Option<Key>,
    /// Keys as tones, for an end that takes no events.
    tones: VecDeque<f32>,
    is_talking: bool,
}

impl Sender {
    pub(crate) fn new(encoding: Encoding, random: &mut fastrand::Rng) -> Self {
        Self {
            ssrc: random.u32(..),
            timestamp: random.u32(..),
            packets: 0,
            payload_bytes: 0,
            // Far from the wrap, which an SRTP receiver that missed the first packets could not follow.
            sequence: random.u16(..0x8000),
            encoding,
            encoder: Encoder::new(encoding.codec),
            key: None,
            tones: VecDeque::new(),
            is_talking: false,
        }
    }

    pub(crate) fn change(&mut self, encoding: Encoding) {
        if encoding.codec != self.encoding.codec {
            (self.encoder, self.is_talking) = (Encoder::new(encoding.codec), false);
        }
        self.encoding = encoding;
    }

    /// From the next frame on, for [`dtmf::KEY_TIME`].
    pub(crate) fn press(&mut self, key: char) {
        match EVENT_KEYS.find(key).filter(|_| self.encoding.keys.is_some()) {
            Some(code) => self.key = Some(Key { code: code as u8, start: None, frames: 0 }),
            None => self.tones = dtmf::tones(&key.to_string()).samples.into(),
        }
    }

    /// A frame's time passes with nothing sent.
    pub(crate) fn skip(&mut self) {
        self.advance();
        (self.is_talking, self.key) = (false, None);
    }

    pub(crate) fn send(&mut self, frame: &[f32]) -> Vec<Vec<u8>> {
        let frame: Vec<f32> = frame.iter().map(|&sample| self.tones.pop_front().unwrap_or(sample)).collect();
        let audio = self.encoder.encode(&frame);
        let mut packets = Vec::new();
        let mut is_key_down = false;
        if let Some((mut key, (payload_type, clock))) = self.key.take().zip(self.encoding.keys) {
            let held_frames = (dtmf::KEY_TIME.0 / FRAME.0).ceil() as usize;
            let start = *key.start.get_or_insert(self.timestamp);
            key.frames += 1;
            let [high, low] = ((clock.samples_in(FRAME) * key.frames.min(held_frames)) as u16).to_be_bytes();
            let flags = if key.frames >= held_frames { END_FLAG } else { 0 } | KEY_VOLUME;
            packets.push(self.packet(payload_type, start, key.frames == 1, &[key.code, flags, high, low]));
            is_key_down = key.frames <= held_frames;
            self.key = (key.frames < held_frames + END_PACKETS - 1).then_some(key);
        }
        if !is_key_down {
            packets.push(self.packet(self.encoding.payload_type, self.timestamp, !self.is_talking, &audio));
        }
        self.is_talking = !is_key_down;
        self.advance();
        packets
    }

    fn advance(&mut self) {
        self.timestamp = self.timestamp.wrapping_add(self.encoding.codec.clock().samples_in(FRAME) as u32);
    }

    fn packet(&mut self, payload_type: u8, timestamp: u32, marker: bool, payload: &[u8]) -> Vec<u8> {
        self.sequence = self.sequence.wrapping_add(1);
        self.packets += 1;
        self.payload_bytes = self.payload_bytes.wrapping_add(payload.len() as u32);
        write_packet(self.ssrc, self.sequence, timestamp, (payload_type, marker), payload)
    }
}

pub(crate) fn write_packet(ssrc: u32, sequence: u16, timestamp: u32, kind: (u8, bool), payload: &[u8]) -> Vec<u8> {
    let (payload_type, marker) = kind;
    RtpPacketBuilder::<&[u8], &[u8]>::new()
        .payload_type(payload_type)
        .marker_bit(marker)
        .sequence_number(sequence)
        .timestamp(timestamp)
        .ssrc(ssrc)
        .payload(payload)
        .write_vec_unchecked()
}
