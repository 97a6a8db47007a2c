//! Conducts a run: makes everything ready, calls, and judges what was saved.

mod assess;
mod bot_process;
mod calls;
mod commands;
mod connection;
mod conversation;
mod demo_process;
mod interrupt;
mod live;
mod slot;
mod telemetry;
mod text;
mod text_run;

use std::collections::BTreeSet;
use std::path::Path;

pub use assess::{Edits, assess};
pub use connection::Connection;
pub use interrupt::Interrupt;
pub use text_run::TextRun;

use crate::caller::Script;
use crate::case::{Case, CaseFile};
use crate::error::{Error, Result};
use crate::evidence::call::approved_apology;
use crate::evidence::transcript::Transcriber;
use crate::judge::{self, CallResult, Check, Results};
use crate::speech::Synthesiser;
use crate::store::{Plan, RunFolder};
use crate::target::Target;
use crate::text::Language;
use calls::Calls;

/// What a run tells as it goes. Turns are counted from 0.
pub enum Progress<'a> {
    Preparing {
        case: &'a Case,
    },
    Withheld {
        case: &'a Case,
    },
    WillSkip {
        case: &'a Case,
        turn: usize,
        check: &'a Check,
    },
    /// Over all the cases.
    Foreseen {
        skip: &'a judge::Skip,
    },
    Calling {
        index: usize,
        of: usize,
        case: &'a Case,
        turn: Option<usize>,
    },
    /// Other runs are making as many calls to the target as it allows.
    WaitingForSlot,
    /// The calls ended before all were made.
    Stopped {
        reason: &'a Error,
    },
    Judging {
        index: usize,
        of: usize,
        case: &'a str,
    },
    Judged {
        call: &'a CallResult,
    },
}

pub type Observer<'a> = dyn Fn(Progress) + 'a;

pub struct Run<'a> {
    pub cases: &'a [CaseFile],
    pub target: &'a Target,
    pub folder: &'a Path,
    pub resume: bool,
    pub text_run: &'a TextRun,
    pub transcriber: &'a mut Transcriber,
    pub interrupt: &'a Interrupt,
    pub observer: &'a Observer<'a>,
}

impl Run<'_> {
    /// The languages that the demo bot would have to speak.
    pub fn languages(cases: &[CaseFile]) -> Vec<Language> {
        let languages = cases.iter().map(|file| file.case.language().unwrap_or(Language::English));
        languages.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Makes the calls and judges them.
    pub fn execute(mut self, connect: impl FnOnce() -> Result<Connection>) -> Result<Results> {
        let (run, stopped) = self.record(connect)?;
        assess(&run, Edits::Given(self.cases), stopped, self.text_run, self.transcriber, self.observer)
    }

    /// Makes the calls. Gives the run, and why it stopped early if it did. Whatever is wrong with a folder, a model,
    /// a clip or a device is an error before the first call.
    pub fn record(&mut self, connect: impl FnOnce() -> Result<Connection>) -> Result<(RunFolder, Option<Error>)> {
        for CaseFile { path, case } in self.cases {
            self.target
                .check_role(case)
                .map_err(|error| error.within(format!("{}, case `{}`", path.display(), case.id)))?;
        }
        let plan = Plan::new(self.target, self.cases);
        if plan.calls.is_empty() {
            return Err(Error::input(
                "every case has `content` that the target does not list under `allows`, or a `role` that it lacks",
            ));
        }
        if let Some(cap) = self.target.settings.max_calls.filter(|&cap| plan.calls.len() > cap) {
            return Err(Error::input(format!(
                "this run needs {} calls, and the target's `max_calls` is {cap}",
                plan.calls.len()
            )));
        }
        let resumed = (self.resume && RunFolder::exists(self.folder)).then(|| RunFolder::resume(self.folder, &plan));
        let resumed = resumed.transpose()?;
        if resumed.is_none() {
            RunFolder::check_free(self.folder)?;
        }
        if self.target.is_text() {
            text::check_cases(self.cases, self.target)?;
        } else {
            self.transcriber.prepare(Self::languages(self.cases))?;
            self.prepare_audio()?;
        }
        let mut connection = connect()?;
        connection.wait_until_ready()?;
        for case in self.cases.iter().map(|file| &file.case) {
            if !self.target.settings.accepts(case) {
                (self.observer)(Progress::Withheld { case });
                continue;
            }
            connection.admit(self.target, case)?;
            if connection.bench.is_some() {
                let mut script = Script::prepare(case, &self.target.settings, &Synthesiser::new())?;
                connection.set_level(&mut script).map_err(|error| error.within(format!("case `{}`", case.id)))?;
            }
            for (turn, written) in case.turns.iter().enumerate() {
                let skipped = judge::skipped(written, &connection.info);
                skipped.iter().for_each(|check| (self.observer)(Progress::WillSkip { case, turn, check }));
            }
        }
        let accepted = self.cases.iter().map(|file| &file.case).filter(|case| self.target.settings.accepts(case));
        judge::foreseen_skips(accepted, &connection.info)
            .iter()
            .for_each(|skip| (self.observer)(Progress::Foreseen { skip }));
        let run = resumed.map_or_else(|| RunFolder::create(self.folder, plan), Ok)?;

        let Self { cases, target, interrupt, observer, .. } = *self;
        let mut calls =
            Calls { cases, target, connection: &connection, transcriber: self.transcriber, interrupt, observer };
        let stopped = calls.make(&run).err();
        if let Some(reason) = &stopped {
            observer(Progress::Stopped { reason });
        }
        Ok((run, stopped))
    }

    /// Synthesis is cached on the disk, so only one case's audio is ever in memory.
    fn prepare_audio(&mut self) -> Result<()> {
        let synthesiser = Synthesiser::new();
        for CaseFile { path, case } in self.cases {
            if self.interrupt.is_requested() {
                return Err(Error::rig("interrupted before the first call"));
            }
            (self.observer)(Progress::Preparing { case });
            let place = |error: Error| error.within(format!("{}, case `{}`", path.display(), case.id));
            Script::prepare(case, &self.target.settings, &synthesiser).map_err(place)?;
            for reference in case.turns.iter().filter_map(|turn| turn.expect.apology_like.as_ref()) {
                approved_apology(reference, case.language(), self.transcriber).map_err(place)?;
            }
        }
        Ok(())
    }
}
