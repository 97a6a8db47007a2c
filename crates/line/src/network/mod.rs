//! Lines over a network. Both tracks run on the rig's own clock, so they need no aligning.

mod dialers;
mod driver;
mod outbox;
mod pacer;
mod playout;
#[cfg(test)]
mod rtp_tests;
mod spoken;
mod tcp;
mod timekeeper;
mod websocket;

pub use dialers::{pipecat_dialer, raw_pcm_dialer, realtime_dialer, twilio_dialer, xiaozhi_dialer};
pub use driver::{NetworkLine, Transport, runtime};
pub use tcp::audiosocket_dialer;
