//! Judges the calls that a run folder holds, and rebuilds its `results.json`.

use super::{Observer, Progress, TextRun};
use crate::case::{self, Case, CaseFile};
use crate::error::{Error, Result};
use crate::evidence::call::gather;
use crate::evidence::transcript::Transcriber;
use crate::judge::{Controls, Results, assign_blame, judge_call};
use crate::recording::Header;
use crate::store::RunFolder;

/// Where to look for a newer version of each recorded case. One that is not found is judged as it was recorded.
#[derive(Clone, Copy)]
pub enum Edits<'a> {
    Given(&'a [CaseFile]),
    /// In the file that it was run from.
    InPlace,
}

/// `stopped` is why the calls ended early, if they did.
pub fn assess(
    run: &RunFolder,
    edits: Edits,
    stopped: Option<Error>,
    text_run: &TextRun,
    transcriber: &mut Transcriber,
    observer: &Observer,
) -> Result<Results> {
    // All the cases first, so that a mistake in the last does not wait for the judging of the rest.
    let mut cases = Vec::new();
    for call in &run.plan.calls {
        cases.push(run.recording(call)?.map(|recording| edited(recording.header, edits)).transpose()?);
    }
    let (mut calls, mut warm_ups, mut not_called) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (call, case)) in run.plan.calls.iter().zip(cases).enumerate() {
        let Some((recording, case)) = run.recording(call)?.zip(case) else {
            not_called.extend((!call.warm_up).then(|| call.case.clone()));
            continue;
        };
        observer(Progress::Judging { index, of: run.plan.calls.len(), case: &call.case });
        transcriber.add_to_glossary(&recording.header.target.glossary);
        let evidence = gather(&recording, &case, transcriber)?;
        run.save_evidence(call, &evidence)?;
        let as_text = text_run.judge(&case)?;
        let mut result = judge_call(&case, &evidence, call.folder.clone());
        let controls = Controls { earlier: &calls, as_text: as_text.as_ref() };
        assign_blame(&mut result, &case, &evidence, controls);
        if call.warm_up {
            warm_ups.push(result);
        } else {
            observer(Progress::Judged { call: &result });
            calls.push(result);
        }
    }
    let gated = Results::new(run.plan.target.clone(), calls, not_called, stopped.map(|error| error.to_string()));
    let results = Results { warm_ups, withheld: run.plan.withheld.clone(), ..gated };
    run.save_results(&results)?;
    Ok(results)
}

fn edited(recorded: Header, edits: Edits) -> Result<Case> {
    let in_place;
    let candidates = match edits {
        Edits::Given(files) => files,
        Edits::InPlace if recorded.case_file.is_file() => {
            in_place = case::load_file(&recorded.case_file, false)?;
            &in_place
        }
        Edits::InPlace => &[],
    };
    match candidates.iter().find(|file| file.case.id == recorded.case.id) {
        Some(file) if file.case.plays_like(&recorded.case) => Ok(file.case.clone()),
        Some(file) => Err(Error::bad_file(
            &file.path,
            format!(
                "the caller's turns in `{}` are no longer the recorded ones; run it again, or judge with --as-recorded",
                file.case.id
            ),
        )),
        None => Ok(recorded.case),
    }
}
