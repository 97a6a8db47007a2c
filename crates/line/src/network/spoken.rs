//! A [`Dialect`] spoken over a [`Socket`]: the handshake, and what every message from a bot goes through.

use std::time::Duration;

use audio::{Decibels, Millis, mean_power};
use base::{Error, Result};
use format::target::Address;
use net::Secrets;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::driver::LONGEST_GOODBYE;
use super::{NetworkLine, Transport, runtime};
use crate::Leg;
use crate::protocol::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

const CONNECT_TIMEOUT: Millis = Millis(10_000.0);
const MOST_BEFORE_READY: usize = 2000;
const LONGEST_REASON: usize = 300;
const LARGEST_EVENT: usize = 64 << 10;
/// A dialect that may do without its handshake does, once this much audio has come on a track of its own.
const AUDIO_FOR_A_HANDSHAKE: Millis = Millis(1000.0);
const SILENCE: Decibels = Decibels(-60.0);

pub(crate) enum Received {
    Frame(Frame),
    /// What needs no dialect: audio from a track of its own, or how the connection ended, [`Incoming::HungUp`] last.
    Messages(Vec<Incoming>),
}

/// A connection that carries frames, and perhaps audio beside them.
pub(crate) trait Socket: Send + 'static {
    fn framing(&self, of_dialect: Framing) -> Framing {
        of_dialect
    }

    /// Until the call can begin, what to say if it never does.
    fn complaint(&self) -> Option<String> {
        None
    }

    /// For a socket with an audio track. The dialect gets the frame too.
    fn send_audio(&mut self, _frame: &[f32]) {}

    /// Failures show up in [`Socket::receive`].
    fn send(&mut self, frames: Vec<Frame>) -> impl Future<Output = ()> + Send;

    /// Must be safe to cancel.
    fn receive(&mut self) -> impl Future<Output = Received> + Send;

    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

/// What the dialers of all sockets share.
pub(crate) struct Endpoint {
    /// Safe to show.
    name: String,
    pub(crate) timeout: Duration,
}

impl Endpoint {
    pub(crate) fn new(address: &mut Address) -> Result<Self> {
        let timeout = address.options.time("connect_timeout_ms", 1..=600_000)?.unwrap_or(CONNECT_TIMEOUT);
        Ok(Self { name: address.to_string(), timeout: timeout.to_duration() })
    }

    /// For a line whose bots take longer than most to get ready. It goes before [`Endpoint::new`].
    pub(crate) fn allow(address: &mut Address, usual: Millis) {
        let timeout = address.options.text("connect_timeout_ms").unwrap_or(usual.0.to_string());
        address.options.add("connect_timeout_ms", timeout);
    }

    pub(crate) fn unreachable(&self, cause: &str) -> Error {
        Error::rig(format!("cannot reach {}: {cause}", self.name))
    }

    /// Blocks on a step of connecting.
    pub(crate) fn wait_for<T>(&self, step: impl Future<Output = Result<T, String>>) -> Result<T, String> {
        let in_time = runtime().map_err(|it| it.to_string())?.block_on(async { timeout(self.timeout, step).await });
        in_time.map_err(|_| format!("no answer in {}", Millis::from(self.timeout)))?
    }

    /// The call's clock starts once the bot is ready for it.
    pub(crate) fn begin(
        &self,
        socket: impl Socket,
        dialect: impl Dialect,
        secrets: &Secrets,
    ) -> Result<Box<dyn Leg>, String> {
        let mut connection = Connection { socket, dialect, secrets: secrets.clone(), early: Vec::new() };
        runtime().map_err(|it| it.to_string())?.block_on(async {
            let shaken = timeout(self.timeout, connection.shake_hands()).await.unwrap_or_else(|_| {
                let awaited = connection.dialect.awaits().unwrap_or("answer");
                let complaint = connection.socket.complaint().unwrap_or_else(|| format!("it sent no {awaited}"));
                Err(format!("in {} {complaint}", Millis::from(self.timeout)))
            });
            if shaken.is_err() {
                let _ = timeout(LONGEST_GOODBYE, connection.socket.close()).await;
            }
            shaken
        })?;
        Ok(Box::new(NetworkLine::start(connection).map_err(|it| it.to_string())?))
    }
}

struct Connection<S, D> {
    socket: S,
    dialect: D,
    secrets: Secrets,
    /// What came during the handshake, such as the start of a greeting, or what the dialect has found since.
    early: Vec<Incoming>,
}

