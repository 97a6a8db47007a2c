//! Where a reply apologises, and whether that sounds flat. This measures delivery, not sincerity.

mod locate;
mod reference;
mod verdict;

use serde::{Deserialize, Serialize};

use crate::audio::Decibels;
use crate::measure::percentiles::quantile;
use crate::measure::pitch::Semitones;
use crate::measure::prosody::{Channel, Prosody};
use crate::text::Language;
use crate::time::{Millis, Span};
pub use locate::{ends_sentence, in_text, locate};
pub use reference::{Comparison, compare};

/// Less voiced speech than about one long syllable says nothing about melody.
const LEAST_VOICED: Millis = Millis(200.0);
/// With less than this, about three syllables, even a lively voice may move little, and a rate is mostly chance.
const AMPLY_VOICED: Millis = Millis(450.0);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Apology {
    #[serde(flatten)]
    pub span: Span,
    pub text: String,
    /// True if it has any flaw; `None` when inconclusive.
    pub flat: Option<bool>,
    pub flaws: Vec<Flaw>,
    /// The verdict's grounds, with their numbers.
    pub reason: String,
    pub language: Language,
    pub channel: Option<Channel>,
    #[serde(flatten)]
    pub prosody: Prosody,
    /// `None` if the reply has too little other speech.
    pub rest_of_reply: Option<Rest>,
}

/// The ways in which an apology falls flat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    Monotone,
    Mumbled,
    Rushed,
}

/// The medians over the reply's other sentences.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rest {
    pub pitch_spread_st: Semitones,
    pub loudness_lufs: Decibels,
    pub effort_db: Decibels,
    pub syllables_per_second: f64,
}

impl Rest {
    fn of(others: &[Prosody]) -> Option<Self> {
        let median = |figure: fn(&Prosody) -> Option<f32>| {
            quantile(others.iter().filter(|other| other.voiced_ms >= AMPLY_VOICED).filter_map(figure), 0.5)
        };
        let rate = median(|other| Some(other.syllables_per_second? as f32))?;
        Some(Self {
            pitch_spread_st: Semitones(median(|other| Some(other.pitch_spread_st?.0))?),
            loudness_lufs: Decibels(median(|other| Some(other.loudness_lufs?.0))?),
            effort_db: Decibels(median(|other| Some(other.effort_db?.0))?),
            syllables_per_second: (f64::from(rate) * 1000.0).round() / 1000.0,
        })
    }
}

impl Apology {
    /// `others` are the reply's other sentences, and what is left of the apology's own.
    pub fn judge(
        span: Span,
        text: String,
        prosody: Prosody,
        others: &[Prosody],
        language: Language,
        channel: Option<Channel>,
    ) -> Self {
        let rest_of_reply = Rest::of(others);
        let verdict::Verdict { flat, flaws, reason } = verdict::reach(&prosody, rest_of_reply, language);
        Self { span, text, flat, flaws, reason, language, channel, prosody, rest_of_reply }
    }
}
