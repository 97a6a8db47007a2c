//! Makes a run's calls, one after another.

use std::path::Path;

use super::commands::{Variables, run_hook};
use super::connection::Connection;
use super::conversation::Conversation;
use super::live::{LiveCall, Stop};
use super::telemetry_log::TelemetryLog;
use super::{Interrupt, Observer, Progress};
use crate::audio::{Clip, Track};
use crate::caller::Script;
use crate::case::CaseFile;
use crate::error::{Error, Result};
use crate::evidence::transcript::Transcriber;
use crate::recording::{Entry, Event, Header, Recorder};
use crate::speech::Synthesiser;
use crate::store::RunFolder;
use crate::target::Target;
use crate::time::Millis;

/// After this many calls in a row that the rig spoiled, the rest would only be spoiled too.
const MOST_FAULTS_IN_A_ROW: usize = 3;

pub struct Calls<'a> {
    pub cases: &'a [CaseFile],
    pub target: &'a Target,
    pub connection: &'a Connection,
    pub transcriber: &'a mut Transcriber,
    pub interrupt: &'a Interrupt,
    pub observer: &'a Observer<'a>,
}

impl Calls<'_> {
    /// Makes every call that the folder does not hold a sound recording of.
    pub fn make(&mut self, run: &RunFolder) -> Result<()> {
        let hooks = &self.target.settings.hooks;
        let folder = std::path::absolute(&run.path).unwrap_or_else(|_| run.path.clone());
        let variables = vec![("VOICERIG_RUN", folder.display().to_string())];
        let made = run_hook("before_run", hooks.before_run.as_ref(), self.target, &variables)
            .and_then(|()| self.make_each(run, &variables));
        made.and(run_hook("after_run", hooks.after_run.as_ref(), self.target, &variables))
    }

    fn make_each(&mut self, run: &RunFolder, variables: &Variables) -> Result<()> {
        let (mut faults_in_a_row, mut cool_down) = (0, Millis::ZERO);
        for (index, (file, call)) in self.cases.iter().zip(&run.plan.calls).enumerate() {
            if run.recording(call)?.is_some_and(|recording| !recording.has_rig_fault()) {
                continue;
            }
            if faults_in_a_row == MOST_FAULTS_IN_A_ROW {
                return Err(Error::rig(format!("stopped after {faults_in_a_row} rig faults in a row")));
            }
            self.interrupt.sleep(std::mem::replace(&mut cool_down, self.target.settings.cool_down));
            if self.interrupt.is_requested() {
                break;
            }
            run.set_aside(call)?;
            let variables = [variables.clone(), vec![("VOICERIG_CASE", file.case.id.clone())]].concat();
            self.make_one(index, file, &run.call_folder(call), &variables)?;
            let spoiled = run.recording(call)?.is_some_and(|recording| recording.has_rig_fault());
            faults_in_a_row = if spoiled { faults_in_a_row + 1 } else { 0 };
        }
        Ok(())
    }

    /// A fault of the line or of a command goes into the recording. An error means that it could not be saved.
    fn make_one(&mut self, index: usize, file: &CaseFile, folder: &Path, variables: &Variables) -> Result<()> {
        let (target, case) = (self.target, &file.case);
        let on_turn = |turn| (self.observer)(Progress::Calling { index, of: self.cases.len(), case, turn });
        on_turn(None);
        // Everything was synthesised before the first call, so this only reads files.
        let script = Script::prepare(case, &target.settings, &Synthesiser::new())?;
        let reset = run_hook("reset", target.settings.hooks.reset.as_ref(), target, variables);
        let telemetry_log = self.connection.telemetry_log.as_deref().map(TelemetryLog::follow);
        let line = reset.and_then(|()| self.connection.dial(case.language()));
        let header = Header {
            case: case.clone(),
            case_file: file.path.clone(),
            target: self.connection.info.clone(),
            line: line.as_ref().ok().map(|line| line.info()),
        };
        let mut recorder = Recorder::create(folder, &header)?;
        let rig_fault = |at, error: Error| Entry { at, event: Event::RigFault { reason: error.to_string() } };
        let line = match line {
            Ok(line) => line,
            Err(error) => return recorder.note(&rig_fault(Millis::ZERO, error)).and_then(|()| recorder.finish()),
        };

        let mut call = LiveCall::new(line, &mut recorder, self.interrupt, telemetry_log, script.listens());
        let transcriber = &mut *self.transcriber;
        let understand =
            &mut |clip: &Clip| Ok(transcriber.transcribe_all(&Track::from_clip(clip)?, case.language())?.text);
        let on_turn = &|turn| on_turn(Some(turn));
        let ending =
            Conversation { call: &mut call, script: &script, target, variables, understand, on_turn }.conduct();
        let end = call.now();
        drop(call);
        // Whatever happened, a phone that was dialled must be hung up.
        let after = run_hook("after_call", target.settings.hooks.after_call.as_ref(), target, variables);
        match ending {
            Ok(()) | Err(Stop::Ended) => {
                after.or_else(|error| recorder.note(&rig_fault(end, error))).and_then(|()| recorder.finish())
            }
            Err(Stop::Interrupted) => Ok(()),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}
