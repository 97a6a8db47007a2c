//! Lines over a network. Both tracks run on the rig's own clock, so they need no aligning.

mod batch;
pub(crate) mod destination;
mod driver;
mod outbox;
mod pacer;
mod playout;
pub(crate) mod route;
#[cfg(test)]
mod rtp_tests;
pub(crate) mod server;
mod setup;
pub(crate) mod spoken;
mod timekeeper;
pub(crate) mod websocket;

pub(crate) use driver::{NetworkLine, Transport, runtime};
