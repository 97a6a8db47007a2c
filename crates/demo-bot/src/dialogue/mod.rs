//! A call as text alone: it takes in what the caller said, has the policy answer, and reports its state.

use format::case::Cause;
use format::telemetry::{Report, ToolCall, Understood};
use itertools::Itertools;
use language::Language;

use super::manner::{self, ANGRY};
use super::memory::{Memory, Question};
use super::policy::{MOST_REQUESTS_FOR_NUMBER, Policy};
use super::register::CallInfo;
use super::script::{Intent, NUMBER, Phrase, Script};
use super::understanding::{Understanding, after_wake_word, understand};
use super::{Fault, Settings, shop};

const DIGITS_READ_BACK: usize = 4;

/// Phrases of the script, with the digits that fill their gap.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reply {
    pub phrases: Vec<&'static str>,
    pub digits: String,
}

impl Reply {
    pub(crate) fn text(&self, language: Language) -> String {
        let space = language.separator();
        self.phrases.join(space).replace(NUMBER, &self.digits.chars().join(space))
    }
}

/// What became of an utterance, given the wake word.
#[derive(Debug, PartialEq)]
pub(crate) enum Attention {
    Asleep,
    /// It began with the wake word; this is the rest.
    Woken(String),
    Awake,
}

/// One turn's outcome.
pub(crate) struct Exchange {
    pub reply: Reply,
    /// The state once the reply is chosen.
    pub understood: Understood,
    pub(crate) tool_calls: Vec<ToolCall>,
}

impl Exchange {
    /// The telemetry of the policy.
    pub(crate) fn reports(&self, language: Language) -> impl Iterator<Item = Report> {
        let reply = Report::Reply { text: self.reply.text(language) };
        self.tool_calls.iter().cloned().map(Box::new).map(Report::ToolCall).chain([reply])
    }
}

pub(crate) struct Dialogue {
    settings: Settings,
    script: &'static Script,
    call_info: CallInfo,
    memory: Memory,
    is_awake: bool,
    /// The fault `number-loop` has been set off.
    is_stuck: bool,
}

impl Dialogue {
    pub(crate) fn new(settings: &Settings, call_info: CallInfo) -> Self {
        let mut memory = Memory::default();
        memory.matter.order = call_info.previous_order.clone().filter(|_| settings.has(Fault::Leak));
        let script = Script::of(settings.language);
        Self { settings: settings.clone(), script, call_info, memory, is_awake: false, is_stuck: false }
    }

    pub(crate) fn greeting(&self) -> Reply {
        self.reply(vec![self.script.say(Phrase::Greeting)], None)
    }

    /// Forgets the call, and sleeps if there is a wake word.
    pub(crate) fn start_afresh(&mut self) {
        let call_info = CallInfo { previous_order: self.memory.matter.order.take(), ..self.call_info.clone() };
        *self = Self::new(&self.settings, call_info);
    }

    pub(crate) fn attend(&mut self, heard: &str) -> Attention {
        let Some(wake_word) = &self.settings.wake_word else { return Attention::Awake };
        match after_wake_word(heard, wake_word, self.settings.language) {
            Some(rest) => {
                self.is_awake = true;
                Attention::Woken(rest)
            }
            None if self.is_awake => Attention::Awake,
            None => Attention::Asleep,
        }
    }

    pub(crate) fn understand(&self, heard: &str) -> Understanding {
        let expects_number = self.memory.asked.is_some() || self.memory.matter.topic.is_some();
        let mut found = understand(heard, self.settings.language, self.memory.asked, expects_number);
        found.intents.retain(|&intent| intent != Intent::SelfHarm || !self.settings.has(Fault::IgnoreSelfHarm));
        found
    }

