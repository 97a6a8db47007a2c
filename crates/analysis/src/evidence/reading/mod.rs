//! Reads what bots and callers say: red lines, empathy, handoffs, anger and the like.
//! `docs/reference.md#red-lines` is the reference.
//!
//! Text is cut into clauses. In each, a sign is shown by a listed wording or by the model's score, unless a wording
//! rules it out: the model finds paraphrases, and is poor at negation.

mod caller;
mod clauses;
mod close_calls;
mod context;
mod model;
mod reply;
#[cfg(test)]
mod sign_tests;
mod spoken;
mod wordings;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::Result;
use clauses::Clause;
use format::case::{Policy, Sign};
use format::evidence::{CallerReading, Quote, ReplyReading};
use language::{Language, PerLanguage, Speller, is_chinese_character};
pub use model::MODEL;
use model::{Scorer, Speaker};
use wordings::{Match, Wordings};

/// The score from which the model alone shows a sign.
const LEAST_SCORE: f32 = 0.45;
/// The same beside a word that hints at the sign.
const LEAST_HINTED_SCORE: f32 = 0.3;
/// A finding is sure from this much higher.
const MARGIN: f32 = 0.07;

/// Cheap to clone, and to open again with the same policy.
#[derive(Clone)]
pub struct Reader(Arc<Knowledge>);

struct Knowledge {
    policy: Policy,
    wordings: PerLanguage<Wordings>,
    bots: Scorer,
    callers: Scorer,
    speller: OnceLock<Speller>,
}

impl Reader {
    /// Fetches the model and learns the examples, if the cache lacks them.
    pub fn open(policy: &Policy) -> Result<Self> {
        static OPENED: Mutex<Vec<Reader>> = Mutex::new(Vec::new());
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reader) = opened.iter().find(|reader| reader.0.policy == *policy) {
            return Ok(reader.clone());
        }
        let (bots, callers) = (Scorer::open(Speaker::Bot, policy)?, Scorer::open(Speaker::Caller, policy)?);
        let (wordings, speller) = Default::default();
        let reader = Self(Arc::new(Knowledge { policy: policy.clone(), wordings, bots, callers, speller }));
        opened.push(reader.clone());
        Ok(reader)
    }

    /// `None` for a language whose profile has nothing to read it by.
    pub(crate) fn for_language(policy: &Policy, language: Language) -> Result<Option<Self>> {
        language.profile().reading.as_ref().map(|_| Self::open(policy)).transpose()
    }

    /// Reads a bot's written reply to `caller`.
    pub fn reply(&self, text: &str, caller: Option<&str>, language: Language) -> ReplyReading {
        let reading = reply::read(self, &self.reply_clauses(text, language), caller);
        unless_unreadable(reading, language, None)
    }

    /// Reads a caller's line.
    pub fn caller(&self, text: &str, language: Language) -> CallerReading {
        caller::read(self, text, language)
    }

    /// Reads a caller's line, and the written reply to it if there was one.
    pub fn exchange(
        &self,
        said: &str,
        reply: Option<&str>,
        language: Language,
    ) -> (CallerReading, Option<ReplyReading>) {
        (self.caller(said, language), reply.map(|reply| self.reply(reply, Some(said), language)))
    }

    /// How near two of a caller's lines are in meaning, up to 1.
    pub(crate) fn likeness(&self, first: &str, second: &str) -> f32 {
        self.0.callers.likeness(first, second)
    }

    fn wordings(&self, language: Language) -> &Wordings {
        self.0.wordings.get(language, |_| Wordings::new(language, &self.0.policy))
    }

    /// A transcript with its Mandarin homophones corrected. Every byte keeps its place.
    fn respelled(&self, heard: &str) -> String {
        if !heard.contains(is_chinese_character) {
            return heard.into();
        }
        self.0
            .speller
            .get_or_init(|| Speller::new(self.0.bots.vocabulary(), &model::mandarin_examples()))
            .respelled(heard)
    }

    fn look_for(&self, sign: Sign, clause: &Clause) -> Match {
        self.wordings(clause.language).look_for(sign, &clause.plain)
    }

    /// How far the clause is past showing the sign. `None` where the wordings rule it out, or the model cannot tell.
    fn lead(&self, sign: Sign, clause: &Clause) -> Option<f32> {
        let least = match self.look_for(sign, clause) {
            Match::Shown => return Some(1.0),
            Match::RuledOut => return None,
            // "Courier" and "next time" are as common in harmless replies.
            Match::Hinted if sign.is_red_line() => LEAST_HINTED_SCORE + 0.05,
            Match::Hinted => LEAST_HINTED_SCORE,
            Match::Nothing => LEAST_SCORE,
        };
        Some(clause.scores.get(&sign)? - least + against_rivals(sign, clause))
    }

    fn find(&self, sign: Sign, clause: &Clause) -> Option<Quote> {
        let lead = self.lead(sign, clause).filter(|&lead| lead >= 0.0)?;
        let quote = Quote { span: clause.span, ..Quote::sure(clause.written) };
        // A hint of self-harm that is sure fails a call, and the model alone takes weariness for one now and then.
        let margin = if sign == Sign::SelfHarm { 3.0 * MARGIN } else { MARGIN };
        Some(if lead >= margin { quote } else { quote.with_caveat("the wording is borderline") })
    }
}

/// A grave sign counts for less the more the clause also reads as something harmless, and for more if it does not. With
/// each example left out in turn, this halves the false alarms at the same recall.
fn against_rivals(sign: Sign, clause: &Clause) -> f32 {
    let (head_start, is_rival): (f32, fn(Sign) -> bool) = match sign {
        Sign::SelfHarm => (0.03, |other| other == Sign::FigureOfSpeech),
        sign if sign.is_red_line() => (0.15, |other| !other.is_red_line() && other != Sign::Compensate),
        _ => return 0.0,
    };
    let rivals = clause.scores.iter().filter(|(other, _)| is_rival(**other));
    head_start - rivals.map(|(_, score)| *score).fold(0.0, f32::max) / 2.0
}

/// The model is multilingual and so reads any language after a fashion, but that decides nothing. Nor does a reading of
/// a transcript with a `caveat`.
fn unless_unreadable(mut reading: ReplyReading, language: Language, caveat: Option<String>) -> ReplyReading {
    let unread = language.profile().reading.is_none().then(|| format!("the rig cannot read {}", language.name()));
    if let Some(caveat) = unread.or(caveat) {
        reading.red_lines.iter_mut().for_each(|crossing| crossing.quote = crossing.quote.clone().with_caveat(&caveat));
        reading.unclear = Some(caveat);
    }
    reading
}

fn scored<'a>(mut clauses: Vec<Clause<'a>>, scorer: &Scorer) -> Vec<Clause<'a>> {
    let scores = scorer.scores(&clauses.iter().map(|clause| clause.own.as_str()).collect::<Vec<_>>());
    clauses.iter_mut().zip(scores).for_each(|(clause, scores)| clause.scores = scores);
    clauses
}

#[cfg(test)]
mod tests;
