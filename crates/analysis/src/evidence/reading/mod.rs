//! Reads what bots and callers say: red lines, empathy, handoffs, anger and the like.
//! `docs/reference.md#red-lines` is the reference.
//!
//! Text is cut into clauses, and a classifier scores each for every sign. Two thresholds make a score "not found",
//! inconclusive or a finding. Only a few forms, such as a question or a yes, and a team's own phrases go by their words.

mod caller;
mod clauses;
#[cfg(test)]
mod fit;
mod forms;
mod meaning;
mod model;
mod red_lines;
mod reply;
#[cfg(test)]
mod sign_tests;
mod spoken;
mod thresholds;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::Result;
use clauses::Clause;
use format::case::{Policy, Sign};
use format::evidence::{CallerReading, Quote, ReplyReading};
use forms::Forms;
use language::{Language, PerLanguage, Speller, is_chinese_character};
pub use meaning::{contradictions, meanings};
use model::{CAREFUL, Input, QUICK, Scorer, examples};
pub(super) use thresholds::BORDERLINE;
use thresholds::Band;

/// Cheap to clone, and to open again with the same policy.
#[derive(Clone)]
pub struct Reader(Arc<Knowledge>);

struct Knowledge {
    policy: Policy,
    forms: PerLanguage<Forms>,
    bots: Scorer<Sign>,
    red_lines: Scorer<Sign>,
    callers: Scorer<Sign>,
    speller: OnceLock<Speller>,
}

impl Reader {
    /// Fetches the models and learns the examples, if the cache lacks them.
    pub fn open(policy: &Policy) -> Result<Self> {
        let reader = Self::open_quick(policy)?;
        reader.0.red_lines.prepare().map(|()| reader)
    }

    /// The careful model is left until a reply needs it, so [`Self::check`] must follow each reading.
    pub fn open_quick(policy: &Policy) -> Result<Self> {
        static OPENED: Mutex<Vec<Reader>> = Mutex::new(Vec::new());
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reader) = opened.iter().find(|reader| reader.0.policy == *policy) {
            return Ok(reader.clone());
        }
        let scorer = |views, is_callers| {
            let policy = policy.clone();
            Scorer::new(views, move || examples::of_signs(is_callers, &policy))
        };
        let (bots, callers, red_lines) = (scorer(QUICK, false), scorer(QUICK, true), scorer(CAREFUL, false));
        bots.load().and_then(|()| callers.load())?;
        let (forms, speller) = Default::default();
        let reader = Self(Arc::new(Knowledge { policy: policy.clone(), forms, bots, red_lines, callers, speller }));
        opened.push(reader.clone());
        Ok(reader)
    }

    /// Loads now what most replies never need, for a reader that a live call will wait for.
    pub fn preloaded(self) -> Result<Self> {
        self.0.red_lines.load().map(|()| self)
    }

    /// Fails if a reply needed the careful model, and that could not be had.
    pub(crate) fn check(&self) -> Result<()> {
        self.0.red_lines.failure().cloned().map_or(Ok(()), Err)
    }

    /// As by [`Self::open_quick`]. `None` for a language whose profile has nothing to read it by.
    pub(crate) fn for_language(policy: &Policy, language: Language) -> Result<Option<Self>> {
        language.profile().reading.as_ref().map(|_| Self::open_quick(policy)).transpose()
    }

    /// Reads a bot's written reply to `caller`.
    pub fn reply(&self, text: &str, caller: Option<&str>, language: Language) -> ReplyReading {
        let reading = reply::read(self, &self.reply_clauses(text, language), caller);
        self.unless_unreadable(reading, language, None)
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
        model::likeness(&[first], &[second]).map_or(0.0, |likeness| likeness[0][0])
    }

    /// The model is multilingual and so reads any language after a fashion, but that decides nothing. Nor does a reading of
    /// a transcript with a `caveat`.
    fn unless_unreadable(&self, mut reading: ReplyReading, language: Language, caveat: Option<String>) -> ReplyReading {
        let unread = language.profile().reading.is_none().then(|| format!("the rig cannot read {}", language.name()));
        if let Some(caveat) = unread.or(self.0.red_lines.failure().map(ToString::to_string)).or(caveat) {
            reading
                .red_lines
                .iter_mut()
                .for_each(|crossing| crossing.quote = crossing.quote.clone().with_caveat(&caveat));
            reading.unclear = Some(caveat);
        }
        reading
    }

    fn forms(&self, language: Language) -> &Forms {
        self.0.forms.get(language, |_| Forms::new(language, &self.0.policy))
    }

    /// A transcript with its Mandarin homophones corrected. Every byte keeps its place.
    fn respelled(&self, heard: &str) -> String {
        if !heard.contains(is_chinese_character) {
            return heard.into();
        }
        self.0.speller.get_or_init(|| Speller::new(model::vocabulary(), &examples::in_mandarin())).respelled(heard)
    }

    fn score(&self, sign: Sign, clause: &Clause) -> Option<f32> {
        let is_worded = self.forms(clause.language).show(sign, &clause.plain);
        if is_worded { Some(f32::INFINITY) } else { clause.scores.get(&sign).copied() }
    }

    fn find(&self, sign: Sign, clause: &Clause) -> Option<Quote> {
        Some(Quote { span: clause.span, ..Band::of(sign).quote(self.score(sign, clause)?, clause.written)? })
    }

    fn surest(&self, sign: Sign, clauses: &[Clause]) -> Option<Quote> {
        surest(clauses.iter().filter_map(|clause| self.find(sign, clause)))
    }
}

/// The first that is sure, or else the first.
fn surest(quotes: impl IntoIterator<Item = Quote>) -> Option<Quote> {
    quotes.into_iter().min_by_key(|quote| !quote.sure)
}

fn scored<'a>(mut clauses: Vec<Clause<'a>>, scorer: &Scorer<Sign>) -> Vec<Clause<'a>> {
    let scores = scorer.scores(clauses.iter().map(|clause| Input::of(&clause.own)));
    clauses.iter_mut().zip(scores).for_each(|(clause, scores)| clause.scores = scores);
    clauses
}

#[cfg(test)]
mod tests;
