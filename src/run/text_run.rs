//! A text run of the same cases, as the control for a run in voice.

use std::collections::HashMap;
use std::path::Path;

use analysis::evidence::gather_text;
use base::{Error, Result};
use format::case::Case;
use format::recording::Recording;
use judge::{CallResult, judge_call};

use crate::store::RunFolder;

/// The first call of each case, by its id.
#[derive(Default)]
pub(crate) struct TextRun(HashMap<String, Recording>);

impl TextRun {
    /// Empty without a `folder`. `cases` are the ids that it is wanted for.
    pub(crate) fn open<'a>(folder: Option<&Path>, mut cases: impl Iterator<Item = &'a String>) -> Result<Self> {
        let Some(folder) = folder else { return Ok(Self::default()) };
        let run = RunFolder::open(folder)?;
        let mut recordings = HashMap::new();
        for call in run.plan.gated() {
            if !recordings.contains_key(&call.case) {
                recordings.extend(run.recording(call)?.map(|recording| (call.case.clone(), recording)));
            }
        }
        if recordings.values().any(|recording| !recording.header.target.is_text) {
            let cause = "this run was made in voice; --text-run takes a run against a text target";
            return Err(Error::bad_file(folder, cause));
        }
        if !cases.any(|id| recordings.contains_key(id)) {
            return Err(Error::bad_file(folder, "this text run called none of the cases; they are matched by `id`"));
        }
        Ok(Self(recordings))
    }

    /// The text call, judged by the same expectations. `None` unless its caller wrote what this one says.
    pub(crate) fn judge(&self, case: &Case) -> Result<Option<CallResult>> {
        let words = |case: &Case| case.turns.iter().map(|turn| turn.as_text()).collect::<Vec<_>>();
        let recording = self.0.get(&case.id).filter(|recording| words(&recording.header.case) == words(case));
        recording.map(|recording| Ok(judge_call(case, &gather_text(recording, case)?, String::new()))).transpose()
    }
}
