//! Finds the digits and symbols in a text and tells what they are, for the profile to read aloud.

use std::ops::Range;

use regex::{Captures, Regex};

use crate::fold::Folded;
use crate::{Class, Language, PerLanguage};

/// The text with its digits and symbols written out as they are read aloud. All else is kept as it is.
pub fn spoken(text: &str, language: Language) -> String {
    let folded = Folded::new(text, language);
    let mut result = String::new();
    let mut copied = 0;
    let append = |result: &mut String, more: &str| {
        if !language.is_unspaced() && result.ends_with(char::is_alphanumeric) && more.starts_with(char::is_alphanumeric)
        {
            result.push(' ');
        }
        result.push_str(more);
    };
    for reading in readings(&folded.text, language) {
        let source = folded.origin(reading.stretch);
        append(&mut result, &text[copied..source.start.max(copied)]);
        append(&mut result, &reading.words);
        copied = source.end;
    }
    append(&mut result, &text[copied..]);
    result
}

pub(crate) struct Reading {
    /// In bytes.
    pub stretch: Range<usize>,
    pub words: String,
}

/// What digits and symbols stand for.
pub(crate) enum Form<'a> {
    Date {
        year: &'a str,
        month: usize,
        day: usize,
    },
    Time {
        hour: &'a str,
        minutes: &'a str,
        seconds: Option<&'a str>,
        has_meridiem: bool,
    },
    /// `scale` is in lower case: a word, `k` or `m`.
    Money {
        currency: Currency,
        amount: Amount<'a>,
        scale: String,
    },
    Percentage(Amount<'a>),
    Ordinal(&'a str),
    Decade(&'a str),
    Fraction(u64, u64),
    /// `symbol` is in lower case: a degree sign, or one that the lexicon names.
    Measure {
        amount: Amount<'a>,
        symbol: String,
    },
    /// An order number or a phone number, or anything else that is read digit by digit.
    Code(&'a str),
    Whole {
        digits: &'a str,
        is_counted: bool,
        may_be_year: bool,
    },
    Symbol(Symbol),
}

/// In the order of a profile's names for them.
#[derive(Clone, Copy)]
pub(crate) enum Currency {
    Dollar,
    Pound,
    Euro,
    Yuan,
}

/// In the order of a profile's words for them.
#[derive(Clone, Copy)]
pub(crate) enum Symbol {
    And,
    At,
    Plus,
    Cents,
    Equals,
    Percent,
    Number,
    To,
    Minus,
    Dot,
}

/// In digits. `fraction` is empty where there is none.
pub(crate) struct Amount<'a> {
    pub whole: &'a str,
    pub fraction: &'a str,
    pub(crate) upto: Option<&'a str>,
}

/// What surrounds a match.
pub(crate) struct Place<'a> {
    pub before: &'a str,
    pub after: &'a str,
    language: Language,
}

/// One that returns nothing leaves the text to the next.
type Reader = fn(&Captures, &Place) -> Option<String>;

fn rules([number, scale, currency]: [&str; 3]) -> Vec<(Regex, Reader)> {
    let sign = r"(?<sign>[$£€¥]|(?:usd|rmb|cny|eur|gbp) ?)";
    let rules: [(String, Reader); 14] = [
        (r"(?<year>[12][0-9]{3})[-/.](?<month>[0-9]{1,2})[-/.](?<day>[0-9]{1,2})".into(), date),
        (r"(?<month>[0-9]{1,2})[-/](?<day>[0-9]{1,2})[-/](?<year>(?:19|20)[0-9]{2})".into(), date),
        (r"([0-9]{1,2})([:.])([0-5][0-9])(?::([0-5][0-9]))?".into(), time),
        (format!(r"{sign}{number}(?:[-~][$£€¥]?(?<upto>[0-9]+))?(?<scale>{scale})?(?:{currency})?"), money),
        (format!(r"{number} ?(?<sign>[$£€¥])"), money),
        (format!(r"{number}(?:%?[-~](?<upto>[0-9]+))? ?%"), |parts, place| place.read(Form::Percentage(amount(parts)))),
        (r"([0-9]{1,15})(?:st|nd|rd|th)(?-u:\b)".into(), |parts, place| place.read(Form::Ordinal(&parts[1]))),
        (r"([0-9]{1,3}0)'?s(?-u:\b)".into(), decade),
        (r"([1-9])/([2-9]|10)".into(), fraction),
        (format!(r"{number} ?(?<unit>°[cf]?|[a-z]{{2,3}}(?-u:\b))"), measure),
        (r"[0-9]+(?:\.[0-9]+){2,}".into(), dotted),
        (number.into(), plain_number),
        (r"\.([0-9]+)".into(), bare_fraction),
        (r"[-~&@+#%=.¢]".into(), symbol),
    ];
    let compile = |pattern| Regex::new(&format!("^(?i:{pattern})")).expect("the pattern is valid");
    rules.into_iter().map(|(pattern, reader)| (compile(pattern), reader)).collect()
}

/// Every stretch of folded text that is not read letter for letter, in order.
pub(crate) fn readings(text: &str, language: Language) -> Vec<Reading> {
    static RULES: PerLanguage<Vec<(Regex, Reader)>> = PerLanguage::new();
    let rules = RULES.get(language, |profile| profile.numbers.as_ref().map_or(Vec::new(), |it| rules(it.patterns)));
    let mut found: Vec<Reading> = Vec::new();
    for (start, character) in text.char_indices() {
        let (before, rest) = text.split_at(start);
        let is_currency_code = !before.ends_with(char::is_alphabetic)
            && rest.get(..3).is_some_and(|code| ["USD", "RMB", "CNY", "EUR", "GBP"].contains(&code));
        let may_start = character.is_ascii_digit() || "$£€¥¢-~&@+#%=.".contains(character) || is_currency_code;
        if !may_start || found.last().is_some_and(|last| start < last.stretch.end) {
            continue;
        }
        found.extend(rules.iter().find_map(|(pattern, reader)| {
            let parts = pattern.captures(rest)?;
            let (matched, after) = rest.split_at(parts[0].len());
            if ends_in_digit(matched) && starts_with_digit(after) {
                return None;
            }
            let words = reader(&parts, &Place { before, after, language })?;
            Some(Reading { stretch: start..start + matched.len(), words })
        }));
    }
    found
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

pub(crate) fn ends_in_digit(text: &str) -> bool {
    text.ends_with(|character: char| character.is_ascii_digit())
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() && !crate::is_unspaced(character)
}

/// The last word or other character, in lower case, and what comes before it.
fn last_word(text: &str) -> (&str, String) {
    let length = text.chars().rev().take(20).take_while(|&character| is_letter(character)).count();
    let (rest, word) = text.split_at(text.char_indices().rev().nth(length.max(1) - 1).map_or(0, |(start, _)| start));
    (rest, word.to_lowercase())
}

/// The first word or other character, in lower case.
pub(crate) fn first_word(text: &str) -> String {
    let text = text.trim_start_matches(' ');
    let length = text.chars().take(20).take_while(|&character| is_letter(character)).count();
    text.chars().take(length.max(1)).collect::<String>().to_lowercase()
}

fn starts_with_meridiem(text: &str) -> bool {
    ["am", "pm"].contains(&first_word(text).as_str())
        || text.trim_start_matches(' ').get(..3).is_some_and(|start| ["a.m", "p.m"].contains(&&*start.to_lowercase()))
}

impl Place<'_> {
    pub(crate) fn join(&self, parts: &[&str]) -> String {
        let parts: Vec<_> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
        parts.join(self.language.separator())
    }

    pub(crate) fn digits(&self, digits: &str) -> String {
        self.join(&self.language.digit_by_digit(digits))
    }

    /// A quantity, unless it is too long to be one.
    pub(crate) fn cardinal(&self, digits: &str) -> String {
        let value = digits.replace([',', '.'], "").parse().ok().filter(|&value: &u64| value < 10u64.pow(15));
        match value.zip(self.language.profile().numbers.as_ref()) {
            Some((value, numbers)) => self.join(&(numbers.quantity)(value)),
            None => self.digits(digits),
        }
    }

    pub(crate) fn unit_name(&self, symbol: &str) -> Option<&'static str> {
        self.language.lexicon().unit_name(symbol)
    }

    fn point(&self) -> &'static str {
        self.language.profile().numbers.as_ref().map_or("", |numbers| numbers.point)
    }

    fn read(&self, form: Form) -> Option<String> {
        (self.language.profile().numbers.as_ref()?.read)(&form, self)
    }

    /// Whether the text starts with what a number counts.
    fn starts_with_unit(&self, text: &str) -> bool {
        let word = first_word(text);
        self.language.lists(Class::Unit, &word) || self.unit_name(&word).is_some() || starts_with_meridiem(text)
    }

    fn follows_identifier_cue(&self) -> bool {
        let (rest, word) = last_word(self.before.trim_end_matches([' ', ':']));
        let is_linked = self.language.lists(Class::Copula, &word);
        let word = if is_linked { last_word(rest.trim_end_matches([' ', ':'])).1 } else { word };
        word == "#" || [Class::Dial, Class::IdentifierCue].iter().any(|class| self.language.lists(*class, &word))
    }

    /// Whether a hyphen here is a minus sign.
    fn is_before_sign(&self) -> bool {
        let is_spaced = self.before.ends_with(' ') && !ends_in_digit(self.before.trim_end());
        self.before.is_empty() || is_spaced || self.language.lists(Class::BeforeSign, &last_word(self.before).1)
    }

    pub(crate) fn decimal(&self, whole: &str, fraction: &str) -> String {
        if fraction.is_empty() {
            return self.cardinal(whole);
        }
        self.join(&[&self.cardinal(whole), self.point(), &self.digits(fraction)])
    }

    /// Whether the match is one group of a longer code, as in 555-0100.
    fn is_among_groups(&self) -> bool {
        self.before.strip_suffix('-').is_some_and(ends_in_digit)
            || self.after.strip_prefix('-').is_some_and(starts_with_digit)
    }
}

