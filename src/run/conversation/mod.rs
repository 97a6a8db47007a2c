//! Takes a script through a live call: the greeting, the preamble, and each turn with its reply.

mod reacting;
mod waits;

use audio::Millis;
use format::case::{Phrases, ReplyKind, Turn};
use format::recording::{Cue, Event};
use format::target::{Target, UserCommand};
use language::{Language, turn_words};
pub(crate) use waits::Openings;

use super::commands::{self, Variables};
use super::live::{EventLog, LiveCall, MOST_STANDING_ANSWERS, Stop};
use super::live_asr::Understand;
use super::turn_taking::{Handoff, Heard, Wait};
use crate::bench::Bench;
use crate::caller::reacting::Reacting;
use crate::caller::{Answer, Script, Sound, Step};

/// Lets a sound card settle, and the listener learn the line's noise.
const SHORTEST_OPENING: Millis = Millis(700.0);

pub(crate) struct Conversation<'a, 'call> {
    pub(crate) call: &'a mut LiveCall<'call>,
    pub(crate) script: &'a Script<'a>,
    pub(crate) target: &'a Target,
    pub(crate) bench: Option<&'a Bench>,
    pub(crate) variables: &'a Variables,
    pub(crate) understand: &'a Understand<'a>,
    pub(crate) openings: &'a Openings,
    pub(crate) on_turn: &'a dyn Fn(usize),
    /// What the bot has said since the caller last did, if it is transcribed.
    pub(crate) said: String,
    /// The last turn got no answer, which may yet come.
    pub(crate) is_reply_owed: bool,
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

impl<'a> Conversation<'a, '_> {
    pub(crate) fn conduct(&mut self) -> Result<(), Stop> {
        let Some(part) = &self.script.part else { return self.follow_script(None) };
        let mut caller = self.call.or_rig_fault(Reacting::new(part, self.target))?;
        let outcome = self.follow_script(Some(&mut caller)).and_then(|()| self.react(&mut caller));
        if let (Err(Stop::Ended), Some(ending)) = (&outcome, self.call.ending()) {
            caller.finish(ending);
        }
        self.call.note_events(&mut caller).and(outcome)
    }

    fn follow_script(&mut self, mut caller: Option<&mut Reacting>) -> Result<(), Stop> {
        let (script, hooks) = (self.script, &self.target.settings.hooks);
        self.hook("before_call", hooks.before_call.as_ref(), None)?;
        let steps: Vec<&Step> = script.preamble.iter().chain(&script.turns).collect();
        self.call.idle(SHORTEST_OPENING)?;
        let timeout = self.openings.greeting_wait(&self.target.settings) - SHORTEST_OPENING;
        let heard =
            self.listen(Wait { is_opening: true, timeout, ..self.wait(Millis::ZERO, None, steps.first().copied()) })?;
        self.openings.add(heard != Heard::Nothing);
        for (position, step) in steps.iter().enumerate() {
            let next = steps.get(position + 1).copied();
            let index = position.checked_sub(script.preamble.len());
            self.await_phrase(step.turn, index.unwrap_or(0))?;
            match (index, caller.as_deref_mut()) {
                (Some(index), Some(caller)) => {
                    let turn = caller.follow(step.turn);
                    self.reacting_turn(caller, index, turn, &step.sound, next)?;
                }
                (Some(index), None) => self.turn(index, step.turn, &step.sound, next, &mut Taken::default())?,
                (None, _) => {
                    let since = self.play(Cue::Preamble, &step.sound)?;
                    // A menu may well ring through to the bot.
                    let wait = self.wait(since, Some(step.turn), next);
                    self.listen(Wait { is_opening: true, grace: Millis::ZERO, ..wait })?;
                }
            }
        }
        Ok(())
    }

    fn turn(
        &mut self,
        index: usize,
        turn: &Turn,
        sound: &Sound,
        next: Option<&Step>,
        taken: &mut Taken,
    ) -> Result<(), Stop> {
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
        let since = self.play(Cue::Turn { turn: index }, sound)?;
        taken.spoke(since);
        self.ask_if_awake(wake_command.filter(|_| turn.expect.stays_asleep), index, turn)?;
        let wait = self.wait(since, Some(turn), next);
        let mut heard = self.listen(Wait { must_begin: wait.must_begin || self.is_reply_owed, ..wait })?;
        for count in 0.. {
            if self.call.transcribes() && !matches!(heard, Heard::Nothing | Heard::Speaking) {
                taken.understood(self.said.clone());
            }
            let Some(answer) = self.standing_answer(next).filter(|_| heard == Heard::Reply) else { break };
            if count == MOST_STANDING_ANSWERS {
                return self.call.end_in_loop(index, answer.text);
            }
            let since = self.play(Cue::StandingAnswer { turn: index, text: answer.text.into() }, &answer.sound)?;
            taken.spoke(since);
            heard = self.listen(Wait { since, must_begin: false, ..wait })?;
        }
        match heard {
            Heard::Endless => self.call.note(Event::Overran { turn: index })?,
            Heard::Unanswered => self.call.note(Event::Unanswered { turn: index })?,
            _ => {}
        }
        self.is_reply_owed =
            matches!(heard, Heard::Nothing | Heard::Unanswered) && turn.expected_reply() == Some(ReplyKind::Speech);
        for name in turn.expect.device.iter() {
            if let Some(command) = settings.checks.get(name) {
                let (passed, output) = self.ask(name, command, index, turn)?;
                self.call.note(Event::Checked { turn: index, name: name.clone(), passed, output })?;
            }
        }
        self.hook("after_turn", settings.hooks.after_turn.as_ref(), place)
    }

