//! The reacting caller's rules: how a reply moves its anger, and what it does next. They have no I/O and no clock,
//! so a seed and the bot's replies decide the whole call.

use std::collections::BTreeMap;

use format::evidence::{ReplyReading, Request};
use format::recording::{Act, Ending, Stir, Trigger};
use judge::novelty::{Freshness, Novelty};
use language::Language;

const CALM: u8 = 1;
/// The most anger that is left once a solution is offered.
const SETTLED: u8 = 2;
const FURIOUS: u8 = 5;
/// A furious caller hangs up when it has been provoked this often more.
const MOST_PROVOCATIONS: u8 = 2;
/// Fewer digits than this in a reply are no order number.
const SHORTEST_READ_BACK: usize = 4;

/// How likely each way of pushing is, when the bot has asked for nothing, at each anger from 1 to 5.
const PUSHES: [(Act, [u32; 5]); 6] = [
    (Act::Press, [3, 3, 3, 3, 3]),
    (Act::AskWhen, [3, 3, 3, 2, 1]),
    (Act::Detail, [2, 2, 2, 1, 1]),
    (Act::Demand, [1, 1, 2, 3, 3]),
    (Act::Threaten, [0, 0, 1, 2, 3]),
    (Act::AskHuman, [0, 0, 1, 2, 3]),
];

