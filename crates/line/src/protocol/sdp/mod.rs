//! Offers and answers (RFC 3264) for one audio stream, over the life of a call.

mod description;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;

use audio::codec::FRAME;
use audio::{Codec, Rate};
use base::Result;
use description::{COMFORT_NOISE, Description, PLAIN, SECURE, usual_payload_type};
use itertools::Itertools;

use super::rtp::{Agreement, Encoding, Format, MasterKey, Payload, Suite};

const NO_KEY: &str = "has no SRTP key that the rig can use (SDES, AES_CM_128_HMAC_SHA1_80 or _32)";
const KEY_FORMATS: [Format; 2] = [
    Format { payload_type: 101, payload: Payload::Keys(Rate(8000)) },
    Format { payload_type: 110, payload: Payload::Keys(Rate(48_000)) },
];

#[derive(Debug, Clone)]
pub struct Preferences {
    /// The best first.
    pub codecs: Vec<Codec>,
    /// Offer SRTP, and refuse a call without. An offer of SRTP is taken up either way.
    pub requires_srtp: bool,
    /// Whether keys go as RFC 4733 events where the other end takes them.
    pub signals_keys: bool,
}

pub struct Negotiator {
    preferences: Preferences,
    /// Where the other end is to send its media.
    address: SocketAddr,
    session_id: u32,
    version: u32,
    /// The latest description, less the line that holds the version.
    described: String,
    /// One for each suite.
    own_keys: Vec<MasterKey>,
    /// These four are what the latest description said, which a new offer must go on from.
    protocol: String,
    formats: Vec<Format>,
    keys: Vec<(u32, MasterKey)>,
    others: [String; 2],
}

impl Negotiator {
    pub fn new(preferences: Preferences, address: SocketAddr, session_id: u32) -> Result<Self> {
        let own_keys: Vec<MasterKey> = Suite::ALL.into_iter().map(MasterKey::random).collect::<Result<_>>()?;
        let codecs = &preferences.codecs;
        let audio = |&codec| Format { payload_type: usual_payload_type(codec), payload: Payload::Audio(codec) };
        let has_clock = |keys: &Format| codecs.iter().any(|codec| keys.payload == Payload::Keys(codec.clock()));
        Ok(Self {
            address,
            session_id,
            version: 0,
            described: String::new(),
            protocol: if preferences.requires_srtp { SECURE } else { PLAIN }.into(),
            formats: codecs.iter().map(audio).chain(KEY_FORMATS.into_iter().filter(has_clock)).collect(),
            keys: (1..).zip(own_keys.clone()).filter(|_| preferences.requires_srtp).collect(),
            others: Default::default(),
            own_keys,
            preferences,
        })
    }

    /// Always for audio both ways, so that an offer that the other end asks for takes the call off hold.
    pub fn offer(&mut self) -> String {
        self.describe("sendrecv")
    }

    /// Reads the answer to [`Negotiator::offer`]. An error completes the phrase "its SDP …".
    pub fn accept(&self, answer: &[u8]) -> Result<Agreement, String> {
        let answer = Description::parse(answer)?;
        let pair = |(_, other): &(u32, MasterKey)| {
            self.keys.iter().find(|(_, own)| own.suite == other.suite).map(|(_, own)| (*own, *other))
        };
        let keys = answer.keys.iter().find_map(pair);
        if keys.is_none() && !self.keys.is_empty() {
            return Err(NO_KEY.into());
        }
        Ok(self.agreement(&answer, self.first_codec(&answer)?, keys))
    }

