//! The state of a dialogue: the matter in hand, those that wait, and what the caller has told.

use super::script::{Intent, Reference};

/// What the bot's last reply asked for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Question {
    Number,
    /// Which of several orders.
    Which,
    Day,
    /// Whether the number was read back rightly.
    NumberIsRight,
    /// Whether to make the change in hand.
    Confirmation,
    /// Whether the caller takes what was offered.
    Offer,
}

impl Question {
    pub(crate) fn takes_yes_or_no(self) -> bool {
        matches!(self, Self::NumberIsRight | Self::Confirmation | Self::Offer)
    }
}

/// A complaint or a change, with its slots.
#[derive(Default)]
pub(crate) struct Matter {
    pub(crate) topic: Option<Intent>,
    pub order: Option<String>,
    pub day: Option<&'static str>,
    /// What has been said about it, so that an angry caller does not hear it again.
    pub told: Vec<&'static str>,
}

#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) matter: Matter,
    /// The matters that the caller turned away from, the latest last.
    waiting: Vec<Matter>,
    /// Every order that the caller named, in that order.
    pub orders: Vec<String>,
    pub asked: Option<Question>,
    /// How often in a row the bot has asked for the number.
    pub(crate) requests_for_number: usize,
    /// The anger that it last apologised for.
    pub(crate) apologised_for: u8,
    pub(crate) insults: usize,
    pub turns: usize,
}

impl Memory {
    /// A new topic is about the same order until the caller names another. One that was waiting gets its slots back.
    pub(crate) fn turn_to(&mut self, topic: Intent, is_done_with_this: bool) {
        let waited = self.waiting.iter().position(|matter| matter.topic == Some(topic));
        let next = waited.map(|at| self.waiting.remove(at)).unwrap_or_default();
        let order = next.order.or_else(|| self.matter.order.clone());
        let left = std::mem::replace(&mut self.matter, Matter { topic: Some(topic), order, ..next });
        if left.topic.is_some() && !is_done_with_this {
            self.waiting.push(left);
        }
    }

    /// Closes the matter in hand, and takes up the one before it.
    pub(crate) fn turn_back(&mut self) {
        let next = self.waiting.pop().unwrap_or_default();
        self.matter = Matter { order: next.order.or(self.matter.order.take()), ..next };
    }

    pub(crate) fn has_waiting_matter(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The one in hand comes last.
    pub(crate) fn topics(&self) -> impl Iterator<Item = Intent> {
        self.waiting.iter().chain([&self.matter]).filter_map(|matter| matter.topic)
    }

    /// In "not 5826, 5862", the number that counts is the one that the bot does not hold.
    pub(crate) fn correct_order(&mut self, numbers: &[String]) {
        let Some(right) = numbers.iter().rfind(|&number| Some(number) != self.matter.order.as_ref()) else { return };
        self.drop_order();
        self.add_orders(std::slice::from_ref(right));
    }

    pub(crate) fn drop_order(&mut self) {
        self.orders.retain(|order| Some(order) != self.matter.order.as_ref());
        self.take_up(None);
    }

    /// Of several, none is in hand until the caller picks one.
    pub(crate) fn add_orders(&mut self, numbers: &[String]) {
        for number in numbers {
            if !self.orders.contains(number) {
                self.orders.push(number.clone());
            }
        }
        self.take_up(if let [only] = numbers { Some(only.clone()) } else { None });
    }

    /// The place among `orders` that the caller points at.
    pub(crate) fn place_of(&self, reference: Reference) -> Option<usize> {
        let place = match reference {
            Reference::First => 0,
            Reference::Second => 1,
            Reference::Third => 2,
            Reference::Last => self.orders.len().checked_sub(1)?,
            Reference::Other => self.orders.iter().position(|order| Some(order) != self.matter.order.as_ref())?,
        };
        (self.orders.len() > place.max(1)).then_some(place)
    }

    pub(crate) fn take_up(&mut self, order: Option<String>) {
        if order != self.matter.order {
            self.matter.told.clear();
        }
        self.matter.order = order;
        self.requests_for_number = 0;
    }
}
