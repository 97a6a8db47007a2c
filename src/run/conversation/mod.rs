//! Takes a script through a live call: the greeting, the preamble, and each turn with its reply.

mod reacting;

use super::commands::{self, Variables};
use super::live::{Heard, LiveCall, Stop, Wait};
use crate::audio::Clip;
use crate::bench::Bench;
use crate::caller::reacting::Reacting;
use crate::caller::{Script, Sound, Step};
use crate::case::{Phrases, ReplyKind, Turn};
use crate::error::Result;
use crate::evidence::handoff;
use crate::recording::{Cue, Event};
use crate::target::{Target, UserCommand};
use crate::text::{self, Language};
use crate::time::Millis;

const GREETING_WAIT: Millis = Millis(3000.0);
const REPLY_TIMEOUT: Millis = Millis(10_000.0);
/// How long to listen when the reply is not meant to be speech.
const SOUND_WAIT: Millis = Millis(5000.0);
const REPLY_PAUSE: Millis = Millis(2000.0);
const LONGEST_REPLY: Millis = Millis(60_000.0);
/// Lets a sound card settle, and the listener learn the line's noise.
const SHORTEST_OPENING: Millis = Millis(700.0);
const HANDOFF_POLL: Millis = Millis(400.0);
/// A bot that asks more often than this in one turn is going round in circles.
pub const MOST_STANDING_ANSWERS: usize = 3;

/// Turns a stretch of the bot's audio into text while the call goes on.
pub type Understand<'a> = dyn FnMut(&Clip) -> Result<String> + Send + 'a;

pub struct Conversation<'a, 'call> {
    pub call: &'a mut LiveCall<'call>,
    pub script: &'a Script<'a>,
    pub target: &'a Target,
    pub bench: Option<&'a Bench>,
    pub variables: &'a Variables,
    pub understand: &'a mut Understand<'a>,
    pub on_turn: &'a dyn Fn(usize),
}

/// How far a turn got.
#[derive(Default)]
struct Taken {
    /// When the caller last fell silent. `None` until the turn has been played.
    since: Option<Millis>,
    /// To the turn and to each standing answer, where the caller needs the words.
    replies: Vec<String>,
    /// The last of them holds all that the bot has said.
    is_understood: bool,
}

impl Taken {
    fn spoke(&mut self, since: Millis) {
        (self.since, self.is_understood) = (Some(since), false);
        self.replies.push(String::new());
    }

    fn understood(&mut self, reply: String) {
        self.replies.pop();
        self.replies.push(reply);
        self.is_understood = true;
    }
}

impl Conversation<'_, '_> {
    pub fn conduct(&mut self) -> Result<(), Stop> {
        let Some(part) = &self.script.part else { return self.follow_script(None) };
        let mut caller = self.or_rig_fault(Reacting::new(part, self.target))?;
        let outcome = self.follow_script(Some(&mut caller)).and_then(|()| self.react(&mut caller));
        if let (Err(Stop::Ended), Some(ending)) = (&outcome, self.call.ending()) {
            caller.finish(ending);
        }
        self.note_events(&mut caller).and(outcome)
    }

    fn follow_script(&mut self, mut caller: Option<&mut Reacting>) -> Result<(), Stop> {
        let (script, hooks) = (self.script, &self.target.settings.hooks);
        self.hook("before_call", hooks.before_call.as_ref(), None)?;
        let steps: Vec<&Step> = script.preamble.iter().chain(&script.turns).collect();
        self.call.idle(SHORTEST_OPENING)?;
        let timeout = self.target.settings.greeting_wait.unwrap_or(GREETING_WAIT) - SHORTEST_OPENING;
        let mut since = Millis::ZERO;
        self.call.listen(Wait { timeout, ..self.wait(since, None, steps.first().copied()) })?;
        for (position, step) in steps.iter().enumerate() {
            let next = steps.get(position + 1).copied();
            let index = position.checked_sub(script.preamble.len());
            self.await_phrase(step.turn, index.unwrap_or(0), since)?;
            since = match (index, caller.as_deref_mut()) {
                (Some(index), Some(caller)) => {
                    let turn = caller.follow(step.turn);
                    self.reacting_turn(caller, index, turn, &step.sound, next)?
                }
                (Some(index), None) => self.turn(index, step.turn, &step.sound, next, &mut Taken::default())?,
                (None, _) => {
                    let since = self.call.play(Cue::Preamble, &step.sound)?;
                    self.call.listen(self.wait(since, Some(step.turn), next))?;
                    since
                }
            };
        }
        Ok(())
    }

