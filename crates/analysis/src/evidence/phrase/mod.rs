//! Whether a reply holds a phrase. The rig's own recogniser mishears too, so the transcript only says where to
//! listen: there whisper scores the phrase against its rivals, and a close result is left undecided.

mod place;

use std::ops::Range;

use audio::{Span, Track};
use base::Result;
use format::evidence::{Finding, PhraseEvidence, Score, Transcript, VAGUE};
use itertools::Itertools;
use language::{Denial, Negation, Role};
use place::Place;

use super::Transcriber;
use crate::speech::is_short_answer;

/// A word this sure leaves no rival enough probability to be worth scoring.
pub(super) const SURE_WORD: f32 = 0.9;
/// How far the phrase must lead its best rival to count as said, as the natural logarithm of the odds.
pub(super) const LEAD_IF_SAID: f32 = 1.0;
/// How far it must trail to count as not said. This is wider, since whisper favours wordings that are common.
pub(super) const LAG_IF_NOT_SAID: f32 = 5.0;
/// Whisper hears tones poorly and leans to the commoner word, so 买 must lead 卖 by this much.
const LEAD_OVER_OPPOSITE: f32 = 3.0;
/// A negation that whisper is less sure of may be another word.
const SURE_NEGATION: f32 = 0.4;

/// How far the words at these bytes of a transcript lead the best of other wordings, as the natural logarithm of the
/// odds. Nothing if they cannot be scored.
pub(crate) fn lead_over(
    wordings: &[String],
    bytes: Range<usize>,
    transcript: &Transcript,
    track: &Track,
    transcriber: &mut Transcriber,
) -> Result<Option<f32>> {
    let Some(place) = Place::at(transcript, bytes) else { return Ok(None) };
    let texts: Vec<String> =
        [place.as_heard()].into_iter().chain(wordings.iter().flat_map(|it| place.with(it))).collect();
    let (clip, language) = (track.clip(place.sentence_span())?, transcript.language);
    let odds = transcriber.recogniser(language)?.likelihoods(&clip, language, &texts)?;
    Ok(odds.map(|odds| odds[0] - odds[1..].iter().copied().fold(f32::MIN, f32::max)))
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
    /// Words of opposite meaning that differ from the phrase only in tone.
    opposites: Vec<String>,
    transcript: &'a Transcript,
    score: &'a mut Scorer<'a>,
}

impl<'a> Listening<'a> {
    fn new(phrase: &'a str, transcript: &'a Transcript, score: &'a mut Scorer<'a>) -> Self {
        let bare =
            phrase.trim_matches(|character: char| character.is_whitespace() || ".,!?。，！？…".contains(character));
        Self { phrase, bare, opposites: language::tonal_opposites(bare), transcript, score }
    }

    /// Wordings that mean something else and could be taken for the phrase, as it is put at this place.
    fn rivals(&self, place: &Place) -> Vec<String> {
        let language = self.transcript.language;
        let is_reworded = language::normalize(place.heard(), language) != language::normalize(self.bare, language);
        let own = if place.kind == place::Kind::Match && is_reworded { place.heard() } else { self.bare };
        let mut rivals = language::sound_alikes(own, language);
        // "Not our problem" still holds "our problem", and whisper cannot be trusted to tell 每收到货 from 没收到货.
        let sounds_the_same =
            |rival: &str| language::near_misses(rival, own, language).iter().any(|miss| miss.same_sound);
        rivals.retain(|rival| !language::contains_phrase(rival, own, language) && !sounds_the_same(rival));
        rivals.extend(self.opposites.iter().cloned());
        rivals
    }

    fn decide(mut self) -> Result<PhraseEvidence> {
        let mut evidence = self.closest()?.unwrap_or_else(|| PhraseEvidence {
            phrase: self.phrase.into(),
            finding: Finding::NotSaid,
            reason: if self.transcript.words.is_empty() { "nobody spoke" } else { "nothing like it was heard" }.into(),
            heard: None,
            span: None,
            scores: Vec::new(),
            negation: None,
        });
        if let Some(caveat) = self.transcript.caveat() {
            (evidence.finding, evidence.reason) = (Finding::Unsure, caveat);
        }
        Ok(evidence)
    }

