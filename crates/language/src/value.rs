//! Times, dates and amounts as values, so that "three p.m." is 15:00 and "the third of March" is March 3.
//!
//! Reading a value changes no token. It marks the terms that state it, and two texts are then compared mark to mark.

/// All that a stretch of words may mean: "twelve fifty" is a number, a price or a time.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Value {
    pub(crate) meanings: Vec<Meaning>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Meaning {
    Time(Time),
    Date {
        month: u64,
        day: u64,
    },
    /// Monday is 1.
    Weekday(usize),
    /// In ASCII, with a point and no trailing zeros.
    Amount(String, Currency),
}

/// How well a value that was found answers one that is wanted, in rising order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It says less: "three o'clock" for 15:00.
    Vague,
    /// It says more: "3 p.m." for 3:00.
    Fuller,
    Same,
}

impl Value {
    pub(crate) fn of(meanings: impl IntoIterator<Item = Meaning>) -> Self {
        Self { meanings: meanings.into_iter().collect() }
    }

    /// Whether it can be nothing else. The digits of 15:00 are no use to find it by: they are in "15 days" too.
    pub(crate) fn is_time(&self) -> bool {
        matches!(self.meanings[..], [Meaning::Time(_)])
    }

    /// `None` if the values differ.
    pub(crate) fn fit(&self, found: &Self) -> Option<Fit> {
        let fit = |wanted: &Meaning, found: &Meaning| match (wanted, found) {
            (Meaning::Time(wanted), Meaning::Time(found)) => wanted.fit(*found),
            (Meaning::Amount(digits, wanted), Meaning::Amount(other, found)) if digits == other => wanted.fit(*found),
            _ => (wanted == found).then_some(Fit::Same),
        };
        self.meanings.iter().flat_map(|wanted| found.meanings.iter().filter_map(move |found| fit(wanted, found))).max()
    }
}

const HALF_DAY: u64 = 12 * 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Time {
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
pub(crate) enum Part {
    Morning,
    Noon,
    Afternoon,
    Night,
}

impl Time {
    pub(crate) fn new(hour: u64, minute: u64, part: Option<Part>, is_padded: bool) -> Option<Self> {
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

    pub(crate) fn less(self, minutes: u64) -> Self {
        let round = if self.clock == Clock::TwelveHour { HALF_DAY } else { 2 * HALF_DAY };
        Self { minutes: (self.minutes + round - minutes) % round, ..self }
    }

    pub(crate) fn fit(self, found: Self) -> Option<Fit> {
        let (fit, round) = match (self.clock, found.clock) {
            (Clock::TwelveHour, Clock::Stated) => (Fit::Fuller, HALF_DAY),
            (Clock::Stated, Clock::TwelveHour) => (Fit::Vague, HALF_DAY),
            _ => (Fit::Same, 2 * HALF_DAY),
        };
        (self.minutes % round == found.minutes % round).then_some(fit)
    }

    /// In "from two to three p.m." and 下午两点到三点, one end gives the other its half of the day.
    pub(crate) fn complete_range(from: &mut Self, to: &mut Self) {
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Currency {
    None,
    /// It has the form of a price, and names no currency.
    Any,
    Named(&'static str),
}

impl Currency {
    pub(crate) fn fit(self, found: Self) -> Option<Fit> {
        match (self, found) {
            _ if self == found => Some(Fit::Same),
            (Self::None, _) => Some(Fit::Fuller),
            (Self::Any, Self::Named(_)) | (Self::Named(_), Self::Any) => Some(Fit::Same),
            _ => None,
        }
    }
}
