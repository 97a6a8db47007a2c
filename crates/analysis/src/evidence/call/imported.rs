//! How the turns of a call that was recorded elsewhere differ from those that the rig played.

use format::evidence::{CallEvidence, Delay, TimingCaveat};
use format::recording::{Entry, Event};

use crate::evidence::turns::pause_waited_through;
use measure::timing::{excuse, is_talked_through};

pub(super) fn add(entries: &[Entry], evidence: &mut CallEvidence) {
    let count = evidence.turns.len();
    for (index, found) in evidence.turns.iter_mut().enumerate() {
        for entry in entries {
            let Event::BackChannel { span, agrees_to_wait: true } = entry.event else { continue };
            let Some(pause) = pause_waited_through(&found.timing, span) else { continue };
            let wait = (pause.end - found.timing.caller_end).max(found.answer_latency.unwrap_or_default().value);
            found.answer_latency = Some(Delay { value: wait, raw: wait, ..Delay::default() });
        }
        if is_talked_through(&found.timing) {
            found.timing.caveat = Some(TimingCaveat::TalkedThrough);
            (found.latency, found.first_sound_latency, found.answer_latency) = (None, None, None);
        }
        found.timing.no_reply_due = entries.iter().find_map(|entry| match entry.event {
            Event::NoReplyDue { turn, because } if turn == index => Some(because),
            _ => None,
        });
        // No time-out of the rig's ended the wait for a promised answer, so it counts only if it was long.
        let silence = found.last_reply.map(|reply| found.window.end - reply.end);
        found.open_promise =
            found.open_promise.filter(|_| silence.is_some_and(|it| excuse(it, index + 1 == count).is_none()));
        found.gave_up_on_answer = found.open_promise.is_some();
    }
}
