//! Makes one call, and records it.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use analysis::evidence::Transcriber;
use analysis::speech::Synthesiser;
use audio::{Clip, Millis};
use base::{Error, Result};
use format::case::CaseFile;
use format::recording::{Entry, Event, Recorder};
use format::target::Target;

use super::commands::{Variables, run_hook};
use super::conversation::{Conversation, Openings};
use super::live::{LiveCall, Stop};
use super::live_asr::LiveAsr;
use super::text::TextCall;
use super::turn_taking::Stretch;
use super::{Connection, Interrupt, Observer};
use crate::caller::Script;

/// What the calls of a run share, while each has a thread of its own.
pub(crate) struct Calls<'a> {
    pub(crate) target: &'a Target,
    pub(crate) connection: &'a Connection,
    /// Callers that must understand the bot take turns with it.
    pub(crate) transcriber: Mutex<&'a mut Transcriber>,
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) observer: &'a Observer<'a>,
    pub(crate) openings: Openings,
}

impl Calls<'_> {
    /// A fault of the line or of a command goes into the recording. An error means that it could not be saved.
    pub(crate) fn make(
        &self,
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
        let mut header = self.connection.header(file, line.as_ref().ok().map(|line| line.info()));
        header.clip_origins.clone_from(&script.clip_origins);
        let mut recorder = Recorder::create(folder, &header)?;
        feed.begin(&mut recorder)?;
        let rig_fault = |at, error: Error| Entry { at, event: Event::RigFault { reason: error.to_string() } };
        let line = match line {
            Ok(line) => line,
            Err(error) => return recorder.note(&rig_fault(Millis::ZERO, error)).and_then(|()| recorder.finish()),
        };

        let longest = target.settings.longest_call();
        let understand = &|clip: &Clip| -> Result<Stretch> {
            let mut transcriber = self.transcriber.lock().unwrap_or_else(PoisonError::into_inner);
            Stretch::of(clip, &mut transcriber, case.language())
        };
        let on_turn = &|turn| on_turn(Some(turn));
        let (ending, end, ended) = std::thread::scope(|scope| {
            let asr = (script.listens() || target.settings.needs_words()).then(|| LiveAsr::spawn(scope, understand));
            let mut call = LiveCall::new(line, &mut recorder, self.interrupt, &mut feed, longest, asr);
            let ending = Conversation {
                call: &mut call,
                script: &script,
                target,
                bench: self.connection.bench.as_ref(),
                variables,
                understand,
                openings: &self.openings,
                on_turn,
                said: String::new(),
                is_reply_owed: false,
            }
            .conduct();
            (ending, call.now(), Instant::now())
        });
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
