//! xiaozhi's WebSocket protocol, with the rig as the device: JSON text messages, and Opus in binary ones.

use audio::{Millis, Rate};
use format::telemetry::Report;
use opus::{Application, Channels, Decoder, Encoder};
use serde_json::{Value, json};
use smart_default::SmartDefault;

use super::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

const CALLER_RATE: Rate = Rate(16_000);
/// An Opus decoder gives the rate that it is asked for, whatever the server encoded.
const BOT_RATE: Rate = Rate(24_000);
/// What libopus looks ahead, at each end of the line.
const ENCODER_DELAY: Millis = Millis(6.5);
const LONGEST_PACKET: Millis = Millis(120.0);
const LARGEST_PACKET: usize = 4000;

/// Who decides that the caller has finished.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Mode {
    /// The server. The microphone is off while the bot speaks.
    #[default]
    Auto,
    /// The caller, with a button.
    Manual,
    /// The server. The microphone stays on.
    Realtime,
}

impl Mode {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("auto", Self::Auto), ("manual", Self::Manual), ("realtime", Self::Realtime)];
}

#[derive(Debug, Clone, SmartDefault)]
pub struct Settings {
    pub mode: Mode,
    /// From 1 to 3: how a binary message wraps its packet.
    #[default(1)]
    pub version: u8,
    /// 20, 40 or 60 ms.
    #[default(Millis(60.0))]
    pub frame: Millis,
    /// Reported to the server as detected, so that it greets.
    pub wake_word: Option<String>,
    /// Whether the server is to cancel echo, which also lets a voice interrupt it.
    pub wants_aec: bool,
    /// The `Device-Id`.
    pub device: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    NotYet,
    Speaking,
    /// The caller has asked it to stop.
    Aborted,
    Finished,
}

pub struct Xiaozhi {
    settings: Settings,
    encoder: Encoder,
    decoder: Decoder,
    /// From the server's hello.
    session: Option<String>,
    is_listening: bool,
    voice: Voice,
    unsent: Vec<Frame>,
}

impl Xiaozhi {
    pub fn new(settings: Settings) -> Result<Self, opus::Error> {
        let audio = json!({ "format": "opus", "sample_rate": 16_000, "channels": 1, "frame_duration": settings.frame.0 as u32 });
        let mut hello =
            json!({ "type": "hello", "version": settings.version, "transport": "websocket", "audio_params": audio });
        if settings.wants_aec {
            hello["features"] = json!({ "aec": true });
        }
        let mut encoder = Encoder::new(CALLER_RATE.0, Channels::Mono, Application::Voip)?;
        // As on a small device, and quick enough not to hold up the line.
        encoder.set_complexity(3)?;
        Ok(Self {
            settings,
            encoder,
            decoder: Decoder::new(BOT_RATE.0, Channels::Mono)?,
            session: None,
            is_listening: false,
            voice: Voice::NotYet,
            unsent: vec![Frame::json(hello)],
        })
    }

    fn tell(&mut self, mut message: Value) {
        message["session_id"] = json!(self.session);
        self.unsent.push(Frame::json(message));
    }

    fn listen(&mut self) {
        if !std::mem::replace(&mut self.is_listening, true) {
            let mode = Mode::NAMES.iter().find(|(_, mode)| *mode == self.settings.mode).map(|(name, _)| name);
            self.tell(json!({ "type": "listen", "state": "start", "mode": mode }));
        }
    }

    fn wrap(&self, packet: &[u8]) -> Vec<u8> {
        let length = (packet.len() as u32).to_be_bytes();
        match self.settings.version {
            2 => [&[0, 2][..], &[0; 10], &length, packet].concat(),
            3 => [&length, packet].concat(),
            _ => packet.into(),
        }
    }

    fn audio(&mut self, bytes: &[u8]) -> Result<Vec<Incoming>, String> {
        match self.voice {
            Voice::NotYet => return Err("it sent audio before any `tts` start, so a device would not play it".into()),
            Voice::Finished => return Ok(Vec::new()),
            Voice::Speaking | Voice::Aborted => {}
        }
        let header_length = [0, 16, 4][usize::from(self.settings.version) - 1];
        let mut samples = vec![0.0; BOT_RATE.samples_in(LONGEST_PACKET)];
        // An empty packet would ask the decoder to make up for a lost one.
        let Some(packet) = bytes.get(header_length..).filter(|packet| !packet.is_empty()) else {
            return Ok(Vec::new());
        };
        let length = self.decoder.decode_float(packet, &mut samples, false);
        samples.truncate(length.map_err(|_| "it sent a binary message that is not Opus")?);
        Ok(vec![Incoming::Audio(samples)])
    }

