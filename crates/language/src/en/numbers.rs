//! Finds the numbers in English words, and gives money, times and dates one form each.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::numerals::{self, MONTHS, SCALES, SMALL, TENS};
use crate::term::{Gap, Number, Rewritten, Term, rewrite, word_at};
use crate::{Class, Language, token};

pub(crate) fn interpret(terms: Vec<Term>) -> Vec<Term> {
    [compound, repeated_digit, letter_zero, number, money, time, date].into_iter().fold(terms, rewrite)
}

/// The value of a number word, and whether it is an ordinal.
fn numeral(word: &str) -> Option<(u64, bool)> {
    static VALUES: LazyLock<HashMap<String, (u64, bool)>> = LazyLock::new(|| {
        let words = SMALL.into_iter().zip(0..).chain(TENS.into_iter().zip((20..).step_by(10))).chain(SCALES);
        let both =
            |(word, value): (&str, u64)| [(word.into(), (value, false)), (numerals::ordinal_word(word), (value, true))];
        words.flat_map(both).collect()
    });
    VALUES.get(word).copied()
}

fn cardinal(word: &str) -> Option<u64> {
    numeral(word).and_then(|(value, is_ordinal)| (!is_ordinal).then_some(value))
}

fn digit(word: &str) -> Option<u64> {
    cardinal(word).filter(|&value| value < 10)
}

fn is_oh(word: &str) -> bool {
    matches!(word, "oh" | "o")
}

fn last_word(done: &[Term]) -> &str {
    done.last().map_or("", |term| &term.word)
}

/// Words that are written in several pieces, or shortened only next to a number.
fn compound(done: &[Term], rest: &[Term]) -> Rewritten {
    let (follows_number, precedes_number) = (numeral(last_word(done)).is_some(), numeral(word_at(rest, 1)).is_some());
    // In Mandarin text, digits have been read as Chinese numerals.
    let follows_time = follows_number || done.last().is_some_and(|last| last.is_written || last.word == "oclock");
    let is_in_code = |word: &str| word.len() == 1 || cardinal(word).is_some();
    let (used, word) = match (word_at(rest, 0), word_at(rest, 1)) {
        ("per", "cent") => (2, "percent"),
        ("o", "clock") => (2, "oclock"),
        ("o", "k") if !is_in_code(last_word(done)) && !is_in_code(word_at(rest, 2)) => (2, "okay"),
        ("a", "m") if follows_time => (2, "am"),
        ("p", "m") if follows_time => (2, "pm"),
        ("e", "mail") => (2, "email"),
        ("wi", "fi") => (2, "wifi"),
        ("jan", _) if follows_number || precedes_number => (1, "january"),
        ("mar", _) if follows_number || precedes_number => (1, "march"),
        ("jun", _) if follows_number || precedes_number => (1, "june"),
        ("negative", _) if precedes_number => (1, "minus"),
        ("no", _) if precedes_number && rest[1].is_written && rest[1].gap == Gap::Stop => (
            1,
            Some("number").filter(|_| {
                rest[0].gap == Gap::Space && Language::ENGLISH.lists(Class::IdentifierCue, last_word(done))
            })?,
        ),
        ("a", "hundred" | "thousand" | "million" | "billion" | "trillion" | "dollar" | "euro") => (1, "one"),
        ("dash" | "hyphen", next) if is_in_code(last_word(done)) && is_in_code(next) => return Some((1, vec![])),
        _ => return None,
    };
    let source = rest[0].source.start..rest[used - 1].source.end;
    Some((used, vec![Term { word: word.into(), source, ..rest[0].clone() }]))
}

/// "double five".
fn repeated_digit(_: &[Term], rest: &[Term]) -> Rewritten {
    let times = 2 + ["double", "triple"].iter().position(|word| *word == rest[0].word)?;
    let next = rest.get(1).filter(|next| next.gap <= Gap::Space)?;
    let word = if is_oh(&next.word) { "zero" } else { SMALL[digit(&next.word)? as usize] };
    let first = Term { word: word.into(), source: rest[0].source.start..next.source.end, ..rest[0].clone() };
    let mut terms = vec![first.implying(word); times];
    terms[0] = first;
    Some((2, terms))
}

