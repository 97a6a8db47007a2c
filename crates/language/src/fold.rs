//! Evens out script, width, accents and look-alike punctuation, and remembers where each character came from.

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_compatible, is_combining_mark};

use crate::Language;

pub(crate) struct Folded {
    pub text: String,
    /// For each byte of `text`, the bytes of the original's character.
    origins: Vec<Range<usize>>,
}

impl Folded {
    pub(crate) fn new(original: &str, language: Language) -> Self {
        let spelling = &language.profile().spelling;
        let mut folded = Self { text: String::new(), origins: Vec::new() };
        for ((start, source), character) in original.char_indices().zip((spelling.script)(original).chars()) {
            let source = start..start + source.len_utf8();
            fold(character, |part| match is_combining_mark(part) && spelling.drops_accents {
                true => {}
                false => folded.push(part, source.clone()),
            });
        }
        folded
    }

    /// An accent joins its letter, so that both ways of typing it end alike.
    fn push(&mut self, mut character: char, mut source: Range<usize>) {
        let last = self.text.chars().next_back().filter(|_| !character.is_ascii());
        if let Some(composed) = last.and_then(|last| compose(last, character)) {
            self.text.pop();
            (character, source.start) = (composed, self.origins[self.text.len()].start);
            self.origins.truncate(self.text.len());
        }
        self.text.push(character);
        self.origins.resize(self.text.len(), source);
    }

    /// The bytes of the original that a non-empty stretch of `text` came from.
    pub(crate) fn origin(&self, stretch: Range<usize>) -> Range<usize> {
        self.origins[stretch.start].start..self.origins[stretch.end - 1].end
    }
}

fn fold(character: char, mut push: impl FnMut(char)) {
    match character {
        '’' | '‘' | 'ʼ' | '`' | '´' => push('\''),
        '‐' | '‑' | '–' | '−' => push('-'),
        '〜' => push('~'),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '™' => {}
        // As an ASCII comma it would pass for a thousands separator.
        '，' => push('，'),
        _ => {
            // Keeps 1½ from becoming 11/2.
            if matches!(character, '¼'..='¾' | '⅓' | '⅔') {
                push(' ');
            }
            decompose_compatible(character, |part| push(if part == '⁄' { '/' } else { part }));
        }
    }
}
