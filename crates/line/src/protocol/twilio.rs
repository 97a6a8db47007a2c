//! Twilio Media Streams, with the rig as Twilio: JSON text messages that hold μ-law audio at 8 kHz.

use audio::Millis;
use audio::g711::{self, Law};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::carrier::{Carrier, PhoneCall};
use super::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};
use super::wav_header::{self, Found};

const FRAME: Millis = Millis(20.0);

#[derive(Default)]
pub struct Twilio {
    account: String,
    call: String,
    stream: String,
    messages_sent: usize,
    chunks_sent: usize,
    unsent: Vec<Frame>,
    /// The end of the latest payload, where it may be the start of a WAV header.
    undecided: Vec<u8>,
    /// Bytes still to come that are not μ-law audio.
    to_silence: usize,
    has_seen_header: bool,
}

impl Twilio {
    /// `parameters` are those of TwiML's `<Parameter>`.
    pub fn new(parameters: &[(String, String)]) -> Self {
        Self::of_call(PhoneCall::new(Carrier::Twilio), parameters)
    }

    pub(crate) fn of_call(call: PhoneCall, parameters: &[(String, String)]) -> Self {
        let (account, call, stream) = (call.account, call.id, format!("MZ{:032x}", fastrand::u128(..)));
        let parameters: Map<_, _> = parameters.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let start = json!({
            "accountSid": account,
            "streamSid": stream,
            "callSid": call,
            "tracks": ["inbound"],
            "mediaFormat": { "encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1 },
            "customParameters": parameters,
        });
        let mut twilio = Self { account, call, stream, ..Self::default() };
        let connected = Frame::json(json!({ "event": "connected", "protocol": "Call", "version": "1.0.0" }));
        twilio.unsent = vec![connected, twilio.message("start", start)];
        twilio
    }

    /// Twilio writes its counts as strings.
    fn message(&mut self, event: &str, body: Value) -> Frame {
        self.messages_sent += 1;
        let number = self.messages_sent.to_string();
        Frame::json(json!({ "event": event, "sequenceNumber": number, event: body, "streamSid": self.stream }))
    }

    /// Twilio would play a WAV header as a click, and a file in another format as noise. Either keeps its time here,
    /// as silence, so that it is not taken for the reply.
    fn audio(&mut self, payload: &[u8]) -> Vec<Incoming> {
        let bytes = [&std::mem::take(&mut self.undecided), payload].concat();
        let (mut samples, mut messages) = (Law::Mu.decode(&bytes), Vec::new());
        for at in 0..bytes.len() {
            match wav_header::find(&bytes[at..]) {
                Found::Nothing => {}
                Found::TooShort => {
                    samples.truncate(at);
                    self.undecided = bytes[at..].into();
                    break;
                }
                Found::Header(header) => {
                    let noise = if header.is_telephone { 0 } else { header.data_length.unwrap_or(usize::MAX) };
                    self.to_silence = noise.saturating_add(header.length);
                    if !std::mem::replace(&mut self.has_seen_header, true) {
                        let format = if header.is_telephone { "" } else { ", and the file is not μ-law at 8 kHz" };
                        messages.push(Incoming::Fault(format!("it sent a WAV header inside the μ-law stream{format}")));
                    }
                }
            }
            if self.to_silence > 0 {
                (samples[at], self.to_silence) = (0.0, self.to_silence - 1);
            }
        }
        messages.push(Incoming::Audio(samples));
        messages
    }
}

impl Dialect for Twilio {
    fn framing(&self) -> Framing {
        Framing { signals_keys: true, ..Framing::new(g711::RATE, g711::RATE, FRAME) }
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        let (event, body) = match message {
            Outgoing::Audio(samples) => {
                let time = (FRAME * self.chunks_sent as f64).0.to_string();
                self.chunks_sent += 1;
                let (chunk, payload) = (self.chunks_sent.to_string(), BASE64_STANDARD.encode(Law::Mu.encode(&samples)));
                ("media", json!({ "track": "inbound", "chunk": chunk, "timestamp": time, "payload": payload }))
            }
            Outgoing::KeyUp(key) => ("dtmf", json!({ "track": "inbound_track", "digit": key })),
            Outgoing::Mark(name) => ("mark", json!({ "name": name })),
            Outgoing::HangUp => ("stop", json!({ "accountSid": self.account, "callSid": self.call })),
            _ => return Vec::new(),
        };
        vec![self.message(event, body)]
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let message = frame.into_json()?;
        Ok(match message["event"].as_str().unwrap_or_default() {
            event @ ("media" | "mark" | "clear") if message["streamSid"] != self.stream => {
                return Err(format!("its `{event}` message lacks the call's `streamSid`, so Twilio would drop it"));
            }
            "media" => {
                let payload = message["media"]["payload"].as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
                self.audio(&payload.ok_or("its `media` message has no `payload` in base64")?)
            }
            "mark" => vec![Incoming::mark(&message["mark"]["name"]).ok_or("its `mark` message has no usable `name`")?],
            "clear" => {
                (self.undecided, self.to_silence) = (Vec::new(), 0);
                vec![Incoming::Clear]
            }
            _ => Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::dialect::testing::{as_json, audio_in, faults_in};

    fn send_audio(twilio: &mut Twilio, bytes: &[u8]) -> Vec<Incoming> {
        let media = json!({ "payload": BASE64_STANDARD.encode(bytes) });
        twilio.decode(Frame::json(json!({ "event": "media", "streamSid": twilio.stream, "media": media }))).unwrap()
    }

    #[test]
    fn a_call_reads_as_twilio_writes_it() {
        let mut twilio = Twilio::new(&[("plan".into(), "\"gold\"".into())]);
        let mut frames = twilio.take_unsent();
        let silence = Outgoing::Audio(vec![0.0; 160]);
        let (down, up) = (Outgoing::KeyDown('#'), Outgoing::KeyUp('#'));
        for message in [silence.clone(), down, silence, up, Outgoing::Mark("a".into()), Outgoing::HangUp] {
            frames.extend(twilio.encode(message));
        }
        let sent = as_json(frames);
        let events: Vec<&Value> = sent.iter().map(|message| &message["event"]).collect();
        assert_eq!(events, ["connected", "start", "media", "media", "dtmf", "mark", "stop"]);
        assert_eq!(sent[1]["start"]["customParameters"]["plan"], "\"gold\"");
        assert_eq!(sent[1]["start"]["streamSid"], sent[6]["streamSid"]);
        let media = &sent[3]["media"];
        assert_eq!([&sent[3]["sequenceNumber"], &media["chunk"], &media["timestamp"]], ["3", "2", "20"]);
        assert_eq!(media["payload"], BASE64_STANDARD.encode([0xff; 160]));
        assert_eq!([&sent[4]["dtmf"]["digit"], &sent[5]["mark"]["name"]], ["#", "a"]);
    }

    #[test]
    fn a_wav_header_is_a_fault_and_no_sound_however_it_is_cut_up() {
        for (format, sounding) in [(7, 200), (1, 100)] {
            let file = wav_header::file(format, &[0x20; 100]);
            let stream = [&[0xff; 33][..], &file, &[0x20; 100]].concat();
            for piece in 1..70 {
                let mut twilio = Twilio::new(&[]);
                let got: Vec<_> = stream.chunks(piece).flat_map(|bytes| send_audio(&mut twilio, bytes)).collect();
                assert!(matches!(faults_in(&got)[..], [fault] if fault.contains("WAV header")));
                let audio = audio_in(&got);
                assert_eq!(audio.iter().position(|sample| *sample != 0.0), Some(stream.len() - sounding));
                assert_eq!(audio.len(), stream.len());
            }
        }
    }

    #[test]
    fn what_only_begins_like_a_header_is_audio() {
        let (mut twilio, stream) = (Twilio::new(&[]), b"RRIFRIFF1234WAVY and on");
        let got: Vec<_> = stream.chunks(3).flat_map(|bytes| send_audio(&mut twilio, bytes)).collect();
        assert_eq!((audio_in(&got), faults_in(&got).len()), (Law::Mu.decode(stream), 0));
    }

    #[test]
    fn a_message_that_twilio_would_drop_is_a_fault() {
        let mut twilio = Twilio::new(&[]);
        for (message, complaint) in [
            (json!({ "event": "clear" }), "streamSid"),
            (json!({ "event": "media", "streamSid": twilio.stream, "media": { "payload": "?" } }), "base64"),
            (json!({ "event": "mark", "streamSid": twilio.stream }), "name"),
        ] {
            assert!(twilio.decode(Frame::json(message)).unwrap_err().contains(complaint));
        }
    }
}
