//! All that a recording shows, turn by turn. It is saved as `evidence.json`.

mod alignment;
mod content;
mod gather;
mod imported;
mod network;
mod opening;
mod readings;
mod surveyed;
mod synthesised;
mod telemetry;
mod voice;
mod written;

pub use alignment::aligned_tracks;
pub use gather::{approved_apology, gather};
pub use written::gather_text;
