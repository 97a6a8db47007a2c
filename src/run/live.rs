//! A call in progress: keeps the line flowing into the recording, and knows roughly when the bot speaks.
//! All times are on the caller track.

use super::Interrupt;
use super::telemetry::TelemetryFeed;
use crate::audio::Clip;
use crate::caller::Sound;
use crate::case::Turn;
use crate::error::Error;
use crate::line::{Line, LineEvent, Pairing};
use crate::measure::live::Listener;
use crate::recording::{Cue, Ending, Entry, Event, Recorder, Side, TrackName};
use crate::time::{Millis, Rate, Span};

/// How much of the bot's latest audio is kept for the caller to understand.
const MEMORY: Millis = Millis(60_000.0);

/// Why a call cannot go on.
#[derive(Debug)]
pub enum Stop {
    /// The recording says why.
    Ended,
    Interrupted,
    /// The recording cannot be written.
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// How to wait for the bot.
#[derive(Debug, Clone, Copy)]
pub struct Wait {
    /// Speech that ends before this is no reply.
    pub since: Millis,
    /// Whether speech must also begin after `since`, as an answer to an interruption must.
    pub must_begin: bool,
    pub timeout: Millis,
    /// The silence that ends a reply.
    pub pause: Millis,
    pub longest: Millis,
    /// Stop waiting this long into the reply.
    pub barge_in: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Heard {
    Nothing,
    Reply,
    /// The time to barge in has come.
    Speaking,
    /// The bot would not stop.
    Endless,
}

pub struct LiveCall<'a> {
    line: Box<dyn Line>,
    recorder: &'a mut Recorder,
    interrupt: &'a Interrupt,
    feed: &'a mut TelemetryFeed,
    pairing: Pairing,
    listener: Listener,
    sent: usize,
    /// The target's cap on the length of a call.
    longest: Millis,
    /// When each track began on the monotonic clock, by its latest anchor.
    track_starts: (Millis, Millis),
    /// The bot's latest audio, up to the listener's time. `None` if the caller need not understand it.
    memory: Option<Vec<f32>>,
    /// How the other end finished the call, if it has.
    ending: Option<Ending>,
}

impl<'a> LiveCall<'a> {
    pub fn new(
        line: Box<dyn Line>,
        recorder: &'a mut Recorder,
        interrupt: &'a Interrupt,
        feed: &'a mut TelemetryFeed,
        longest: Millis,
        remembers: bool,
    ) -> Self {
        let (pairing, listener, memory) = (Pairing::new(&line.info()), Listener::new(), remembers.then(Vec::new));
        Self {
            line,
            recorder,
            interrupt,
            feed,
            pairing,
            listener,
            sent: 0,
            longest,
            track_starts: Default::default(),
            memory,
            ending: None,
        }
    }

    /// About where a clip would start if it were played now.
    pub fn now(&self) -> Millis {
        self.line.info().caller_rate.time_of(self.sent)
    }

    pub fn note(&mut self, event: Event) -> Result<(), Stop> {
        self.record(&Entry { at: self.now(), event })
    }

    fn record(&mut self, entry: &Entry) -> Result<(), Stop> {
        self.ending = match entry.event {
            Event::Handoff { .. } => Some(Ending::HandedOff),
            Event::HungUp | Event::PeerFault { .. } => self.ending.or(Some(Ending::BotLeft)),
            _ => self.ending,
        };
        Ok(self.recorder.note(entry)?)
    }

