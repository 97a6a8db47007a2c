//! Findings that need audio or a model. The judge works from these alone.

pub mod apology;
pub(crate) mod call;
pub mod delivery;
pub mod faults;
pub mod phrase;
pub mod private;
pub mod reading;
mod recorded;
pub mod rubric;
pub mod second_opinion;
pub(crate) mod sides;
pub(crate) mod transcript;
pub mod turns;

pub use call::{aligned_tracks, approved_apology, gather, gather_text};
pub use reading::Reader;
pub use recorded::{MARGIN, RecordedCall, RecordedTurn, Remark};
pub use sides::{Channel, Channels, Sides, Tracks};
pub use transcript::Transcriber;
