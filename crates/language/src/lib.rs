//! Reading, normalising and aligning text in English and Mandarin.
//!
//! Normalising reads a text aloud and then writes it down again in one fixed way: `fold` evens out script and width,
//! `written` turns digits and symbols into words, `term` splits the words, `english` and `mandarin` find the numbers
//! in them, and `token` spells each number from its value. So two forms that are read alike end alike. Forms that
//! are read differently and mean the same are left to `value`.

mod align;
pub mod apology;
mod english;
mod fold;
mod foreign;
mod language;
mod lexicon;
mod mandarin;
pub mod mishearing;
mod negation;
mod numerals;
mod phrase;
pub mod redaction;
mod respace;
mod sound;
mod term;
mod token;
pub mod turn_words;
mod value;
mod word;
mod written;

pub use align::{Pair, align};
pub use fold::simplified;
pub use foreign::{foreign_language, is_language_name};
pub use language::{Language, is_chinese_character};
pub use negation::{Denial, Negation, affirms, negation, negation_at};
pub use phrase::{contains_phrase, find_phrase, find_vaguely, near_misses, sound_alikes, tonal_opposites, was_heard};
pub use respace::respace;
pub use sound::{key as sound_key, same_sound, same_tones};
pub use token::{Role, Token, digits, normalize, numbers, searchable, tokenize};
pub use value::{is_same_value, restate};
pub use word::{SHORTEST_PAUSE, Word, joined};
pub use written::spoken;

#[cfg(test)]
mod tests;