/// Whether a hyphen between these means "to": "3-5 days", 9:00-17:00, but not 12-34.
fn is_range(before: &str, after: &str, place: &Place) -> bool {
    let is_numeric = |character: char| character.is_ascii_digit() || character == ':';
    let (before, after) = (before.trim_end_matches(' '), after.trim_start_matches(' '));
    let (outside, rest) = (before.trim_end_matches(is_numeric), after.trim_start_matches(is_numeric));
    let (low, high) = (&before[outside.len()..], &after[..after.len() - rest.len()]);
    let low = low.trim_start_matches(':');
    let rises = matches!((low.parse::<u32>(), high.parse::<u32>()), (Ok(low), Ok(high)) if low < high);
    let is_code = outside.ends_with(|character| character == '-' || is_letter(character));
    let are_times = low.contains(':') && high.contains(':') || starts_with_meridiem(rest);
    ends_in_digit(low) && starts_with_digit(high) && !is_code && (are_times || rises && place.starts_with_unit(rest))
}

fn named<'a>(parts: &'a Captures, name: &str) -> &'a str {
    parts.name(name).map_or("", |part| part.as_str())
}

fn amount<'a>(parts: &'a Captures) -> Amount<'a> {
    Amount {
        whole: named(parts, "whole"),
        fraction: named(parts, "fraction"),
        upto: parts.name("upto").map(|it| it.as_str()),
    }
}

