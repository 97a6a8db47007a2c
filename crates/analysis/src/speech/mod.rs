//! Speech recognition and synthesis.

mod recogniser;
mod synthesis;
mod whisper;

pub(crate) use recogniser::is_short_answer;
pub use recogniser::{Recogniser, Recognition};
pub use synthesis::{Delivery, Synthesiser, Voice, require_espeak};
pub(crate) use whisper::{LONGEST_SOUND, Languages};
