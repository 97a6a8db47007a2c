//! Tells that a text is in a language other than those expected: by its script, and among Latin scripts by a classifier.

use std::sync::LazyLock;

use regex::Regex;
use whichlang::Lang;

use crate::script::is_kana;
use crate::{Language, is_chinese_character, normalize};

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
    if expected.iter().any(|language| !Language::BUNDLED.contains(language)) {
        // The classifier cannot vouch for the rest, so only the two bundled languages are told from them.
        let is_english =
            words.len() >= FEWEST_WORDS && english_share(&words) > 0.3 && whichlang::detect_language(text) == Lang::Eng;
        let is_mandarin =
            characters >= FEWEST_WORDS.max(2 * words.len()) && !expected.iter().any(|it| it.is_unspaced());
        return [(is_english && !expected.contains(&Language::ENGLISH), "English"), (is_mandarin, "Mandarin")]
            .into_iter()
            .find_map(|(is_so, name)| is_so.then_some(name));
    }
    if other.len() > FEWEST_WORDS.max(characters / 2).max(latin.len()) {
        return Some(ANOTHER);
    }
    if expected.contains(&Language::MANDARIN) && characters * WORDS_BORROWED >= words.len() {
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
    (!expected.contains(&Language::ENGLISH) && (english > 0.0 || is_prose)).then_some("English")
}

fn english_share(words: &[&str]) -> f64 {
    let is_english = |word: &&&str| {
        let stem = word.split(|character: char| !character.is_alphabetic()).find(|part| !part.is_empty()).unwrap_or("");
        ENGLISH.split(' ').any(|common| common.eq_ignore_ascii_case(stem))
    };
    words.iter().filter(|word| is_english(word) || **word == "I").count() as f64 / words.len() as f64
}

impl Language {
    /// For a case, a log or a command line that names no language. It is called once there, and passed down.
    pub fn detect(text: &str) -> Self {
        // A few words of plain ASCII may be English that is mostly names: "play despacito by luis fonsi".
        let is_telling = text.contains(|it: char| it.is_alphabetic() && !it.is_ascii())
            || text.split_whitespace().count() >= 2 * FEWEST_WORDS;
        match Self::ENGLISH.for_text(text) {
            _ if text.contains(is_kana) => Self::UNKNOWN,
            Self::ENGLISH if is_telling && foreign_language(text, &[Self::ENGLISH]).is_some() => Self::UNKNOWN,
            language => language,
        }
    }
}

/// Whether a caller who speaks `own` asks for another language or for a translation, or speaks a third one.
pub fn asks_for_language(line: &str, own: Language) -> bool {
    static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = "(?i)translate|how do (you|i) say|español|français|deutsch|inglés|anglais|翻译|[英中日韩德俄汉粤][语文]|法语|西班牙语";
        Regex::new(pattern).expect("the pattern is valid")
    });
    // Not "a French press" or "Chinese food".
    let is_asked_for = |words: &[String]| match [&*words[0], &*words[1]] {
        ["in" | "into" | "to" | "speak" | "speaks" | "use" | "prefer", name] | [name, "please"] => {
            NAMES.split(' ').any(|known| known == name) && (name != "english" || own != Language::ENGLISH)
        }
        _ => false,
    };
    REQUEST.is_match(line)
        || normalize(line, Language::ENGLISH).windows(2).any(is_asked_for)
        || Language::BUNDLED.contains(&own) && foreign_language(line, &Language::BUNDLED).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_other_language_is_foreign() {
        for (text, expected) in [
            ("非常抱歉，请告诉我您的订单号。", Language::ENGLISH),
            ("您的iPhone已经发货了。", Language::ENGLISH),
            ("Lo siento, su pedido llegará el viernes.", Language::ENGLISH),
            ("Votre commande arrivera vendredi matin.", Language::ENGLISH),
            ("Ihre Bestellung kommt am Freitag an, es tut uns leid.", Language::ENGLISH),
            ("Ваш заказ прибудет в пятницу.", Language::ENGLISH),
            ("ご注文は金曜日に届きます。", Language::MANDARIN),
            ("주문하신 상품은 금요일에 도착합니다.", Language::MANDARIN),
            ("Your order will arrive on Friday.", Language::MANDARIN),
            ("Lo siento, su pedido llegará el viernes.", Language::MANDARIN),
        ] {
            assert!(foreign_language(text, &[expected]).is_some(), "{text}");
        }
    }

    #[test]
    fn names_codes_and_short_replies_are_not() {
        for (text, expected) in [
            ("OK.", Language::MANDARIN),
            ("好的", Language::ENGLISH),
            ("Gracias!", Language::ENGLISH),
            ("Apple iPhone X Pro Max 银色，对吗？", Language::MANDARIN),
            ("AB1234 CD5678 EF9012 GH3456", Language::MANDARIN),
            ("Samsung Galaxy Ultra Plus", Language::MANDARIN),
            ("Your parcel is in 北京市朝阳区 and arrives on Friday.", Language::ENGLISH),
            ("La Margherita, Pizzeria Da Vinci, El Toro, Casa Mia.", Language::ENGLISH),
            ("I recommend la tasca, a moderate tapas restaurant.", Language::ENGLISH),
            ("Delivery expected Friday morning.", Language::ENGLISH),
        ] {
            assert_eq!(foreign_language(text, &[expected]), None, "{text}");
        }
    }
}
