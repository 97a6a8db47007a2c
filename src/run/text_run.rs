//! A text run of the same cases, as the control for a run in voice.

use std::path::Path;

use crate::case::Case;
use crate::error::{Error, Result};
use crate::evidence::call::gather_text;
use crate::judge::{CallResult, judge_call};
use crate::recording::Recording;
use crate::store::RunFolder;

#[derive(Default)]
pub struct TextRun(Vec<Recording>);

impl TextRun {
    /// Empty without a `folder`. `cases` are the ids that it is wanted for.
    pub fn open<'a>(folder: Option<&Path>, mut cases: impl Iterator<Item = &'a String>) -> Result<Self> {
        let Some(folder) = folder else { return Ok(Self::default()) };
        let run = RunFolder::open(folder)?;
        let calls = run.plan.calls.iter().filter(|call| !call.warm_up);
        let recordings: Vec<Recording> =
            calls.filter_map(|call| run.recording(call).transpose()).collect::<Result<_>>()?;
        if recordings.iter().any(|recording| !recording.header.target.is_text) {
            return Err(Error::bad_file(
                folder,
                "this run was made in voice; --text-run takes a run against a text target",
            ));
        }
        if !cases.any(|id| recordings.iter().any(|recording| recording.header.case.id == *id)) {
            return Err(Error::bad_file(folder, "this text run called none of the cases; they are matched by `id`"));
        }
        Ok(Self(recordings))
    }

    /// The text call, judged by the same expectations. `None` unless its caller wrote what this one says.
    pub fn judge(&self, case: &Case) -> Result<Option<CallResult>> {
        let words = |case: &Case| case.turns.iter().map(|turn| turn.as_text()).collect::<Vec<_>>();
        let is_same = |recorded: &Case| recorded.id == case.id && words(recorded) == words(case);
        let recording = self.0.iter().find(|recording| is_same(&recording.header.case));
        recording.map(|recording| Ok(judge_call(case, &gather_text(recording, case)?, String::new()))).transpose()
    }
}
