//! Scripts, which are the same in every language that uses them.

pub fn is_chinese_character(character: char) -> bool {
    matches!(character, '〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

pub(crate) fn is_kana(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{3096}' | '\u{30A1}'..='\u{30FA}' | '\u{30FC}')
}

/// Whether it is a letter of a script with no spaces between words, so that each is a token: also Thai, Lao, Tibetan,
/// Burmese and Khmer.
pub fn is_unspaced(character: char) -> bool {
    let is_southeast_asian = matches!(character, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}');
    is_chinese_character(character) || is_kana(character) || is_southeast_asian && character.is_alphabetic()
}
