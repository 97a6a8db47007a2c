//! The options of each WebSocket line. `docs/lines.md` is the reference.

use audio::{Millis, Rate};
use base::{Error, Result, read_file};
use format::target::{Address, Observable, Options};
use serde_json::{Map, Value};
use strum::VariantArray;

use crate::Dialer;
use crate::network::server::Server;
use crate::network::websocket::dialer;
use crate::protocol::dialect::Framing;
use crate::protocol::elevenlabs::ElevenLabs;
use crate::protocol::gemini::Gemini;
use crate::protocol::ids;
use crate::protocol::pipecat::Pipecat;
use crate::protocol::raw_pcm::RawPcm;
use crate::protocol::realtime::{self, Realtime};
use crate::protocol::xiaozhi::{self, Mode, Xiaozhi};

const HEARD_AND_TOOLS: [Observable; 2] = [Observable::Heard, Observable::Tools];

pub(crate) fn raw_pcm(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = Server::new(&mut address)?;
    let framing = framing(&mut address.options, None, Millis(10.0))?;
    dialer(server, address, Observable::VARIANTS, move |_| Ok(RawPcm::new(framing)))
}

pub(crate) fn pipecat(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = Server::new(&mut address)?;
    let framing = framing(&mut address.options, Some(Rate(24_000)), Millis(20.0))?;
    let rtvi = address.options.flag("rtvi")?.unwrap_or(true);
    let shows: &[Observable] = if rtvi { &Observable::SPEECH_AND_TOOLS } else { &[] };
    dialer(server, address, shows, move |_| Ok(Pipecat::new(framing, rtvi)))
}

pub(crate) fn realtime(mut address: Address) -> Result<Box<dyn Dialer>> {
    let (server, settings) = (Server::new(&mut address)?, realtime_settings(&mut address.options)?);
    dialer(server, address, &Observable::SPEECH_AND_TOOLS, move |_| Ok(Realtime::new(settings.clone())))
}

pub(super) fn realtime_settings(options: &mut Options) -> Result<realtime::Settings> {
    Ok(realtime::Settings {
        session: json_object(options, "session")?,
        tool_results: json_object(options, "tool_results")?.unwrap_or_default(),
        greet: options.flag("greet")?.unwrap_or(false),
        approves_mcp: options.flag("approve_mcp")?.unwrap_or(false),
        has_audio_track: false,
    })
}

pub(crate) fn elevenlabs(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = Server::new(&mut address)?;
    let session = json_object(&mut address.options, "session")?.unwrap_or_default();
    let tool_results = json_object(&mut address.options, "tool_results")?.unwrap_or_default();
    dialer(server, address, &HEARD_AND_TOOLS, move |_| Ok(ElevenLabs::new(session.clone(), tool_results.clone())))
}

pub(crate) fn gemini(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = Server::new(&mut address)?;
    let options = &mut address.options;
    let mut setup = json_object(options, "session")?.unwrap_or_default();
    setup.extend(options.text("model").map(|model| ("model".into(), model.into())));
    if !setup.get("model").is_some_and(Value::is_string) {
        return Err(Error::input("Gemini Live needs the option `model`, or a `model` in the `session` file"));
    }
    let (tool_results, greet) = (json_object(options, "tool_results")?.unwrap_or_default(), options.flag("greet")?);
    dialer(server, address, &HEARD_AND_TOOLS, move |_| {
        Ok(Gemini::new(setup.clone(), tool_results.clone(), greet.unwrap_or(false)))
    })
}

pub(crate) fn xiaozhi(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = Server::new(&mut address)?;
    let options = &mut address.options;
    let settings = xiaozhi::Settings {
        mode: options.choice("mode", &Mode::NAMES)?.unwrap_or(Mode::Auto),
        version: options.number("version", 1..=3)?.map_or(1, |version| version as u8),
        frame: Millis(options.choice("frame_ms", &[("20", 20.0), ("40", 40.0), ("60", 60.0)])?.unwrap_or(60.0)),
        wake_word: options.text("detect"),
        wants_aec: options.flag("aec")?.unwrap_or(false),
        device: String::new(),
    };
    dialer(server, address, &HEARD_AND_TOOLS, move |destination| {
        destination.add_header("protocol-version", &settings.version.to_string());
        // A server keeps its memory by device, so each call is a new one. No real device has such an address.
        let address: String = (0..5).map(|_| format!(":{:02x}", fastrand::u8(..))).collect();
        destination.add_header("device-id", &format!("02{address}"));
        destination.add_header("client-id", &ids::uuid_text(ids::uuid()));
        let device = destination.headers["device-id"].to_str().unwrap_or_default().into();
        Xiaozhi::new(xiaozhi::Settings { device, ..settings.clone() }).map_err(|cause| cause.to_string())
    })
}

/// Without `usual_bot_rate`, the bot's rate is the caller's.
fn framing(options: &mut Options, usual_bot_rate: Option<Rate>, usual_frame: Millis) -> Result<Framing> {
    let caller_rate = options.number("rate", 8_000..=96_000)?.map_or(Rate::ANALYSIS, Rate);
    let bot_rate = options.number("bot_rate", 8_000..=96_000)?.map(Rate).or(usual_bot_rate).unwrap_or(caller_rate);
    Ok(Framing::new(caller_rate, bot_rate, options.time("frame_ms", 5..=200)?.unwrap_or(usual_frame)))
}

pub(super) fn json_object(options: &mut Options, name: &'static str) -> Result<Option<Map<String, Value>>> {
    let Some(path) = options.path(name) else { return Ok(None) };
    serde_json::from_str(&read_file(&path)?).map(Some).map_err(|cause| Error::bad_file(&path, cause))
}
