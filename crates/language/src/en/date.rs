//! English dates. A year is a number beside the date, and is compared as one.

use super::numerals::MONTHS;
use crate::scan::Scan;
use crate::value::{Currency, Meaning, Value};

pub(crate) fn read(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let named = month_first(scan, at).or_else(|| day_first(scan, at));
    let named = named.map(|(end, month, day)| (end, Meaning::Date { month, day }));
    named.map(|(end, meaning)| (end, Value::of([meaning]))).or_else(|| with_slash(scan, at))
}

fn month(scan: &Scan, at: usize) -> Option<(usize, u64)> {
    Some((at + 1, MONTHS.iter().position(|name| *name == scan.word(at))? as u64 + 1))
}

fn ordinal(scan: &Scan, at: usize) -> Option<(usize, u64)> {
    let term = scan.terms.get(at).filter(|term| term.number.as_ref().is_some_and(|number| number.is_ordinal))?;
    Some((at + 1, term.integer().filter(|day| (1..=31).contains(day))?))
}

/// "March third".
fn month_first(scan: &Scan, at: usize) -> Option<(usize, u64, u64)> {
    let (at, month) = month(scan, at)?;
    let (end, day) = day_after_month(scan, at).filter(|(end, _)| ordinal(scan, at).is_some() || !scan.is_unit(*end))?;
    Some((end, month, day))
}

/// In Mandarin text no day has become an ordinal, even in an English date.
pub(crate) fn day_after_month(scan: &Scan, at: usize) -> Option<(usize, u64)> {
    ordinal(scan, at).or_else(|| scan.integer(at, 1..=31).filter(|_| scan.is_close(at) && !scan.terms[at].is_clock))
}

/// "The third of March".
fn day_first(scan: &Scan, at: usize) -> Option<(usize, u64, u64)> {
    let (end, day) = ordinal(scan, scan.starts(at, "the").unwrap_or(at))?;
    let at = scan.past(end, "day of|of");
    let (end, month) = month(scan, at).filter(|_| scan.is_close(at))?;
    Some((end, month, day))
}

/// 3/13, with the month first unless it cannot be one. It may be a plain number too, as in 24/7.
fn with_slash(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let run = scan.run(at)?;
    let (first, second) = run.written.split_once('/')?;
    let (first, second): (u64, u64) = (first.parse().ok()?, second.parse().ok()?);
    let (month, day) = if first > 12 { (second, first) } else { (first, second) };
    // 3/4 was read as "three quarters".
    let last = &run.parts[run.parts.len() - 1].source;
    let end = run.end + scan.terms[run.end..].iter().take_while(|term| term.source == *last).count();
    let number = (end == run.end).then(|| Meaning::Amount(format!("{}.", run.whole), Currency::None));
    ((1..=12).contains(&month) && (1..=31).contains(&day) && !scan.is_unit(end))
        .then(|| (end, Value::of([Meaning::Date { month, day }].into_iter().chain(number))))
}
