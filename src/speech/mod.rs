//! Speech recognition and synthesis.

mod recogniser;
mod synthesis;
pub mod threads;
mod whisper;

pub use recogniser::{Recogniser, Recognition, is_short_answer, joined};
pub use synthesis::{Delivery, Synthesiser, Voice, require_espeak};
pub use threads::count as thread_count;
pub use whisper::{LONGEST_SOUND, Languages, Word};
