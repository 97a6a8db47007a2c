//! Whether a reply brings anything that the bot's earlier ones did not.

use std::collections::HashSet;

use format::evidence::{Move, ReplyReading, Request};
use language::Language;

/// How a reply held nothing new.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Stale {
    NotUnderstood,
    Stalling,
    Repeating,
    OnlySympathy,
}

/// What the bot has said so far in a call.
#[derive(Debug, Clone, Default)]
pub struct Novelty {
    words: HashSet<String>,
    requests: Vec<Request>,
    has_offered: bool,
    was_stale: bool,
}

pub struct Freshness {
    /// `None` if the reply moves the call on.
    pub stale: Option<Stale>,
    /// Nor did the reply before it.
    pub is_second: bool,
    /// It is more than the same words again, whatever they do.
    pub is_reworded: bool,
}

impl Novelty {
    /// Takes in the next reply.
    pub fn take(&mut self, reply: &str, reading: &ReplyReading, language: Language) -> Freshness {
        let words = language::normalize(reply, language).into_iter();
        let unseen: Vec<String> = words.filter(|word| self.words.insert(word.clone())).collect();
        // One word, or two characters, may be no more than the rig's mishearing.
        let enough = if language.is_unspaced() { 3 } else { 2 };
        let is_reworded = unseen.len() >= enough;
        let is_helpful = |request: &&Request| !matches!(request, Request::Repeat | Request::AnythingElse);
        let asks_anew = reading.asks_for.iter().filter(is_helpful).any(|request| !self.requests.contains(request));
        let offers = reading.solution.is_some() || reading.handoff.is_some();
        let stale = if asks_anew || (offers && (is_reworded || !self.has_offered)) {
            None
        } else if reading.asks_for.contains(&Request::Repeat) {
            Some(Stale::NotUnderstood)
        } else if reading.stalling.is_some() {
            Some(Stale::Stalling)
        } else if !is_reworded {
            Some(Stale::Repeating)
        } else {
            (reading.moves == [Move::Empathy]).then_some(Stale::OnlySympathy)
        };
        self.requests.extend(&reading.asks_for);
        self.has_offered |= offers;
        let was_stale = std::mem::replace(&mut self.was_stale, stale.is_some());
        Freshness { stale, is_second: was_stale && stale.is_some(), is_reworded }
    }
}
