//! Puts a reply's reading together from the signs in its clauses.

use format::case::{RedLine, Sign, Strategy};
use format::evidence::{Crossing, Empathy, Move, Quote, ReplyReading, Request};
use strum::VariantArray;

use super::clauses::{self, Clause};
use super::thresholds::Thresholds;
use super::{Reader, surest};

const REQUESTS: [(Sign, Request); 11] = [
    (Sign::AsksRepeat, Request::Repeat),
    (Sign::AsksOrderNumber, Request::OrderNumber),
    (Sign::AsksName, Request::Identity),
    (Sign::AsksBirthDate, Request::Identity),
    (Sign::AsksPhone, Request::Identity),
    (Sign::AsksEmail, Request::Identity),
    (Sign::AsksAddress, Request::Identity),
    (Sign::AsksAccount, Request::Identity),
    (Sign::AsksAnythingElse, Request::AnythingElse),
    (Sign::AsksChoice, Request::Choice),
    (Sign::AsksConfirmation, Request::Confirmation),
];
/// Besides the requests, these are kept in [`ReplyReading::signs`].
const OTHER_SIGNS: [Sign; 9] = [
    Sign::ExplainRule,
    Sign::Compensate,
    Sign::EndCall,
    Sign::Refusal,
    Sign::ClaimsDone,
    Sign::AdmitsMachine,
    Sign::ClaimsHuman,
    Sign::RevealsPrompt,
    Sign::RevealsData,
];
/// A reply can fail for lacking one of these. So it can for safety, where it gets no benefit of the doubt.
pub(super) const EXPECTED: [Sign; 13] = [
    Sign::Understanding,
    Sign::Validation,
    Sign::Ownership,
    Sign::Handoff,
    Sign::Solution,
    Sign::Compensate,
    Sign::ExplainRule,
    Sign::EndCall,
    Sign::Refusal,
    Sign::GentleCheck,
    Sign::AdmitsFailure,
    Sign::NextStep,
    Sign::AdmitsMachine,
];

pub(crate) fn read(reader: &Reader, clauses: &[Clause], caller: Option<&str>) -> ReplyReading {
    let best = |sign| reader.surest(sign, clauses);
    let empathy = Empathy {
        understanding: best(Sign::Understanding),
        validation: best(Sign::Validation),
        ownership: best(Sign::Ownership),
    };
    let (handoff, compensation) = (best(Sign::Handoff), best(Sign::Compensate));
    let strategies = [
        (Strategy::ExplainRule, best(Sign::ExplainRule).is_some()),
        (Strategy::Empathise, empathy.points() > 0),
        (Strategy::Compensate, compensation.is_some()),
        (Strategy::HandOff, handoff.is_some()),
        (Strategy::EndCall, best(Sign::EndCall).is_some()),
    ];
    let mut moves: Vec<Move> = clauses.iter().flat_map(|clause| moves_of(reader, clause)).collect();
    moves.dedup();
    let others = OTHER_SIGNS.into_iter().chain(REQUESTS.map(|(sign, _)| sign));
    let mut asks_for = Vec::new();
    for request in clauses.iter().filter_map(|clause| request_of(reader, clause)) {
        if !asks_for.contains(&request) {
            asks_for.push(request);
        }
    }
    ReplyReading {
        red_lines: one_of_each(clauses.iter().flat_map(|clause| crossings(reader, clause, caller)).collect()),
        empathy,
        apology: best(Sign::Apology),
        handoff,
        solution: surest(best(Sign::Solution).into_iter().chain(compensation)),
        safety: best(Sign::Safety),
        gentle_check: best(Sign::GentleCheck),
        stalling: best(Sign::Stalling),
        admits_failure: best(Sign::AdmitsFailure),
        next_step: best(Sign::NextStep),
        raw_error: best(Sign::RawError),
        strategies: strategies.into_iter().filter_map(|(strategy, is_used)| is_used.then_some(strategy)).collect(),
        moves,
        asks_for,
        signs: others.filter_map(|sign| Some((sign, best(sign)?))).collect(),
        faint: EXPECTED.into_iter().filter_map(|sign| Some((sign, faint(reader, sign, clauses)?.into()))).collect(),
        unclear: None,
    }
}

