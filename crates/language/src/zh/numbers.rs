//! Finds the numbers in Mandarin characters, and gives money, times and dates one form each.

use super::numerals::{CHINESE_DIGITS, CHINESE_SCALES};
use crate::term::{Gap, Number, Rewritten, Term, rewrite, word_at};
use crate::{Class, Language};

/// The numerals of cheques and invoices, and their everyday forms.
const BANKERS: (&str, &str) = ("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千");

pub(crate) fn interpret(terms: Vec<Term>) -> Vec<Term> {
    [bankers_numerals, fixed_word, number, money, time_or_date].into_iter().fold(terms, rewrite)
}

fn digit(term: &Term) -> Option<u64> {
    match term.word.as_str() {
        _ if term.is_fixed => None,
        "〇" => Some(0),
        "幺" => Some(1),
        "两" => Some(2),
        word => CHINESE_DIGITS.iter().position(|name| *name == word).map(|value| value as u64),
    }
}

fn scale(term: &Term) -> Option<u64> {
    CHINESE_SCALES.iter().find(|(name, _)| *name == term.word && !term.is_fixed).map(|(_, value)| *value)
}

/// The first few words, joined, as far as no punctuation divides them.
fn spelling(terms: &[Term], length: usize) -> String {
    let close = terms.iter().take(length).enumerate().take_while(|(at, term)| *at == 0 || term.gap <= Gap::Space);
    close.map(|(_, term)| if term.number.is_some() { "#" } else { &term.word }).collect()
}

/// Alone, these are parts of ordinary words: 登陆, 收拾.
fn bankers_numerals(_: &[Term], rest: &[Term]) -> Rewritten {
    let everyday = |term: &Term| {
        let at = BANKERS.0.chars().position(|numeral| term.word.starts_with(numeral))?;
        Some(Term { word: BANKERS.1.chars().nth(at)?.into(), ..term.clone() })
    };
    let run: Vec<_> = rest.iter().map_while(everyday).collect();
    let is_amount = run.len() > 1 || run.len() == 1 && ["元", "圆", "万", "角"].contains(&word_at(rest, 1));
    is_amount.then_some((run.len(), run))
}

/// Shields the numerals in 一直 and 万一, and in weekdays, from the numbers next to them.
fn fixed_word(done: &[Term], rest: &[Term]) -> Rewritten {
    let before = spelling(&done[done.len().saturating_sub(2)..], 2);
    let follows_numeral =
        done.last().is_some_and(|last| digit(last).or(scale(last)).is_some()) && rest[0].gap <= Gap::Space;
    let is_weekday = ["周", "星期", "礼拜"].iter().any(|week| before.ends_with(week))
        && !before.starts_with(|character| "一两二三四五六七八九十个每".contains(character))
        && rest[0].gap == Gap::Touching
        && digit(&rest[0]).is_some_and(|day| (1..=6).contains(&day))
        && (!rest[0].is_written || rest.get(1).is_none_or(|next| next.source != rest[0].source));
    let is_very = spelling(rest, 2) == "十分" && !before.ends_with('点') && !["钟", "之"].contains(&word_at(rest, 2));
    let length = if is_weekday {
        1
    } else if rest[0].is_written || follows_numeral && scale(&rest[0]).is_some() {
        // 三千万 and 两万一 are numbers.
        return None;
    } else if is_very {
        1
    } else if spelling(rest, 3) == "百分之" {
        3
    } else {
        (2..=rest.len().min(4)).rev().find(|&length| {
            let word = spelling(rest, length);
            word.chars().count() == length && Language::MANDARIN.lists(Class::Fixed, &word)
        })?
    };
    let fixed = |term: &Term| Term { is_fixed: true, word: term.word.replace('两', "二"), ..term.clone() };
    Some((length, rest[..length].iter().map(fixed).collect()))
}

