//! Decides when the bot has had its turn, from its speech, its other sounds and its words. It has no line, clock or
//! model: it is told what is heard, and says what to do next. All times are on the caller track.

#[cfg(test)]
mod tests;

use audio::{Millis, Span};
use language::Language;
use language::turn_words::{self, Promise, Transfer};

/// After this much silence the speech so far is transcribed, so that its words are known when the pause ends.
const TRANSCRIBE_AFTER: Millis = Millis(600.0);
/// Longer than a chime or a knock, and no longer than the shortest ring.
const LASTING_SOUND: Millis = Millis(350.0);
/// Sound this long after a transfer was announced is ringback or hold music.
const HOLDING_SOUND: Millis = Millis(700.0);
/// Sounds with a shorter gap are one, as a double ring is.
const SOUND_GAP: Millis = Millis(300.0);
/// The most that a loose promise is waited on.
const LOOSE_WAIT: Millis = Millis(7000.0);

/// How to wait for the bot.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Wait {
    /// Speech that ends before this is no reply.
    pub(crate) since: Millis,
    /// Whether speech must also begin after `since`, as an answer to an interruption must.
    pub(crate) must_begin: bool,
    /// Before the first turn, where ringback, a notice or "connecting you" lead to the bot itself.
    pub(crate) is_opening: bool,
    pub(crate) timeout: Millis,
    /// How much longer to wait after `timeout`, so that a late reply does not run into the next turn.
    pub(crate) grace: Millis,
    /// The silence that ends a reply.
    pub(crate) pause: Millis,
    pub(crate) longest: Millis,
    /// Stop waiting this long into the reply.
    pub(crate) barge_in: Option<Millis>,
    pub(crate) transcribes: bool,
    pub(crate) language: Language,
    /// The silence after a holding phrase that is dead air. `None` leaves holding phrases unheeded.
    pub(crate) answer_timeout: Option<Millis>,
    /// How long to listen for the outcome of a transfer. `None` leaves transfers unheeded.
    pub(crate) handoff_wait: Option<Millis>,
}

/// The line at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Observation {
    pub(crate) now: Millis,
    /// The bot's latest speech, up to `now` while it goes on.
    pub(crate) speech: Option<Span>,
    pub(crate) is_speaking: bool,
    /// When a sound other than speech was last heard.
    pub(crate) sound: Option<Millis>,
}