fn date(parts: &Captures, place: &Place) -> Option<String> {
    let (mut month, mut day): (usize, usize) = (parts["month"].parse().ok()?, parts["day"].parse().ok()?);
    let is_day_first = month > 12 || day <= 12 && place.language.profile().numbers.as_ref()?.is_day_first;
    if is_day_first && parts[0].ends_with(&parts["year"]) {
        (month, day) = (day, month);
    }
    let is_date = (1..=12).contains(&month) && (1..=31).contains(&day);
    place.read(is_date.then_some(Form::Date { year: &parts["year"], month, day })?)
}

fn time(parts: &Captures, place: &Place) -> Option<String> {
    let has_meridiem = starts_with_meridiem(place.after);
    let is_time = parts[1].parse::<u8>().ok()? <= 24 && (&parts[2] == ":" || has_meridiem);
    let seconds = parts.get(4).map(|part| part.as_str()).filter(|&part| part != "00");
    place.read(is_time.then_some(Form::Time { hour: &parts[1], minutes: &parts[3], seconds, has_meridiem })?)
}

fn money(parts: &Captures, place: &Place) -> Option<String> {
    let currency = match parts["sign"].trim().to_lowercase().as_str() {
        _ if starts_with_digit(place.after) => return None,
        "$" | "usd" => Currency::Dollar,
        "£" | "gbp" => Currency::Pound,
        "€" | "eur" => Currency::Euro,
        _ => Currency::Yuan,
    };
    let amount = Amount { fraction: named(parts, "fraction").trim_end_matches('0'), ..amount(parts) };
    place.read(Form::Money { currency, amount, scale: named(parts, "scale").trim().to_lowercase() })
}

fn decade(parts: &Captures, place: &Place) -> Option<String> {
    place.read(Form::Decade(&parts[1])).filter(|_| !place.before.ends_with(is_letter))
}

