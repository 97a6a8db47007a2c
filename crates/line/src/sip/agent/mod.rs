//! The SIP user agent that a target's calls share: its socket, its registration, and the requests that come in.

mod requests;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use base::{Error, Result};
use format::recording::{Cause, NotConnected};
pub(crate) use requests::{IncomingCall, allow_header};
use rsipstack::EndpointBuilder;
use rsipstack::dialog::authenticate::Credential;
use rsipstack::dialog::dialog_layer::DialogLayer;
use rsipstack::dialog::registration::Registration;
use rsipstack::platform::CancellationToken;
use rsipstack::sip::{Auth, Header, HeadersExt, Param, Scheme, SipMessage, StatusCode, Transport, Uri};
use rsipstack::transaction::endpoint::{EndpointOption, MessageInspector};
use rsipstack::transport::{SipAddr, SipConnection, TransportLayer};
use tokio::sync::{Mutex, mpsc};
use tokio::time::timeout;

use super::sockets::{self, Tls};
use super::spec::Spec;
use crate::network::route::route_to;

/// Time for a request over UDP to be sent five times.
pub(crate) const RESPONSE_TIMEOUT: Duration = Duration::from_secs(8);
pub(crate) const GOODBYE_TIMEOUT: Duration = Duration::from_millis(1500);
const REGISTRATION_SECONDS: u32 = 600;
const MOST_RINGING: usize = 16;

pub(crate) struct Agent {
    pub spec: Spec,
    pub(crate) dialogs: Arc<DialogLayer>,
    /// Where every request goes, whatever a header names. `None` when listening.
    pub peer: Option<SocketAddr>,
    pub local: SocketAddr,
    pub ringing: Mutex<mpsc::Receiver<IncomingCall>>,
    tls: Option<Tls>,
    /// The connection to the peer: a token that is cancelled when it closes, and its local address.
    stream: std::sync::Mutex<Option<(CancellationToken, SocketAddr)>>,
    /// The UDP socket, until the first call begins to keep it alive.
    datagrams: std::sync::Mutex<Option<SipConnection>>,
    registration: Mutex<Option<Registration>>,
    cancel: CancellationToken,
}

impl Agent {
    /// Binds, but sends nothing.
    pub(crate) async fn start(spec: Spec) -> Result<Arc<Self>> {
        let hop = spec.proxy.as_ref().unwrap_or(&spec.uri.host_with_port);
        let unreachable = |cause| Error::rig(format!("cannot reach {}: {cause}", hop.host));
        let named = sockets::resolve(hop, spec.transport).map_err(unreachable)?;
        let peer = (!spec.listens()).then_some(named);
        let mut local = match (peer, spec.bind) {
            (None, _) => named,
            (Some(_), Some(bind)) => bind,
            (Some(peer), None) => SocketAddr::new(route_to(peer).map_err(unreachable)?, 0),
        };
        sockets::identity(&spec)?;
        let is_tls_client = spec.transport == Transport::Tls && peer.is_some();
        let tls = is_tls_client.then(|| Tls::new(&spec, &hop.host)).transpose()?;

        let cancel = CancellationToken::new();
        let mut layer = TransportLayer::new(cancel.clone());
        layer.outbound = peer.map(|peer| SipAddr::new(spec.transport, peer.into()));
        // A call may go on for long without a SIP message.
        layer.set_stream_idle_timeout(Duration::from_secs(24 * 3600));
        let mut datagrams = None;
        if spec.transport == Transport::Udp || peer.is_none() {
            let listening = sockets::listen(&layer, local, &spec).await;
            (local, datagrams) =
                listening.map_err(|cause| Error::input(format!("cannot listen for SIP on {local}: {cause}")))?;
        }
        let endpoint = EndpointBuilder::new()
            .with_user_agent(concat!("voicerig/", env!("CARGO_PKG_VERSION")))
            .with_option(EndpointOption { callid_suffix: Some("voicerig".into()), ..EndpointOption::default() })
            .with_inspector(Box::new(OneQualityOfProtection))
            .with_transport_layer(layer)
            .with_cancel_token(cancel.clone())
            .build();
        let transactions = endpoint.incoming_transactions().map_err(Error::rig)?;
        let (ring, ringing) = mpsc::channel(MOST_RINGING);
        let agent = Arc::new(Self {
            dialogs: Arc::new(DialogLayer::new(endpoint.inner.clone())),
            ringing: Mutex::new(ringing),
            stream: None.into(),
            datagrams: datagrams.into(),
            registration: Mutex::new(None),
            cancel: cancel.clone(),
            spec,
            peer,
            local,
            tls,
        });
        tokio::spawn(async move { endpoint.serve().await });
        tokio::spawn(cancel.run_until_cancelled_owned(requests::serve(agent.clone(), transactions, ring)));
        Ok(agent)
    }

    /// The rig's own address on the way to `peer`, with a port for SIP.
    pub(crate) fn local_towards(&self, peer: SocketAddr) -> SocketAddr {
        let stream = self.stream.lock().ok().and_then(|stream| Some(stream.as_ref()?.1));
        let mut local = stream.unwrap_or(self.local);
        if local.ip().is_unspecified() {
            local.set_ip(route_to(peer).unwrap_or(local.ip()));
        }
        local
    }

