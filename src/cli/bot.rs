//! `voicerig bot`: runs the demo bot.

use std::path::PathBuf;

use base::{Error, Result};
use demo_bot::{Bot, Fault, Journal, Settings, card, chat, sip, websocket};
use format::target::Address;
use language::Language;
use line::card::{Card, CardSpec};
use line::sip::Phone;
use net::HttpServer;

use super::{Exit, output};

const USUAL_SIP_ADDRESS: &str = "sip:bot@127.0.0.1:5060";
const EXAMPLES: &str = "Examples:
  voicerig bot --listen ws://127.0.0.1:8765 --language zh --fault delay=asr:2000
  voicerig bot --listen sip:bot@127.0.0.1:5060 --events bot.jsonl
  voicerig bot --listen 'device:?input=USB&output=USB' --wake-word 'hey Marvin' --events bot.jsonl";

/// Run the demo bot, a shop's support line with faults to switch on
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// ws://HOST:PORT for raw PCM at 16 kHz (port 0 picks one), twilio+ws://HOST:PORT for Twilio Media Streams,
    /// sip:USER@HOST:PORT, http://HOST:PORT for text as an OpenAI-compatible endpoint, or
    /// device:?input=NAME&output=NAME for a sound card
    #[arg(long, value_name = "URL", default_value = "ws://127.0.0.1:8765")]
    listen: String,
    /// [default: en, and for text the caller's]
    #[arg(long, value_name = "en|zh", value_parser = Language::parse_bundled)]
    language: Option<Language>,
    /// Such as delay=asr:1500, flat-voice, shift-blame, forget or flaky=30; repeatable; an unknown name lists them all
    #[arg(long = "fault", value_name = "FAULT")]
    faults: Vec<Fault>,
    /// Ignore the caller until an utterance begins with this
    #[arg(long, value_name = "TEXT")]
    wake_word: Option<String>,
    /// Ask "Is that right?" after reading the order number back
    #[arg(long)]
    confirm_number: bool,
    /// Append the bot's events to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Send no events over the line
    #[arg(long)]
    no_telemetry: bool,
    /// Synthesise every phrase before listening, not only the common ones
    #[arg(long)]
    prepare_all: bool,
    /// Exit when standard input closes, so that the bot ends with the program that started it
    #[arg(long)]
    exit_with_stdin: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let Arguments { listen, language, faults, wake_word, confirm_number, .. } = arguments;
    if arguments.exit_with_stdin {
        std::thread::spawn(|| {
            // An error means that it is closed, too.
            let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
            std::process::exit(0);
        });
    }
    let settings = Settings { language: language.unwrap_or_default(), faults, wake_word, confirm_number };
    let prepare = || Bot::prepare(settings.clone(), Journal::open(arguments.events.as_deref())?, arguments.prepare_all);
    let unknown = || {
        Error::input(format!(
            "cannot listen on `{listen}`: give ws://HOST:PORT, twilio+ws://HOST:PORT, sip:USER@HOST:PORT, \
             http://HOST:PORT or device:?input=NAME&output=NAME"
        ))
    };

    // A wrong address is reported before the slow preparation.
    match listen.split_once(':').ok_or_else(unknown)?.0 {
        "ws" | "twilio+ws" => {
            let address = Address::parse(&listen).map_err(|_| unknown())?;
            address.options.finish()?;
            let server = websocket::Server::bind(&address.url)?;
            let bot = prepare()?;
            output::print(format!("listening on {}", server.url()?));
            server.serve(&bot, !arguments.no_telemetry)?;
        }
        "sip" | "sips" => {
            let phone = Phone::listen(Address::parse(if listen == "sip:" { USUAL_SIP_ADDRESS } else { &listen })?)?;
            let bot = prepare()?;
            output::print(format!("listening on {}", phone.url()));
            sip::serve(&phone, &bot)?;
        }
        "http" => {
            let address = Address::parse(&listen).map_err(|_| unknown())?;
            let server = HttpServer::bind(address.server().ok_or_else(unknown)?)
                .map_err(|cause| Error::input(format!("cannot listen on {address}: {cause}")))?;
            address.options.finish()?;
            output::print(format!("listening on http://{}/v1", server.address));
            let endpoint = chat::Endpoint::new(settings, language.is_none());
            server.serve(move |request| endpoint.answer(&request)).map_err(Error::rig)?;
        }
        "device" => {
            let spec = CardSpec::parse(&listen)?;
            spec.clone().into_dialer()?;
            let bot = prepare()?;
            let card = Card::open(&spec)?;
            output::print(format!("listening on {listen}"));
            card::serve(card, &bot)?;
        }
        _ => return Err(unknown()),
    }
    Ok(Exit::Passed)
}
