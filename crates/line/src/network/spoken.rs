//! A [`Dialect`] spoken over a [`Socket`]: the handshake, and what every message from a bot goes through.

use std::time::Duration;

use audio::Millis;
use base::{Error, Result};
use format::target::Address;
use net::Secrets;

use super::{NetworkLine, Transport, runtime};
use crate::Leg;
use crate::protocol::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

const CONNECT_TIMEOUT: Millis = Millis(10_000.0);
const MOST_BEFORE_READY: usize = 2000;
const LONGEST_REASON: usize = 300;
const LARGEST_EVENT: usize = 64 << 10;

/// A connection that carries frames.
pub(crate) trait Socket: Send + 'static {
    /// Failures show up in [`Socket::receive`].
    fn send(&mut self, frames: Vec<Frame>) -> impl Future<Output = ()> + Send;

    /// Fails with how the connection ended, [`Incoming::HungUp`] last. Must be safe to cancel.
    fn receive(&mut self) -> impl Future<Output = Result<Frame, Vec<Incoming>>> + Send;

    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

/// What the dialers of all sockets share.
pub(crate) struct Endpoint {
    /// Safe to show.
    name: String,
    timeout: Duration,
    pub secrets: Secrets,
}

impl Endpoint {
    pub(crate) fn new(address: &mut Address) -> Result<Self> {
        let timeout = address.options.time("connect_timeout_ms", 1..=600_000)?.unwrap_or(CONNECT_TIMEOUT);
        Ok(Self { name: address.to_string(), timeout: timeout.to_duration(), secrets: Secrets::default() })
    }

    /// The call's clock starts once the bot is ready for it.
    pub(crate) fn dial<S: Socket>(
        &self,
        connecting: impl Future<Output = Result<S, String>>,
        dialect: impl Dialect,
    ) -> Result<Box<dyn Leg>> {
        let waited = Millis::from(self.timeout);
        let opening = async {
            let socket = tokio::time::timeout(self.timeout, connecting).await;
            let socket = socket.map_err(|_| format!("no answer in {waited}"))??;
            let mut connection = Connection { socket, dialect, secrets: self.secrets.clone(), early: Vec::new() };
            match tokio::time::timeout(self.timeout, connection.shake_hands()).await {
                Ok(result) => result.map(|()| connection),
                Err(_) => Err(format!("in {waited} it sent no {}", connection.dialect.awaits().unwrap_or("answer"))),
            }
        };
        let unreachable =
            |cause: String| Error::rig(format!("cannot reach {}: {}", self.name, self.secrets.hide(&cause)));
        Ok(Box::new(NetworkLine::start(runtime()?.block_on(opening).map_err(unreachable)?)?))
    }
}

struct Connection<S, D> {
    socket: S,
    dialect: D,
    secrets: Secrets,
    /// What came during the handshake, such as the start of a greeting.
    early: Vec<Incoming>,
}

impl<S: Socket, D: Dialect> Connection<S, D> {
    async fn shake_hands(&mut self) -> Result<(), String> {
        loop {
            self.socket.send(self.dialect.take_unsent()).await;
            let Some(awaited) = self.dialect.awaits() else { return Ok(()) };
            for message in self.read().await {
                match message {
                    Incoming::Fault(reason) | Incoming::Refused(reason) => return Err(reason),
                    Incoming::HungUp => return Err(format!("it hung up before its {awaited}")),
                    _ if self.early.len() == MOST_BEFORE_READY => {
                        return Err(format!("it sends much, but no {awaited}"));
                    }
                    message => self.early.push(message),
                }
            }
        }
    }

    async fn read(&mut self) -> Vec<Incoming> {
        let messages = match self.socket.receive().await {
            Ok(frame) => self.dialect.decode(frame).unwrap_or_else(|reason| vec![Incoming::Fault(reason)]),
            Err(ending) => ending,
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
        self.dialect.framing()
    }

    async fn send(&mut self, message: Outgoing) {
        let closing = message == Outgoing::HangUp;
        let mut frames = self.dialect.take_unsent();
        frames.extend(self.dialect.encode(message));
        self.socket.send(frames).await;
        if closing {
            self.socket.close().await;
        }
    }

    async fn receive(&mut self) -> Vec<Incoming> {
        if self.early.is_empty() { self.read().await } else { std::mem::take(&mut self.early) }
    }
}