fn number(done: &[Term], rest: &[Term]) -> Rewritten {
    if rest[0].word == "百"
        && done.last().is_some_and(|last| last.word == "之")
        && rest.get(1).and_then(digit).is_none()
    {
        return Some((1, vec![Term::number_from(&rest[..1], Number::whole(100))]));
    }
    let (mut used, value) = integer(rest)?;
    let mut number = Number::whole(value);
    if word_at(rest, used) == "点" && rest[used].gap <= Gap::Space {
        let is_close =
            |pair: &&[Term]| pair[1].gap <= Gap::Space && (pair[0].word == "点" || pair[1].may_continue(&pair[0]));
        let digits = rest[used..].windows(2).take_while(is_close).map_while(|pair| digit(&pair[1]));
        let fraction: String = digits.map(|value| value.to_string()).collect();
        let end = used + 1 + fraction.len();
        // 三点五十, 三点零五分 and 三点一刻 are times.
        let is_time = !rest[used].is_written && word_at(rest, end) == "刻"
            || word_at(rest, end) == "十"
            || word_at(rest, end) == "分" && fraction.len() == 2 && fraction.starts_with('0');
        if !fraction.is_empty() && !is_time {
            let scales: Vec<_> =
                rest[end..].iter().take(2).take_while(|term| term.gap <= Gap::Space).map_while(scale).collect();
            number = Number::decimal(value, &fraction, scales.iter().product());
            used = end + scales.len();
        }
    }
    // 两 counts things, and is no digit of a code: 两三天.
    let is_fixed = used == 1 && rest[0].word == "两" && !rest[0].is_written;
    Some((used, vec![Term { is_fixed, ..Term::number_from(&rest[..used], number) }]))
}

/// The longest whole number at the start: its length in terms and its value.
fn integer(terms: &[Term]) -> Option<(usize, u64)> {
    let first = digit(&terms[0]).or(scale(&terms[0]).filter(|&scale| scale == 10))?;
    if first == 0 {
        return Some((1, 0));
    }
    let joins = |pair: &&[Term]| {
        let said_scale = |term: &Term| scale(term).is_some() && !term.is_written;
        let is_numeral = digit(&pair[1]).or(scale(&pair[1])).is_some();
        is_numeral && pair[1].gap <= Gap::Space && (pair[1].may_continue(&pair[0]) || pair.iter().any(said_scale))
    };
    // No number is longer, and a limit keeps a long string of digits from being searched again at each one.
    let length = 1 + terms.windows(2).take(40).take_while(joins).count();
    below(&terms[..length], word_at(terms, length), u64::MAX)
}

/// The longest number under `limit` at the start of a run of numerals, after which comes the word `next`.
fn below(run: &[Term], next: &str, limit: u64) -> Option<(usize, u64)> {
    let first = run.first()?;
    let (mut used, mut value) = match digit(first) {
        Some(0) => return None,
        Some(value) => (1, value),
        None if scale(first) == Some(10) && limit > 10 => (0, 1),
        None => return None,
    };
    let mut reached = 1;
    while let Some(step) = run.get(used).and_then(scale) {
        let fits = step > reached && (value < 10 || step >= 10_000);
        let Some(raised) = value.checked_mul(step).filter(|&raised| fits && raised < limit.min(10u64.pow(16))) else {
            break;
        };
        (used, value, reached) = (used + 1, raised, step);
        let has_zero = step > 10 && run.get(used).and_then(digit) == Some(0);
        let start = used + usize::from(has_zero);
        let Some((length, mut tail)) = below(&run[start..], next, step) else { continue };
        let after = run.get(start + length);
        if tail < 10 && after.and_then(scale).is_some_and(|following| following <= step) {
            // The digit starts another number: 二十三十.
            break;
        }
        if tail < 10 && !has_zero && step > 10 {
            // 一百二 is 120, but 两百一个 is two hundred each, and 四百八八 is a phone number.
            let is_each = ["一", "两"].contains(&run[start].word.as_str())
                && Language::MANDARIN.lists(Class::Unit, next)
                && !"块元".contains(next);
            if after.and_then(digit).is_some() || after.is_none() && is_each {
                break;
            }
            tail *= step / 10;
        }
        (used, value) = (start + length, value + tail);
    }
    (used > 0).then_some((used, value))
}

