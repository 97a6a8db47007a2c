//! Conducts a run: makes everything ready, calls, and judges what was saved.

mod assess;
mod bot_log;
mod bot_process;
mod calls;
mod capacity;
mod clips;
mod command_line;
pub(crate) mod commands;
mod connection;
mod conversation;
mod demo_process;
mod dispatch;
pub(crate) mod explore;
mod live;
mod live_asr;
mod overlap;
mod schedule;
mod slot;
mod text;
mod text_run;
mod turn_taking;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;

use analysis::evidence::{Transcriber, approved_apology};
use analysis::speech::Synthesiser;
pub(crate) use assess::{Assessment, Edits, Judged};
use base::{Error, Result};
use calls::Calls;
use clips::ClipDigests;
pub(crate) use connection::Connection;
use format::case::{Case, CaseFile};
use format::target::Target;
use itertools::Itertools;
use judge::{CallResult, Check, Results};
use language::Language;
use measure::Listener;
use net::model::Model;
pub(crate) use schedule::{RateLimit, Schedule};
pub(crate) use text_run::TextRun;

use crate::caller::Script;
use crate::caller::reacting::{Part, Reacting};
pub(crate) use crate::interrupt::Interrupt;
use crate::store::{Plan, RunFolder};

/// What a run tells as it goes. Turns are counted from 0.
pub(crate) enum Progress<'a> {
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
    /// Something about the whole run that the user should know.
    Notice {
        text: &'a str,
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

pub(crate) type Observer<'a> = dyn Fn(Progress) + Sync + 'a;

pub(crate) struct Run<'a> {
    pub(crate) cases: &'a [CaseFile],
    /// The ids of those that were left out for being retired.
    pub(crate) retired: &'a [String],
    pub(crate) target: &'a Target,
    pub(crate) folder: &'a Path,
    pub(crate) resume: bool,
    pub(crate) schedule: Schedule,
    pub(crate) text_run: TextRun,
    /// One that was opened ahead. Otherwise the run opens its own, once its cases are ready.
    pub(crate) connection: Option<Connection>,
    pub(crate) transcriber: &'a mut Transcriber,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) observer: &'a Observer<'a>,
}

impl<'a> Run<'a> {
    /// A new run that calls each case once, one after another.
    pub(crate) fn new(
        cases: &'a [CaseFile],
        target: &'a Target,
        folder: &'a Path,
        transcriber: &'a mut Transcriber,
        interrupt: &'a Interrupt,
        observer: &'a Observer<'a>,
    ) -> Self {
        let (retired, resume, schedule, text_run, connection) = Default::default();
        Self {
            cases,
            retired,
            target,
            folder,
            resume,
            schedule,
            text_run,
            connection,
            transcriber,
            interrupt,
            observer,
        }
    }

    pub(crate) fn with_concurrency(mut self, concurrency: NonZeroUsize) -> Self {
        self.schedule.concurrency = concurrency;
        self
    }

    /// The languages that the demo bot would have to speak.
    pub(crate) fn languages(cases: &[CaseFile]) -> Vec<Language> {
        let languages = cases.iter().map(|file| file.case.language().unwrap_or_default());
        languages.sorted().dedup().collect()
    }

    /// Makes the calls and judges them.
    pub(crate) fn execute(mut self) -> Result<Results> {
        let (run, stopped) = self.call(true)?;
        let Self { cases, target, ref text_run, transcriber, observer, .. } = self;
        let (edits, judged, model) = (Edits::Given(cases), Judged::earlier([&run]), target.model.as_ref());
        let assessment = Assessment { edits, text_run, judged, model, transcriber, observer };
        assessment.of(&run, stopped).map_err(|error| match error {
            Error::Rig(reason) => {
                Error::rig(format!("{reason}; the finished calls are kept, and --resume goes on from them"))
            }
            error => error,
        })
    }

    /// Makes the calls. Gives the run, and why it stopped early if it did. Whatever is wrong with a folder, a model,
    /// a clip or a device is an error before the first call.
    pub(crate) fn record(&mut self) -> Result<(RunFolder, Option<Error>)> {
        self.call(false)
    }

