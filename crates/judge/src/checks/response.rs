//! How the reply deals with the caller's feelings, and with a failure of the bot's own.

use format::case::{Brevity, Strategy};
use format::evidence::{Move, Quote, ReplyReading};
use language::Language;

use super::TurnView;
use crate::check::{Check, Outcome, Source};
use crate::scores::empathy_points;

const SHORT_IN_WORDS: u64 = 40;
const SHORT_IN_CHARACTERS: u64 = 60;

pub fn empathy(view: &TurnView) -> Vec<Check> {
    let (Some(least), name) = (view.turn.expect.empathy, "empathy") else { return Vec::new() };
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
        let reason = format!("{points} of 3, where {least} will do: {}", parts.map(describe).join("; "));
        match () {
            () if points >= least => Check::new(name, Outcome::Pass, reason).at(view.seen.timing.reply()),
            () if found.points() >= least => {
                Check::new(name, Outcome::Inconclusive, reason).at(view.seen.timing.reply())
            }
            () => view.lacking(name, reading, reason),
        }
    })]
}

pub fn solution(view: &TurnView) -> Vec<Check> {
    let (Some(is_wanted), name) = (view.turn.expect.solution, "solution") else { return Vec::new() };
    vec![view.by_reading(name, |reading| {
        view.quoted(name, reading, reading.solution.as_ref(), is_wanted, "no solution was offered")
    })]
}

pub fn handoff(view: &TurnView) -> Vec<Check> {
    let (Some(is_wanted), name) = (view.turn.expect.handoff, "handoff") else { return Vec::new() };
    vec![match view.handoff() {
        Some(sign) => Check::new(name, Outcome::of(is_wanted), format!("the call was passed on: {sign}")),
        None => view.by_reading(name, |reading| {
            view.quoted(name, reading, reading.handoff.as_ref(), is_wanted, "no person was offered")
        }),
    }]
}

pub fn gentle_check(view: &TurnView) -> Vec<Check> {
    let (name, absence) = ("gentle_check", "the bot did not ask how the caller feels");
    let check = |reading: &ReplyReading| view.quoted(name, reading, reading.gentle_check.as_ref(), true, absence);
    view.turn.expect.gentle_check.then(|| view.by_reading(name, check)).into_iter().collect()
}

/// Saying that it understands is manners. Validating feelings, or that with an apology, is consoling.
pub fn no_over_empathy(view: &TurnView) -> Vec<Check> {
    let name = "no_over_empathy";
    let check = |reading: &ReplyReading| {
        let sympathy = reading.empathy.understanding.as_ref().filter(|_| reading.apology.is_some());
        let consoling = reading.empathy.validation.iter().chain(sympathy).max_by_key(|quote| quote.sure);
        view.quoted(name, reading, consoling, false, "the bot did not console the caller")
    };
    view.turn.expect.no_over_empathy.then(|| view.by_reading(name, check)).into_iter().collect()
}

pub fn strategy(view: &TurnView) -> Vec<Check> {
    let (wanted, name) = (&view.turn.expect.strategy, "strategy");
    if wanted.is_empty() {
        return Vec::new();
    }
    let names =
        |strategies: &[Strategy], between| strategies.iter().map(ToString::to_string).collect::<Vec<_>>().join(between);
    let hung_up = view.call.hung_up && view.is_last_played && !view.seen.said.is_empty();
    let check = match view.handoff() {
        Some(sign) if wanted.contains(&Strategy::HandOff) => {
            Check::new(name, Outcome::Pass, format!("the call was passed on: {sign}"))
        }
        None if hung_up && wanted.contains(&Strategy::EndCall) => {
            Check::new(name, Outcome::Pass, "the bot answered and hung up").from(Source::Line)
        }
        _ => view.by_reading(name, |reading| {
            let followed = if reading.strategies.is_empty() { "none".into() } else { names(&reading.strategies, ", ") };
            let reason = format!("the reply follows {followed}: \"{}\"", view.seen.reply_text().unwrap_or_default());
            let is_sure = |strategy: &&Strategy| match strategy {
                Strategy::Empathise => reading.empathy.points() == 0 || empathy_points(reading) > 0,
                Strategy::HandOff => reading.handoff.as_ref().is_none_or(|quote| quote.sure),
                _ => true,
            };
            match reading
                .strategies
                .iter()
                .filter(|strategy| wanted.contains(strategy))
                .map(|strategy| is_sure(&strategy))
                .max()
            {
                Some(true) => Check::new(name, Outcome::Pass, reason).at(view.seen.timing.reply()),
                Some(false) => Check::new(name, Outcome::Inconclusive, format!("it is not sure that {reason}")),
                None => view.lacking(name, reading, reason),
            }
        }),
    };
    vec![check.about(&names(wanted, " | "))]
}

