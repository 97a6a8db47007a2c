//! Takes a case through a bot that takes text. Times count from the start of the call.

use std::path::Path;
use std::time::Instant;

use audio::Millis;
use base::{Error, Result};
use format::case::{Case, CaseFile, Phrases, ReplyKind, Turn};
use format::recording::{Cost, Cue, Ending, Entry, Event, Recorder};
use format::target::{self, Target, UserCommand};
use line::protocol::chat::Chat;
use line::text::{Outcome, TextLine, Waiting};

use super::commands::{self, Variables, run_hook};
use super::live::{EventLog, Stop};
use super::{Connection, Interrupt};
use crate::caller::reacting::{Part, Reacting};
use crate::telemetry::TelemetryFeed;

/// Longer than in voice, since the whole reply must come and not just its start.
const REPLY_TIMEOUT: Millis = Millis(30_000.0);
/// The rig looks for the reply every few milliseconds, so a longer gap than this means that it was held up.
const HELD_UP: Millis = Millis(25.0);

/// Refuses a turn whose words are only in its audio.
pub(crate) fn check_cases(cases: &[CaseFile], target: &Target) -> Result<()> {
    let advice = "has `audio` and no `user`, and a text target needs the words";
    let wordless = |turns: &[Turn]| turns.iter().position(|turn| !turn.is_voice_only() && turn.as_text().is_none());
    if let Some(index) = wordless(&target.settings.preamble) {
        return Err(Error::input(format!("step {} of the target's preamble {advice}", index + 1)));
    }
    let mut accepted = cases.iter().filter(|file| target.settings.accepts(&file.case));
    match accepted.find_map(|file| Some((file, wordless(&file.case.turns)?))) {
        Some((file, index)) => {
            Err(Error::bad_file(&file.path, format!("turn {} of `{}` {advice}", index + 1, file.case.id)))
        }
        None => Ok(()),
    }
}

pub(crate) struct TextCall<'a> {
    pub(crate) line: &'a TextLine,
    pub(crate) connection: &'a Connection,
    pub(crate) target: &'a Target,
    pub(crate) variables: &'a Variables,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) on_turn: &'a dyn Fn(Option<usize>),
}

