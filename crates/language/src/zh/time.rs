//! Mandarin times of day, dates and days of the week.

use crate::en::date::day_after_month;
use crate::en::time::{ending, hour_and_minute};
use crate::scan::Scan;
use crate::value::{Meaning, Part, Time, Value};

/// 一点 is more often "a little".
const BEFORE_ONE: &str = "天|在|是|到|至|从";
const AFTER_ONE: &str = "到|至|前|以前|之前|左右";
/// Each part of the day leads its time.
const PARTS: [(Part, &str); 4] = [
    (Part::Morning, "上午|早上|早晨|清晨|凌晨"),
    (Part::Noon, "中午|正午"),
    (Part::Afternoon, "下午|傍晚|午后"),
    (Part::Night, "晚上|晚间|夜里|夜间|半夜|深夜"),
];
const WEEKDAYS: [&str; 7] = ["一", "二", "三", "四", "五", "六", "日|天"];

pub(crate) fn read(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let time = time(scan, at).map(|(end, time)| (end, Meaning::Time(time)));
    time.or_else(|| date(scan, at)).or_else(|| weekday(scan, at)).map(|(end, meaning)| (end, Value::of([meaning])))
}

/// 下午三点, 三点半, 差五分三点 and 三点差五分.
fn time(scan: &Scan, start: usize) -> Option<(usize, Time)> {
    let leading = PARTS.iter().find_map(|&(part, before)| Some((scan.starts(start, before)?, part)));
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

/// 三月三号.
fn date(scan: &Scan, at: usize) -> Option<(usize, Meaning)> {
    let (at, month) = scan.integer(at, 1..=12)?;
    let (end, day) = day_after_month(scan, scan.follows(at, "月")?)?;
    Some((scan.past(end, "日"), Meaning::Date { month, day })).filter(|(after, _)| *after > end || !scan.is_unit(end))
}

/// 周五, 星期五 and 礼拜五.
fn weekday(scan: &Scan, at: usize) -> Option<(usize, Meaning)> {
    let at = scan.starts(at, "周|星期|礼拜")?;
    WEEKDAYS.iter().zip(1..).find_map(|(names, day)| Some((scan.follows(at, names)?, Meaning::Weekday(day))))
}
