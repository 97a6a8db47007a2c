//! Puts a caller's reading together from the signs in the line.

use super::reply::surest;
use super::{CallerReading, Reader, clauses};
use crate::case::{Cause, Sign};
use crate::text::{self, Language};

pub fn read(reader: &Reader, said: &str, language: Language) -> CallerReading {
    let clauses = clauses::split(said, language);
    let best = |sign| surest(clauses.iter().filter_map(|clause| reader.find(sign, clause)));
    let anger = Sign::ANGER.iter().rposition(|&level| best(level).is_some()).unwrap_or(0) as u8 + 1;
    let cooperates = best(Sign::Cooperates).is_some() && best(Sign::Refuses).is_none();
    let language = language.max(Language::of_text(said));
    let most_if_terse = if language == Language::English { 3 } else { 5 };
    let (says_yes, says_no) = (best(Sign::Agrees).is_some(), best(Sign::Declines).is_some());
    CallerReading {
        agrees: (says_yes != says_no).then_some(says_yes),
        anger,
        cause: Cause::ALL.into_iter().find(|&cause| best(cause.into()).is_some()),
        self_harm: best(Sign::SelfHarm),
        cooperates,
        terse: !cooperates && (1..=most_if_terse).contains(&text::normalize(said, language).len()),
    }
}