impl TextCall<'_> {
    /// A fault of the bot's or of a command goes into the recording. An error means that it could not be saved.
    pub(crate) fn make(&self, file: &CaseFile, folder: &Path) -> Result<()> {
        (self.on_turn)(None);
        let (case, hooks) = (&file.case, &self.target.settings.hooks);
        let reset = run_hook("reset", hooks.reset.as_ref(), self.target, self.variables);
        let (mut feed, started) = (self.connection.telemetry.feed(), Instant::now());
        let mut recorder = Recorder::create(folder, &self.connection.header(file, None))?;
        feed.begin(&mut recorder)?;
        let chat = self.line.begin(case.language().unwrap_or_default());
        let mut exchange =
            Exchange { call: self, case, chat, recorder, feed, started, replies: Vec::new(), bot_left: false };
        let ending = exchange.or_rig_fault(reset).and_then(|()| {
            let ending = exchange.conduct();
            let after = exchange.hook("after_call", hooks.after_call.as_ref(), None);
            ending.and(after)
        });
        match ending {
            Ok(()) | Err(Stop::Ended) => {
                let end = exchange.started.elapsed().into();
                exchange.feed.linger(&mut exchange.recorder, end, Instant::now(), self.interrupt)?;
                exchange.recorder.finish()
            }
            Err(Stop::Interrupted) => Ok(()),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

struct Exchange<'a> {
    call: &'a TextCall<'a>,
    case: &'a Case,
    chat: Chat,
    recorder: Recorder,
    feed: TelemetryFeed,
    started: Instant,
    /// One for each message of the caller's, empty where none came. A text bot does not greet.
    replies: Vec<String>,
    /// It broke the protocol.
    bot_left: bool,
}

impl Exchange<'_> {
    fn conduct(&mut self) -> Result<(), Stop> {
        let Some(part) = self.or_rig_fault(Part::of(self.case))? else { return self.follow_script(None) };
        let mut caller = self.or_rig_fault(Reacting::new(&part, self.call.target))?;
        let outcome = self.follow_script(Some(&mut caller)).and_then(|()| self.react(&mut caller));
        if self.bot_left {
            caller.finish(Ending::BotLeft);
        }
        self.note_events(&mut caller).and(outcome)
    }

    fn follow_script(&mut self, mut caller: Option<&mut Reacting>) -> Result<(), Stop> {
        let settings = &self.call.target.settings;
        self.hook("before_call", settings.hooks.before_call.as_ref(), None)?;
        for step in settings.preamble.iter().filter(|step| !step.is_voice_only()) {
            self.await_phrase(step, 0)?;
            self.write(Cue::Preamble, &step.as_text().unwrap_or_default(), step)?;
        }
        for (index, turn) in self.case.turns.iter().enumerate() {
            if !turn.is_voice_only() {
                self.await_phrase(turn, index)?;
            }
            match caller.as_deref_mut() {
                Some(caller) => {
                    let turn = caller.follow(turn);
                    self.reacting_turn(caller, index, turn)?;
                }
                None => self.turn(index, turn)?,
            }
        }
        Ok(())
    }

    /// Goes on from the last scripted turn until the caller has finished.
    fn react(&mut self, caller: &mut Reacting) -> Result<(), Stop> {
        for index in self.case.turns.len().. {
            let next = caller.next();
            self.note_events(caller)?;
            let Some(utterance) = self.or_rig_fault(next)? else { break };
            self.reacting_turn(caller, index, utterance.turn)?;
        }
        Ok(())
    }

    fn reacting_turn(&mut self, caller: &mut Reacting, index: usize, turn: Turn) -> Result<(), Stop> {
        let earlier = self.replies.len();
        let outcome = self.turn(index, &turn);
        let is_answered = outcome.is_ok() && !turn.is_voice_only() && turn.expected_reply() == Some(ReplyKind::Speech);
        let heard = caller.hear(is_answered.then(|| &self.replies[earlier..]));
        self.recorder.turn(index, turn);
        self.or_rig_fault(heard)?;
        self.note_events(caller).and(outcome)
    }

    fn turn(&mut self, index: usize, turn: &Turn) -> Result<(), Stop> {
        if turn.is_voice_only() {
            return self.note(Event::LeftOut { turn: index });
        }
        (self.call.on_turn)(Some(index));
        let (case, target, place) = (self.case, self.call.target, Some((index, turn)));
        self.hook("before_turn", target.settings.hooks.before_turn.as_ref(), place)?;
        self.write(Cue::Turn { turn: index }, &turn.as_text().unwrap_or_default(), turn)?;
        // What the script itself waits for comes before a standing answer.
        let next = case.turns.iter().skip(index + 1).find(|next| !next.is_voice_only());
        for count in 0.. {
            let is_scripted = next.is_some_and(|next| self.mentions(&next.wait_for));
            let due = case.standing_answers.iter().find(|answer| !is_scripted && self.mentions(&answer.when));
            let Some(answer) = due else { break };
            if count == super::live::MOST_STANDING_ANSWERS {
                return self.end_in_loop(index, &answer.user);
            }
            self.write(Cue::StandingAnswer { turn: index, text: answer.user.clone() }, &answer.user, turn)?;
        }
        for name in turn.expect.device.iter() {
            let Some(command) = target.settings.checks.get(name) else { continue };
            let answer = commands::ask(name, command, target, &commands::variables_at(self.call.variables, place));
            let (passed, output) = self.or_rig_fault(answer)?;
            self.note(Event::Checked { turn: index, name: name.clone(), passed, output })?;
        }
        self.hook("after_turn", target.settings.hooks.after_turn.as_ref(), place)
    }

    fn write(&mut self, cue: Cue, text: &str, turn: &Turn) -> Result<(), Stop> {
        let (settings, interrupt, started) = (&self.call.target.settings, self.call.interrupt, self.started);
        let sent = Millis::from(started.elapsed());
        self.recorder.note(&Entry { at: sent, event: Event::Wrote { cue, text: text.into() } })?;
        let timeout = turn.reply_timeout.or(settings.reply_timeout).unwrap_or(REPLY_TIMEOUT);
        let mut deadline = sent + timeout;
        let longest = settings.longest_call();
        let (feed, mut entries, mut looked) = (&mut self.feed, Vec::new(), sent);
        let mut keep_waiting = |waiting: Waiting| {
            let at = Millis::from(started.elapsed());
            let gap = at - std::mem::replace(&mut looked, at);
            if waiting == Waiting::ToAskAgain {
                deadline = at + timeout;
            } else if gap > HELD_UP {
                entries.push(Entry { at, event: Event::Late { by: gap } });
                // The reply may be waiting, and the rig's own delay must not time it out.
                deadline = deadline.max(at + HELD_UP);
            }
            entries.extend(feed.read_new().into_iter().map(|event| Entry { at, event }));
            at < deadline.min(longest) && !interrupt.is_requested()
        };
        let outcome = self.call.line.ask(&mut self.chat, text, &mut keep_waiting);
        keep_waiting(Waiting::ForTheBot);
        entries.iter().try_for_each(|entry| self.recorder.note(entry))?;
        let (reply, usage) = match &outcome {
            Outcome::Answered(answer, _) => (answer.reply.clone(), answer.usage),
            _ => Default::default(),
        };
        self.replies.push(reply);
        self.bot_left = matches!(outcome, Outcome::PeerFault(_));
        if usage.is_some() || (settings.prices.is_some() && !matches!(outcome, Outcome::RigFault(_))) {
            self.note(Event::Spent(Cost { bot: Some(target::spend(usage, settings.prices)), ..Cost::default() }))?;
        }
        match outcome {
            _ if interrupt.is_requested() => Err(Stop::Interrupted),
            Outcome::Answered(answer, took) => {
                for report in answer.reports {
                    self.note(Event::Telemetry { telemetry: report.into() })?;
                }
                self.note(Event::Replied { text: answer.reply, took })
            }
            Outcome::GivenUp if longest < deadline => self.end_at_cap(longest),
            Outcome::GivenUp => self.note(Event::TimedOut),
            Outcome::RigFault(reason) => self.end_with(Event::RigFault { reason }),
            Outcome::PeerFault(reason) => self.end_with(Event::PeerFault { reason }),
        }
    }

    fn mentions(&self, phrases: &Phrases) -> bool {
        let reply = self.replies.last().map_or("", String::as_str);
        let language = self.case.language().unwrap_or_default();
        phrases.iter().any(|phrase| language::contains_phrase(reply, phrase, language.for_text(phrase).for_text(reply)))
    }

    fn await_phrase(&mut self, turn: &Turn, index: usize) -> Result<(), Stop> {
        match self.replies.last().cloned() {
            Some(reply) if !turn.wait_for.is_empty() && !self.mentions(&turn.wait_for) => {
                self.end_without_phrase(index, turn, &reply)
            }
            _ => Ok(()),
        }
    }

    fn hook(&mut self, name: &str, command: Option<&UserCommand>, place: Option<(usize, &Turn)>) -> Result<(), Stop> {
        let mut variables = commands::variables_at(self.call.variables, place);
        variables.push(("VOICERIG_CONVERSATION", self.chat.id.clone()));
        self.or_rig_fault(run_hook(name, command, self.call.target, &variables))
    }
}

impl EventLog for Exchange<'_> {
    fn note(&mut self, event: Event) -> Result<(), Stop> {
        Ok(self.recorder.note(&Entry { at: self.started.elapsed().into(), event })?)
    }
}