    fn event(&mut self, message: &Value) -> Result<Vec<Incoming>, String> {
        let field = |name: &str| message[name].as_str().unwrap_or_default();
        let text = field("text").to_owned();
        Ok(match (field("type"), field("state")) {
            ("hello", _) if field("transport") != "websocket" => {
                return Err("its `hello` does not name the transport `websocket`".into());
            }
            ("hello", _) if self.session.is_none() => {
                self.session = Some(field("session_id").into());
                if let Some(word) = &self.settings.wake_word {
                    self.tell(json!({ "type": "listen", "state": "detect", "text": word }));
                }
                if self.settings.mode != Mode::Manual {
                    self.listen();
                }
                Vec::new()
            }
            ("stt", _) | ("tts", "sentence_start") if is_about_binding(&text) => {
                let advice = format!("bind it, and call with `header=Device-Id: {}`", self.settings.device);
                vec![Incoming::Refused(format!("the server does not know the device; {advice}. It says: {text}"))]
            }
            // The server puts a tool's name on the display, as it does the caller's words.
            ("stt", _) => vec![match text.strip_prefix("% ") {
                Some(tool) => Incoming::tool_call(tool.trim().trim_end_matches('.'), Value::Null),
                None => Incoming::report(Report::Heard { text }),
            }],
            ("tts", "sentence_start") if !text.is_empty() => vec![Incoming::report(Report::Reply { text })],
            ("tts", "start") => {
                // As on a device. The end of the last reply would otherwise ring on before this one.
                if std::mem::replace(&mut self.voice, Voice::Speaking) != Voice::Speaking {
                    self.decoder.reset_state().map_err(|cause| cause.to_string())?;
                }
                self.is_listening &= self.settings.mode != Mode::Auto;
                Vec::new()
            }
            ("tts", "stop") => match std::mem::replace(&mut self.voice, Voice::Finished) {
                Voice::Aborted => vec![Incoming::Clear],
                _ => vec![Incoming::Mark(String::new())],
            },
            _ => Vec::new(),
        })
    }
}

/// What the server says, in place of any reply, to a device that its console has not bound.
fn is_about_binding(text: &str) -> bool {
    (text.starts_with("请登录") && text.contains("控制面板"))
        || ["没有找到该设备的版本信息", "绑定码格式错误"].iter().any(|start| text.starts_with(start))
}

impl Dialect for Xiaozhi {
    fn framing(&self) -> Framing {
        let plain = Framing::new(CALLER_RATE, BOT_RATE, self.settings.frame);
        Framing { codec_delay: ENCODER_DELAY * 2.0, push_to_talk: self.settings.mode == Mode::Manual, ..plain }
    }

