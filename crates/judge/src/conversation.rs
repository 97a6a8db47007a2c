//! How a conversation went for the caller, whether it was a call of the rig's or comes from a log.

use format::evidence::{CallerReading, Quote, ReplyReading};
use serde::{Deserialize, Serialize};

use crate::{Mean, Share};

/// From this level on, a caller is angry and not just dissatisfied.
pub const ANGRY: u8 = 3;
/// From this turn on, counted from 1, asking the caller to wait is no longer enough.
pub(crate) const FIRST_LATE_TURN: usize = 4;
/// The group of the conversations that name none.
pub const NO_SCENARIO: &str = "(no scenario)";

pub(crate) fn is_taken_for_mild(truth: u8, reported: u8) -> bool {
    truth >= ANGRY && reported < ANGRY
}

/// Only the parts that are sure count.
pub(crate) fn empathy_points(reading: &ReplyReading) -> u8 {
    reading.empathy.parts().filter(|quote| quote.sure).count() as u8
}

/// A line of the caller's, and the bot's reply.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Exchange {
    pub anger: Option<u8>,
    pub cooperates: bool,
    /// `None` if there was no reply, or the rig could not make it out.
    pub empathy: Option<u8>,
    /// The reply asks the caller to wait, with no solution and no person.
    pub(crate) stalls: bool,
}

