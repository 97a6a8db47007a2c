//! Carries any [`Dialect`] over a WebSocket.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error as SocketError, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::driver::{NetworkLine, Transport, runtime};
use crate::error::{Error, Result};
use crate::line::{Dialer, Line};
use crate::protocol::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};
use crate::target::Address;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_MESSAGE: usize = 16 << 20;

pub struct WebSocketDialer<F> {
    pub address: Address,
    pub new_dialect: F,
}

impl<D: Dialect, F: Fn() -> D> Dialer for WebSocketDialer<F> {
    fn carries_telemetry(&self) -> bool {
        true
    }

    fn dial(&self) -> Result<Box<dyn Line>> {
        let config = WebSocketConfig::default().read_buffer_size(16 << 10).max_message_size(Some(LARGEST_MESSAGE));
        let connecting = connect_async_with_config(self.address.url.as_str(), Some(config), true);
        let unreachable = |cause: String| Error::rig(format!("cannot reach {}: {cause}", self.address));
        let (socket, _) = runtime()?
            .block_on(async { tokio::time::timeout(CONNECT_TIMEOUT, connecting).await })
            .map_err(|_| unreachable(format!("no answer in {} s", CONNECT_TIMEOUT.as_secs())))?
            .map_err(|cause| unreachable(cause.to_string()))?;
        Ok(Box::new(NetworkLine::start(WebSocket { socket, dialect: (self.new_dialect)() })?))
    }
}

struct WebSocket<D> {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    dialect: D,
}

impl<D: Dialect> Transport for WebSocket<D> {
    fn framing(&self) -> Framing {
        self.dialect.framing()
    }

    async fn send(&mut self, message: Outgoing) {
        let closing = message == Outgoing::HangUp;
        for frame in self.dialect.encode(message) {
            let message = match frame {
                Frame::Text(text) => Message::text(text),
                Frame::Binary(bytes) => Message::binary(bytes),
            };
            let _ = self.socket.send(message).await;
        }
        if closing {
            let _ = self.socket.close(None).await;
        }
    }

    async fn receive(&mut self) -> Vec<Incoming> {
        match self.socket.next().await {
            Some(Ok(Message::Text(text))) => self.dialect.decode(Frame::Text(text.as_str().into())),
            Some(Ok(Message::Binary(bytes))) => self.dialect.decode(Frame::Binary(bytes.into())),
            Some(Ok(Message::Close(_))) | None => vec![Incoming::HungUp],
            Some(Ok(_)) => Vec::new(),
            // Many bots hang up by dropping the connection.
            Some(Err(SocketError::Io(_) | SocketError::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => {
                vec![Incoming::HungUp]
            }
            Some(Err(cause)) => vec![Incoming::Fault(cause.to_string()), Incoming::HungUp],
        }
    }
}
