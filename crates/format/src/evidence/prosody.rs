//! The pitch, energy and pace of a stretch of speech.

use audio::{Decibels, Hertz, Millis, Semitones, Span};
use serde::{Deserialize, Serialize};

/// A figure is `None` where the span has too little speech for it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Prosody {
    /// Integrated loudness by ITU-R BS.1770.
    pub loudness_lufs: Option<Decibels>,
    /// From the 10th to the 90th percentile of the level, pauses left out.
    pub energy_range_db: Option<Decibels>,
    /// The level in each tenth of the speech, relative to the whole.
    pub energy_contour_db: Vec<Decibels>,
    /// The level above 500 Hz against that below: it rises in a raised voice and falls in a mumbled one.
    pub effort_db: Option<Decibels>,
    pub pitch_median_hz: Option<Hertz>,
    /// A standard deviation, estimated from the 10th and 90th percentiles so that creak does not count as melody.
    pub pitch_spread_st: Option<Semitones>,
    /// From 0 to 1; higher is more agitated.
    pub arousal: Option<f64>,
    /// While speaking, so without the pauses.
    pub syllables_per_second: Option<f64>,
    pub speaking_ms: Millis,
    pub voiced_ms: Millis,
    pub pauses: Vec<Span>,
    /// The share of samples that sit at a ceiling.
    pub clipped_percent: f64,
    /// Where the signal vanishes in mid-sound and comes back.
    pub dropouts: Vec<Span>,
    /// The speech ends in mid-sound.
    pub cut_off: bool,
}

impl Prosody {
    /// Takes the speaking rate from a count of syllables, such as a transcript's.
    pub fn with_syllables(mut self, count: usize) -> Self {
        self.syllables_per_second =
            (count > 0 && self.speaking_ms > Millis::ZERO).then(|| rounded(count as f64 / self.speaking_ms.seconds()));
        self
    }
}

/// To three decimals, which is all that a result should show.
pub fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Channel {
    PhoneBand,
    WideBand,
}