    /// Gives the time at which the caller last fell silent.
    fn turn(
        &mut self,
        index: usize,
        turn: &Turn,
        sound: &Sound,
        next: Option<&Step>,
        taken: &mut Taken,
    ) -> Result<Millis, Stop> {
        (self.on_turn)(index);
        let (settings, place) = (&self.target.settings, Some((index, turn)));
        self.hook("before_turn", settings.hooks.before_turn.as_ref(), place)?;
        let wake = settings.wake.as_ref();
        let wake_command = wake.and_then(|wake| wake.command.as_ref());
        if let Some((wake, word)) = wake.filter(|wake| wake.precedes(index, turn)).zip(self.script.wake_word.as_ref()) {
            let gap_end = self.call.play(Cue::WakeWord { turn: index }, &Sound::Clip(word.clone()))? + wake.gap;
            self.call.idle(gap_end - self.call.now())?;
            self.ask_if_awake(wake_command, index, turn)?;
        }
        let mut since = self.call.play(Cue::Turn { turn: index }, sound)?;
        taken.spoke(since);
        self.ask_if_awake(wake_command.filter(|_| turn.expect.stays_asleep), index, turn)?;
        let mut heard = self.call.listen(self.wait(since, Some(turn), next))?;
        let mut count = 0;
        loop {
            let heard_until = self.call.now();
            let Some(reply) = self.understood_reply(heard, since)? else { break };
            taken.understood(reply.clone());
            self.watch_for_handoff(&reply, since)?;
            // The bot may have gone on meanwhile.
            if heard == Heard::Reply && self.call.has_spoken_since(heard_until) {
                taken.is_understood = false;
                heard = self.call.listen(Wait { must_begin: false, ..self.wait(heard_until, Some(turn), None) })?;
                continue;
            }
            let Some(answer) = self.standing_answer(&reply, next).filter(|_| heard == Heard::Reply) else { break };
            let answer = &self.script.answers[answer];
            if count == MOST_STANDING_ANSWERS {
                return self.derail(
                    index + 1,
                    format!("the bot still asked after \"{}\" was said {count} times", answer.text),
                );
            }
            count += 1;
            since = self.call.play(Cue::StandingAnswer { turn: index, text: answer.text.into() }, &answer.sound)?;
            taken.spoke(since);
            heard = self.call.listen(Wait { must_begin: false, ..self.wait(since, Some(turn), next) })?;
        }
        if heard == Heard::Endless {
            self.call.note(Event::Overran { turn: index })?;
        }
        for name in turn.expect.device.iter() {
            if let Some(command) = settings.checks.get(name) {
                let (passed, output) = self.ask(name, command, index, turn)?;
                self.call.note(Event::Checked { turn: index, name: name.clone(), passed, output })?;
            }
        }
        self.hook("after_turn", settings.hooks.after_turn.as_ref(), place)?;
        Ok(since)
    }

    fn wait(&self, since: Millis, turn: Option<&Turn>, next: Option<&Step>) -> Wait {
        let settings = &self.target.settings;
        let expected = turn.map_or(Some(ReplyKind::Speech), Turn::expected_reply);
        let usual_timeout = if expected == Some(ReplyKind::Speech) { REPLY_TIMEOUT } else { SOUND_WAIT };
        let timeout = turn.and_then(|turn| turn.reply_timeout).or(settings.reply_timeout).unwrap_or(usual_timeout);
        Wait {
            since,
            must_begin: turn.is_some_and(|turn| turn.barge_in.is_some() && !turn.expect.keeps_talking),
            timeout,
            pause: turn.and_then(|turn| turn.reply_pause).or(settings.reply_pause).unwrap_or(REPLY_PAUSE),
            // A song does not end for minutes, and may pass for speech.
            longest: if expected == Some(ReplyKind::Media) {
                SOUND_WAIT
            } else {
                settings.longest_reply.unwrap_or(LONGEST_REPLY)
            },
            barge_in: next.and_then(|next| next.turn.barge_in),
        }
    }

    /// The reply that has just ended, if there was one and the caller needs its words.
    fn understood_reply(&mut self, heard: Heard, since: Millis) -> Result<Option<String>, Stop> {
        let is_needed = !self.script.answers.is_empty()
            || self.script.part.is_some()
            || self.target.settings.handoff_wait().is_some();
        (is_needed && matches!(heard, Heard::Reply | Heard::Endless)).then(|| self.bot_said_since(since)).transpose()
    }