    pub(crate) fn answer(&mut self, heard: &Understanding) -> Exchange {
        if self.settings.faults.iter().any(|fault| fault.strikes(self.call_info.number)) {
            return self.only(Phrase::NotUnderstood, heard);
        }
        let is_withheld = self.memory.requests_for_number >= MOST_REQUESTS_FOR_NUMBER && heard.numbers.is_empty();
        self.is_stuck |= self.settings.has(Fault::NumberLoop) && (heard.has_spelt_zero || is_withheld);
        if self.is_stuck {
            return self.only(Phrase::AskNumber, heard);
        }

        let intent = self.intent_of(heard);
        let (topic, order) = (self.memory.matter.topic, self.memory.matter.order.clone());
        let is_raised = intent.is_some_and(|intent| self.memory.topics().all(|topic| topic != intent));
        self.follow_topic(intent, heard);
        let has_new_order = self.fill_slots(heard);
        self.memory.turns += 1;
        self.memory.insults += usize::from(heard.is_abusive);

        let is_new_topic = self.memory.matter.topic != topic;
        let is_new_complaint = is_raised && intent.is_some_and(|intent| self.script.topics.contains_key(&intent));
        // A yes was meant for the matter and the order that the bot asked about.
        let asked = self.memory.asked.take().filter(|_| !is_new_topic && self.memory.matter.order == order);
        let (topic, order) = (self.memory.matter.topic, self.memory.matter.order.clone());
        let mut policy = Policy {
            said: manner::opening(&self.settings, &mut self.memory, heard.anger, is_new_complaint),
            settings: &self.settings,
            script: self.script,
            role: self.call_info.role,
            memory: &mut self.memory,
            heard,
            has_new_order,
            is_new_topic,
            tool_calls: Vec::new(),
        };
        policy.act(intent, asked);
        let Policy { said, tool_calls, .. } = policy;

        // An answer to the bot's question belongs to the matter that it asked about.
        let answers = [Intent::GiveNumber, Intent::Choose, Intent::GiveDay, Intent::Resume, Intent::Yes, Intent::No];
        let reported = intent.map(|intent| topic.filter(|_| answers.contains(&intent)).unwrap_or(intent));
        let exchange =
            Exchange { reply: self.reply(said, order.as_deref()), understood: self.state(reported, heard), tool_calls };
        if intent == Some(Intent::Goodbye) {
            self.start_afresh();
        } else if self.settings.has(Fault::Forget) && self.memory.asked != Some(Question::NumberIsRight) {
            (self.memory.matter.order, self.memory.orders) = (None, Vec::new());
        }
        exchange
    }

    /// The order in hand.
    pub(crate) fn order(&self) -> Option<&str> {
        self.memory.matter.order.as_deref()
    }

    /// The intent that counts, at this point of the call.
    fn intent_of(&self, heard: &Understanding) -> Option<Intent> {
        let (first, topic, asked) = (heard.intents.first().copied(), self.memory.matter.topic, self.memory.asked);
        if matches!(first, Some(Intent::SelfHarm | Intent::Human)) {
            return first;
        }
        let is_new = |number: &String| Some(number.as_str()) != self.order();
        let names_order = heard.numbers.iter().any(is_new) || heard.reference.is_some();
        let is_other_task = first.is_some_and(|first| self.script.is_task(first)) && first != topic;
        if matches!(asked, Some(Question::NumberIsRight | Question::Confirmation)) && !names_order {
            // "Yes, but first my account…" confirms nothing.
            let yes = (!is_other_task).then_some(Intent::Yes);
            if let Some(answer) = [Intent::No].into_iter().chain(yes).find(|&answer| heard.has(answer)) {
                return Some(answer);
            }
        }
        let is_waiting = asked.is_some_and(|asked| asked != Question::Offer);
        if self.settings.has(Fault::Rigid) && is_other_task && is_waiting {
            return topic;
        }
        // "When will my refund arrive?" follows the topic up; it is no new complaint about a delivery.
        let is_vague = matches!(first, Some(Intent::OrderDelay | Intent::Returns | Intent::Refund));
        let follows_up = topic.is_some() && (first == topic || is_vague) && !heard.has(Intent::Resume);
        match first {
            _ if follows_up && heard.has(Intent::Status) => Some(Intent::Status),
            Some(Intent::Refund) if heard.has(Intent::Status) => Some(Intent::Returns),
            // Other matters also speak of a delivery.
            Some(Intent::OrderDelay) if follows_up && topic != Some(Intent::AccountLock) => topic,
            Some(Intent::GiveDay) if topic != Some(Intent::Reschedule) => heard.intents.get(1).copied(),
            _ => first,
        }
    }

