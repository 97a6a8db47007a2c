//! One peer connection on its sockets: ICE, DTLS, SRTP and a data channel. Errors are in words for the user.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rtc::data_channel::RTCDataChannelId;
use rtc::ice::mdns::MulticastDnsMode;
use rtc::media_stream::MediaStreamTrack;
use rtc::peer_connection::configuration::media_engine::{MIME_TYPE_OPUS, MediaEngine};
use rtc::peer_connection::configuration::setting_engine::SettingEngineBuilder;
use rtc::peer_connection::event::{RTCDataChannelEvent, RTCPeerConnectionEvent as Change};
use rtc::peer_connection::message::RTCMessage;
use rtc::peer_connection::sdp::RTCSessionDescription;
use rtc::peer_connection::state::{RTCIceConnectionState as IceState, RTCPeerConnectionState as State};
use rtc::peer_connection::transport::RTCIceCandidateInit;
use rtc::peer_connection::{RTCPeerConnection, RTCPeerConnectionBuilder};
pub(crate) use rtc::rtp_transceiver::RTCRtpTransceiverDirection as Direction;
use rtc::rtp_transceiver::rtp_sender::{
    RTCRtpCodec, RTCRtpCodecParameters, RTCRtpCodingParameters, RTCRtpEncodingParameters, RtpCodecKind,
};
use rtc::rtp_transceiver::{RTCRtpSenderId, RTCRtpTransceiverInit};
use rtc::sansio::Protocol;
use rtc::shared::marshal::{Marshal, Unmarshal};
use url::Url;

use super::paths::{IceSettings, Paths};
use crate::protocol::dialect::Frame;

/// The payload type that browsers give it.
pub(super) const OPUS: u8 = 111;
pub(crate) const TRACK: &str = "caller";
/// A bot that is busy does not answer ICE's checks either, so this is as long as the usual wait for a reply.
const LONGEST_SILENCE: Duration = Duration::from_secs(12);
const CHECKS_OF_A_PAIR: u16 = 60;
const MOST_UNSENT: usize = 256;

pub(super) enum PeerEvent {
    Connected,
    /// An RTP or RTCP packet.
    Media(Vec<u8>),
    Data(Frame),
    Lost(String),
    Closed,
}

pub(crate) struct Peer {
    connection: RTCPeerConnection,
    paths: Paths,
    sender: Option<RTCRtpSenderId>,
    /// What the other end calls Opus.
    payload_type: u8,
    /// The rig's own data channel, and whether it is open.
    channel: Option<(RTCDataChannelId, bool)>,
    unsent: Vec<Frame>,
    /// The other end's, over UDP.
    addresses: Vec<SocketAddr>,
    /// Candidates that came before the description.
    early: Vec<String>,
    is_dtls_client: bool,
    has_path: bool,
    is_connected: bool,
}

fn opus() -> RTCRtpCodec {
    let (mime_type, sdp_fmtp_line) = (MIME_TYPE_OPUS.into(), "minptime=10;useinbandfec=1".into());
    RTCRtpCodec { mime_type, clock_rate: 48_000, channels: 2, sdp_fmtp_line, rtcp_feedback: Vec::new() }
}

fn failed(cause: rtc::shared::error::Error) -> String {
    format!("WebRTC failed: {cause}")
}

impl Peer {
    /// `server` does the signalling.
    pub(crate) async fn new(ice: &IceSettings, server: &Url) -> Result<Self, String> {
        let host =
            format!("{}:{}", server.host_str().unwrap_or_default(), server.port_or_known_default().unwrap_or(443));
        let mut media = MediaEngine::default();
        let codec = RTCRtpCodecParameters { rtp_codec: opus(), payload_type: OPUS };
        media.register_codec(codec, RtpCodecKind::Audio).map_err(failed)?;
        let settings = SettingEngineBuilder::new()
            .with_multicast_dns_mode(MulticastDnsMode::Disabled)
            .with_ice_timeouts(Some(LONGEST_SILENCE), Some(LONGEST_SILENCE), None)
            .with_ice_connection_attempts(None, Some(CHECKS_OF_A_PAIR));
        let builder = RTCPeerConnectionBuilder::new().with_media_engine(media).with_setting_engine(settings.build());
        let mut peer = Self {
            paths: Paths::gather(ice, &host).await?,
            connection: builder.build(Instant::now()).map_err(failed)?,
            sender: None,
            payload_type: OPUS,
            channel: None,
            unsent: Vec::new(),
            addresses: Vec::new(),
            early: Vec::new(),
            is_dtls_client: ice.dtls_client == Some(true),
            has_path: false,
            is_connected: false,
        };
        peer.add_own_candidates();
        Ok(peer)
    }

