//! Holds a reply against a plain sentence: a case's `means`, or a fact. `docs/reference.md#meaning` is the reference.

use std::sync::LazyLock;

use base::Result;
use format::evidence::{Meaning, Quote};
use itertools::Itertools;
use language::{Language, Reading};

use super::model::examples::{self, File, Pair};
use super::model::{self, Family, Input, Scorer};
use super::thresholds::{BORDERLINE, Band, Thresholds};
use super::{clauses, surest};

/// In bytes. With a sentence, the model can take a passage this long.
const LONGEST_PASSAGE: usize = 300;
/// A fact that is less like every sentence of a reply is on another subject, and is not worth the slow model's time.
const SAME_SUBJECT: f32 = 0.15;
/// In bytes. Words as few as these may owe their subject to the question: "Forty pounds."
const TERSE: usize = 30;

pub(super) struct Relation {
    pair: Pair,
    /// By family: for a reply alone, and for one with its question. Learning answers blunts the reading of the former.
    scorers: LazyLock<[[Scorer<()>; 2]; 2]>,
    /// For the same two.
    bands: fn(&Thresholds) -> [Band; 2],
    /// Whether a clause that is sure alone settles a borderline passage. Of Mandarin `means`, six in seven are then
    /// right. A contradiction is held to the whole passage.
    clause_settles: bool,
}

pub(super) static BEARS_OUT: Relation = Relation {
    pair: with_meaning,
    scorers: LazyLock::new(|| scorers(&[|it| it.meanings, |it| it.answered_meanings], meaning_scorer)),
    bands: |thresholds| [thresholds.meaning, thresholds.answered_meaning],
    clause_settles: true,
};
pub(super) static CONTRADICTS: Relation = Relation {
    pair: with_fact,
    scorers: LazyLock::new(|| scorers(&[|it| it.facts, |it| it.answered_facts], fact_scorer)),
    bands: |thresholds| [thresholds.contradiction, thresholds.answered_contradiction],
    clause_settles: false,
};

fn scorers(files: &'static [File; 2], scorer: fn(Family, &'static [File]) -> Scorer<()>) -> [[Scorer<()>; 2]; 2] {
    Family::ALL.map(|family| [scorer(family, &files[..1]), scorer(family, files)])
}

/// The large model is slow to learn, and English examples add nothing to its reading of Mandarin.
fn meaning_scorer(family: Family, files: &'static [File]) -> Scorer<()> {
    Scorer::new(family.views().meanings, move || examples::of_pairs(|it| family.reads(it), files, with_meaning))
}

fn fact_scorer(family: Family, files: &'static [File]) -> Scorer<()> {
    Scorer::new(family.views().facts, move || examples::of_pairs(|it| family.learns(it), files, with_fact))
}

/// By the profile of the text's own language, if that can be read.
fn rewritten(text: &str, language: Language, rule: fn(&Reading) -> fn(&str) -> String) -> String {
    language.for_text(text).profile().reading.as_ref().map_or_else(|| text.into(), |it| rule(it)(text))
}

fn with_meaning(reply: &str, sentence: &str, language: Language) -> Input {
    with_fact(reply, &rewritten(sentence, language, |it| it.statement), language)
}

/// The model is poor at figures, so it is told whether the two have the same, and how many words they share.
fn with_fact(reply: &str, sentence: &str, language: Language) -> Input {
    let [reply, sentence] = &[reply, sentence].map(|text| rewritten(text, language, |it| it.as_in_examples));
    let [said, stated] = [reply, sentence].map(|text| {
        let language = language.for_text(text);
        let figures = language::numbers(text, language).into_iter().map(|(digits, _)| digits).collect_vec();
        (figures, language::normalize(text, language))
    });
    let lacking = |these: &[String], those: &[String]| these.iter().filter(|it| !those.contains(it)).count();
    let figures = match (stated.0.len(), lacking(&stated.0, &said.0), lacking(&said.0, &stated.0)) {
        (0, ..) => "none",
        (_, 0, _) => "same",
        (_, _, 0) => "unsaid",
        _ => "other",
    };
    let words = ["near", "half", "far"][3 * lacking(&stated.1, &said.1) / (stated.1.len() + 1)];
    Input::pair(reply, sentence, format!("{figures} {words}"))
}

/// Learns now all that `meanings` and `contradictions` need in this language.
pub fn learn_meanings(language: Language) -> Result<()> {
    let family = Family::of(language, []);
    [&BEARS_OUT, &CONTRADICTS].iter().flat_map(|it| &it.scorers[family as usize]).try_for_each(Scorer::prepare)
}

/// For each sentence, the words of the reply that bear it out.
pub fn meanings<'a>(
    reply: &str,
    caller: Option<&str>,
    sentences: impl Iterator<Item = &'a String>,
    language: Language,
) -> Result<Vec<Meaning>> {
    let answer = Answer::of(reply, caller, language);
    let held = |sentence: &String| {
        let alone = BEARS_OUT.find(reply, sentence, language)?;
        let quote = BEARS_OUT.with_question(alone, answer.as_ref(), sentence, language)?;
        Ok(Meaning { sentence: sentence.clone(), quote, settled_by: None })
    };
    sentences.map(held).collect()
}

