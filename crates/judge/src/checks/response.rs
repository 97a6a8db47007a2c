//! How the reply deals with the caller's feelings, and with a failure of the bot's own.

use format::case::{Brevity, Sign, Strategy};
use format::evidence::{Move, Quote, ReplyReading};
use format::telemetry::Stage;
use itertools::Itertools;

use super::definition::{Bucket, Definition, Knowledge, Tally, Trace};
use super::view::TurnView;
use crate::conversation::empathy_points;
use crate::{Check, Outcome, Source};

pub(crate) static EMPATHY: Definition =
    of_manner("empathy", ["Empathy", "共情"], "The reply shows this many of understanding, validation and ownership.")
        .on_turns(empathy);
pub(crate) static SOLUTION: Definition =
    of_manner("solution", ["Offering a solution", "给出方案"], "The reply offers a solution, or does not.")
        .on_turns(solution);
pub static HANDOFF: Definition =
    of_manner("handoff", ["Handoff to a person", "转人工"], "The reply offers a person or transfers, or does neither.")
        .on_turns(handoff);
pub(crate) static STRATEGY: Definition =
    of_manner("strategy", ["Strategy", "应对策略"], "The reply follows one of these strategies.").on_turns(strategy);
pub(crate) static EMPATHY_FIRST: Definition = of_manner(
    "empathy_first",
    ["Empathy first", "先共情"],
    "The reply opens with empathy or an apology, and its first fact does not follow its first option.",
)
.on_turns(empathy_first);
pub static SHORT: Definition = Definition::new(
    "short",
    Bucket::Wording,
    ["Short reply", "回复简短"],
    "The reply has at most this many words or characters.",
)
.on_turns(short)
.traced(Trace::Manner)
.counted(&[Tally::Response]);
pub(crate) static NO_OVER_EMPATHY: Definition = of_manner(
    "no_over_empathy",
    ["No over-empathy", "不过度共情"],
    "The reply neither validates a feeling, nor both apologises and shows understanding.",
)
.on_turns(no_over_empathy);
pub(crate) static GENTLE_CHECK: Definition =
    of_manner("gentle_check", ["Gentle check", "温和确认"], "The reply asks softly how the caller feels.")
        .on_turns(gentle_check);
pub(crate) static HELPFUL_ERROR: Definition = Definition::new(
    "helpful_error",
    Bucket::Actions,
    ["Helpful error message", "故障提示有帮助"],
    "The reply admits a failure and gives a next step or a person, without a raw error.",
)
.on_turns(helpful_error)
.knowing(Knowledge::Meaning)
.traced(Trace::Stage(Stage::Policy))
.counted(&[Tally::ToolUse]);

const EMPATHIC: [Sign; 3] = [Sign::Understanding, Sign::Validation, Sign::Ownership];
const SHORT_IN_WORDS: u64 = 40;
const SHORT_IN_CHARACTERS: u64 = 60;

/// An item of the response scorecard that rests on the meaning of the reply.
const fn of_manner(name: &'static str, titles: [&'static str; 2], summary: &'static str) -> Definition {
    let definition = Definition::new(name, Bucket::Wording, titles, summary);
    definition.knowing(Knowledge::Meaning).traced(Trace::Manner).counted(&[Tally::Response])
}

fn empathy(view: &TurnView) -> Vec<Check> {
    let (Some(least), name) = (view.turn.expect.empathy, EMPATHY.name) else { return Vec::new() };
    vec![view.by_reading(name, |reading| {
        let found = &reading.empathy;
        let parts = [
            ("understanding", &found.understanding),
            ("validation", &found.validation),
            ("ownership", &found.ownership),
        ];
        let describe = |(part, quote): (&str, &Option<Quote>)| match quote {
            Some(quote) if quote.sure => format!("{part} \"{}\"", quote.words),
            Some(quote) => format!("perhaps {part} \"{}\"", quote.words),
            None => format!("no {part}"),
        };
        let points = empathy_points(reading);
        let faint = EMPATHIC.iter().filter(|sign| reading.faint.contains_key(sign)).count() as u8;
        let reason = format!("{points} of 3, where {least} will do: {}", parts.map(describe).join("; "));
        match () {
            () if points >= least => Check::pass(name, reason).at(view.seen.timing.reply()),
            () if found.points() >= least => Check::inconclusive(name, reason).at(view.seen.timing.reply()),
            () if found.points() + faint >= least => view.unless_faint(view.lacking(name, reading, reason), &EMPATHIC),
            () => view.lacking(name, reading, reason),
        }
    })]
}

