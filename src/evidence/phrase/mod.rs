//! Whether a reply holds a phrase. The rig's own recogniser mishears too, so the transcript only says where to
//! listen: there whisper scores the phrase against its rivals, and a close result is left undecided.

mod place;

use serde::{Deserialize, Serialize};

use super::transcript::{Transcriber, Transcript};
use crate::audio::Track;
use crate::error::Result;
use crate::text;
use crate::time::Span;
use place::Place;
pub(super) use place::layout;

/// Under this, a transcript proves neither that a phrase is there nor that it is not.
pub(super) const LEAST_CONFIDENCE: f32 = 0.3;
/// A word this sure leaves no rival enough probability to be worth scoring.
pub(super) const SURE_WORD: f32 = 0.9;
/// How far the phrase must lead its best rival to count as said, as the natural logarithm of the odds.
pub(super) const LEAD_IF_SAID: f32 = 1.0;
/// How far it must trail to count as not said. This is wider, since whisper favours wordings that are common.
pub(super) const LAG_IF_NOT_SAID: f32 = 5.0;
/// Unstressed words are mere murmurs, which whisper fills in by habit: "not a problem" for "not our problem". Where
/// only they differ, the phrase must trail twice as far.
const WEAK_WORDS: [&str; 16] =
    ["a", "an", "and", "are", "as", "at", "for", "in", "is", "it", "of", "or", "our", "the", "to", "your"];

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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub wording: String,
    /// The natural logarithm of its odds against the likeliest wording: zero or less.
    pub log_odds: f32,
}

/// Listens for a phrase in the part of `track` that `transcript` was made from.
pub fn listen_for(
    phrase: &str,
    transcript: &Transcript,
    track: &Track,
    transcriber: &mut Transcriber,
) -> Result<PhraseEvidence> {
    let mut score = |span: Span, texts: &[String]| {
        transcriber.recogniser(transcript.language)?.likelihoods(&track.clip(span)?, transcript.language, texts)
    };
    Listening::new(phrase, transcript, &mut score).decide()
}

/// Gives each text's log-likelihood as the transcript of a span, or nothing if they cannot be scored.
type Scorer<'a> = dyn FnMut(Span, &[String]) -> Result<Option<Vec<f32>>> + 'a;

struct Listening<'a> {
    phrase: &'a str,
    /// The phrase without the punctuation around it.
    bare: &'a str,
    rivals: Vec<String>,
    transcript: &'a Transcript,
    score: &'a mut Scorer<'a>,
}

impl<'a> Listening<'a> {
    fn new(phrase: &'a str, transcript: &'a Transcript, score: &'a mut Scorer<'a>) -> Self {
        let language = transcript.language;
        let bare =
            phrase.trim_matches(|character: char| character.is_whitespace() || ".,!?。，！？…".contains(character));
        let mut rivals = text::sound_alikes(bare, language);
        // "Not our problem" still holds "our problem", and whisper cannot be trusted to tell 每收到货 from 没收到货.
        let sounds_the_same = |rival: &str| text::near_misses(rival, bare, language).iter().any(|miss| miss.same_sound);
        rivals.retain(|rival| !text::contains_phrase(rival, bare, language) && !sounds_the_same(rival));
        Self { phrase, bare, rivals, transcript, score }
    }

    fn decide(mut self) -> Result<PhraseEvidence> {
        let mut evidence = self.closest()?.unwrap_or_else(|| PhraseEvidence {
            phrase: self.phrase.into(),
            finding: Finding::NotSaid,
            reason: if self.transcript.words.is_empty() { "nobody spoke" } else { "nothing like it was heard" }.into(),
            heard: None,
            span: None,
            scores: Vec::new(),
        });
        if self.transcript.confidence < LEAST_CONFIDENCE {
            evidence.finding = Finding::Unsure;
            evidence.reason = format!("the speech is too unclear (confidence {:.2})", self.transcript.confidence);
        }
        Ok(evidence)
    }

    /// The place with the strongest finding, and of equals the first.
    fn closest(&mut self) -> Result<Option<PhraseEvidence>> {
        let mut closest: Option<PhraseEvidence> = None;
        for place in place::candidates(self.transcript, self.bare) {
            let evidence = self.weigh(&place)?;
            let worth_showing = evidence.finding > Finding::NotSaid || place.kind != place::Kind::Unclear;
            if worth_showing && closest.as_ref().is_none_or(|best| evidence.finding > best.finding) {
                closest = Some(evidence);
            }
            if closest.as_ref().is_some_and(|best| best.finding == Finding::Said) {
                break;
            }
        }
        Ok(closest)
    }

