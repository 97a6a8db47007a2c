//! Says one line to the device, once the room is as the plan wants it, and listens.

use audio::{Decibels, Millis, Span};
use base::{Error, Result};
use format::qualification::{Noise, NoiseKind};
use format::recording::BenchInfo;

use super::session::{Excerpt, Session};
use super::station::Station;
use super::utterances::Line;
use crate::bench::{USUAL_QUIET_TIMEOUT, quiet_limit, unspoiled};
use crate::run::commands::{Variables, run_hook};

/// Heard before the wake word, by the device and by the rig's AEC.
pub(super) const LEAD_IN: Millis = Millis(1500.0);
const STEP: Millis = Millis(250.0);
/// A noise is playing if the microphone is this far over its floor.
const AUDIBLE: Decibels = Decibels(3.0);
/// The device is still speaking if the microphone is this far over the lead-in.
const SPEAKING: Decibels = Decibels(6.0);
const LONGEST_REPLY: Millis = Millis(30_000.0);
/// The most of a sound that is looked for on the loopback.
pub(super) const PROBE_LENGTH: Millis = Millis(2500.0);

/// What a line is said in.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub(super) level: Decibels,
    /// `None` is silence.
    pub(super) noise: Option<&'a Noise>,
    pub(super) listen: Millis,
    /// Whether the `reset` hook runs first.
    pub(super) resets: bool,
    pub(super) variables: &'a Variables,
}

/// Times are the excerpt's.
pub(super) struct Attempt {
    pub(super) excerpt: Excerpt,
    pub(super) word: Span,
    pub(super) command: Option<Span>,
}

impl Conditions<'_> {
    pub(super) fn kind(&self) -> NoiseKind {
        self.noise.map_or(NoiseKind::Silence, |noise| noise.kind)
    }

    pub(super) fn say(&self, session: &mut Session, line: Line) -> Result<Attempt> {
        let attempt = unspoiled(|| self.say_once(session, line), |attempt| &attempt.excerpt.dropout)?;
        self.check_bench(session, &attempt).map(|()| attempt)
    }

    fn say_once(&self, session: &mut Session, line: Line) -> Result<Attempt> {
        let (station, settings) = (session.station, &session.station.target.settings);
        let utterance = session.meanwhile(|| {
            run_hook("reset", settings.hooks.reset.as_ref().filter(|_| self.resets), &station.target, self.variables)?;
            // A command may have ended the playback.
            run_hook("start", self.noise.and_then(|noise| noise.start.as_ref()), &station.target, self.variables)?;
            line.utter(station, self.level)
        })?;
        let background = self.await_room(session)?;
        let start = session.play(std::iter::once(Ok(utterance.clip)))?;
        let (word, command) = (utterance.word.shifted(start), utterance.command.map(|span| span.shifted(start)));
        let listened = command.unwrap_or(word).end + self.listen;
        session.wait_until(listened)?;
        while session.level(LEAD_IN)? > background + SPEAKING && session.now() < listened + LONGEST_REPLY {
            session.wait_until(session.now() + STEP)?;
        }
        let span = Span::new(start - LEAD_IN, session.now());
        let ending = |it: &Span| Span::new(it.start.max(it.end - PROBE_LENGTH), it.end);
        let excerpt = session.cut(span, &[word].iter().chain(&command).map(ending).collect::<Vec<_>>())?;
        Ok(Attempt {
            excerpt,
            word: word.shifted(-span.start),
            command: command.map(|command| command.shifted(-span.start)),
        })
    }

    /// Gives the microphone's level.
    pub(super) fn await_room(&self, session: &mut Session) -> Result<Decibels> {
        let (profile, bench) = (&session.station.profile, &session.station.target.settings.bench);
        let (quiet, audible) = (quiet_limit(bench, Some(profile)), profile.noise_floor + AUDIBLE);
        let timeout = bench.quiet_timeout.unwrap_or(USUAL_QUIET_TIMEOUT);
        session.wait_until(session.now() + LEAD_IN)?;
        let deadline = session.now() + timeout;
        loop {
            session.forget_before(session.now() - LEAD_IN - STEP);
            let level = session.level(LEAD_IN)?;
            let problem = match self.kind() {
                _ if !session.is_asleep() => "the wake `command` did not say that the device is asleep".into(),
                NoiseKind::Silence if level > quiet => {
                    format!("the room did not get quiet (the input is at {level}, and quiet is below {quiet})")
                }
                NoiseKind::Silence => return Ok(level),
                kind if level < audible => format!("the microphone did not hear the {kind} over the room's own noise"),
                _ => return Ok(level),
            };
            if session.now() > deadline {
                return Err(Error::rig(format!("in {timeout}, {problem}")));
            }
            session.wait_until(session.now() + STEP)?;
        }
    }

    /// A loudspeaker that is off or turned down would be counted against the device. Only silence shows that for sure.
    fn check_bench(&self, session: &Session, attempt: &Attempt) -> Result<()> {
        if self.kind() != NoiseKind::Silence {
            return Ok(());
        }
        let Some(probe) = attempt.excerpt.probe.filter(|_| attempt.excerpt.scene.hears_talker) else {
            return Err(Error::rig("the microphone did not hear the wake word; check the cables and the volume"));
        };
        let Station { card, profile, .. } = session.station;
        // The path that was calibrated may have been wired only for that.
        if card.loopback_channel.unwrap_or(card.input_channel) + 1 != profile.card.loopback_channel {
            return Ok(());
        }
        let bench = BenchInfo { path: profile.path, caller_level: None, snr: None };
        // The delay is measured anew in each trial, so only the level must be as it was.
        match bench.departures(profile.path.delay, probe.gain).into_iter().find(|departure| departure.is_large) {
            Some(it) => Err(Error::rig(format!("{}; put the bench back as it was, or calibrate again", it.reason))),
            None => Ok(()),
        }
    }
}
