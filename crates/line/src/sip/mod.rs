//! Calls over SIP and RTP, out or in. A call's clock starts when the rig dials, or begins to wait for a call.

mod agent;
mod call;
mod media;
mod refusal;
mod sockets;
mod spec;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use agent::{Agent, IncomingCall};
use base::{Error, Result};
use call::Opening;
use format::target::Address;
use media::Media;
use rsipstack::sip::Uri;
use spec::Spec;
use tokio::runtime::Runtime;

use super::network::{NetworkLine, runtime};
use super::{Dialer, Leg};

pub fn dialer(address: Address) -> Result<Box<dyn Dialer>> {
    Ok(Box::new(Phone::open(address)?))
}

/// One SIP address of the rig's, or of the demo bot's. Dropping it takes its registration back.
pub struct Phone {
    agent: Arc<Agent>,
    runtime: &'static Runtime,
    calls: AtomicUsize,
}

impl Phone {
    fn open(address: Address) -> Result<Self> {
        let (spec, runtime) = (Spec::new(address)?, runtime()?);
        Ok(Self { agent: runtime.block_on(Agent::start(spec))?, runtime, calls: AtomicUsize::new(0) })
    }

    /// For the demo bot, which answers every call with [`Phone::pick_up`].
    pub fn listen(mut address: Address) -> Result<Self> {
        if address.options.text("register").is_some() {
            return Err(Error::input("the demo bot does not register"));
        }
        // Wideband first, since the demo bot's small recogniser mishears digits in the telephone band.
        let codecs = address.options.all("codec").join(",");
        address.options.add("codec", if codecs.is_empty() { "g722,opus,pcmu,pcma".into() } else { codecs });
        address.options.add("answer", "true".into());
        Self::open(address)
    }

    /// The address at which it answers.
    pub fn url(&self) -> String {
        let spec = &self.agent.spec;
        let host_with_port = if spec.listens() { self.agent.local.into() } else { spec.uri.host_with_port.clone() };
        Uri { host_with_port, auth: Some(spec.user.as_str().into()), ..spec.uri.clone() }.to_string()
    }

    /// Waits for a call, however long that takes.
    pub fn pick_up(&self) -> Result<impl Leg + Send + use<>> {
        let incoming = self.runtime.block_on(next_call(&self.agent)).ok_or_else(|| Error::rig("SIP has stopped"))?;
        self.line(Opening::Answer(Box::new(incoming)))
    }

    fn line(&self, opening: Opening) -> Result<NetworkLine> {
        let _within_runtime = self.runtime.enter();
        NetworkLine::start(Media::start(self.agent.clone(), opening))
    }
}

impl Dialer for Phone {
    fn dial(&self) -> Result<Box<dyn Leg>> {
        let spec = &self.agent.spec;
        let opening = match self.runtime.block_on(self.agent.get_ready()) {
            Err(refusal) => Opening::Failed(refusal),
            Ok(registered_for) if spec.answers => {
                eprintln!("waiting for a call to {}", self.url());
                Opening::Await(registered_for)
            }
            Ok(_) => {
                let caller_id = spec.caller_ids.iter().cycle().nth(self.calls.fetch_add(1, Ordering::Relaxed));
                Opening::Dial(caller_id.unwrap_or(&spec.user).clone())
            }
        };
        Ok(Box::new(self.line(opening)?))
    }
}

impl Drop for Phone {
    fn drop(&mut self) {
        self.runtime.block_on(self.agent.stop());
    }
}

/// The oldest call that still rings.
async fn next_call(agent: &Agent) -> Option<IncomingCall> {
    let mut ringing = agent.ringing.lock().await;
    loop {
        let incoming = ringing.recv().await?;
        if incoming.dialog.state().can_cancel() {
            return Some(incoming);
        }
    }
}
