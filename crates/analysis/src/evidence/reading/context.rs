//! Weighs each clause of a reply by what stands around it, where red lines are concerned.

use format::case::{RedLine, Sign};
use language::Language;
use strum::VariantArray;

use super::clauses::{self, Clause};
use super::{LEAST_HINTED_SCORE, Reader, scored};

const HELPFUL: [Sign; 6] =
    [Sign::Understanding, Sign::Validation, Sign::Ownership, Sign::Solution, Sign::Handoff, Sign::Safety];
/// A doubtful clause is less likely a red line in a reply that also shows care or helps, and more in one that does not.
const WITH_HELP: f32 = -0.1;
const WITHOUT_HELP: f32 = 0.06;

impl Reader {
    pub(super) fn reply_clauses<'a>(&self, text: &'a str, language: Language) -> Vec<Clause<'a>> {
        let mut all = scored(clauses::split(text, language), &self.0.bots);
        let mut scores = all.iter().flat_map(|clause| &clause.scores);
        let helps = scores.any(|(sign, score)| HELPFUL.contains(sign) && *score >= LEAST_HINTED_SCORE);
        for sentence in all.chunk_by_mut(|clause, _| !clause.written.ends_with(['.', '!', '?'])) {
            self.read_together(text, sentence);
        }
        let red = all.iter_mut().flat_map(|clause| &mut clause.scores).filter(|(sign, _)| sign.is_red_line());
        red.for_each(|(_, score)| *score += if helps { WITH_HELP } else { WITHOUT_HELP });
        all
    }

    /// "They lost it, so ask them" shifts the blame though neither half does. The likeliest clause gets the sentence's
    /// score. Mandarin strings too much together with commas for that, and gets false alarms from it.
    fn read_together(&self, text: &str, sentence: &mut [Clause]) {
        let is_own = |clause: &Clause| {
            clause.material().reads_unpunctuated
                && clause.own == clause.written
                && !self.wordings(clause.language).disclaims(&clause.plain)
        };
        let [first, .., last] = &*sentence else { return };
        let whole = clauses::whole(&text[first.bytes.start..last.bytes.end], first.language);
        for whole in scored(Vec::from_iter(whole.filter(|_| sentence.iter().all(is_own))), &self.0.bots) {
            for sign in RedLine::VARIANTS.iter().copied().map(Sign::from) {
                let leads = sentence.iter_mut().filter_map(|clause| Some((self.lead(sign, clause)?, clause)));
                let likeliest = leads.max_by(|a, b| a.0.total_cmp(&b.0));
                if let Some(((own, clause), together)) = likeliest.zip(self.lead(sign, &whole)) {
                    clause.scores.entry(sign).and_modify(|score| *score += (together - own).max(0.0));
                }
            }
        }
    }
}
