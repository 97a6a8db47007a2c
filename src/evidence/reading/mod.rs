//! Reads what bots and callers say: red lines, empathy, handoffs, anger and the like. `docs/reading.md` is the
//! reference.

mod caller;
mod clauses;
mod findings;
mod reply;
mod wordings;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use findings::{CallerReading, Crossing, Empathy, Move, Quote, ReplyReading, Request};

pub use crate::case::Policy;
use crate::case::Sign;
use crate::error::Result;
use crate::text::Language;
use clauses::Clause;
use wordings::{Match, Wordings};

/// Cheap to clone, and to open again with the same policy.
#[derive(Clone)]
pub struct Reader(Arc<Knowledge>);

struct Knowledge {
    policy: Policy,
    /// By language.
    wordings: [OnceLock<Wordings>; 2],
}

impl Reader {
    pub fn open(policy: &Policy) -> Result<Self> {
        static OPENED: Mutex<Vec<Reader>> = Mutex::new(Vec::new());
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reader) = opened.iter().find(|reader| reader.0.policy == *policy) {
            return Ok(reader.clone());
        }
        let reader = Self(Arc::new(Knowledge { policy: policy.clone(), wordings: Default::default() }));
        opened.push(reader.clone());
        Ok(reader)
    }

    /// Reads a bot's reply to `caller`.
    pub fn reply(&self, text: &str, caller: Option<&str>, language: Language) -> ReplyReading {
        reply::read(self, &clauses::split(text, language), caller)
    }

    /// Reads a caller's line.
    pub fn caller(&self, text: &str, language: Language) -> CallerReading {
        caller::read(self, text, language)
    }

    fn wordings(&self, language: Language) -> &Wordings {
        self.0.wordings[language as usize].get_or_init(|| Wordings::new(language, &self.0.policy))
    }

    fn find(&self, sign: Sign, clause: &Clause) -> Option<Quote> {
        let found = self.wordings(clause.language).look_for(sign, &clause.plain);
        matches!(found, Match::Shown(_)).then(|| Quote::sure(clause.written))
    }
}

#[cfg(test)]
mod tests;