impl<S: Socket, D: Dialect> Connection<S, D> {
    async fn shake_hands(&mut self) -> Result<(), String> {
        let (mut heard, mut has_sounded) = (Millis::ZERO, false);
        loop {
            self.socket.send(self.dialect.take_unsent()).await;
            let is_waived = self.dialect.may_skip_handshake() && heard >= AUDIO_FOR_A_HANDSHAKE;
            let awaited = self.dialect.awaits().filter(|_| !is_waived);
            if awaited.is_none() && self.socket.complaint().is_none() {
                return Ok(());
            }
            for message in self.read().await {
                if let Incoming::Packet(packet) = &message {
                    heard += self.framing().bot_rate.time_of(packet.samples.len());
                    has_sounded |= Decibels::of_power(mean_power(&packet.samples)) > SILENCE;
                }
                match message {
                    Incoming::Fault(reason) | Incoming::Refused(reason) => return Err(reason),
                    Incoming::HungUp => return Err(format!("it hung up before its {}", awaited.unwrap_or("audio"))),
                    // It would put all that follows behind.
                    Incoming::Packet(_) if !has_sounded => {}
                    _ if self.early.len() == MOST_BEFORE_READY => {
                        return Err(format!("it sends much, but no {}", awaited.unwrap_or("audio")));
                    }
                    message => self.early.push(message),
                }
            }
        }
    }

    async fn read(&mut self) -> Vec<Incoming> {
        let messages = match self.socket.receive().await {
            Received::Frame(frame) => self.dialect.decode(frame).unwrap_or_else(|reason| vec![Incoming::Fault(reason)]),
            Received::Messages(messages) => messages,
        };
        messages.into_iter().map(|message| self.sanitise(message)).collect()
    }

    /// Without secrets, and of a size that cannot fill the disk.
    fn sanitise(&self, message: Incoming) -> Incoming {
        let shorten = |reason: String| self.secrets.hide(&reason).chars().take(LONGEST_REASON).collect();
        match message {
            Incoming::Fault(reason) => Incoming::Fault(shorten(reason)),
            Incoming::Refused(reason) => Incoming::Refused(shorten(reason)),
            Incoming::Telemetry(event) => {
                let mut json = serde_json::to_value(event).unwrap_or_default();
                if json.to_string().len() > LARGEST_EVENT {
                    return Incoming::Fault(format!("it sent an event of over {} kB", LARGEST_EVENT >> 10));
                }
                self.secrets.hide_within(&mut json);
                let clash = |_| Incoming::Refused("a secret is also a word of the bot's telemetry; change it".into());
                serde_json::from_value(json).map_or_else(clash, Incoming::Telemetry)
            }
            other => other,
        }
    }
}

impl<S: Socket, D: Dialect> Transport for Connection<S, D> {
    fn framing(&self) -> Framing {
        self.socket.framing(self.dialect.framing())
    }

    async fn send(&mut self, message: Outgoing) {
        let closing = message == Outgoing::HangUp;
        if let Outgoing::Audio(frame) = &message {
            self.socket.send_audio(frame);
        }
        let mut frames = self.dialect.take_unsent();
        frames.extend(self.dialect.encode(message));
        let overdue = self.dialect.overdue().map(|message| self.sanitise(message));
        self.early.extend(overdue);
        self.socket.send(frames).await;
        if closing {
            self.socket.close().await;
        }
    }

    async fn receive(&mut self) -> Vec<Incoming> {
        if self.early.is_empty() { self.read().await } else { std::mem::take(&mut self.early) }
    }
}

impl Socket for TcpStream {
    async fn send(&mut self, frames: Vec<Frame>) {
        let bytes: Vec<u8> = frames.into_iter().flat_map(Frame::into_bytes).flatten().collect();
        let _ = self.write_all(&bytes).await;
    }

    async fn receive(&mut self) -> Received {
        let mut bytes = Vec::with_capacity(16 << 10);
        match self.read_buf(&mut bytes).await {
            Ok(1..) => Received::Frame(Frame::Binary(bytes)),
            Ok(0) | Err(_) => Received::Messages(vec![Incoming::HungUp]),
        }
    }

    async fn close(&mut self) {
        let _ = self.shutdown().await;
    }
}

pub(crate) async fn connect_tcp(host_and_port: &str) -> Result<TcpStream, String> {
    let stream = TcpStream::connect(host_and_port).await;
    stream.and_then(|stream| stream.set_nodelay(true).map(|()| stream)).map_err(|cause| cause.to_string())
}