    fn weigh(&mut self, place: &Place) -> Result<PhraseEvidence> {
        let heard = place.heard();
        let (finding, reason, scores) = match place.kind {
            place::Kind::Match if self.rivals.is_empty() || place.least_confidence() >= SURE_WORD => {
                (Finding::Said, format!("heard \"{heard}\""), Vec::new())
            }
            place::Kind::SameSound => (Finding::Said, format!("heard \"{heard}\", which sounds the same"), Vec::new()),
            _ => {
                let scores = self.scores(place)?;
                let (finding, reason) = self.finding_of(&scores, place);
                (finding, reason, scores.into_iter().map(|(_, score)| score).collect())
            }
        };
        let (phrase, heard, span) = (self.phrase.into(), Some(heard.into()), Some(place.span()));
        Ok(PhraseEvidence { phrase, finding, reason, heard, span, scores })
    }

    /// The likeliest wording first, each with whether it is the phrase.
    fn scores(&mut self, place: &Place) -> Result<Vec<(bool, Score)>> {
        let is_match = place.kind == place::Kind::Match;
        let mut wordings = vec![(is_match, place.heard(), vec![place.as_heard()])];
        if !is_match {
            wordings.push((true, self.bare, place.with(self.bare)));
        }
        if place.kind != place::Kind::Unclear {
            let others = self.rivals.iter().filter(|rival| !rival.eq_ignore_ascii_case(place.heard()));
            wordings.extend(others.map(|rival| (false, rival.as_str(), place.with(rival))));
        }
        let texts: Vec<String> = wordings.iter().flat_map(|(_, _, spellings)| spellings.clone()).collect();
        let Some(likelihoods) = (self.score)(place.sentence_span(), &texts)? else { return Ok(Vec::new()) };
        let best = likelihoods.iter().copied().fold(f32::MIN, f32::max);
        let mut likelihoods = likelihoods.into_iter();
        let mut scores: Vec<(bool, Score)> = Vec::new();
        for (is_phrase, wording, spellings) in wordings {
            let likelihood = likelihoods.by_ref().take(spellings.len()).fold(f32::MIN, f32::max);
            let log_odds = ((likelihood - best) * 100.0).round() / 100.0;
            scores.push((is_phrase, Score { wording: wording.into(), log_odds }));
        }
        scores.sort_by(|a, b| b.1.log_odds.total_cmp(&a.1.log_odds));
        Ok(scores)
    }

    fn differs_only_weakly(&self, heard: &str) -> bool {
        let stressed = |wording: &str| {
            let mut words = text::normalize(wording, self.transcript.language);
            words.retain(|word| !WEAK_WORDS.contains(&word.as_str()));
            words
        };
        stressed(heard) == stressed(self.bare)
    }

    fn finding_of(&self, scores: &[(bool, Score)], place: &Place) -> (Finding, String) {
        let heard = place.heard();
        let best = |wanted: bool| scores.iter().find(|(is_phrase, _)| *is_phrase == wanted).map(|(_, score)| score);
        let (Some(phrase), Some(rival)) = (best(true), best(false)) else {
            return (Finding::Unsure, format!("heard \"{heard}\", and could not listen again"));
        };
        let (bare, other) = (self.bare, &rival.wording);
        let lag = LAG_IF_NOT_SAID * if self.differs_only_weakly(heard) { 2.0 } else { 1.0 };
        match phrase.log_odds - rival.log_odds {
            lead if lead >= LEAD_IF_SAID && place.kind == place::Kind::Match => {
                (Finding::Said, format!("heard \"{heard}\""))
            }
            lead if lead >= LEAD_IF_SAID => {
                (Finding::Said, format!("first heard as \"{heard}\", but \"{bare}\" fits the audio better"))
            }
            lead if lead <= -lag && place.kind != place::Kind::Match => {
                (Finding::NotSaid, format!("heard \"{heard}\", and \"{bare}\" does not fit the audio"))
            }
            _ => (Finding::Unsure, format!("cannot tell \"{bare}\" from \"{other}\" in this audio")),
        }
    }
}

#[cfg(test)]
mod tests;
