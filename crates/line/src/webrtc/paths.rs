//! A peer connection's UDP sockets, and the ICE candidates that they give. Only the interfaces that lead to the other
//! end get one, and no STUN or TURN server is asked unless the target names it.

use std::future::poll_fn;
use std::net::{IpAddr, SocketAddr};
use std::task::Poll;
use std::time::Instant;

use base::{Error, Result};
use format::target::Options;
use net::Secrets;
use rtc::sansio::Protocol;
use rtc::shared::{TaggedBytesMut, TransportContext, TransportProtocol};
use rtc::turn::client::{Client, ClientConfig, Event};
use tokio::io::ReadBuf;
use tokio::net::{UdpSocket, lookup_host};
use url::Url;

use crate::network::route::route_to;

const LARGEST_DATAGRAM: usize = 4096;
const MOST_SOCKETS: usize = 16;
const USUAL_PORT: u16 = 3478;

#[derive(Clone, Default)]
pub(crate) struct IceSettings {
    bind: Option<IpAddr>,
    /// Of a STUN server, or with credentials of a TURN server, which does the same and relays too.
    server: Option<String>,
    credentials: Option<(String, String)>,
    relay_only: bool,
    /// Whether the rig's offers claim the client's part in DTLS, where a browser's leave the choice to the answer.
    pub(crate) dtls_client: Option<bool>,
}

impl IceSettings {
    pub(crate) fn new(options: &mut Options, secrets: &mut Secrets) -> Result<Self> {
        let bind = options.text("bind").map(|ip| ip.parse().ok().filter(|ip: &IpAddr| !ip.is_unspecified()));
        let bind = bind.map(|ip| ip.ok_or_else(|| Error::input("option `bind` takes the IP address of one interface")));
        let (stun, turn) = (options.text("stun"), options.text("turn"));
        let password =
            options.text("turn_password_env").map(|name| secrets.read("turn_password_env", &name)).transpose()?;
        let (credentials, relay_only) =
            (options.text("turn_user").zip(password), options.flag("relay_only")? == Some(true));
        if turn.is_some() != credentials.is_some() || (relay_only && turn.is_none()) {
            return Err(Error::input(
                "options `turn`, `turn_user` and `turn_password_env` go together, and `relay_only` with them",
            ));
        }
        let server = turn.or(stun).map(|typed| {
            let bare = typed.trim_start_matches("stun:").trim_start_matches("turn:").trim_end_matches("?transport=udp");
            let url = Url::parse(&format!("udp://{bare}")).ok().filter(|url| url.query().is_none());
            let server = url.and_then(|url| Some(format!("{}:{}", url.host_str()?, url.port().unwrap_or(USUAL_PORT))));
            server.ok_or_else(|| Error::input("options `stun` and `turn` take HOST:PORT, which is reached over UDP"))
        });
        let dtls_client = options.flag("dtls_client")?;
        Ok(Self { bind: bind.transpose()?, server: server.transpose()?, credentials, relay_only, dtls_client })
    }
}

struct Port {
    address: SocketAddr,
    receiver: UdpSocket,
    /// The same socket, for sending without waiting on the runtime.
    sender: std::net::UdpSocket,
}

/// The STUN or TURN server.
struct Helper {
    client: Client,
    server: SocketAddr,
    local: SocketAddr,
    relay: Option<SocketAddr>,
}

pub(super) struct Paths {
    settings: IceSettings,
    ports: Vec<Port>,
    helper: Option<Helper>,
    /// Those that the peer connection has yet to be given.
    pub(super) new_candidates: Vec<String>,
}

impl Paths {
    /// `host` is the signalling server's, with a port. Fails with what went wrong.
    pub(super) async fn gather(settings: &IceSettings, host: &str) -> Result<Self, String> {
        let mut paths =
            Self { settings: settings.clone(), ports: Vec::new(), helper: None, new_candidates: Vec::new() };
        // Behind a proxy the name may not resolve. The answer's candidates will then lead to an interface.
        for address in lookup_host(host).await.into_iter().flatten() {
            paths.open_towards(address);
        }
        if let Some(name) = &settings.server {
            paths.ask_helper(name).await.map_err(|cause| format!("the STUN or TURN server {name} failed: {cause}"))?;
        }
        match settings.bind {
            Some(ip) if paths.ports.is_empty() => Err(format!("cannot open a UDP port on {ip} (`bind`)")),
            _ => Ok(paths),
        }
    }

    /// Gives the address of the socket that leads there.
    pub(super) fn open_towards(&mut self, remote: SocketAddr) -> Option<SocketAddr> {
        let ip = self.settings.bind.or_else(|| route_to(remote).ok())?;
        if let Some(port) = self.ports.iter().find(|port| port.address.ip() == ip) {
            return Some(port.address);
        }
        let sender = std::net::UdpSocket::bind((ip, 0)).ok().filter(|_| self.ports.len() < MOST_SOCKETS)?;
        sender.set_nonblocking(true).ok()?;
        let (address, receiver) = (sender.local_addr().ok()?, UdpSocket::from_std(sender.try_clone().ok()?).ok()?);
        self.ports.push(Port { address, receiver, sender });
        if !self.settings.relay_only {
            self.offer(126, address, "host".into());
        }
        Some(address)
    }

    /// `preference` is that of the candidate's type (RFC 8445, 5.1.2).
    fn offer(&mut self, preference: u32, address: SocketAddr, kind: String) {
        let priority = preference << 24 | (0xffff - self.ports.len() as u32) << 8 | 255;
        let (ip, port) = (address.ip(), address.port());
        self.new_candidates.push(format!("candidate:{priority} 1 udp {priority} {ip} {port} typ {kind}"));
    }