    pub(crate) fn contact(&self, peer: SocketAddr) -> Uri {
        let transport = self.spec.transport;
        let is_sips = self.spec.uri.scheme == Some(Scheme::Sips);
        Uri {
            scheme: Some(if is_sips { Scheme::Sips } else { Scheme::Sip }),
            auth: Some(Auth::from(self.spec.user.as_str())),
            host_with_port: sockets::advertised(self.local_towards(peer), &self.spec).into(),
            params: (transport != Transport::Udp).then_some(Param::Transport(transport)).into_iter().collect(),
            headers: Vec::new(),
        }
    }

    /// Connects and registers, as far as the target needs. Gives how long the registration lasts.
    pub(crate) async fn get_ready(&self) -> Result<Option<Duration>, NotConnected> {
        let Some(peer) = self.peer else { return Ok(None) };
        // Also keeps two calls from connecting at once.
        let mut registration = self.registration.lock().await;
        let unreachable =
            |cause: String| NotConnected::new(Cause::Unreachable, format!("cannot reach {peer}: {cause}"));
        let silent = |_| unreachable(format!("no response in {} s", RESPONSE_TIMEOUT.as_secs()));
        let is_open =
            |stream: &Option<(CancellationToken, _)>| stream.as_ref().is_some_and(|open| !open.0.is_cancelled());
        if self.spec.transport != Transport::Udp && !self.stream.lock().is_ok_and(|stream| is_open(&stream)) {
            let closed = self.cancel.child_token();
            let connecting =
                timeout(RESPONSE_TIMEOUT, sockets::connect(self.local, peer, self.tls.clone(), closed.clone()));
            let (connection, local) =
                connecting.await.map_err(silent)?.map_err(|cause| unreachable(cause.to_string()))?;
            self.keep_alive(connection.clone(), peer, closed.clone());
            self.dialogs.endpoint.transport_layer.add_connection(connection);
            if let Ok(mut stream) = self.stream.lock() {
                *stream = Some((closed, local));
            }
        }
        if let Some(socket) = self.datagrams.lock().ok().and_then(|mut socket| socket.take()) {
            self.keep_alive(socket, peer, self.cancel.clone());
        }
        if !self.spec.registers {
            return Ok(None);
        }
        let registration = registration.get_or_insert_with(|| {
            let no_password = || Some(Credential { username: self.spec.user.clone(), ..Credential::default() });
            Registration::new(self.dialogs.endpoint.clone(), self.spec.credential.clone().or_else(no_password))
        });
        registration.contact = Some(self.contact(peer).into());
        let mut seconds = REGISTRATION_SECONDS;
        loop {
            let registering = timeout(RESPONSE_TIMEOUT, registration.register(self.registrar(), Some(seconds)));
            let response = registering.await.map_err(silent)?.map_err(|cause| unreachable(cause.to_string()))?;
            let least = response.header_value("Min-Expires").and_then(|least| least.parse().ok());
            match (&response.status_code, least) {
                (StatusCode::OK, _) => return Ok(Some(Duration::from_secs(registration.expires().into()))),
                (StatusCode::IntervalTooBrief, Some(least)) if seconds == REGISTRATION_SECONDS && least > seconds => {
                    seconds = least;
                }
                _ => return Err(super::refusal::of_registration(&response)),
            }
        }
    }

    fn keep_alive(&self, connection: SipConnection, peer: SocketAddr, until: CancellationToken) {
        if let Some(interval) = self.spec.keepalive {
            tokio::spawn(until.run_until_cancelled_owned(sockets::keep_alive(
                connection,
                peer,
                interval.to_duration(),
            )));
        }
    }

    /// Takes the registration back, and closes the sockets.
    pub(crate) async fn stop(&self) {
        let unregistering = async {
            let mut registration = self.registration.lock().await;
            if let Some(registration) = registration.as_mut().filter(|made| made.granted_expires.is_some()) {
                let _ = registration.register(self.registrar(), Some(0)).await;
            }
        };
        let _ = timeout(GOODBYE_TIMEOUT, unregistering).await;
        self.cancel.cancel();
    }

    fn registrar(&self) -> Uri {
        Uri { params: self.spec.uri.params.clone(), ..self.spec.address_of(None) }
    }
}

/// The stack cannot read a challenge that offers a choice, `qop="auth,auth-int"`, so this chooses for it.
struct OneQualityOfProtection;

impl MessageInspector for OneQualityOfProtection {
    fn before_send(&self, message: SipMessage, _: Option<&SipAddr>) -> SipMessage {
        message
    }

    fn after_received(&self, mut message: SipMessage, _: Option<&SipAddr>) -> SipMessage {
        let choose = |challenge: &str| {
            let (before, rest) = challenge.split_once("qop=\"")?;
            let (choices, after) = rest.split_once('"')?;
            choices.split(',').any(|choice| choice.trim() == "auth").then(|| format!("{before}qop=\"auth\"{after}"))
        };
        if let SipMessage::Response(response) = &mut message {
            for header in response.headers.iter_mut() {
                match (choose(header.value()), header) {
                    (Some(chosen), Header::WwwAuthenticate(challenge)) => *challenge = chosen.into(),
                    (Some(chosen), Header::ProxyAuthenticate(challenge)) => *challenge = chosen.into(),
                    _ => {}
                }
            }
        }
        message
    }
}
