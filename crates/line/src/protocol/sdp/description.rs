//! What the other end's session description says about audio.

use std::net::{IpAddr, SocketAddr};

use audio::{Codec, Rate};
use itertools::Itertools;
use sdp_types::{Media, Session};

use crate::protocol::rtp::{Format, MasterKey, Payload};

pub(crate) const PLAIN: &str = "RTP/AVP";
pub(crate) const SECURE: &str = "RTP/SAVP";
pub(crate) const COMFORT_NOISE: Format = Format { payload_type: 13, payload: Payload::ComfortNoise };

/// The number that RFC 3551 gives a codec, or for Opus a common choice.
pub(crate) fn usual_payload_type(codec: Codec) -> u8 {
    match codec {
        Codec::Pcmu => 0,
        Codec::Pcma => 8,
        Codec::G722 => 9,
        Codec::Opus => 111,
    }
}

pub(crate) struct Description {
    pub media: SocketAddr,
    pub control: SocketAddr,
    pub protocol: String,
    /// Those that the rig knows, in the other end's order of preference.
    pub(crate) formats: Vec<Format>,
    /// All of them, for a message.
    pub(crate) format_names: String,
    pub(crate) sends: bool,
    pub(crate) receives: bool,
    /// The usable ones, with their tags.
    pub keys: Vec<(u32, MasterKey)>,
    /// The streams before and after the audio, each as a line that turns it down.
    pub others: [String; 2],
}

impl Description {
    /// An error completes the phrase "its SDP …", and quotes no key.
    pub(crate) fn parse(body: &[u8]) -> Result<Self, String> {
        // The description may be one part of a multipart body.
        let text = String::from_utf8_lossy(body);
        let lines = text.lines().map(str::trim).skip_while(|line| *line != "v=0");
        let lines = lines.take_while(|line| !line.starts_with("--")).filter(|line| !line.is_empty());
        let text: String = lines.flat_map(|line| [line, "\r\n"]).collect();
        if text.is_empty() {
            return Err("is missing".into());
        }
        let session = Session::parse(text.as_bytes()).map_err(|_| "is malformed")?;
        let is_usable = |media: &Media| {
            media.media == "audio" && media.port != 0 && [PLAIN, SECURE].contains(&media.proto.trim_end_matches('F'))
        };
        let index = (session.medias.iter().position(is_usable)).ok_or("has no audio over RTP/AVP or RTP/SAVP")?;
        let audio = &session.medias[index];
        let connection = audio.connections.first().or(session.connection.as_ref());
        let host: IpAddr =
            connection.and_then(|line| line.connection_address.parse().ok()).ok_or("names no IP address")?;
        if host.is_multicast() {
            return Err("names a multicast address".into());
        }
        let control_port = values(audio, "rtcp").find_map(|value| value.split(' ').next()?.parse().ok());
        let direction = (audio.attributes.iter().chain(&session.attributes))
            .map(|attribute| attribute.attribute.as_str())
            .find(|name| ["sendrecv", "sendonly", "recvonly", "inactive"].contains(name))
            .unwrap_or("sendrecv");
        let encodings: Vec<(u8, &str)> = (audio.fmt.split_whitespace())
            .filter_map(|number| Some((number.parse().ok().filter(|&parsed| parsed < 128)?, encoding(audio, number))))
            .collect();
        let declined = |streams: &[Media]| {
            streams.iter().map(|media| format!("m={} 0 {} {}\r\n", media.media, media.proto, media.fmt)).collect()
        };
        Ok(Self {
            media: SocketAddr::new(host, audio.port),
            control: SocketAddr::new(host, control_port.unwrap_or(audio.port.wrapping_add(1))),
            protocol: audio.proto.clone(),
            formats: encodings.iter().filter_map(|&(payload_type, encoding)| format(payload_type, encoding)).collect(),
            format_names: encodings.iter().map(|(_, encoding)| *encoding).join(", "),
            sends: direction.starts_with("send"),
            // An address of zeros is RFC 2543's way to hold.
            receives: direction.contains("recv") && !host.is_unspecified(),
            keys: values(audio, "crypto").filter_map(MasterKey::parse).collect(),
            others: [declined(&session.medias[..index]), declined(&session.medias[index + 1..])],
        })
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.protocol.starts_with(SECURE)
    }
}

fn values<'a>(media: &'a Media, name: &'a str) -> impl Iterator<Item = &'a str> {
    media.attributes.iter().filter(move |found| found.attribute == name).filter_map(|found| found.value.as_deref())
}

/// Such as `PCMU/8000`, or just the number where the description gives no name.
fn encoding<'a>(media: &'a Media, number: &'a str) -> &'a str {
    let mut maps = values(media, "rtpmap").filter_map(|value| value.trim().split_once(' '));
    maps.find(|(mapped, _)| *mapped == number).map_or(number, |(_, encoding)| encoding.trim())
}

fn format(payload_type: u8, encoding: &str) -> Option<Format> {
    let mut parts = encoding.split('/');
    let payload = match (parts.next()?, parts.next().and_then(|clock| clock.parse().ok())) {
        (_, None) => {
            let is_static = |&codec: &Codec| codec != Codec::Opus && usual_payload_type(codec) == payload_type;
            Payload::Audio(Codec::ALL.into_iter().find(is_static)?)
        }
        (name, Some(clock @ 8000..=48_000)) if name.eq_ignore_ascii_case("telephone-event") => {
            Payload::Keys(Rate(clock))
        }
        (name, _) if name.eq_ignore_ascii_case("CN") => Payload::ComfortNoise,
        // Some ends state G.722's true sample rate in place of its clock.
        (name, Some(clock)) => {
            Payload::Audio(Codec::named(name).filter(|&codec| codec.clock().0 == clock || codec == Codec::G722)?)
        }
    };
    Some(Format { payload_type, payload })
}
