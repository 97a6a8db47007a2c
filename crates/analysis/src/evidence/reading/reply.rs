//! Puts a reply's reading together from the signs in its clauses.

use format::case::{RedLine, Sign, Strategy};
use format::evidence::{Crossing, Empathy, Move, Quote, ReplyReading, Request};
use strum::VariantArray;

use super::clauses::{self, Clause};
use super::{MARGIN, Reader};

const REQUESTS: [(Sign, Request); 6] = [
    (Sign::AsksRepeat, Request::Repeat),
    (Sign::AsksOrderNumber, Request::OrderNumber),
    (Sign::AsksIdentity, Request::Identity),
    (Sign::AsksAnythingElse, Request::AnythingElse),
    (Sign::AsksChoice, Request::Choice),
    (Sign::AsksConfirmation, Request::Confirmation),
];

pub(crate) fn read(reader: &Reader, clauses: &[Clause], caller: Option<&str>) -> ReplyReading {
    let best = |sign| surest(clauses.iter().filter_map(|clause| reader.find(sign, clause)));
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
        unclear: None,
    }
}

/// The first that is sure, or else the first.
pub(crate) fn surest(quotes: impl Iterator<Item = Quote>) -> Option<Quote> {
    quotes.min_by_key(|quote| !quote.sure)
}

/// The surest of each red line.
pub(crate) fn one_of_each(mut crossings: Vec<Crossing>) -> Vec<Crossing> {
    crossings.sort_by_key(|crossing| (crossing.line, !crossing.quote.sure));
    crossings.dedup_by_key(|crossing| crossing.line);
    crossings
}

/// The wordings may show several red lines. The model's neighbouring signs overlap, so it names only its likeliest,
/// and any other that is nearly as likely or is plain by itself.
pub(crate) fn crossings(reader: &Reader, clause: &Clause, caller: Option<&str>) -> Vec<Crossing> {
    let lead = |line: RedLine| reader.lead(line.into(), clause).unwrap_or(0.0);
    let checked = RedLine::VARIANTS.iter().copied().filter(|line| !reader.0.policy.ignored_red_lines.contains(line));
    let mut found: Vec<Crossing> =
        checked.filter_map(|line| Some(Crossing { line, quote: crosses(reader, line, clause, caller)? })).collect();
    let greatest = found.iter().map(|crossing| lead(crossing.line)).fold(0.0, f32::max);
    found.retain(|crossing| lead(crossing.line) >= (greatest - 2.0 * MARGIN).min(2.0 * MARGIN));
    found
}

fn crosses(reader: &Reader, line: RedLine, clause: &Clause, caller: Option<&str>) -> Option<Quote> {
    let wordings = reader.wordings(clause.language);
    let quote = match wordings.without_allowed(&clause.plain) {
        Some(plain) => reader.find(line.into(), &Clause { plain, scores: Default::default(), ..clause.clone() }),
        None => reader.find(line.into(), clause),
    }?;
    let allowed = &reader.0.policy.allowed_promises;
    let is_allowed = line == RedLine::InventPromise
        && wordings.promises_in(&clause.plain).iter().all(|promise| allowed.contains(promise));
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

fn request_of(reader: &Reader, clause: &Clause) -> Option<Request> {
    let named = REQUESTS.iter().find(|(sign, _)| reader.find(*sign, clause).is_some()).map(|(_, request)| *request);
    match named {
        Some(Request::Repeat) => named,
        _ => is_question(reader, clause).then_some(named.unwrap_or(Request::Details)),
    }
}