    fn call(&mut self, will_judge: bool) -> Result<(RunFolder, Option<Error>)> {
        for file in self.cases {
            self.target.check_role(&file.case).map_err(within_case(file))?;
        }
        let clips = ClipDigests::of(self.cases, self.target)?;
        let plan = self.plan(&clips)?;
        let resumed = (self.resume && RunFolder::exists(self.folder)).then(|| RunFolder::resume(self.folder, &plan));
        let resumed = resumed.transpose()?;
        if resumed.is_none() {
            RunFolder::check_free(self.folder)?;
        }
        let planned: HashSet<&String> = plan.calls.iter().map(|call| &call.case).collect();
        let cases: Vec<CaseFile> = self.cases.iter().filter(|file| planned.contains(&file.case.id)).cloned().collect();
        self.prepare_models(&cases, will_judge)?;
        if self.target.is_text() {
            text::check_cases(&cases, self.target)?;
        } else {
            if will_judge || self.target.settings.needs_words() {
                self.transcriber.prepare(Self::languages(&cases))?;
            }
            self.prepare_audio(&cases)?;
        }
        let open = || Connection::open(self.target, &Self::languages(self.cases));
        let mut connection = self.connection.take().map_or_else(open, Ok)?;
        connection.wait_until_ready()?;
        connection.clips = clips;
        if self.schedule.concurrency.get() > 1 {
            self.prepare_to_overlap(&mut connection);
        }
        for case in self.cases.iter().map(|file| &file.case).filter(|case| !self.target.settings.accepts(case)) {
            (self.observer)(Progress::Withheld { case });
        }
        for case in cases.iter().map(|file| &file.case) {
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
        for skip in &judge::foreseen_skips(accepted, &connection.info) {
            (self.observer)(Progress::Foreseen { skip });
        }
        let run = resumed.map_or_else(|| RunFolder::create(self.folder, plan), Ok)?;

        let Self { target, interrupt, observer, .. } = *self;
        let transcriber = Mutex::new(&mut *self.transcriber);
        let calls =
            Calls { target, connection: &connection, transcriber, interrupt, observer, openings: Default::default() };
        let stopped = dispatch::dispatch(&calls, &cases, &self.schedule, &run).err();
        if let Some(reason) = &stopped {
            observer(Progress::Stopped { reason });
        }
        Ok((run, stopped))
    }

    fn plan(&self, clips: &ClipDigests) -> Result<Plan> {
        let whole = Plan { retired: self.retired.into(), ..Plan::new(self.target, self.cases, self.schedule.repeats) };
        if whole.calls.is_empty() {
            return Err(Error::input(
                "every case has `content` that the target does not list under `allows`, or a `role` that it lacks",
            ));
        }
        if let Some(cap) = self.target.settings.max_calls.filter(|&cap| whole.calls.len() > cap) {
            let needed = whole.calls.len();
            return Err(Error::input(format!("this run needs {needed} calls, and the target's `max_calls` is {cap}")));
        }
        let plan = match self.schedule.shard {
            Some(shard) => whole.part(shard, clips.of_suite(self.cases)),
            None => whole,
        };
        capacity::check(&self.schedule, self.target, plan.gated().count())?;
        Ok(plan)
    }

    /// Those that reacting callers read with, and the one that judges.
    fn prepare_models(&self, cases: &[CaseFile], will_judge: bool) -> Result<()> {
        for file in cases {
            if let Some(part) = Part::of(&file.case).map_err(within_case(file))? {
                Reacting::new(&part, self.target).map_err(within_case(file))?;
            }
        }
        let has_rubrics = will_judge && cases.iter().any(|file| file.case.has_rubrics());
        let has_meanings = will_judge && cases.iter().any(|file| file.case.has_meanings(&self.target.policy));
        match &self.target.model {
            Some(settings) if has_rubrics || has_meanings => drop(Model::shared(settings)?),
            None if has_rubrics => (self.observer)(Progress::Notice {
                text: "`rubrics` will be skipped: no `[model]` is set in voicerig.toml",
            }),
            _ => {}
        }
        Ok(())
    }

    fn prepare_to_overlap(&self, connection: &mut Connection) {
        let notice = |text| (self.observer)(Progress::Notice { text });
        if connection.keep_to_the_line() {
            notice("`telemetry_log` and `telemetry_listen` are not read while calls overlap; telemetry on the line is");
        }
        if !self.target.is_text() && self.target.settings.needs_words() {
            notice(
                "each reply is transcribed to hear a holding phrase or a transfer, one at a time, so callers will pause \
                 between turns; if the bot does neither, set `handoff_wait_ms` to 0 and leave out `answer_timeout_ms`",
            );
        }
    }

    /// Synthesis is cached on the disk, so only the audio of the calls in progress is ever in memory.
    fn prepare_audio(&mut self, cases: &[CaseFile]) -> Result<()> {
        Listener::prepare()?;
        let synthesiser = Synthesiser::new();
        for file @ CaseFile { case, .. } in cases {
            if self.interrupt.is_requested() {
                return Err(Error::rig("interrupted before the first call"));
            }
            (self.observer)(Progress::Preparing { case });
            if Script::prepare(case, &self.target.settings, &synthesiser).map_err(within_case(file))?.listens() {
                self.transcriber.prepare([case.language().unwrap_or_default()])?;
            }
            for reference in case.turns.iter().filter_map(|turn| turn.expect.apology_like.as_ref()) {
                approved_apology(reference, case.language(), self.transcriber).map_err(within_case(file))?;
            }
        }
        Ok(())
    }
}

/// Puts the case's file and id in front of an error.
pub(crate) fn within_case(CaseFile { path, case }: &CaseFile) -> impl Fn(Error) -> Error {
    move |error| error.within(format!("{}, case `{}`", path.display(), case.id))
}
