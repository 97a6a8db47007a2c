//! Puts the bot's RTP packets in order, decodes them, and counts loss and jitter.

use std::collections::VecDeque;

use audio::codec::{Decoder, RATE};
use audio::{Codec, Millis};
use format::recording::Event;
use rtp_types::RtpPacket;

use super::{EVENT_KEYS, Format, Payload};
use crate::protocol::dialect::{AudioPacket, Incoming, Join};

/// How long a packet waits for one that it overtook. With the codecs' delay, it must fit the jitter allowance.
const REORDER_WAIT: Millis = Millis(30.0);
const MOST_WAITING: usize = 64;
/// A source that has been silent for this long may start its numbers afresh.
const ABSENCE: Millis = Millis(200.0);
/// Sequence numbers this far back are a new count, not stragglers (RFC 3550, A.1).
const FARTHEST_BACK: i16 = -100;
const SHORTEST_PACKET: Millis = Millis(10.0);
/// A greater change in transit time is a jump of the timestamps.
const GREATEST_JITTER: Millis = Millis(500.0);
const KEYS_REMEMBERED: usize = 8;

struct Waiting {
    arrival: Millis,
    sequence: u16,
    timestamp: u32,
    begins_speech: bool,
    /// `None` for keys and comfort noise, which only use up a sequence number.
    audio: Option<(Codec, Vec<u8>)>,
}

#[derive(Default)]
struct Source {
    ssrc: u32,
    next_sequence: u16,
    wraps: u16,
    waiting: Vec<Waiting>,
    /// Of the latest packet that was passed on.
    last_arrival: Millis,
    /// Where the latest audio ended, and its decoder.
    stream: Option<(u32, Codec, Decoder)>,
    has_lost_since_audio: bool,
    /// The arrival and timestamp of the latest audio to arrive.
    transit: Option<(Millis, u32)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counts {
    pub(crate) received: u32,
    /// Packets that never came, or came too late to be heard.
    pub lost: u32,
    /// RFC 3550's running estimate.
    pub(crate) jitter: Millis,
    jitter_sum: Millis,
    jitter_count: u32,
}

impl Counts {
    pub(crate) fn mean_jitter(&self) -> Option<Millis> {
        (self.jitter_count > 0).then(|| self.jitter_sum / f64::from(self.jitter_count))
    }
}

#[derive(Default)]
pub(crate) struct Receiver {
    pub(crate) formats: Vec<Format>,
    pub(crate) counts: Counts,
    source: Option<Source>,
    former_ssrc: Option<u32>,
    /// Whether the latest audio came from the former source.
    was_latest_former: bool,
    /// The source and timestamp of the latest keys.
    keys: VecDeque<(u32, u32)>,
    has_failed_to_decode: bool,
}

impl Receiver {
    /// The source, and the highest sequence number from it with the wraps counted.
    pub(crate) fn position(&self) -> Option<(u32, u32)> {
        let source = self.source.as_ref()?;
        Some((source.ssrc, (u32::from(source.wraps) << 16 | u32::from(source.next_sequence)).saturating_sub(1)))
    }

    /// Takes a packet in; [`Receiver::release`] gives its audio. An error names what is wrong with it.
    pub(crate) fn push(&mut self, arrival: Millis, bytes: &[u8]) -> Result<Vec<Incoming>, String> {
        let packet = RtpPacket::parse(bytes).map_err(|_| "are not RTP")?;
        let (ssrc, sequence, timestamp) = (packet.ssrc(), packet.sequence_number(), packet.timestamp());
        let payload = self.formats.iter().find(|format| format.payload_type == packet.payload_type());
        let (mut messages, mut audio) = (Vec::new(), None);
        match payload.map(|format| format.payload) {
            _ if packet.payload().is_empty() => {}
            Some(Payload::Audio(codec)) => audio = Some((codec, packet.payload().to_vec())),
            Some(Payload::Keys(_)) => messages.extend(self.key(ssrc, timestamp, packet.payload())),
            Some(Payload::ComfortNoise) => {}
            None => return Err(format!("have payload type {}, which was not agreed", packet.payload_type())),
        }

        if let Some(source) = &self.source {
            let is_absent = arrival - source.last_arrival > ABSENCE;
            let ahead = sequence.wrapping_sub(source.next_sequence) as i16;
            let is_stray = if ssrc == source.ssrc {
                // A straggler's timestamp lies a little before the stream's.
                let is_recent = source.stream.as_ref().is_some_and(|(end, codec, _)| {
                    codec.clock().time_of(end.wrapping_sub(timestamp) as usize) < GREATEST_JITTER
                });
                (FARTHEST_BACK..0).contains(&ahead) && (!is_absent || is_recent || audio.is_none())
            } else {
                // Old and new streams overlap when media moves, so the old one is back only with two packets in a row.
                audio.is_none()
                    || (self.former_ssrc == Some(ssrc) && !std::mem::replace(&mut self.was_latest_former, true))
            };
            if is_stray || (ssrc == source.ssrc && source.waiting.iter().any(|other| other.sequence == sequence)) {
                return Ok(messages);
            }
            if ssrc != source.ssrc || ahead < 0 {
                self.former_ssrc = Some(source.ssrc);
                messages.extend(self.release_up_to(arrival, true));
                self.source = None;
            }
        }
        let new_source = || Source { ssrc, next_sequence: sequence, last_arrival: arrival, ..Source::default() };
        let source = self.source.get_or_insert_with(new_source);
        if let Some((codec, _)) = audio
            && let Some((last_arrival, last_timestamp)) = source.transit.replace((arrival, timestamp))
        {
            let apart = codec.clock().time_of(1) * f64::from(timestamp.wrapping_sub(last_timestamp) as i32);
            let change = (arrival - last_arrival - apart).abs();
            if change < GREATEST_JITTER && !packet.marker_bit() {
                self.counts.jitter += (change - self.counts.jitter) / 16.0;
                self.counts.jitter_sum += change;
                self.counts.jitter_count += 1;
            }
        }
        self.counts.received += 1;
        self.was_latest_former = false;
        source.waiting.push(Waiting { arrival, sequence, timestamp, begins_speech: packet.marker_bit(), audio });
        source.waiting.sort_by_key(|packet| packet.sequence.wrapping_sub(source.next_sequence));
        Ok(messages)
    }

