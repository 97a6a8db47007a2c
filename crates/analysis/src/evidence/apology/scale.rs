//! Places a delivery among people's, by the figures that `benches/delivery/fit.py` writes.

use std::collections::HashMap;
use std::sync::LazyLock;

use audio::Hertz;
use format::evidence::{Channel, Manner, Prosody, rounded};
use language::Language;
use serde::Deserialize;

use measure::logistic;

/// Melody, stress and rhythm, in the order in which they survive a room.
const WEIGHTS: [f64; 3] = [0.85, 0.1, 0.05];
/// In standard deviations. Stress and rhythm count for no more, so that they cannot make up for a monotone.
const GREATEST_LESSER_PART: f64 = 2.0;
/// Gives 15 points to a standard deviation in the middle of the scale, and never quite reaches either end.
const LOG_ODDS_PER_DEVIATION: f64 = 0.6;
/// Added to a measure before its logarithm is taken: about what is measured of a dead monotone.
const LEAST_MELODY_ST: f64 = 0.1;
const LEAST_GLIDE_ST_PER_SECOND: f64 = 2.0;

#[derive(Deserialize)]
struct Fitted {
    tone: Tone,
    scales: HashMap<Language, Scale>,
}

/// A logistic regression.
#[derive(Deserialize)]
struct Tone {
    bias: f64,
    weights: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Scale {
    /// The expressiveness under which an apology is flat.
    pub(super) flat: f64,
    wide_band: Norms,
    phone_band: Norms,
}

/// People's median and standard deviation in each of the three measures.
type Norms = [(f64, f64); 3];

static FITTED: LazyLock<Fitted> =
    LazyLock::new(|| toml::from_str(include_str!("fitted.toml")).expect("the fitted figures are valid"));

fn log_melody(manner: &Manner) -> f64 {
    (f64::from(manner.melody_st.0) + LEAST_MELODY_ST).ln()
}

impl Scale {
    pub(super) fn of(language: Language) -> Option<&'static Self> {
        FITTED.scales.get(&language)
    }

    pub(super) fn expressiveness(&self, manner: &Manner, channel: Option<Channel>) -> f64 {
        let norms = if channel == Some(Channel::PhoneBand) { self.phone_band } else { self.wide_band };
        let standard = |value: f64, (median, deviation): (f64, f64)| (value - median) / deviation;
        let lesser = |value: f64, norm| standard(value, norm).clamp(-GREATEST_LESSER_PART, GREATEST_LESSER_PART);
        let parts = [
            standard(log_melody(manner), norms[0]),
            lesser(manner.stress_db.0.into(), norms[1]),
            manner.rhythm.map_or(0.0, |rhythm| lesser(rhythm, norms[2])),
        ];
        let sum: f64 = parts.iter().zip(WEIGHTS).map(|(part, weight)| part * weight).sum();
        let deviations = sum / WEIGHTS.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
        (1000.0 * logistic(LOG_ODDS_PER_DEVIATION * deviations)).round() / 10.0
    }
}

/// The probability that an actor who spoke so was happy or angry, and not sad or calm.
pub(super) fn wrong_tone(manner: &Manner, prosody: &Prosody) -> Option<f64> {
    let height = prosody.pitch_median_hz?.above(Hertz(100.0)).0.into();
    let glide = (manner.glide_st_per_second + LEAST_GLIDE_ST_PER_SECOND).ln();
    let timbre = manner.timbre_db.iter().map(|level| f64::from(level.0));
    let features = [height, log_melody(manner), glide, manner.stress_db.0.into()].into_iter().chain(timbre);
    let sum: f64 = features.zip(&FITTED.tone.weights).map(|(feature, weight)| feature * weight).sum();
    Some(rounded(logistic(FITTED.tone.bias + sum)))
}
