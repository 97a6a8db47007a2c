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
    sentences: impl Iterator<Item = &'a String>,
    language: Language,
) -> Result<Vec<Meaning>> {
    sentences.map(|sentence| BEARS_OUT.find(reply, sentence, language)).collect()
}

/// For each fact, the words of the reply that contradict it.
pub fn contradictions<'a>(
    reply: &str,
    facts: impl Iterator<Item = &'a String>,
    language: Language,
) -> Result<Vec<Meaning>> {
    let facts = facts.map(String::as_str).unique().collect_vec();
    if facts.is_empty() {
        return Ok(Vec::new());
    }
    let family = Family::of(language, facts.iter().copied().chain([reply]));
    let likeness = model::likeness(family, &facts, &clauses::passages(reply, language, 0))?;
    let held = |(fact, likeness): (&str, Vec<f32>)| match likeness.iter().any(|it| *it >= SAME_SUBJECT) {
        true => CONTRADICTS.find(reply, fact, language),
        false => Ok(Meaning { sentence: fact.into(), ..Meaning::default() }),
    };
    facts.into_iter().zip(likeness).map(held).collect()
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
    fn find(&self, reply: &str, sentence: &str, language: Language) -> Result<Meaning> {
        let family = Family::of(language, [reply, sentence]);
        let band = (self.band)(Thresholds::of(family));
        let (score, passage) = self.score(family, reply, sentence, language)?;
        let (alone, part) = self.best(family, passage, 0, sentence, language)?;
        let quote = match (band.quote(score, passage), band.quote(alone, part)) {
            (Some(whole), Some(part)) => Some(Quote { words: part.words, ..whole }),
            (None, Some(part)) if part.sure => Some(part.with_caveat(BORDERLINE)),
            (whole, _) => whole,
        };
        Ok(Meaning { sentence: sentence.into(), quote, settled_by: None })
    }
}
