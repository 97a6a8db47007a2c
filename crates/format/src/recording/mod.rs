//! A call as saved: a caller track, a bot track and events, in a folder of its own.

mod bench;
mod clock;
mod cost;
mod event;
mod header;
mod quality;
mod reactions;
mod reader;
mod refusal;
mod writer;

pub use bench::{BenchInfo, Departure, RoundTrip};
pub use clock::Clock;
pub use cost::Cost;
pub use event::{Anchor, Cue, Entry, Event, NoReplyDue, Pacing, Side};
pub use header::{Header, LineInfo, LineKind, Synthesis, TargetInfo};
pub use quality::Quality;
pub use reactions::{Act, Ending, Reaction, Reactions, Stir, Trigger};
pub use reader::Recording;
pub use refusal::{Cause, NotConnected};
pub use writer::{EVENTS_FILE, HEADER_FILE, Recorder, TrackName};
