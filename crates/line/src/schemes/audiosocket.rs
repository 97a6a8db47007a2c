//! Carries AudioSocket over plain TCP.

use audio::Rate;
use base::{Error, Result};
use format::target::Address;
use net::Secrets;

use crate::network::spoken::{Endpoint, connect_tcp};
use crate::protocol::audiosocket::{self, AudioSocket};
use crate::protocol::ids;
use crate::{Dialer, Leg};

struct AudioSocketDialer {
    endpoint: Endpoint,
    host_and_port: String,
    rate: Rate,
    /// Otherwise each call has a new one.
    uuid: Option<u128>,
}

pub(crate) fn dialer(mut address: Address) -> Result<Box<dyn Dialer>> {
    let endpoint = Endpoint::new(&mut address)?;
    let Address { url, mut options } = address;
    let unusable =
        || Error::input("an AudioSocket address is audiosocket://HOST:PORT, or audiosocket://HOST:PORT/UUID");
    let (host, port) = url.host_str().zip(url.port()).ok_or_else(unusable)?;
    let uuid = Some(url.path().trim_matches('/')).filter(|path| !path.is_empty());
    let uuid = uuid.map(|text| ids::parse_uuid(text).ok_or_else(unusable)).transpose()?;
    let rate = Rate(options.number("rate", 8_000..=192_000)?.unwrap_or(8000));
    options.finish()?;
    let dialer = AudioSocketDialer { endpoint, host_and_port: format!("{host}:{port}"), rate, uuid };
    dialer.dialect()?;
    Ok(Box::new(dialer))
}

impl AudioSocketDialer {
    fn dialect(&self) -> Result<AudioSocket> {
        AudioSocket::new(self.rate, self.uuid.unwrap_or_else(ids::uuid))
            .ok_or_else(|| Error::input(format!("option `rate` takes one of {:?}", audiosocket::RATES)))
    }
}

impl Dialer for AudioSocketDialer {
    fn dial(&self) -> Result<Box<dyn Leg>> {
        let (endpoint, dialect) = (&self.endpoint, self.dialect()?);
        let stream = endpoint.wait_for(connect_tcp(&self.host_and_port));
        stream
            .and_then(|stream| endpoint.begin(stream, dialect, &Secrets::default()))
            .map_err(|it| endpoint.unreachable(&it))
    }
}
