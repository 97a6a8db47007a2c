//! Phone, order and identity numbers, written or spoken. Sums, dates and times stay.

use std::sync::LazyLock;

use regex::Regex;

use super::{Finding, Kind, matches, pattern};
use crate::{Language, Role, Token};

const DIGITS: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "零", "一", "二", "三", "四", "五",
    "六", "七", "八", "九",
];
const PHONE_DIGITS: std::ops::RangeInclusive<usize> = 7..=13;

static CODES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"(?-u:\b)[A-Za-z0-9]*[A-Za-z][A-Za-z0-9]*-?[0-9]{3,}(?:-?[A-Z0-9]+)*", r"[0-9]{5,}[A-Z][A-Z0-9]*"].map(pattern)
});
static PHONE_CUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)<phone-cue>[^.!?。！？]{0,25}$"));
static ORDER_CUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)<order-cue>[^.!?,。！？，]{0,20}$"));
static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:in|since|from|until|of) $"));
static PRICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^(?:[$£€¥]|usd|rmb|cny|eur|gbp)"));

pub(crate) fn find(text: &str, language: Language) -> Vec<Finding> {
    let tokens = crate::searchable(text, language);
    let is_in_code = |token: &Token| is_digit(token) || token.role == Some(Role::Identifier);
    let mut findings = matches(&*CODES, text, Kind::Number);
    findings.retain(|code| !PRICE.is_match(&text[code.bytes.clone()]));
    let mut start = 0;
    for run in tokens.chunk_by(|first, second| is_in_code(first) == is_in_code(second)) {
        let (before, after) = (tokens[..start].last(), tokens.get(start + run.len()));
        start += run.len();
        // What is left of a sum or a date at either end: "5826, two days ago".
        let is_amount = |token: &&Token| token.role == Some(Role::Amount);
        let last = &run[run.len() - 1];
        let is_spelled_out = run.iter().filter(|token| token.source != last.source).count() >= 3;
        let is_long = run.len() >= *PHONE_DIGITS.start() && !text[last.source.clone()].contains(',');
        let counted = after.filter(is_amount).map(|unit| (unit, last));
        let counted = counted.filter(|(unit, _)| unit.source == last.source || is_spelled_out || !is_long);
        let is_left_out = |token: &&Token| {
            counted.is_some_and(|(_, amount)| token.source == amount.source)
                || before.is_some_and(|before| token.source == before.source)
        };
        let code: Vec<&Token> = run.iter().filter(|token| !is_left_out(token)).collect();
        let digits = code.iter().filter(|token| is_digit(token)).count();
        let Some((first, last)) = code.first().zip(code.last()) else { continue };
        let (bytes, lead) = (first.source.start..last.source.end, &text[..first.source.start]);
        let is_identifier = code.iter().any(|token| token.role == Some(Role::Identifier)) || ORDER_CUE.is_match(lead);
        let is_year = digits == 4 && (YEAR.is_match(lead) || before.filter(is_amount).is_some()) && is_recent(&code);
        let is_private = if is_identifier { digits >= 3 || digits > 0 && code.len() >= 4 } else { digits >= 4 };
        if is_private && (ORDER_CUE.is_match(lead) || !is_year) {
            let is_phone = PHONE_DIGITS.contains(&digits) && (PHONE_CUE.is_match(lead) || !ORDER_CUE.is_match(lead));
            let kind = if is_phone && digits == code.len() { Kind::Phone } else { Kind::Number };
            let sign = lead.chars().rev().take_while(|sign| "+(#".contains(*sign)).count();
            findings.push(Finding { kind, bytes: bytes.start - sign..bytes.end });
        }
    }
    findings
}

fn is_digit(token: &Token) -> bool {
    DIGITS.contains(&token.text.as_str())
}

fn is_recent(year: &[&Token]) -> bool {
    matches!([year[0].text.as_str(), year[1].text.as_str()], ["one", "nine"] | ["two", "zero"])
}
