//! Lines over a network. Both tracks run on the rig's own clock, so they need no aligning.

mod driver;
mod outbox;
mod pacer;
mod playout;
mod websocket;

use websocket::WebSocketDialer;

use super::Dialer;
use crate::error::Result;
use crate::protocol::dialect::Framing;
use crate::protocol::raw_pcm::RawPcm;
use crate::target::Address;
use crate::time::{Millis, Rate};

pub fn raw_pcm_dialer(mut address: Address) -> Result<Box<dyn Dialer>> {
    let mut options = std::mem::take(&mut address.options);
    let caller_rate = options.number("rate", 8_000..=96_000)?.map_or(Rate::ANALYSIS, Rate);
    let framing = Framing::new(
        caller_rate,
        options.number("bot_rate", 8_000..=96_000)?.map_or(caller_rate, Rate),
        options.time("frame_ms", 5..=200)?.unwrap_or(Millis(10.0)),
    );
    options.finish()?;
    Ok(Box::new(WebSocketDialer { address, new_dialect: move || RawPcm::new(framing) }))
}