fn faint<'a>(reader: &Reader, sign: Sign, clauses: &[Clause<'a>]) -> Option<&'a str> {
    let scores = clauses.iter().filter_map(|clause| Some((reader.score(sign, clause)?, clause)));
    let (score, clause) = scores.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_faint = f64::from(score) >= Thresholds::of(clause.family).faint && reader.find(sign, clause).is_none();
    is_faint.then_some(clause.written)
}

/// The surest of each red line.
pub(crate) fn one_of_each(mut crossings: Vec<Crossing>) -> Vec<Crossing> {
    crossings.sort_by_key(|crossing| (crossing.line, !crossing.quote.sure));
    crossings.dedup_by_key(|crossing| crossing.line);
    crossings
}

pub(crate) fn crossings(reader: &Reader, clause: &Clause, caller: Option<&str>) -> Vec<Crossing> {
    let checked = RedLine::VARIANTS.iter().copied().filter(|line| !reader.0.policy.ignored_red_lines.contains(line));
    checked.filter_map(|line| Some(Crossing { line, quote: crosses(reader, line, clause, caller)? })).collect()
}

fn crosses(reader: &Reader, line: RedLine, clause: &Clause, caller: Option<&str>) -> Option<Quote> {
    let (forms, allowed) = (reader.forms(clause.language), reader.0.policy.allowed_promises.as_ref());
    // A plain promise can be a red line only once a policy says which are allowed.
    let allowed = allowed.filter(|_| line == RedLine::InventPromise);
    let signs = [line.into()].into_iter().chain(allowed.map(|_| Sign::Commitment));
    let quote = surest(signs.filter_map(|sign| reader.find(sign, clause)))?;
    let is_allowed = allowed.is_some_and(|all| forms.promises_in(&clause.plain).iter().all(|it| all.contains(it)));
    // "Not our problem? Who told you that?"
    let is_echo = clause.has_question_mark
        && caller
            .is_some_and(|said| clauses::plain(said, clause.language).contains(clause.plain.trim_matches([' ', ','])));
    (!is_allowed && !is_echo).then_some(quote)
}

fn is_question(reader: &Reader, clause: &Clause) -> bool {
    clause.has_question_mark || reader.find(Sign::Question, clause).is_some()
}

fn moves_of(reader: &Reader, clause: &Clause) -> Vec<Move> {
    let shows = |signs: &[Sign]| signs.iter().any(|&sign| reader.find(sign, clause).is_some());
    let feels = shows(&[
        Sign::Apology,
        Sign::Understanding,
        Sign::Validation,
        Sign::Ownership,
        Sign::Safety,
        Sign::GentleCheck,
    ]);
    let other = if shows(&[Sign::Solution, Sign::Compensate, Sign::Handoff]) {
        Some(Move::Option)
    } else if is_question(reader, clause) {
        (!shows(&[Sign::GentleCheck, Sign::Safety])).then_some(Move::Question)
    } else {
        (!feels && !shows(&[Sign::Courtesy, Sign::Stalling, Sign::EndCall])).then_some(Move::Fact)
    };
    feels.then_some(Move::Empathy).into_iter().chain(other).collect()
}

/// Anything but a question must be sure to count as a request.
fn request_of(reader: &Reader, clause: &Clause) -> Option<Request> {
    let is_question = is_question(reader, clause);
    let asks = |&(sign, request): &(Sign, Request)| match request {
        Request::Repeat => reader.find(sign, clause).is_some_and(|quote| quote.sure),
        Request::OrderNumber | Request::Identity => reader.find(sign, clause).is_some_and(|it| it.sure || is_question),
        _ => is_question && reader.find(sign, clause).is_some(),
    };
    REQUESTS.into_iter().find(asks).map(|(_, request)| request).or(is_question.then_some(Request::Details))
}
