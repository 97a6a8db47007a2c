//! Tests a synthesiser alone. Each line is stored as a call, so the run is judged, frozen, compared and reported as
//! any other is. `docs/guides/apologies.md#a-synthesiser` is the reference.

mod lines;
mod synthesiser;

use std::path::{Path, PathBuf};

use audio::{Clip, Millis, Rate};
use base::{Error, Result};
use chrono::Utc;
use format::recording::{Entry, Event, Header, LineInfo, LineKind, Recorder, Synthesis, TargetInfo, TrackName};
use judge::Origin;
pub(crate) use lines::{Line, in_folder, in_sheet, lines};
pub(crate) use synthesiser::Synthesiser;

use crate::run::Interrupt;
use crate::store::{Plan, RunFolder};

pub(crate) struct Audition<'a> {
    pub(crate) synthesiser: &'a Synthesiser,
    pub(crate) lines: &'a [Line],
    pub(crate) limits: Synthesis,
    pub(crate) version: Option<String>,
    pub(crate) interrupt: &'a Interrupt,
}

impl Audition<'_> {
    /// Gives the run, and for each line that was reached why it has no audio, if it has none. `on_line` gets how many
    /// lines are done, of how many, and the next.
    pub(crate) fn record(
        self,
        folder: &Path,
        on_line: &dyn Fn(usize, usize, &str),
    ) -> Result<(RunFolder, Vec<Option<Error>>)> {
        let target =
            TargetInfo { name: self.synthesiser.name(), synthesis: Some(self.limits), ..TargetInfo::default() };
        let cases = self.lines.iter().map(|line| &line.case);
        let plan = Plan::of_cases(target.name.clone(), Origin::of_synthesis(self.version), cases);
        let (run, mut faults) = (RunFolder::create(folder, plan)?, Vec::new());
        for ((line, call), number) in self.lines.iter().zip(&run.plan.calls).zip(1..) {
            if self.interrupt.is_requested() {
                break;
            }
            on_line(number - 1, self.lines.len(), &line.case.id);
            let said = self.synthesiser.say(&line.entry, &folder.join(format!("{number:03}.wav")));
            let said =
                said.map_err(|error| if error.is_input() { error } else { error.within(format!("line {number}")) });
            save(line, &said, &target, &run.call_folder(call))?;
            faults.push(said.err());
        }
        Ok((run, faults))
    }
}

fn save(line: &Line, said: &Result<Clip>, target: &TargetInfo, folder: &Path) -> Result<()> {
    let info = |clip: &Clip| LineInfo {
        kind: LineKind::File,
        caller_rate: Rate::ANALYSIS,
        bot_rate: clip.rate,
        loopback: false,
    };
    let header = Header {
        case: line.case.clone(),
        case_file: PathBuf::new(),
        target: target.clone(),
        line: said.as_ref().ok().map(info),
        started: Some(Utc::now()),
        clips: None,
        clip_origins: Default::default(),
    };
    let mut recorder = Recorder::create(folder, &header)?;
    match said {
        Ok(clip) => recorder.audio(TrackName::Bot, &clip.samples)?,
        Err(error) => {
            recorder.note(&Entry { at: Millis::ZERO, event: Event::RigFault { reason: error.to_string() } })?
        }
    }
    recorder.finish()
}
