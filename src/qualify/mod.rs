//! Plays a plan to a device on the bench: a matrix of trials, then hours of speech that must not wake it.
//! `docs/guides/qualifying.md` is the manual.

mod attempt;
mod false_wakes;
mod folder;
mod poller;
mod prepared;
mod programme;
mod rehearsal;
mod session;
mod signs;
mod station;
mod trial;
mod utterances;

use std::collections::HashSet;
use std::path::Path;

use analysis::evidence::Transcriber;
use attempt::{Conditions, LEAD_IN};
use audio::Millis;
use base::Result;
use false_wakes::{BETWEEN_PROOFS, Watcher};
pub(crate) use folder::look;
use format::qualification::{Cell, NoiseKind, Record, Watch};
use format::target::WakeSign;
use itertools::Itertools;
pub(crate) use prepared::Prepared;
use prepared::{Place, loudest, places};
use rehearsal::Rehearsal;
use session::Session;
use signs::Signs;
use trial::Outcome;
use utterances::Line;

use crate::interrupt::Interrupt;
use crate::run::commands::{Variables, run_hook};

/// For the rig's own delay and its analysis, and more where a reply is transcribed.
const OVERHEAD: [Millis; 2] = [Millis(1000.0), Millis(2000.0)];

pub(crate) enum Progress<'a> {
    Rehearsing,
    Trial { cell: &'a Cell, number: usize, left: Millis },
    Watching { watch: &'a Watch, left: Millis },
}

pub(crate) struct Qualifier<'a> {
    pub(crate) prepared: &'a Prepared,
    pub(crate) folder: &'a Path,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) observer: &'a dyn Fn(Progress),
    /// Returns when the operator has done what it says.
    pub(crate) operator: &'a dyn Fn(&str) -> Result<()>,
}

/// A trial that is yet to be made.
struct Due<'a> {
    cell: usize,
    number: usize,
    line: Line<'a>,
    time: Millis,
}

impl Prepared {
    /// How many trials the record lacks, and how long all that it lacks will take.
    pub(crate) fn outstanding(&self, record: &Record) -> (usize, Millis) {
        let due = self.due(record);
        (due.len(), due.iter().map(|due| due.time).sum::<Millis>() + self.time_to_watch(record.watch.proven.played))
    }

    fn due(&self, record: &Record) -> Vec<Due<'_>> {
        let done: HashSet<(usize, usize)> = record.trials.iter().map(|trial| (trial.cell, trial.number)).collect();
        let lines = self.utterances.lines(&self.plan);
        let all = places(&self.plan).enumerate().flat_map(|(cell, place)| {
            let due = move |(number, &line)| Due { cell, number, line, time: self.time_of(line, place.position) };
            lines.iter().enumerate().map(due)
        });
        all.filter(|due| !done.contains(&(due.cell, due.number))).collect()
    }

    fn time_of(&self, line: Line, position: usize) -> Millis {
        let (station, has_reply) = (&self.stations[position], line.command.is_some_and(|it| !it.replies.is_empty()));
        LEAD_IN
            + line.length(station)
            + self.plan.listen
            + station.target.settings.cool_down
            + OVERHEAD[usize::from(has_reply)]
    }

    fn time_to_watch(&self, played: Millis) -> Millis {
        let Some(programme) = self.programme.as_ref().filter(|it| played < it.length) else {
            return Millis::ZERO;
        };
        let left = programme.length - played;
        left + self.time_of(self.utterances.line(0), 0) * (1.0 + (left.0 / BETWEEN_PROOFS.0).ceil())
    }
}

