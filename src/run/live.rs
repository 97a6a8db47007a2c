//! A call in progress: keeps the line flowing into the recording, and knows roughly when the bot speaks.
//! All times are on the caller track.

use audio::{Clip, Millis, Rate, Span};
use base::Error;
use format::case::Turn;
use format::recording::{Cue, Ending, Entry, Event, Recorder, Side, TrackName};
use line::{Leg, LineEvent, Pairing};
use measure::Listener;

use super::Interrupt;
use super::live_asr::LiveAsr;
use super::turn_taking::{Action, Heard, Observation, TurnTaking, Wait};
use crate::caller::Sound;
use crate::caller::reacting::Reacting;
use crate::telemetry::TelemetryFeed;

/// How much of the bot's latest audio is kept for the caller to understand.
const MEMORY: Millis = Millis(60_000.0);
/// A bot that asks more often than this in one turn is going round in circles.
pub(crate) const MOST_STANDING_ANSWERS: usize = 3;

/// Why a call cannot go on.
#[derive(Debug, derive_more::From)]
pub(crate) enum Stop {
    /// The recording says why.
    Ended,
    Interrupted,
    /// The recording cannot be written.
    #[from]
    Failed(Error),
}

/// Where the events of a call go, in voice or in text.
pub(crate) trait EventLog {
    /// Records the event at the call's present time.
    fn note(&mut self, event: Event) -> Result<(), Stop>;

    fn end_with<T>(&mut self, event: Event) -> Result<T, Stop> {
        self.note(event).and(Err(Stop::Ended))
    }

    fn or_rig_fault<T>(&mut self, result: Result<T, Error>) -> Result<T, Stop> {
        result.or_else(|error| self.end_with(Event::RigFault { reason: error.to_string() }))
    }

    fn note_events(&mut self, caller: &mut Reacting) -> Result<(), Stop> {
        caller.take_events().into_iter().try_for_each(|event| self.note(event))
    }

    fn end_at_cap<T>(&mut self, longest: Millis) -> Result<T, Stop> {
        self.end_with(Event::RigFault { reason: format!("the call reached the target's `max_call_ms` of {longest}") })
    }

    /// Ends a call in which the bot `said` something other than what the turn waits for.
    fn end_without_phrase(&mut self, index: usize, turn: &Turn, said: &str) -> Result<(), Stop> {
        let instead = if said.is_empty() { "nothing".into() } else { format!("\"{said}\"") };
        let reason = format!("waited for \"{}\", and the bot said {instead}", turn.wait_for.join("\" or \""));
        self.end_with(Event::Derailed { turn: index, reason })
    }

    /// Ends a call in which the bot keeps asking for a standing `answer` after this turn.
    fn end_in_loop(&mut self, index: usize, answer: &str) -> Result<(), Stop> {
        let reason = format!("the bot still asked after \"{answer}\" was said {MOST_STANDING_ANSWERS} times");
        self.end_with(Event::Derailed { turn: index + 1, reason })
    }
}

pub(crate) struct LiveCall<'a> {
    line: Box<dyn Leg>,
    recorder: &'a mut Recorder,
    interrupt: &'a Interrupt,
    feed: &'a mut TelemetryFeed,
    pairing: Pairing,
    listener: Listener,
    sent: usize,
    listened_until: Millis,
    /// The target's cap on the length of a call.
    longest: Millis,
    /// When each track began on the monotonic clock, by its latest anchor.
    track_starts: (Millis, Millis),
    /// `None` if the caller need not understand the bot.
    asr: Option<LiveAsr>,
    /// The bot's latest audio, up to the listener's time. Empty without `asr`.
    memory: Vec<f32>,
    /// How the other end finished the call, if it has.
    ending: Option<Ending>,
}

impl EventLog for LiveCall<'_> {
    fn note(&mut self, event: Event) -> Result<(), Stop> {
        self.record(&Entry { at: self.now(), event })
    }
}

impl<'a> LiveCall<'a> {
    pub(crate) fn new(
        line: Box<dyn Leg>,
        recorder: &'a mut Recorder,
        interrupt: &'a Interrupt,
        feed: &'a mut TelemetryFeed,
        longest: Millis,
        asr: Option<LiveAsr>,
    ) -> Self {
        let pairing = Pairing::new(&line.info());
        Self {
            line,
            recorder,
            interrupt,
            feed,
            pairing,
            listener: Listener::new(),
            sent: 0,
            listened_until: Millis::ZERO,
            longest,
            track_starts: Default::default(),
            asr,
            memory: Vec::new(),
            ending: None,
        }
    }

