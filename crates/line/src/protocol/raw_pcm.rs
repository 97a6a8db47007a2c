//! Raw PCM: binary frames of mono 16-bit little-endian samples both ways. The bot may send telemetry, and
//! `{"type": "clear"}`, in text frames.

use audio::pcm::{self, PcmReader};

use super::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

pub struct RawPcm {
    framing: Framing,
    reader: PcmReader,
}

impl RawPcm {
    pub fn new(framing: Framing) -> Self {
        Self { framing, reader: PcmReader::default() }
    }
}

impl Dialect for RawPcm {
    fn framing(&self) -> Framing {
        self.framing
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        match message {
            Outgoing::Audio(samples) => vec![Frame::Binary(pcm::encode(&samples))],
            _ => Vec::new(),
        }
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        Ok(match frame {
            Frame::Binary(bytes) => vec![Incoming::Audio(self.reader.push(&bytes))],
            // Raw PCM has no standard, so text that the rig does not know is ignored.
            Frame::Text(text) => match serde_json::from_str::<serde_json::Value>(&text) {
                Ok(value) if value["type"] == "clear" => vec![Incoming::Clear],
                Ok(value) => serde_json::from_value(value).map(Incoming::Telemetry).into_iter().collect(),
                Err(_) => Vec::new(),
            },
        })
    }
}
