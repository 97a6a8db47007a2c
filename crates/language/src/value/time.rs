//! Times of day.

use std::ops::Range;

use super::scan::{Run, Scan};
use super::{Fit, Meaning, Value};

const HALF_DAY: u64 = 12 * 60;
/// A bare number between one of these and one of `AFTER_HOUR`, or the clause's end, may be a time: "by three today".
const BEFORE_HOUR: &str = "at|by|until|till|from|before|after|around|between|to|and|or";
const AFTER_HOUR: &str = "on|and|or|to|until|till|then|if|so|but|at|for|with|in|this|next|instead|please";
/// These need no word before the number.
const DAYS: &str = "today|tomorrow|tonight|sharp|this morning|this afternoon|this evening";
/// 一点 is more often "a little".
const BEFORE_ONE: &str = "天|在|是|到|至|从";
const AFTER_ONE: &str = "到|至|前|以前|之前|左右";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Time {
    /// Since midnight, or on the 12-hour clock since twelve.
    minutes: u64,
    clock: Clock,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Clock {
    /// Either half of the day.
    TwelveHour,
    /// 09:30, which is in the morning and is read "nine thirty" all the same.
    Padded,
    Stated,
}

#[derive(Clone, Copy)]
enum Part {
    Morning,
    Noon,
    Afternoon,
    Night,
}

/// Each part's wordings: those that follow a time and belong to it, those that lead it and belong to it, and those
/// that stand beside it.
const PARTS: [(Part, &str, &str, &str); 4] = [
    (Part::Morning, "am|in the morning", "上午|早上|早晨|清晨|凌晨", "morning|今早|明早"),
    (Part::Noon, "noon|midday", "中午|正午", "lunchtime"),
    (Part::Afternoon, "pm|in the afternoon|in the evening", "下午|傍晚|午后", "afternoon|evening"),
    (Part::Night, "at night|midnight", "晚上|晚间|夜里|夜间|半夜|深夜", "tonight|night|今晚|明晚|昨晚|当晚|每晚"),
];

impl Time {
    fn new(hour: u64, minute: u64, part: Option<Part>, is_padded: bool) -> Option<Self> {
        let (hour, clock) = match (hour, part) {
            _ if hour > 24 || minute > 59 => return None,
            (0 | 13.., _) => (hour % 24, Clock::Stated),
            (_, None) if is_padded => (hour, Clock::Padded),
            (_, None) => (hour % 12, Clock::TwelveHour),
            (_, Some(Part::Morning)) | (1..=5 | 12, Some(Part::Night)) => (hour % 12, Clock::Stated),
            (10.., Some(Part::Noon)) => (hour, Clock::Stated),
            _ => (hour % 12 + 12, Clock::Stated),
        };
        Some(Self { minutes: 60 * hour + minute, clock })
    }

    fn less(self, minutes: u64) -> Self {
        let round = if self.clock == Clock::TwelveHour { HALF_DAY } else { 2 * HALF_DAY };
        Self { minutes: (self.minutes + round - minutes) % round, ..self }
    }

    pub fn fit(self, found: Self) -> Option<Fit> {
        let (fit, round) = match (self.clock, found.clock) {
            (Clock::TwelveHour, Clock::Stated) => (Fit::Fuller, HALF_DAY),
            (Clock::Stated, Clock::TwelveHour) => (Fit::Vague, HALF_DAY),
            _ => (Fit::Same, 2 * HALF_DAY),
        };
        (self.minutes % round == found.minutes % round).then_some(fit)
    }
}

/// A time that can be nothing else.
pub fn read(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let named = |words, hour| Some((scan.starts(at, words)?, Time::new(hour, 0, Some(Part::Noon), false)?));
    let (end, time) = named("noon|midday", 12)
        .or_else(|| named("midnight", 0))
        .or_else(|| in_mandarin(scan, at))
        .or_else(|| from_the_hour(scan, at))
        .or_else(|| by_the_clock(scan, at))?;
    Some((end, Value::of([Meaning::Time(time)])))
}

/// The time that a number may be: "three thirty", 3.30, 十点零五, and "three" or 330 after "at".
pub(super) fn possible(scan: &Scan, at: usize, run: &Run) -> Option<Meaning> {
    let ends_well = !scan.is_close(run.end) || scan.follows(run.end, AFTER_HOUR).is_some();
    let is_cued = scan.is_after(at, BEFORE_HOUR) && ends_well || scan.follows(run.end, DAYS).is_some();
    let (hour, minute) = hour_and_minute(run).filter(|_| is_cued || run.is_pair() || !run.fraction.is_empty())?;
    Some(Meaning::Time(Time::new(hour, minute, part_beside(scan, at..run.end), false)?))
}

fn hour_and_minute(run: &Run) -> Option<(u64, u64)> {
    let whole: u64 = run.whole.parse().ok()?;
    if run.has_two_decimals() || run.fraction.len() == 2 && run.written.contains('点') {
        return Some((whole, format!("{:0<2}", run.fraction).parse().ok()?));
    }
    match (run.whole.len(), run.fraction) {
        (1..=2, "") => Some((whole, 0)),
        (3..=4, "") => Some((whole / 100, whole % 100)),
        _ => None,
    }
}

/// The end of "o'clock in the afternoon" or of as much of it as follows, and the part of the day.
fn ending(scan: &Scan, time: Range<usize>) -> (usize, Option<Part>) {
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
    PARTS.iter().find(|(.., beside)| is_beside(beside)).map(|&(part, ..)| part)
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

/// 下午三点, 三点半, 差五分三点 and 三点差五分.
fn in_mandarin(scan: &Scan, start: usize) -> Option<(usize, Time)> {
    let leading = PARTS.iter().find_map(|&(part, _, before, _)| Some((scan.starts(start, before)?, part)));
    let at = leading.map_or(start, |(end, _)| scan.past(end, "的"));
    let short_by = |at: usize| {
        let (end, count) = scan.integer(scan.starts(at, "差")?, 1..=29)?;
        scan.follows(end, "刻").map(|end| (end, 15)).or(scan.follows(end, "分").map(|end| (end, count)))
    };
    let (at, mut short) = short_by(at).map_or((at, None), |(end, minutes)| (end, Some(minutes)));
    let run = scan.run(at).filter(|_| scan.word_before(at) != "第")?;
    let (hour, mut minute) = hour_and_minute(&run)?;
    let mut end = run.end;
    if run.fraction.is_empty() || leading.is_none() {
        end = scan.follows(end, "点|时").filter(|_| run.whole.len() <= 2 && run.fraction.is_empty())?;
        let is_minutes = |&(after, count): &(usize, u64)| {
            scan.is_close(end) && (scan.follows(after, "分").is_some() || count >= 10 && !scan.is_unit(after))
        };
        if let Some((after, count)) = scan.integer(end, 0..=59).filter(is_minutes) {
            (end, minute) = (scan.past(after, "分"), count);
        } else if let Some((after, minutes)) = short_by(end) {
            (end, short) = (after, Some(minutes));
        }
        end = scan.past(end, "钟|整");
    }
    let trailing = ending(scan, start..end);
    let (end, part) = leading.map_or(trailing, |(_, part)| (end, Some(part)));
    let is_bare = part.is_none() && short.is_none() && end == run.end + 1;
    let is_a_little = run.written == "一" && !scan.is_after(at, BEFORE_ONE) && scan.follows(end, AFTER_ONE).is_none();
    // 时 is also "when".
    if is_bare && (is_a_little || scan.word(run.end) == "时" && hour <= 12) {
        return None;
    }
    Some((end, Time::new(hour, minute, part, run.written.starts_with('0'))?.less(short.unwrap_or(0))))
}

/// In "from two to three p.m." and 下午两点到三点, one end gives the other its half of the day.
pub fn complete_ranges(scan: &Scan, values: &mut [(Range<usize>, Value)]) {
    for index in 1..values.len() {
        let [(before, first), (after, second)] = &mut values[index - 1..=index] else { continue };
        if scan.follows(before.end, "to|until|till|and|or|到|至|或者|或") != Some(after.start) {
            continue;
        }
        let (Some(Meaning::Time(from)), Some(Meaning::Time(to))) =
            (first.meanings.last_mut(), second.meanings.last_mut())
        else {
            continue;
        };
        let length = (to.minutes % HALF_DAY + HALF_DAY - from.minutes % HALF_DAY) % HALF_DAY;
        match (from.clock, to.clock) {
            (Clock::TwelveHour, Clock::Stated) if length > 0 && to.minutes % HALF_DAY >= length => {
                *from = to.less(length)
            }
            (Clock::Stated, Clock::TwelveHour) if length > 0 && to.minutes >= length => {
                *to = from.less(2 * HALF_DAY - length)
            }
            _ => {}
        }
    }
}
