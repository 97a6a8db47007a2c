//! Pipecat's own serializer: each binary message is a protobuf `Frame`, which holds audio, an interruption, or an
//! RTVI message in JSON.

pub(crate) mod channel;
pub(crate) mod rtvi;

use audio::{LiveResampler, PcmReader, Rate, pcm};
use prost::Message;
use rtvi::Rtvi;
use serde_json::Value;

use super::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};
use super::wav_header::{self, Found};

/// The parts of Pipecat's `frames.proto` that the rig uses. At most one field is set.
#[derive(Message)]
struct PipecatFrame {
    #[prost(message, tag = 2)]
    audio: Option<AudioFrame>,
    #[prost(message, tag = 4)]
    message: Option<MessageFrame>,
    #[prost(message, tag = 5)]
    interruption: Option<()>,
}

#[derive(Message)]
struct AudioFrame {
    #[prost(bytes, tag = 3)]
    samples: Vec<u8>,
    #[prost(uint32, tag = 4)]
    rate: u32,
    #[prost(uint32, tag = 5)]
    channels: u32,
}

#[derive(Message)]
struct MessageFrame {
    #[prost(string, tag = 1)]
    json: String,
}

pub struct Pipecat {
    framing: Framing,
    rtvi: Rtvi,
    /// Whether the call begins with RTVI's handshake.
    shakes_hands: bool,
    unsent: Vec<Frame>,
    resampler: LiveResampler,
}

impl Pipecat {
    /// The bot's audio is converted to `framing.bot_rate`.
    pub fn new(framing: Framing, shakes_hands: bool) -> Self {
        let unsent = shakes_hands.then(|| message(&rtvi::client_ready())).into_iter().collect();
        Self { framing, rtvi: Rtvi::default(), shakes_hands, unsent, resampler: LiveResampler::new(framing.bot_rate) }
    }

    fn audio(&mut self, frame: &AudioFrame) -> Result<Incoming, String> {
        let (rate, channels) = (frame.rate, frame.channels.max(1));
        if !(4000..=192_000).contains(&rate) || channels > 8 {
            return Err(format!("it sent audio at {rate} Hz with {channels} channels"));
        }
        let mut bytes = &frame.samples[..];
        // The transport's `add_wav_header` makes a file of every frame.
        if let Found::Header(header) = wav_header::find(bytes) {
            bytes = &bytes[header.length..];
        }
        let mono = pcm::mix_down(&PcmReader::default().push(bytes), channels as usize);
        Ok(Incoming::Audio(self.resampler.push(Rate(rate), &mono)))
    }
}

fn message(json: &Value) -> Frame {
    let message = Some(MessageFrame { json: json.to_string() });
    Frame::Binary(PipecatFrame { message, ..PipecatFrame::default() }.encode_to_vec())
}

fn audio_frame(bytes: &[u8], rate: Rate, channels: u32) -> Frame {
    let audio = Some(AudioFrame { samples: bytes.into(), rate: rate.0, channels });
    Frame::Binary(PipecatFrame { audio, ..PipecatFrame::default() }.encode_to_vec())
}

impl Dialect for Pipecat {
    fn framing(&self) -> Framing {
        Framing { codec_delay: LiveResampler::DELAY, signals_keys: self.rtvi.takes_keys(), ..self.framing }
    }

    fn awaits(&self) -> Option<&'static str> {
        (self.shakes_hands && !self.rtvi.is_ready()).then_some("`bot-ready` (a bot without RTVI needs `rtvi=false`)")
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, outgoing: Outgoing) -> Vec<Frame> {
        match outgoing {
            Outgoing::Audio(samples) => {
                self.resampler.elapse(self.framing.frame);
                vec![audio_frame(&pcm::encode(&samples), self.framing.caller_rate, 1)]
            }
            Outgoing::KeyUp(key) => vec![message(&rtvi::key(key))],
            _ => Vec::new(),
        }
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let frame = PipecatFrame::decode(&frame.into_bytes()?[..])
            .map_err(|_| "it sent a binary message that is not a Pipecat frame")?;
        let messages = match frame {
            PipecatFrame { audio: Some(audio), .. } => vec![self.audio(&audio)?],
            PipecatFrame { message: Some(message), .. } => self
                .rtvi
                .read(&serde_json::from_str(&message.json).map_err(|_| "it sent a message frame that is not JSON")?),
            PipecatFrame { interruption, .. } => Vec::from_iter(interruption.map(|()| Incoming::Clear)),
        };
        if messages.contains(&Incoming::Clear) {
            self.resampler.forget();
        }
        Ok(messages)
    }
}

#[cfg(test)]
mod tests {
    use audio::Millis;
    use serde_json::json;

    use super::*;
    use crate::protocol::dialect::testing::audio_in;

    fn pipecat(shakes_hands: bool) -> Pipecat {
        Pipecat::new(Framing::new(Rate(16_000), Rate(24_000), Millis(20.0)), shakes_hands)
    }

    #[test]
    fn audio_keeps_its_length_and_level_in_any_form() {
        let samples = pcm::encode(&[0.25; 4800]);
        for (bytes, rate, channels, length) in [
            (samples.clone(), 8000, 1, 14_400),
            (samples.clone(), 48_000, 2, 1200),
            (wav_header::file(1, &samples), 24_000, 1, 4800),
        ] {
            let audio = audio_in(&pipecat(false).decode(audio_frame(&bytes, Rate(rate), channels)).unwrap());
            assert_eq!(audio.len(), length);
            assert!(audio[200..].iter().all(|sample| (sample - 0.25).abs() < 0.005));
        }
        assert!(pipecat(false).decode(audio_frame(&samples, Rate(0), 1)).unwrap_err().contains("0 Hz"));
    }

    #[test]
    fn the_call_waits_for_the_bot_and_sends_keys_only_if_it_takes_them() {
        assert!(pipecat(false).awaits().is_none() && pipecat(false).take_unsent().is_empty());
        for (version, takes_keys) in [("1.2.0", false), ("2.1.0", true), ("2.10.0", true)] {
            let mut pipecat = pipecat(true);
            assert!(pipecat.awaits().is_some() && pipecat.take_unsent().len() == 1);
            let ready = json!({ "label": "rtvi-ai", "type": "bot-ready", "data": { "version": version } });
            pipecat.decode(message(&ready)).unwrap();
            assert_eq!((pipecat.awaits(), pipecat.framing().signals_keys), (None, takes_keys));
        }
    }

    #[test]
    fn an_interruption_frame_clears_the_queue() {
        let (mut pipecat, level) = (pipecat(false), |level| audio_frame(&pcm::encode(&[level; 320]), Rate(16_000), 1));
        pipecat.decode(level(0.5)).unwrap();
        assert_eq!(pipecat.decode(Frame::Binary(vec![0x2a, 0])), Ok(vec![Incoming::Clear]));
        assert_eq!(audio_in(&pipecat.decode(level(0.0)).unwrap()), [0.0; 480]);
    }
}
