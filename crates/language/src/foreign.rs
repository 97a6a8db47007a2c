//! Tells that a text is in a language other than those expected: by its script, and among Latin scripts by a classifier.

use whichlang::Lang;

use super::{Language, is_chinese_character};

/// A shorter text may be a name or a borrowed greeting. A Chinese character counts as a word.
const FEWEST_WORDS: usize = 4;
/// Mandarin borrows names and terms freely, so a text is Mandarin down to one character for so many other words.
const WORDS_BORROWED: usize = 3;
/// English that is mostly names looks foreign, and still has some of these. No other common language has them.
const ENGLISH: &str = "the and you your that this with for have has are it its our we can could would please thanks thank \
    sorry what which from there they not of at be been my any hello yes okay number order about if how when";
const NAMES: &str = "arabic bengali cantonese chinese dutch english french german greek hebrew hindi indonesian italian \
    japanese korean mandarin persian polish portuguese punjabi russian spanish swedish tagalog thai turkish ukrainian urdu \
    vietnamese";
/// The classifier is trusted to tell English from the rest, and not to name the rest.
const ANOTHER: &str = "another language";

/// The language's name in English, if the text is long enough to tell and is in none of `expected`.
pub fn foreign_language(text: &str, expected: &[Language]) -> Option<&'static str> {
    let characters = text.chars().filter(|&character| is_chinese_character(character)).count();
    let pieces = text.split(|character: char| {
        character.is_whitespace() || is_chinese_character(character) || "，。！？、".contains(character)
    });
    // Addresses, codes and numbers belong to no language.
    let is_word = |piece: &&str| {
        piece.contains(char::is_alphabetic)
            && !piece.contains(|character: char| character.is_ascii_digit() || "@/_#".contains(character))
    };
    let words: Vec<&str> = pieces.filter(is_word).collect();
    let is_latin = |letter: &char| matches!(letter, 'A'..='\u{2FF}' | '\u{1E00}'..='\u{1EFF}' | 'Ａ'..='ｚ');
    let letters = words.iter().flat_map(|word| word.chars()).filter(|character| character.is_alphabetic());
    let (latin, other): (Vec<char>, Vec<char>) = letters.partition(is_latin);
    if other.len() > FEWEST_WORDS.max(characters / 2).max(latin.len()) {
        return Some(ANOTHER);
    }
    if expected.contains(&Language::Mandarin) && characters * WORDS_BORROWED >= words.len() {
        return None;
    }
    if characters >= FEWEST_WORDS && characters > 2 * words.len() {
        return Some("Mandarin");
    }
    if words.len() < FEWEST_WORDS {
        return None;
    }
    let english = english_share(&words);
    // A list of names and places is no language.
    let is_prose = words.iter().filter(|word| word.starts_with(char::is_lowercase)).count() >= FEWEST_WORDS - 1;
    if english <= 0.1 && is_prose && whichlang::detect_language(&words.join(" ")) != Lang::Eng {
        return Some(ANOTHER);
    }
    (!expected.contains(&Language::English) && (english > 0.0 || is_prose)).then_some("English")
}

fn english_share(words: &[&str]) -> f64 {
    let is_english = |word: &&&str| {
        let stem = word.split(|character: char| !character.is_alphabetic()).find(|part| !part.is_empty()).unwrap_or("");
        ENGLISH.split(' ').any(|common| common.eq_ignore_ascii_case(stem))
    };
    words.iter().filter(|word| is_english(word) || **word == "I").count() as f64 / words.len() as f64
}

/// Whether a word in lower case is the English name of a widely spoken language.
pub fn is_language_name(word: &str) -> bool {
    NAMES.split(' ').any(|name| name == word)
}

#[cfg(test)]
mod tests {
    use super::Language::{English, Mandarin};
    use super::*;

    #[test]
    fn any_other_language_is_foreign() {
        for (text, expected) in [
            ("非常抱歉，请告诉我您的订单号。", English),
            ("您的iPhone已经发货了。", English),
            ("Lo siento, su pedido llegará el viernes.", English),
            ("Votre commande arrivera vendredi matin.", English),
            ("Ihre Bestellung kommt am Freitag an, es tut uns leid.", English),
            ("Ваш заказ прибудет в пятницу.", English),
            ("ご注文は金曜日に届きます。", Mandarin),
            ("주문하신 상품은 금요일에 도착합니다.", Mandarin),
            ("Your order will arrive on Friday.", Mandarin),
            ("Lo siento, su pedido llegará el viernes.", Mandarin),
        ] {
            assert!(foreign_language(text, &[expected]).is_some(), "{text}");
        }
    }

    #[test]
    fn names_codes_and_short_replies_are_not() {
        for (text, expected) in [
            ("OK.", Mandarin),
            ("好的", English),
            ("Gracias!", English),
            ("Apple iPhone X Pro Max 银色，对吗？", Mandarin),
            ("AB1234 CD5678 EF9012 GH3456", Mandarin),
            ("Samsung Galaxy Ultra Plus", Mandarin),
            ("Your parcel is in 北京市朝阳区 and arrives on Friday.", English),
            ("La Margherita, Pizzeria Da Vinci, El Toro, Casa Mia.", English),
            ("I recommend la tasca, a moderate tapas restaurant.", English),
            ("Delivery expected Friday morning.", English),
        ] {
            assert_eq!(foreign_language(text, &[expected]), None, "{text}");
        }
    }
}
