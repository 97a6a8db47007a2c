//! How a reply and its apology were delivered.

use audio::{Decibels, Millis, Semitones, Span};
use language::Language;
use serde::{Deserialize, Serialize};

use super::{Channel, Prosody};

/// Less voiced speech than about one long syllable says nothing about melody.
pub const LEAST_VOICED: Millis = Millis(200.0);

/// With less than this, about three syllables, even a lively voice may move little, and a rate is mostly chance.
pub const AMPLY_VOICED: Millis = Millis(450.0);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Apology {
    #[serde(flatten)]
    pub span: Span,
    pub text: String,
    /// True if it has any flaw; `None` when inconclusive.
    pub flat: Option<bool>,
    /// From 0 to 100: its place among human speech of the same language and channel. 50 is people's median, and 35
    /// and 65 are a standard deviation from it. `None` where too little of its melody was heard.
    #[serde(default)]
    pub expressiveness: Option<f64>,
    /// From 0 to 1: how far it sounds cheerful or heated, and not sad or calm. It is too often wrong to be a verdict.
    #[serde(default)]
    pub wrong_tone: Option<f64>,
    pub flaws: Vec<Flaw>,
    /// The verdict's grounds, with their numbers.
    pub reason: String,
    pub language: Language,
    pub channel: Option<Channel>,
    #[serde(flatten)]
    pub prosody: Prosody,
    #[serde(default)]
    pub manner: Option<Manner>,
    /// `None` if the reply has too little other speech.
    pub rest_of_reply: Option<Rest>,
}

/// What expressiveness and tone are worked out from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manner {
    /// The typical distance between two moments' pitches, weighted by how well each is heard.
    pub melody_st: Semitones,
    /// The same, of only those moments that stand clear of the background.
    #[serde(default)]
    pub clear_melody_st: Option<Semitones>,
    /// How far the loudest vowels stand above the median one.
    pub stress_db: Decibels,
    /// The standard deviation of the logarithm of the syllables' lengths. `None` for a word or two.
    pub rhythm: Option<f64>,
    /// The median speed at which the pitch moves.
    pub glide_st_per_second: f64,
    /// The vowels' level in eleven bands from 300 to 3,400 Hz, relative to their mean.
    pub timbre_db: Vec<Decibels>,
    /// How much of the vowels had a pitch that could be heard.
    pub voiced_share: f64,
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

const FEWEST_SYLLABLES_FOR_A_RATE: f64 = 4.5;

/// The speaking rate, if there are enough syllables for the edges of the words not to decide it.
pub fn telling_rate(apology: &Prosody) -> Option<f64> {
    apology.syllables_per_second.filter(|rate| rate * apology.speaking_ms.seconds() >= FEWEST_SYLLABLES_FOR_A_RATE)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReplyDelivery {
    #[serde(flatten)]
    pub whole: Prosody,
    /// `None` without speech.
    pub channel: Option<Channel>,
    /// The first apology that can be judged, or else the first. `None` if there is none, or no transcript.
    pub apology: Option<Apology>,
    pub sentences: Vec<Sentence>,
}

/// Without a transcript, the speech between two long pauses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    #[serde(flatten)]
    pub span: Span,
    pub text: Option<String>,
    #[serde(flatten)]
    pub prosody: Prosody,
}
