//! Pitches and the intervals between them.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Deserialize)]
pub struct Hertz(pub f32);

/// A pitch interval on a logarithmic scale: twelve to the octave.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Semitones(pub f32);

impl Hertz {
    pub fn above(self, other: Self) -> Semitones {
        Semitones(12.0 * (self.0 / other.0).log2())
    }

    pub(crate) fn raised(self, by: Semitones) -> Self {
        Self(self.0 * (by.0 / 12.0).exp2())
    }
}

impl Serialize for Hertz {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((f64::from(self.0) * 10.0).round() / 10.0)
    }
}

impl Serialize for Semitones {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((f64::from(self.0) * 100.0).round() / 100.0)
    }
}

impl Display for Hertz {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{:.0} Hz", self.0))
    }
}

impl Display for Semitones {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{:.1} st", self.0))
    }
}
