//! A light bot that takes any number of calls on one thread, over a WebSocket or SIP. It answers each of the rig's
//! frames with one of its own, so its times are exact, and it notes when each frame came.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use audio_codec::pcmu::{PcmuDecoder, PcmuEncoder};
use audio_codec::{Decoder, Encoder};
use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream, UdpSocket};
use tokio::sync::oneshot;
use tokio_tungstenite::accept_async_with_config;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::rig::rtp_peer::accepted;
use crate::rig::voice::{Endpointer, from_bytes, to_bytes};

/// The true latency of each turn. They fall at different places in a frame.
pub(crate) const WAITS_MS: [usize; 4] = [451, 604, 737, 913];
/// Ends a call whose BYE was lost.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Line {
    WebSocket,
    Sip,
}

/// What the peer saw of the calls that have ended.
#[derive(Default)]
pub(crate) struct Seen {
    /// Of each frame, in ms: how much later than its place in the stream it came than the most punctual of its call.
    pub lateness: Vec<f64>,
    pub frames_lost: usize,
    pub seconds: f64,
    pub calls: usize,
    pub in_progress: usize,
    pub most_at_once: usize,
}

#[derive(Clone)]
struct Peer {
    rate: u32,
    replies: Arc<[Vec<i16>]>,
    seen: Arc<Mutex<Seen>>,
}

impl Line {
    pub(crate) fn rate(self) -> u32 {
        if self == Self::Sip { 8000 } else { 16_000 }
    }

    /// Gives its URL. Each call gets the next of the replies.
    pub(crate) fn serve(self, replies: Vec<Vec<i16>>) -> (String, Arc<Mutex<Seen>>) {
        let peer = Peer { rate: self.rate(), replies: replies.into(), seen: Arc::default() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (seen, loopback) = (peer.seen.clone(), "127.0.0.1:0".parse().unwrap());
        let url = runtime.block_on(async {
            if self == Self::Sip {
                let socket = UdpSocket::bind(loopback).await.unwrap();
                let url = format!("sip:bot@{}", socket.local_addr().unwrap());
                tokio::spawn(peer.answer_sip(socket));
                return url;
            }
            let socket = TcpSocket::new_v4().unwrap();
            socket.bind(loopback).unwrap();
            let url = format!("ws://{}/", socket.local_addr().unwrap());
            tokio::spawn(peer.answer_sockets(socket.listen(1024).unwrap()));
            url
        });
        std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
        (url, seen)
    }
}

impl Peer {
    async fn answer_sockets(self, listener: TcpListener) {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(Call::new(self.clone()).over_socket(stream));
        }
    }

    /// Says yes to every request, and gives each call a port of its own.
    async fn answer_sip(self, socket: UdpSocket) {
        let (address, mut buffer) = (socket.local_addr().unwrap(), [0; 4000]);
        let mut calls: HashMap<String, (u16, oneshot::Sender<()>)> = HashMap::new();
        while let Ok((length, rig)) = socket.recv_from(&mut buffer).await {
            let request = String::from_utf8_lossy(&buffer[..length]);
            let id = request.lines().find(|line| line.starts_with("Call-ID")).unwrap_or_default().to_owned();
            let mut body = String::new();
            if request.starts_with("INVITE") {
                if !calls.contains_key(&id) {
                    let (sockets, (hang_up, hung_up)) = (media_sockets().await, oneshot::channel());
                    calls.insert(id.clone(), (sockets[0].local_addr().unwrap().port(), hang_up));
                    tokio::spawn(Call::new(self.clone()).over_rtp(sockets, hung_up));
                }
                let media = format!("m=audio {} RTP/AVP 0\na=rtpmap:0 PCMU/8000\n", calls[&id].0);
                body = format!("v=0\no=- 1 1 IN IP4 127.0.0.1\ns=-\nc=IN IP4 127.0.0.1\nt=0 0\n{media}");
            } else if request.starts_with("BYE") {
                calls.remove(&id);
            }
            if let Some(response) = accepted(&request, address, &body) {
                let _ = socket.send_to(response.as_bytes(), rig).await;
            }
        }
    }
}