    pub fn record_turn(&mut self, index: usize, turn: Turn) {
        self.recorder.turn(index, turn);
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Returns once it has gone out, with the time at which its sound ended.
    pub fn play(&mut self, cue: Cue, sound: &Sound) -> Result<Millis, Stop> {
        let trailing_silence = match sound {
            Sound::Clip(clip) => {
                self.line.play(clip);
                clip.duration() - if clip.is_silent() { Millis::ZERO } else { clip.sounding().end }
            }
            Sound::Keys(keys) => {
                self.line.press(keys);
                Millis::ZERO
            }
        };
        loop {
            if let Some(span) = self.step()? {
                self.note(Event::Played { cue, span })?;
                return Ok(span.end - trailing_silence);
            }
        }
    }

    pub fn idle(&mut self, time: Millis) -> Result<(), Stop> {
        let until = self.now() + time;
        while self.now() < until {
            self.step()?;
        }
        Ok(())
    }

    /// Keeps the line flowing while slow work is done, and records the pause.
    pub fn meanwhile<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> Result<T, Stop> {
        let start = self.now();
        let result = std::thread::scope(|scope| {
            let worker = scope.spawn(work);
            while !worker.is_finished() {
                self.step()?;
            }
            worker.join().map_err(|_| Stop::Failed(Error::rig("a task of the call crashed")))
        });
        if result.is_err() && self.ending == Some(Ending::BotLeft) {
            self.ending = Some(Ending::LeftWaiting);
        }
        self.note(Event::Paused { span: Span::new(start, self.now()) })?;
        result
    }

    pub fn listen(&mut self, wait: Wait) -> Result<Heard, Stop> {
        let (mut deadline, mut put_through) = (self.now() + wait.timeout, Millis::ZERO);
        let mut reply_start = None;
        loop {
            // Waiting starts anew once a call is answered, or taken off hold.
            while !self.line.is_through() {
                self.step()?;
                (deadline, put_through) = (self.now() + wait.timeout, self.now());
            }
            let heard_until = self.on_caller_track(self.listener.now());
            let started = self.listener.speech_started().map(|time| self.on_caller_track(time));
            let speaking = self.listener.is_speaking();
            let ended = self.listener.speech_ended().map(|time| self.on_caller_track(time));
            let last_speech = if speaking { heard_until } else { ended.unwrap_or(Millis::ZERO) };
            let is_reply = |start: &Millis| last_speech > wait.since && (!wait.must_begin || *start > wait.since);
            reply_start = reply_start.or(started.filter(is_reply));
            match reply_start {
                Some(start) if speaking && wait.barge_in.is_some_and(|delay| self.now() >= start + delay) => {
                    return Ok(Heard::Speaking);
                }
                Some(start) if heard_until - start.max(put_through) > wait.longest => return Ok(Heard::Endless),
                Some(_) if heard_until - last_speech.max(put_through) >= wait.pause => return Ok(Heard::Reply),
                // A bot that talked through an interruption has the floor until it has finished.
                None if speaking && heard_until - deadline > wait.longest => return Ok(Heard::Endless),
                None if heard_until >= deadline && !speaking => return Ok(Heard::Nothing),
                _ => self.step()?,
            };
        }
    }

    /// Whether the bot has spoken since then.
    pub fn has_spoken_since(&self, time: Millis) -> bool {
        self.listener.is_speaking() || self.listener.speech_ended().is_some_and(|end| self.on_caller_track(end) > time)
    }

    pub fn heard_since(&self, time: Millis) -> Clip {
        let memory = self.memory.as_deref().unwrap_or_default();
        let wanted = Rate::ANALYSIS.samples_in(self.on_caller_track(self.listener.now()) - time);
        Clip::new(Rate::ANALYSIS, memory[memory.len().saturating_sub(wanted)..].to_vec())
    }

    fn on_caller_track(&self, time_on_bot_track: Millis) -> Millis {
        time_on_bot_track + self.track_starts.1 - self.track_starts.0
    }

    /// Handles one event of the line's. Gives the span of a clip that has just gone out.
    fn step(&mut self) -> Result<Option<Span>, Stop> {
        if self.interrupt.is_requested() {
            return Err(Stop::Interrupted);
        }
        if self.now() >= self.longest {
            self.note(Event::RigFault {
                reason: format!("the call reached the target's `max_call_ms` of {}", self.longest),
            })?;
            return Err(Stop::Ended);
        }
        let event = self.line.next_event();
        if matches!(event, None | Some(LineEvent::Sent(_))) {
            self.feed.read_new().into_iter().try_for_each(|event| self.note(event))?;
        }
        let event = event.ok_or(Stop::Ended)?;
        let (played, heard) = self.pairing.push(&event);
        self.listener.push(&played, &heard);
        if let Some(memory) = &mut self.memory {
            let kept = Rate::ANALYSIS.samples_in(MEMORY);
            memory.extend(heard);
            if memory.len() > 2 * kept {
                memory.drain(..kept);
            }
        }
        match event {
            LineEvent::Sent(samples) => {
                self.sent += samples.len();
                self.recorder.audio(TrackName::Caller, &samples)?;
            }
            LineEvent::Received(samples) => self.recorder.audio(TrackName::Bot, &samples)?,
            LineEvent::Loopback(samples) => self.recorder.audio(TrackName::Loopback, &samples)?,
            LineEvent::Played(span) => return Ok(Some(span)),
            LineEvent::Note(entry) => {
                if let Event::Anchor { side, anchor } = entry.event {
                    let line = self.line.info();
                    match side {
                        Side::Caller => self.track_starts.0 = anchor.clock - line.caller_rate.time_of(anchor.sample),
                        Side::Bot => self.track_starts.1 = anchor.clock - line.bot_rate.time_of(anchor.sample),
                    }
                }
                self.record(&entry)?;
                if matches!(entry.event, Event::Handoff { .. }) {
                    return Err(Stop::Ended);
                }
            }
        }
        Ok(None)
    }
}
