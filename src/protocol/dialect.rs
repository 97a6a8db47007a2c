//! What every streaming protocol must be able to say, whatever its wire format.

use super::telemetry::BotEvent;
use crate::time::{Millis, Rate};

/// One message on a socket.
#[derive(Debug, Clone, PartialEq)]
pub enum Frame {
    Text(String),
    Binary(Vec<u8>),
}

/// From the rig to the bot.
#[derive(Debug, Clone, PartialEq)]
pub enum Outgoing {
    /// One frame's worth, at [`Framing::caller_rate`].
    Audio(Vec<f32>),
    HangUp,
}

/// From the bot to the rig.
#[derive(Debug, Clone, PartialEq)]
pub enum Incoming {
    /// At [`Framing::bot_rate`], to be heard after what is queued.
    Audio(Vec<f32>),
    /// Drop the queued audio.
    Clear,
    Telemetry(BotEvent),
    /// The bot broke the protocol.
    Fault(String),
    HungUp,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub caller_rate: Rate,
    pub bot_rate: Rate,
    /// How much audio the rig sends at a time.
    pub frame: Millis,
}

/// The caller's side of one call in some wire format.
pub trait Dialect: Send + 'static {
    fn framing(&self) -> Framing;
    fn encode(&mut self, message: Outgoing) -> Vec<Frame>;
    fn decode(&mut self, frame: Frame) -> Vec<Incoming>;
}
