//! Shows a run as it goes: progress on stderr, and each judged call on stdout.

use std::time::Duration;

use base::{Error, Result, files};
use indicatif::ProgressBar;
use judge::Results;
use report::{Report, printable, terminal};

use super::output::{advance, new_bar};
use super::{Exit, output};
use crate::run::{Interrupt, Progress};

pub(crate) struct Watcher {
    status: ProgressBar,
    json: bool,
}

impl Watcher {
    pub(crate) fn new(json: bool) -> Self {
        Self { status: new_bar(), json }
    }

    pub(crate) fn observe(&self, progress: Progress) {
        match progress {
            Progress::Preparing { case } => self.show(format!("preparing {}", case.id)),
            Progress::WillSkip { case, turn, check } => {
                self.say(format!("{}, turn {}: {}", printable(&case.id), turn + 1, terminal::check(check)))
            }
            Progress::Calling { index, of, case, turn: None } if self.status.is_hidden() => {
                self.say(format!("[{}/{of}] calling {}", index + 1, printable(&case.id)))
            }
            Progress::Calling { index, of, case, turn } => {
                let place = turn.map_or("dialling".into(), |turn| format!("turn {} of {}", turn + 1, case.turns.len()));
                self.status.enable_steady_tick(Duration::from_millis(120));
                advance(&self.status, index, of, &format!("calling {}: {place}", case.id));
            }
            Progress::Foreseen { skip } => {
                let cases = if skip.cases == 1 { "1 case".into() } else { format!("{} cases", skip.cases) };
                let mark = if skip.is_certain { ":" } else { "," };
                self.say(format!("skipped {} in {cases}{mark} {}", skip.name, skip.reason))
            }
            Progress::Withheld { case } => {
                let role = case.role.as_ref().map(|role| format!("has no role `{role}`"));
                let content = (!case.content.is_empty()).then(|| "does not allow its content".into());
                let reasons: Vec<String> = content.into_iter().chain(role).collect();
                self.say(printable(&format!("{}: withheld, as the target {}", case.id, reasons.join(", or "))))
            }
            Progress::Notice { text } => self.say(text.into()),
            Progress::WaitingForSlot => self.say("waiting for other runs to finish a call to this target".into()),
            Progress::Stopped { reason } => drop(self.status.suspend(|| output::report_error(reason))),
            Progress::Judging { index, of, case } => advance(&self.status, index, of, &format!("judging {case}")),
            Progress::Judged { call } if !self.json => self.status.suspend(|| output::print(terminal::call(call))),
            Progress::Judged { .. } => {}
        }
    }

    /// For a command that makes many runs, and has its own account of them.
    pub(crate) fn observe_all_but_verdicts(&self, progress: Progress) {
        if !matches!(progress, Progress::Judged { .. }) {
            self.observe(progress);
        }
    }

    /// Prints the totals, or with `--json` all the results.
    pub(crate) fn conclude(self, results: &Results, folder: &std::path::Path) -> Result<Exit> {
        self.status.finish_and_clear();
        output::show(self.json, &files::versioned(results), || terminal::summary(results))?;
        output::note(format!("Recordings and results.json are in {}", folder.display()));
        output::publish(&Report::of_run(folder, results));
        if !results.not_called.is_empty() || results.calls.iter().any(|call| call.rig_fault.is_some()) {
            output::note("To make the missing or spoiled calls, run again with --resume.");
        }
        Ok(results.verdict.into())
    }

    fn show(&self, message: String) {
        self.status.set_message(printable(&message));
    }

    fn say(&self, message: String) {
        self.status.suspend(|| output::note(message));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.status.finish_and_clear();
    }
}

/// A count on stderr with the time left, which shows only on a terminal and goes when it is dropped. It takes how many
/// are done, of how many, and what is next. Counting from 0 again starts a new estimate.
pub(crate) fn counter() -> impl Fn(usize, usize, &str) + Sync {
    let bar = new_bar();
    move |done, of, name| advance(&bar, done, of, name)
}

/// The first Ctrl-C, or a request to terminate, ends the calls and lets the finished ones be judged. A second exits.
pub(crate) fn catch_interrupts() -> Result<Interrupt> {
    let interrupt = Interrupt::default();
    let requested = interrupt.clone();
    let handler = move || {
        if requested.is_requested() {
            std::process::exit(3);
        }
        requested.request();
        output::note(
            "\nStopping. What is finished is kept. Ctrl-C again exits at once, and leaves calls for `voicerig judge`.",
        );
    };
    ctrlc::set_handler(handler).map_err(|cause| Error::rig(format!("cannot catch Ctrl-C: {cause}")))?;
    Ok(interrupt)
}
