//! What every streaming protocol must be able to say, whatever its wire format.

use audio::{Millis, Rate};
use format::recording::Event;
use format::telemetry::{BotEvent, Report, ToolCall};
use serde_json::Value;

/// One message on a socket.
#[derive(Debug, Clone, PartialEq)]
pub enum Frame {
    Text(String),
    Binary(Vec<u8>),
}

impl Frame {
    pub fn json(value: Value) -> Self {
        Self::Text(value.to_string())
    }

    pub(crate) fn into_json(self) -> Result<Value, String> {
        match self {
            Self::Text(text) => serde_json::from_str(&text).map_err(|_| "it sent text that is not JSON".into()),
            Self::Binary(_) => Err("it sent a binary message, where the protocol has only JSON text".into()),
        }
    }

    pub(crate) fn into_bytes(self) -> Result<Vec<u8>, String> {
        match self {
            Self::Binary(bytes) => Ok(bytes),
            Self::Text(_) => Err("it sent text, where the protocol has only binary messages".into()),
        }
    }
}

/// From the rig to the bot.
#[derive(Debug, Clone, PartialEq)]
pub enum Outgoing {
    /// One frame's worth, at [`Framing::caller_rate`].
    Audio(Vec<f32>),
    /// A key goes down within the next frame, and stays down for [`audio::dtmf::KEY_TIME`]. Only on a line
    /// that [`Framing::signals_keys`].
    KeyDown(char),
    /// The key has come up, by the end of the frame before.
    KeyUp(char),
    /// A clip of the caller's begins in the next frame. For protocols with a push-to-talk button.
    ClipBegins,
    /// The sound of the clip has ended, by the end of the frame before.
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
    Packet(AudioPacket),
    /// Drop the queued audio.
    Clear,
    /// Asks for an [`Outgoing::Mark`] once the queued audio has been heard.
    Mark(String),
    Telemetry(BotEvent),
    /// The bot broke the protocol.
    Fault(String),
    /// The other end turned down something that the rig asked for, which says nothing about the bot.
    Refused(String),
    /// Something for the recording.
    Note(Event),
    /// The call is over, for this reason.
    End(Event),
    HungUp,
}

impl Incoming {
    /// Telemetry that is timed by its arrival.
    pub fn report(report: Report) -> Self {
        Self::Telemetry(report.into())
    }

    pub(crate) fn tool_call(name: &str, arguments: Value) -> Self {
        Self::report(Report::ToolCall(Box::new(ToolCall { name: name.into(), arguments, ..ToolCall::default() })))
    }
}

/// Audio that has a timestamp, at [`Framing::bot_rate`].
#[derive(Debug, Clone, PartialEq)]
pub struct AudioPacket {
    pub samples: Vec<f32>,
    /// How long ago it would have arrived, but for the codecs' delay and the wait for packets before it.
    pub age: Millis,
    pub join: Join,
}

/// What lies between a packet and the one before, by their timestamps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Join {
    Continues,
    AfterLoss(Millis),
    /// The sender was silent, or its timestamps jumped. Zero where they tell nothing.
    AfterPause(Millis),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub caller_rate: Rate,
    pub bot_rate: Rate,
    /// How much audio the rig sends at a time.
    pub frame: Millis,
    /// How much codecs and filters hold audio back, both ways together. The bot track is moved earlier by as much.
    pub(crate) codec_delay: Millis,
    /// Whether keys travel as messages. Otherwise they are tones in the audio.
    pub signals_keys: bool,
    /// Whether [`Outgoing::ClipEnded`] ends the caller's turn. Otherwise the bot finds its end in the audio.
    pub(crate) push_to_talk: bool,
}

impl Framing {
    pub fn new(caller_rate: Rate, bot_rate: Rate, frame: Millis) -> Self {
        Self { caller_rate, bot_rate, frame, codec_delay: Millis::ZERO, signals_keys: false, push_to_talk: false }
    }
}

/// The caller's side of one call in some wire format.
pub trait Dialect: Send + 'static {
    /// Settled once the dialect awaits nothing.
    fn framing(&self) -> Framing;

    /// What the bot has yet to send before the call can begin.
    fn awaits(&self) -> Option<&'static str> {
        None
    }

    /// The dialect's own messages: its opening, and answers to the bot's.
    fn take_unsent(&mut self) -> Vec<Frame> {
        Vec::new()
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame>;

    /// Fails with how the bot broke the protocol.
    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String>;
}

#[cfg(test)]
pub(crate) mod testing {
    use super::*;

    pub(crate) fn as_json(frames: Vec<Frame>) -> Vec<Value> {
        frames.into_iter().map(|frame| frame.into_json().unwrap()).collect()
    }

    pub(crate) fn audio_in(messages: &[Incoming]) -> Vec<f32> {
        let audio = |message: &Incoming| if let Incoming::Audio(samples) = message { samples.clone() } else { vec![] };
        messages.iter().flat_map(audio).collect()
    }

    pub(crate) fn faults_in(messages: &[Incoming]) -> Vec<&String> {
        messages.iter().flat_map(|message| if let Incoming::Fault(why) = message { Some(why) } else { None }).collect()
    }
}
