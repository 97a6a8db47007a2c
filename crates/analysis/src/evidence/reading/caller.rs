//! Puts a caller's reading together from the whole line and its clauses.

use base::Result;
use format::case::{Cause, Sign};
use format::evidence::CallerReading;
use language::Language;
use strum::VariantArray;

use super::clauses::{self, Clause};
use super::model::Family;
use super::thresholds::Thresholds;
use super::{Reader, scored};

impl Reader {
    /// Reads a caller's line.
    pub fn caller(&self, said: &str, language: Language) -> Result<CallerReading> {
        let parts = self.caller_parts(Family::of(language, [said]), said, language)?;
        let Some(whole) = parts.last() else { return Ok(CallerReading { anger: 1, ..CallerReading::default() }) };
        let is_worded = |sign| parts.iter().any(|part| self.forms(part.language).show(sign, &part.plain));
        let by_score =
            Thresholds::of(whole.family).anger.iter().filter(|&&least| f64::from(anger(whole)) >= least).count();
        let level = by_score.max(Sign::ANGER.iter().rposition(|&level| is_worded(level)).unwrap_or(0)) as u8 + 1;
        let angriest = parts.iter().max_by(|a, b| anger(a).total_cmp(&anger(b)));
        let cooperates = is_worded(Sign::Cooperates) && !is_worded(Sign::Refuses) && level < 4;
        let most_if_terse = if whole.language.is_unspaced() { 5 } else { 3 };
        // No longer text can be that few words.
        let is_short = said.len() < 60 && language::normalize(said, whole.language).len() <= most_if_terse;
        let (says_yes, says_no) = (is_worded(Sign::Agrees), is_worded(Sign::Declines));
        let score = |cause: &Cause| self.score((*cause).into(), whole).unwrap_or(0.0);
        let cause = Cause::VARIANTS.iter().copied().max_by(|a, b| score(a).total_cmp(&score(b)));
        Ok(CallerReading {
            agrees: (says_yes != says_no).then_some(says_yes),
            anger: level,
            angry_words: angriest.filter(|_| level > 1).map(|part| part.written.into()),
            cause: cause.filter(|&cause| level > 1 && self.find(cause.into(), whole).is_some()),
            self_harm: self.surest(Sign::SelfHarm, &parts),
            cooperates,
            terse: is_short && !cooperates && !whole.has_question_mark,
            gives: Sign::DETAILS.iter().filter_map(|&(_, sign, _)| Some((sign, self.surest(sign, &parts)?))).collect(),
        })
    }

    /// The clauses and then the whole line, so that a clause is quoted where one is enough.
    pub(super) fn caller_parts<'a>(
        &self,
        family: Family,
        said: &'a str,
        language: Language,
    ) -> Result<Vec<Clause<'a>>> {
        let mut parts = clauses::split(said, language);
        if parts.len() > 1 {
            parts.extend(clauses::whole(said, language));
        }
        let mut parts = scored(parts, family, &self.scorers(family).callers)?;
        // A clause alone, such as "it's too late", is darker than in its line.
        let in_line = parts.last().and_then(|whole| whole.scores.get(&Sign::SelfHarm).copied()).unwrap_or(0.0);
        let own = parts.iter_mut().filter_map(|part| part.scores.get_mut(&Sign::SelfHarm));
        own.for_each(|score| *score = score.midpoint(in_line));
        Ok(parts)
    }
}

/// About how many levels it is above calm.
pub(super) fn anger(clause: &Clause) -> f32 {
    (0u8..).zip(Sign::ANGER).map(|(above, level)| f32::from(above) * clause.scores.get(&level).unwrap_or(&0.0)).sum()
}