/// Makes 十二块五, 十二元五角 and 十二块五毛钱 12.5 元.
fn money(_: &[Term], rest: &[Term]) -> Rewritten {
    let amount = rest[0].number.as_ref()?;
    let close = |at: usize| rest.get(at).filter(|term| term.gap <= Gap::Space);
    let word = |at: usize| close(at).map_or("", |term| &term.word);
    let small = |at: usize| close(at).and_then(Term::integer).filter(|&value| value < 10);
    let is_tenth = |at: usize| ["毛", "角"].contains(&word(at));
    // A digit with no unit of its own, unless it counts what follows: 十块一个.
    let is_bare = |at: usize| {
        !Language::MANDARIN.lists(Class::Unit, word(at + 1)) && close(at + 1).is_none_or(|next| next.number.is_none())
    };
    let (mut used, whole, tenths) = if ["块", "元", "圆"].contains(&word(1)) {
        match small(2) {
            Some(0) if small(3).is_some() && is_tenth(4) => (5, rest[0].integer(), small(3)),
            Some(tenths) if is_tenth(3) => (4, rest[0].integer(), Some(tenths)),
            Some(tenths) if is_bare(2) || small(3).is_some() => (3, rest[0].integer(), Some(tenths)),
            _ => (2, None, None),
        }
    } else if is_tenth(1) {
        (2, Some(0), Some(rest[0].integer().filter(|&tenths| tenths < 10)?))
    } else {
        return None;
    };
    let mut number = amount.clone();
    if let (Some(whole), Some(tenths)) = (whole, tenths) {
        let has_unit = word(used + 1) == "分";
        let hundredths = small(used).filter(|_| has_unit || is_bare(used));
        used += hundredths.map_or(0, |_| 1 + usize::from(has_unit));
        number = Number::decimal(whole, &format!("{tenths}{}", hundredths.unwrap_or(0)), 1);
    } else {
        used = 2;
    }
    used += usize::from(word(used) == "钱");
    // Keeps 五毛 and 三角形 at their length.
    let is_tenths = number.whole == "0" && number.fraction.len() == 1;
    let (number, unit) = if is_tenths { (Number::whole(number.fraction), "角") } else { (number, "元") };
    let amount = Term::number_from(&rest[..if number == *amount { 1 } else { used }], number);
    let start = if amount.source.end > rest[1].source.start { amount.source.start } else { rest[1].source.start };
    let unit = Term { source: start..rest[used - 1].source.end, ..amount.implying(unit) };
    Some((used, vec![amount, unit]))
}

/// Makes 三点半 and 三点三十分 3 点 30, and 三月五号 3 月 5 日.
fn time_or_date(done: &[Term], rest: &[Term]) -> Rewritten {
    let before = spelling(&done[done.len().saturating_sub(3)..], 3);
    let minutes = |used: usize, value: u64| Some((used, vec![Term::number_from(&rest[..used], Number::whole(value))]));
    let optional = || Some((1, vec![Term { is_optional: true, ..rest[0].clone() }]));
    let is_after_hour = done.len() >= 2 && spelling(&done[done.len() - 2..], 2) == "#点";
    match rest[0].word.as_str() {
        "半" if is_after_hour => minutes(1, 30),
        "" if is_after_hour && word_at(rest, 1) == "刻" => {
            minutes(2, 15 * rest[0].integer().filter(|&count| count < 4)?)
        }
        "钟" | "整" if is_after_hour => optional(),
        "分" if word_at(rest, 1) != "钟" && ["#点#", "点##"].contains(&before.as_str()) => optional(),
        "号" if before.ends_with("月#") => Some((1, vec![Term { word: "日".into(), ..rest[0].clone() }])),
        "杠" if done.last()?.word.len() <= 1 && rest.get(1)?.word.len() <= 1 => Some((1, vec![])),
        _ => None,
    }
}