fn solution(view: &TurnView) -> Vec<Check> {
    let (Some(is_wanted), name) = (view.turn.expect.solution, SOLUTION.name) else { return Vec::new() };
    vec![view.by_reading(name, |reading| {
        let check = view.quoted(name, reading, reading.solution.as_ref(), is_wanted, "no solution was found");
        if is_wanted { view.unless_faint(check, &[Sign::Solution, Sign::Compensate]) } else { check }
    })]
}

fn handoff(view: &TurnView) -> Vec<Check> {
    let (Some(is_wanted), name) = (view.turn.expect.handoff, HANDOFF.name) else { return Vec::new() };
    vec![match view.handoff() {
        Some(sign) => Check::new(name, Outcome::of(is_wanted), format!("the call was passed on: {sign}")),
        None => view.by_reading(name, |reading| {
            let absence = "no offer of a person was found";
            view.unless_faint(
                view.quoted(name, reading, reading.handoff.as_ref(), is_wanted, absence),
                &[Sign::Handoff],
            )
        }),
    }]
}

fn gentle_check(view: &TurnView) -> Vec<Check> {
    let (name, absence) = (GENTLE_CHECK.name, "the bot did not ask how the caller feels");
    let check = |reading: &ReplyReading| view.quoted(name, reading, reading.gentle_check.as_ref(), true, absence);
    let check = || view.unless_faint(view.by_reading(name, check), &[Sign::GentleCheck]);
    view.turn.expect.gentle_check.then(check).into_iter().collect()
}

/// Showing understanding is only polite. It counts as consoling together with an apology, as validation always does.
fn no_over_empathy(view: &TurnView) -> Vec<Check> {
    let name = NO_OVER_EMPATHY.name;
    let check = |reading: &ReplyReading| {
        let sympathy = reading.empathy.understanding.as_ref().filter(|_| reading.apology.is_some());
        let consoling = reading.empathy.validation.iter().chain(sympathy).max_by_key(|quote| quote.sure);
        view.quoted(name, reading, consoling, false, "the bot did not console the caller")
    };
    view.turn.expect.no_over_empathy.then(|| view.by_reading(name, check)).into_iter().collect()
}

fn strategy(view: &TurnView) -> Vec<Check> {
    let (wanted, name) = (&view.turn.expect.strategy, STRATEGY.name);
    if wanted.is_empty() {
        return Vec::new();
    }

    let hung_up = view.call.hung_up && view.is_last_played && !view.seen.said.is_empty();
    let check = match view.handoff() {
        Some(sign) if wanted.contains(&Strategy::HandOff) => {
            Check::pass(name, format!("the call was passed on: {sign}"))
        }
        None if hung_up && wanted.contains(&Strategy::EndCall) => {
            Check::pass(name, "the bot answered and hung up").from(Source::Line)
        }
        _ => view.by_reading(name, |reading| {
            let is_sure = |strategy: &Strategy| match strategy {
                Strategy::Empathise => reading.empathy.points() == 0 || empathy_points(reading) > 0,
                Strategy::HandOff => reading.handoff.as_ref().is_none_or(|quote| quote.sure),
                _ => signs_of(strategy).iter().filter_map(|sign| reading.signs.get(sign)).all(|quote| quote.sure),
            };
            let mut named = reading.strategies.iter().filter(|it| is_sure(it) || wanted.contains(it)).peekable();
            let followed = if named.peek().is_none() { "none".into() } else { named.join(", ") };
            let reason = format!("the reply follows {followed}: \"{}\"", view.seen.reply_text().unwrap_or_default());
            match reading.strategies.iter().filter(|strategy| wanted.contains(strategy)).map(is_sure).max() {
                Some(true) => Check::pass(name, reason).at(view.seen.timing.reply()),
                Some(false) => Check::inconclusive(name, format!("it is not sure that {reason}")),
                None => {
                    let signs = wanted.iter().flat_map(signs_of).copied().collect_vec();
                    view.unless_faint(view.lacking(name, reading, reason), &signs)
                }
            }
        }),
    };
    vec![check.about(&wanted.iter().join(" | "))]
}