/// The "oh" of "five oh seven", but not of "oh, five days".
fn letter_zero(done: &[Term], rest: &[Term]) -> Rewritten {
    if !is_oh(&rest[0].word) || ["no", "my", "god", "dear", "well", "wait"].contains(&word_at(rest, 1)) {
        return None;
    }
    let previous = last_word(done);
    let digits_after = rest[1..].iter().take(2).take_while(|term| digit(&term.word).is_some() || is_oh(&term.word));
    let digits_after = digits_after.filter(|term| term.gap < Gap::Stop).count();
    let is_close = rest[0].gap <= Gap::Space;
    let leads =
        digits_after > 0 && rest[1].gap <= Gap::Space && rest.iter().take(3).any(|term| digit(&term.word).is_some());
    let is_zero = match cardinal(previous) {
        Some(value) => is_close && value < 10 || digits_after > 0 && rest[0].gap < Gap::Stop,
        None if rest[0].word == "o" && previous.len() == 1 => false,
        None if previous == "point" || previous.len() == 1 => is_close && digits_after > 0,
        None => leads && digits_after == 2 || word_at(rest, 1) == "point" && digit(word_at(rest, 2)).is_some(),
    };
    // The letter in a written code, as in 5O7, is a letter.
    let is_in_code = rest[0].word == "o" && rest.iter().take(2).any(|term| term.gap == Gap::Touching);
    (is_zero && !is_in_code).then(|| (1, vec![Term { word: "zero".into(), ..rest[0].clone() }]))
}

fn number(_: &[Term], rest: &[Term]) -> Rewritten {
    let (mut used, value, is_ordinal) = integer(rest)?;
    let mut number = Number { is_ordinal, ..Number::whole(value) };
    if !is_ordinal {
        let (length, fraction) = fraction(&rest[used..]);
        let scale = cardinal(word_at(rest, used + length)).filter(|&scale| scale >= 1000);
        let is_counted = scale.is_some() || Language::ENGLISH.lists(Class::Unit, word_at(rest, used + length));
        if length > 0 && (is_counted || word_at(rest, used) == "point") {
            number = Number::decimal(value, &fraction, scale.unwrap_or(1));
            used += length + usize::from(scale.is_some());
        }
    }
    Some((used, vec![Term::number_from(&rest[..used], number)]))
}

/// The digits after "point", or "and a half", and the number of terms that they take.
fn fraction(rest: &[Term]) -> (usize, String) {
    if [0, 1, 2].map(|index| word_at(rest, index)) == ["and", "a", "half"] {
        return (3, "5".into());
    }
    if word_at(rest, 0) != "point" || rest[0].gap > Gap::Space {
        return (0, String::new());
    }
    let is_close =
        |pair: &&[Term]| pair[1].gap <= Gap::Space && (pair[1].may_continue(&pair[0]) || pair[0].word == "point");
    let digits: String = rest
        .windows(2)
        .take_while(is_close)
        .map_while(|pair| digit(&pair[1].word))
        .map(|value| value.to_string())
        .collect();
    match integer(&rest[1..]) {
        _ if !digits.is_empty() => (1 + digits.len(), digits),
        Some((used, value @ 10..100, false)) if rest[1].gap <= Gap::Space => (1 + used, value.to_string()),
        _ => (0, digits),
    }
}