    /// About where a clip would start if it were played now.
    pub(crate) fn now(&self) -> Millis {
        self.line.info().caller_rate.time_of(self.sent)
    }

    fn record(&mut self, entry: &Entry) -> Result<(), Stop> {
        self.ending = match entry.event {
            Event::Handoff { .. } => Some(Ending::HandedOff),
            Event::HungUp | Event::PeerFault { .. } => self.ending.or(Some(Ending::BotLeft)),
            _ => self.ending,
        };
        Ok(self.recorder.note(entry)?)
    }

    pub(crate) fn record_turn(&mut self, index: usize, turn: Turn) {
        self.recorder.turn(index, turn);
    }

    pub(crate) fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Returns once it has gone out, with the time at which its sound ended.
    pub(crate) fn play(&mut self, cue: Cue, sound: &Sound) -> Result<Millis, Stop> {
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

    pub(crate) fn idle(&mut self, time: Millis) -> Result<(), Stop> {
        let until = self.now() + time;
        while self.now() < until {
            self.step()?;
        }
        Ok(())
    }

    /// Keeps the line flowing while slow work is done, and records the pause.
    pub(crate) fn meanwhile<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> Result<T, Stop> {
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

    /// Returns once the bot has had its turn, with its words if they were transcribed.
    pub(crate) fn listen(&mut self, wait: Wait) -> Result<(Heard, String), Stop> {
        let mut turn = TurnTaking::new(wait, self.now());
        let mut held_up = None;
        loop {
            while !self.line.is_through() {
                self.step()?;
                turn.restart(self.now());
            }
            if let Some(stretch) = self.asr.as_mut().and_then(LiveAsr::poll) {
                turn.understand(self.or_rig_fault(stretch)?);
            }
            let action = turn.advance(self.observe());
            if let (Some(start), None) = (std::mem::replace(&mut held_up, turn.held_up_since()), held_up) {
                self.note(Event::Paused { span: Span::new(start, self.now()) })?;
            }
            match action {
                Action::Listen => drop(self.step()?),
                Action::Transcribe(span) => {
                    let clip = self.heard_since(span.start);
                    self.asr.as_mut().expect("a call that transcribes has a recogniser").start(clip);
                }
                Action::NoteTimeout if wait.grace > Millis::ZERO => self.note(Event::TimedOut)?,
                Action::NoteTimeout => {}
                Action::Finish(heard) => {
                    self.asr.iter_mut().for_each(LiveAsr::abandon);
                    self.listened_until = self.observe().now;
                    return Ok((heard, turn.words().into()));
                }
            }
        }
    }

    fn observe(&self) -> Observation {
        let listener = &self.listener;
        let end = if listener.is_speaking() { Some(listener.now()) } else { listener.speech_ended() };
        let speech = listener.speech_started().zip(end);
        Observation {
            now: self.on_caller_track(listener.now()),
            speech: speech.map(|(start, end)| Span::new(self.on_caller_track(start), self.on_caller_track(end))),
            is_speaking: listener.is_speaking(),
            sound: listener.sound_heard().map(|time| self.on_caller_track(time)),
        }
    }

    /// When the last [`Self::listen`] ended.
    pub(crate) fn listened_until(&self) -> Millis {
        self.listened_until
    }

    pub(crate) fn transcribes(&self) -> bool {
        self.asr.is_some()
    }

    /// Whether the bot has spoken since then.
    pub(crate) fn has_spoken_since(&self, time: Millis) -> bool {
        self.listener.is_speaking() || self.listener.speech_ended().is_some_and(|end| self.on_caller_track(end) > time)
    }

    pub(crate) fn heard_since(&self, time: Millis) -> Clip {
        let wanted = Rate::ANALYSIS.samples_in(self.on_caller_track(self.listener.now()) - time);
        Clip::new(Rate::ANALYSIS, self.memory[self.memory.len().saturating_sub(wanted)..].to_vec())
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
            return self.end_at_cap(self.longest);
        }
        let event = self.line.next_event();
        if matches!(event, None | Some(LineEvent::Sent(_))) {
            self.feed.read_new().into_iter().try_for_each(|event| self.note(event))?;
        }
        let event = event.ok_or(Stop::Ended)?;
        let (played, heard) = self.pairing.push(&event);
        self.listener.push(&played, &heard);
        if self.transcribes() {
            let (memory, kept) = (&mut self.memory, Rate::ANALYSIS.samples_in(MEMORY));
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
