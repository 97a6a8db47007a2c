//! Lines carry a call's audio both ways. To add one, write its file and give it a scheme in [`dialer`].

pub mod card;
pub mod http;
mod network;
mod pairing;
mod playlist;
pub mod protocol;
pub mod sip;
pub mod text;

use audio::time::Span;
use audio::{Clip, dtmf};
use base::suggest::suggestion;
use base::{Error, Result};
use format::recording::{Entry, LineInfo};
use format::target::{Address, Observable};
pub use pairing::Pairing;

/// A call in progress. It paces itself and sends silence when there is nothing to play. Dropping it hangs up.
pub trait Line {
    fn info(&self) -> LineInfo;

    /// Plays a clip, at any rate, after what is queued. [`LineEvent::Played`] follows.
    fn play(&mut self, clip: &Clip);

    /// Presses telephone keys. [`LineEvent::Played`] follows.
    fn press(&mut self, keys: &str) {
        self.play(&dtmf::tones(keys));
    }

    /// Drops all that is queued.
    fn cancel(&mut self);

    /// False while the call rings or is on hold, when the bot would not hear the caller.
    fn is_through(&self) -> bool {
        true
    }

    /// Waits for the next event, which is never long in coming. `None` once the call is over.
    fn next_event(&mut self) -> Option<LineEvent>;
}

#[derive(Debug, Clone, PartialEq)]
pub enum LineEvent {
    /// The next samples of the caller track, silence included, at [`LineInfo::caller_rate`].
    Sent(Vec<f32>),
    /// The next samples of the bot track, as a listener would hear them, at [`LineInfo::bot_rate`].
    Received(Vec<f32>),
    /// The next samples of the input that is wired to the rig's own output, on the bot track's clock.
    Loopback(Vec<f32>),
    /// The oldest queued clip has gone out, over this stretch of the caller track.
    Played(Span),
    Note(Entry),
}

/// Opens a line for each call.
pub trait Dialer: Send + Sync {
    /// What a bot can tell of itself over this line.
    fn shows(&self) -> &'static [Observable];

    fn dial(&self) -> Result<Box<dyn Line>>;
}

type NewDialer = fn(Address) -> Result<Box<dyn Dialer>>;

const SCHEMES: &[(&str, NewDialer)] = &[
    ("device", card::dialer),
    ("sip", sip::dialer),
    ("sips", sip::dialer),
    ("ws", network::raw_pcm_dialer),
    ("wss", network::raw_pcm_dialer),
    ("twilio+ws", network::twilio_dialer),
    ("twilio+wss", network::twilio_dialer),
    ("pipecat+ws", network::pipecat_dialer),
    ("pipecat+wss", network::pipecat_dialer),
    ("realtime+ws", network::realtime_dialer),
    ("realtime+wss", network::realtime_dialer),
    ("xiaozhi+ws", network::xiaozhi_dialer),
    ("xiaozhi+wss", network::xiaozhi_dialer),
    ("audiosocket", network::audiosocket_dialer),
];

/// Checks all that can be checked without calling: options, and that devices exist.
pub fn dialer(address: Address) -> Result<Box<dyn Dialer>> {
    let scheme = address.url.scheme();
    let Some((_, new_dialer)) = SCHEMES.iter().find(|(name, _)| *name == scheme) else {
        let hint = suggestion(scheme, SCHEMES.iter().map(|(name, _)| *name));
        return Err(Error::input(format!("no line is called `{scheme}`; {hint}")));
    };
    new_dialer(address)
}
