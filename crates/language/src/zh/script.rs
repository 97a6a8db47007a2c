//! Simplified script, in which all Mandarin is compared.

use crate::{Word, is_chinese_character};

/// The text with traditional characters replaced by simplified ones.
pub fn simplified(text: &str) -> String {
    if text.contains(is_chinese_character) { hanconv::t2s(text) } else { text.to_owned() }
}

/// The same, character for character. Whole words convert better than single characters, where their length holds.
fn in_step(text: &str) -> Vec<char> {
    let converted: Vec<char> = simplified(text).chars().collect();
    let alone = |character: char| simplified(&character.to_string()).chars().next().unwrap_or(character);
    if converted.len() == text.chars().count() { converted } else { text.chars().map(alone).collect() }
}

/// Also without Taiwan's usage, which the conversion of script leaves as it is.
pub(crate) fn evened(text: &str) -> String {
    let usual = |character| match character {
        '妳' => '你',
        '著' => '着',
        '帐' => '账',
        other => other,
    };
    in_step(text).into_iter().map(usual).collect()
}

/// Simplified script and full-width punctuation.
pub(crate) fn tidy(words: &mut [Word]) {
    let mut characters = in_step(&words.iter().map(|word| word.text.as_str()).collect::<String>()).into_iter();
    for word in words {
        word.text = characters.by_ref().take(word.text.chars().count()).collect();
        if word.text.starts_with(is_chinese_character) {
            word.text = word.text.replace(',', "，").replace('?', "？").replace('!', "！");
        }
    }
}
