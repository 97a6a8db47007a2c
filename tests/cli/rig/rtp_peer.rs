//! The media of a scripted bot. It answers each of the rig's packets with one of its own, so its times are exact,
//! from the samples that it decodes to those that it encodes. A packet comes once it has been spoken, so the one that
//! answers it is heard a packet further on.

use std::collections::VecDeque;
use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use audio_codec::g722::{G722Decoder, G722Encoder};
use audio_codec::pcma::{PcmaDecoder, PcmaEncoder};
use audio_codec::pcmu::{PcmuDecoder, PcmuEncoder};
use audio_codec::{Decoder, Encoder};

use super::voice::{Endpointer, speech};

#[derive(Debug, Clone, Copy)]
pub enum Codec {
    Pcmu,
    Pcma,
    G722,
    Opus,
}

type Decode = Box<dyn FnMut(&[u8]) -> Vec<i16>>;
type Encode = Box<dyn FnMut(&[i16]) -> Vec<u8>>;

impl Codec {
    pub fn rate(self) -> u32 {
        match self {
            Self::Pcmu | Self::Pcma => 8000,
            Self::G722 => 16_000,
            Self::Opus => 48_000,
        }
    }

    /// The payload type, the `rtpmap`, and the timestamps in a packet.
    fn format(self) -> (u32, &'static str, u32) {
        match self {
            Self::Pcmu => (0, "PCMU/8000", 160),
            Self::Pcma => (8, "PCMA/8000", 160),
            Self::G722 => (9, "G722/8000", 160),
            Self::Opus => (111, "opus/48000/2", 960),
        }
    }

    fn coders(self) -> (Decode, Encode) {
        fn pair(mut decoder: impl Decoder + 'static, mut encoder: impl Encoder + 'static) -> (Decode, Encode) {
            (Box::new(move |bytes| decoder.decode(bytes)), Box::new(move |samples| encoder.encode(samples)))
        }
        match self {
            Self::Pcmu => pair(PcmuDecoder::new(), PcmuEncoder::new()),
            Self::Pcma => pair(PcmaDecoder::new(), PcmaEncoder::new()),
            Self::G722 => pair(G722Decoder::new(), G722Encoder::new()),
            Self::Opus => {
                let mut decoder = opus::Decoder::new(48_000, opus::Channels::Mono).unwrap();
                let mut encoder = opus::Encoder::new(48_000, opus::Channels::Mono, opus::Application::Voip).unwrap();
                let decode = move |bytes: &[u8]| {
                    let mut samples = vec![0; 960];
                    assert_eq!(decoder.decode(bytes, &mut samples, false).unwrap(), 960);
                    samples
                };
                (Box::new(decode), Box::new(move |samples| encoder.encode_vec(samples, 1000).unwrap()))
            }
        }
    }
}

/// What becomes of the packet with this number on its way.
pub type Damage = fn(usize, Vec<u8>) -> Vec<Vec<u8>>;

pub struct Script {
    pub codec: Codec,
    pub greeting: Vec<i16>,
    /// From the end of each of the caller's utterances to the reply.
    pub waits_ms: Vec<usize>,
    pub reply: Vec<i16>,
    pub damage: Damage,
}

pub struct RtpPeer {
    codec: Codec,
    pub port: u16,
    pub packets: Arc<AtomicUsize>,
}

impl Script {
    pub fn silent() -> Self {
        let damage = |_, packet| vec![packet];
        Self { codec: Codec::Pcmu, greeting: Vec::new(), waits_ms: Vec::new(), reply: Vec::new(), damage }
    }

    pub fn says(codec: Codec, waits_ms: &[usize], text: &str) -> Self {
        Self { codec, waits_ms: waits_ms.into(), reply: speech(text, codec.rate()), ..Self::silent() }
    }

    /// The peer sends from another port than it listens on.
    pub fn serve(self) -> RtpPeer {
        let bind = |port| UdpSocket::bind(("127.0.0.1", port));
        // The second is where the rig sends RTCP.
        let (incoming, outgoing, port) = loop {
            let incoming = bind(0).unwrap();
            let port = incoming.local_addr().unwrap().port();
            if let Ok(outgoing) = bind(port + 1) {
                break (incoming, outgoing, port);
            }
        };
        let peer = RtpPeer { codec: self.codec, port, packets: Arc::default() };
        let packets = peer.packets.clone();
        std::thread::spawn(move || {
            let (rate, (payload_type, _, step)) = (self.codec.rate(), self.codec.format());
            let (mut decode, mut encode) = self.codec.coders();
            let (mut playing, mut waits) = (VecDeque::from(self.greeting), self.waits_ms.iter());
            let (mut endpointer, mut buffer) = (Endpointer::new(rate), [0; 2000]);
            while let Ok((length, rig)) = incoming.recv_from(&mut buffer) {
                // A keep-alive.
                if length == 0 {
                    continue;
                }
                let count = packets.fetch_add(1, Ordering::Relaxed);
                let (heard, mut frame) = (decode(&buffer[12..length]), Vec::new());
                for &sample in &heard {
                    frame.push(playing.pop_front().unwrap_or(0));
                    if let Some(end) = endpointer.push(sample)
                        && let Some(wait) = waits.next()
                    {
                        playing.resize(end + wait * rate as usize / 1000 - endpointer.position - heard.len(), 0);
                        playing.extend(&self.reply);
                    }
                }
                let header = [0x8000_0000 | payload_type << 16 | count as u32, count as u32 * step, port.into()];
                for packet in (self.damage)(count, [header.map(u32::to_be_bytes).concat(), encode(&frame)].concat()) {
                    outgoing.send_to(&packet, rig).unwrap();
                }
            }
        });
        peer
    }
}

impl RtpPeer {
    /// Says yes to every SIP request. Gives its URL, with waits short enough for a test.
    pub fn answer_calls(&self) -> String {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let (address, (payload_type, map, _)) = (socket.local_addr().unwrap(), self.codec.format());
        let sdp = format!(
            "v=0\no=- 1 1 IN IP4 127.0.0.1\ns=-\nc=IN IP4 127.0.0.1\nt=0 0\nm=audio {} RTP/AVP {payload_type}\n\
             a=rtpmap:{payload_type} {map}\n",
            self.port
        );
        std::thread::spawn(move || {
            let mut buffer = [0; 4000];
            while let Ok((length, rig)) = socket.recv_from(&mut buffer) {
                let request = String::from_utf8_lossy(&buffer[..length]);
                if let Some(response) =
                    accepted(&request, address, if request.starts_with("INVITE") { &sdp } else { "" })
                {
                    socket.send_to(response.as_bytes(), rig).unwrap();
                }
            }
        });
        format!("sip:bot@{address}#greeting_wait_ms=700&reply_pause_ms=700&reply_timeout_ms=3000")
    }
}

/// The 200 for a SIP request, if it takes a response.
pub fn accepted(request: &str, address: std::net::SocketAddr, body: &str) -> Option<String> {
    let echo = |line: &str| match line.split_once(':')?.0 {
        "To" if !line.contains(";tag=") => Some(format!("{line};tag=bot\r\n")),
        "Via" | "From" | "To" | "Call-ID" | "CSeq" => Some(format!("{line}\r\n")),
        _ => None,
    };
    let echoed: String = request.lines().filter_map(echo).collect();
    let own = format!("Contact: <sip:bot@{address}>\r\nContent-Length: {}\r\n", body.len());
    (!request.starts_with("ACK")).then(|| format!("SIP/2.0 200 OK\r\n{echoed}{own}\r\n{body}"))
}
