//! The options of every line that begins with an HTTP request or a WebSocket.

use base::{Error, Result};
use format::target::Address;
use net::Secrets;
use url::Url;

use super::destination::Destination;
use super::setup::Setup;
use super::spoken::Endpoint;

pub(crate) struct Server {
    pub(crate) endpoint: Endpoint,
    /// As the target has it.
    pub(crate) destination: Destination,
    pub(super) setup: Option<Setup>,
}

impl Server {
    pub(crate) fn new(address: &mut Address) -> Result<Self> {
        let (endpoint, mut secrets) = (Endpoint::new(address)?, Secrets::default());
        let (shown, scheme, options) = (address.to_string(), address.url.scheme(), &mut address.options);
        // The dialect's name comes off the front of the scheme.
        let url = Url::parse(&address.url.as_str()[scheme.find('+').map_or(0, |plus| plus + 1)..]);
        let mut url =
            url.map_err(|_| Error::input(format!("`{shown}` has no host; write it as in {scheme}://HOST:PORT/PATH")))?;
        if url.password().is_some() {
            return Err(Error::input("a password in the URL is not sent; use `header_env=Authorization: VARIABLE`"));
        }
        for (name, value) in secrets.pairs(options, "query", "query_env")? {
            url.query_pairs_mut().append_pair(&name, &value);
        }
        let (headers, ca) = (secrets.headers(options)?, options.path("ca"));
        let destination = Destination { url, headers, secrets, ca, timeout: endpoint.timeout };
        let setup = Setup::new(options, &destination)?;
        if let Some(ca) = &destination.ca {
            if destination.url.scheme() == "ws" && setup.is_none() {
                return Err(Error::input("option `ca` is for TLS: write `wss` in place of `ws`"));
            }
            net::tls::client_config(Some(ca))?;
        }
        Ok(Self { endpoint, destination, setup })
    }

    /// Whether the target has a token of its own, or gets one for each call.
    pub(crate) fn has_token(&self) -> bool {
        self.setup.is_some() || self.destination.headers.contains_key("authorization")
    }

    /// Gives `dial` the next call's destination. What it fails with becomes a rig fault, without any secret.
    pub(crate) fn call<T>(&self, dial: impl FnOnce(&mut Destination) -> Result<T, String>) -> Result<T> {
        let mut destination = self.destination.clone();
        let dialled =
            self.setup.iter().try_for_each(|setup| setup.apply(&mut destination)).and_then(|()| dial(&mut destination));
        let is_elsewhere = destination.origin() != self.destination.origin();
        let place = if is_elsewhere { format!("at {}, ", destination.origin()) } else { String::new() };
        dialled.map_err(|cause| self.endpoint.unreachable(&destination.secrets.hide(&(place + &cause))))
    }
}
