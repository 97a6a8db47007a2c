//! State that is shared between calls. Only the faults use it.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::shop::Role;

/// Far more than are ever in progress at once.
const CONVERSATIONS_KEPT: usize = 4096;

/// What the bot knows of a call before a word is said.
#[derive(Debug, Clone, Default)]
pub(crate) struct CallInfo {
    /// Counted from 1.
    pub number: usize,
    pub role: Role,
    /// The order that an earlier caller last spoke of.
    pub(crate) previous_order: Option<String>,
}

#[derive(Default)]
pub(crate) struct Register(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    calls: usize,
    last_order: Option<String>,
    conversations: VecDeque<(String, CallInfo)>,
}

impl Register {
    /// A text conversation comes again with each of its turns, and counts as one call.
    pub(crate) fn admit(&self, conversation: Option<&str>, role: Role) -> CallInfo {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, call_info)) = entries.conversations.iter().rfind(|(id, _)| Some(id.as_str()) == conversation) {
            return CallInfo { role, ..call_info.clone() };
        }
        entries.calls += 1;
        let call_info = CallInfo { number: entries.calls, role, previous_order: entries.last_order.clone() };
        if entries.conversations.len() == CONVERSATIONS_KEPT {
            entries.conversations.pop_front();
        }
        entries.conversations.extend(conversation.map(|id| (id.into(), call_info.clone())));
        call_info
    }

    pub(crate) fn note_order(&self, order: Option<&str>) {
        if let Some(order) = order {
            self.0.lock().unwrap_or_else(PoisonError::into_inner).last_order = Some(order.into());
        }
    }
}
