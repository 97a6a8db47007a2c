//! Reading, normalising and aligning text in English and Mandarin.

mod language;

pub use language::Language;
