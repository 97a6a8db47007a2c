//! Lines carry a call's audio both ways. To add one, see `schemes`.

pub mod card;
pub mod http;
mod network;
mod pairing;
mod playlist;
pub mod protocol;
mod schemes;
pub mod sip;
pub mod text;
mod webrtc;

use audio::{Clip, Span, dtmf};
use base::Result;
use format::recording::{Entry, LineInfo};
use format::target::Observable;
pub use pairing::Pairing;
pub use schemes::dialer;

/// The rig's leg of one call in progress. It paces itself and sends silence when there is nothing to play. Dropping it hangs up.
pub trait Leg {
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

    /// Blocks briefly until the next event. `None` once the call is over.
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

/// Opens a leg for each call on a line.
pub trait Dialer: Send + Sync {
    /// What a bot can tell of itself over this line.
    fn shows(&self) -> &'static [Observable] {
        &[]
    }

    fn dial(&self) -> Result<Box<dyn Leg>>;
}
