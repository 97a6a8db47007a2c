//! Speech recognition and synthesis.

mod recogniser;
mod whisper;

pub use recogniser::{Recogniser, Recognition, joined};
pub use whisper::{LONGEST_SOUND, Word};
