//! The protocols that the bot speaks on a WebSocket, from a bot's side.

use audio::g711::Law;
use audio::{Clip, LiveResampler, PcmReader, Rate, g711, pcm};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use smart_default::SmartDefault;
use tokio_tungstenite::tungstenite::Message;

use super::session::Output;

pub(crate) trait Wire {
    /// The caller's audio in a message, at [`Rate::ANALYSIS`].
    fn read(&mut self, message: Message) -> Vec<f32>;

    /// Whether the bot may speak yet.
    fn is_open(&self) -> bool {
        true
    }

    fn write(&self, output: Output) -> Option<Message>;
}

#[derive(Default)]
pub(crate) struct RawPcm(PcmReader);

impl Wire for RawPcm {
    fn read(&mut self, message: Message) -> Vec<f32> {
        if let Message::Binary(bytes) = message { self.0.push(&bytes) } else { Vec::new() }
    }

    fn write(&self, output: Output) -> Option<Message> {
        match output {
            Output::Play(samples) => Some(Message::binary(pcm::encode(&samples))),
            Output::Stop => Some(Message::text(r#"{"type":"clear"}"#)),
            Output::Event(event) => serde_json::to_string(&event).ok().map(Message::text),
        }
    }
}

/// Twilio Media Streams, which has no place for telemetry.
#[derive(SmartDefault)]
pub(crate) struct Twilio {
    stream: Option<String>,
    #[default(LiveResampler::new(Rate::ANALYSIS))]
    resampler: LiveResampler,
}

impl Wire for Twilio {
    fn read(&mut self, message: Message) -> Vec<f32> {
        let message: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
        if message["event"] == "start" {
            self.stream = message["start"]["streamSid"].as_str().map(String::from);
        }
        let payload = message["media"]["payload"].as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
        self.resampler.push(g711::RATE, &Law::Mu.decode(&payload.unwrap_or_default()))
    }

    fn is_open(&self) -> bool {
        self.stream.is_some()
    }

    fn write(&self, output: Output) -> Option<Message> {
        let message = match output {
            Output::Play(samples) => {
                let bytes = Law::Mu.encode(&Clip::new(Rate::ANALYSIS, samples).resampled(g711::RATE).samples);
                json!({ "event": "media", "streamSid": self.stream, "media": { "payload": BASE64_STANDARD.encode(bytes) } })
            }
            Output::Stop => json!({ "event": "clear", "streamSid": self.stream }),
            Output::Event(_) => return None,
        };
        Some(Message::text(message.to_string()))
    }
}
