//! Reads digits and symbols aloud: numbers, money, percentages, times, dates and identifiers.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Language::{self, English, Mandarin};
use super::fold::Folded;
use super::lexicon::{self, Class};
use super::numerals::{self, MONTHS};

/// The text with its digits and symbols written out as they are read aloud. All else is kept as it is.
pub fn spoken(text: &str, language: Language) -> String {
    let folded = Folded::new(text);
    let mut result = String::new();
    let mut copied = 0;
    let append = |result: &mut String, more: &str| {
        if language == English && result.ends_with(char::is_alphanumeric) && more.starts_with(char::is_alphanumeric) {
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

pub struct Reading {
    /// In bytes.
    pub stretch: Range<usize>,
    pub words: String,
}

/// What surrounds a match.
struct Place<'a> {
    before: &'a str,
    after: &'a str,
    language: Language,
}

type Reader = fn(&Captures, &Place) -> Option<String>;

/// Tried in order; a reader that returns nothing leaves the text to the next.
static RULES: LazyLock<Vec<(Regex, Reader)>> = LazyLock::new(|| {
    let number = r"(?<whole>[0-9]{1,3}(?:,[0-9]{3})+(?-u:\b)|[0-9]+)(?:\.(?<fraction>[0-9]+))?";
    let scale = r"(?<scale> ?(?:thousand|million|billion|trillion)(?-u:\b)|[km](?-u:\b)|[百千万亿]+)?";
    let rules: [(String, Reader); 14] = [
        (r"(?<year>[12][0-9]{3})[-/.](?<month>[0-9]{1,2})[-/.](?<day>[0-9]{1,2})".into(), date),
        (r"(?<month>[0-9]{1,2})[-/](?<day>[0-9]{1,2})[-/](?<year>(?:19|20)[0-9]{2})".into(), date),
        (r"([0-9]{1,2})([:.])([0-5][0-9])(?::([0-5][0-9]))?".into(), time),
        (
            format!(
                r"(?<sign>[$£€¥]|(?:usd|rmb|cny|eur|gbp) ?){number}(?:[-~][$£€¥]?(?<upto>[0-9]+))?{scale}(?:元|块钱?|美元| dollars)?"
            ),
            money,
        ),
        (format!(r"{number} ?(?<sign>[$£€¥])"), money),
        (format!(r"{number}(?:%?[-~](?<upto>[0-9]+))? ?%"), percentage),
        (r"([0-9]{1,15})(?:st|nd|rd|th)(?-u:\b)".into(), ordinal),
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
});

/// Every stretch of folded text that is not read letter for letter, in order.
pub fn readings(text: &str, language: Language) -> Vec<Reading> {
    let mut found: Vec<Reading> = Vec::new();
    for (start, character) in text.char_indices() {
        let (before, rest) = text.split_at(start);
        let is_currency_code = !before.ends_with(char::is_alphabetic)
            && rest.get(..3).is_some_and(|code| ["USD", "RMB", "CNY", "EUR", "GBP"].contains(&code));
        let may_start = character.is_ascii_digit() || "$£€¥¢-~&@+#%=.".contains(character) || is_currency_code;
        if !may_start || found.last().is_some_and(|last| start < last.stretch.end) {
            continue;
        }
        found.extend(RULES.iter().find_map(|(pattern, reader)| {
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

fn ends_in_digit(text: &str) -> bool {
    text.ends_with(|character: char| character.is_ascii_digit())
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic()
}

/// The first English word or other character, in lower case.
fn first_word(text: &str) -> String {
    let text = text.trim_start_matches(' ');
    let length = text.chars().take(20).take_while(|&character| is_letter(character)).count();
    text.chars().take(length.max(1)).collect::<String>().to_lowercase()
}

/// Whether the text starts with what a number counts.
fn starts_with_unit(text: &str) -> bool {
    let word = first_word(text);
    Class::Unit.holds(&word) || lexicon::unit_names(&word).is_some() || starts_with_meridiem(text)
}

fn starts_with_meridiem(text: &str) -> bool {
    ["am", "pm"].contains(&first_word(text).as_str())
        || text.trim_start_matches(' ').get(..3).is_some_and(|start| ["a.m", "p.m"].contains(&&*start.to_lowercase()))
}

impl Place<'_> {
    fn choose<'a>(&self, english: &'a str, mandarin: &'a str) -> &'a str {
        if self.language == English { english } else { mandarin }
    }

    fn join(&self, parts: &[&str]) -> String {
        let parts: Vec<_> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
        parts.join(numerals::separator(self.language))
    }

    fn digits(&self, digits: &str) -> String {
        self.join(&numerals::digit_by_digit(digits, self.language))
    }

    /// A quantity, unless it is too long to be one.
    fn cardinal(&self, digits: &str) -> String {
        let Some(value) = digits.replace(',', "").parse().ok().filter(|&value: &u64| value < 10u64.pow(15)) else {
            return self.digits(digits);
        };
        let mut words = numerals::cardinal(value, self.language);
        if let ["二", "百" | "千" | "万" | "亿", ..] = words[..] {
            words[0] = "两";
        }
        self.join(&words)
    }

    /// As `cardinal`, before the thing counted: 两天, not 二天.
    fn count(&self, digits: &str) -> String {
        if self.language == Mandarin && digits.trim_start_matches('0') == "2" {
            "两".into()
        } else {
            self.cardinal(digits)
        }
    }

    fn decimal(&self, whole: &str, fraction: &str) -> String {
        if fraction.is_empty() {
            return self.cardinal(whole);
        }
        self.join(&[&self.cardinal(whole), numerals::point(self.language), &self.digits(fraction)])
    }

    fn year(&self, digits: &str) -> String {
        match (self.language, digits.split_at(2)) {
            (Mandarin, _) => self.digits(digits),
            (English, (century, rest)) if century.ends_with('0') && rest.starts_with('0') => self.cardinal(digits),
            (English, (century, "00")) => format!("{} hundred", self.cardinal(century)),
            (English, (century, rest)) => format!("{} {}", self.cardinal(century), self.two_digits(rest)),
        }
    }

    /// Minutes, or the end of a year: "oh five", "fifteen".
    fn two_digits(&self, digits: &str) -> String {
        self.join(&[if digits.starts_with('0') { self.choose("oh", "零") } else { "" }, &self.cardinal(digits)])
    }

    /// Whether the match is one group of a longer code, as in 555-0100.
    fn is_among_groups(&self) -> bool {
        self.before.strip_suffix('-').is_some_and(ends_in_digit)
            || self.after.strip_prefix('-').is_some_and(starts_with_digit)
    }

    fn follows_identifier_cue(&self) -> bool {
        let before = self.before.trim_end_matches([' ', ':', '是', '为']);
        let before = before.strip_suffix(" is").or(before.strip_suffix(" in")).unwrap_or(before);
        let length = before.chars().rev().take(20).take_while(|&character| is_letter(character)).count();
        let start = before.char_indices().rev().nth(length.max(1) - 1).map_or(0, |(start, _)| start);
        before.ends_with(['#', '拨', '打']) || Class::IdentifierCue.holds(&before[start..].to_lowercase())
    }
}

/// Whether a hyphen between these means "to": "3-5 days", 9:00-17:00, but not 12-34.
fn is_range(before: &str, after: &str) -> bool {
    let is_numeric = |character: char| character.is_ascii_digit() || character == ':';
    let (before, after) = (before.trim_end_matches(' '), after.trim_start_matches(' '));
    let (outside, rest) = (before.trim_end_matches(is_numeric), after.trim_start_matches(is_numeric));
    let (low, high) = (&before[outside.len()..], &after[..after.len() - rest.len()]);
    let low = low.trim_start_matches(':');
    let rises = matches!((low.parse::<u32>(), high.parse::<u32>()), (Ok(low), Ok(high)) if low < high);
    let is_code = outside.ends_with(|character| character == '-' || is_letter(character));
    let are_times = low.contains(':') && high.contains(':') || starts_with_meridiem(rest);
    ends_in_digit(low) && starts_with_digit(high) && !is_code && (are_times || rises && starts_with_unit(rest))
}

fn named<'a>(parts: &'a Captures, name: &str) -> &'a str {
    parts.name(name).map_or("", |part| part.as_str())
}

fn date(parts: &Captures, place: &Place) -> Option<String> {
    let (mut month, mut day): (usize, usize) = (parts["month"].parse().ok()?, parts["day"].parse().ok()?);
    if month > 12 && parts[0].ends_with(&parts["year"]) {
        (month, day) = (day, month);
    }
    if !(1..=12).contains(&month) || !(1..=31).contains(&day) {
        return None;
    }
    let year = place.year(&parts["year"]);
    Some(match place.language {
        English => {
            let (initial, rest) = MONTHS[month - 1].split_at(1);
            format!("{}{rest} {}, {year}", initial.to_uppercase(), numerals::ordinal(day as u64).join(" "))
        }
        Mandarin => format!("{year}年{}月{}日", place.cardinal(&month.to_string()), place.cardinal(&day.to_string())),
    })
}

fn time(parts: &Captures, place: &Place) -> Option<String> {
    let has_meridiem = starts_with_meridiem(place.after);
    if parts[1].parse::<u8>().ok()? > 24 || &parts[2] == "." && !has_meridiem {
        return None;
    }
    let (hour, seconds) = (place.count(&parts[1]), parts.get(4).map(|part| part.as_str()).filter(|&part| part != "00"));
    let minutes = place.two_digits(&parts[3]);
    Some(match (place.language, &parts[3], seconds) {
        (English, _, Some(seconds)) => format!("{hour} {minutes} and {} seconds", place.cardinal(seconds)),
        (English, "00", _) if has_meridiem || first_word(place.after) == "o" => hour,
        (English, "00", _) => format!("{hour} o'clock"),
        (English, ..) => format!("{hour} {minutes}"),
        (Mandarin, _, Some(seconds)) => format!("{hour}点{minutes}分{}秒", place.cardinal(seconds)),
        (Mandarin, "00", _) => format!("{hour}{}", if place.after.starts_with('点') { "" } else { "点" }),
        (Mandarin, ..) => format!("{hour}点{minutes}{}", if place.after.starts_with('分') { "" } else { "分" }),
    })
}

fn plural(singular: &str, amount: &str) -> String {
    match singular {
        _ if amount == "one" => singular.into(),
        "yuan" | "fen" => singular.into(),
        "penny" => "pence".into(),
        _ => format!("{singular}s"),
    }
}

fn money(parts: &Captures, place: &Place) -> Option<String> {
    let (major, minor, chinese) = match parts["sign"].trim().to_lowercase().as_str() {
        "$" | "usd" => ("dollar", "cent", "美元"),
        "£" | "gbp" => ("pound", "penny", "英镑"),
        "€" | "eur" => ("euro", "cent", "欧元"),
        _ => ("yuan", "fen", "元"),
    };
    if starts_with_digit(place.after) {
        return None;
    }
    let (whole, fraction) = (&parts["whole"], named(parts, "fraction").trim_end_matches('0'));
    let scale = named(parts, "scale").trim().to_lowercase();
    let scale = match scale.as_str() {
        "k" => place.choose("thousand", "千"),
        "m" => place.choose("million", "百万"),
        word => word,
    };
    let mut amount = if fraction.is_empty() { place.count(whole) } else { place.decimal(whole, fraction) };
    if let Some(upto) = parts.name("upto") {
        amount = place.join(&[&amount, place.choose("to", "到"), &place.cardinal(upto.as_str())]);
    } else if place.language == English && scale.is_empty() && matches!(fraction.len(), 1 | 2) {
        let (whole, cents) = (place.cardinal(whole), place.cardinal(&format!("{fraction:0<2}")));
        let cents = format!("{cents} {}", plural(minor, &cents));
        return Some(if whole == "zero" { cents } else { format!("{whole} {} and {cents}", plural(major, &whole)) });
    }
    let amount = place.join(&[&amount, scale]);
    Some(place.join(&[&amount, place.choose(&plural(major, &amount), chinese)]))
}

fn percentage(parts: &Captures, place: &Place) -> Option<String> {
    let mut amount = place.decimal(&parts["whole"], named(parts, "fraction"));
    if let Some(upto) = parts.name("upto") {
        amount = place.join(&[&amount, place.choose("to", "到百分之"), &place.cardinal(upto.as_str())]);
    }
    Some(place.join(&[place.choose("", "百分之"), &amount, place.choose("percent", "")]))
}

fn ordinal(parts: &Captures, place: &Place) -> Option<String> {
    Some(match place.language {
        English => numerals::ordinal(parts[1].parse().ok()?).join(" "),
        Mandarin => format!("第{}", place.cardinal(&parts[1])),
    })
}

fn decade(parts: &Captures, place: &Place) -> Option<String> {
    let words = if parts[1].len() == 4 { place.year(&parts[1]) } else { place.cardinal(&parts[1]) };
    let stem = words.strip_suffix('y').filter(|_| !place.before.ends_with(is_letter))?;
    Some(format!("{stem}ies"))
}

fn fraction(parts: &Captures, place: &Place) -> Option<String> {
    let (above, below): (u64, u64) = (parts[1].parse().ok()?, parts[2].parse().ok()?);
    if above >= below || place.before.ends_with('/') || place.after.starts_with('/') {
        return None;
    }
    let count = place.cardinal(&parts[1]);
    let part = match (place.language, below) {
        (Mandarin, _) => return Some(format!("{}分之{count}", place.cardinal(&parts[2]))),
        (English, 2) => "half",
        (English, 3) => "third",
        (English, 4) => "quarter",
        // More often a date or a rating.
        (English, _) => return None,
    };
    let is_mixed = place.before.strip_suffix(' ').is_some_and(ends_in_digit);
    let lead = if is_mixed { format!("and {}", if above == 1 { "a" } else { &count }) } else { count.clone() };
    Some(format!("{lead} {}", plural(part, &count)))
}

fn measure(parts: &Captures, place: &Place) -> Option<String> {
    let symbol = parts["unit"].to_lowercase();
    let ((english, chinese), scale) = match symbol.as_str() {
        "°" => (("degree", "度"), ""),
        "°c" => (("degree", "摄氏度"), "Celsius"),
        "°f" => (("degree", "华氏度"), "Fahrenheit"),
        _ if place.before.ends_with(is_letter) => return None,
        _ => (lexicon::unit_names(&symbol)?, ""),
    };
    let (whole, fraction) = (&parts["whole"], named(parts, "fraction"));
    let amount = if fraction.is_empty() { place.count(whole) } else { place.decimal(whole, fraction) };
    Some(place.join(&[&amount, place.choose(&plural(english, &amount), chinese), place.choose(scale, "")]))
}

/// A version, an address, or a phone number such as 555.123.4567.
fn dotted(parts: &Captures, place: &Place) -> Option<String> {
    let groups: Vec<_> = parts[0].split('.').map(|group| place.digits(group)).collect();
    let is_phone = groups.len() == 3 && parts[0].split('.').all(|group| group.len() >= 3);
    Some(groups.join(if is_phone { place.choose(" ", "") } else { place.choose(" point ", "点") }))
}

fn plain_number(parts: &Captures, place: &Place) -> Option<String> {
    let (whole, fraction) = (&parts["whole"], named(parts, "fraction"));
    if !fraction.is_empty() || whole.contains(',') {
        return Some(place.decimal(whole, fraction));
    }
    let next = first_word(place.after);
    let is_counted = starts_with_unit(place.after) || ["百", "千", "万", "亿", "多"].contains(&next.as_str());
    let opens_range = place.after.strip_prefix(['-', '~']).is_some_and(|rest| is_range(whole, rest));
    let is_year = whole.len() == 4 && (whole.starts_with("19") || whole.starts_with("20"));
    let is_spaced_group = whole.len() >= 3
        && (place.before.strip_suffix(' ').is_some_and(ends_in_digit) && !is_year
            || place.after.trim_start_matches(')').strip_prefix(' ').is_some_and(starts_with_digit));
    let is_code = whole.len() >= 5 && (whole.len() > 9 || !whole.ends_with("000"))
        || place.before.trim_end_matches('-').ends_with(|character: char| character.is_ascii_uppercase())
        || place.is_among_groups()
        || is_spaced_group
        || whole.len() >= 3 && (place.follows_identifier_cue() || place.before.ends_with(is_letter));
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    Some(if is_padded && whole.len() == 2 && ["月", "日", "号", "点"].contains(&next.as_str()) {
        place.cardinal(whole)
    } else if is_padded || is_code && !is_counted && !opens_range {
        // 幺 cannot be taken for 七 on a phone line.
        place.digits(whole).replace('一', if whole.len() >= 3 { "幺" } else { "一" })
    } else if is_year && (next == "年" || place.language == English && !is_counted) {
        place.year(whole)
    } else if is_counted && !place.before.ends_with(['第', '周', '期']) && !["月", "日"].contains(&next.as_str()) {
        place.count(whole)
    } else {
        place.cardinal(whole)
    })
}

fn bare_fraction(parts: &Captures, place: &Place) -> Option<String> {
    (place.before.is_empty() || place.before.ends_with(' ')).then(|| place.decimal("0", &parts[1]))
}

fn symbol(parts: &Captures, place: &Place) -> Option<String> {
    let before_digit = starts_with_digit(place.after);
    let (english, mandarin) = match &parts[0] {
        "&" => ("and", "和"),
        "@" => ("at", "at"),
        "+" => ("plus", "加"),
        "¢" => ("cents", "美分"),
        "=" => ("equals", "等于"),
        "%" => ("percent", "百分号"),
        "#" if before_digit && place.language == English => ("number", ""),
        "~" if before_digit && ends_in_digit(place.before) => ("to", "到"),
        "-" if is_range(place.before, place.after) => ("to", "到"),
        "-" if before_digit && is_sign(place.before) => ("minus", "负"),
        "." if place.before.ends_with(char::is_alphanumeric) && is_address(place.after) => ("dot", "点"),
        _ => return None,
    };
    Some(place.choose(english, mandarin).into())
}

fn is_sign(before: &str) -> bool {
    let is_spaced = before.ends_with(' ') && !ends_in_digit(before.trim_end());
    before.is_empty() || is_spaced || before.ends_with(['是', '为', '到', '温', '额'])
}

/// Whether a dot before this text is part of a web or mail address.
fn is_address(after: &str) -> bool {
    let is_inside = |character: &char| character.is_ascii_alphanumeric() || "._@".contains(*character);
    let rest: String = after.chars().take(64).take_while(is_inside).collect();
    let is_domain = |part| ["com", "net", "org", "edu", "gov", "io", "cn", "uk"].contains(&part);
    rest.starts_with(is_letter) && (rest.contains('@') || rest.split('.').any(is_domain))
}
