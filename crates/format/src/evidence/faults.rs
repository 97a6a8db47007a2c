//! What was wrong with a reply's voice or content, whatever the case expects.

use std::fmt::{self, Display};

use audio::{Millis, Span};
use serde::{Deserialize, Serialize};

use super::Transcript;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ContentFaults {
    pub markup: Option<ContentFault>,
    pub language: Option<ContentFault>,
    pub repetition: Option<ContentFault>,
    pub digits: Vec<ContentFault>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ContentFault {
    /// In words for a report.
    pub reason: String,
    /// If not, the reason says why.
    pub is_sure: bool,
    /// `None` in text.
    pub span: Option<Span>,
}

impl ContentFault {
    pub fn sure(reason: String, span: Option<Span>) -> Self {
        Self { reason, is_sure: true, span }
    }

    pub fn with_caveat(self, caveat: &str) -> Self {
        Self { reason: format!("{}, but {caveat}", self.reason), is_sure: false, ..self }
    }

    /// For a fault that rests on the words of this transcript.
    pub fn heard_in(self, said: &Transcript) -> Self {
        match said.caveat() {
            Some(caveat) => self.with_caveat(&caveat),
            None => self,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct VoiceFaults {
    /// False without speech, and for a song.
    pub was_examined: bool,
    pub faults: Vec<Attributed>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attributed {
    #[serde(flatten)]
    pub fault: VoiceFault,
    /// How the rig's own line may have caused it.
    pub excuse: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VoiceFault {
    #[serde(flatten)]
    pub kind: FaultKind,
    #[serde(flatten)]
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "fault", rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FaultKind {
    Choppy {
        gaps: Vec<Span>,
    },
    BrokenOff,
    SampleRate {
        /// About how many times too fast.
        ratio: f32,
    },
    Clipping {
        percent: f64,
    },
    TwoVoices {
        #[serde(rename = "lasts_ms")]
        lasts: Millis,
    },
}

impl FaultKind {
    pub fn name(&self) -> &'static str {
        self.into()
    }
}

impl Display for FaultKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Choppy { gaps } => {
                let silent: Millis = gaps.iter().map(|gap| gap.duration()).sum();
                write!(formatter, "the voice drops out {} times, for {silent} in all", gaps.len())
            }
            Self::BrokenOff => write!(formatter, "the voice breaks off in mid-word"),
            Self::SampleRate { ratio } => {
                let how = if *ratio > 1.0 { "fast and high" } else { "slow and low" };
                write!(formatter, "the voice is too {how}, as if played at the wrong sample rate")
            }
            Self::Clipping { percent } => {
                write!(formatter, "the voice is clipped in about {percent:.0}% of its samples")
            }
            Self::TwoVoices { lasts } => write!(formatter, "two voices speak at once for {lasts}"),
        }
    }
}
