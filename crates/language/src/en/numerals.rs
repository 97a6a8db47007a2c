//! The English words for a number.

#[rustfmt::skip]
pub(crate) const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
/// From twenty up.
pub(crate) const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
pub(crate) const SCALES: [(&str, u64); 5] = [
    ("trillion", 1_000_000_000_000),
    ("billion", 1_000_000_000),
    ("million", 1_000_000),
    ("thousand", 1_000),
    ("hundred", 100),
];
#[rustfmt::skip]
pub(crate) const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
];
const IRREGULAR_ORDINALS: [(&str, &str); 7] = [
    ("one", "first"),
    ("two", "second"),
    ("three", "third"),
    ("five", "fifth"),
    ("eight", "eighth"),
    ("nine", "ninth"),
    ("twelve", "twelfth"),
];

/// "one hundred twenty".
pub(crate) fn cardinal(value: u64) -> Vec<&'static str> {
    let (mut words, rest) = match SCALES.iter().find(|(_, scale)| value >= *scale) {
        Some(&(name, scale)) => ([cardinal(value / scale), vec![name]].concat(), value % scale),
        None if value >= 20 => (vec![TENS[value as usize / 10 - 2]], value % 10),
        None => (vec![SMALL[value as usize]], 0),
    };
    if rest > 0 {
        words.extend(cardinal(rest));
    }
    words
}

/// "third" for "three".
pub(crate) fn ordinal_word(cardinal: &str) -> String {
    match (IRREGULAR_ORDINALS.iter().find(|(word, _)| *word == cardinal), cardinal.strip_suffix('y')) {
        (Some((_, ordinal)), _) => (*ordinal).to_owned(),
        (None, Some(stem)) => format!("{stem}ieth"),
        (None, None) => format!("{cardinal}th"),
    }
}

/// "twenty first".
pub(crate) fn ordinal(value: u64) -> Vec<String> {
    let words = cardinal(value);
    let last = words.len() - 1;
    words.iter().enumerate().map(|(at, word)| if at == last { ordinal_word(word) } else { (*word).into() }).collect()
}