/// For RTP, and the next port, where the rig sends RTCP.
async fn media_sockets() -> [UdpSocket; 2] {
    loop {
        let media = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        if let Ok(control) = UdpSocket::bind(("127.0.0.1", media.local_addr().unwrap().port().saturating_add(1))).await
        {
            return [media, control];
        }
    }
}

struct Call {
    peer: Peer,
    endpointer: Endpointer,
    playing: VecDeque<i16>,
    reply: usize,
    turn: usize,
    start: Instant,
    /// When each frame came, less its place in the stream, in ms.
    offsets: Vec<f64>,
    frames_lost: usize,
}

impl Call {
    fn new(peer: Peer) -> Self {
        let mut seen = peer.seen.lock().unwrap();
        let reply = seen.calls % peer.replies.len();
        seen.calls += 1;
        seen.in_progress += 1;
        seen.most_at_once = seen.most_at_once.max(seen.in_progress);
        drop(seen);
        let (endpointer, offsets) = (Endpointer::new(peer.rate), Vec::with_capacity(4096));
        Self {
            peer,
            endpointer,
            playing: VecDeque::new(),
            reply,
            turn: 0,
            start: Instant::now(),
            offsets,
            frames_lost: 0,
        }
    }

    async fn over_socket(mut self, stream: TcpStream) -> Option<()> {
        stream.set_nodelay(true).unwrap();
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let mut socket = accept_async_with_config(stream, Some(config)).await.ok()?;
        loop {
            if let Message::Binary(bytes) = socket.next().await?.ok()? {
                let frame = self.answer(&from_bytes(&bytes));
                socket.send(Message::binary(to_bytes(&frame))).await.ok()?;
            }
        }
    }

    async fn over_rtp(mut self, [socket, _control]: [UdpSocket; 2], mut hung_up: oneshot::Receiver<()>) -> Option<()> {
        let (mut decoder, mut encoder, mut buffer) = (PcmuDecoder::new(), PcmuEncoder::new(), [0; 2000]);
        let (mut expected, mut count) = (None, 0u32);
        loop {
            let (length, rig) = tokio::select! {
                datagram = tokio::time::timeout(LONGEST_SILENCE, socket.recv_from(&mut buffer)) => datagram.ok()?.ok()?,
                _ = &mut hung_up => return Some(()),
            };
            let sequence = u16::from_be_bytes([buffer[2], buffer[3]]);
            self.frames_lost += usize::from(expected.is_some_and(|expected| expected != sequence));
            expected = Some(sequence.wrapping_add(1));
            let frame = self.answer(&decoder.decode(&buffer[12..length]));
            let header = [0x8000_0000 | count, count * 160, 1].map(u32::to_be_bytes).concat();
            socket.send_to(&[header, encoder.encode(&frame)].concat(), rig).await.ok()?;
            count += 1;
        }
    }

    fn answer(&mut self, frame: &[i16]) -> Vec<i16> {
        let rate = self.peer.rate as usize;
        let place = self.endpointer.position as f64 / rate as f64;
        self.offsets.push((self.start.elapsed().as_secs_f64() - place) * 1000.0);
        let answer = |&sample: &i16| {
            let own = self.playing.pop_front().unwrap_or(0);
            if let Some(end) = self.endpointer.push(sample)
                && let Some(wait) = WAITS_MS.get(self.turn)
            {
                // The frame came once it had been spoken, so the answer to it is heard a frame further on.
                self.playing.resize(end + wait * rate / 1000 - self.endpointer.position - frame.len(), 0);
                self.playing.extend(&self.peer.replies[self.reply]);
                self.turn += 1;
            }
            own
        };
        frame.iter().map(answer).collect()
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let punctual = self.offsets.iter().copied().fold(f64::MAX, f64::min);
        let mut seen = self.peer.seen.lock().unwrap();
        seen.lateness.extend(self.offsets.iter().map(|offset| offset - punctual));
        seen.frames_lost += self.frames_lost;
        seen.seconds += self.endpointer.position as f64 / f64::from(self.peer.rate);
        seen.in_progress -= 1;
    }
}
