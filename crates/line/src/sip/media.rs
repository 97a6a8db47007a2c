//! One call's RTP sockets, as a transport for the network line.

use std::future::pending;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use audio::Millis;
use audio::codec::{FRAME, RATE};
use format::recording::Event;
use rsipstack::platform::CancellationToken;
use tokio::net::UdpSocket;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until};

use super::agent::Agent;
use super::call::{Call, Opening, Signal};
use crate::network::Transport;
use crate::protocol::dialect::{Framing, Incoming, Outgoing};
use crate::protocol::rtp::Session;

const SIGNAL_QUEUE: usize = 64;
/// Over a second of G.711.
const LARGEST_DATAGRAM: usize = 9000;
/// The recording ends without warning, so it is given the running figures this often.
const QUALITY_INTERVAL: Millis = Millis(1000.0);

pub(crate) struct Media {
    session: Session,
    /// For RTP and RTCP. `None` until there is a call.
    sockets: Option<[UdpSocket; 2]>,
    buffers: [Vec<u8>; 2],
    signals: mpsc::Receiver<Signal>,
    hang_up: CancellationToken,
    signalling: JoinHandle<()>,
    start: Instant,
    next_quality: Millis,
}

impl Media {
    /// Starts the signalling too. Must be called within the runtime.
    pub(crate) fn start(agent: Arc<Agent>, opening: Opening) -> Self {
        let ((signal_sender, signals), hang_up) = (mpsc::channel(SIGNAL_QUEUE), CancellationToken::new());
        Self {
            session: Session::new(fastrand::u64(..), UNIX_EPOCH.elapsed().unwrap_or_default()),
            sockets: None,
            buffers: [vec![0; LARGEST_DATAGRAM], vec![0; LARGEST_DATAGRAM]],
            signalling: tokio::spawn(Call::run(agent, opening, signal_sender, hang_up.clone())),
            signals,
            hang_up,
            start: Instant::now(),
            next_quality: QUALITY_INTERVAL,
        }
    }

    fn now(&self) -> Millis {
        self.start.elapsed().into()
    }

    fn quality(&self) -> Option<Incoming> {
        self.session.quality().map(|quality| Incoming::Note(Event::Network(quality)))
    }

    fn apply(&mut self, signal: Signal) -> Vec<Incoming> {
        match signal {
            Signal::Sockets(sockets) => {
                self.sockets = Some(sockets);
                Vec::new()
            }
            Signal::Agreed(agreement, peer) => self.session.agree(self.now(), *agreement, peer),
            Signal::Message(last @ (Incoming::HungUp | Incoming::End(_))) => {
                self.quality().into_iter().chain([last]).collect()
            }
            Signal::Message(message) => vec![message],
        }
    }
}

impl Transport for Media {
    const RINGS: bool = true;

    fn framing(&self) -> Framing {
        // The codec is not known yet and may change, so each packet allows for its own delay.
        Framing { signals_keys: true, ..Framing::new(RATE, RATE, FRAME) }
    }

    async fn send(&mut self, message: Outgoing) {
        match (message, &self.sockets) {
            (Outgoing::Audio(frame), Some(sockets)) => {
                for datagram in self.session.send(self.now(), &frame) {
                    // What cannot be sent is lost, as it could be on the way.
                    let _ = sockets[usize::from(datagram.is_control)].send_to(&datagram.bytes, datagram.to).await;
                }
            }
            (Outgoing::KeyDown(key), _) => self.session.press(key),
            (Outgoing::HangUp, _) => {
                self.signals.close();
                self.hang_up.cancel();
                let _ = (&mut self.signalling).await;
            }
            _ => {}
        }
    }

    async fn receive(&mut self) -> Vec<Incoming> {
        let wake = self.session.deadline().map_or(self.next_quality, |deadline| deadline.min(self.next_quality));
        let socket = |index: usize| self.sockets.as_ref().map(|sockets| &sockets[index]);
        let [media, control] = &mut self.buffers;
        let (index, (length, from)) = tokio::select! {
            // In this order, so that a flood of media cannot hold up the rest.
            biased;
            Some(signal) = self.signals.recv() => return self.apply(signal),
            () = sleep_until(self.start + wake.to_duration()) => {
                let now = self.now();
                let mut messages = self.session.release(now);
                if now >= self.next_quality {
                    self.next_quality = now + QUALITY_INTERVAL;
                    messages.extend(self.quality());
                }
                return messages;
            }
            datagram = next_datagram(socket(1), control) => (1, datagram),
            datagram = next_datagram(socket(0), media) => (0, datagram),
        };
        self.session.receive(self.now(), from, &self.buffers[index][..length])
    }
}

async fn next_datagram(socket: Option<&UdpSocket>, buffer: &mut [u8]) -> (usize, SocketAddr) {
    let Some(socket) = socket else { return pending().await };
    loop {
        // Windows reports here that an earlier datagram met a closed port.
        if let Ok(datagram) = socket.recv_from(buffer).await {
            return datagram;
        }
    }
}
