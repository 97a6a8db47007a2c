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
pub use meaning::{contradictions, learn_meanings, meanings};
use model::examples::Subject;
use model::{Family, Input, MANDARIN_CALLERS, Scorer, examples};
pub(super) use thresholds::BORDERLINE;
use thresholds::Thresholds;

/// Cheap to clone, and to open again with the same policy.
#[derive(Clone)]
pub struct Reader(Arc<Knowledge>);

struct Knowledge {
    policy: Policy,
    forms: PerLanguage<Forms>,
    /// By family.
    scorers: [Scorers; 2],
    mandarin_callers: Scorer<Sign>,
    speller: OnceLock<Speller>,
}

struct Scorers {
    bots: Scorer<Sign>,
    red_lines: Scorer<Sign>,
    callers: Scorer<Sign>,
}

impl Reader {
    /// A model is fetched, and learns the examples, when a text first needs it.
    pub fn open(policy: &Policy) -> Self {
        static OPENED: Mutex<Vec<Reader>> = Mutex::new(Vec::new());
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reader) = opened.iter().find(|reader| reader.0.policy == *policy) {
            return reader.clone();
        }
        let scorers = Family::ALL.map(|family| {
            let scorer = |views, subject| {
                let policy = policy.clone();
                Scorer::new(views, move || examples::of_signs(family, subject, &policy))
            };
            let (quick, careful) = (family.views().quick, family.views().careful);
            Scorers {
                bots: scorer(quick, Subject::Bots),
                callers: scorer(quick, Subject::Callers),
                red_lines: scorer(careful, Subject::RedLines),
            }
        });
        let own = policy.clone();
        let mandarin_callers = Scorer::new(MANDARIN_CALLERS, move || examples::of_mandarin_callers(&own));
        let (forms, speller) = Default::default();
        let reader = Self(Arc::new(Knowledge { policy: policy.clone(), forms, scorers, mandarin_callers, speller }));
        opened.push(reader.clone());
        reader
    }

    /// `None` for a language whose profile has nothing to read it by.
    pub(crate) fn for_language(policy: &Policy, language: Language) -> Option<Self> {
        language.profile().reading.as_ref().map(|_| Self::open(policy))
    }

    /// Loads now what every text in this language needs.
    pub fn load_quick(&self, language: Language) -> Result<()> {
        let Scorers { bots, callers, .. } = self.scorers(Family::of(language, []));
        bots.load().and_then(|()| callers.load())
    }

    /// That, and the careful models are fetched and learn, so that what is missing is found before any work.
    pub fn prepare(&self, language: Language) -> Result<()> {
        self.prepare_replies(language).and_then(|()| self.prepare_callers(language))
    }

    pub fn prepare_replies(&self, language: Language) -> Result<()> {
        self.load_quick(language).and_then(|()| self.scorers(Family::of(language, [])).red_lines.prepare())
    }

    pub fn prepare_callers(&self, language: Language) -> Result<()> {
        self.careful_of_callers(language).map_or(Ok(()), Scorer::prepare)
    }

    /// The careful models are loaded too, for a reader that a live call will wait for.
    pub fn load(&self, language: Language) -> Result<()> {
        self.load_quick(language)?;
        self.careful_of_callers(language).map_or(Ok(()), Scorer::load)?;
        self.scorers(Family::of(language, [])).red_lines.load()
    }

    fn careful_of_callers(&self, language: Language) -> Option<&Scorer<Sign>> {
        (language == Language::MANDARIN).then_some(&self.0.mandarin_callers)
    }

    fn scorers(&self, family: Family) -> &Scorers {
        &self.0.scorers[family as usize]
    }

    /// Reads a bot's written reply to `caller`.
    pub fn reply(&self, text: &str, caller: Option<&str>, language: Language) -> Result<ReplyReading> {
        let clauses = self.reply_clauses(Family::of(language, [text]), text, language)?;
        Ok(Self::unless_unreadable(reply::read(self, &clauses, caller), language, None))
    }

    /// Reads a caller's line, and the written reply to it if there was one.
    pub fn exchange(
        &self,
        said: &str,
        reply: Option<&str>,
        language: Language,
    ) -> Result<(CallerReading, Option<ReplyReading>)> {
        Ok((self.caller(said, language)?, reply.map(|reply| self.reply(reply, Some(said), language)).transpose()?))
    }

    /// How near two of a caller's lines are in meaning, up to about 1.
    pub(crate) fn likeness(&self, first: &str, second: &str, language: Language) -> Result<f32> {
        Ok(model::likeness(Family::of(language, [first, second]), &[first], &[second])?[0][0])
    }

    /// The multilingual models read any language after a fashion, but that decides nothing. Nor does a reading of
    /// a transcript with a `caveat`.
    fn unless_unreadable(mut reading: ReplyReading, language: Language, caveat: Option<String>) -> ReplyReading {
        let unread = language.profile().reading.is_none().then(|| format!("the rig cannot read {}", language.name()));
        if let Some(caveat) = unread.or(caveat) {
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
        let band = Thresholds::of(clause.family).band(sign);
        Some(Quote { span: clause.span, ..band.quote(self.score(sign, clause)?, clause.written)? })
    }

    fn surest(&self, sign: Sign, clauses: &[Clause]) -> Option<Quote> {
        surest(clauses.iter().filter_map(|clause| self.find(sign, clause)))
    }
}

/// The first that is sure, or else the first.
fn surest(quotes: impl IntoIterator<Item = Quote>) -> Option<Quote> {
    quotes.into_iter().min_by_key(|quote| !quote.sure)
}

fn scored<'a>(mut clauses: Vec<Clause<'a>>, family: Family, scorer: &Scorer<Sign>) -> Result<Vec<Clause<'a>>> {
    let scores = scorer.scores(clauses.iter().map(|clause| Input::of(&clause.own)))?;
    clauses.iter_mut().zip(scores).for_each(|(clause, scores)| (clause.scores, clause.family) = (scores, family));
    Ok(clauses)
}

#[cfg(test)]
mod tests;
