//! The way in for `.ci/fuzz`, to the parsers that are this crate's own. None may panic or hang, whatever it is fed.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use audio::codec::FRAME;
use audio::{Codec, Decoder, Millis, Rate};
use format::corpus::Corpus;
use format::target::Address;
use format::{case, sheet, telemetry};
use judge::checks;
use language::{Language, mishearing, redaction};
use line::protocol::audiosocket::AudioSocket;
use line::protocol::dialect::{Dialect, Frame, Framing, Outgoing};
use line::protocol::pipecat::Pipecat;
use line::protocol::raw_pcm::RawPcm;
use line::protocol::realtime;
use line::protocol::realtime::Realtime;
use line::protocol::rtp::Session;
use line::protocol::sdp::{Negotiator, Preferences};
use line::protocol::twilio::Twilio;
use line::protocol::xiaozhi::{Settings, Xiaozhi};

use crate::production::log::{CallLog, Wanted};
use crate::telemetry::otlp;

/// Separates the messages of one input.
const BETWEEN: u8 = 0x1E;

/// The first byte is a letter that chooses the parser.
pub fn feed(input: &[u8]) {
    let Some((parser, bytes)) = input.split_first() else { return };
    match parser {
        b'c' => in_file(bytes, |path| drop(case::load_file(path, false, &checks::FIELDS))),
        b'd' => dialects(bytes),
        b'l' => in_file(bytes, |path| {
            drop((CallLog::open(path, Wanted::Details(None)).map(|log| log.calls.count()), Corpus::open(path)))
        }),
        b'o' => drop((
            otlp::read_protobuf(bytes),
            otlp::read_json(bytes),
            serde_json::from_slice::<telemetry::BotEvent>(bytes),
        )),
        b's' => sip_media(bytes),
        b't' => words(&String::from_utf8_lossy(bytes)),
        // The other codecs are libraries' work.
        b'w' if bytes.get(8..12) == Some(b"WAVE") && !bytes.windows(2).any(is_foreign_codec) => in_file(bytes, wav),
        _ => {}
    }
}

fn is_foreign_codec(pair: &[u8]) -> bool {
    matches!(pair, [0x11 | 0x50 | 0x55, 0] | [0, 0x11 | 0x50 | 0x55])
}

fn in_file(bytes: &[u8], read: impl FnOnce(&Path)) {
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    std::fs::write(&file, bytes).expect("the file can be written");
    read(file.path());
}

fn wav(path: &Path) {
    if let Ok(mut decoder) = Decoder::open(path) {
        while let Ok(Some(_)) = decoder.next_mono() {}
    }
}

fn dialects(bytes: &[u8]) {
    let framing = Framing::new(Rate(16_000), Rate(16_000), FRAME);
    let xiaozhi = |version| Xiaozhi::new(Settings { version, frame: FRAME, ..Settings::default() });
    let mut all: Vec<Box<dyn Dialect>> = vec![
        Box::new(RawPcm::new(framing)),
        Box::new(Twilio::new(&[])),
        Box::new(Pipecat::new(framing, true)),
        Box::new(Realtime::new(realtime::Settings::default())),
        Box::new(AudioSocket::new(framing.bot_rate, 0).expect("the rate is one of its own")),
    ];
    all.extend((1..=3).flat_map(xiaozhi).map(|dialect| Box::new(dialect) as _));
    for message in bytes.split(|&byte| byte == BETWEEN) {
        let text = std::str::from_utf8(message).ok().filter(|text| text.starts_with('{'));
        let frame = text.map_or_else(|| Frame::Binary(message.into()), |text| Frame::Text(text.into()));
        for dialect in &mut all {
            drop(dialect.decode(frame.clone()));
            dialect.encode(Outgoing::Cleared(FRAME));
        }
    }
}

/// An SDP offer, and then RTP and RTCP.
fn sip_media(bytes: &[u8]) {
    let (address, mut messages) = (SocketAddr::from((Ipv4Addr::LOCALHOST, 5000)), bytes.split(|&byte| byte == BETWEEN));
    let preferences = Preferences { codecs: Codec::ALL.into(), requires_srtp: false, signals_keys: true };
    let mut negotiator = Negotiator::new(preferences, address, 1).expect("the preferences are sound");
    let Ok((_, agreement)) = negotiator.answer(messages.next().unwrap_or_default()) else { return };
    let (mut session, from) = (Session::new(1, Duration::ZERO), agreement.media);
    session.agree(Millis::ZERO, agreement, from.ip());
    for (index, packet) in messages.enumerate() {
        let now = FRAME * index as f64;
        session.receive(now, from, packet);
        session.release(now);
        session.send(now, &[0.0; 320]);
    }
    session.quality();
}

/// What was said, and then what was heard.
fn words(both: &str) {
    let (said, heard) = both.split_once(char::from(BETWEEN)).unwrap_or((both, ""));
    for language in Language::BUNDLED {
        let found = mishearing::compare(said, heard, language, &[heard.into()]);
        assert_eq!(found.errors, found.substitutions + found.deletions + found.insertions);
        assert_eq!(mishearing::compare(said, said, language, &[]).errors, 0);
        language::find_phrase(said, heard, language).into_iter().for_each(|bytes| assert!(said.get(bytes).is_some()));
        drop((language::numbers(said, language), language::spoken(said, language)));
    }
    drop((redaction::redact(said, &[heard.into()]), sheet::parse_moment(said, None), Address::parse(said)));
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_seeds_and_what_once_crashed_pass_whole_and_damaged() {
        let seeds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/fuzz")).unwrap();
        let seeds: Vec<Vec<u8>> = seeds.map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect();
        assert!(seeds.len() >= 7);
        for mut input in seeds {
            let mut random = fastrand::Rng::with_seed(9);
            for _ in 0..20 {
                super::feed(&input);
                let [from, to] = [(); 2].map(|()| random.usize(1..input.len()));
                input[to] = input[from];
            }
        }
    }
}