    /// With [`Direction::Recvonly`], `source` is not used.
    pub(crate) fn add_track(&mut self, source: u32, direction: Direction) -> Result<(), String> {
        let init = Some(RTCRtpTransceiverInit { direction, ..RTCRtpTransceiverInit::default() });
        if direction == Direction::Recvonly {
            return self.connection.add_transceiver_from_kind(RtpCodecKind::Audio, init).map(drop).map_err(failed);
        }
        let rtp_coding_parameters = RTCRtpCodingParameters { ssrc: Some(source), ..RTCRtpCodingParameters::default() };
        let coding =
            RTCRtpEncodingParameters { rtp_coding_parameters, codec: opus(), ..RTCRtpEncodingParameters::default() };
        let track =
            MediaStreamTrack::new("voicerig".into(), TRACK.into(), TRACK.into(), RtpCodecKind::Audio, vec![coding]);
        self.connection.add_transceiver_from_track(track, init).map_err(failed)?;
        self.sender = self.connection.get_senders().next();
        Ok(())
    }

    pub(super) fn add_channel(&mut self, label: &str) -> Result<(), String> {
        self.channel = Some((self.connection.create_data_channel(label, None).map_err(failed)?.id(), false));
        Ok(())
    }

    pub(crate) fn offer(&mut self) -> Result<String, String> {
        let offer = self.connection.create_offer(None).map_err(failed)?;
        let sdp = self.describe(offer)?;
        // The library offers only the choice, and takes its part from the answer.
        Ok(if self.is_dtls_client { sdp.replace("a=setup:actpass", "a=setup:active") } else { sdp })
    }

    pub(crate) fn take_answer(&mut self, sdp: &str) -> Result<(), String> {
        // Older Pion takes the part that is left to it, but names the other.
        let meant = if self.is_dtls_client { sdp.replace("a=setup:active", "a=setup:passive") } else { sdp.into() };
        self.take(sdp, RTCSessionDescription::answer(meant))
    }

    pub(super) fn answer(&mut self, sdp: &str) -> Result<String, String> {
        self.take(sdp, RTCSessionDescription::offer(sdp.into()))?;
        let answer = self.connection.create_answer(None).map_err(failed)?;
        self.describe(answer)
    }

    /// It holds the candidates so far.
    fn describe(&mut self, description: RTCSessionDescription) -> Result<String, String> {
        self.connection.set_local_description(Instant::now(), description).map_err(failed)?;
        Ok(self.connection.local_description().map(|description| description.sdp).unwrap_or_default())
    }

    fn take(
        &mut self,
        sdp: &str,
        description: rtc::shared::error::Result<RTCSessionDescription>,
    ) -> Result<(), String> {
        let unusable = |cause| format!("its SDP is unusable: {cause}");
        self.connection.set_remote_description(Instant::now(), description.map_err(unusable)?).map_err(unusable)?;
        let is_opus = |line: &&str| line.to_lowercase().contains(" opus/48000");
        let mapped = sdp
            .lines()
            .filter(is_opus)
            .find_map(|line| line.strip_prefix("a=rtpmap:")?.split(' ').next()?.parse().ok());
        match mapped {
            Some(payload_type) => self.payload_type = payload_type,
            None if self.sender.is_some() => return Err("its answer has no Opus audio".into()),
            None => {}
        }
        sdp.lines().filter(|line| line.starts_with("a=candidate:")).for_each(|line| self.open_towards(line));
        std::mem::take(&mut self.early).into_iter().for_each(|candidate| self.add_candidate(candidate));
        Ok(())
    }

    pub(super) fn add_candidate(&mut self, candidate: String) {
        if self.connection.remote_description().is_none() {
            return self.early.extend((self.early.len() < MOST_UNSENT).then_some(candidate));
        }
        self.open_towards(&candidate);
        // One that is unusable leaves the others.
        let _ =
            self.connection.add_remote_candidate(RTCIceCandidateInit { candidate, ..RTCIceCandidateInit::default() });
    }

    /// The other end learns of a new socket from the checks that it sends.
    fn open_towards(&mut self, candidate: &str) {
        if let Some((transport, _, ip, port)) = candidate.split(' ').skip(2).next_tuple()
            && transport.eq_ignore_ascii_case("udp")
            && let (Ok(ip), Ok(port)) = (ip.parse(), port.parse())
            && !self.addresses.contains(&SocketAddr::new(ip, port))
        {
            self.addresses.push(SocketAddr::new(ip, port));
            self.paths.open_towards(SocketAddr::new(ip, port));
            self.add_own_candidates();
        }
    }

    fn add_own_candidates(&mut self) {
        for candidate in std::mem::take(&mut self.paths.new_candidates) {
            let _ = self
                .connection
                .add_local_candidate(RTCIceCandidateInit { candidate, ..RTCIceCandidateInit::default() });
        }
    }

