//! Whisper writes "twelve fifty" as 1250, so a price needs its own rivals.

use std::sync::LazyLock;

use regex::Regex;

use crate::Language;

/// A phrase with a price in it, and the ways of saying that price's digits.
pub struct Price {
    pub digits: String,
    pub run_together: String,
    pub as_pair: String,
    pub as_number: [String; 3],
}

impl Price {
    pub fn of(phrase: &str, language: Language) -> Option<Self> {
        static PRICE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:^|[$£€ ])([1-9][0-9]?)\.([0-9][1-9]|[1-9]0)\b").expect("the pattern is valid")
        });
        let (all, [whole, cents]) = PRICE.captures(phrase).filter(|_| language == Language::ENGLISH)?.extract();
        let with = |words: String| phrase.replacen(all.trim_start(), &words, 1);
        let say = |number: &str| crate::spoken(number, Language::ENGLISH);
        let (digits, rest) = (format!("{whole}{cents}"), say(cents.trim_start_matches('0')));
        let in_thousands = if whole.len() == 2 { format!("{},{}", &digits[..1], &digits[1..]) } else { digits.clone() };
        let apart: Vec<String> = digits.chars().map(|digit| say(&digit.to_string())).collect();
        Some(Self {
            run_together: with(digits.clone()),
            as_pair: with(format!("{} {}{rest}", say(whole), if cents.starts_with('0') { "oh " } else { "" })),
            as_number: [say(&in_thousands), format!("{} hundred and {rest}", say(whole)), apart.join(" ")].map(with),
            digits,
        })
    }
}
