//! What a check is given, and the rules on missing evidence that all checks share.

use format::case::{Case, ReplyKind, Sign, Turn};
use format::evidence::{CallEvidence, Quote, ReplyReading, TurnEvidence};
use language::Language;
use language::turn_words::Promise;

use crate::{Check, Conversation, Outcome};

pub(crate) struct CallView<'a> {
    pub case: &'a Case,
    pub call: &'a CallEvidence,
    pub conversation: &'a Conversation,
    /// Those of the last turn that was played.
    pub(crate) last_checks: &'a [Check],
}

pub(crate) struct TurnView<'a> {
    pub case: &'a Case,
    /// Of the turn.
    pub index: usize,
    pub turn: &'a Turn,
    pub seen: &'a TurnEvidence,
    pub call: &'a CallEvidence,
    pub language: Language,
    pub(crate) is_last_played: bool,
    /// The next turn barges in, so the reply may be unfinished through no fault of the bot's.
    pub is_interrupted: bool,
    /// The first turn, up to this one, in which the bot misheard what the case said it must hear.
    pub(crate) misheard_turn: Option<usize>,
}

impl TurnView<'_> {
    pub(super) fn handoff(&self) -> Option<&String> {
        self.call.handoff.as_ref().filter(|_| self.is_last_played)
    }

    pub(super) fn previous(&self) -> Option<(&Turn, &TurnEvidence)> {
        let index = self.index.checked_sub(1)?;
        Some((self.case.turns.get(index)?, self.call.turns.get(index)?))
    }

    /// Whether the caller went on without an answer, so that what comes now may be that answer.
    pub(super) fn follows_unanswered_turn(&self) -> bool {
        let is_unanswered = |(turn, seen): (&Turn, &TurnEvidence)| {
            let stayed_asleep = seen.wake_word_played && seen.woke == Some(false);
            let is_owed = seen.said.is_empty() || seen.open_promise == Some(Promise::Firm);
            turn.expected_reply() == Some(ReplyKind::Speech)
                && is_owed
                && !stayed_asleep
                && seen.timing.no_reply_due.is_none()
        };
        let is_answerable = !self.call.target.is_text && self.seen.stop.is_none();
        self.seen.timing.earlier_reply_end.is_some() || (is_answerable && self.previous().is_some_and(is_unanswered))
    }

    /// Why nothing can be made of the reply's timing, or of what it lacks.
    pub(super) fn may_be_late_reply(&self) -> Option<String> {
        let has_speech = !self.seen.said.is_empty() || self.seen.timing.earlier_reply_end.is_some();
        (has_speech && self.follows_unanswered_turn())
            .then(|| format!("turn {} was still unanswered, so what the bot said may belong to it", self.index))
    }

    /// For a check of the reply, when there is none. The `reply` check has failed already if one was due.
    pub(super) fn without_reply(&self, name: &'static str) -> Option<Check> {
        self.seen.said.is_empty().then(|| Check::no_speech(name))
    }

    /// Something is missing from the reply: a failure, unless the bot had no fair chance to say it.
    pub(super) fn missing(&self, name: &'static str, reason: String) -> Check {
        match self.misheard_turn {
            Some(turn) => Check::not_observed(name, format!("{reason}, but the bot had misheard turn {}", turn + 1)),
            None if let Some(caveat) = self.may_be_late_reply() => {
                Check::inconclusive(name, format!("{reason}, but {caveat}"))
            }
            None if self.seen.open_promise == Some(Promise::Firm) && !self.is_interrupted => {
                Check::not_observed(name, format!("{reason}, but the promised answer never came"))
            }
            None if self.is_interrupted => {
                Check::inconclusive(name, format!("{reason} before the next turn barged in"))
            }
            None => Check::fail(name, reason),
        }
        .at(self.seen.timing.reply())
    }

    pub(super) fn by_reading(&self, name: &'static str, check: impl FnOnce(&ReplyReading) -> Check) -> Check {
        self.seen.reply_reading.as_ref().map_or_else(|| Check::no_speech(name), check)
    }

    /// The reading lacks something, which proves nothing where the rig heard the reply badly.
    pub(super) fn lacking(&self, name: &'static str, reading: &ReplyReading, reason: String) -> Check {
        match &reading.unclear {
            Some(caveat) => Check::inconclusive(name, format!("{reason}, but {caveat}")).at(self.seen.timing.reply()),
            None => self.missing(name, reason),
        }
    }

    /// A check that failed for the lack of these signs is inconclusive where some words come near one of them.
    pub(super) fn unless_faint(&self, check: Check, signs: &[Sign]) -> Check {
        let words =
            self.seen.reply_reading.iter().flat_map(|it| signs.iter().filter_map(|sign| it.faint.get(sign))).next();
        match words.filter(|_| check.outcome == Outcome::Fail) {
            Some(words) => {
                let reason = format!("{}, but \"{words}\" comes too near to rule it out", check.reason);
                Check::inconclusive(check.name, reason).at(self.seen.timing.reply())
            }
            None => check,
        }
    }

    /// Whether something is in the reply. `absence` is the reason if it is not.
    pub(super) fn quoted(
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
                Check::inconclusive(name, format!("the bot said \"{}\", but {caveat}", quote.words))
                    .at(quote.span.or(whole))
            }
            None if is_wanted || reading.unclear.is_some() => self.lacking(name, reading, absence.into()),
            None => Check::pass(name, absence).at(whole),
        }
    }
}
