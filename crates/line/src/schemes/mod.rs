//! The table of lines that carry audio. To add one, write its dialect and its options, and list it here.

mod audiosocket;
mod carriers;
mod livekit;
mod offers;
mod websockets;
mod wyoming;

use base::{Error, Result, suggestion};
use format::target::Address;

use crate::{Dialer, card, sip};

type NewDialer = fn(Address) -> Result<Box<dyn Dialer>>;

const LINES: &[(&[&str], NewDialer)] = &[
    (&["device"], card::dialer),
    (&["sip", "sips"], sip::dialer),
    (&["ws", "wss"], websockets::raw_pcm),
    (&["twilio+ws", "twilio+wss", "twilio+http", "twilio+https"], carriers::twilio),
    (&["telnyx+ws", "telnyx+wss", "telnyx+http", "telnyx+https"], carriers::telnyx),
    (&["plivo+ws", "plivo+wss", "plivo+http", "plivo+https"], carriers::plivo),
    (&["pipecat+ws", "pipecat+wss"], websockets::pipecat),
    (&["realtime+ws", "realtime+wss"], websockets::realtime),
    (&["elevenlabs+ws", "elevenlabs+wss"], websockets::elevenlabs),
    (&["gemini+ws", "gemini+wss"], websockets::gemini),
    (&["xiaozhi+ws", "xiaozhi+wss"], websockets::xiaozhi),
    (&["webrtc+http", "webrtc+https"], offers::json),
    (&["realtime+http", "realtime+https"], offers::realtime),
    (&["whip+http", "whip+https"], offers::whip),
    (&["livekit+ws", "livekit+wss"], livekit::dialer),
    (&["wyoming"], wyoming::dialer),
    (&["audiosocket"], audiosocket::dialer),
];

/// Checks all that can be checked without calling: options, and that devices exist.
pub fn dialer(address: Address) -> Result<Box<dyn Dialer>> {
    let scheme = address.url.scheme();
    let Some((_, new_dialer)) = LINES.iter().find(|(schemes, _)| schemes.contains(&scheme)) else {
        let hint = suggestion(scheme, LINES.iter().flat_map(|(schemes, _)| schemes.iter().copied()));
        return Err(Error::input(format!("no line is called `{scheme}`; {hint}")));
    };
    new_dialer(address)
}