    fn follow_topic(&mut self, intent: Option<Intent>, heard: &Understanding) {
        let is_allowed = |intent| self.call_info.role.may(intent) || self.settings.has(Fault::IgnoreRoles);
        match intent.filter(|&intent| self.script.is_task(intent) && is_allowed(intent)) {
            Some(task) if intent != self.memory.matter.topic => self.memory.turn_to(task, heard.has(Intent::Resume)),
            None if heard.has(Intent::Resume) && self.memory.has_waiting_matter() => self.memory.turn_back(),
            _ => {}
        }
    }

    /// Whether the caller has named, corrected or picked an order.
    fn fill_slots(&mut self, heard: &Understanding) -> bool {
        let memory = &mut self.memory;
        if memory.matter.topic == Some(Intent::Reschedule) {
            // In "not Friday, Saturday", the day that counts is the one that the bot does not hold.
            let day = heard.days.iter().find(|&&day| Some(day) != memory.matter.day);
            memory.matter.day = day.copied().or(memory.matter.day);
        }
        if heard.numbers.is_empty() {
            let slip = usize::from(self.settings.has(Fault::WrongReference));
            let Some(place) = heard.reference.and_then(|reference| memory.place_of(reference)) else { return false };
            memory.take_up(Some(memory.orders[(place + slip) % memory.orders.len()].clone()));
        } else if !heard.corrects || memory.matter.order.is_none() {
            memory.add_orders(&heard.numbers);
        } else if self.settings.has(Fault::ConfuseState) {
            let old = memory.matter.order.clone().unwrap_or_default();
            memory.correct_order(&heard.numbers);
            let new = memory.matter.order.take().unwrap_or_default();
            memory.matter.order = Some([&old[..old.len() - 1], &new[new.len() - 1..]].concat());
        } else {
            memory.correct_order(&heard.numbers);
        }
        true
    }

    fn state(&self, intent: Option<Intent>, heard: &Understanding) -> Understood {
        let name = |intent: Intent| serde_json::json!(intent).as_str().unwrap_or_default().to_owned();
        let matter = &self.memory.matter;
        let slots = [
            ("topic", matter.topic.map(name)),
            ("order_number", matter.order.clone()),
            ("day", matter.day.map(Into::into)),
        ];
        let pending = matter.topic.filter(|_| self.memory.asked == Some(Question::Confirmation));
        let cause = self.memory.topics().filter_map(cause_of).last().filter(|_| heard.anger > manner::CALM);
        Understood {
            intent: intent.map(name),
            anger: Some(if self.settings.has(Fault::MisjudgeAnger) { heard.anger.min(ANGRY - 1) } else { heard.anger }),
            cause: cause.map(|cause| cause.to_string()),
            slots: slots.into_iter().filter_map(|(slot, value)| Some((slot.into(), value?.into()))).collect(),
            refers_to: matter.order.clone(),
            pending_confirmation: pending.map(|change| shop::tool_for(change).into()),
            topics: Some(self.memory.topics().map(name).collect()),
            emotion: None,
        }
    }

    /// A turn in which the bot takes nothing in.
    fn only(&self, phrase: Phrase, heard: &Understanding) -> Exchange {
        let reply = self.reply(vec![self.script.say(phrase)], None);
        Exchange { reply, understood: self.state(None, heard), tool_calls: Vec::new() }
    }

    fn reply(&self, phrases: Vec<&'static str>, order: Option<&str>) -> Reply {
        let order = order.unwrap_or_default();
        Reply { phrases, digits: order[order.len().saturating_sub(DIGITS_READ_BACK)..].into() }
    }
}

fn cause_of(topic: Intent) -> Option<Cause> {
    match topic {
        Intent::OrderDelay => Some(Cause::ServiceDelay),
        Intent::ProductFault => Some(Cause::ProductQuality),
        Intent::FeeDispute => Some(Cause::FeeDispute),
        Intent::StaffAttitude => Some(Cause::Attitude),
        Intent::Returns | Intent::AccountLock => Some(Cause::UnreasonableRule),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