impl Qualifier<'_> {
    /// Plays what the folder lacks. After an error, all that was finished is in the folder.
    pub(crate) fn run(&self, transcriber: &mut Transcriber) -> Result<()> {
        let Prepared { stations, utterances, outline, .. } = self.prepared;
        let spoken_to = utterances.commands.iter().filter(|command| !command.replies.is_empty());
        transcriber.add_to_glossary(&stations[0].target.settings.glossary);
        transcriber
            .prepare(spoken_to.map(|it| it.spoken.entry.language().for_text(&it.replies[0])).sorted().dedup())?;
        let _lock = folder::claim(self.folder, outline)?;
        let record = Record::read(self.folder)?;
        if self.prepared.outstanding(&record).1 == Millis::ZERO {
            return Ok(());
        }
        let (target, variables) = (&stations[0].target, &self.variables(0));
        let played = run_hook("before_run", target.settings.hooks.before_run.as_ref(), target, variables)
            .and_then(|()| self.play(record, transcriber));
        played.and(run_hook("after_run", target.settings.hooks.after_run.as_ref(), target, variables))
    }

    fn play(&self, mut record: Record, transcriber: &mut Transcriber) -> Result<()> {
        let Prepared { plan, programme, outline, .. } = self.prepared;
        let (due, mut left) = (self.prepared.due(&record), self.prepared.outstanding(&record).1);
        let (places, mut standing) = (places(plan).collect_vec(), None);
        // One noise plays on through all the levels.
        for due in due.chunk_by(|a, b| a.cell / plan.levels.len() == b.cell / plan.levels.len()) {
            let Place { position, noise, .. } = places[due[0].cell];
            let signs = self.stand_at(position, &mut standing)?;
            let (station, variables) = (&self.prepared.stations[position], &self.variables(position));
            let is_by_hand = |command: &Option<_>| noise.kind == NoiseKind::Playback && command.is_none();
            if is_by_hand(&noise.start) {
                (self.operator)("Start the device's own playback, at the volume to be tested.")?;
            }
            let mut session =
                Session::open(station, &station.card_with(noise, plan.weighting)?, variables, self.interrupt)?;
            let played = due.iter().try_for_each(|&Due { cell, number, line, time }| {
                (self.observer)(Progress::Trial { cell: &outline.cells[cell], number, left });
                let conditions = Conditions {
                    level: places[cell].level,
                    noise: Some(noise),
                    listen: plan.listen,
                    resets: true,
                    variables,
                };
                let attempt = &conditions.say(&mut session, line)?;
                let outcome = Outcome { attempt, line, conditions, station, signs };
                let folder = self.folder;
                session.meanwhile(|| outcome.save(folder, cell, number, transcriber))?;
                left = left - time;
                session.wait_until(session.now() + station.target.settings.cool_down)
            });
            drop(session);
            played.and(run_hook("stop", noise.stop.as_ref(), &station.target, variables))?;
            if is_by_hand(&noise.stop) {
                (self.operator)("Stop the device's own playback.")?;
            }
        }
        let Some(programme) = programme.as_ref().filter(|it| record.watch.proven.played < it.length) else {
            return Ok(());
        };
        let signs = self.stand_at(0, &mut standing)?;
        let on_segment = |watch: &Watch| {
            (self.observer)(Progress::Watching { watch, left: self.prepared.time_to_watch(watch.tally.played) })
        };
        self.in_silence(0, |rehearsal, session| {
            Watcher { programme, rehearsal, signs, folder: self.folder }.run(session, &mut record.watch, &on_segment)
        })
    }

    /// Gives the device's sounds at a position. `standing` is where the talker is, if that is known.
    fn stand_at<'s>(&self, position: usize, standing: &'s mut Option<(usize, Signs)>) -> Result<&'s Signs> {
        let there = standing.take().filter(|(at, _)| *at == position);
        let signs = there.map_or_else(|| self.arrive(position), |(_, signs)| Ok(signs))?;
        Ok(&standing.insert((position, signs)).1)
    }

    /// Brings the talker to a position, and learns the device's sounds if they are not known.
    fn arrive(&self, index: usize) -> Result<Signs> {
        let position = &self.prepared.plan.positions[index];
        run_hook("move", position.mover.as_ref(), &self.prepared.stations[index].target, &self.variables(index))?;
        position.ask.iter().try_for_each(|request| (self.operator)(request))?;
        let read = |position| Signs::read(self.folder, position, self.prepared.outline.sign);
        let (mut signs, elsewhere) = (read(index)?, read(0)?.chime);
        if signs.chime.is_none() && signs.shown_by != WakeSign::Command {
            (self.observer)(Progress::Rehearsing);
        }
        self.in_silence(index, |rehearsal, session| {
            // A run that was killed may have left the device playing, which a noise would hide.
            rehearsal.conditions.await_room(session)?;
            rehearsal.learn(session, &mut signs, elsewhere)
        })?;
        signs.save(self.folder, index).map(|()| signs)
    }

    fn in_silence(&self, position: usize, work: impl FnOnce(&Rehearsal, &mut Session) -> Result<()>) -> Result<()> {
        let (Prepared { plan, stations, utterances, .. }, variables) = (self.prepared, &self.variables(position));
        let conditions = Conditions { level: loudest(plan), noise: None, listen: plan.listen, resets: true, variables };
        let mut session = Session::open(&stations[position], &stations[position].card, variables, self.interrupt)?;
        work(&Rehearsal { utterances, conditions }, &mut session)
    }

    fn variables(&self, position: usize) -> Variables {
        let folder = std::path::absolute(self.folder).unwrap_or_else(|_| self.folder.into());
        let position = self.prepared.plan.positions[position].name.clone();
        vec![("VOICERIG_RUN", folder.display().to_string()), ("VOICERIG_POSITION", position)]
    }
}
