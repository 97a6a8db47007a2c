//! Makes a run's calls, one after another.

use std::path::Path;
use std::time::Instant;

use super::bot_process::BotProcess;
use super::commands::{Variables, run_hook};
use super::connection::Connection;
use super::conversation::Conversation;
use super::live::{LiveCall, Stop};
use super::text::TextCall;
use super::{Interrupt, Observer, Progress, slot};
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
pub const LONGEST_CALL: Millis = Millis(1_800_000.0);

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
        let (target, interrupt, observer, calls) = (self.target, self.interrupt, self.observer, run.outstanding()?);
        let start = target.settings.start.as_ref().filter(|_| !calls.is_empty());
        let mut bot =
            start.map(|start| BotProcess::start(start, target, &run.path, variables, interrupt)).transpose()?;
        let mut faults_in_a_row = 0;
        for (index, call) in calls.iter().enumerate() {
            let Some(file) = self.cases.iter().find(|file| file.case.id == call.case) else { continue };
            if faults_in_a_row == MOST_FAULTS_IN_A_ROW {
                return Err(Error::rig(format!("stopped after {faults_in_a_row} rig faults in a row")));
            }
            interrupt.sleep(if index > 0 { target.settings.cool_down } else { Millis::ZERO });
            let _slot = slot::take(target, interrupt, || observer(Progress::WaitingForSlot))?;
            if interrupt.is_requested() {
                break;
            }
            bot.as_mut().map(BotProcess::check_running).transpose()?;
            run.set_aside(call)?;
            let variables = [
                variables.clone(),
                vec![
                    ("VOICERIG_CASE", file.case.id.clone()),
                    ("VOICERIG_ROLE", file.case.role.clone().unwrap_or_default()),
                ],
            ]
            .concat();
            let on_turn = |turn| observer(Progress::Calling { index, of: calls.len(), case: &file.case, turn });
            self.make_one(file, &run.call_folder(call), &variables, &on_turn)?;
            let spoiled = run.recording(call)?.is_some_and(|recording| recording.has_rig_fault());
            faults_in_a_row = if spoiled { faults_in_a_row + 1 } else { 0 };
        }
        Ok(())
    }

    /// A fault of the line or of a command goes into the recording. An error means that it could not be saved.
    fn make_one(
        &mut self,
        file: &CaseFile,
        folder: &Path,
        variables: &Variables,
        on_turn: &dyn Fn(Option<usize>),
    ) -> Result<()> {
        let (target, case) = (self.target, &file.case);
        if let Some(line) = self.connection.text_line(case)? {
            let (connection, interrupt) = (self.connection, self.interrupt);
            return TextCall { line, connection, target, variables, interrupt, on_turn }.make(file, folder);
        }

        on_turn(None);
        // Everything was synthesised before the first call, so this only reads files.
        let mut script = Script::prepare(case, &target.settings, &Synthesiser::new())?;
        self.connection.set_level(&mut script)?;
        let reset = run_hook("reset", target.settings.hooks.reset.as_ref(), target, variables)
            .and_then(|()| self.connection.await_quiet(self.interrupt));
        let mut feed = self.connection.telemetry.feed();
        let line = reset.and_then(|()| self.connection.dial(case));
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

        let longest = target.settings.max_call.unwrap_or(LONGEST_CALL);
        let remembers = script.listens() || target.settings.handoff_wait().is_some();
        let mut call = LiveCall::new(line, &mut recorder, self.interrupt, &mut feed, longest, remembers);
        let transcriber = &mut *self.transcriber;
        let understand =
            &mut |clip: &Clip| Ok(transcriber.transcribe_all(&Track::from_clip(clip)?, case.language())?.text);
        let on_turn = &|turn| on_turn(Some(turn));
        let ending =
            Conversation { call: &mut call, script: &script, target, variables, understand, on_turn }.conduct();
        let (end, ended) = (call.now(), Instant::now());
        drop(call);
        // Whatever happened, a phone that was dialled must be hung up.
        let after = run_hook("after_call", target.settings.hooks.after_call.as_ref(), target, variables);
        match ending {
            Ok(()) | Err(Stop::Ended) => {
                feed.linger(&mut recorder, end, ended, self.interrupt)?;
                after.or_else(|error| recorder.note(&rig_fault(end, error))).and_then(|()| recorder.finish())
            }
            Err(Stop::Interrupted) => Ok(()),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}
