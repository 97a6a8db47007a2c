//! What the ASR wrote down.

use std::ops::Range;

use audio::Span;
use language::{Language, Word};
use serde::{Deserialize, Serialize};

/// Under this, a transcript proves neither that a phrase is there nor that it is not.
const LEAST_CONFIDENCE: f32 = 0.3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// Empty where nobody speaks. Mandarin is in simplified script.
    pub text: String,
    /// As given or detected; English if there was nothing to detect it from.
    pub language: Language,
    /// Timed from the start of the track.
    pub words: Vec<Word>,
    /// From 0 to 1: the geometric mean of the words' probabilities. It is 1 where nobody speaks, and 0 where somebody
    /// does and no word was made out.
    pub confidence: f32,
    /// The first speech that whisper would rather take for another language. Its words may be a translation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub may_be_foreign: Option<Span>,
}

impl Transcript {
    /// Why nothing can be proven from it, if so.
    pub fn caveat(&self) -> Option<String> {
        (self.confidence < LEAST_CONFIDENCE)
            .then(|| format!("the speech is too unclear (confidence {:.2})", self.confidence))
    }

    /// Of a reply that came as text, and so has no times.
    pub fn written(text: &str, language: Language) -> Self {
        Self { text: text.into(), language, words: Vec::new(), confidence: 1.0, may_be_foreign: None }
    }

    /// Each word's bytes in the text.
    pub fn layout(&self) -> Vec<Range<usize>> {
        word_layout(&self.text, &self.words)
    }

    /// The words that have any of these bytes of the text.
    pub fn words_in(&self, bytes: &Range<usize>) -> &[Word] {
        &self.words[word_indices(&self.layout(), bytes)]
    }

    pub fn span_of(&self, bytes: &Range<usize>) -> Option<Span> {
        let words = self.words_in(bytes);
        Some(Span::new(words.first()?.span.start, words.last()?.span.end))
    }
}

/// Each word's bytes in `text`, up to the first word that it lacks.
pub fn word_layout(text: &str, words: &[Word]) -> Vec<Range<usize>> {
    let mut end = 0;
    let locate = |word: &Word| {
        let start = end + text[end..].find(&word.text)?;
        end = start + word.text.len();
        Some(start..end)
    };
    words.iter().map_while(locate).collect()
}

/// Which words of a [`word_layout`] have any of these bytes.
pub fn word_indices(layout: &[Range<usize>], bytes: &Range<usize>) -> Range<usize> {
    let start = layout.partition_point(|word| word.end <= bytes.start);
    start..layout.partition_point(|word| word.start < bytes.end).max(start)
}
