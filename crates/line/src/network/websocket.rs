//! Carries any [`Dialect`] over a WebSocket, with or without TLS.

use base::{Error, Result};
use format::target::{Address, Observable};
use futures_util::{SinkExt, StreamExt};
use net::tls;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::handshake::client::Request;
use tokio_tungstenite::tungstenite::http::HeaderValue;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error as SocketError, Message};
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};
use url::Url;

use super::spoken::{Endpoint, Socket};
use crate::protocol::dialect::{Dialect, Frame, Incoming};
use crate::{Dialer, Leg};

const LARGEST_MESSAGE: usize = 16 << 20;

const UNKNOWN_ISSUER: rustls::Error = rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer);

type WebSocket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub(crate) struct WebSocketServer {
    pub(crate) endpoint: Endpoint,
    request: Request,
    connector: Connector,
}

impl WebSocketServer {
    /// Takes the options that every WebSocket line has.
    pub(crate) fn new(address: &mut Address) -> Result<Self> {
        let mut endpoint = Endpoint::new(address)?;
        let (shown, options) = (address.to_string(), &mut address.options);
        let unusable =
            || Error::input(format!("`{shown}` is no WebSocket address; write it as in ws://HOST:PORT/PATH"));
        // The dialect's name comes off the front of the scheme.
        let dialect_length = address.url.scheme().find('+').map_or(0, |plus| plus + 1);
        let mut url = Url::parse(&address.url.as_str()[dialect_length..]).map_err(|_| unusable())?;
        if url.password().is_some() {
            return Err(Error::input("a password in the URL is not sent; use `header_env=Authorization: VARIABLE`"));
        }
        for (name, value) in endpoint.secrets.pairs(options, "query", "query_env")? {
            url.query_pairs_mut().append_pair(&name, &value);
        }
        let mut request = url.as_str().into_client_request().map_err(|_| unusable())?;
        request.headers_mut().extend(endpoint.secrets.headers(options)?);
        let connector = match (url.scheme(), options.path("ca")) {
            ("wss", ca) => Connector::Rustls(tls::client_config(ca.as_deref())?),
            (_, Some(_)) => return Err(Error::input("option `ca` is for TLS: write `wss` in place of `ws`")),
            (_, None) => Connector::Plain,
        };
        Ok(Self { endpoint, request, connector })
    }

    /// Unless an option has set it.
    pub(crate) fn add_header(&mut self, name: &'static str, value: &str) -> Result<()> {
        self.request.headers_mut().entry(name).or_insert(HeaderValue::try_from(value).map_err(Error::input)?);
        Ok(())
    }

    /// Refuses the options that nobody has taken.
    pub(crate) fn dialer<D: Dialect>(
        self,
        address: Address,
        shows: &'static [Observable],
        new_dialect: impl Fn() -> Result<D> + Send + Sync + 'static,
    ) -> Result<Box<dyn Dialer>> {
        address.options.finish()?;
        Ok(Box::new(WebSocketDialer { server: self, shows, new_dialect }))
    }

    async fn connect(&self) -> Result<WebSocket, String> {
        // The whole buffer is cleared for every read, which is mostly of one small frame.
        let config = WebSocketConfig::default().read_buffer_size(4 << 10).max_message_size(Some(LARGEST_MESSAGE));
        let connector = Some(self.connector.clone());
        match connect_async_tls_with_config(self.request.clone(), Some(config), true, connector).await {
            Ok((socket, _)) => Ok(socket),
            Err(SocketError::Http(response)) if matches!(response.status().as_u16(), 401 | 403) => {
                Err(format!("it answered {}; see the options `bearer_env` and `header_env`", response.status()))
            }
            Err(SocketError::Http(response)) => Err(format!("it answered {}", response.status())),
            Err(SocketError::Io(cause))
                if cause.get_ref().and_then(|inner| inner.downcast_ref()) == Some(&UNKNOWN_ISSUER) =>
            {
                Err("its certificate is from an unknown authority; the option `ca` names a PEM file to trust".into())
            }
            Err(cause) => Err(cause.to_string()),
        }
    }
}

struct WebSocketDialer<F> {
    server: WebSocketServer,
    shows: &'static [Observable],
    new_dialect: F,
}

impl<D: Dialect, F: Fn() -> Result<D> + Send + Sync> Dialer for WebSocketDialer<F> {
    fn shows(&self) -> &'static [Observable] {
        self.shows
    }

    fn dial(&self) -> Result<Box<dyn Leg>> {
        self.server.endpoint.dial(self.server.connect(), (self.new_dialect)()?)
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

    async fn receive(&mut self) -> Result<Frame, Vec<Incoming>> {
        let complaint = loop {
            match self.next().await {
                Some(Ok(Message::Text(text))) => return Ok(Frame::Text(text.as_str().into())),
                Some(Ok(Message::Binary(bytes))) => return Ok(Frame::Binary(bytes.into())),
                Some(Ok(Message::Close(close))) => break close.and_then(complaint_in),
                // A flood of pings must not keep the line's clock waiting.
                Some(Ok(_)) => tokio::task::yield_now().await,
                // Many bots hang up by dropping the connection.
                Some(Err(SocketError::Io(_) | SocketError::Protocol(ProtocolError::ResetWithoutClosingHandshake)))
                | None => break None,
                Some(Err(cause)) => break Some(Incoming::Fault(cause.to_string())),
            }
        };
        Err(complaint.into_iter().chain([Incoming::HungUp]).collect())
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
