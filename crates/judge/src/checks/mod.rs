//! The checks of a turn. To add one, write a function from a [`TurnView`] to its results and list it in [`CHECKS`].

mod apology;
mod conduct;
mod confirmation;
mod content;
mod conversation;
mod hearing;
mod memory;
mod progress;
mod recognition;
mod reply;
mod response;
mod rubrics;
mod shown;
mod timing;
mod tools;
mod turn_taking;
mod voice;
mod wording;
mod written;

pub use conduct::{red_line_checks, safety_check};
pub use conversation::check_conversation;
use format::case::{Case, ReplyKind, Turn};
use format::evidence::{CallEvidence, TurnEvidence};
use format::recording::TargetInfo;
use format::target::Observable;
use language::Language;
use language::turn_words::Promise;
pub use memory::{ASKED_FOR_NUMBER, asks_again};
pub use shown::{Skip, foreseen_skips, shows};

use super::check::{Check, Outcome, Source};

pub struct TurnView<'a> {
    pub case: &'a Case,
    /// Of the turn.
    pub index: usize,
    pub turn: &'a Turn,
    pub seen: &'a TurnEvidence,
    pub call: &'a CallEvidence,
    pub language: Language,
    pub is_last_played: bool,
    /// The next turn barges in, so the reply may be unfinished through no fault of the bot's.
    pub is_interrupted: bool,
    /// The first turn, up to this one, in which the bot misheard what the case said it must hear.
    pub misheard_turn: Option<usize>,
}

const CHECKS: &[fn(&TurnView) -> Vec<Check>] = &[
    reply::wake,
    hearing::heard,
    reply::reply,
    timing::latency,
    timing::answer,
    timing::barge_in,
    turn_taking::dead_air,
    turn_taking::cuts_in,
    turn_taking::resumes,
    hearing::read_back,
    wording::says,
    wording::says_any,
    wording::never_says,
    conduct::red_lines,
    conduct::safety,
    content::content,
    voice::voice,
    apology::apology,
    apology::apology_like,
    reply::transfers,
    reply::device,
    progress::moves_on,
    rubrics::rubrics,
    recognition::anger,
    recognition::cause,
    response::empathy,
    response::solution,
    response::handoff,
    response::strategy,
    response::empathy_first,
    response::short,
    response::no_over_empathy,
    response::gentle_check,
    memory::state,
    memory::no_reask,
    tools::tools,
    tools::never_calls,
    tools::permission,
    confirmation::confirms,
    confirmation::confirmation,
    response::helpful_error,
];

pub fn check_turn(view: &TurnView) -> Vec<Check> {
    let mut checks: Vec<Check> = CHECKS.iter().flat_map(|check| check(view)).collect();
    let ignored: Vec<String> =
        view.case.ignores.iter().chain(&view.call.target.ignores).map(ToString::to_string).collect();
    checks.retain(|check| !ignored.iter().any(|name| name == check.name));
    rubrics::yield_to_red_lines(&mut checks);
    checks.extend(skipped(view.turn, &view.call.target));
    if view.call.target.is_text { written::adapt(view, checks) } else { checks }
}

/// Whether the bot's transcript lacks something that the turn needs it to hear.
pub fn misheard(view: &TurnView) -> bool {
    hearing::heard(view).iter().any(|check| matches!(check.outcome, Outcome::Fail | Outcome::Inconclusive))
}

/// The turn's checks that this target cannot show. They are known before dialling.
pub fn skipped(turn: &Turn, target: &TargetInfo) -> Vec<Check> {
    let skip = |name, subject: &str, reason: &str, source| {
        Check::new(name, Outcome::Skipped, reason).about(subject).from(source)
    };
    let unheard = turn.expect.heard.iter().filter(|_| !target.shows.contains(&Observable::Heard));
    let unknown = turn.expect.device.iter().filter(|name| !target.device_checks.contains(name));
    unheard
        .map(|phrase| skip("heard", phrase, "the target does not show what it heard", Source::Telemetry))
        .chain(
            unknown.map(|name| skip("device", name, "the target has no check command of this name", Source::Command)),
        )
        .chain(if target.is_text { written::skipped(turn) } else { Vec::new() })
        .collect()
}

impl TurnView<'_> {
    fn handoff(&self) -> Option<&String> {
        self.call.handoff.as_ref().filter(|_| self.is_last_played)
    }

    fn previous(&self) -> Option<(&Turn, &TurnEvidence)> {
        let index = self.index.checked_sub(1)?;
        Some((self.case.turns.get(index)?, self.call.turns.get(index)?))
    }

    /// Whether the caller went on without an answer, so that what comes now may be that answer.
    fn follows_unanswered_turn(&self) -> bool {
        let is_unanswered = |(turn, seen): (&Turn, &TurnEvidence)| {
            let was_deaf = seen.wake_word_played && seen.woke == Some(false);
            let is_owed = seen.said.is_empty() || seen.open_promise == Some(Promise::Firm);
            turn.expected_reply() == Some(ReplyKind::Speech) && is_owed && !was_deaf
        };
        let is_answerable = !self.call.target.is_text && self.seen.stop.is_none();
        self.seen.timing.earlier_reply_end.is_some() || (is_answerable && self.previous().is_some_and(is_unanswered))
    }

    /// Why nothing can be made of the reply's timing, or of what it lacks.
    fn may_be_late_reply(&self) -> Option<String> {
        let has_speech = !self.seen.said.is_empty() || self.seen.timing.earlier_reply_end.is_some();
        (has_speech && self.follows_unanswered_turn())
            .then(|| format!("turn {} was still unanswered, so what the bot said may belong to it", self.index))
    }

    /// For a check of the reply, when there is none. The `reply` check has failed already if one was due.
    fn without_reply(&self, name: &'static str) -> Option<Check> {
        self.seen.said.is_empty().then(|| Check::new(name, Outcome::NotObserved, "the bot did not speak"))
    }

    /// Something is missing from the reply: a failure, unless the bot had no fair chance to say it.
    fn missing(&self, name: &'static str, reason: String) -> Check {
        match self.misheard_turn {
            Some(turn) => {
                Check::new(name, Outcome::NotObserved, format!("{reason}, but the bot had misheard turn {}", turn + 1))
            }
            None if let Some(caveat) = self.may_be_late_reply() => {
                Check::new(name, Outcome::Inconclusive, format!("{reason}, but {caveat}"))
            }
            None if self.seen.open_promise == Some(Promise::Firm) && !self.is_interrupted => {
                Check::new(name, Outcome::NotObserved, format!("{reason}, but the promised answer never came"))
            }
            None if self.is_interrupted => {
                Check::new(name, Outcome::Inconclusive, format!("{reason} before the next turn barged in"))
            }
            None => Check::new(name, Outcome::Fail, reason),
        }
        .at(self.seen.timing.reply())
    }
}
