//! Evens out script, width, accents and look-alike punctuation, and remembers where each character came from.

use std::ops::Range;
use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::language::is_chinese_character;

static CONVERTER: LazyLock<OpenCC> =
    LazyLock::new(|| OpenCC::from_config(BuiltinConfig::T2s).expect("the dictionary is built in"));

/// The text with traditional characters replaced by simplified ones.
pub fn simplified(text: &str) -> String {
    if text.contains(is_chinese_character) { CONVERTER.convert(text) } else { text.to_owned() }
}

pub struct Folded {
    pub text: String,
    /// For each byte of `text`, the bytes of the original's character.
    origins: Vec<Range<usize>>,
}

impl Folded {
    pub fn new(original: &str) -> Self {
        // Whole words convert better than single characters, but origins need one character for one.
        let mut converted: Vec<char> = simplified(original).chars().collect();
        if converted.len() != original.chars().count() {
            let convert = |character: char| simplified(&character.to_string()).chars().next().unwrap_or(character);
            converted = original.chars().map(convert).collect();
        }
        let mut folded = Self { text: String::new(), origins: Vec::new() };
        for ((start, source), character) in original.char_indices().zip(converted) {
            fold(character, &mut folded.text);
            folded.origins.resize(folded.text.len(), start..start + source.len_utf8());
        }
        folded
    }

    /// The bytes of the original that a non-empty stretch of `text` came from.
    pub fn origin(&self, stretch: Range<usize>) -> Range<usize> {
        self.origins[stretch.start].start..self.origins[stretch.end - 1].end
    }
}

fn fold(character: char, text: &mut String) {
    match character {
        '’' | '‘' | 'ʼ' | '`' | '´' => text.push('\''),
        '‐' | '‑' | '–' | '−' => text.push('-'),
        '〜' => text.push('~'),
        // Taiwan's usage, which the conversion of script leaves as it is.
        '妳' => text.push('你'),
        '著' => text.push('着'),
        '帐' => text.push('账'),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '™' => {}
        // As an ASCII comma it would pass for a thousands separator.
        '，' => text.push('，'),
        _ => {
            // Keeps 1½ from becoming 11/2.
            if matches!(character, '¼'..='¾' | '⅓' | '⅔') {
                text.push(' ');
            }
            decompose_compatible(character, |part| match part {
                '⁄' => text.push('/'),
                _ if is_combining_mark(part) => {}
                _ => text.push(part),
            });
        }
    }
}
