//! Keeps a stream of packets on time, as a phone's adaptive jitter buffer does.
//!
//! A stream plays on from its first packet. It falls behind if that packet was late or the network stalled, and it
//! drifts with the sender's clock. Either would count towards every latency, so it is corrected during silence.

use audio::{Decibels, Millis, mean_power};

const WINDOW: Millis = Millis(200.0);
/// A stream whose lead changes by more than this in a window is sent faster than it plays, and is left alone.
const STEADY: Millis = Millis(20.0);
/// Packets that arrive this close together were sent together.
pub(crate) const BUNCHED: Millis = Millis(2.0);
/// A pause in speech is never cut shorter than this.
const SHORTEST_PAUSE: Millis = Millis(300.0);
const ALWAYS_QUIET: Decibels = Decibels(-50.0);
const NEVER_QUIET: Decibels = Decibels(-30.0);
/// Between the two, a packet is quiet if it is this near the stream's background.
const NEAR_BACKGROUND: f32 = 6.0;
/// In dB a second.
const BACKGROUND_RISE: f32 = 5.0;

#[derive(Default)]
pub(crate) struct Timekeeper {
    /// When the window began, and the least by which its packets were late.
    window: Option<(Millis, Millis)>,
    /// The least in the window before.
    former_least: Option<Millis>,
    last_arrival: Millis,
    /// By how much the stream has yet to be moved: later, or if negative earlier.
    pending: Millis,
    background: Decibels,
    quiet_for: Millis,
}

impl Timekeeper {
    /// The stream has begun afresh, on time.
    pub(crate) fn restart(&mut self) {
        (self.window, self.former_least, self.pending) = (None, None, Millis::ZERO);
    }

    /// How much later to play this packet than the stream has it. If negative, how much of it to leave out.
    pub(crate) fn shift(&mut self, arrival: Millis, lateness: Millis, samples: &[f32], length: Millis) -> Millis {
        self.track_silence(samples, length);
        // Packets that come in a bunch were sent ahead, so only the first says when the sender had them.
        if (arrival - std::mem::replace(&mut self.last_arrival, arrival)).abs() > BUNCHED {
            self.note(arrival, lateness);
        }
        let shift = match self.pending {
            pending if pending > Millis::ZERO && self.quiet_for > Millis::ZERO => pending,
            pending if pending < Millis::ZERO && self.quiet_for > SHORTEST_PAUSE => pending.max(-length),
            _ => return Millis::ZERO,
        };
        (self.pending, self.window) = (self.pending - shift, None);
        self.former_least = self.former_least.map(|least| least - shift);
        shift
    }

    /// The packet that was delayed least is the one to be on time, so jitter moves nothing.
    fn note(&mut self, arrival: Millis, lateness: Millis) {
        let (start, least) = self.window.map_or((arrival, lateness), |(start, least)| (start, least.min(lateness)));
        self.window = Some((start, least));
        if arrival - start >= WINDOW {
            let is_steady = self.former_least.replace(least).is_some_and(|former| (least - former).abs() < STEADY);
            (self.pending, self.window) = (if is_steady { least } else { least.max(Millis::ZERO) }, None);
        }
    }

    fn track_silence(&mut self, samples: &[f32], length: Millis) {
        let level = Decibels::of_power(mean_power(samples)).0;
        let risen = self.background.0 + BACKGROUND_RISE * length.seconds() as f32;
        self.background = Decibels(level.min(risen).max(ALWAYS_QUIET.0 - NEAR_BACKGROUND));
        let is_quiet = level < (self.background.0 + NEAR_BACKGROUND).min(NEVER_QUIET.0);
        self.quiet_for = if is_quiet { self.quiet_for + length } else { Millis::ZERO };
    }
}
