//! The bot as a WebSocket server, with a thread for each call.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use audio::Rate;
use base::{Error, Result};
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request};
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::http::header::AUTHORIZATION;
use tokio_tungstenite::tungstenite::{self, WebSocket};
use url::Url;

use super::session::{Opening, Output, Session};
use super::shop::Role;
use super::wire::{RawPcm, Twilio, Wire};
use super::{Bot, journal};

/// How long a reply can wait when the caller sends nothing.
const POLL: Duration = Duration::from_millis(40);
/// A peer that takes longer to shake hands or to accept audio is gone.
const PEER_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Server {
    listener: TcpListener,
    scheme: String,
}

impl Server {
    pub fn bind(url: &Url) -> Result<Self> {
        let refusal = |cause| Error::input(format!("cannot listen on {url}: {cause}"));
        let addresses = url.socket_addrs(|| None).map_err(refusal)?;
        Ok(Self { listener: TcpListener::bind(&*addresses).map_err(refusal)?, scheme: url.scheme().into() })
    }

    pub fn url(&self) -> Result<String> {
        Ok(format!("{}://{}", self.scheme, self.listener.local_addr().map_err(Error::rig)?))
    }

    /// Never returns. A call that fails is reported on stderr, and the others go on.
    pub fn serve(&self, bot: &Arc<Bot>, telemetry: bool) -> Result<()> {
        for stream in self.listener.incoming() {
            let Ok(stream) = stream else {
                std::thread::sleep(POLL);
                continue;
            };
            let bot = bot.clone();
            let wire: Box<dyn Wire + Send> =
                if self.scheme == "twilio+ws" { Box::new(Twilio::default()) } else { Box::new(RawPcm::default()) };
            std::thread::spawn(move || {
                if let Err(error) = converse(stream, wire, &bot, telemetry) {
                    eprintln!("the demo bot dropped a call: {error}");
                }
            });
        }
        Ok(())
    }
}

/// `None` for a peer that is no WebSocket client, or whose token is unknown.
fn accept(stream: TcpStream) -> Option<(WebSocket<TcpStream>, Role)> {
    stream.set_nodelay(true).ok()?;
    stream.set_write_timeout(Some(PEER_TIMEOUT)).ok()?;
    stream.set_read_timeout(Some(PEER_TIMEOUT)).ok()?;
    let mut role = None;
    let admit = |request: &Request, response| {
        let authorization = request.headers().get(AUTHORIZATION).map(|value| String::from_utf8_lossy(value.as_bytes()));
        role = Role::of(&authorization.unwrap_or_default());
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = StatusCode::UNAUTHORIZED;
        role.map(|_| response).ok_or(refusal)
    };
    let socket = tungstenite::accept_hdr(stream, admit).ok()?;
    socket.get_ref().set_read_timeout(Some(POLL)).ok()?;
    Some((socket, role?))
}

/// Until the caller hangs up, however abruptly.
fn converse(stream: TcpStream, mut wire: Box<dyn Wire>, bot: &Arc<Bot>, telemetry: bool) -> Result<()> {
    let Some((mut socket, role)) = accept(stream) else { return Ok(()) };
    let mut session = Session::start(bot, Opening::Dialled(role));
    // Replies go out in a burst. The caller is taken to play them at the pace at which its own audio comes.
    let mut playing: VecDeque<f32> = VecDeque::new();
    loop {
        match socket.read() {
            Ok(message) => {
                let heard = wire.read(message);
                let played: Vec<f32> = heard.iter().map(|_| playing.pop_front().unwrap_or(0.0)).collect();
                let at = journal::now() - Rate::ANALYSIS.time_of(heard.len());
                session.played(&played, at)?;
                session.heard(&heard, at)?;
            }
            Err(tungstenite::Error::Io(cause))
                if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
            Err(_) => return Ok(()),
        }
        if !wire.is_open() {
            continue;
        }
        for output in session.outputs()? {
            match &output {
                Output::Play(samples) => playing.extend(samples),
                Output::Stop => playing.clear(),
                Output::Event(_) if telemetry => {}
                Output::Event(_) => continue,
            }
            if wire.write(output).is_some_and(|message| socket.send(message).is_err()) {
                return Ok(());
            }
        }
    }
}