fn fraction(parts: &Captures, place: &Place) -> Option<String> {
    let (above, below): (u64, u64) = (parts[1].parse().ok()?, parts[2].parse().ok()?);
    let is_fraction = above < below && !place.before.ends_with('/') && !place.after.starts_with('/');
    place.read(is_fraction.then_some(Form::Fraction(above, below))?)
}

fn measure(parts: &Captures, place: &Place) -> Option<String> {
    let symbol = parts["unit"].to_lowercase();
    let is_measure = symbol.starts_with('°') || !place.before.ends_with(is_letter);
    place.read(is_measure.then_some(Form::Measure { amount: amount(parts), symbol })?)
}

/// A version, an address, or a phone number such as 555.123.4567.
fn dotted(parts: &Captures, place: &Place) -> Option<String> {
    let groups: Vec<_> = parts[0].split('.').map(|group| place.digits(group)).collect();
    let is_phone = groups.len() == 3 && parts[0].split('.').all(|group| group.len() >= 3);
    let (space, point) = (place.language.separator(), place.point());
    // Where a comma is the decimal mark, points part the thousands.
    let is_number = place.language.profile().numbers.as_ref()?.has_decimal_comma
        && parts[0].split('.').skip(1).all(|group| group.len() == 3);
    (!is_number).then(|| groups.join(&if is_phone { space.into() } else { format!("{space}{point}{space}") }))
}

fn plain_number(parts: &Captures, place: &Place) -> Option<String> {
    let Amount { whole, fraction, .. } = amount(parts);
    if !fraction.is_empty() || whole.contains([',', '.']) {
        return Some(place.decimal(whole, fraction));
    }
    let is_counted =
        place.starts_with_unit(place.after) || place.language.lists(Class::Scale, &first_word(place.after));
    let opens_range = place.after.strip_prefix(['-', '~']).is_some_and(|rest| is_range(whole, rest, place));
    let may_be_year = whole.len() == 4 && (whole.starts_with("19") || whole.starts_with("20"));
    let is_spaced_group = whole.len() >= 3
        && (place.before.strip_suffix(' ').is_some_and(ends_in_digit) && !may_be_year
            || place.after.trim_start_matches(')').strip_prefix(' ').is_some_and(starts_with_digit));
    let is_code = whole.len() >= 5 && (whole.len() > 9 || !whole.ends_with("000"))
        || place.before.trim_end_matches('-').ends_with(|character: char| character.is_ascii_uppercase())
        || place.is_among_groups()
        || is_spaced_group
        || whole.len() >= 3 && (place.follows_identifier_cue() || place.before.ends_with(is_letter));
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    place.read(match is_padded || is_code && !is_counted && !opens_range {
        true => Form::Code(whole),
        false => Form::Whole { digits: whole, is_counted, may_be_year },
    })
}

fn bare_fraction(parts: &Captures, place: &Place) -> Option<String> {
    (place.before.is_empty() || place.before.ends_with(' ')).then(|| place.decimal("0", &parts[1]))
}

fn symbol(parts: &Captures, place: &Place) -> Option<String> {
    let before_digit = starts_with_digit(place.after);
    place.read(Form::Symbol(match &parts[0] {
        "&" => Symbol::And,
        "@" => Symbol::At,
        "+" => Symbol::Plus,
        "¢" => Symbol::Cents,
        "=" => Symbol::Equals,
        "%" => Symbol::Percent,
        "#" if before_digit => Symbol::Number,
        "~" if before_digit && ends_in_digit(place.before) => Symbol::To,
        "-" if is_range(place.before, place.after, place) => Symbol::To,
        "-" if before_digit && place.is_before_sign() => Symbol::Minus,
        "." if place.before.ends_with(char::is_alphanumeric) && is_address(place.after) => Symbol::Dot,
        _ => return None,
    }))
}

/// Whether a dot before this text is part of a web or mail address.
fn is_address(after: &str) -> bool {
    let is_inside = |character: &char| character.is_ascii_alphanumeric() || "._@".contains(*character);
    let rest: String = after.chars().take(64).take_while(is_inside).collect();
    let is_domain = |part| ["com", "net", "org", "edu", "gov", "io", "cn", "uk"].contains(&part);
    rest.starts_with(is_letter) && (rest.contains('@') || rest.split('.').any(is_domain))
}

impl Language {
    /// One word for each ASCII digit in `digits`.
    pub fn digit_by_digit(self, digits: &str) -> Vec<&'static str> {
        let names = self.profile().numbers.as_ref().map_or(&[][..], |numbers| &numbers.digits);
        digits.chars().filter_map(|digit| names.get(digit.to_digit(10)? as usize).copied()).collect()
    }
}
