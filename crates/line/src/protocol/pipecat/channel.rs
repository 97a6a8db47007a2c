//! A WebRTC data channel that holds RTVI, or the rig's own telemetry, as JSON.

use audio::codec::{FRAME, RATE};
use serde_json::Value;

use super::rtvi::{self, Rtvi};
use crate::protocol::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

pub(crate) struct Channel {
    rtvi: Rtvi,
    /// Whether the bot is Pipecat's, which answers an offer before its pipeline runs.
    starts_late: bool,
    unsent: Vec<Frame>,
}

impl Channel {
    pub(crate) fn new(starts_late: bool) -> Self {
        Self { rtvi: Rtvi::default(), starts_late, unsent: vec![Frame::json(rtvi::client_ready())] }
    }
}

impl Dialect for Channel {
    fn framing(&self) -> Framing {
        Framing { signals_keys: self.rtvi.takes_keys(), ..Framing::new(RATE, RATE, FRAME) }
    }

    fn awaits(&self) -> Option<&'static str> {
        (self.starts_late && !self.rtvi.is_ready()).then_some("`bot-ready` and no audio")
    }

    fn may_skip_handshake(&self) -> bool {
        true
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        if let Outgoing::KeyUp(key) = message { vec![Frame::json(rtvi::key(key))] } else { Vec::new() }
    }

    /// A data channel has no standard, so what the rig does not know is ignored.
    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let message = frame.into_json().unwrap_or(Value::Null);
        if message["type"] == "signalling" && message["message"]["type"] == "peerLeft" {
            return Ok(vec![Incoming::HungUp]);
        }
        let mut messages = self.rtvi.read(&message);
        // A track plays in real time, so the bot itself stops it.
        messages.retain(|message| *message != Incoming::Clear);
        messages.extend(serde_json::from_value(message).map(Incoming::Telemetry));
        Ok(messages)
    }
}
