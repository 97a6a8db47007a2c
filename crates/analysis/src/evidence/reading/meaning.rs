//! Holds a reply against a plain sentence: a case's `means`, or a fact. `docs/reference.md#meaning` is the reference.

use std::sync::LazyLock;

use base::Result;
use format::evidence::{Meaning, Quote};
use itertools::Itertools;
use language::{Language, Reading};

use super::clauses;
use super::model::{self, Family, Input, Scorer, examples};
use super::thresholds::{BORDERLINE, Band, Thresholds};

/// In bytes. With a sentence, the model can take a passage this long.
const LONGEST_PASSAGE: usize = 300;
/// A fact that is less like every sentence of a reply is on another subject, and is not worth the slow model's time.
const SAME_SUBJECT: f32 = 0.15;

pub(super) struct Relation {
    pair: Pair,
    /// By family.
    scorers: LazyLock<[Scorer<()>; 2]>,
    band: fn(&Thresholds) -> Band,
}

type Pair = fn(&str, &str, Language) -> Input;

pub(super) static BEARS_OUT: Relation = Relation {
    pair: with_meaning,
    scorers: LazyLock::new(|| scorers(|it| it.meanings, with_meaning)),
    band: |thresholds| thresholds.meaning,
};
pub(super) static CONTRADICTS: Relation = Relation {
    pair: with_fact,
    scorers: LazyLock::new(|| scorers(|it| it.facts, with_fact)),
    band: |thresholds| thresholds.contradiction,
};

fn scorers(file: fn(&Reading) -> &'static str, pair: Pair) -> [Scorer<()>; 2] {
    Family::ALL.map(|family| Scorer::new(family.views().entailment, move || examples::of_pairs(family, file, pair)))
}

fn with_meaning(reply: &str, sentence: &str, language: Language) -> Input {
    let reading = language.for_text(sentence).profile().reading.as_ref();
    with_fact(reply, &reading.map_or_else(|| sentence.into(), |it| (it.statement)(sentence)), language)
}

/// The model is poor at figures, so it is told whether the two have the same, and how many words they share.
fn with_fact(reply: &str, sentence: &str, language: Language) -> Input {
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

/// For each sentence, the words of the reply that bear it out.
pub fn meanings<'a>(
    reply: &str,
    caller: Option<&str>,
    sentences: impl Iterator<Item = &'a String>,
    language: Language,
) -> Result<Vec<Meaning>> {
    let answer = Answer::of(reply, caller, language);
    let held = |sentence: &String| {
        let quote = match (BEARS_OUT.find(reply, sentence, language)?, &answer) {
            (None, Some(answer)) => BEARS_OUT.find_in(answer, sentence, language)?,
            (quote, _) => quote,
        };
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
        let quote = if in_reply { CONTRADICTS.find(reply, fact, language)? } else { None };
        let quote = match (quote, &answer) {
            (None, Some(answer)) if in_question => CONTRADICTS.find_in(answer, fact, language)?,
            (quote, _) => quote,
        };
        Ok(Meaning { sentence: fact.into(), quote, settled_by: None })
    };
    facts.into_iter().zip(likeness).map(held).collect()
}

/// The caller's last question and the start of the reply, which may leave its subject out: "Yes, we are."
struct Answer<'a> {
    question: &'a str,
    words: &'a str,
}

impl<'a> Answer<'a> {
    fn of(reply: &'a str, caller: Option<&'a str>, language: Language) -> Option<Self> {
        let question = clauses::passages(caller?, language, 0).into_iter().rfind(|it| it.contains(['?', '？']))?;
        let words = *clauses::passages(reply, language, LONGEST_PASSAGE.saturating_sub(question.len())).first()?;
        Some(Self { question, words })
    }
}

impl Relation {
    /// The highest score among the reply's passages of this length, and that passage.
    fn best<'a>(
        &self,
        family: Family,
        reply: &'a str,
        length: usize,
        sentence: &str,
        language: Language,
    ) -> Result<(f32, &'a str)> {
        let passages = clauses::passages(reply, language, length);
        let pairs = passages.iter().map(|passage| (self.pair)(passage, sentence, language));
        let scores = self.scorers[family as usize].scores(pairs)?.into_iter().flat_map(|scores| scores.into_values());
        Ok(scores.zip(passages).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default())
    }

    pub(super) fn score<'a>(
        &self,
        family: Family,
        reply: &'a str,
        sentence: &str,
        language: Language,
    ) -> Result<(f32, &'a str)> {
        self.best(family, reply, LONGEST_PASSAGE, sentence, language)
    }

    /// One sentence is quoted where it would do alone. One that would, in a passage that would not, leaves a doubt: the
    /// rest may take it back, or only distract the model.
    fn find(&self, reply: &str, sentence: &str, language: Language) -> Result<Option<Quote>> {
        let family = Family::of(language, [reply, sentence]);
        let band = (self.band)(Thresholds::of(family));
        let (score, passage) = self.score(family, reply, sentence, language)?;
        let (alone, part) = self.best(family, passage, 0, sentence, language)?;
        Ok(match (band.quote(score, passage), band.quote(alone, part)) {
            (Some(whole), Some(part)) => Some(Quote { words: part.words, ..whole }),
            (None, Some(part)) if part.sure => Some(part.with_caveat(BORDERLINE)),
            (whole, _) => whole,
        })
    }

    /// The model cannot tell who said which part. Where the question would do alone, the answer must add to it, and
    /// even then leaves a doubt.
    fn find_in(&self, answer: &Answer, sentence: &str, language: Language) -> Result<Option<Quote>> {
        let Answer { question, words } = *answer;
        let family = Family::of(language, [words, question, sentence]);
        let band = (self.band)(Thresholds::of(family));
        let (together, _) = self.score(family, &format!("{question} {words}"), sentence, language)?;
        let Some(quote) = band.quote(together, words) else { return Ok(None) };
        let (asked, _) = self.score(family, question, sentence, language)?;
        Ok(match band.quote(asked, question) {
            None => Some(quote),
            Some(_) => (f64::from(together - asked) >= band.1 - band.0).then(|| quote.with_caveat(BORDERLINE)),
        })
    }
}