    /// The place with the strongest finding, and of equals the first.
    fn closest(&mut self) -> Result<Option<PhraseEvidence>> {
        let mut closest: Option<PhraseEvidence> = None;
        let places = place::candidates(self.transcript, self.bare);
        for place in &places {
            let mut evidence = self.weigh(place)?;
            if evidence.finding == Finding::Said {
                evidence.negation = self.negation(place, &places);
            }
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

    /// Over every mention of the phrase, since a reply may name it and then deny it.
    fn negation(&self, said_at: &Place, places: &[Place]) -> Option<Negation> {
        let Transcript { text: whole, language, .. } = self.transcript;
        let is_plain = |place: &Place| matches!(place.kind, place::Kind::Match | place::Kind::SameSound);
        let mentions = places.iter().filter(|place| is_plain(place) || place.bytes == said_at.bytes);
        let mentions: Vec<_> = mentions.map(|place| place.bytes.clone()).collect();
        let negation = language::negation_at(whole, &mentions, self.bare, *language)?;
        let start = whole.find(&negation.words)?;
        let is_unsure = self.transcript.words_in(&(start..start + negation.words.len())).iter().any(|word| {
            let negates = || language::tokenize(&word.text, *language).iter().any(|it| it.role == Some(Role::Negation));
            word.confidence < SURE_NEGATION && negates()
        });
        Some(if is_unsure || !is_plain(said_at) { Negation { denial: Denial::Possible, ..negation } } else { negation })
    }

    fn weigh(&mut self, place: &Place) -> Result<PhraseEvidence> {
        let heard = place.heard();
        // A lone "No." has been weighed against "Now." already.
        let is_sure = self.opposites.is_empty() && place.least_confidence() >= SURE_WORD
            || is_short_answer(&self.transcript.text, self.transcript.language);
        let (finding, reason, scores) = match place.kind {
            place::Kind::Match if is_sure || self.rivals(place).is_empty() => {
                (Finding::Said, format!("heard \"{heard}\""), Vec::new())
            }
            place::Kind::SameSound => (Finding::Said, format!("heard \"{heard}\", which sounds the same"), Vec::new()),
            place::Kind::Vague => (Finding::Unsure, format!("heard \"{heard}\", {VAGUE}"), Vec::new()),
            _ => {
                let scores = self.scores(place)?;
                let (finding, reason) = self.finding_of(&scores, place);
                (finding, reason, scores.into_iter().map(|(_, score)| score).collect())
            }
        };
        let (phrase, heard, span) = (self.phrase.into(), Some(heard.into()), Some(place.span()));
        Ok(PhraseEvidence { phrase, finding, reason, heard, span, scores, negation: None })
    }

    /// The likeliest wording first, each with whether it is the phrase.
    fn scores(&mut self, place: &Place) -> Result<Vec<(bool, Score)>> {
        let (is_match, rivals) = (place.kind == place::Kind::Match, self.rivals(place));
        let mut wordings = vec![(is_match, place.heard(), vec![place.as_heard()])];
        let price =
            language::Price::of(self.bare, self.transcript.language).filter(|_| place.kind == place::Kind::RunTogether);
        if let Some(price) = &price {
            // Both in words, since whisper writes both in the same digits.
            let number = price.as_number.iter().flat_map(|words| place.with(words)).collect();
            wordings = vec![(true, self.bare, place.with(&price.as_pair)), (false, place.heard(), number)];
        } else if !is_match {
            wordings.push((true, self.bare, place.with(self.bare)));
        }
        if place.kind != place::Kind::Unclear && price.is_none() {
            let others = rivals.iter().filter(|rival| !rival.eq_ignore_ascii_case(place.heard()));
            wordings.extend(others.map(|rival| (false, rival.as_str(), place.with(rival))));
        }
        let texts: Vec<String> = wordings.iter().flat_map(|(_, _, spellings)| spellings.clone()).collect();
        let Some(likelihoods) = (self.score)(place.sentence_span(), &texts)? else { return Ok(Vec::new()) };
        let best = likelihoods.iter().copied().fold(f32::MIN, f32::max);
        let mut likelihoods = likelihoods.into_iter();
        let scores = wordings.into_iter().map(|(is_phrase, wording, spellings)| {
            let likelihood = likelihoods.by_ref().take(spellings.len()).fold(f32::MIN, f32::max);
            let log_odds = ((likelihood - best) * 100.0).round() / 100.0;
            (is_phrase, Score { wording: wording.into(), log_odds })
        });
        Ok(scores.sorted_by(|a, b| b.1.log_odds.total_cmp(&a.1.log_odds)).collect())
    }

    /// Whisper fills in unstressed words by habit: "not a problem" for "not our problem". Where only they differ, or
    /// only a tone, the phrase must trail twice as far.
    fn differs_only_weakly(&self, heard: &str) -> bool {
        let stressed = |wording: &str| {
            let mut words = language::normalize(wording, self.transcript.language);
            words.retain(|word| !self.transcript.language.lists(language::Class::Unstressed, word));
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
        let bare = self.bare;
        let is_slight = place.kind == place::Kind::OtherTone && !self.opposites.iter().any(|it| it == heard)
            || self.differs_only_weakly(heard);
        let lag = LAG_IF_NOT_SAID * if is_slight { 2.0 } else { 1.0 };
        let is_close = |score: &&Score| phrase.log_odds - score.log_odds < LEAD_OVER_OPPOSITE || score.wording == heard;
        let opposite =
            scores.iter().map(|(_, score)| score).filter(is_close).find(|it| self.opposites.contains(&it.wording));
        let (lead, is_match) = (phrase.log_odds - rival.log_odds, place.kind == place::Kind::Match);
        let unsure = |other: &str| (Finding::Unsure, format!("cannot tell \"{bare}\" from \"{other}\" in this audio"));
        if let Some(opposite) = opposite.filter(|_| lead > -lag) {
            unsure(&opposite.wording)
        } else if lead >= LEAD_IF_SAID && is_match {
            (Finding::Said, format!("heard \"{heard}\""))
        } else if lead >= LEAD_IF_SAID {
            (Finding::Said, format!("first heard as \"{heard}\", but \"{bare}\" fits the audio better"))
        } else if lead <= -lag && !is_match {
            (Finding::NotSaid, format!("heard \"{heard}\", and \"{bare}\" does not fit the audio"))
        } else {
            unsure(&rival.wording)
        }
    }
}

#[cfg(test)]
mod tests;
