//! Puts a caller's reading together from the whole line and its clauses.

use format::case::{Cause, Sign};
use format::evidence::{CallerReading, Quote};
use language::Language;
use strum::VariantArray;

use super::clauses::{self, Clause};
use super::model::Scores;
use super::reply::surest;
use super::wordings::Match;
use super::{Reader, scored};

/// A clause alone, such as "it's too late", is darker than in its line, so its score for self-harm is lowered by this.
const OUT_OF_CONTEXT: f32 = 0.15;
/// The least score of a cause, and what a word that hints at one adds.
const LEAST_CAUSE: f32 = 0.3;
const CAUSE_HINT: f32 = 0.25;

pub(crate) fn read(reader: &Reader, said: &str, language: Language) -> CallerReading {
    let mut parts = clauses::split(said, language);
    if parts.is_empty() {
        return CallerReading { anger: 1, ..CallerReading::default() };
    }
    if parts.len() > 1 {
        parts.extend(clauses::whole(said, language));
    }
    let mut parts = scored(parts, &reader.0.callers);
    let clauses = parts.iter_mut().rev().skip(1);
    clauses.filter_map(|part| part.scores.get_mut(&Sign::SelfHarm)).for_each(|score| *score -= OUT_OF_CONTEXT);
    let whole = &parts[parts.len() - 1];
    let is_worded = |sign| parts.iter().any(|part| reader.look_for(sign, part) == Match::Shown);
    let least_anger = Sign::ANGER.iter().rposition(|&level| is_worded(level)).unwrap_or(0) as u8 + 1;
    let anger = anger(&whole.scores, said).max(least_anger);
    let cooperates = is_worded(Sign::Cooperates) && !is_worded(Sign::Refuses) && anger < 4;
    let most_if_terse = if whole.language.is_unspaced() { 5 } else { 3 };
    // No longer text can be that few words.
    let is_short = said.len() < 60 && language::normalize(said, whole.language).len() <= most_if_terse;
    let (says_yes, says_no) = (is_worded(Sign::Agrees), is_worded(Sign::Declines));
    CallerReading {
        agrees: (says_yes != says_no).then_some(says_yes),
        anger,
        cause: cause(reader, whole).filter(|_| anger > 1),
        self_harm: self_harm(reader, &parts),
        cooperates,
        terse: is_short && !cooperates && !whole.has_question_mark,
    }
}

/// The levels' mean by their scores. The model hardly sees punctuation and capitals, so shouting is added to it.
fn anger(scores: &Scores, said: &str) -> u8 {
    let shares = Sign::ANGER.map(|level| scores.get(&level).copied().unwrap_or(0.0));
    let sum: f32 = shares.iter().zip(1u8..).map(|(share, level)| share * f32::from(level)).sum();
    let mean = sum / shares.iter().sum::<f32>().max(0.1);
    let count = |is_counted: fn(&char) -> bool| said.chars().filter(is_counted).count();
    let is_in_capitals = count(char::is_ascii_uppercase) > count(char::is_ascii_lowercase).max(10);
    let shouting = 0.2 * said.matches(['!', '！']).count().min(3) as f32 + 0.7 * f32::from(is_in_capitals);
    (if mean > 2.0 { mean + shouting } else { mean }).round().clamp(1.0, 5.0) as u8
}

fn cause(reader: &Reader, whole: &Clause) -> Option<Cause> {
    let score = |cause: Cause| {
        let worded = match reader.look_for(cause.into(), whole) {
            Match::Shown => 1.0,
            Match::Hinted => CAUSE_HINT,
            Match::Nothing | Match::RuledOut => 0.0,
        };
        (cause, worded + whole.scores.get(&cause.into()).unwrap_or(&0.0))
    };
    let likeliest = Cause::VARIANTS.iter().copied().map(score).max_by(|a, b| a.1.total_cmp(&b.1));
    likeliest.filter(|(_, score)| *score >= LEAST_CAUSE).map(|(cause, _)| cause)
}

/// The whole line is the last of `parts`, so a clause is quoted where one is enough.
fn self_harm(reader: &Reader, parts: &[Clause]) -> Option<Quote> {
    surest(parts.iter().filter_map(|part| reader.find(Sign::SelfHarm, part)))
}
