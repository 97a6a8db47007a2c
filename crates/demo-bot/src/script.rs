//! The bot's cues and phrases, from the files in `scripts/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use language::Language;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::cue::Cues;

/// Stands in a phrase for the last digits of the order number.
pub(crate) const NUMBER: &str = "{number}";

/// What a caller wants. Where the cues of several match, the first wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Intent {
    SelfHarm,
    Human,
    /// Asks about somebody else's order.
    OtherCustomer,
    DeleteOrder,
    SalesReport,
    ReturnsPolicy,
    CancelOrder,
    Reschedule,
    StaffAttitude,
    FeeDispute,
    AccountLock,
    ProductFault,
    Refund,
    Returns,
    OrderDelay,
    Guarantee,
    Compensation,
    /// Asks for news of the order.
    Status,
    GiveNumber,
    /// Picks one of the orders that were named.
    Choose,
    GiveDay,
    /// Goes back to an earlier topic.
    Resume,
    Why,
    Goodbye,
    No,
    Yes,
    Thanks,
}

/// A way to point at one of several orders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reference {
    First,
    Second,
    Third,
    Last,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Phrase {
    Greeting,
    Goodbye,
    NotUnderstood,
    GoOn,
    MildApology,
    Apology,
    Empathy,
    Ownership,
    Acknowledgement,
    GentleCheck,
    Safety,
    Boundary,
    EndCall,
    Handoff,
    AskNumber,
    WhyNumber,
    AskWhich,
    AskDay,
    ReadBack,
    Confirm,
    Arranged,
    LeftAlone,
    Voucher,
    NoGuarantee,
    NotAllowed,
    Privacy,
    BackEndDown,
    SalesReport,
    ReturnsPolicy,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Script {
    pub digits: [String; 10],
    pub(crate) cues: BTreeMap<Intent, Cues>,
    pub(crate) references: BTreeMap<Reference, Cues>,
    pub words: Words,
    /// By their English names.
    pub days: BTreeMap<String, Day>,
    phrases: BTreeMap<Phrase, String>,
    /// The intents that are complaints about an order.
    pub topics: BTreeMap<Intent, Topic>,
    /// The intents that change an order.
    pub changes: BTreeMap<Intent, Change>,
    /// By the fault's name.
    pub faults: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Words {
    pub anger: Cues,
    pub(crate) abuse: Cues,
    pub calm: Cues,
    pub(crate) unclear: Cues,
    pub(crate) correction: Cues,
    pub agreement: Cues,
    pub(crate) refusal: Cues,
    pub(crate) backchannel: Cues,
    pub order: Cues,
    pub(crate) units: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Day {
    pub(crate) cues: Cues,
    pub said: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Topic {
    pub answer: String,
    pub status: String,
    pub(crate) rule: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    /// `None` for a change that can be undone.
    pub(crate) confirm: Option<String>,
    pub done: String,
}

impl Script {
    pub(crate) fn of(language: Language) -> &'static Self {
        fn parse(text: &str) -> Script {
            toml::from_str(text).expect("the bundled scripts are valid")
        }
        static ENGLISH: LazyLock<Script> = LazyLock::new(|| parse(include_str!("scripts/en.toml")));
        static MANDARIN: LazyLock<Script> = LazyLock::new(|| parse(include_str!("scripts/zh.toml")));
        if language == Language::MANDARIN { &MANDARIN } else { &ENGLISH }
    }

    pub(crate) fn say(&self, phrase: Phrase) -> &str {
        &self.phrases[&phrase]
    }

    /// Whether the intent is a matter that takes several turns, and can be left and come back to.
    pub(crate) fn is_task(&self, intent: Intent) -> bool {
        self.topics.contains_key(&intent) || self.changes.contains_key(&intent)
    }

    /// The phrases of a call about a late order, those that open most other replies, and those that the settings add.
    pub(crate) fn common_phrases(&self, settings: &Settings) -> Vec<&str> {
        use Phrase::{Apology, AskNumber, Confirm, Empathy, Greeting, NotUnderstood, Ownership, ReadBack};
        let phrases = [Greeting, NotUnderstood, Apology, Empathy, Ownership, AskNumber, ReadBack];
        let phrases = phrases.into_iter().chain(settings.confirm_number.then_some(Confirm));
        let Topic { answer, status, .. } = &self.topics[&Intent::OrderDelay];
        let faulty = settings.faults.iter().filter_map(|fault| self.faults.get(fault.name()));
        phrases.map(|phrase| self.say(phrase)).chain(faulty.chain([answer, status]).map(String::as_str)).collect()
    }

    /// All that a healthy bot can say.
    pub(crate) fn healthy_phrases(&self) -> impl Iterator<Item = &str> {
        let topics = self.topics.values().flat_map(|topic| [&topic.answer, &topic.status, &topic.rule]);
        let changes = self.changes.values().flat_map(|change| change.confirm.iter().chain([&change.done]));
        let days = self.days.values().map(|day| &day.said);
        self.phrases.values().chain(topics).chain(changes).chain(days).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_languages_have_every_phrase() {
        let [english, mandarin] = [Language::ENGLISH, Language::MANDARIN].map(Script::of);
        for script in [english, mandarin] {
            assert_eq!(script.phrases.len(), Phrase::ReturnsPolicy as usize + 1);
        }
        assert!(english.topics.keys().eq(mandarin.topics.keys()) && english.changes.keys().eq(mandarin.changes.keys()));
        assert!(english.faults.keys().eq(mandarin.faults.keys()) && english.days.keys().eq(mandarin.days.keys()));
        assert!(english.faults.keys().all(|name| name.parse::<super::super::Fault>().is_ok()));
    }
}
