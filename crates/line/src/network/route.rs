//! Which of the machine's addresses a peer sees.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

/// The address of the interface that leads to `peer`. Nothing is sent.
pub(crate) fn route_to(peer: SocketAddr) -> io::Result<IpAddr> {
    let (loopback, any): (IpAddr, IpAddr) = match peer {
        SocketAddr::V4(_) => (Ipv4Addr::LOCALHOST.into(), Ipv4Addr::UNSPECIFIED.into()),
        SocketAddr::V6(_) => (Ipv6Addr::LOCALHOST.into(), Ipv6Addr::UNSPECIFIED.into()),
    };
    if peer.ip().is_loopback() {
        return Ok(loopback);
    }
    let socket = UdpSocket::bind((any, 0))?;
    socket.connect(peer)?;
    Ok(socket.local_addr()?.ip())
}
