//! The options of each WebSocket line. `docs/reference.md#network-lines` is the reference.

use audio::{Millis, Rate};
use base::{Error, Result, read_file};
use format::target::{Address, Observable, Options};
use serde_json::{Map, Value};
use strum::VariantArray;

use crate::Dialer;
use crate::network::websocket::WebSocketServer;
use crate::protocol::dialect::Framing;
use crate::protocol::ids;
use crate::protocol::pipecat::Pipecat;
use crate::protocol::raw_pcm::RawPcm;
use crate::protocol::realtime::{self, Realtime};
use crate::protocol::twilio::Twilio;
use crate::protocol::xiaozhi::{self, Mode, Xiaozhi};

pub(crate) fn raw_pcm(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = WebSocketServer::new(&mut address)?;
    let framing = framing(&mut address.options, None, Millis(10.0))?;
    server.dialer(address, Observable::VARIANTS, move || Ok(RawPcm::new(framing)))
}

pub(crate) fn twilio(mut address: Address) -> Result<Box<dyn Dialer>> {
    let mut server = WebSocketServer::new(&mut address)?;
    let parameters = server.endpoint.secrets.pairs(&mut address.options, "parameter", "parameter_env")?;
    server.dialer(address, &[], move || Ok(Twilio::new(&parameters)))
}

pub(crate) fn pipecat(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = WebSocketServer::new(&mut address)?;
    let framing = framing(&mut address.options, Some(Rate(24_000)), Millis(20.0))?;
    let rtvi = address.options.flag("rtvi")?.unwrap_or(true);
    let shows: &[Observable] = if rtvi { &Observable::SPEECH_AND_TOOLS } else { &[] };
    server.dialer(address, shows, move || Ok(Pipecat::new(framing, rtvi)))
}

pub(crate) fn realtime(mut address: Address) -> Result<Box<dyn Dialer>> {
    let server = WebSocketServer::new(&mut address)?;
    let options = &mut address.options;
    let settings = realtime::Settings {
        session: json_object(options, "session")?,
        tool_results: json_object(options, "tool_results")?.unwrap_or_default(),
        greet: options.flag("greet")?.unwrap_or(false),
    };
    server.dialer(address, &Observable::SPEECH_AND_TOOLS, move || Ok(Realtime::new(settings.clone())))
}

pub(crate) fn xiaozhi(mut address: Address) -> Result<Box<dyn Dialer>> {
    let mut server = WebSocketServer::new(&mut address)?;
    let options = &mut address.options;
    let settings = xiaozhi::Settings {
        mode: options.choice("mode", &Mode::NAMES)?.unwrap_or(Mode::Auto),
        version: options.number("version", 1..=3)?.map_or(1, |version| version as u8),
        frame: Millis(options.choice("frame_ms", &[("20", 20.0), ("40", 40.0), ("60", 60.0)])?.unwrap_or(60.0)),
        wake_word: options.text("detect"),
    };
    server.add_header("protocol-version", &settings.version.to_string())?;
    // A locally administered address, which no real device has.
    server.add_header("device-id", "02:00:00:00:00:01")?;
    server.add_header("client-id", &ids::uuid_text(ids::uuid()))?;
    server.dialer(address, &[Observable::Heard, Observable::Tools], move || {
        Xiaozhi::new(settings.clone()).map_err(Error::rig)
    })
}

/// Without `usual_bot_rate`, the bot's rate is the caller's.
fn framing(options: &mut Options, usual_bot_rate: Option<Rate>, usual_frame: Millis) -> Result<Framing> {
    let caller_rate = options.number("rate", 8_000..=96_000)?.map_or(Rate::ANALYSIS, Rate);
    let bot_rate = options.number("bot_rate", 8_000..=96_000)?.map(Rate).or(usual_bot_rate).unwrap_or(caller_rate);
    Ok(Framing::new(caller_rate, bot_rate, options.time("frame_ms", 5..=200)?.unwrap_or(usual_frame)))
}

fn json_object(options: &mut Options, name: &'static str) -> Result<Option<Map<String, Value>>> {
    let Some(path) = options.path(name) else { return Ok(None) };
    serde_json::from_str(&read_file(&path)?).map(Some).map_err(|cause| Error::bad_file(&path, cause))
}
