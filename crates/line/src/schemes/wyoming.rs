//! Carries Wyoming over TCP: to a server that runs pipelines, or from Home Assistant, which calls its satellites.

use std::time::Instant;

use audio::Millis;
use base::{Error, Result};
use format::target::{Address, Observable};
use net::Secrets;
use tokio::net::TcpListener;

use crate::network::runtime;
use crate::network::spoken::{Endpoint, connect_tcp};
use crate::protocol::wyoming::{Mode, Satellite};
use crate::{Dialer, Leg};

/// Time to add the satellite in Home Assistant.
const WAIT_FOR_CALL: Millis = Millis(120_000.0);

struct WyomingDialer {
    endpoint: Endpoint,
    host_and_port: String,
    mode: Mode,
    listener: Option<TcpListener>,
}

pub(super) fn dialer(mut address: Address) -> Result<Box<dyn Dialer>> {
    let answers = address.options.flag("answer")? == Some(true);
    if answers {
        Endpoint::allow(&mut address, WAIT_FOR_CALL);
    }
    let endpoint = Endpoint::new(&mut address)?;
    let host_and_port = address.server().ok_or_else(|| Error::input("a Wyoming address is wyoming://HOST:PORT"))?;
    let mode =
        address.options.choice("mode", &[("auto", Mode::Auto), ("manual", Mode::Manual), ("wake", Mode::Wake)])?;
    address.options.finish()?;
    let runtime = runtime()?;
    let listener = answers.then(|| runtime.block_on(TcpListener::bind(&host_and_port))).transpose();
    let listener = listener.map_err(|cause| Error::input(format!("cannot listen on {host_and_port}: {cause}")))?;
    Ok(Box::new(WyomingDialer { endpoint, host_and_port, mode: mode.unwrap_or(Mode::Auto), listener }))
}

impl WyomingDialer {
    /// Home Assistant also connects only to ask what is there, so a connection that ends is not yet a failure.
    fn answer(&self, listener: &TcpListener) -> Result<Box<dyn Leg>, String> {
        eprintln!("waiting for Home Assistant at wyoming://{}", self.host_and_port);
        let started = Instant::now();
        loop {
            let accepting = async { listener.accept().await.map_err(|cause| cause.to_string()) };
            let (stream, _) =
                self.endpoint.wait_for(accepting).map_err(|cause| format!("nobody connected: {cause}"))?;
            let _ = stream.set_nodelay(true);
            let leg = self.endpoint.begin(stream, Satellite::new(self.mode, true), &Secrets::default());
            if leg.is_ok() || started.elapsed() > self.endpoint.timeout {
                return leg;
            }
        }
    }

    fn call(&self) -> Result<Box<dyn Leg>, String> {
        let stream = self.endpoint.wait_for(connect_tcp(&self.host_and_port))?;
        self.endpoint.begin(stream, Satellite::new(self.mode, false), &Secrets::default())
    }
}

impl Dialer for WyomingDialer {
    fn shows(&self) -> &'static [Observable] {
        &Observable::SPEECH
    }

    fn dial(&self) -> Result<Box<dyn Leg>> {
        let leg = self.listener.as_ref().map_or_else(|| self.call(), |listener| self.answer(listener));
        leg.map_err(|cause| self.endpoint.unreachable(&cause))
    }
}
