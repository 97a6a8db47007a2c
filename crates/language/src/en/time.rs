//! English times of day.

use std::ops::Range;

use crate::scan::{Run, Scan};
use crate::value::{Meaning, Part, Time, Value};

/// A bare number between one of these and one of `AFTER_HOUR`, or the clause's end, may be a time: "by three today".
const BEFORE_HOUR: &str = "at|by|until|till|from|before|after|around|between|to|and|or";
const AFTER_HOUR: &str = "on|and|or|to|until|till|then|if|so|but|at|for|with|in|this|next|instead|please";
/// These need no word before the number.
const DAYS: &str = "today|tomorrow|tonight|sharp|this morning|this afternoon|this evening";

/// Each part's wordings that follow a time and belong to it, and the lexicon's label for those that stand beside it.
const PARTS: [(Part, &str, &str); 4] = [
    (Part::Morning, "am|in the morning", "morning"),
    (Part::Noon, "noon|midday", "noon"),
    (Part::Afternoon, "pm|in the afternoon|in the evening", "afternoon"),
    (Part::Night, "at night|midnight", "night"),
];

/// A time that can be nothing else.
pub(crate) fn read(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let named = |words, hour| Some((scan.starts(at, words)?, Time::new(hour, 0, Some(Part::Noon), false)?));
    let (end, time) = named("noon|midday", 12)
        .or_else(|| named("midnight", 0))
        .or_else(|| from_the_hour(scan, at))
        .or_else(|| by_the_clock(scan, at))?;
    Some((end, Value::of([Meaning::Time(time)])))
}

/// The time that a number may be: "three thirty", 3.30, and "three" or 330 after "at".
pub(super) fn possible(scan: &Scan, at: usize, run: &Run) -> Option<Meaning> {
    let ends_well = !scan.is_close(run.end) || scan.follows(run.end, AFTER_HOUR).is_some();
    let is_cued = scan.is_after(at, BEFORE_HOUR) && ends_well || scan.follows(run.end, DAYS).is_some();
    let (hour, minute) = hour_and_minute(run).filter(|_| is_cued || run.is_pair() || !run.fraction.is_empty())?;
    Some(Meaning::Time(Time::new(hour, minute, part_beside(scan, at..run.end), false)?))
}

pub(crate) fn hour_and_minute(run: &Run) -> Option<(u64, u64)> {
    let whole: u64 = run.whole.parse().ok()?;
    if run.has_two_decimals() || run.fraction.len() == 2 && run.written.contains(crate::is_unspaced) {
        return Some((whole, format!("{:0<2}", run.fraction).parse().ok()?));
    }
    match (run.whole.len(), run.fraction) {
        (1..=2, "") => Some((whole, 0)),
        (3..=4, "") => Some((whole / 100, whole % 100)),
        _ => None,
    }
}

/// The end of "o'clock in the afternoon" or of as much of it as follows, and the part of the day.
pub(crate) fn ending(scan: &Scan, time: Range<usize>) -> (usize, Option<Part>) {
    let end = scan.past(time.end, "oclock");
    let own = PARTS.iter().find_map(|&(part, after, ..)| Some((scan.follows(end, after)?, Some(part))));
    own.unwrap_or_else(|| (end, part_beside(scan, time.start..end)))
}

/// As in "tomorrow evening at eight" and "eight on Friday evening".
fn part_beside(scan: &Scan, time: Range<usize>) -> Option<Part> {
    let start = time.start - usize::from(scan.is_after(time.start, "at|by|around"));
    let day = scan.past(time.end, "on");
    let is_day = scan.is_close(day) && (scan.word(day).ends_with("day") || scan.starts(day, "this|tomorrow").is_some());
    let after = if is_day { day + 1 } else { time.end };
    let is_beside = |words| scan.is_after(start, words) || scan.follows(after, words).is_some();
    PARTS.iter().find(|(.., beside)| is_beside(scan.wordings(beside))).map(|&(part, ..)| part)
}

/// 3:30, "half past three", "three o'clock", "three thirty p.m.", "at fifteen hundred hours".
fn by_the_clock(scan: &Scan, at: usize) -> Option<(usize, Time)> {
    let run = scan.run(at)?;
    let (hour, minute) = hour_and_minute(&run)?;
    let (mut end, part) = ending(scan, at..run.end);
    if run.whole.len() == 4 && scan.is_after(at, "at") {
        end = scan.past(end, "hours");
    }
    let time = Time::new(hour, minute, part, run.written.starts_with('0'))?;
    (end > run.end || run.parts[0].is_clock).then_some((end, time))
}

/// "Ten past three" and "twenty to four".
fn from_the_hour(scan: &Scan, at: usize) -> Option<(usize, Time)> {
    let (counted, minutes) = scan.integer(at, 1..=29)?;
    let link = scan.past(counted, "minutes|minute");
    let (hour_end, hour) = scan.integer(link + 1, 1..=12).filter(|_| scan.is_close(link + 1))?;
    let (end, part) = ending(scan, at..hour_end);
    // "Five to ten" is more often a range.
    let is_plain = link > counted || minutes % 5 == 0 && (minutes >= 20 || scan.is_after(at, "at|by"));
    let time = match scan.word(link) {
        _ if !scan.is_close(link) || scan.is_unit(end) => return None,
        "past" => Time::new(hour, minutes, part, false)?,
        "after" if is_plain => Time::new(hour, minutes, part, false)?,
        "to" | "till" | "before" if is_plain => Time::new(hour, 0, part, false)?.less(minutes),
        _ => return None,
    };
    Some((end, time))
}