    fn awaits(&self) -> Option<&'static str> {
        self.session.is_none().then_some("`hello`")
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        match (message, self.settings.mode) {
            (Outgoing::Audio(samples), _) if self.is_listening => {
                let packet = self.encoder.encode_vec_float(&samples, LARGEST_PACKET);
                return packet.map(|packet| Frame::Binary(self.wrap(&packet))).into_iter().collect();
            }
            // With the microphone off, a caller interrupts with the button.
            (Outgoing::ClipBegins, Mode::Auto | Mode::Manual) => {
                if self.voice == Voice::Speaking {
                    self.voice = Voice::Aborted;
                    self.tell(json!({ "type": "abort" }));
                }
                self.listen();
            }
            (Outgoing::ClipEnded, Mode::Manual) => {
                self.is_listening = false;
                self.tell(json!({ "type": "listen", "state": "stop" }));
            }
            (Outgoing::Mark(_), Mode::Auto) if self.voice != Voice::Speaking => self.listen(),
            _ => {}
        }
        self.take_unsent()
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        match frame {
            Frame::Binary(bytes) => self.audio(&bytes),
            Frame::Text(text) if self.session.is_none() && !text.trim_start().starts_with('{') => {
                Ok(vec![Incoming::Refused(format!("the server refused the device (see `bearer_env`): {text}"))])
            }
            text => self.event(&text.into_json()?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::dialect::testing::{as_json, audio_in};

    fn greeted(mode: Mode, version: u8) -> (Xiaozhi, Vec<Value>) {
        let settings = Settings { mode, version, wake_word: Some("你好小智".into()), ..Settings::default() };
        let mut device = Xiaozhi::new(settings).unwrap();
        assert!(device.awaits().is_some());
        hear(&mut device, json!({ "type": "hello", "transport": "websocket", "session_id": "s" }));
        assert!(device.awaits().is_none());
        let sent = as_json(device.take_unsent());
        (device, sent)
    }

    fn hear(device: &mut Xiaozhi, message: Value) -> Vec<Incoming> {
        device.decode(Frame::json(message)).unwrap()
    }

    fn tts(device: &mut Xiaozhi, state: &str) -> Vec<Incoming> {
        hear(device, json!({ "type": "tts", "state": state }))
    }

    /// What goes out for `message` and then a frame of audio.
    fn say(device: &mut Xiaozhi, message: Outgoing) -> Vec<String> {
        let frames = [device.encode(message), device.encode(Outgoing::Audio(vec![0.0; 960]))].concat();
        let name = |json: Value| json.get("state").unwrap_or(&json["type"]).as_str().unwrap().to_owned();
        frames.into_iter().map(|frame| frame.into_json().map_or("audio".into(), name)).collect()
    }

    #[test]
    fn in_auto_mode_the_microphone_is_off_until_the_reply_has_played() {
        let (mut device, sent) = greeted(Mode::Auto, 1);
        assert_eq!([&sent[0]["type"], &sent[1]["state"], &sent[2]["mode"]], ["hello", "detect", "auto"]);
        assert_eq!(sent[2]["session_id"], "s");
        tts(&mut device, "start");
        assert_eq!(tts(&mut device, "stop"), [Incoming::Mark(String::new())]);
        assert!(say(&mut device, Outgoing::ClipEnded).is_empty());
        assert_eq!(say(&mut device, Outgoing::Mark(String::new())), ["start", "audio"]);
        tts(&mut device, "start");
        assert_eq!(say(&mut device, Outgoing::ClipBegins), ["abort", "start", "audio"]);
        assert_eq!(tts(&mut device, "stop"), [Incoming::Clear]);
    }

    #[test]
    fn manual_mode_holds_a_button_and_realtime_mode_always_listens() {
        let (mut manual, _) = greeted(Mode::Manual, 1);
        assert_eq!(say(&mut manual, Outgoing::ClipBegins), ["start", "audio"]);
        assert_eq!(say(&mut manual, Outgoing::ClipEnded), ["stop"]);
        let (mut realtime, _) = greeted(Mode::Realtime, 1);
        tts(&mut realtime, "start");
        assert_eq!(say(&mut realtime, Outgoing::ClipBegins), ["audio"]);
    }

    #[test]
    fn audio_comes_back_as_late_as_stated_in_every_version() {
        for version in 1..=3 {
            let (mut device, _) = greeted(Mode::Realtime, version);
            tts(&mut device, "start");
            let voice = |n: usize| if n < 3000 { 0.0 } else { 0.5 * (n as f32 * 0.2).sin() };
            let (samples, mut got): (Vec<f32>, _) = ((0..4800).map(voice).collect(), Vec::new());
            for frame in samples.chunks(960) {
                let packet = device.encode(Outgoing::Audio(frame.into())).remove(0);
                got.extend(device.decode(packet).unwrap());
            }
            let onset = BOT_RATE.time_of(audio_in(&got).iter().position(|sample| sample.abs() > 0.15).unwrap());
            assert!((onset - CALLER_RATE.time_of(3000) - ENCODER_DELAY).abs() < Millis(1.5), "{onset:?}");
        }
    }

    #[test]
    fn its_words_are_telemetry_and_audio_out_of_turn_is_a_fault() {
        let (mut device, _) = greeted(Mode::Auto, 1);
        let text = || "没收到货".to_owned();
        let heard = hear(&mut device, json!({ "type": "stt", "text": text() }));
        assert_eq!(heard, [Incoming::report(Report::Heard { text: text() })]);
        let reply = hear(&mut device, json!({ "type": "tts", "state": "sentence_start", "text": text() }));
        assert_eq!(reply, [Incoming::report(Report::Reply { text: text() })]);
        assert!(device.decode(Frame::Binary(vec![1, 2, 3])).unwrap_err().contains("`tts` start"));
    }

    #[test]
    fn a_displayed_tool_is_a_call_and_an_emotion_is_none() {
        let (mut device, _) = greeted(Mode::Auto, 1);
        let shown = hear(&mut device, json!({ "type": "stt", "text": "% get_weather" }));
        assert_eq!(shown, [Incoming::tool_call("get_weather", Value::Null)]);
        assert_eq!(hear(&mut device, json!({ "type": "llm", "text": "😊", "emotion": "happy" })), []);
    }

    #[test]
    fn a_binding_code_or_a_failed_sign_in_is_a_refusal_and_is_shown() {
        let mut device =
            Xiaozhi::new(Settings { wants_aec: true, device: "02:aa".into(), ..Settings::default() }).unwrap();
        assert_eq!(as_json(device.take_unsent())[0]["features"], json!({ "aec": true }));
        let mut refusal = |frame| match &device.decode(frame).unwrap()[..] {
            [Incoming::Refused(reason)] => reason.clone(),
            other => panic!("{other:?}"),
        };
        assert!(refusal(Frame::Text("认证失败".into())).ends_with("认证失败"));
        let unbound = refusal(Frame::json(json!({ "type": "stt", "text": "请登录控制面板，输入123456，绑定设备" })));
        assert!(unbound.contains("123456") && unbound.contains("Device-Id: 02:aa"));
    }
}
