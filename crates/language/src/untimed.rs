//! Splits a written text into words.

use audio::Span;

use crate::{Word, is_chinese_character, simplified};

/// A text's words as a transcript would have them, with no times.
pub fn untimed_words(text: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for run in text.split_whitespace() {
        let first = words.len();
        for character in run.chars() {
            let starts_word = |word: &Word| {
                is_chinese_character(character)
                    || (character.is_alphanumeric() && word.text.contains(is_chinese_character))
            };
            match words[first..].last_mut().filter(|word| !starts_word(word)) {
                Some(word) => word.text.push(character),
                None => words.push(Word { text: character.into(), span: Span::default(), confidence: 1.0 }),
            }
        }
    }
    words.iter_mut().for_each(|word| word.text = simplified(&word.text));
    words
}