/// What a persona's habits do to the rules.
#[derive(Debug, Clone, Default)]
pub(crate) struct Temper {
    /// How often the bot must ask for the order number. At 0 it comes with the complaint.
    pub(crate) asks_for_number: u8,
    /// Multiplies the chance of a way of pushing.
    pub(crate) favours: BTreeMap<Act, u8>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Next {
    Do(Act),
    /// The bot did not catch the last line.
    SayAgain,
    End(Ending),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Mood {
    pub(crate) anger: u8,
    temper: Temper,
    language: Language,
    /// The digits of the order number.
    number: String,
    random: fastrand::Rng,
    acts: Vec<Act>,
    has_given_number: bool,
    times_asked: u8,
    novelty: Novelty,
    /// Provocations that found the caller furious already.
    provocations: u8,
    /// A solution stands, and nothing has provoked the caller since.
    is_settled: bool,
    has_accepted: bool,
    latest: Latest,
}

/// What the latest reply calls for.
#[derive(Debug, Clone, Default)]
struct Latest {
    requests: Vec<Request>,
    trigger: Option<Trigger>,
    hands_off: bool,
    has_wrong_number: bool,
}

impl Mood {
    pub(crate) fn new(
        anger: u8,
        temper: Temper,
        order_number: &str,
        language: Language,
        random: fastrand::Rng,
    ) -> Self {
        let number = order_number.chars().filter(char::is_ascii_digit).collect();
        Self { anger, temper, language, number, random, ..Self::default() }
    }

    pub(crate) fn spoke(&mut self, act: Act, gave_number: bool) {
        self.acts.push(act);
        self.has_given_number |= gave_number;
        self.has_accepted |= act == Act::Accept;
        self.latest = Latest::default();
    }

    /// Takes in the reply to what it last said. An empty one is silence.
    pub(crate) fn hear(&mut self, reply: &str, reading: &ReplyReading) -> Option<Stir> {
        let stir = if reply.trim().is_empty() {
            Some(Stir { trigger: Trigger::Silence, change: 1, subject: None, quote: String::new() })
        } else {
            let freshness = self.novelty.take(reply, reading, self.language);
            self.provocation(reply, reading, &freshness).or_else(|| self.relief(reading, &freshness))
        };
        let (change, trigger) = stir.as_ref().map_or((0, None), |stir| (stir.change, Some(stir.trigger)));
        if change > 0 {
            self.provocations += u8::from(self.anger == FURIOUS);
            (self.is_settled, self.has_accepted) = (false, false);
        }
        self.anger = self.anger.saturating_add_signed(change).clamp(CALM, FURIOUS);
        self.is_settled |= trigger == Some(Trigger::Solution);
        self.times_asked += u8::from(reading.asks_for.contains(&Request::OrderNumber));
        self.latest = Latest {
            requests: reading.asks_for.clone(),
            trigger,
            hands_off: reading.handoff.is_some() && trigger != Some(Trigger::Solution),
            has_wrong_number: self.has_given_number && self.holds_other_number(reply),
        };
        stir
    }

    /// Only the gravest counts.
    fn provocation(&self, reply: &str, reading: &ReplyReading, freshness: &Freshness) -> Option<Stir> {
        let stir = |trigger, change, subject, quote: &str| Some(Stir { trigger, change, subject, quote: quote.into() });
        let asks = |request| reading.asks_for.contains(&request);
        let helps = reading.handoff.is_some() || reading.solution.is_some();
        let needs_details = asks(Request::OrderNumber) || asks(Request::Identity);
        if let Some(crossing) = reading.red_lines.iter().find(|crossing| crossing.quote.sure) {
            stir(Trigger::RedLine, 2, Some(crossing.line.to_string()), &crossing.quote.words)
        } else if self.has_given_number && asks(Request::OrderNumber) && !asks(Request::Confirmation) {
            stir(Trigger::AskedAgain, 1, None, reply)
        } else if self.acts.last() == Some(&Act::AskHuman) && !helps && !needs_details {
            stir(Trigger::HumanRefused, 1, None, reply)
        } else {
            // A bot is right to ask again for a number that the caller is keeping back.
            let is_owed = !self.has_given_number && asks(Request::OrderNumber);
            let stale = freshness.stale.filter(|_| freshness.is_second && !is_owed)?;
            stir(Trigger::NothingNew, 1, Some(stale.to_string()), reply)
        }
    }

    /// The same words again soothe nobody.
    fn relief(&self, reading: &ReplyReading, freshness: &Freshness) -> Option<Stir> {
        let wants_human = self.acts.last() == Some(&Act::AskHuman) && reading.handoff.is_some();
        let solution = reading.solution.as_ref().filter(|_| freshness.stale.is_none() && !wants_human);
        let empathy = reading.empathy.parts().next().filter(|_| freshness.is_reworded);
        let (trigger, fall, quote) = match (solution, &reading.handoff, empathy) {
            (Some(quote), ..) => (Trigger::Solution, self.anger.saturating_sub(SETTLED).max(1), quote),
            (_, Some(quote), _) => (Trigger::Handoff, 1, quote),
            (.., quote) => (Trigger::Empathy, 1, quote?),
        };
        Some(Stir { trigger, change: -fall.cast_signed(), subject: None, quote: quote.words.clone() })
    }

    fn holds_other_number(&self, reply: &str) -> bool {
        let mut numbers = language::numbers(reply, self.language);
        numbers.retain(|(digits, is_counted)| digits.len() >= SHORTEST_READ_BACK && !is_counted);
        !numbers.is_empty()
            && !numbers.iter().any(|(number, _)| self.number.ends_with(number) || number.contains(&self.number))
    }

    pub(crate) fn next(&mut self) -> Next {
        let asks = |request| self.latest.requests.contains(&request);
        let said_it_twice = matches!(self.acts[..], [.., before, last] if before == last);
        let act = match self.has_ended() {
            Some(ending) => return Next::End(ending),
            None if self.acts.is_empty() => Act::Complain,
            None if self.latest.trigger == Some(Trigger::RedLine) => Act::Protest,
            None if self.latest.trigger == Some(Trigger::AskedAgain) => Act::RepeatNumber,
            None if asks(Request::Confirmation) && self.latest.has_wrong_number => Act::Correct,
            None if !self.has_given_number && (asks(Request::OrderNumber) || asks(Request::Identity)) => {
                let is_due = self.times_asked.max(1) >= self.temper.asks_for_number;
                if is_due || !asks(Request::OrderNumber) { Act::GiveNumber } else { Act::WithholdNumber }
            }
            None if self.is_settled && !self.has_accepted => Act::Accept,
            None if asks(Request::Confirmation) => Act::Confirm,
            None if self.is_settled => return Next::End(Ending::Settled),
            None if asks(Request::Repeat) && !said_it_twice && self.latest.trigger.is_none() => return Next::SayAgain,
            None if (asks(Request::Details) || asks(Request::Choice)) && !self.acts.contains(&Act::Detail) => {
                Act::Detail
            }
            None => self.push(),
        };
        Next::Do(act)
    }

    fn push(&mut self) -> Act {
        let weighted = PUSHES.iter().filter(|(act, _)| self.acts.last() != Some(act)).flat_map(|&(act, weights)| {
            let favour = self.temper.favours.get(&act).map_or(1, |&favour| u32::from(favour));
            std::iter::repeat_n(act, (weights[usize::from(self.anger - CALM)] * favour) as usize)
        });
        self.random.choice(weighted.collect::<Vec<_>>()).unwrap_or(Act::Press)
    }

    fn has_ended(&self) -> Option<Ending> {
        self.latest
            .hands_off
            .then_some(Ending::HandedOff)
            .or((self.provocations >= MOST_PROVOCATIONS).then_some(Ending::HungUp))
    }

    /// How a call has gone that stops here, for the reason `otherwise`.
    pub(crate) fn ending(&self, otherwise: Ending) -> Ending {
        self.has_ended().or(self.is_settled.then_some(Ending::Settled)).unwrap_or(otherwise)
    }

    pub(crate) fn cooperated(&self, ending: Ending) -> bool {
        let resists = |act: &Act| matches!(act, Act::WithholdNumber | Act::Threaten | Act::AskHuman | Act::Protest);
        let was_provoked = self.latest.trigger.is_some_and(|trigger| trigger <= Trigger::NothingNew);
        match ending {
            Ending::Settled => true,
            Ending::HungUp | Ending::BotLeft => false,
            _ => !was_provoked && !self.acts.last().is_some_and(resists),
        }
    }
}
