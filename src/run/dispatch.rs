//! Starts a run's calls when its schedule allows, each on a thread of its own.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::time::Instant;

use audio::Millis;
use base::{Error, Result};
use format::case::CaseFile;

use super::bot_process::BotProcess;
use super::calls::Calls;
use super::commands::{Variables, run_hook};
use super::schedule::Queue;
use super::{Progress, Schedule, capacity, slot};
use crate::store::{PlannedCall, RunFolder};

/// After this many calls in a row that the rig spoiled, the rest would only be spoiled too. One mishap can spoil all
/// that are in progress, so those count as one.
const MOST_FAULTS_IN_A_ROW: usize = 3;
/// How soon Ctrl-C is noticed while no call may start.
const POLL: Millis = Millis(50.0);

type Job<'a> = (&'a PlannedCall, &'a CaseFile);

/// Makes every call that the folder does not hold a sound recording of.
pub(crate) fn dispatch(calls: &Calls, cases: &[CaseFile], schedule: &Schedule, run: &RunFolder) -> Result<()> {
    let (target, hooks) = (calls.target, &calls.target.settings.hooks);
    let folder = std::path::absolute(&run.path).unwrap_or_else(|_| run.path.clone());
    let variables = vec![("VOICERIG_RUN", folder.display().to_string())];
    let made = run_hook("before_run", hooks.before_run.as_ref(), target, &variables).and_then(|()| {
        let by_id: HashMap<&str, &CaseFile> = cases.iter().map(|file| (file.case.id.as_str(), file)).collect();
        let job = |call: &'_ PlannedCall| by_id.get(call.case.as_str()).copied();
        let jobs: Vec<Job> = run.outstanding()?.into_iter().filter_map(|call| Some((call, job(call)?))).collect();
        let start = target.settings.start.as_ref().filter(|_| !jobs.is_empty());
        let bot = start.map(|start| BotProcess::start(start, target, &run.path, &variables, calls.interrupt));
        let mut dispatcher = Dispatcher {
            calls,
            run,
            variables: &variables,
            bot: bot.transpose()?,
            queue: Queue::new(schedule, target.settings.cool_down),
            clock: Instant::now(),
            started: 0,
            total: jobs.len(),
            faults_in_a_row: 0,
        };
        let (warm_ups, gated): (Vec<Job>, Vec<Job>) = jobs.into_iter().partition(|(call, _)| call.warm_up);
        dispatcher.make_all(warm_ups, 1, Millis::ZERO)?;
        dispatcher.make_all(gated, schedule.concurrency.get(), schedule.ramp_up)
    });
    made.and(run_hook("after_run", hooks.after_run.as_ref(), target, &variables))
}

struct Dispatcher<'a, 'shared> {
    calls: &'a Calls<'shared>,
    run: &'a RunFolder,
    variables: &'a Variables,
    bot: Option<BotProcess>,
    queue: Queue<Job<'a>>,
    clock: Instant,
    started: usize,
    total: usize,
    faults_in_a_row: usize,
}

impl<'a, 'shared> Dispatcher<'a, 'shared> {
    /// After an error no call starts, and those in progress are finished.
    fn make_all(&mut self, jobs: Vec<Job<'a>>, concurrency: usize, ramp_up: Millis) -> Result<()> {
        let seats = concurrency.min(jobs.len());
        jobs.into_iter().for_each(|job| self.queue.add(job, job.1.case.role.as_deref()));
        self.queue.widen(self.now(), seats, ramp_up);
        let (report, reports) = mpsc::channel();
        let (mut in_progress, mut outcome) = (0, Ok(()));
        std::thread::scope(|scope| {
            loop {
                let is_open = outcome.is_ok() && !self.queue.is_empty() && !self.calls.interrupt.is_requested();
                if !is_open && in_progress == 0 {
                    return;
                }
                let wait = if is_open { self.queue.wait(self.now()).min(POLL) } else { POLL };
                let step = if let Ok(was_spoiled) = reports.recv_timeout(wait.to_duration()) {
                    in_progress -= 1;
                    self.call_ended(was_spoiled)
                } else if is_open && self.queue.wait(self.now()) == Millis::ZERO {
                    self.next_call(seats).and_then(|call| {
                        let Some(call) = call else { return Ok(()) };
                        let report = report.clone();
                        let thread = std::thread::Builder::new().spawn_scoped(scope, move || {
                            let crashed = |_| Err(Error::rig("a call crashed"));
                            let _ = report.send(catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(crashed));
                        });
                        thread.map_err(|cause| Error::rig(format!("cannot start a thread for a call: {cause}")))?;
                        in_progress += 1;
                        Ok(())
                    })
                } else {
                    Ok(())
                };
                if outcome.is_ok() {
                    outcome = step;
                }
            }
        });
        outcome
    }

    /// The work of the next call, which gives whether it was spoiled. `None` on Ctrl-C.
    fn next_call(&mut self, seats: usize) -> Result<Option<impl FnOnce() -> Result<bool> + Send + use<'a, 'shared>>> {
        let (calls, run) = (self.calls, self.run);
        if self.faults_in_a_row >= MOST_FAULTS_IN_A_ROW + seats - 1 {
            return Err(Error::rig(format!("stopped after {} rig faults in a row", self.faults_in_a_row)));
        }
        let slot = slot::take(calls.target, calls.interrupt, || (calls.observer)(Progress::WaitingForSlot))?;
        let Some((call, file)) = self.queue.take(self.now()).filter(|_| !calls.interrupt.is_requested()) else {
            return Ok(None);
        };
        self.bot.as_mut().map(BotProcess::check_running).transpose()?;
        let own = [
            ("VOICERIG_CASE", call.case.clone()),
            ("VOICERIG_ROLE", file.case.role.clone().unwrap_or_default()),
            ("VOICERIG_REPEAT", (call.repeat + 1).to_string()),
        ];
        let variables: Variables = self.variables.iter().cloned().chain(own).collect();
        let (index, of) = (self.started, self.total);
        self.started += 1;
        Ok(Some(move || {
            if seats > 1 && !calls.target.is_text() {
                capacity::give_way(seats);
            }
            run.set_aside(call)?;
            let on_turn = |turn| (calls.observer)(Progress::Calling { index, of, case: &file.case, turn });
            calls.make(file, &run.call_folder(call), &variables, &on_turn)?;
            drop(slot);
            Ok(run.recording(call)?.is_some_and(|recording| recording.has_rig_fault()))
        }))
    }

    fn call_ended(&mut self, was_spoiled: Result<bool>) -> Result<()> {
        self.queue.call_ended(self.now());
        self.faults_in_a_row = if was_spoiled? { self.faults_in_a_row + 1 } else { 0 };
        Ok(())
    }

    fn now(&self) -> Millis {
        self.clock.elapsed().into()
    }
}
