//! Dates and times as logs and spreadsheets spell them.

use std::sync::LazyLock;

use chrono::{DateTime, Month, NaiveDate, NaiveDateTime, NaiveTime};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// How to read `01/02/2026`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)[T\s]*(上午|下午)?\s*([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?\s*([ap]m)?.*$";
    Regex::new(pattern).expect("the pattern is valid")
});
static PART: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+|[A-Za-z]{3,}").expect("the pattern is valid"));

/// The moment as the log's own clock showed it: a time zone is left out, so that a day is the log's day. A Unix time is
/// in UTC.
pub fn parse_moment(typed: &str, order: Option<DateOrder>) -> Result<NaiveDateTime, String> {
    let readings = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| read(typed, order));
    match (readings, order) {
        ([Some(moment), _], Some(DateOrder::DayFirst)) | ([_, Some(moment)], Some(DateOrder::MonthFirst)) => Ok(moment),
        ([Some(a), Some(b)], None) if a != b => {
            Err(format!("`{typed}` may have the day or the month first; say which with --dates, or write {}", a.date()))
        }
        ([Some(moment), _] | [_, Some(moment)], None) => Ok(moment),
        ([None, None], _) => Err(format!("`{typed}` is not a date; write it like 2026-03-31 or 2026-03-31 14:05")),
        _ => Err(format!("`{typed}` has its day and month the other way round from the file's other dates")),
    }
}

/// The order that a date proves, such as 31/03/2026.
pub fn date_order_shown(typed: &str) -> Option<DateOrder> {
    match (read(typed, DateOrder::DayFirst), read(typed, DateOrder::MonthFirst)) {
        (Some(_), None) => Some(DateOrder::DayFirst),
        (None, Some(_)) => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

fn read(typed: &str, order: DateOrder) -> Option<NaiveDateTime> {
    let text: String = typed.trim().nfkc().collect();
    if let Some(moment) = from_number(&text) {
        return Some(moment);
    }
    let clock = CLOCK.captures(&text);
    let time = clock.as_ref().map_or(Some(NaiveTime::MIN), |clock| {
        let number = |group| clock.get(group).map_or(Some(0), |found| found.as_str().parse::<u32>().ok());
        let half = clock.get(1).or(clock.get(5)).map(|half| half.as_str().to_lowercase());
        let hour = match half.as_deref() {
            Some("pm" | "下午") => number(2)? % 12 + 12,
            Some(_) => number(2)? % 12,
            None => number(2)?,
        };
        NaiveTime::from_hms_opt(hour, number(3)?, number(4)?)
    })?;
    let date = &text[..clock.map_or(text.len(), |clock| clock.get_match().start())];
    Some(from_number(date).map(|moment| moment.date()).or_else(|| read_date(date, order))?.and_time(time))
}

fn read_date(text: &str, order: DateOrder) -> Option<NaiveDate> {
    let parts = || PART.find_iter(text).map(|part| part.as_str());
    let named = parts().find_map(|part| part.get(..3)?.parse::<Month>().ok()).map(|month| month.number_from_month());
    let numbers: Vec<&str> = parts().filter(|part| part.starts_with(|first: char| first.is_ascii_digit())).collect();
    let value = |digits: &str| digits.parse::<u32>().ok();
    let (year, month, day) = match (named, numbers.as_slice()) {
        (Some(month), &[year, day]) if year.len() == 4 => (year, month, value(day)?),
        (Some(month), &[day, year]) => (year, month, value(day)?),
        (None, &[year, month, day]) if year.len() == 4 => (year, value(month)?, value(day)?),
        // Nobody writes the month first with dots.
        (None, &[day, month, year]) if order == DateOrder::DayFirst || text.contains('.') => {
            (year, value(month)?, value(day)?)
        }
        (None, &[month, day, year]) => (year, value(month)?, value(day)?),
        _ => return None,
    };
    let century = match year.len() {
        2 => 2000,
        4 => 0,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(century + year.parse::<i32>().ok()?, month, day)
}

/// Told apart by the number of digits: a spreadsheet's day count, 20260331, Unix seconds or milliseconds, 20260331140500.
fn from_number(text: &str) -> Option<NaiveDateTime> {
    const SPREADSHEET_DAYS_TO_1970: f64 = 25_569.0;
    let text = &text.replacen(',', ".", 1);
    let number: f64 = text.parse().ok()?;
    let unix = |milliseconds: f64| Some(DateTime::from_timestamp_millis(milliseconds.round() as i64)?.naive_utc());
    match text.split('.').next()?.len() {
        5 if number > SPREADSHEET_DAYS_TO_1970 => unix((number - SPREADSHEET_DAYS_TO_1970) * 86_400_000.0),
        8 => Some(NaiveDate::parse_from_str(text, "%Y%m%d").ok()?.into()),
        10 => unix(number * 1000.0),
        13 => unix(number),
        14 => NaiveDateTime::parse_from_str(text, "%Y%m%d%H%M%S").ok(),
        _ => None,
    }
}
