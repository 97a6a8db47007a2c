//! What every streaming protocol must be able to say, whatever its wire format.

use audio::g711::{self, Law};
use audio::{Millis, PcmReader, Rate, pcm};
use base64::prelude::{BASE64_STANDARD, Engine};
use format::recording::Event;
use format::telemetry::{BotEvent, Report, ToolCall};
use serde_json::Value;

const LONGEST_MARK: usize = 1024;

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
    pub(crate) fn mark(name: &Value) -> Option<Self> {
        name.as_str().filter(|name| name.len() <= LONGEST_MARK).map(|name| Self::Mark(name.into()))
    }

    /// A call of a tool that only the rig could answer.
    pub(crate) fn unanswered_tool(name: &str) -> Self {
        Self::Refused(format!("the bot called the tool `{name}`, and `tool_results` has no answer for it"))
    }

    /// Telemetry that is timed by its arrival.
    pub fn report(report: Report) -> Self {
        Self::Telemetry(report.into())
    }

    pub(crate) fn tool_call(name: &str, arguments: Value) -> Self {
        Self::report(Report::ToolCall(Box::new(ToolCall { name: name.into(), arguments, ..ToolCall::default() })))
    }
}

/// Where a protocol carries its audio as base64 in JSON.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Linear(Rate),
    Telephone(Law),
}

impl Encoding {
    /// `None` for a rate that no voice has.
    pub(crate) fn linear(rate: u64) -> Option<Self> {
        (8000..=96_000).contains(&rate).then_some(Self::Linear(Rate(rate as u32)))
    }

    pub(crate) fn rate(self) -> Rate {
        match self {
            Self::Linear(rate) => rate,
            Self::Telephone(_) => g711::RATE,
        }
    }

    pub(crate) fn encode(self, samples: &[f32]) -> String {
        BASE64_STANDARD.encode(match self {
            Self::Linear(_) => pcm::encode(samples),
            Self::Telephone(law) => law.encode(samples),
        })
    }

    pub(crate) fn decode(self, text: &Value, reader: &mut PcmReader) -> Option<Vec<f32>> {
        let bytes = BASE64_STANDARD.decode(text.as_str()?).ok()?;
        Some(match self {
            Self::Linear(_) => reader.push(&bytes),
            Self::Telephone(law) => law.decode(&bytes),
        })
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

    /// Whether a bot that streams audio may well lack the handshake.
    fn may_skip_handshake(&self) -> bool {
        false
    }

    /// What the dialect concludes from the time that has passed, which it counts in the caller's frames.
    fn overdue(&mut self) -> Option<Incoming> {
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
