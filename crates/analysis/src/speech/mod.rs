//! Speech recognition and synthesis.

mod recogniser;
mod synthesis;
mod whisper;

pub use recogniser::{Recogniser, Recognition, is_short_answer};
pub use synthesis::{Delivery, Synthesiser, Voice, require_espeak};
pub use whisper::{LONGEST_SOUND, Languages};