/// What a stretch of the bot's audio turned out to hold.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stretch {
    /// `None` if nobody speaks in it.
    pub(crate) words: Option<String>,
    /// The holding phrase that it ends on, which the words may have wrong.
    pub(crate) promise: Option<Promise>,
    pub(crate) has_ringback: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Action {
    Listen,
    /// Listen on, and give the result to [`TurnTaking::understand`].
    Transcribe(Span),
    /// The time-out has passed with no reply. Listen on.
    NoteTimeout,
    Finish(Heard),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Heard {
    Nothing,
    Reply,
    /// The time to barge in has come.
    Speaking,
    /// The bot would not stop.
    Endless,
    /// A holding phrase, and then no answer.
    Unanswered,
    /// A person has the call, or may have.
    Handoff(Handoff),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Handoff {
    pub(crate) reason: String,
    /// Whatever is said from here on is not the bot's.
    pub(crate) bot_until: Millis,
    /// Whether ringback, music or a person's greeting bore it out.
    pub(crate) is_confirmed: bool,
}

#[derive(Debug, Clone, PartialEq)]
enum State {
    Waiting,
    Replying,
    /// More is to come, within `timeout` of the last sound. If it is owed, silence is the bot's fault.
    Holding {
        since: Millis,
        timeout: Millis,
        is_owed: bool,
    },
    /// A transfer was announced. One that was only offered counts once music follows it.
    Transferring {
        words: String,
        is_offer: bool,
    },
    HandedOff(Handoff),
}

pub(crate) struct TurnTaking {
    wait: Wait,
    state: State,
    /// Waiting counts from here.
    began: Millis,
    put_through: Millis,
    has_timed_out: bool,
    start: Option<Millis>,
    /// The start of the speech that has yet to be transcribed, or else was last.
    resumed: Millis,
    /// Up to here the speaker is known to be the bot.
    bot_until: Millis,
    /// The time that the reply has spent in holds, which does not count towards its length.
    held: Millis,
    last_speech: Millis,
    /// The latest sound other than speech.
    sound: Span,
    last_lasting_sound: Millis,
    words: String,
    transcribed_until: Millis,
    /// The end of the stretch that is being transcribed.
    transcribing: Option<Millis>,
    /// Since when only words are missing to finish.
    due: Option<Millis>,
}

impl TurnTaking {
    pub(crate) fn new(wait: Wait, now: Millis) -> Self {
        Self {
            wait,
            state: State::Waiting,
            began: now,
            put_through: Millis::ZERO,
            has_timed_out: false,
            start: None,
            resumed: Millis::ZERO,
            bot_until: Millis::ZERO,
            held: Millis::ZERO,
            last_speech: Millis::ZERO,
            sound: Span::default(),
            last_lasting_sound: Millis::ZERO,
            words: String::new(),
            transcribed_until: wait.since,
            transcribing: None,
            due: None,
        }
    }

    /// Waiting starts anew once a call is answered, or taken off hold.
    pub(crate) fn restart(&mut self, now: Millis) {
        (self.began, self.put_through) = (now, now);
    }

    /// All that the bot has said, as far as it was transcribed.
    pub(crate) fn words(&self) -> &str {
        &self.words
    }

    /// Since when the caller has been waiting for the rig, and no longer for the bot.
    pub(crate) fn held_up_since(&self) -> Option<Millis> {
        self.due.filter(|_| self.transcribing.is_some())
    }

    pub(crate) fn advance(&mut self, seen: Observation) -> Action {
        self.follow(seen);
        let is_barge_in_due =
            self.start.zip(self.wait.barge_in).is_some_and(|(start, delay)| seen.now >= start + delay);
        if is_barge_in_due && seen.is_speaking && !self.is_transferring() {
            return Action::Finish(Heard::Speaking);
        }
        if self.state == State::Waiting && !seen.is_speaking && seen.now >= self.deadline() && !self.has_timed_out {
            self.has_timed_out = true;
            return Action::NoteTimeout;
        }
        let ending = self.ending(seen);
        self.due = ending.as_ref().map(|_| self.due.unwrap_or(seen.now));
        // In a hold, other sound is examined too: it may be ringback, or hide speech.
        let active = if matches!(self.state, State::Holding { .. }) { self.last_activity() } else { self.last_speech };
        let is_unread = self.wait.transcribes
            && !matches!(self.state, State::Waiting | State::HandedOff(_))
            && self.due.map_or(active, |due| active.min(due)) > self.transcribed_until;
        let quiet = if self.last_speech > self.transcribed_until { self.last_speech } else { active };
        match ending {
            _ if self.transcribing.is_some() => Action::Listen,
            _ if is_unread && (ending.is_some() || seen.now - quiet >= TRANSCRIBE_AFTER) => {
                self.transcribing = Some(seen.now);
                Action::Transcribe(Span::new(self.transcribed_until, seen.now))
            }
            Some(heard) => Action::Finish(heard),
            None => Action::Listen,
        }
    }

    /// Takes the result of the last [`Action::Transcribe`].
    pub(crate) fn understand(&mut self, stretch: Stretch) {
        let Some(until) = self.transcribing.take() else { return };
        let from = std::mem::replace(&mut self.transcribed_until, until);
        if let Some(handoff) = self.handoff_in(&stretch) {
            self.state = State::HandedOff(handoff);
        } else if let Some(words) = stretch.words {
            self.words = turn_words::continued(&self.words, &words);
            if self.last_speech <= from {
                // Other sound hid this speech from the quick detector.
                self.last_speech = until;
            }
            let was_announced = self.is_transferring();
            self.state = self.state_after_words(until, &words, stretch.promise);
            // A speaker that follows an announcement at once is the bot going on; after a pause it may be anybody.
            let goes_on = self.resumed - self.bot_until < self.wait.pause - TRANSCRIBE_AFTER;
            if !(was_announced && self.is_transferring()) || goes_on {
                self.bot_until = until;
            }
        } else if self.state == State::Replying && self.words.is_empty() && self.last_speech <= until {
            // The quick detector took a noise for speech.
            (self.state, self.start, self.wait.since) = (State::Waiting, None, until);
        }
        if stretch.has_ringback
            && let State::Holding { timeout, .. } = &mut self.state
        {
            *timeout = timeout.max(self.wait.timeout);
        }
    }

    fn follow(&mut self, seen: Observation) {
        if let Some(heard) = seen.sound.filter(|&heard| heard > self.sound.end.max(self.wait.since)) {
            self.sound = Span::new(if heard - self.sound.end < SOUND_GAP { self.sound.start } else { heard }, heard);
            if self.sound.duration() >= LASTING_SOUND {
                self.last_lasting_sound = heard;
            }
        }
        let Wait { since, must_begin, .. } = self.wait;
        let Some(speech) = seen.speech.filter(|speech| speech.end > since.max(self.last_speech)) else { return };
        match self.state {
            State::Waiting if must_begin && speech.start <= since => return,
            State::Waiting => (self.state, self.start) = (State::Replying, Some(speech.start)),
            _ => {}
        }
        if self.last_speech <= self.transcribing.unwrap_or(self.transcribed_until) {
            self.resumed = speech.start;
            if matches!(self.state, State::Holding { .. }) {
                self.held += (speech.start - self.last_speech).max(Millis::ZERO);
            }
        }
        self.last_speech = speech.end;
    }

    fn is_transferring(&self) -> bool {
        matches!(self.state, State::Transferring { is_offer: false, .. } | State::HandedOff(_))
    }

    fn last_activity(&self) -> Millis {
        self.last_speech.max(self.last_lasting_sound)
    }

    /// For the first speech. Each ring puts it off.
    fn deadline(&self) -> Millis {
        let rung = if self.wait.is_opening { self.last_lasting_sound } else { Millis::ZERO };
        rung.min(self.began + self.wait.longest).max(self.began) + self.wait.timeout
    }

    /// How the wait would end now, going by the words that are known.
    fn ending(&self, seen: Observation) -> Option<Heard> {
        let (Wait { pause, longest, grace, .. }, Observation { now, is_speaking, .. }) = (self.wait, seen);
        let has_passed = |since: Millis, time: Millis| now - since.max(self.began) >= time;
        let has_paused = !is_speaking && now - self.last_speech.max(self.put_through) >= pause;
        let is_endless =
            self.start.is_some_and(|start| self.last_speech - start.max(self.put_through) - self.held > longest);
        match &self.state {
            State::HandedOff(handoff) => Some(Heard::Handoff(handoff.clone())),
            // A bot that talked through an interruption has the floor until it has finished.
            State::Waiting if is_speaking => (now - self.deadline() > longest).then_some(Heard::Endless),
            State::Waiting => (now >= self.deadline() + grace).then_some(Heard::Nothing),
            State::Transferring { words, is_offer } => {
                let handoff = |sign: &str, is_confirmed| {
                    let reason = format!("\"{words}\", and then {sign}");
                    Some(Heard::Handoff(Handoff { reason, bot_until: self.bot_until, is_confirmed }))
                };
                let sounding = self.sound.end - self.sound.start.max(self.last_speech);
                let waited =
                    self.wait.handoff_wait.is_some_and(|wait| !is_speaking && has_passed(self.last_speech, wait));
                match is_offer {
                    _ if sounding >= HOLDING_SOUND => handoff("ringback or music", true),
                    true if is_endless => Some(Heard::Endless),
                    true => has_paused.then_some(Heard::Reply),
                    false if waited || has_passed(self.bot_until, longest) => {
                        handoff("nothing to show that the bot kept the call", false)
                    }
                    false => None,
                }
            }
            _ if is_endless => Some(Heard::Endless),
            State::Replying => has_paused.then_some(Heard::Reply),
            State::Holding { since, timeout, is_owed } => {
                let is_over = has_paused && (has_passed(self.last_activity(), *timeout) || has_passed(*since, longest));
                is_over.then_some(if *is_owed { Heard::Unanswered } else { Heard::Reply })
            }
        }
    }

    /// What shows, in a stretch that follows a hold or an announced transfer, that somebody else has the call.
    fn handoff_in(&self, stretch: &Stretch) -> Option<Handoff> {
        self.wait.handoff_wait.filter(|_| !self.wait.is_opening)?;
        let before = match &self.state {
            State::Holding { .. } => &self.words,
            State::Transferring { words, is_offer: false } => words,
            _ => return None,
        };
        let sign = match &stretch.words {
            _ if stretch.has_ringback => "ringback".into(),
            Some(said) if turn_words::is_greeting(said, self.wait.language) => format!("\"{said}\""),
            _ => return None,
        };
        let reason = format!("\"{before}\", and then {sign}");
        Some(Handoff { reason, bot_until: self.bot_until, is_confirmed: true })
    }

    fn state_after_words(&self, until: Millis, last: &str, from_audio: Option<Promise>) -> State {
        let language = self.wait.language;
        let hold = |timeout, is_owed| {
            let since = if let State::Holding { since, .. } = self.state { since } else { until };
            State::Holding { since, timeout, is_owed }
        };
        // Alone, the last stretch may seem to promise what the words before it rule out.
        let from_audio = from_audio.filter(|_| turn_words::promise(last, language).is_none());
        let promise = turn_words::promise(&self.words, language).or(from_audio);
        let transfer = turn_words::transfer(&self.words, language);
        if self.wait.is_opening {
            let leads_on =
                matches!(transfer, Some(Transfer::Announced(_))) || turn_words::is_notice(&self.words, language);
            return if promise.is_none() && turn_words::invites_caller(&self.words, language) {
                State::Replying
            } else if promise.is_some() || leads_on {
                hold(self.wait.timeout, false)
            } else {
                hold((self.wait.pause * 2.0).min(self.wait.timeout), false)
            };
        }
        let transfer = transfer.filter(|_| self.wait.handoff_wait.is_some());
        match (transfer, promise.zip(self.wait.answer_timeout)) {
            (Some(Transfer::Announced(words)), _) => State::Transferring { words: words.into(), is_offer: false },
            (_, Some((Promise::Firm, timeout))) => hold(timeout, true),
            (_, Some((Promise::Loose, timeout))) => hold(timeout.min(LOOSE_WAIT), false),
            (Some(Transfer::Offered(words)), _) => State::Transferring { words: words.into(), is_offer: true },
            _ => State::Replying,
        }
    }
}
