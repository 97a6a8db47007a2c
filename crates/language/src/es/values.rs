//! Spanish times of day and dates.

use crate::en::time::hour_and_minute;
use crate::scan::Scan;
use crate::value::{Currency, Meaning, Part, Time, Value};

#[rustfmt::skip]
pub(super) const MONTHS: [&str; 12] = [
    "enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto", "septiembre", "octubre", "noviembre",
    "diciembre",
];
const PARTS: [(Part, &str); 4] = [
    (Part::Morning, "de la mañana|de la madrugada|am"),
    (Part::Noon, "del mediodía"),
    (Part::Afternoon, "de la tarde|pm"),
    (Part::Night, "de la noche"),
];

/// 15:30, "las tres y media de la tarde" and "las cuatro menos cuarto".
pub(super) fn time(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let run = scan.run(at).filter(|run| run.fraction.is_empty())?;
    let (hour, minute) = hour_and_minute(&run)?;
    let minutes_after = |link: &str| {
        let at = scan.follows(run.end, link).filter(|_| minute == 0)?;
        let named = |name, minutes| Some((scan.follows(at, name)?, minutes));
        let counted = || scan.integer(at, 1..=59).filter(|&(end, _)| !scan.is_unit(end));
        named("media", 30).or(named("cuarto", 15)).or_else(counted)
    };
    let (end, short) = minutes_after("menos").unwrap_or((run.end, 0));
    let (end, minute) = minutes_after("y").unwrap_or((end, minute));
    let end = scan.past(end, "en punto|horas");
    let part = PARTS.iter().find_map(|&(part, words)| Some((scan.follows(end, words)?, Some(part))));
    let (end, part) = part.unwrap_or((end, None));
    let (is_clock, has_article) = (scan.terms[at].is_clock, scan.is_after(at, "las|la"));
    let time = Meaning::Time(Time::new(hour, minute, part, run.written.starts_with('0'))?.less(short));
    match is_clock || part.is_some() || has_article && end > run.end && scan.word_before(end) != "horas" {
        true => Some((end, Value::of([time]))),
        // "Las dos" is also "both".
        false => (has_article && !scan.is_unit(run.end))
            .then(|| (run.end, Value::of([Meaning::Amount(format!("{}.", run.whole), Currency::None), time]))),
    }
}

/// "Tres de marzo".
pub(super) fn date(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let (at, day) = scan.starts(at, "primero").map(|end| (end, 1)).or_else(|| scan.integer(at, 1..=31))?;
    let at = scan.follows(at, "de")?;
    let month = MONTHS.iter().position(|name| *name == scan.word(at))? as u64 + 1;
    Some((at + 1, Value::of([Meaning::Date { month, day }])))
}
