//! Wakes the device in silence: to learn its sounds, and to prove that it still wakes.

use base::{Error, Result};
use chrono::{DateTime, Utc};
use format::target::WakeSign;
use measure::device::{Chime, DeviceAlone};

use super::attempt::{Attempt, Conditions};
use super::session::Session;
use super::signs::{Signs, first_sound, first_words};
use super::utterances::{Line, Utterances};

/// A device that misses half of its wake words wakes twice in so many 997 times of 1000.
const TRIES: usize = 12;

/// What is said of a line.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Word,
    /// The word, after some noise from the talker.
    AfterNoise,
    Whole,
}

pub(super) struct Rehearsal<'a> {
    pub(super) utterances: &'a Utterances,
    pub(super) conditions: Conditions<'a>,
}

impl Rehearsal<'_> {
    /// Adds what `signs` lacks. `elsewhere` is the chime of another position, for one from which nothing wakes it.
    pub(super) fn learn(&self, session: &mut Session, signs: &mut Signs, elsewhere: Option<Chime>) -> Result<()> {
        if signs.shown_by == WakeSign::Chime && signs.chime.is_none() {
            // A sound is the chime once it has answered two wake words.
            let mut earlier: Vec<Chime> = Vec::new();
            signs.chime = self
                .until(session, Form::AfterNoise, |attempt, alone| {
                    for sound in &earlier {
                        if alone
                            .chimes(sound, Some(attempt.word))?
                            .iter()
                            .any(|it| it.is_sure && it.start > attempt.word.start)
                        {
                            return Ok(Some(sound.clone()));
                        }
                    }
                    earlier.extend(first_sound(&attempt.excerpt, alone, attempt.word)?);
                    Ok(None)
                })?
                .or(elsewhere);
            if signs.chime.is_none() {
                return Err(Error::rig(format!(
                    "the device did not make the same sound after two of {TRIES} wake words in silence; check that it \
                     is on and its wake sound too, or set `wake.shown_by` to \"reply\" or \"command\""
                )));
            }
        }
        if signs.voice.is_none() && (signs.shown_by == WakeSign::Reply || self.utterances.are_answered_in_words()) {
            let after = |attempt: &Attempt| attempt.command.unwrap_or(attempt.word).end;
            signs.voice = self.until(session, Form::Whole, |attempt, alone| first_words(alone, after(attempt)))?;
            if signs.voice.is_none() {
                return Err(Error::rig(format!(
                    "the device said nothing in {TRIES} tries in silence; check that it is on, and `wake.shown_by`"
                )));
            }
        }
        Ok(())
    }

    /// Gives when it woke. A `reset` might revive a device that had stopped, so there is none.
    pub(super) fn prove(&self, session: &mut Session, signs: &Signs) -> Result<DateTime<Utc>> {
        let form = if signs.shown_by == WakeSign::Reply { Form::Whole } else { Form::Word };
        let woke = Self { conditions: Conditions { resets: false, ..self.conditions }, ..*self }.until(
            session,
            form,
            |attempt, alone| {
                let wakes = signs.wakes(&attempt.excerpt, alone, Some(attempt.word))?.sure;
                let wake = wakes.into_iter().find(|wake| wake.start > attempt.word.start);
                Ok(wake.map(|wake| attempt.excerpt.started + wake.start.to_duration()))
            },
        )?;
        let cause = format!("the device did not wake for any of {TRIES} wake words in silence; check that it is on");
        woke.ok_or(Error::rig(cause))
    }

    fn until<T: Send>(
        &self,
        session: &mut Session,
        form: Form,
        mut find: impl FnMut(&Attempt, &DeviceAlone) -> Result<Option<T>> + Send,
    ) -> Result<Option<T>> {
        for line in (0..TRIES).map(|number| self.utterances.line(number)) {
            let command = line.command.filter(|_| form == Form::Whole);
            let attempt =
                self.conditions.say(session, Line { command, trains_aec: form == Form::AfterNoise, ..line })?;
            let found = session.meanwhile(|| find(&attempt, &attempt.excerpt.scene.device_alone()?))?;
            session.wait_until(session.now() + session.station.target.settings.cool_down)?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
