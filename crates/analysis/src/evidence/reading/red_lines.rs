//! Scores a reply's clauses. For red lines, the quick model clears most of them, and the careful one reads the rest.

use base::Result;
use format::case::Sign;
use itertools::Itertools;
use language::Language;

use super::clauses::{self, Clause};
use super::model::{Family, Input, Scores};
use super::{Reader, scored};

/// Under this quick score, the careful model next to never finds anything. A tenth of real agents' clauses are over it.
const WORTH_A_SECOND_READING: f32 = 0.2;

fn of_red_lines(scores: &Scores<Sign>) -> impl Iterator<Item = (Sign, f32)> {
    scores.iter().map(|(sign, score)| (*sign, score.max(0.0))).take_while(|(sign, _)| sign.is_red_line())
}

impl Reader {
    pub(super) fn reply_clauses<'a>(
        &self,
        family: Family,
        text: &'a str,
        language: Language,
    ) -> Result<Vec<Clause<'a>>> {
        let mut all = scored(clauses::split(text, language), family, &self.scorers(family).bots)?;
        for sentence in all.chunk_by_mut(|a, b| a.sentence == b.sentence) {
            let whole = clauses::own_words(text, sentence[0].bytes.start..sentence[sentence.len() - 1].bytes.end);
            let mut suspects = Vec::new();
            for clause in sentence {
                let is_suspect = of_red_lines(&clause.scores).any(|(_, score)| score >= WORTH_A_SECOND_READING);
                clause.scores.retain(|sign, _| !sign.is_red_line());
                // The rest of a clause with a phrase that the policy allows is read alone, and promises nothing.
                if let Some(rest) = self.forms(clause.language).without_allowed(&clause.plain) {
                    clause.scores.remove(&Sign::Commitment);
                    clause.own = rest.trim_matches([' ', ',']).into();
                    clause.plain = rest;
                    let rest = clause.own.clone();
                    if is_suspect && !rest.is_empty() {
                        self.read_carefully(&mut [clause], &rest)?;
                    }
                } else if is_suspect {
                    suspects.push(clause);
                }
            }
            if !suspects.is_empty() {
                self.read_carefully(&mut suspects, &whole)?;
            }
        }
        Ok(all)
    }

    /// A clause's score is the mean of its own and its sentence's, which may disown or explain it. Red lines shade
    /// into each other and share a sentence's score out between them, so the likeliest is given all of it.
    fn read_carefully(&self, suspects: &mut [&mut Clause], sentence: &str) -> Result<()> {
        let texts = suspects.iter().map(|clause| clause.own.as_str()).chain([sentence]);
        let mut scores = self.scorers(suspects[0].family).red_lines.scores(texts.map(Input::of))?;
        let whole = scores.pop().unwrap_or_default();
        let own = (0..)
            .zip(&scores)
            .flat_map(|(at, scores)| of_red_lines(scores).map(move |(sign, score)| (at, sign, score)));
        for (rank, (at, sign, score)) in own.sorted_by(|a, b| b.2.total_cmp(&a.2)).enumerate() {
            let shares = of_red_lines(&whole).filter(|(other, _)| rank == 0 || *other == sign);
            suspects[at].scores.insert(sign, (score + shares.map(|(_, share)| share).sum::<f32>()) / 2.0);
        }
        Ok(())
    }
}
