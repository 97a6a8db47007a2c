//! The words for a number, in each language.

use super::Language;

pub const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
/// From twenty up.
pub const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
pub const SCALES: [(&str, u64); 5] = [
    ("trillion", 1_000_000_000_000),
    ("billion", 1_000_000_000),
    ("million", 1_000_000),
    ("thousand", 1_000),
    ("hundred", 100),
];
pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
pub const CHINESE_DIGITS: [&str; 10] = ["零", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
pub const CHINESE_SCALES: [(&str, u64); 5] =
    [("亿", 100_000_000), ("万", 10_000), ("千", 1_000), ("百", 100), ("十", 10)];
const IRREGULAR_ORDINALS: [(&str, &str); 7] = [
    ("one", "first"),
    ("two", "second"),
    ("three", "third"),
    ("five", "fifth"),
    ("eight", "eighth"),
    ("nine", "ninth"),
    ("twelve", "twelfth"),
];

/// "one hundred twenty", 一百二十.
pub fn cardinal(value: u64, language: Language) -> Vec<&'static str> {
    match language {
        Language::English => english(value),
        Language::Mandarin => {
            let words = mandarin(value);
            if words.starts_with(&["一", "十"]) { words[1..].to_vec() } else { words }
        }
    }
}

fn english(value: u64) -> Vec<&'static str> {
    let (mut words, rest) = match SCALES.iter().find(|(_, scale)| value >= *scale) {
        Some(&(name, scale)) => ([english(value / scale), vec![name]].concat(), value % scale),
        None if value >= 20 => (vec![TENS[value as usize / 10 - 2]], value % 10),
        None => (vec![SMALL[value as usize]], 0),
    };
    if rest > 0 {
        words.extend(english(rest));
    }
    words
}

fn mandarin(value: u64) -> Vec<&'static str> {
    let Some(&(name, scale)) = CHINESE_SCALES.iter().find(|(_, scale)| value >= *scale) else {
        return vec![CHINESE_DIGITS[value as usize]];
    };
    let mut words = mandarin(value / scale);
    words.push(name);
    let rest = value % scale;
    if rest > 0 {
        words.extend((rest < scale / 10).then_some("零"));
        words.extend(mandarin(rest));
    }
    words
}

/// One word for each ASCII digit in `digits`.
pub fn digit_by_digit(digits: &str, language: Language) -> Vec<&'static str> {
    let names = if language == Language::English { &SMALL[..10] } else { &CHINESE_DIGITS };
    digits.chars().filter_map(|digit| digit.to_digit(10)).map(|digit| names[digit as usize]).collect()
}

/// "third" for "three".
pub fn ordinal_word(cardinal: &str) -> String {
    match (IRREGULAR_ORDINALS.iter().find(|(word, _)| *word == cardinal), cardinal.strip_suffix('y')) {
        (Some((_, ordinal)), _) => (*ordinal).to_owned(),
        (None, Some(stem)) => format!("{stem}ieth"),
        (None, None) => format!("{cardinal}th"),
    }
}

/// "twenty first".
pub fn ordinal(value: u64) -> Vec<String> {
    let words = english(value);
    let last = words.len() - 1;
    words.iter().enumerate().map(|(at, word)| if at == last { ordinal_word(word) } else { (*word).into() }).collect()
}

pub fn point(language: Language) -> &'static str {
    match language {
        Language::English => "point",
        Language::Mandarin => "点",
    }
}

/// What stands between words when they are written out.
pub fn separator(language: Language) -> &'static str {
    match language {
        Language::English => " ",
        Language::Mandarin => "",
    }
}