    /// When [`Receiver::release`] will stop waiting for a missing packet.
    pub(crate) fn deadline(&self) -> Option<Millis> {
        let arrivals = self.source.as_ref()?.waiting.iter().map(|packet| packet.arrival);
        arrivals.reduce(Millis::min).map(|first| first + REORDER_WAIT)
    }

    /// The audio that is in order, or has waited long enough.
    pub(crate) fn release(&mut self, now: Millis) -> Vec<Incoming> {
        self.release_up_to(now, false)
    }

    fn release_up_to(&mut self, now: Millis, everything: bool) -> Vec<Incoming> {
        let mut messages = Vec::new();
        while let Some(deadline) = self.deadline()
            && let Some(source) = &mut self.source
        {
            let missing = source.waiting[0].sequence.wrapping_sub(source.next_sequence);
            if missing > 0 && now < deadline && source.waiting.len() < MOST_WAITING && !everything {
                break;
            }
            let packet @ Waiting { arrival, sequence, .. } = source.waiting.remove(0);
            // More than could have been sent in the time is a jump in the numbering.
            if missing > 0 && SHORTEST_PACKET * f64::from(missing) <= arrival - source.last_arrival + ABSENCE {
                self.counts.lost += u32::from(missing);
                source.has_lost_since_audio = true;
            }
            let next_sequence = sequence.wrapping_add(1);
            source.wraps = source.wraps.wrapping_add(u16::from(next_sequence < source.next_sequence));
            (source.next_sequence, source.last_arrival) = (next_sequence, arrival);
            let Some((codec, payload)) = &packet.audio else { continue };
            match source.decode(&packet, *codec, payload) {
                Some((samples, join)) => {
                    let age = now - arrival + codec.delay() * 2.0;
                    messages.push(Incoming::Packet(AudioPacket { samples, age, join }));
                }
                None if std::mem::replace(&mut self.has_failed_to_decode, true) => {}
                None => messages.push(Incoming::Fault(format!("it sent {} that cannot be decoded", codec.name()))),
            }
        }
        messages
    }

    /// Every packet of one key press has the same timestamp.
    fn key(&mut self, ssrc: u32, timestamp: u32, payload: &[u8]) -> Option<Incoming> {
        let &[code, _, _, _, ..] = payload else { return None };
        let key = EVENT_KEYS.chars().nth(code.into()).filter(|_| !self.keys.contains(&(ssrc, timestamp)))?;
        self.keys.truncate(KEYS_REMEMBERED);
        self.keys.push_front((ssrc, timestamp));
        Some(Incoming::Note(Event::Key { key }))
    }
}

impl Source {
    fn decode(&mut self, packet: &Waiting, codec: Codec, payload: &[u8]) -> Option<(Vec<f32>, Join)> {
        let Waiting { timestamp, begins_speech, .. } = *packet;
        let (gap, mut decoder) = match self.stream.take() {
            Some((end, former, decoder)) if former == codec => (timestamp.wrapping_sub(end) as i32, decoder),
            _ => (-1, Decoder::new(codec)),
        };
        let samples = decoder.decode(payload)?;
        let length = codec.clock().samples_in(RATE.time_of(samples.len()));
        self.stream = Some((timestamp.wrapping_add(length as u32), codec, decoder));
        let pause = codec.clock().time_of(gap.max(0) as usize);
        let join = match (gap, std::mem::take(&mut self.has_lost_since_audio)) {
            _ if begins_speech => Join::AfterPause(pause),
            (0, _) => Join::Continues,
            (1.., true) => Join::AfterLoss(pause),
            _ => Join::AfterPause(pause),
        };
        Some((samples, join))
    }
}