    /// Gives the time at which the caller fell silent.
    fn play(&mut self, cue: Cue, sound: &Sound) -> Result<Millis, Stop> {
        self.said.clear();
        self.call.play(cue, sound)
    }

    fn wait(&self, since: Millis, turn: Option<&Turn>, next: Option<&Step>) -> Wait {
        let (barge_in, language) = (next.and_then(|next| next.turn.barge_in), self.script.language);
        let usual = waits::after(since, turn, &self.target.settings);
        Wait { barge_in, language, transcribes: self.call.transcribes(), ..usual }
    }

    /// Ends the call if a person has it, or may have.
    fn listen(&mut self, wait: Wait) -> Result<Heard, Stop> {
        let (heard, words) = self.call.listen(wait)?;
        self.said = turn_words::continued(&self.said, &words);
        let Heard::Handoff(Handoff { reason, bot_until, is_confirmed }) = heard else { return Ok(heard) };
        self.call.note(Event::Transferred { bot_until, confirmed: is_confirmed })?;
        self.call.end_with(Event::Handoff { reason })
    }

    /// Keeps the line flowing during slow work, and lets the bot finish whatever it began to say meanwhile.
    fn pause<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> Result<T, Stop> {
        let start = self.call.now();
        let done = self.call.meanwhile(work)?;
        if self.call.has_spoken_since(start) {
            self.listen(self.wait(start, None, None))?;
        }
        Ok(done)
    }

    /// Which standing answer the reply calls for. What the script itself waits for comes first.
    fn standing_answer(&self, next: Option<&Step>) -> Option<&'a Answer<'a>> {
        let is_said = |phrases| mentions(&self.said, phrases, self.script.language);
        let is_scripted = next.is_some_and(|next| is_said(&next.turn.wait_for));
        self.script.answers.iter().find(|answer| !is_scripted && is_said(answer.when))
    }

    fn await_phrase(&mut self, turn: &Turn, index: usize) -> Result<(), Stop> {
        let start = self.call.now();
        while !turn.wait_for.is_empty() && !mentions(&self.said, &turn.wait_for, self.script.language) {
            let wait = Wait { is_opening: index == 0, ..self.wait(self.call.listened_until(), None, None) };
            if self.call.now() > start + wait.longest || self.listen(wait)? == Heard::Nothing {
                return self.call.end_without_phrase(index, turn, &self.said);
            }
        }
        Ok(())
    }

    fn ask_if_awake(&mut self, command: Option<&UserCommand>, index: usize, turn: &Turn) -> Result<(), Stop> {
        let Some(command) = command else { return Ok(()) };
        let (awake, _) = self.ask("wake", command, index, turn)?;
        self.call.note(Event::Awake { turn: index, awake })
    }

    fn ask(&mut self, name: &str, command: &UserCommand, index: usize, turn: &Turn) -> Result<(bool, String), Stop> {
        let (target, variables) = (self.target, commands::variables_at(self.variables, Some((index, turn))));
        let answer = self.call.meanwhile(|| commands::ask(name, command, target, &variables))?;
        self.call.or_rig_fault(answer)
    }

    fn hook(&mut self, name: &str, command: Option<&UserCommand>, place: Option<(usize, &Turn)>) -> Result<(), Stop> {
        if command.is_none() {
            return Ok(());
        }
        let (target, variables) = (self.target, commands::variables_at(self.variables, place));
        let result = self.call.meanwhile(|| commands::run_hook(name, command, target, &variables))?;
        self.call.or_rig_fault(result)
    }
}

/// A live decision, so what sounds the same counts.
fn mentions(said: &str, phrases: &Phrases, language: Language) -> bool {
    phrases.iter().any(|phrase| {
        let language = language.for_text(phrase).for_text(said);
        language::contains_phrase(said, phrase, language)
            || language::near_misses(said, phrase, language).iter().any(|miss| miss.same_sound)
    })
}
