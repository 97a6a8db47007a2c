//! Whether the bot said a phrase.

use std::ops::Range;

use audio::Span;
use language::Negation;
use serde::{Deserialize, Serialize};

use super::Transcript;

/// In rising order of presence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    NotSaid,
    Unsure,
    Said,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PhraseEvidence {
    pub phrase: String,
    pub finding: Finding,
    /// Why, in words for a report.
    pub reason: String,
    /// The transcript's words at the place that came closest, if any did.
    pub heard: Option<String>,
    /// Where those words are on the track.
    pub span: Option<Span>,
    /// Each wording that was scored at that place, the likeliest first.
    pub scores: Vec<Score>,
    /// Where the phrase was said only to be denied, or may have been.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub negation: Option<Negation>,
}

impl PhraseEvidence {
    /// Of a reply that came as text.
    pub fn written(phrase: &str, reply: &Transcript) -> Self {
        let language = reply.language.for_text(phrase);
        let first = |places: Vec<Range<usize>>| Some(reply.text[places.into_iter().next()?].to_owned());
        let (finding, reason, heard) = match first(language::find_phrase(&reply.text, phrase, language)) {
            Some(words) => (Finding::Said, format!("the bot wrote \"{words}\""), Some(words)),
            None => match first(language::find_vaguely(&reply.text, phrase, language)) {
                Some(words) => (Finding::Unsure, format!("the bot wrote \"{words}\", {VAGUE}"), Some(words)),
                None => (Finding::NotSaid, "the reply does not have it".into(), None),
            },
        };
        let negation = language::negation(&reply.text, phrase, language);
        Self { phrase: phrase.into(), finding, reason, heard, span: None, scores: Vec::new(), negation }
    }

    /// What the evidence from the parts of one reply comes to.
    pub fn of_parts(parts: Vec<Self>) -> Option<Self> {
        let said = parts.iter().filter(|part| part.finding == Finding::Said);
        let negation = Negation::of_all(said.map(|part| part.negation.clone()));
        parts.into_iter().max_by_key(|part| part.finding).map(|strongest| Self { negation, ..strongest })
    }
}

pub const VAGUE: &str = "which may be in either half of the day";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub wording: String,
    /// The natural logarithm of its odds against the likeliest wording: zero or less.
    pub log_odds: f32,
}