/// For each fact, the words of the reply that contradict it.
pub fn contradictions<'a>(
    reply: &str,
    caller: Option<&str>,
    facts: impl Iterator<Item = &'a String>,
    language: Language,
) -> Result<Vec<Meaning>> {
    let facts = facts.map(String::as_str).unique().collect_vec();
    if facts.is_empty() {
        return Ok(Vec::new());
    }
    let family = Family::of(language, facts.iter().copied().chain([reply]));
    let (passages, answer) = (clauses::passages(reply, language, 0), Answer::of(reply, caller, language));
    let texts = passages.iter().copied().chain(answer.as_ref().map(|answer| answer.question)).collect_vec();
    let likeness = model::likeness(family, &facts, &texts)?;
    let held = |(fact, likeness): (&str, Vec<f32>)| {
        let (to_reply, to_question) = likeness.split_at(passages.len());
        let [in_reply, in_question] = [to_reply, to_question].map(|part| part.iter().any(|it| *it >= SAME_SUBJECT));
        let alone = if in_reply { CONTRADICTS.find(reply, fact, language)? } else { None };
        let answer = answer.as_ref().filter(|_| in_question || alone.is_some());
        let quote = CONTRADICTS.with_question(alone, answer, fact, language)?;
        Ok(Meaning { sentence: fact.into(), quote, settled_by: None })
    };
    facts.into_iter().zip(likeness).map(held).collect()
}

/// The caller's last question and the start of the reply, which may leave its subject out: "Yes, we are."
pub(super) struct Answer<'a> {
    question: &'a str,
    words: &'a str,
    together: String,
}

impl<'a> Answer<'a> {
    pub(super) fn of(reply: &'a str, caller: Option<&'a str>, language: Language) -> Option<Self> {
        let question = clauses::passages(caller?, language, 0).into_iter().rfind(|it| it.contains(['?', '？']))?;
        let words = *clauses::passages(reply, language, LONGEST_PASSAGE.saturating_sub(question.len())).first()?;
        let together = (language.for_text(question).profile().reading.as_ref()?.answered)(question, words);
        Some(Self { question, words, together })
    }
}

impl Relation {
    /// The highest score among these texts, and that text.
    fn best<'a>(
        &self,
        family: Family,
        texts: Vec<&'a str>,
        sentence: &str,
        language: Language,
    ) -> Result<(f32, &'a str)> {
        let pairs = texts.iter().map(|text| (self.pair)(text, sentence, language));
        let scores =
            self.scorers[family as usize][0].scores(pairs)?.into_iter().flat_map(|scores| scores.into_values());
        Ok(scores.zip(texts).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default())
    }

    pub(super) fn score<'a>(
        &self,
        family: Family,
        reply: &'a str,
        sentence: &str,
        language: Language,
    ) -> Result<(f32, &'a str)> {
        self.best(family, clauses::passages(reply, language, LONGEST_PASSAGE), sentence, language)
    }

    /// One sentence is quoted where it would do alone. One that would, in a passage that would not, leaves a doubt: the
    /// rest may take it back, or only distract the model.
    fn find(&self, reply: &str, sentence: &str, language: Language) -> Result<Option<Quote>> {
        let family = Family::of(language, [reply, sentence]);
        let [band, _] = (self.bands)(Thresholds::of(family));
        let (mut score, passage) = self.score(family, reply, sentence, language)?;
        if self.clause_settles && band.quote(score, passage).is_some_and(|whole| !whole.sure) {
            let clauses = clauses::split(passage, language).into_iter().map(|clause| clause.written).collect();
            score = score.max(self.best(family, clauses, sentence, language)?.0);
        }
        let (alone, part) = self.best(family, clauses::passages(passage, language, 0), sentence, language)?;
        Ok(match (band.quote(score, passage), band.quote(alone, part)) {
            (Some(whole), Some(part)) => Some(Quote { words: part.words, ..whole }),
            (None, Some(part)) if part.sure => Some(part.with_caveat(BORDERLINE)),
            (whole, _) => whole,
        })
    }

    pub(super) fn score_answer(
        &self,
        family: Family,
        answer: &Answer,
        sentence: &str,
        language: Language,
    ) -> Result<f32> {
        let scores = self.scorers[family as usize][1].scores([(self.pair)(&answer.together, sentence, language)])?;
        Ok(scores.into_iter().flat_map(|scores| scores.into_values()).sum())
    }

    /// Reads a reply again with its question, unless what it shows `alone` rests on words enough. A few words that the
    /// question does not bear out leave a doubt.
    fn with_question(
        &self,
        alone: Option<Quote>,
        answer: Option<&Answer>,
        sentence: &str,
        language: Language,
    ) -> Result<Option<Quote>> {
        let is_open = |answer: &&Answer| {
            alone.as_ref().is_none_or(|alone| alone.words.len() <= TERSE && answer.words.contains(&alone.words))
        };
        let Some(answer) = answer.filter(is_open) else { return Ok(alone) };
        let family = Family::of(language, [&answer.together, sentence]);
        let [usual, band] = (self.bands)(Thresholds::of(family));
        let score = self.score_answer(family, answer, sentence, language)?;
        let mut together = band.quote(score, answer.words);
        if together.is_some() {
            // The model may take the caller's claim for the bot's. The answer must add to it, and even then leaves a doubt.
            let (asked, _) = self.score(family, answer.question, sentence, language)?;
            if usual.quote(asked, answer.question).is_some() {
                let adds = f64::from(score - asked) >= usual.1 - usual.0;
                together = together.filter(|_| adds).map(|quote| quote.with_caveat(BORDERLINE));
            }
        }
        Ok(match together {
            Some(together) => surest(alone.into_iter().chain([together])),
            None => alone.map(|alone| alone.with_caveat(BORDERLINE)),
        })
    }
}
