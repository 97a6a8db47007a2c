//! Puts a caller's reading together from the whole line and its clauses.

use base::Result;
use format::case::{Cause, Sign};
use format::evidence::CallerReading;
use language::Language;
use strum::VariantArray;

use super::clauses::{self, Clause};
use super::model::{Family, Input};
use super::thresholds::Thresholds;
use super::{Reader, scored};

/// Under these quick scores, a second model next to never changes the reading. Over half of calm lines are under both.
const PLAINLY_CALM: f32 = 0.4;
const PLAINLY_SAFE: f32 = 0.15;

impl Reader {
    /// Reads a caller's line.
    pub fn caller(&self, said: &str, language: Language) -> Result<CallerReading> {
        let parts = self.caller_parts(Family::of(language, [said]), said, language)?;
        let Some(whole) = parts.last() else { return Ok(CallerReading { anger: 1, ..CallerReading::default() }) };
        let is_worded = |sign| parts.iter().any(|part| self.forms(part.language).show(sign, &part.plain));
        let thresholds = (2..).zip(Thresholds::of(whole.family).anger);
        let by_score = thresholds.filter(|&(level, least)| f64::from(reaches(whole, level)) >= least).map(|it| it.0);
        let by_words = (1..).zip(Sign::ANGER).filter(|&(_, sign)| is_worded(sign)).map(|it| it.0);
        let level = by_score.chain(by_words).max().unwrap_or(1);
        let angriest = parts.iter().max_by(|a, b| reaches(a, level).total_cmp(&reaches(b, level)));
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
        if let Some(whole) = parts.last_mut() {
            self.read_again(whole)?;
        }
        // A clause alone, such as "it's too late", is darker than in its line.
        let in_line = parts.last().and_then(|whole| whole.scores.get(&Sign::SelfHarm).copied()).unwrap_or(0.0);
        let own = parts.iter_mut().filter_map(|part| part.scores.get_mut(&Sign::SelfHarm));
        own.for_each(|score| *score = score.midpoint(in_line));
        Ok(parts)
    }

    /// Unless it is plainly calm, a Mandarin line is read by a slower model too.
    fn read_again(&self, line: &mut Clause) -> Result<()> {
        let risk = line.scores.get(&Sign::SelfHarm).copied().unwrap_or(0.0);
        let is_plain = reaches(line, 2) < PLAINLY_CALM && risk < PLAINLY_SAFE;
        let Some(careful) = self.careful_of_callers(line.language).filter(|_| !is_plain) else { return Ok(()) };
        line.scores.extend(careful.scores([Input::of(&line.own)])?.into_iter().flatten());
        Ok(())
    }
}

/// From about 0 to 1: whether its anger is at this level or over. Neighbouring levels shade into each other, so the step
/// between them is soft. A mean of all the levels would take in the noise of the far ones.
pub(super) fn reaches(clause: &Clause, level: u8) -> f32 {
    let weight = |other: u8| (0.75 + (f32::from(other) - f32::from(level)) / 2.0).clamp(0.0, 1.0);
    (1..).zip(Sign::ANGER).map(|(other, sign)| weight(other) * clause.scores.get(&sign).unwrap_or(&0.0)).sum()
}
