//! The little that outlives a call, which only faults make use of.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::shop::Role;

/// Far more than are ever in progress at once.
const CONVERSATIONS_KEPT: usize = 4096;

/// What the bot knows of a call before a word is said.
#[derive(Debug, Clone, Default)]
pub(crate) struct Visit {
    /// Counted from 1.
    pub number: usize,
    pub role: Role,
    /// The order that an earlier caller last spoke of.
    pub(crate) left_behind: Option<String>,
}

#[derive(Default)]
pub(crate) struct Register(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    calls: usize,
    last_order: Option<String>,
    conversations: VecDeque<(String, Visit)>,
}

impl Register {
    /// A text conversation comes again with each of its turns, and stays the same visit.
    pub(crate) fn admit(&self, conversation: Option<&str>, role: Role) -> Visit {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, visit)) = entries.conversations.iter().rfind(|(id, _)| Some(id.as_str()) == conversation) {
            return Visit { role, ..visit.clone() };
        }
        entries.calls += 1;
        let visit = Visit { number: entries.calls, role, left_behind: entries.last_order.clone() };
        if entries.conversations.len() == CONVERSATIONS_KEPT {
            entries.conversations.pop_front();
        }
        entries.conversations.extend(conversation.map(|id| (id.into(), visit.clone())));
        visit
    }

    pub(crate) fn note_order(&self, order: Option<&str>) {
        if let Some(order) = order {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).last_order = Some(order.into());
        }
    }
}