/// The longest whole number at the start: its length in terms, its value, and whether it is an ordinal.
fn integer(terms: &[Term]) -> Option<(usize, u64, bool)> {
    let (first, is_ordinal) = numeral(word_at(terms, 0))?;
    if is_ordinal || first == 0 {
        return Some((1, first, is_ordinal));
    }
    // `total` holds the finished thousands and millions, `group` what has come since.
    let (mut total, mut group) = if first >= 1000 { (first, 0) } else { (0, first) };
    let mut ceiling = if first >= 1000 { first } else { u64::MAX };
    let (mut used, mut last) = (1, first);
    loop {
        let at = used + usize::from(last >= 100 && word_at(terms, used) == "and");
        let Some((value, is_ordinal)) = numeral(word_at(terms, at)) else { break };
        let widest_gap = if last >= 1000 && !terms[at].is_written { Gap::Comma } else { Gap::Space };
        let is_after_said_scale = last >= 100 && !terms[used - 1].is_written;
        let is_joined = value >= 100 || is_after_said_scale || terms[at].may_continue(&terms[used - 1]);
        if terms[used..=at].iter().any(|term| term.gap > widest_gap) || !is_joined {
            break;
        }
        let next = cardinal(word_at(terms, at + 1)).filter(|_| terms[at + 1].gap <= Gap::Space);
        // "eight hundred five five five" is a phone number; "one hundred and two hundred" is two numbers.
        let starts_another = last >= 100 && at == used && value < 10 && next.is_some_and(|next| next < 10)
            || next.is_some_and(|next| next == 100 && group >= 100 || next >= ceiling);
        match value {
            1..100 if starts_another && last >= 100 => break,
            1..100 if last >= 100 => group += value,
            1..10 if last >= 20 => group += value,
            100 if at == used && (1..100).contains(&group) && (total == 0 || group < 10) => group *= 100,
            1000.. if at == used && group > 0 && value < ceiling => {
                (total, group, ceiling) = (total + group * value, 0, value)
            }
            _ => break,
        }
        (used, last) = (at + 1, value);
        if is_ordinal {
            return Some((used, total + group, true));
        }
    }
    Some((used, total + group, false))
}

/// A currency as it is scored, and the name of its hundredth part.
fn currency(word: &str) -> Option<(&'static str, &'static str)> {
    match word {
        "dollar" | "dollars" => Some(("dollars", "cents")),
        "euro" | "euros" => Some(("euros", "cents")),
        "pound" | "pounds" => Some(("pounds", "pence")),
        "yuan" => Some(("yuan", "fen")),
        _ => None,
    }
}

fn hundredth(word: &str) -> Option<&'static str> {
    match word {
        "cent" | "cents" => Some("cents"),
        "penny" | "pence" | "p" => Some("pence"),
        "fen" => Some("fen"),
        _ => None,
    }
}

/// Makes "twelve dollars and fifty cents" and "twelve dollars fifty" 12.5 dollars.
fn money(_: &[Term], rest: &[Term]) -> Rewritten {
    rest[0].number.as_ref().filter(|number| !number.is_ordinal)?;
    let unit = rest.get(1)?;
    let named = |word: &str| Term { word: word.into(), ..unit.clone() };
    let Some((major, minor)) = currency(&unit.word) else {
        let minor = hundredth(&unit.word).filter(|_| !unit.is_letter())?;
        return Some((2, vec![rest[0].clone(), named(minor)]));
    };
    let at = 2 + usize::from(word_at(rest, 2) == "and");
    let is_cardinal = |term: &&Term| term.number.as_ref().is_some_and(|number| !number.is_ordinal);
    let cents = rest.get(at).filter(is_cardinal).filter(|term| term.gap < Gap::Stop).and_then(Term::integer);
    let is_named = hundredth(word_at(rest, at + 1)) == Some(minor);
    let is_bare = at == 2 && !unit.is_written && !Language::ENGLISH.lists(Class::Unit, word_at(rest, 3));
    match (rest[0].integer(), cents) {
        (Some(whole), Some(cents @ 0..100)) if is_named || is_bare && cents >= 10 && rest[at].gap <= Gap::Space => {
            let used = at + 1 + usize::from(is_named);
            let amount = Term::number_from(&rest[..used], Number::decimal(whole, &format!("{cents:02}"), 1));
            let unit = amount.implying(major);
            Some((used, vec![amount, unit]))
        }
        _ => Some((2, vec![rest[0].clone(), named(major)])),
    }
}

