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
    /// A key goes down within the next frame, and stays down for [`crate::audio::dtmf::KEY_TIME`]. Only on a line
    /// that [`Framing::signals_keys`].
    KeyDown(char),
    /// The key has come up, by the start of the next frame.
    KeyUp(char),
    /// A clip of the caller's begins in the next frame. For protocols with a push-to-talk button.
    ClipBegins,
    /// The clip has ended, by the start of the next frame.
    ClipEnded,
    /// All that came before this [`Incoming::Mark`] has been heard, or dropped.
    Mark(String),
    /// An [`Incoming::Clear`] dropped this much.
    Cleared(Millis),
    HangUp,
}

/// From the bot to the rig.
#[derive(Debug, Clone, PartialEq)]
pub enum Incoming {
    /// At [`Framing::bot_rate`], to be heard after what is queued.
    Audio(Vec<f32>),
    /// Drop the queued audio.
    Clear,
    /// Asks for an [`Outgoing::Mark`] once the queued audio has been heard.
    Mark(String),
    Telemetry(BotEvent),
    /// The bot broke the protocol.
    Fault(String),
    /// The other end turned down something that the rig asked for, which says nothing about the bot.
    Refused(String),
    HungUp,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub caller_rate: Rate,
    pub bot_rate: Rate,
    /// How much audio the rig sends at a time.
    pub frame: Millis,
    /// How much codecs and filters hold audio back, both ways together. The bot track is moved earlier by as much.
    pub codec_delay: Millis,
    /// Whether keys travel as messages. Otherwise they are tones in the audio.
    pub signals_keys: bool,
}

impl Framing {
    pub fn new(caller_rate: Rate, bot_rate: Rate, frame: Millis) -> Self {
        Self { caller_rate, bot_rate, frame, codec_delay: Millis::ZERO, signals_keys: false }
    }
}

/// The caller's side of one call in some wire format.
pub trait Dialect: Send + 'static {
    fn framing(&self) -> Framing;
    fn encode(&mut self, message: Outgoing) -> Vec<Frame>;
    fn decode(&mut self, frame: Frame) -> Vec<Incoming>;
}
