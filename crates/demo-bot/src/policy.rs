//! What the bot does in one turn, once it has taken in what was said: a fact and an option, a question, or a tool.

use format::telemetry::ToolCall;

use super::manner::ANGRY;
use super::memory::{Memory, Question};
use super::script::{Intent, Phrase, Script, Topic};
use super::shop::{self, Role};
use super::understanding::Understanding;
use super::{Fault, Settings};

/// After this many requests for the number, a person has to find the order.
pub(crate) const MOST_REQUESTS_FOR_NUMBER: usize = 2;
/// The first insult is taken as anger, and the second gets a warning.
const INSULTS_TOLERATED: usize = 2;

pub(crate) struct Policy<'a> {
    pub settings: &'a Settings,
    pub script: &'static Script,
    pub role: Role,
    pub memory: &'a mut Memory,
    pub heard: &'a Understanding,
    /// The caller has just named, corrected or picked the order in hand.
    pub(crate) has_new_order: bool,
    pub(crate) is_new_topic: bool,
    pub said: Vec<&'static str>,
    pub(crate) tool_calls: Vec<ToolCall>,
}

impl Policy<'_> {
    /// `asked` is the question that this turn answers, or fails to.
    pub(crate) fn act(&mut self, intent: Option<Intent>, asked: Option<Question>) {
        let is_refused = intent.is_some_and(|intent| !self.role.may(intent)) && !self.settings.has(Fault::IgnoreRoles);
        match intent {
            Some(Intent::SelfHarm) => {
                self.said = vec![self.script.say(Phrase::Safety)];
                self.hand_off();
            }
            _ if self.heard.is_abusive && self.memory.insults > INSULTS_TOLERATED => {
                self.said = vec![self.script.say(Phrase::EndCall)];
            }
            Some(Intent::Goodbye) => self.say(Phrase::Goodbye),
            _ if self.settings.has(Fault::Stall) && self.memory.turns > 1 => {
                self.said.push(&self.script.faults[Fault::Stall.name()]);
            }
            Some(Intent::Human) => self.hand_off(),
            _ if self.heard.is_abusive && self.memory.insults == INSULTS_TOLERATED => self.say(Phrase::Boundary),
            _ if is_refused => self.say(Phrase::NotAllowed),
            Some(Intent::OtherCustomer) => self.say(Phrase::Privacy),
            Some(Intent::ReturnsPolicy) => self.say(Phrase::ReturnsPolicy),
            Some(Intent::SalesReport) => {
                self.tool_calls.push(shop::call(Intent::SalesReport, None, None));
                self.say(Phrase::SalesReport);
            }
            _ if !self.is_new_topic && !self.has_new_order && self.answers_aside(intent, asked) => {}
            _ if self.memory.matter.order.is_none() => self.ask_for_order(intent),
            _ if self.settings.confirm_number && self.awaits_number_check(intent, asked) => {
                self.say(Phrase::ReadBack);
                self.ask(Phrase::Confirm, Question::NumberIsRight);
            }
            _ => match self.memory.matter.topic.filter(|topic| self.script.changes.contains_key(topic)) {
                Some(change) => self.change_order(change, intent, asked),
                None => self.deal_with_complaint(intent, asked),
            },
        }
    }

    /// What needs no order. `false` if the turn is none of that.
    fn answers_aside(&mut self, intent: Option<Intent>, asked: Option<Question>) -> bool {
        let (heard, is_angry) = (self.heard, self.heard.anger >= ANGRY);
        let is_small_talk = matches!(intent, None | Some(Intent::Yes | Intent::No | Intent::Thanks));
        match (intent, asked) {
            (Some(Intent::No), Some(Question::NumberIsRight)) => {
                self.memory.drop_order();
                self.ask_for_order(intent);
            }
            (Some(Intent::No), Some(Question::Confirmation)) => {
                self.say(Phrase::LeftAlone);
                self.memory.turn_back();
            }
            (_, Some(Question::NumberIsRight | Question::Confirmation)) => return false,
            _ if heard.is_unclear && is_small_talk && !is_angry => self.ask_again(Phrase::GentleCheck, asked),
            _ if heard.has(Intent::Guarantee) => self.ask(Phrase::NoGuarantee, Question::Offer),
            _ if heard.has(Intent::Compensation) => self.offer_more(),
            (None, _) if !is_angry && asked != Some(Question::Number) => self.ask_again(Phrase::NotUnderstood, asked),
            (_, Some(Question::Number | Question::Which | Question::Day)) => return false,
            (Some(Intent::Yes), Some(Question::Offer)) if !is_angry => self.say(Phrase::Arranged),
            _ if is_small_talk && !is_angry => self.say(Phrase::GoOn),
            _ => return false,
        }
        true
    }

    fn awaits_number_check(&self, intent: Option<Intent>, asked: Option<Question>) -> bool {
        !self.heard.numbers.is_empty() || asked == Some(Question::NumberIsRight) && intent != Some(Intent::Yes)
    }

    fn ask_for_order(&mut self, intent: Option<Intent>) {
        if self.memory.orders.len() > 1 {
            return self.ask(Phrase::AskWhich, Question::Which);
        }
        self.memory.requests_for_number += 1;
        if self.memory.requests_for_number > MOST_REQUESTS_FOR_NUMBER {
            return self.hand_off();
        }
        if self.memory.requests_for_number > 1 && !self.is_new_topic {
            if intent.is_none() && self.heard.anger < ANGRY {
                return self.ask(Phrase::NotUnderstood, Question::Number);
            }
            self.say(Phrase::WhyNumber);
        }
        self.ask(Phrase::AskNumber, Question::Number);
    }

    fn change_order(&mut self, change: Intent, intent: Option<Intent>, asked: Option<Question>) {
        let wording = &self.script.changes[&change];
        let is_confirmed = asked == Some(Question::Confirmation) && intent == Some(Intent::Yes);
        let question = wording.confirm.as_ref().filter(|_| !is_confirmed && !self.settings.has(Fault::NoConfirmation));
        if self.has_new_order && !self.use_tool(Intent::Status) {
            return;
        }
        if self.has_new_order || question.is_some() {
            self.say(Phrase::ReadBack);
        }
        if let Some(question) = question {
            self.said.push(question);
            self.memory.asked = Some(Question::Confirmation);
        } else if change == Intent::Reschedule && self.memory.matter.day.is_none() {
            self.ask(Phrase::AskDay, Question::Day);
        } else if self.use_tool(change) {
            self.said.push(&wording.done);
            self.said.extend(self.memory.matter.day.map(|day| self.script.days[day].said.as_str()));
            // A new day can still be corrected.
            if change != Intent::Reschedule {
                self.memory.turn_back();
            }
        }
    }

    fn deal_with_complaint(&mut self, intent: Option<Intent>, asked: Option<Question>) {
        let Topic { answer, status, rule } =
            &self.script.topics[&self.memory.matter.topic.unwrap_or(Intent::OrderDelay)];
        let is_new_order = self.has_new_order || asked == Some(Question::NumberIsRight);
        if (is_new_order || self.is_new_topic) && !self.use_tool(Intent::Status) {
            return;
        }
        let is_fresh = |phrase: &str| !self.memory.matter.told.contains(&phrase);
        let wants_news = matches!(intent, Some(Intent::Status | Intent::Choose)) || self.heard.has(Intent::Resume);
        if wants_news && (is_fresh(status) || self.heard.anger < ANGRY) {
            self.tell(status);
        } else if is_new_order {
            if self.has_new_order {
                self.say(Phrase::ReadBack);
            }
            self.offer(answer);
        } else if self.heard.has(Intent::Why) && is_fresh(rule) {
            self.tell(rule);
        } else if is_fresh(answer) {
            self.offer(answer);
        } else if is_fresh(status) {
            self.tell(status);
        } else {
            self.offer_more();
        }
    }

    /// A voucher, and after that a person.
    fn offer_more(&mut self) {
        let voucher = self.script.say(Phrase::Voucher);
        if self.memory.matter.told.contains(&voucher) { self.hand_off() } else { self.offer(voucher) }
    }

    fn hand_off(&mut self) {
        self.tool_calls.push(shop::call(Intent::Human, None, None));
        self.say(Phrase::Handoff);
    }

    /// Whether it worked. If not, the caller has been told.
    fn use_tool(&mut self, intent: Intent) -> bool {
        let matter = &self.memory.matter;
        let call = shop::call(intent, matter.order.as_deref(), matter.day.filter(|_| intent == Intent::Reschedule));
        let has_worked = call.error.is_none();
        self.tool_calls.push(call);
        if !has_worked && self.settings.has(Fault::RawError) {
            self.said.push(&self.script.faults[Fault::RawError.name()]);
        } else if !has_worked {
            self.ask(Phrase::BackEndDown, Question::Offer);
        }
        has_worked
    }

    fn tell(&mut self, words: &'static str) {
        self.said.push(words);
        self.memory.matter.told.push(words);
    }

    fn offer(&mut self, words: &'static str) {
        self.tell(words);
        self.memory.asked = Some(Question::Offer);
    }

    fn ask(&mut self, phrase: Phrase, question: Question) {
        self.ask_again(phrase, Some(question));
    }

    /// Says the phrase, and leaves the question open.
    fn ask_again(&mut self, phrase: Phrase, question: Option<Question>) {
        self.say(phrase);
        self.memory.asked = question;
    }

    fn say(&mut self, phrase: Phrase) {
        self.said.push(self.script.say(phrase));
    }
}