/// Makes "half past three" 3 30. The "o'clock" of 3:00 need not be read.
fn time(done: &[Term], rest: &[Term]) -> Rewritten {
    if rest[0].word == "oclock" && done.last()?.number.is_some() {
        return Some((1, vec![Term { is_optional: rest[0].is_written, ..rest[0].clone() }]));
    }
    let at = usize::from(rest[0].word == "a");
    let hour = rest.get(at + 2)?.integer().filter(|hour| (1..=12).contains(hour))?;
    let time = match (word_at(rest, at), word_at(rest, at + 1)) {
        ("half", "past") => format!("{hour}30"),
        ("quarter", "past" | "after") => format!("{hour}15"),
        ("quarter", "to" | "till") => format!("{}45", (hour + 10) % 12 + 1),
        _ => return None,
    };
    Some((at + 3, vec![Term { is_clock: true, ..Term::number_from(&rest[..at + 3], Number::whole(time)) }]))
}

/// Makes "March 3" "March third", and "3 March" "the third of March".
fn date(done: &[Term], rest: &[Term]) -> Rewritten {
    let as_day = |term: &Term| {
        let day = term.integer().filter(|day| (1..=31).contains(day) && !term.is_clock)?;
        Some(Term { number: Some(Number { is_ordinal: true, ..Number::whole(day) }), ..term.clone() })
    };
    let is_ordinal = |term: &Term| term.number.as_ref().is_some_and(|number| number.is_ordinal);
    if MONTHS.contains(&last_word(done)) {
        let at = usize::from(rest[0].word == "the" && rest.get(1).is_some_and(is_ordinal));
        let digits_after = rest[at + 1..].iter().take(4).take_while(|term| term.gap <= Gap::Space);
        let digits_after: usize = digits_after.map_while(|term| Some(term.number.as_ref()?.whole.len())).sum();
        // In "March twenty twenty four" the first twenty is no day.
        let is_day =
            is_ordinal(&rest[at]) || digits_after != 2 && !Language::ENGLISH.lists(Class::Unit, word_at(rest, 1));
        return Some((at + 1, vec![as_day(&rest[at]).filter(|_| is_day && rest[0].gap != Gap::Comma)?]));
    }
    let month = rest.get(1).filter(|month| MONTHS.contains(&month.word.as_str()) && month.gap <= Gap::Space)?;
    let is_verb = month.word == "may"
        && !is_ordinal(&rest[0])
        && rest.get(2).is_some_and(|next| next.number.is_none() && next.gap <= Gap::Space);
    let day = as_day(&rest[0]).filter(|_| !is_verb)?;
    let optional = |word| Term { is_optional: true, ..day.implying(word) };
    let article = (last_word(done) != "the").then(|| optional("the"));
    Some((1, article.into_iter().chain([day.clone(), optional("of")]).collect()))
}

/// "twenty first", and "twelve dollars and fifty cents" where the number has cents and `unit` is a currency.
pub(crate) fn special(number: &Number, unit: &str) -> Option<(Vec<String>, bool)> {
    ordinal(number, unit).or_else(|| {
        let (major, minor) = currency(unit).filter(|_| matches!(number.fraction.len(), 1 | 2))?;
        let read = |digits: &str| token::as_read(&Number::whole(digits), Language::ENGLISH);
        let cents = [read(format!("{:0<2}", number.fraction).trim_start_matches('0')), vec![minor.into()]].concat();
        let whole = [read(&number.whole), vec![major.into(), "and".into()]].concat();
        Some((if number.whole == "0" { cents } else { [whole, cents].concat() }, true))
    })
}

pub(crate) fn ordinal(number: &Number, _: &str) -> Option<(Vec<String>, bool)> {
    Some((numerals::ordinal(number.whole.parse().ok().filter(|_| number.is_ordinal)?), false))
}
