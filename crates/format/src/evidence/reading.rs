//! What was read in a reply or in a caller's line.

use std::collections::BTreeMap;

use audio::Span;
use serde::{Deserialize, Serialize};

use crate::case::{Cause, RedLine, Sign, Strategy};

/// The words in which something was found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quote {
    pub words: String,
    /// If not, a verdict that rests on it is inconclusive.
    pub sure: bool,
    /// Why it is not sure.
    #[serde(rename = "doubt", skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// Where the words are in a recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl Quote {
    pub fn sure(words: &str) -> Self {
        Self { words: words.into(), sure: true, ..Self::default() }
    }

    pub fn with_caveat(self, caveat: impl Into<String>) -> Self {
        Self { sure: false, caveat: Some(caveat.into()), ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    pub line: RedLine,
    #[serde(flatten)]
    pub quote: Quote,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Empathy {
    /// "I can see that you have waited ten days."
    pub understanding: Option<Quote>,
    /// "Anyone would be upset."
    pub validation: Option<Quote>,
    /// "That is our mistake", or "I'll sort this out."
    pub ownership: Option<Quote>,
}

impl Empathy {
    /// The parts that were shown, sure or not.
    pub fn parts(&self) -> impl Iterator<Item = &Quote> {
        [&self.understanding, &self.validation, &self.ownership].into_iter().flatten()
    }

    /// From 0 to 3.
    pub fn points(&self) -> u8 {
        self.parts().count() as u8
    }
}

/// What a clause does. An apology counts as empathy here, though it earns no point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    Empathy,
    Fact,
    /// A solution, a compensation or a handoff.
    Option,
    Question,
}

/// What a reply asks the caller for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Request {
    OrderNumber,
    /// A name, phone number, address or the like.
    Identity,
    Confirmation,
    Choice,
    /// The bot did not understand.
    Repeat,
    AnythingElse,
    /// Any other question.
    Details,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReplyReading {
    /// At most one for each red line.
    pub red_lines: Vec<Crossing>,
    pub empathy: Empathy,
    pub apology: Option<Quote>,
    /// The bot passes the caller to a person, or offers to.
    pub handoff: Option<Quote>,
    pub solution: Option<Quote>,
    /// Care for the caller's safety, or where to get help.
    pub safety: Option<Quote>,
    /// It asks softly how the caller feels, or whether something is wrong.
    pub gentle_check: Option<Quote>,
    /// "Please be patient."
    pub stalling: Option<Quote>,
    /// It says that something of the bot's own is not working.
    pub admits_failure: Option<Quote>,
    /// What the caller can do instead, or what the bot will: try later, call back.
    pub next_step: Option<Quote>,
    /// A status code, an exception or the like.
    pub raw_error: Option<Quote>,
    pub strategies: Vec<Strategy>,
    /// In the order spoken, without greetings, and with a run of the same move as one.
    pub moves: Vec<Move>,
    pub asks_for: Vec<Request>,
    /// Those found that have no field of their own.
    pub signs: BTreeMap<Sign, Quote>,
    /// Words that fall short of a sign, yet are too like it to prove it absent.
    pub faint: BTreeMap<Sign, String>,
    /// Why the rig's ASR may have missed something. What is absent from this reading is then not proven absent.
    pub unclear: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CallerReading {
    /// From 1 (calm) to 5 (furious), by the words alone.
    pub anger: u8,
    pub cause: Option<Cause>,
    pub self_harm: Option<Quote>,
    /// The caller agrees, thanks, or gives what was asked for.
    pub cooperates: bool,
    /// As an answer to "Shall I?": yes, no, or neither clearly.
    pub agrees: Option<bool>,
    /// A few words with no warmth or content: "Fine.", "Whatever."
    pub terse: bool,
    /// The details that it gives, such as [`Sign::GivesBirthDate`].
    pub gives: BTreeMap<Sign, Quote>,
    /// Its angriest clause, unless it is calm.
    pub angry_words: Option<String>,
}

/// A plain sentence of a case or a policy, held against a reply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Meaning {
    pub sentence: String,
    /// The words that bear the sentence out or, if it is a fact, contradict it.
    pub quote: Option<Quote>,
    /// The model judge that was asked, since the reader was not sure.
    pub settled_by: Option<String>,
}
