//! No dialect panics, whatever it is sent.

use audio::{Millis, Rate};
use serde_json::{Map, Value, json};

use super::audiosocket::AudioSocket;
use super::carrier::{Carrier, PhoneCall, Stream};
use super::dialect::{Dialect, Frame, Framing, Outgoing};
use super::elevenlabs::ElevenLabs;
use super::gemini::Gemini;
use super::livekit::data::RoomData;
use super::pipecat::Pipecat;
use super::pipecat::channel::Channel;
use super::plivo::Plivo;
use super::raw_pcm::RawPcm;
use super::realtime::{self, Realtime};
use super::telnyx::Telnyx;
use super::twilio::Twilio;
use super::wyoming::{self, Satellite};
use super::xiaozhi::{Settings, Xiaozhi};

const WORDS: &str = "event type state media mark clear payload hello transport websocket tts start stop stt text \
    session.created session.updated session audio input format rate response.done response output function_call \
    response.audio.delta delta item_id input_audio_buffer.speech_started error playAudio checkpoint clearAudio name \
    serverContent modelTurn parts inlineData toolCall functionCalls audio_event ping mcp_call item AAAA UklGRg==";

fn random_json(random: &mut fastrand::Rng, depth: usize) -> Value {
    let words: Vec<&str> = WORDS.split(' ').collect();
    match random.u8(..if depth == 0 { 4 } else { 7 }) {
        0 => json!(random.i64(..) >> random.u32(..64)),
        1..4 => json!(random.choice(&words)),
        4 => json!([random_json(random, depth - 1)]),
        _ => (0..20).map(|_| (words[random.usize(..words.len())], random_json(random, depth - 1))).collect(),
    }
}

fn random_bytes(random: &mut fastrand::Rng) -> Vec<u8> {
    let starts: [&[u8]; 5] =
        [b"", b"RIFF0000WAVE", &[0x10, 0, 9], &[0x12, 9, 0x20, 0xc0, 0x3e, 0x1a], &[0x22, 4, 0x0a]];
    let start = starts[random.usize(..starts.len())];
    start.iter().copied().chain((0..random.usize(..12)).map(|_| random.u8(..) >> random.u8(..8))).collect()
}

#[test]
fn garbage_is_a_fault_or_ignored() {
    let framing = Framing::new(Rate(16_000), Rate(16_000), Millis(20.0));
    let xiaozhi = Settings { version: 3, frame: framing.frame, ..Settings::default() };
    let call = || PhoneCall::new(Carrier::Plivo);
    let mut dialects: [Box<dyn Dialect>; 13] = [
        Box::new(RawPcm::new(framing)),
        Box::new(Channel::new(true)),
        Box::new(Twilio::new(&[])),
        Box::new(Pipecat::new(framing, true)),
        Box::new(Xiaozhi::new(xiaozhi).unwrap()),
        Box::new(Realtime::new(realtime::Settings::default())),
        Box::new(AudioSocket::new(framing.bot_rate, 0).unwrap()),
        Box::new(Telnyx::new(call(), &Stream::default()).unwrap()),
        Box::new(Plivo::new(call(), &Stream::default()).unwrap()),
        Box::new(ElevenLabs::new(Map::new(), Map::new())),
        Box::new(Gemini::new(Map::new(), Map::new(), true)),
        Box::new(Satellite::new(wyoming::Mode::Auto, true)),
        Box::new(RoomData::new("caller".into(), "track".into())),
    ];
    let (mut random, mut faults) = (fastrand::Rng::with_seed(6), [0; 13]);
    let _ = dialects[4].decode(Frame::json(json!({ "type": "tts", "state": "start" })));
    for _ in 0..1500 {
        let frames = [Frame::json(random_json(&mut random, 2)), Frame::Binary(random_bytes(&mut random))];
        for (dialect, faults) in dialects.iter_mut().zip(&mut faults) {
            *faults += frames.iter().filter(|&frame| dialect.decode(frame.clone()).is_err()).count();
            dialect.encode(Outgoing::Cleared(Millis(random.f64() * 100.0)));
        }
    }
    assert!(faults[..2] == [0, 0] && !faults[2..].contains(&0), "only the first two have no wrong message: {faults:?}");
}
