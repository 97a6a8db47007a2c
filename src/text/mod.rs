//! Reading, normalising and aligning text in English and Mandarin.

mod language;
mod suggest;

pub use language::{Language, is_chinese_character};
pub use suggest::suggestion;
