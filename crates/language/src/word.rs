//! A word of a transcript, with its time.

use audio::{Millis, Span};
use serde::{Deserialize, Serialize};

use crate::is_unspaced;

/// Shorter silences are the closures of consonants.
pub const SHORTEST_PAUSE: Millis = Millis(150.0);

/// A word, or one Chinese character.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// With the punctuation that follows it, and no spaces.
    pub text: String,
    /// Good enough to point at the word, not to measure latency.
    #[serde(flatten)]
    pub span: Span,
    /// The probability that whisper gave it.
    pub confidence: f32,
}

/// The words as running text, with spaces except in an unspaced script.
pub fn joined(words: &[Word]) -> String {
    let is_chinese = |word: &Word| word.text.starts_with(is_unspaced);
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        if index > 0 && !is_chinese(word) && !is_chinese(&words[index - 1]) {
            text.push(' ');
        }
        text.push_str(&word.text);
    }
    text
}
