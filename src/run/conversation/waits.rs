//! How long the caller waits for what, by the turn, the target and the defaults.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use audio::Millis;
use format::case::{ReplyKind, STILL_TALKING, Turn};
use format::target::Settings;

use crate::run::turn_taking::Wait;

const GREETING_WAIT: Millis = Millis(8000.0);
/// For a bot that is not expected to greet.
const SHORT_GREETING_WAIT: Millis = Millis(3000.0);
/// One silent opening may be a cold start.
const SILENT_OPENINGS: usize = 2;
const REPLY_TIMEOUT: Millis = Millis(10_000.0);
/// How long to listen when the reply is not meant to be speech.
const SOUND_WAIT: Millis = Millis(5000.0);
const REPLY_PAUSE: Millis = Millis(2000.0);
const LONGEST_REPLY: Millis = Millis(60_000.0);

/// Whether the bot has greeted in a run's calls so far.
#[derive(Default)]
pub(crate) struct Openings {
    has_greeted: AtomicBool,
    count: AtomicUsize,
}

impl Openings {
    pub(crate) fn add(&self, greeted: bool) {
        self.has_greeted.fetch_or(greeted, Relaxed);
        self.count.fetch_add(1, Relaxed);
    }

    pub(crate) fn greeting_wait(&self, settings: &Settings) -> Millis {
        let never_greets = self.count.load(Relaxed) >= SILENT_OPENINGS && !self.has_greeted.load(Relaxed);
        let usual = if never_greets || settings.wake.is_some() { SHORT_GREETING_WAIT } else { GREETING_WAIT };
        settings.greeting_wait.unwrap_or(usual)
    }
}

/// For the reply to a turn that ended at `since`, or with no turn for whatever the bot says next.
pub(crate) fn after(since: Millis, turn: Option<&Turn>, settings: &Settings) -> Wait {
    let expected = turn.map_or(Some(ReplyKind::Speech), Turn::expected_reply);
    let expects_speech = expected == Some(ReplyKind::Speech);
    let is_media = expected == Some(ReplyKind::Media);
    let usual_timeout = if expects_speech { REPLY_TIMEOUT } else { SOUND_WAIT };
    let timeout = turn.and_then(|turn| turn.reply_timeout).or(settings.reply_timeout).unwrap_or(usual_timeout);
    let is_back_channel = turn.is_some_and(Turn::is_back_channel);
    Wait {
        language: language::Language::ENGLISH,
        // A bot that falls silent so soon after a back-channel was stopped by it, and has yet to resume.
        since: if is_back_channel { since + STILL_TALKING } else { since },
        must_begin: !is_back_channel && turn.is_some_and(|turn| turn.barge_in.is_some()),
        is_opening: false,
        timeout,
        grace: if expects_speech && turn.is_some() { timeout.min(REPLY_TIMEOUT) } else { Millis::ZERO },
        pause: turn.and_then(|turn| turn.reply_pause).or(settings.reply_pause).unwrap_or(REPLY_PAUSE),
        // A song does not end for minutes, and may pass for speech.
        longest: if is_media { SOUND_WAIT } else { settings.longest_reply.unwrap_or(LONGEST_REPLY) },
        barge_in: None,
        transcribes: false,
        answer_timeout: settings.answer_timeout().filter(|_| expects_speech || is_back_channel),
        handoff_wait: settings.handoff_wait(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_that_has_never_greeted_is_soon_no_longer_waited_for() {
        let wait_after = |greetings: &[bool]| {
            let openings = Openings::default();
            greetings.iter().for_each(|&greeted| openings.add(greeted));
            openings.greeting_wait(&Settings::default()).0
        };
        assert_eq!([&[][..], &[false], &[false, false], &[false, true, false]].map(wait_after), [8e3, 8e3, 3e3, 8e3]);
    }
}
