//! Finds addresses and opens the sockets of a SIP line.

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use base::{Error, Result};
use net::tls;
use rsipstack::platform::CancellationToken;
use rsipstack::sip::{Host, HostWithPort, Transport};
use rsipstack::transport::connection::KEEPALIVE_REQUEST;
use rsipstack::transport::stream::StreamConnection;
use rsipstack::transport::tcp::TcpConnection;
use rsipstack::transport::tls::TlsConnection;
use rsipstack::transport::udp::UdpConnection;
use rsipstack::transport::{
    SipAddr, SipConnection, TcpListenerConnection, TlsConfig, TlsListenerConnection, TransportLayer,
};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio::net::TcpSocket;
use tokio_rustls::TlsConnector;

use super::spec::Spec;

const TRIES_FOR_A_PAIR: usize = 100;

/// Prefers IPv4, since a SIP server that listens on both is rarer than a name that has both.
pub(crate) fn resolve(address: &HostWithPort, transport: Transport) -> io::Result<SocketAddr> {
    let port = address.port.map_or(if transport == Transport::Tls { 5061 } else { 5060 }, |port| port.value());
    match &address.host {
        Host::IpAddr(ip) => Ok(SocketAddr::new(*ip, port)),
        Host::Domain(name) => {
            let found = (name.0.as_str(), port).to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
            found.ok_or_else(|| io::Error::other("it has no address"))
        }
    }
}

/// An even port for RTP, and the next for RTCP. Must be called within the runtime.
pub(crate) fn media_pair(ip: IpAddr, ports: Option<&RangeInclusive<u16>>) -> Result<[tokio::net::UdpSocket; 2]> {
    let bind = |port| {
        let socket = UdpSocket::bind((ip, port))?;
        socket.set_nonblocking(true)?;
        tokio::net::UdpSocket::from_std(socket)
    };
    let pair = |port| {
        let first = bind(port)?;
        let port = first.local_addr()?.port();
        let second = bind(port ^ 1)?;
        io::Result::Ok(if port % 2 == 0 { [first, second] } else { [second, first] })
    };
    let mut candidates: Vec<u16> = match ports {
        Some(ports) => (*ports.start()..*ports.end()).filter(|port| port % 2 == 0).collect(),
        None => vec![0; TRIES_FOR_A_PAIR],
    };
    // So that late packets of one call seldom reach the next.
    fastrand::shuffle(&mut candidates);
    let found = candidates.into_iter().find_map(|port| pair(port).ok());
    found.ok_or_else(|| Error::rig(format!("no pair of UDP ports on {ip} is free for RTP and RTCP")))
}

/// `local` as others are to know it.
pub(crate) fn advertised(local: SocketAddr, spec: &Spec) -> SocketAddr {
    let Some(public) = spec.advertise else { return local };
    SocketAddr::new(public.ip(), if public.port() == 0 { local.port() } else { public.port() })
}

/// Takes in SIP at `address`, from now on. Gives the address with its port filled in, and any UDP socket.
pub(crate) async fn listen(
    layer: &TransportLayer,
    address: SocketAddr,
    spec: &Spec,
) -> rsipstack::Result<(SocketAddr, Option<SipConnection>)> {
    if spec.transport == Transport::Udp {
        let socket = tokio::net::UdpSocket::bind(address).await?;
        let (local, cancel) = (socket.local_addr()?, None);
        let public = Some(advertised(local, spec)).filter(|public| !public.ip().is_unspecified());
        let connection = SipConnection::from(UdpConnection::from_socket(Arc::new(socket), public, cancel).await?);
        layer.add_transport(connection.clone());
        return Ok((local, Some(connection)));
    }
    // The stack does not say which port it was given.
    let local = std::net::TcpListener::bind(address)?.local_addr()?;
    let public = Some(advertised(local, spec));
    // Started here, since the stack would otherwise bind later and not report a failure.
    if let Some((certificate, key)) = spec.certificate_and_key.clone() {
        let config = TlsConfig { cert: Some(certificate), key: Some(key), ..TlsConfig::default() };
        let listener = TlsListenerConnection::new(local, public, config).await?;
        listener.serve_listener(layer.inner.clone()).await?;
        layer.add_transport(listener.into());
    } else {
        let listener = TcpListenerConnection::new(local, public).await?;
        listener.serve_listener(layer.inner.clone()).await?;
        layer.add_transport(listener.into());
    }
    Ok((local, None))
}

/// Sends RFC 5626's empty lines for ever, so that a BYE or a call can still get through a NAT.
pub(crate) async fn keep_alive(connection: SipConnection, peer: SocketAddr, interval: Duration) {
    loop {
        tokio::time::sleep(interval).await;
        let _ = match &connection {
            SipConnection::Udp(socket) => {
                socket.send_raw(KEEPALIVE_REQUEST, &SipAddr::new(Transport::Udp, peer.into())).await
            }
            SipConnection::Tcp(stream) => stream.send_raw(KEEPALIVE_REQUEST).await,
            SipConnection::Tls(stream) => stream.send_raw(KEEPALIVE_REQUEST).await,
            _ => return,
        };
    }
}

/// The rig's own certificate, if it has one.
pub(crate) fn identity(spec: &Spec) -> Result<Option<CertifiedKey>> {
    let Some((certificate, key)) = &spec.certificate_and_key else { return Ok(None) };
    let chain = CertificateDer::pem_slice_iter(certificate).flatten().collect();
    let identity = (PrivateKeyDer::from_pem_slice(key).ok().zip(CryptoProvider::get_default()))
        .and_then(|(key, provider)| CertifiedKey::from_der(chain, key, provider).ok());
    identity.map(Some).ok_or_else(|| Error::input("`cert` and `key` are not a certificate and its key in PEM"))
}

/// Checks the other end's certificate against the system's authorities, or only those of `ca`.
#[derive(Clone)]
pub(crate) struct Tls {
    connector: TlsConnector,
    name: ServerName<'static>,
}

impl Tls {
    pub(crate) fn new(spec: &Spec, host: &Host) -> Result<Self> {
        let mut config = Arc::unwrap_or_clone(tls::client_config(spec.authorities.as_deref())?);
        if let Some(identity) = identity(spec)? {
            config.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(identity));
        }
        let name = match host {
            Host::IpAddr(ip) => ServerName::from(*ip),
            Host::Domain(name) => ServerName::try_from(name.0.clone()).map_err(Error::input)?,
        };
        Ok(Self { connector: Arc::new(config).into(), name })
    }
}

/// Gives the connection and its local address.
pub(crate) async fn connect(
    local: SocketAddr,
    peer: SocketAddr,
    tls: Option<Tls>,
    cancel: CancellationToken,
) -> Result<(SipConnection, SocketAddr), Box<dyn std::error::Error + Send + Sync>> {
    let socket = if peer.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(local)?;
    let stream = socket.connect(peer).await?;
    stream.set_nodelay(true)?;
    let local = stream.local_addr()?;
    let connection = match tls {
        Some(Tls { connector, name }) => {
            let (stream, peer) = (connector.connect(name, stream).await?, SipAddr::new(Transport::Tls, peer.into()));
            TlsConnection::from_client_stream(stream, peer, Some(cancel)).await?.into()
        }
        None => TcpConnection::from_stream(stream, SipAddr::new(Transport::Tcp, local.into()), Some(cancel))?.into(),
    };
    Ok((connection, local))
}
