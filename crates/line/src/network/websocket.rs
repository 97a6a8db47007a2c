//! Carries any [`Dialect`] over a WebSocket, with or without TLS.

use base::Result;
use format::target::{Address, Observable};
use futures_util::{SinkExt, StreamExt};
use net::tls;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::http::HeaderValue;
use tokio_tungstenite::tungstenite::http::header::USER_AGENT;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error as SocketError, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, client_async_tls_with_config};

use super::destination::Destination;
use super::server::Server;
use super::spoken::{Received, Socket};
use crate::protocol::dialect::{Dialect, Frame, Incoming};
use crate::{Dialer, Leg};

const LARGEST_MESSAGE: usize = 16 << 20;

const UNKNOWN_ISSUER: rustls::Error = rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer);

pub(crate) type WebSocket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Refuses the options that nobody has taken. `new_dialect` may change where its call goes.
pub(crate) fn dialer<D: Dialect>(
    server: Server,
    address: Address,
    shows: &'static [Observable],
    new_dialect: impl Fn(&mut Destination) -> Result<D, String> + Send + Sync + 'static,
) -> Result<Box<dyn Dialer>> {
    address.options.finish()?;
    Ok(Box::new(WebSocketDialer { server, shows, new_dialect }))
}

pub(crate) async fn connect(destination: &Destination) -> Result<WebSocket, String> {
    let connector = match destination.url.scheme() {
        "wss" => Connector::Rustls(tls::client_config(destination.ca.as_deref()).map_err(|it| it.to_string())?),
        "ws" => Connector::Plain,
        other => return Err(format!("the address is for {other}, and this line needs a WebSocket")),
    };
    let mut request = destination.url.as_str().into_client_request().map_err(|_| "the address is unusable")?;
    request.headers_mut().insert(USER_AGENT, HeaderValue::from_static(net::http::USER_AGENT));
    request.headers_mut().extend(destination.headers.clone());
    // The whole buffer is cleared for every read, which is mostly of one small frame.
    let config = WebSocketConfig::default().read_buffer_size(4 << 10).max_message_size(Some(LARGEST_MESSAGE));
    let stream = net::proxy::connect(&destination.url).await?;
    match client_async_tls_with_config(request, stream, Some(config), Some(connector)).await {
        Ok((socket, _)) => Ok(socket),
        Err(SocketError::Http(response)) => {
            Err(destination.refusal(response.status(), response.body().as_deref().unwrap_or_default()))
        }
        Err(SocketError::Io(cause))
            if cause.get_ref().and_then(|inner| inner.downcast_ref()) == Some(&UNKNOWN_ISSUER) =>
        {
            Err("its certificate is from an unknown authority; the option `ca` names a PEM file to trust".into())
        }
        Err(cause) => Err(cause.to_string()),
    }
}

struct WebSocketDialer<F> {
    server: Server,
    shows: &'static [Observable],
    new_dialect: F,
}

impl<D: Dialect, F: Fn(&mut Destination) -> Result<D, String> + Send + Sync> Dialer for WebSocketDialer<F> {
    fn shows(&self) -> &'static [Observable] {
        self.shows
    }

    fn dial(&self) -> Result<Box<dyn Leg>> {
        self.server.call(|destination| {
            let (dialect, endpoint) = ((self.new_dialect)(destination)?, &self.server.endpoint);
            endpoint.begin(endpoint.wait_for(connect(destination))?, dialect, &destination.secrets)
        })
    }
}

impl Socket for WebSocket {
    async fn send(&mut self, frames: Vec<Frame>) {
        for frame in frames {
            let message = match frame {
                Frame::Text(text) => Message::text(text),
                Frame::Binary(bytes) => Message::binary(bytes),
            };
            let _ = SinkExt::send(self, message).await;
        }
    }

    async fn receive(&mut self) -> Received {
        let complaint = loop {
            match self.next().await {
                Some(Ok(Message::Text(text))) => return Received::Frame(Frame::Text(text.as_str().into())),
                Some(Ok(Message::Binary(bytes))) => return Received::Frame(Frame::Binary(bytes.into())),
                Some(Ok(Message::Close(close))) => break close.and_then(complaint_in),
                // A flood of pings must not keep the line's clock waiting.
                Some(Ok(_)) => tokio::task::yield_now().await,
                // Many bots hang up by dropping the connection.
                Some(Err(SocketError::Io(_) | SocketError::Protocol(ProtocolError::ResetWithoutClosingHandshake)))
                | None => break None,
                Some(Err(cause)) => break Some(Incoming::Fault(cause.to_string())),
            }
        };
        Received::Messages(complaint.into_iter().chain([Incoming::HungUp]).collect())
    }

    async fn close(&mut self) {
        let _ = WebSocketStream::close(self, Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).await;
    }
}

fn complaint_in(close: CloseFrame) -> Option<Incoming> {
    let reason = format!("it closed the connection with code {} {}", close.code, close.reason).trim().to_owned();
    match close.code {
        CloseCode::Error => Some(Incoming::Fault(reason)),
        // An application's own codes may mean anything.
        CloseCode::Normal | CloseCode::Away | CloseCode::Library(_) => None,
        // The rest object to the rig's credentials or messages, or say that the server is busy.
        _ => Some(Incoming::Refused(reason)),
    }
}