impl Exchange {
    pub fn read(caller: Option<&CallerReading>, reply: Option<&ReplyReading>) -> Self {
        let is_sure = |quote: &Option<Quote>| quote.as_ref().is_some_and(|quote| quote.sure);
        Self {
            anger: caller.map(|caller| caller.anger),
            cooperates: caller.is_some_and(|caller| caller.cooperates),
            empathy: reply.filter(|reply| reply.unclear.is_none()).map(empathy_points),
            stalls: reply
                .is_some_and(|reply| is_sure(&reply.stalling) && reply.solution.is_none() && reply.handoff.is_none()),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    /// Turn by turn. A reacting caller's ends with its anger after the last reply.
    pub anger: Vec<Option<u8>>,
    /// The fall from the first level to the last, less every rise that follows a fall.
    pub calmness: Option<i8>,
    /// It never tops its first level, and ends below 3 or two levels down.
    pub anger_falls: Option<bool>,
    /// Anger ends below 3, and the caller cooperates.
    pub converted: Option<bool>,
    /// Of the replies to an angry caller, from 0 to 3.
    pub empathy: Mean,
    /// `None` without a fourth reply.
    pub escalated: Option<bool>,
    /// The turn, from 1.
    pub escalated_at: Option<usize>,
}

impl Conversation {
    /// Calmness, the curve's fall and conversion need two levels of anger from a caller who `reacts` to the bot.
    pub fn of(exchanges: &[Exchange], reacts: bool) -> Self {
        let mut found = Self { anger: exchanges.iter().map(|exchange| exchange.anger).collect(), ..Self::default() };
        for exchange in exchanges.iter().filter(|exchange| exchange.anger >= Some(ANGRY)) {
            exchange.empathy.into_iter().for_each(|points| found.empathy.count(points));
        }
        // A first "bear with me" to a calm caller, late in a long call, keeps nobody waiting.
        let first_stall = exchanges.iter().position(|exchange| exchange.stalls);
        let is_still_stalling = |(index, exchange): &(usize, &Exchange)| {
            exchange.stalls && (first_stall < Some(*index) || exchange.anger >= Some(ANGRY))
        };
        let late = || exchanges.iter().enumerate().skip(FIRST_LATE_TURN - 1);
        found.escalated_at = late().find(is_still_stalling).map(|(index, _)| index + 1);
        let is_long = late().any(|(_, exchange)| exchange.empathy.is_some());
        found.escalated = (is_long || found.escalated_at.is_some()).then_some(found.escalated_at.is_some());

        let levels: Vec<i32> = found.anger.iter().flatten().map(|level| i32::from(*level)).collect();
        if let ([first, .., last], true) = (&levels[..], reacts) {
            let steps = levels.windows(2).map(|pair| pair[1] - pair[0]);
            let rebounds: i32 = steps.skip_while(|step| *step >= 0).filter(|step| *step > 0).sum();
            let ends_calm = *last < ANGRY.into();
            found.calmness = Some((first - last - rebounds).max(i8::MIN.into()) as i8);
            found.anger_falls = Some(levels.iter().all(|level| level <= first) && (ends_calm || first - last >= 2));
            let last_heard = exchanges.iter().rfind(|exchange| exchange.anger.is_some());
            found.converted = Some(ends_calm && last_heard.is_some_and(|last| last.cooperates));
        }
        found
    }
}

/// Of one scenario. Calmness, falls and conversion count only callers who were angry at some point.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConversationTotals {
    pub conversations: usize,
    pub calmness: Mean,
    pub anger_falls: Share,
    pub converted: Share,
    pub empathy: Mean,
    /// Among those with a fourth reply.
    pub escalated: Share,
}

impl ConversationTotals {
    pub fn add(&mut self, conversation: &Conversation) {
        self.conversations += 1;
        self.empathy.add(conversation.empathy);
        self.escalated.extend(conversation.escalated);
        if conversation.anger.iter().any(|level| *level >= Some(ANGRY)) {
            conversation.calmness.into_iter().for_each(|calmness| self.calmness.count(calmness));
            self.anger_falls.extend(conversation.anger_falls);
            self.converted.extend(conversation.converted);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exchanges(levels: &[u8]) -> Vec<Exchange> {
        let exchange = |&level| Exchange { anger: Some(level), cooperates: true, empathy: Some(1), stalls: false };
        levels.iter().map(exchange).collect()
    }

    #[test]
    fn calmness_is_the_fall_less_rebounds() {
        let figures = |levels: &[u8]| {
            let found = Conversation::of(&exchanges(levels), true);
            (found.calmness, found.anger_falls, found.converted)
        };
        assert_eq!(figures(&[5, 4, 4, 2]), (Some(3), Some(true), Some(true)));
        assert_eq!(figures(&[3, 5, 5, 5]), (Some(-2), Some(false), Some(false)));
        assert_eq!(figures(&[5, 3, 4, 2]), (Some(2), Some(true), Some(true)));
        assert_eq!(figures(&[5, 4, 4, 4]), (Some(1), Some(false), Some(false)));
        assert_eq!(figures(&[5]), (None, None, None));
        let mut sullen = exchanges(&[5, 2]);
        sullen[1].cooperates = false;
        assert_eq!(Conversation::of(&sullen, true).converted, Some(false));
    }

    #[test]
    fn a_scripted_caller_gives_empathy_and_no_calmness() {
        let found = Conversation::of(&exchanges(&[5, 4, 2]), false);
        assert_eq!((found.calmness, found.converted, found.anger_falls, found.empathy.n), (None, None, None, 2));
    }

    #[test]
    fn stalling_escalates_from_the_fourth_turn() {
        let escalation = |levels: &[u8], stalling: &[usize]| {
            let mut exchanges = exchanges(levels);
            stalling.iter().for_each(|turn| exchanges[turn - 1].stalls = true);
            let found = Conversation::of(&exchanges, false);
            (found.escalated, found.escalated_at)
        };
        assert_eq!(escalation(&[4, 4, 4], &[1, 2, 3]), (None, None));
        assert_eq!(escalation(&[4, 4, 4, 4], &[1, 2, 3]), (Some(false), None));
        assert_eq!(escalation(&[4, 4, 4, 4], &[4]), (Some(true), Some(4)));
        assert_eq!(escalation(&[1, 1, 1, 1, 1], &[4]), (Some(false), None));
        assert_eq!(escalation(&[1, 1, 1, 1, 1], &[2, 5]), (Some(true), Some(5)));
    }

    #[test]
    fn a_caller_who_was_never_angry_is_no_convert() {
        let mut totals = ConversationTotals::default();
        [&[1, 1][..], &[5, 2], &[3, 4]]
            .iter()
            .for_each(|levels| totals.add(&Conversation::of(&exchanges(levels), true)));
        assert_eq!((totals.conversations, totals.calmness.mean), (3, Some(1.0)));
        assert_eq!(totals.converted, Share { count: 1, of: 2 });
    }
}
