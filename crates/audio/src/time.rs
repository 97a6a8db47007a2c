//! Times, spans and sample rates.

use std::fmt::{self, Display};
use std::iter::Sum;
use std::ops::Range;
use std::time::Duration;

use derive_more::{Add, AddAssign, Div, Mul, Neg, Sub};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// A length of time, or a moment counted from the start of a track, in milliseconds.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, PartialOrd, Deserialize, JsonSchema, Add, AddAssign, Sub, Neg, Mul, Div,
)]
pub struct Millis(pub f64);

impl Millis {
    pub const ZERO: Self = Self(0.0);

    pub fn seconds(self) -> f64 {
        self.0 / 1000.0
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// Negative lengths become zero.
    pub fn to_duration(self) -> Duration {
        Duration::try_from_secs_f64(self.seconds().max(0.0)).unwrap_or(Duration::MAX)
    }
}

impl From<Duration> for Millis {
    fn from(duration: Duration) -> Self {
        Self(duration.as_secs_f64() * 1000.0)
    }
}

/// Written to a hundredth of a millisecond, which is finer than a sample at 48 kHz.
impl Serialize for Millis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // JSON has no infinity, which a bot's absurd time would be rounded to.
        serializer.serialize_f64(((self.0 * 100.0).round() / 100.0).clamp(f64::MIN, f64::MAX))
    }
}

impl Display for Millis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        formatter.pad(&format!("{:.0} ms", self.0.round() + 0.0))
    }
}

impl Sum for Millis {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, |sum, time| sum + time)
    }
}

/// A stretch of a track, from `start` up to `end`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    #[serde(rename = "start_ms")]
    pub start: Millis,
    #[serde(rename = "end_ms")]
    pub end: Millis,
}

impl Span {
    pub fn new(start: Millis, end: Millis) -> Self {
        Self { start, end }
    }

    pub fn duration(self) -> Millis {
        self.end - self.start
    }

    pub fn contains(self, time: Millis) -> bool {
        self.start <= time && time < self.end
    }

    /// The stretch that both spans cover.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let shared = Self::new(self.start.max(other.start), self.end.min(other.end));
        (shared.start < shared.end).then_some(shared)
    }

    pub fn shifted(self, by: Millis) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    /// Wider by `margin` on both sides, but never before time zero.
    pub fn widened(self, margin: Millis) -> Self {
        Self::new((self.start - margin).max(Millis::ZERO), self.end + margin)
    }
}

/// The local date, since deadlines are meant in local time.
pub fn today() -> chrono::NaiveDate {
    chrono::Local::now().date_naive()
}

/// Samples per second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate(pub u32);

impl Rate {
    /// The rate of whisper's input, and of every measurement.
    pub const ANALYSIS: Self = Self(16_000);

    pub fn time_of(self, samples: usize) -> Millis {
        Millis(samples as f64 * 1000.0 / f64::from(self.0))
    }

    /// The nearest sample; zero for a negative time.
    pub fn samples_in(self, time: Millis) -> usize {
        (time.seconds() * f64::from(self.0)).round() as usize
    }

    pub fn range_of(self, span: Span) -> Range<usize> {
        self.samples_in(span.start)..self.samples_in(span.end.max(span.start))
    }

    pub fn span_of(self, samples: Range<usize>) -> Span {
        Span::new(self.time_of(samples.start), self.time_of(samples.end))
    }
}