    /// `None` once it has connected.
    pub(super) fn complaint(&self) -> Option<String> {
        (!self.is_connected).then(|| match &self.addresses[..] {
            _ if self.has_path => "ICE found a path, and the DTLS handshake over it failed".into(),
            [] => "ICE failed: the other end named no UDP address, and the rig has no ICE over TCP or mDNS".into(),
            named => format!(
                "ICE failed: nothing answered over UDP at {}; behind NAT or a firewall, see `stun` and `turn`",
                named.iter().take(4).join(", ")
            ),
        })
    }

    pub(super) fn send_media(&mut self, mut bytes: &[u8], is_control: bool) {
        let (now, payload_type) = (Instant::now(), self.payload_type);
        if let Some(mut sender) = self.sender.and_then(|id| self.connection.rtp_sender(id)) {
            let _ = if is_control {
                rtc::rtcp::packet::unmarshal(&mut bytes).and_then(|packets| sender.write_rtcp(now, packets))
            } else {
                rtc::rtp::Packet::unmarshal(&mut bytes).and_then(|mut packet| {
                    packet.header.payload_type = payload_type;
                    sender.write_rtp(now, packet)
                })
            };
        }
        self.flush();
    }

    /// They wait for the channel to open.
    pub(super) fn send_data(&mut self, frames: Vec<Frame>) {
        self.unsent.extend(frames.into_iter().take(MOST_UNSENT.saturating_sub(self.unsent.len())));
        let open = self.channel.filter(|(_, is_open)| *is_open && !self.unsent.is_empty());
        let Some(mut channel) = open.and_then(|(id, _)| self.connection.data_channel(id)) else { return };
        for frame in self.unsent.drain(..) {
            let _ = match frame {
                Frame::Text(text) => channel.send_text(Instant::now(), text),
                Frame::Binary(bytes) => channel.send(Instant::now(), bytes[..].into()),
            };
        }
        self.flush();
    }

    fn flush(&mut self) {
        while let Some(datagram) = self.connection.poll_write() {
            self.paths.send(&datagram);
        }
    }

    pub(super) fn close(&mut self) {
        let _ = self.connection.close();
        self.flush();
        self.paths.close();
    }

    /// Safe to cancel.
    pub(super) async fn next_event(&mut self) -> PeerEvent {
        loop {
            self.flush();
            if let Some(event) = self.take_message().or_else(|| self.take_change()) {
                return event;
            }
            let due = self.connection.poll_timeout().unwrap_or(Instant::now() + LONGEST_SILENCE);
            // A datagram that is no use harms nothing.
            let _ = tokio::select! {
                biased;
                () = tokio::time::sleep_until(due.into()) => self.connection.handle_timeout(Instant::now()),
                datagram = self.paths.receive() => self.connection.handle_read(datagram),
            };
        }
    }

    fn take_message(&mut self) -> Option<PeerEvent> {
        loop {
            let bytes = match self.connection.poll_read()?.message {
                RTCMessage::RtpPacket(_, mut packet) if packet.header.payload_type == self.payload_type => {
                    packet.header.payload_type = OPUS;
                    packet.marshal()
                }
                RTCMessage::RtcpPacket(_, packets) => rtc::rtcp::packet::marshal(&packets),
                RTCMessage::DataChannelMessage(_, message) => {
                    return Some(PeerEvent::Data(match message.is_string {
                        true => Frame::Text(String::from_utf8_lossy(&message.data).into()),
                        false => Frame::Binary(message.data.into()),
                    }));
                }
                _ => continue,
            };
            if let Ok(bytes) = bytes {
                return Some(PeerEvent::Media(bytes.into()));
            }
        }
    }

    fn take_change(&mut self) -> Option<PeerEvent> {
        loop {
            match self.connection.poll_event()? {
                Change::OnIceConnectionStateChangeEvent(IceState::Connected) => self.has_path = true,
                Change::OnConnectionStateChangeEvent(State::Connected) => {
                    self.is_connected = true;
                    return Some(PeerEvent::Connected);
                }
                Change::OnConnectionStateChangeEvent(State::Disconnected | State::Failed) => {
                    let lost =
                        || format!("ICE failed: nothing came from the other end for {} s", LONGEST_SILENCE.as_secs());
                    return Some(PeerEvent::Lost(self.complaint().unwrap_or_else(lost)));
                }
                Change::OnConnectionStateChangeEvent(State::Closed) => return Some(PeerEvent::Closed),
                Change::OnDataChannel(RTCDataChannelEvent::OnOpen(id)) if self.channel == Some((id, false)) => {
                    self.channel = Some((id, true));
                    self.send_data(Vec::new());
                }
                _ => {}
            }
        }
    }
}
