//! One call's RTP and RTCP, both ways. No sockets or clocks inside; times count from any one moment.

mod control;
mod receiver;
mod secure;
mod sender;
#[cfg(test)]
pub mod tests;

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use audio::{Codec, Millis, Rate};
use control::{Control, is_control};
use format::recording::{Event, Quality};
use receiver::Receiver;
use rtc_srtp::context::Context;
pub(crate) use secure::MasterKey;
pub use secure::Suite;
pub(crate) use sender::Encoding;
use sender::Sender;

use super::dialect::Incoming;

/// Stands for the other end of a tunnel. Nothing is sent to it.
pub(crate) const TUNNEL: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0);
/// In the order of their RFC 4733 codes.
const EVENT_KEYS: &str = "0123456789*#ABCD";
/// More often than is usual, so that a short call has a round trip too.
const REPORT_INTERVAL: Millis = Millis(2000.0);
/// Media can overtake the answer that describes it, by as long as that takes to be sent again.
const HEAD_START: Millis = Millis(600.0);
const MOST_EARLY_PACKETS: usize = 100;
/// This many unusable packets in a row are no accident.
const MOST_UNUSABLE: usize = 25;
/// Media beyond some ten times G.711's rate, after a burst of two minutes' worth, is a flood.
const FLOOD_BYTES_PER_SECOND: f64 = 100_000.0;
const FLOOD_BURST_BYTES: f64 = 1_200_000.0;
const LEAST_BYTES_COUNTED: usize = 200;
/// Packets from an unknown host count only once the known ones have been silent for this long.
const TAKEOVER: Millis = Millis(500.0);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Payload {
    Audio(Codec),
    /// RFC 4733 events, with their clock.
    Keys(Rate),
    ComfortNoise,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Format {
    pub payload_type: u8,
    pub payload: Payload,
}

/// The outcome of an offer and its answer.
#[derive(Clone, PartialEq)]
pub struct Agreement {
    pub media: SocketAddr,
    pub control: SocketAddr,
    /// False on hold.
    pub(crate) is_listening: bool,
    pub(crate) encoding: Encoding,
    /// What may come in.
    pub(crate) formats: Vec<Format>,
    /// The rig's key, and the other end's.
    pub keys: Option<(MasterKey, MasterKey)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Datagram {
    pub is_control: bool,
    pub to: SocketAddr,
    pub bytes: Vec<u8>,
}

struct Agreed {
    agreement: Agreement,
    sender: Sender,
    encryption: Option<Context>,
    decryption: Option<Context>,
}

#[derive(Default)]
pub struct Session {
    random: fastrand::Rng,
    agreed: Option<Agreed>,
    receiver: Receiver,
    control: Control,
    /// The host that the signalling comes from.
    peer: Option<IpAddr>,
    /// Where a peer behind NAT really is, for media and for control.
    nat_addresses: [Option<SocketAddr>; 2],
    last_from_known_host: Option<Millis>,
    early: VecDeque<(Millis, SocketAddr, Vec<u8>)>,
    next_report: Millis,
    unusable_in_a_row: usize,
    /// When the latest packet came, and how many bytes had then come beyond the allowed rate.
    excess: (Millis, f64),
}

impl Session {
    /// `start` is the time since the Unix epoch at which the call's clock reads zero.
    pub fn new(seed: u64, start: Duration) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), control: Control::new(start), ..Self::default() }
    }

    /// Starts the media, or changes it. `peer` is the host that the signalling comes from.
    pub fn agree(&mut self, now: Millis, agreement: Agreement, peer: IpAddr) -> Vec<Incoming> {
        self.peer = Some(peer);
        self.receiver.formats.clone_from(&agreement.formats);
        let agreed = self.agreed.get_or_insert_with(|| Agreed {
            agreement: Agreement { keys: None, ..agreement.clone() },
            sender: Sender::new(agreement.encoding, &mut self.random),
            encryption: None,
            decryption: None,
        });
        // A key that stays must keep its context, which counts the wraps of the sequence numbers.
        let ((own, other), (old_own, old_other)) = (agreement.keys.unzip(), agreed.agreement.keys.unzip());
        if own != old_own {
            agreed.encryption = own.map(|key| key.context());
        }
        if other != old_other {
            agreed.decryption = other.map(|key| key.context());
        }
        if agreement.media != agreed.agreement.media {
            self.nat_addresses = [None; 2];
        }
        agreed.sender.change(agreement.encoding);
        agreed.agreement = agreement;

        let mut messages = Vec::new();
        for (arrival, from, bytes) in std::mem::take(&mut self.early) {
            if now - arrival <= HEAD_START {
                messages.extend(self.take_in(arrival, from, &bytes));
                messages.extend(self.receiver.release(now));
            }
        }
        messages
    }

    /// For Opus under `payload_type` in a connection that does its own addressing and encryption, as WebRTC does.
    /// Its packets are to come from [`TUNNEL`]. Gives the source that the rig sends as.
    pub(crate) fn agree_in_tunnel(&mut self, payload_type: u8) -> u32 {
        let encoding = Encoding { codec: Codec::Opus, payload_type, keys: None };
        let formats = vec![Format { payload_type, payload: Payload::Audio(Codec::Opus) }];
        let agreement = Agreement { media: TUNNEL, control: TUNNEL, is_listening: true, encoding, formats, keys: None };
        self.agree(Millis::ZERO, agreement, TUNNEL.ip());
        self.agreed.as_ref().map_or(0, |agreed| agreed.sender.ssrc)
    }

    pub fn press(&mut self, key: char) {
        self.agreed.iter_mut().for_each(|agreed| agreed.sender.press(key));
    }

    /// What to send for the next frame of the caller's audio.
    pub fn send(&mut self, now: Millis, frame: &[f32]) -> Vec<Datagram> {
        let Some(Agreed { agreement, sender, encryption, .. }) = &mut self.agreed else { return Vec::new() };
        let (mut packets, mut keepalive) = (Vec::new(), None);
        if now >= self.next_report && !agreement.control.ip().is_unspecified() {
            self.next_report = now + REPORT_INTERVAL;
            // On hold, an empty datagram keeps a NAT open for the audio that follows (RFC 6263).
            let to = self.nat_addresses[0].unwrap_or(agreement.media);
            keepalive = (!agreement.is_listening).then(|| Datagram { is_control: false, to, bytes: Vec::new() });
            packets.push((true, self.control.report(now, sender, &self.receiver, agreement.encoding.codec.clock())));
        }
        if agreement.is_listening {
            packets.extend(sender.send(frame).into_iter().map(|packet| (false, packet)));
        } else {
            sender.skip();
        }
        let datagram = |(is_control, bytes): (bool, Vec<u8>)| {
            let bytes = match encryption {
                Some(context) if is_control => context.encrypt_rtcp(&bytes).ok()?.to_vec(),
                Some(context) => context.encrypt_rtp(&bytes).ok()?.to_vec(),
                None => bytes,
            };
            let named = if is_control { agreement.control } else { agreement.media };
            Some(Datagram { is_control, to: self.nat_addresses[usize::from(is_control)].unwrap_or(named), bytes })
        };
        packets.into_iter().filter_map(datagram).chain(keepalive).collect()
    }

    /// A datagram from either port.
    pub fn receive(&mut self, now: Millis, from: SocketAddr, bytes: &[u8]) -> Vec<Incoming> {
        if self.agreed.is_none() {
            self.early.drain(..self.early.len().saturating_sub(MOST_EARLY_PACKETS));
            self.early.push_back((now, from, bytes.into()));
        }
        let mut messages = self.take_in(now, from, bytes);
        messages.extend(self.receiver.release(now));
        messages
    }

    /// When to call [`Session::release`].
    pub fn deadline(&self) -> Option<Millis> {
        self.receiver.deadline()
    }

    /// Gives up on packets that are overdue.
    pub fn release(&mut self, now: Millis) -> Vec<Incoming> {
        self.receiver.release(now)
    }

    pub fn quality(&self) -> Option<Quality> {
        let (Agreed { agreement, sender, .. }, counts) = (self.agreed.as_ref()?, self.receiver.counts);
        Some(Quality {
            codec: agreement.encoding.codec,
            encrypted: agreement.keys.is_some(),
            packets_received: counts.received,
            packets_lost: counts.lost,
            jitter_ms: counts.mean_jitter(),
            packets_sent: sender.packets,
            reports_received: self.control.reports,
            sent_packets_lost: self.control.far_end_lost,
            sent_jitter_ms: self.control.far_end_jitter,
            round_trip_ms: self.control.round_trip(),
        })
    }

    fn take_in(&mut self, arrival: Millis, from: SocketAddr, bytes: &[u8]) -> Vec<Incoming> {
        let Some(Agreed { agreement, sender, decryption, .. }) = &mut self.agreed else { return Vec::new() };
        let (is_named, is_peer) = (from.ip() == agreement.media.ip(), Some(from.ip()) == self.peer);
        let is_known = is_named || is_peer;
        // Keep-alives: nothing, zeros or STUN.
        if bytes.first().is_none_or(|&first| first < 4)
            || (!is_known && self.last_from_known_host.is_some_and(|last| arrival - last < TAKEOVER))
        {
            return Vec::new();
        }
        if is_known {
            let left = (self.excess.1 - (arrival - self.excess.0).seconds() * FLOOD_BYTES_PER_SECOND).max(0.0);
            self.excess = (arrival, left + bytes.len().max(LEAST_BYTES_COUNTED) as f64);
            if self.excess.1 > FLOOD_BURST_BYTES {
                let reason = "it flooded the rig with media packets".into();
                return vec![Incoming::End(Event::PeerFault { reason })];
            }
        }
        let is_control = is_control(bytes);
        let plain = match decryption {
            Some(context) if is_control => context.decrypt_rtcp(bytes).map(|plain| plain.to_vec()),
            Some(context) => context.decrypt_rtp(bytes).map(|plain| plain.to_vec()),
            None => Ok(bytes.to_vec()),
        };
        let read = plain.map_err(|_| "do not decrypt with the key in its SDP".to_owned()).and_then(|plain| {
            if is_control {
                self.control.receive(arrival, &plain, sender.ssrc, agreement.encoding.codec.clock());
                return Ok(Vec::new());
            }
            self.receiver.push(arrival, &plain).inspect(|_| self.unusable_in_a_row = 0)
        });
        match read {
            Ok(messages) => {
                if is_known && !is_control {
                    self.last_from_known_host = Some(arrival);
                }
                // Only a private address can be one that NAT has hidden.
                if is_peer && !is_named && is_private(agreement.media.ip()) {
                    self.nat_addresses[usize::from(is_control)] = Some(from);
                }
                messages
            }
            Err(flaw) => {
                self.unusable_in_a_row += usize::from(is_known);
                let is_too_many = is_known && self.unusable_in_a_row == MOST_UNUSABLE;
                is_too_many.then(|| Incoming::Fault(format!("its media packets {flaw}"))).into_iter().collect()
            }
        }
    }
}

fn is_private(address: IpAddr) -> bool {
    matches!(address, IpAddr::V4(address) if address.is_private())
}
