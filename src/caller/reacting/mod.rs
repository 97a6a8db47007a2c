//! A caller who reacts to the bot. `docs/guides/callers.md` is the reference.
//!
//! Whoever conducts the call asks for the [next move](Reacting::next), plays it, and hands back
//! [the reply](Reacting::hear). Nothing here knows of a line or a clock.

mod actor;
mod mood;
mod part;
mod repertoire;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use actor::Actor;
use analysis::evidence::Reader;
use base::{Error, Result};
use format::case::{Player, Turn};
use format::recording::{Act, Cost, Ending, Event, Reaction};
use format::target::Target;
use mood::{Mood, Next};
use net::model::{Failure, Model};
use part::Line;
pub(crate) use part::Part;
pub(crate) use repertoire::Repertoire;
use serde_json::{Value, json};

pub(crate) struct Reacting<'a> {
    part: &'a Part,
    reader: Reader,
    model: Option<Arc<Model>>,
    mood: Mood,
    /// Each line so far, and its place in the part.
    said: Vec<(Line, Option<usize>)>,
    /// The same with the replies, for a model to read.
    so_far: Vec<Value>,
    /// For the recording.
    events: Vec<Event>,
}

/// What to say next.
pub(crate) struct Utterance {
    /// With the caller's anger, and what is expected of the reply.
    pub(crate) turn: Turn,
    /// Its place in [`Part::lines`]. `None` where a model found the words.
    pub(crate) prepared: Option<usize>,
}

impl<'a> Reacting<'a> {
    pub(crate) fn new(part: &'a Part, target: &Target) -> Result<Self> {
        let model = match (part.caller.played_by, &target.model) {
            (Player::Rules, _) => None,
            (Player::Model, Some(settings)) => Some(Model::shared(settings)?),
            (Player::Model, None) => return Err(Error::input("`played_by: model` needs a `[model]` in voicerig.toml")),
        };
        let reader = Reader::open(&target.policy);
        reader.load(part.language)?;
        Ok(Self::with(part, reader, model))
    }

    fn with(part: &'a Part, reader: Reader, model: Option<Arc<Model>>) -> Self {
        let caller = &part.caller;
        let mood = Mood::new(caller.anger, part.temper(), &caller.order_number, part.language, part.random("acts"));
        Self { part, reader, model, mood, said: Vec::new(), so_far: Vec::new(), events: Vec::new() }
    }

    /// Takes a turn of the case's own, whose `anger` becomes the caller's. Gives it as it is to be recorded.
    pub(crate) fn follow(&mut self, turn: &Turn) -> Turn {
        self.mood.anger = turn.anger.unwrap_or(self.mood.anger);
        let gives_number = turn.as_text().is_some_and(|words| self.part.holds_number(&words));
        self.say(Line { act: Act::Scripted, turn: turn.clone(), gives_number }, None);
        Turn { anger: Some(self.mood.anger), ..turn.clone() }
    }

    /// `None` once the caller has finished. An error means that the model which plays it cannot be reached.
    pub(crate) fn next(&mut self) -> Result<Option<Utterance>> {
        let has_time = self.said.len() < self.part.caller.max_turns;
        let (line, prepared) = match (self.mood.next(), self.said.last()) {
            (Next::Do(act), _) if has_time => self.find_words(act)?,
            (Next::SayAgain, Some(last)) if has_time && last.0.act != Act::Scripted => last.clone(),
            (Next::SayAgain, _) if has_time => self.find_words(Act::Detail)?,
            _ => {
                self.finish(Ending::OutOfTurns);
                return Ok(None);
            }
        };
        let turn = Turn { anger: Some(self.mood.anger), expect: self.part.caller.expect.clone(), ..line.turn.clone() };
        self.say(line, prepared);
        Ok(Some(Utterance { turn, prepared }))
    }

    fn find_words(&mut self, act: Act) -> Result<(Line, Option<usize>)> {
        let uses = |place: usize| self.said.iter().filter(|(_, said)| *said == Some(place)).count();
        let freshest = self.part.lines_for(act, self.mood.anger).min_by_key(|(place, _)| uses(*place));
        let (place, line) = freshest.ok_or_else(|| Error::rig(format!("the caller has no line for {act:?}")))?;
        let Some(model) = &self.model else { return Ok((line.clone(), Some(place))) };
        let asked =
            Actor { model, part: self.part, reader: &self.reader }.improvise(line, self.mood.anger, &self.so_far);
        self.events.push(Event::Spent(Cost { caller: asked.spend, ..Cost::default() }));
        match asked.answer {
            Ok(words) => Ok((Line { turn: Turn { user: Some(words), ..Turn::default() }, ..line.clone() }, None)),
            Err(Failure::Malformed(reason)) => {
                self.events.push(Event::LineRefused { turn: self.said.len(), reason });
                Ok((line.clone(), Some(place)))
            }
            Err(Failure::Unanswered(reason)) => Err(Error::rig(format!("the model that plays the caller: {reason}"))),
        }
    }

    fn say(&mut self, line: Line, prepared: Option<usize>) {
        self.mood.spoke(line.act, line.gives_number);
        self.so_far.push(json!({ "you": line.turn.as_text() }));
        self.said.push((line, prepared));
    }

    /// Takes the bot's replies to the latest turn, of which there are several after a standing answer. `None` where
    /// the caller did not listen, or expected no words.
    pub(crate) fn hear(&mut self, replies: Option<&[String]>) -> Result<()> {
        let Some((line, _)) = self.said.last() else { return Ok(()) };
        let read = |reply: &str| self.reader.reply(reply, line.turn.text().as_deref(), self.part.language);
        let mut stir = None;
        if let Some(replies) = replies {
            let whole = replies.join(" ");
            let mut reading = read(&whole)?;
            // The earlier questions have had their answers.
            if let [_, .., last] = replies {
                reading.asks_for = read(last)?.asks_for;
            }
            self.so_far.push(json!({ "bot": whole }));
            stir = self.mood.hear(&whole, &reading);
        }
        let reaction = Reaction { turn: self.said.len() - 1, act: line.act, anger: self.mood.anger, stir };
        self.events.push(Event::Reacted(reaction));
        Ok(())
    }

    /// The call stops here, for the reason `otherwise` unless the caller has one of its own.
    pub(crate) fn finish(&mut self, otherwise: Ending) {
        let ending = self.mood.ending(otherwise);
        self.events.push(Event::CallerFinished { ending, cooperated: self.mood.cooperated(ending) });
    }

    /// What has happened since they were last taken.
    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}
