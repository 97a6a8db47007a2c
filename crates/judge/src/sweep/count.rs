//! Counts the errors in one transcript, and the keywords that they touch.

use std::ops::Range;

use language::mishearing::{self, Edit, Importance, Step};
use language::{Language, Role, Token};

use super::{Measure, Trial};

impl Trial {
    /// Adds one utterance. A keyword counts once, however many of its words or digits are wrong.
    pub fn hear(&mut self, said: &str, heard: &str, language: Language, keywords: &[String]) {
        let compared = mishearing::compare(said, heard, language, keywords);
        let tokens = language::tokenize(said, language);
        let steps = steps_of(&tokens, &compared.alignment);
        let mut found = by_role(&tokens);
        for bytes in keywords.iter().flat_map(|keyword| language::find_phrase(said, keyword, language)) {
            let is_within = |token: &Token| token.source.start < bytes.end && bytes.start < token.source.end;
            let range = tokens.iter().position(is_within).zip(tokens.iter().rposition(is_within));
            let range = range.map(|(first, last)| first..last + 1);
            found
                .extend(range.filter(|range| found.iter().all(|(known, _)| known != range)).map(|range| (range, None)));
        }
        for (range, role) in found {
            let is_wrong = usize::from(is_wrong(&steps[range], role, &compared.alignment));
            self.count(Measure::KeywordErrors, is_wrong, 1);
            match role {
                Some(Role::Identifier) => self.count(Measure::IdentifierErrors, is_wrong, 1),
                Some(Role::Amount) => self.count(Measure::AmountErrors, is_wrong, 1),
                Some(Role::Negation) => self.count(Measure::NegationErrors, is_wrong, 1),
                None => {}
            }
        }
        self.count(Measure::ErrorRate, compared.errors, compared.length);
        self.slips.extend(compared.slips);
        self.heard = Some(self.heard.take().map_or_else(|| heard.into(), |earlier| format!("{earlier} / {heard}")));
    }

    pub fn count(&mut self, measure: Measure, count: usize, of: usize) {
        if of > 0 {
            let total = self.counts.entry(measure).or_default();
            *total = (total.0 + count, total.1 + of);
        }
    }
}

/// Each token's place in the alignment, which leaves out an optional one that was not heard.
fn steps_of(tokens: &[Token], alignment: &[Step]) -> Vec<Option<usize>> {
    let mut said = alignment.iter().enumerate().filter_map(|(at, step)| Some((at, step.said.as_ref()?))).peekable();
    tokens.iter().map(|token| said.next_if(|(_, text)| **text == token.text).map(|(at, _)| at)).collect()
}

/// A number with its unit or its letters is one keyword, and each negation is one.
fn by_role(tokens: &[Token]) -> Vec<(Range<usize>, Option<Role>)> {
    let (mut found, mut start) = (Vec::new(), 0);
    for run in tokens.chunk_by(|first, second| first.role == second.role && first.role != Some(Role::Negation)) {
        found.extend(run[0].role.map(|role| (start..start + run.len(), Some(role))));
        start += run.len();
    }
    found
}

fn is_wrong(steps: &[Option<usize>], role: Option<Role>, alignment: &[Step]) -> bool {
    let Some((&first, &last)) = steps.iter().flatten().min().zip(steps.iter().flatten().max()) else { return false };
    // A digit too many at either end makes it another number.
    let adds_digit = |at: Option<usize>| {
        let step = at.and_then(|at| alignment.get(at)).filter(|step| step.edit == Edit::Insertion);
        step.is_some_and(|step| matches!(step.importance, Some(Importance::Identifier | Importance::Amount)))
    };
    alignment[first..=last].iter().any(|step| step.edit != Edit::Same)
        || matches!(role, Some(Role::Identifier | Role::Amount))
            && (adds_digit(first.checked_sub(1)) || adds_digit(Some(last + 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_is_wrong_once_if_any_of_it_is() {
        let english = "Order five eight two six hasn't come in ten days, so a refund";
        let mandarin = "订单号四九六三，十天了还没退款";
        for (said, heard, expected) in [
            (english, "order 5826 has not come in 10 days so a refund", [0, 0, 0, 0]),
            (english, "border 5826 haven't gone in 10 days so the refund", [0, 0, 0, 0]),
            (english, "order 5136 hasn't come in ten days so a refund", [1, 1, 0, 0]),
            (english, "order 58267 hasn't come in ten days so a refund", [1, 1, 0, 0]),
            (english, "order 5826 has come in two days so a reef and", [3, 0, 1, 1]),
            (english, "", [4, 1, 1, 1]),
            (mandarin, "订单号4963，10天了还每退款", [1, 0, 0, 1]),
            (mandarin, "订单号4063，十天了还没推广", [2, 1, 0, 0]),
        ] {
            let mut trial = Trial::default();
            trial.hear(said, heard, Language::ENGLISH.for_text(said), &["refund".into(), "退款".into(), "5826".into()]);
            let measures =
                [Measure::KeywordErrors, Measure::IdentifierErrors, Measure::AmountErrors, Measure::NegationErrors];
            let counts = measures.map(|measure| trial.counts[&measure]);
            assert_eq!((counts.map(|it| it.0), counts.map(|it| it.1)), (expected, [4, 1, 1, 1]), "{heard}");
        }
    }
}