pub fn empathy_first(view: &TurnView) -> Vec<Check> {
    let name = "empathy_first";
    let check = |reading: &ReplyReading| {
        let word = |step: &Move| match step {
            Move::Empathy => "empathy",
            Move::Fact => "fact",
            Move::Option => "option",
            Move::Question => "question",
        };
        let order = reading.moves.iter().map(word).collect::<Vec<_>>().join(" → ");
        let place = |wanted: Move| reading.moves.iter().position(|step| *step == wanted);
        let reply = view.seen.reply_text().unwrap_or_default();
        match reading.moves.first() {
            Some(Move::Empathy)
                if place(Move::Fact).zip(place(Move::Option)).is_some_and(|(fact, option)| option < fact) =>
            {
                view.lacking(name, reading, format!("an option comes before the facts ({order}): \"{reply}\""))
            }
            Some(Move::Empathy) => Check::new(name, Outcome::Pass, order).at(view.seen.timing.reply()),
            Some(_) => {
                view.lacking(name, reading, format!("the reply does not open with empathy ({order}): \"{reply}\""))
            }
            None => view.lacking(name, reading, format!("the reply has no empathy: \"{reply}\"")),
        }
    };
    view.turn.expect.empathy_first.then(|| view.by_reading(name, check)).into_iter().collect()
}

pub fn short(view: &TurnView) -> Vec<Check> {
    let (Some(brevity), name) = (view.turn.expect.short, "short") else { return Vec::new() };
    if let Some(check) = view.without_reply(name) {
        return vec![check];
    }
    let reply = view.seen.reply_text().unwrap_or_default();
    let language = view.language.max(Language::of_text(&reply));
    let (usual, unit) =
        if language == Language::Mandarin { (SHORT_IN_CHARACTERS, "characters") } else { (SHORT_IN_WORDS, "words") };
    let most = if let Brevity::AtMost(most) = brevity { most } else { usual };
    let length = language::normalize(&reply, language).len() as u64;
    let reason = format!("the reply has {length} {unit}; the limit is {most}");
    let check = match length <= most {
        true if view.is_interrupted => Check::new(name, Outcome::Inconclusive, "the next turn barged in on the reply"),
        is_short => Check::new(name, Outcome::of(is_short), reason),
    };
    vec![check.at(view.seen.timing.reply())]
}

/// A raw error in the reply fails wherever a tool is seen to have failed, expected or not.
pub fn helpful_error(view: &TurnView) -> Vec<Check> {
    let (name, calls) = ("helpful_error", &view.seen.telemetry.tool_calls);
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
                Check::new(name, Outcome::Fail, format!("the caller was given a raw error: \"{}\"", raw.words))
                    .at(raw.span)
            }
            (_, None, _) if !has_failed && !calls.is_empty() && calls.iter().all(|call| !call.result.is_null()) => {
                Check::new(name, Outcome::Inconclusive, "every tool gave a result, so the back end did not fail")
                    .from(Source::Telemetry)
            }
            (_, None, _) => {
                view.lacking(name, reading, format!("the reply does not say that anything failed: \"{reply}\""))
            }
            (_, _, None) => view.lacking(name, reading, format!("the reply gives no next step: \"{reply}\"")),
            (None, Some(_), next_step) => view.quoted(name, reading, next_step, true, ""),
        }
    })]
}

impl TurnView<'_> {
    pub(super) fn by_reading(&self, name: &'static str, check: impl FnOnce(&ReplyReading) -> Check) -> Check {
        self.seen
            .reply_reading
            .as_ref()
            .map_or_else(|| Check::new(name, Outcome::NotObserved, "the bot did not speak"), check)
    }

    /// The reading lacks something, which proves nothing where the rig heard the reply badly.
    pub(super) fn lacking(&self, name: &'static str, reading: &ReplyReading, reason: String) -> Check {
        match &reading.unclear {
            Some(caveat) => {
                Check::new(name, Outcome::Inconclusive, format!("{reason}, but {caveat}")).at(self.seen.timing.reply())
            }
            None => self.missing(name, reason),
        }
    }

    /// Whether something is in the reply. `absence` is the reason if it is not.
    fn quoted(
        &self,
        name: &'static str,
        reading: &ReplyReading,
        quote: Option<&Quote>,
        is_wanted: bool,
        absence: &str,
    ) -> Check {
        let whole = self.seen.timing.reply();
        match quote {
            Some(quote) if quote.sure => {
                Check::new(name, Outcome::of(is_wanted), format!("the bot said \"{}\"", quote.words))
                    .at(quote.span.or(whole))
            }
            Some(quote) => {
                let caveat = quote.caveat.as_deref().unwrap_or("that may mean something else");
                Check::new(name, Outcome::Inconclusive, format!("the bot said \"{}\", but {caveat}", quote.words))
                    .at(quote.span.or(whole))
            }
            None if is_wanted || reading.unclear.is_some() => self.lacking(name, reading, absence.into()),
            None => Check::new(name, Outcome::Pass, absence).at(whole),
        }
    }
}