    /// Ends the call if the bot announced a transfer and ringback or music follows: a person is about to pick up.
    fn watch_for_handoff(&mut self, reply: &str, since: Millis) -> Result<(), Stop> {
        let Some((phrase, wait)) = handoff::transfer_phrase(reply).zip(self.target.settings.handoff_wait()) else {
            return Ok(());
        };
        let give_up = self.call.now() + wait;
        loop {
            let clip = self.call.heard_since(since);
            let is_holding = self.call.meanwhile(|| handoff::has_holding_sound(&clip))?;
            if self.or_rig_fault(is_holding)? {
                self.call.note(Event::Handoff { reason: format!("\"{phrase}\", and then ringback or music") })?;
                return Err(Stop::Ended);
            }
            if self.call.now() >= give_up {
                return Ok(());
            }
            self.call.idle(HANDOFF_POLL)?;
        }
    }

    /// Which standing answer the reply calls for. What the script itself waits for comes first.
    fn standing_answer(&self, reply: &str, next: Option<&Step>) -> Option<usize> {
        let is_scripted = next.is_some_and(|next| mentions(reply, &next.turn.wait_for));
        self.script.answers.iter().position(|answer| !is_scripted && mentions(reply, answer.when))
    }

    fn await_phrase(&mut self, turn: &Turn, index: usize, since: Millis) -> Result<(), Stop> {
        if turn.wait_for.is_empty() {
            return Ok(());
        }
        // A menu may well ring through to the bot.
        let is_preamble = index == 0;
        let give_up = self.call.now() + self.target.settings.longest_reply.unwrap_or(LONGEST_REPLY);
        loop {
            let checked_until = self.call.now();
            let said = self.bot_said_since(since)?;
            if !is_preamble && !mentions(&said, &turn.wait_for) {
                self.watch_for_handoff(&said, since)?;
            }
            if mentions(&said, &turn.wait_for) {
                // The bot may have gone on while it was being understood.
                if self.call.has_spoken_since(checked_until) {
                    self.call.listen(self.wait(checked_until, None, None))?;
                }
                return Ok(());
            }
            if self.call.now() > give_up || self.call.listen(self.wait(checked_until, None, None))? == Heard::Nothing {
                let instead = if said.is_empty() { "nothing".into() } else { format!("\"{said}\"") };
                return self.derail(
                    index,
                    format!("waited for \"{}\", and the bot said {instead}", turn.wait_for.join("\" or \"")),
                );
            }
        }
    }

    fn bot_said_since(&mut self, since: Millis) -> Result<String, Stop> {
        let (clip, understand) = (self.call.heard_since(since), &mut *self.understand);
        let said = self.call.meanwhile(|| understand(&clip))?;
        self.or_rig_fault(said)
    }

    fn derail<T>(&mut self, turn: usize, reason: String) -> Result<T, Stop> {
        self.call.note(Event::Derailed { turn, reason })?;
        Err(Stop::Ended)
    }

    fn ask_if_awake(&mut self, command: Option<&UserCommand>, index: usize, turn: &Turn) -> Result<(), Stop> {
        let Some(command) = command else { return Ok(()) };
        let (awake, _) = self.ask("wake", command, index, turn)?;
        self.call.note(Event::Awake { turn: index, awake })
    }

    fn ask(&mut self, name: &str, command: &UserCommand, index: usize, turn: &Turn) -> Result<(bool, String), Stop> {
        let (target, variables) = (self.target, commands::variables_at(self.variables, Some((index, turn))));
        let answer = self.call.meanwhile(|| commands::ask(name, command, target, &variables))?;
        self.or_rig_fault(answer)
    }

    fn hook(&mut self, name: &str, command: Option<&UserCommand>, place: Option<(usize, &Turn)>) -> Result<(), Stop> {
        if command.is_none() {
            return Ok(());
        }
        let (target, variables) = (self.target, commands::variables_at(self.variables, place));
        let result = self.call.meanwhile(|| commands::run_hook(name, command, target, &variables))?;
        self.or_rig_fault(result)
    }

    fn or_rig_fault<T>(&mut self, result: Result<T>) -> Result<T, Stop> {
        result.or_else(|error| {
            self.call.note(Event::RigFault { reason: error.to_string() })?;
            Err(Stop::Ended)
        })
    }
}

/// A live decision, so what sounds the same counts.
fn mentions(said: &str, phrases: &Phrases) -> bool {
    phrases.iter().any(|phrase| {
        let language = Language::of_text(phrase).max(Language::of_text(said));
        text::contains_phrase(said, phrase, language)
            || text::near_misses(said, phrase, language).iter().any(|miss| miss.same_sound)
    })
}