    async fn ask_helper(&mut self, name: &str) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let server = lookup_host(name).await?.min_by_key(SocketAddr::is_ipv6).ok_or("it has no address")?;
        let local = self.open_towards(server).ok_or("no interface leads to it")?;
        let (username, password) = self.settings.credentials.clone().unwrap_or_default();
        let relays = self.settings.credentials.is_some();
        let config = ClientConfig {
            stun_serv_addr: server.to_string(),
            turn_serv_addr: if relays { server.to_string() } else { String::new() },
            local_addr: local,
            username,
            password,
            ..ClientConfig::default()
        };
        let mut client = Client::new(config, rtc::crypto::default_provider()?)?;
        let mut awaited = [!self.settings.relay_only, relays];
        awaited[0].then(|| client.send_binding_request(Instant::now())).transpose()?;
        awaited[1].then(|| client.allocate(Instant::now())).transpose()?;
        self.helper = Some(Helper { client, server, local, relay: None });
        let base = format!("raddr {} rport {}", local.ip(), local.port());
        while awaited != [false; 2] {
            self.flush();
            match self.helper.as_mut().and_then(|helper| helper.client.poll_event()) {
                Some(Event::BindingResponse(_, address)) => {
                    awaited[0] = false;
                    if address != local {
                        self.offer(100, address, format!("srflx {base}"));
                    }
                }
                Some(Event::AllocateResponse(_, address)) => {
                    awaited[1] = false;
                    self.helper.iter_mut().for_each(|helper| helper.relay = Some(address));
                    self.offer(0, address, format!("relay {base}"));
                }
                Some(Event::BindingError(_, cause) | Event::AllocateError(_, cause)) => return Err(cause.into()),
                Some(Event::TransactionTimeout(_)) => return Err("it does not answer".into()),
                Some(_) => {}
                None => drop(self.wait().await),
            }
        }
        Ok(())
    }

    /// What cannot be sent is lost, as it could be on the way.
    pub(super) fn send(&mut self, datagram: &TaggedBytesMut) {
        let TransportContext { local_addr, peer_addr, .. } = datagram.transport;
        match self.helper.as_mut().filter(|helper| helper.relay == Some(local_addr)) {
            Some(helper) => {
                if let Ok(mut relay) = helper.client.relay(local_addr) {
                    let _ = relay.create_permission(datagram.now, peer_addr);
                    let _ = relay.send_to(datagram.now, &datagram.message, peer_addr);
                }
                self.flush();
            }
            None => self.send_directly(datagram),
        }
    }

    fn send_directly(&self, datagram: &TaggedBytesMut) {
        if let Some(port) = self.ports.iter().find(|port| port.address == datagram.transport.local_addr) {
            let _ = port.sender.send_to(&datagram.message, datagram.transport.peer_addr);
        }
    }

    fn flush(&mut self) {
        while let Some(datagram) = self.helper.as_mut().and_then(|helper| helper.client.poll_write()) {
            self.send_directly(&datagram);
        }
    }

    /// Gives the relay back.
    pub(super) fn close(&mut self) {
        if let Some(Helper { client, relay: Some(address), .. }) = &mut self.helper {
            let _ = client.relay(*address).and_then(|mut relay| relay.close(Instant::now()));
        }
        self.flush();
    }

    /// The next datagram for the peer connection. Safe to cancel.
    pub(super) async fn receive(&mut self) -> TaggedBytesMut {
        loop {
            self.flush();
            while let Some(helper) = &mut self.helper
                && let Some(event) = helper.client.poll_event()
            {
                if let (Event::DataIndicationOrChannelData(_, from, bytes), Some(relay)) = (event, helper.relay) {
                    return tagged(relay, from, &bytes);
                }
            }
            if let Some(datagram) = self.wait().await {
                return datagram;
            }
        }
    }

    /// `None` if what came, or came due, was the helper's.
    async fn wait(&mut self) -> Option<TaggedBytesMut> {
        let due = self.helper.as_mut().and_then(|helper| helper.client.poll_timeout());
        let ports = &self.ports;
        let next = poll_fn(|context| {
            let mut bytes = [0; LARGEST_DATAGRAM];
            for port in ports {
                let mut buffer = ReadBuf::new(&mut bytes);
                // Windows reports as an error that an earlier datagram met a closed port.
                while let Poll::Ready(received) = port.receiver.poll_recv_from(context, &mut buffer) {
                    if let Ok(from) = received {
                        return Poll::Ready(tagged(port.address, from, buffer.filled()));
                    }
                }
            }
            Poll::Pending
        });
        let datagram = match due {
            Some(due) => tokio::time::timeout_at(due.into(), next).await.ok(),
            None => Some(next.await),
        };
        let Some(helper) = &mut self.helper else { return datagram };
        let _ = match datagram {
            Some(it) if (it.transport.local_addr, it.transport.peer_addr) != (helper.local, helper.server) => {
                return Some(it);
            }
            Some(datagram) => helper.client.handle_read(datagram),
            None => helper.client.handle_timeout(Instant::now()),
        };
        None
    }
}

fn tagged(local_addr: SocketAddr, peer_addr: SocketAddr, bytes: &[u8]) -> TaggedBytesMut {
    let transport = TransportContext { local_addr, peer_addr, ecn: None, transport_protocol: TransportProtocol::UDP };
    TaggedBytesMut { now: Instant::now(), transport, message: bytes.into() }
}