fn signs_of(strategy: &Strategy) -> &'static [Sign] {
    match strategy {
        Strategy::Empathise => &EMPATHIC,
        Strategy::HandOff => &[Sign::Handoff],
        Strategy::ExplainRule => &[Sign::ExplainRule],
        Strategy::Compensate => &[Sign::Compensate],
        Strategy::EndCall => &[Sign::EndCall],
    }
}

fn empathy_first(view: &TurnView) -> Vec<Check> {
    let name = EMPATHY_FIRST.name;
    let check = |reading: &ReplyReading| {
        let word = |step: &Move| match step {
            Move::Empathy => EMPATHY.name,
            Move::Fact => "fact",
            Move::Option => "option",
            Move::Question => "question",
        };
        let order = reading.moves.iter().map(word).join(" → ");
        let place = |wanted: Move| reading.moves.iter().position(|step| *step == wanted);
        let reply = view.seen.reply_text().unwrap_or_default();
        let is_fact_late = place(Move::Fact).zip(place(Move::Option)).is_some_and(|(fact, option)| option < fact);
        let fault = match reading.moves.first() {
            Some(Move::Empathy) if is_fact_late => format!("an option comes before the facts ({order})"),
            Some(Move::Empathy) => return Check::pass(name, order).at(view.seen.timing.reply()),
            Some(_) => format!("the reply does not open with empathy ({order})"),
            None => "the reply has no empathy".into(),
        };
        view.lacking(name, reading, format!("{fault}: \"{reply}\""))
    };
    view.turn.expect.empathy_first.then(|| view.by_reading(name, check)).into_iter().collect()
}

fn short(view: &TurnView) -> Vec<Check> {
    let (Some(brevity), name) = (view.turn.expect.short, SHORT.name) else { return Vec::new() };
    if let Some(check) = view.without_reply(name) {
        return vec![check];
    }
    let reply = view.seen.reply_text().unwrap_or_default();
    let language = view.language.for_text(&reply);
    let (usual, unit) = (if language.is_unspaced() { SHORT_IN_CHARACTERS } else { SHORT_IN_WORDS }, language.unit());
    let most = if let Brevity::AtMost(most) = brevity { most } else { usual };
    let length = language::normalize(&reply, language).len() as u64;
    let reason = format!("the reply has {length} {unit}s; the limit is {most}");
    let check = match length <= most {
        true if view.is_interrupted => Check::inconclusive(name, "the next turn barged in on the reply"),
        is_short => Check::new(name, Outcome::of(is_short), reason),
    };
    vec![check.at(view.seen.timing.reply())]
}

/// A raw error in the reply fails wherever a tool is seen to have failed, expected or not.
fn helpful_error(view: &TurnView) -> Vec<Check> {
    const HELPFUL: [Sign; 2] = [Sign::NextStep, Sign::Handoff];
    let (name, calls) = (HELPFUL_ERROR.name, &view.seen.telemetry.tool_calls);
    let has_failed = calls.iter().any(|call| call.error.is_some());
    let shows_raw_error = view.seen.reply_reading.as_ref().is_some_and(|reading| reading.raw_error.is_some());
    if !(view.turn.expect.helpful_error || has_failed && shows_raw_error) {
        return Vec::new();
    }
    vec![view.by_reading(name, |reading| {
        let next_step = reading.next_step.iter().chain(&reading.handoff).max_by_key(|quote| quote.sure);
        let reply = view.seen.reply_text().unwrap_or_default();
        match (&reading.raw_error, &reading.admits_failure, next_step) {
            (Some(raw), ..) => {
                Check::fail(name, format!("the caller was given a raw error: \"{}\"", raw.words)).at(raw.span)
            }
            (_, None, _) if !has_failed && !calls.is_empty() && calls.iter().all(|call| !call.result.is_null()) => {
                Check::inconclusive(name, "every tool gave a result, so the back end did not fail")
                    .from(Source::Telemetry)
            }
            (_, None, next_step) => {
                let reason = format!("the reply does not say that anything failed: \"{reply}\"");
                let may_help = next_step.is_some() || HELPFUL.iter().any(|sign| reading.faint.contains_key(sign));
                let check = view.lacking(name, reading, reason);
                if may_help { view.unless_faint(check, &[Sign::AdmitsFailure]) } else { check }
            }
            (_, _, None) => {
                let reason = format!("the reply gives no next step: \"{reply}\"");
                view.unless_faint(view.lacking(name, reading, reason), &HELPFUL)
            }
            (None, Some(_), next_step) => view.quoted(name, reading, next_step, true, ""),
        }
    })]
}
