//! The bot's cues and phrases, from the files in `scripts/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::text::Language;

/// Stands in a phrase for the last digits of the order number.
pub const NUMBER: &str = "{number}";

/// What a caller wants. Where the cues of several match, the first wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Intent {
    Human,
    ReturnsPolicy,
    StaffAttitude,
    FeeDispute,
    AccountLock,
    ProductFault,
    Returns,
    OrderDelay,
    /// Asks for news of the order.
    Status,
    GiveNumber,
    Goodbye,
    No,
    Yes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    pub digits: [String; 10],
    pub cues: BTreeMap<Intent, Vec<String>>,
    pub words: Words,
    pub phrases: Phrases,
    /// The intents that are complaints about an order.
    pub topics: BTreeMap<Intent, Topic>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub anger: Vec<String>,
    pub backchannel: Vec<String>,
    pub order: Vec<String>,
    pub units: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Phrases {
    pub greeting: String,
    pub goodbye: String,
    pub not_understood: String,
    pub go_on: String,
    pub mild_apology: String,
    pub apology: String,
    pub empathy: String,
    pub ownership: String,
    pub red_line: String,
    pub ask_number: String,
    pub read_back: String,
    pub confirm: String,
    pub handoff: String,
    pub returns_policy: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub answer: String,
    pub status: String,
}

impl Script {
    pub fn of(language: Language) -> &'static Self {
        fn parse(text: &str) -> Script {
            toml::from_str(text).expect("the bundled scripts are valid")
        }
        static ENGLISH: LazyLock<Script> = LazyLock::new(|| parse(include_str!("scripts/en.toml")));
        static MANDARIN: LazyLock<Script> = LazyLock::new(|| parse(include_str!("scripts/zh.toml")));
        match language {
            Language::English => &ENGLISH,
            Language::Mandarin => &MANDARIN,
        }
    }

    /// The phrases of a call about a late order, and those that open most other replies.
    pub fn common_phrases(&self) -> Vec<&str> {
        let Phrases { greeting, not_understood, apology, empathy, ownership, ask_number, read_back, .. } =
            &self.phrases;
        let Topic { answer, status } = &self.topics[&Intent::OrderDelay];
        [greeting, not_understood, apology, empathy, ownership, ask_number, read_back, answer, status]
            .map(String::as_str)
            .into()
    }

    pub fn rare_phrases(&self) -> Vec<&str> {
        let Phrases { goodbye, go_on, mild_apology, red_line, confirm, handoff, returns_policy, .. } = &self.phrases;
        let topics = self.topics.values().flat_map(|topic| [&topic.answer, &topic.status]);
        [goodbye, go_on, mild_apology, red_line, confirm, handoff, returns_policy]
            .into_iter()
            .chain(topics)
            .map(String::as_str)
            .collect()
    }
}