    /// A refused offer changes nothing. An error completes the phrase "its SDP …".
    pub fn answer(&mut self, offer: &[u8]) -> Result<(String, Agreement), String> {
        let mut offer = Description::parse(offer)?;
        // The end that answers a call chooses its codec. A later offer is followed, so that the codec stays.
        if self.version == 0 {
            let rank = |format: &Format| {
                self.preferences.codecs.iter().position(|&codec| format.payload == Payload::Audio(codec))
            };
            offer.formats.sort_by_key(rank);
        }
        let mut keys = None;
        if offer.is_secure() || self.preferences.requires_srtp {
            let &(tag, other) = offer.keys.first().ok_or(NO_KEY)?;
            keys = self.own_keys.iter().find(|own| own.suite == other.suite).map(|&own| (tag, own, other));
        }
        let (payload_type, codec) = self.first_codec(&offer)?;
        let audio = Format { payload_type, payload: Payload::Audio(codec) };
        self.formats = [audio].into_iter().chain(key_format(&offer.formats, codec)).collect();
        self.keys = keys.iter().map(|&(tag, own, _)| (tag, own)).collect();
        (self.protocol, self.others) = (offer.protocol.clone(), offer.others.clone());
        let direction = match (offer.receives, offer.sends) {
            (true, true) => "sendrecv",
            (true, false) => "sendonly",
            (false, true) => "recvonly",
            (false, false) => "inactive",
        };
        let agreement = self.agreement(&offer, (payload_type, codec), keys.map(|(_, own, other)| (own, other)));
        Ok((self.describe(direction), agreement))
    }

    fn first_codec(&self, other: &Description) -> Result<(u8, Codec), String> {
        let wanted = &self.preferences.codecs;
        let shared = other.formats.iter().find_map(|format| match format.payload {
            Payload::Audio(codec) if wanted.contains(&codec) => Some((format.payload_type, codec)),
            _ => None,
        });
        let names = wanted.iter().map(|codec| codec.name()).join(", ");
        shared.ok_or_else(|| format!("has none of {names}, only {:.200}", other.format_names))
    }

    fn agreement(&self, other: &Description, audio: (u8, Codec), keys: Option<(MasterKey, MasterKey)>) -> Agreement {
        let (payload_type, codec) = audio;
        let key_events = key_format(&other.formats, codec).and_then(|format| match format.payload {
            Payload::Keys(clock) if self.preferences.signals_keys => Some((format.payload_type, clock)),
            _ => None,
        });
        Agreement {
            media: other.media,
            control: other.control,
            is_listening: other.receives,
            encoding: Encoding { codec, payload_type, keys: key_events },
            // The other end should send with the rig's numbers, but some use their own.
            formats: [&self.formats[..], &other.formats, &[COMFORT_NOISE]].concat(),
            keys,
        }
    }

    fn describe(&mut self, direction: &str) -> String {
        let host = format!("IN IP{} {}", if self.address.is_ipv4() { 4 } else { 6 }, self.address.ip());
        let numbers = self.formats.iter().map(|format| format.payload_type).join(" ");
        let mut lines = vec![format!("m=audio {} {} {numbers}", self.address.port(), self.protocol)];
        for Format { payload_type, payload } in &self.formats {
            match payload {
                // RFC 7587 fixes the two channels, whatever is sent.
                Payload::Audio(Codec::Opus) => lines.push(format!("a=rtpmap:{payload_type} opus/48000/2")),
                Payload::Audio(codec) => lines.push(format!("a=rtpmap:{payload_type} {}/8000", codec.name())),
                Payload::Keys(Rate(clock)) => lines.extend([
                    format!("a=rtpmap:{payload_type} telephone-event/{clock}"),
                    format!("a=fmtp:{payload_type} 0-15"),
                ]),
                Payload::ComfortNoise => {}
            }
        }
        lines.extend(self.keys.iter().map(|(tag, key)| format!("a=crypto:{}", key.attribute(*tag))));
        lines.extend([format!("a=ptime:{}", FRAME.0), format!("a={direction}")]);
        let [before, after] = &self.others;
        let described = format!("s=voicerig\r\nc={host}\r\nt=0 0\r\n{before}{}\r\n{after}", lines.join("\r\n"));
        self.version += u32::from(described != self.described);
        self.described = described;
        format!("v=0\r\no=- {} {} {host}\r\n{}", self.session_id, self.version, self.described)
    }
}

/// Events should share the audio's clock, but some ends only know them at 8 kHz.
fn key_format(formats: &[Format], codec: Codec) -> Option<Format> {
    let with_clock = |clock| formats.iter().find(|format| format.payload == Payload::Keys(clock)).copied();
    with_clock(codec.clock()).or_else(|| with_clock(Rate(8000)))
}
