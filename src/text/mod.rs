//! Reading, normalising and aligning text in English and Mandarin.

mod language;
mod suggest;

pub use language::Language;
pub use suggest::suggestion;
