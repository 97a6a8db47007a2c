//! Judges the calls that a run folder holds, and rebuilds its `results.json`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use analysis::evidence::{Transcriber, gather, rubric, second_opinion};
use base::{Error, Result};
use format::case::{self, Case, CaseFile};
use format::evidence::{CallEvidence, CallLoad, Rehearing};
use format::recording::{Header, Recording};
use format::target::ModelSettings;
use judge::{
    CallResult, Controls, Fingerprint, Labels, Load, Outcome, Private, Results, assign_blame, checks, judge_call,
};
use net::model::Model;

use super::overlap::Overlap;
use super::{Observer, Progress, TextRun};
use crate::store::{PlannedCall, RunFolder, read_results};

/// This many calls are enough to show how long each stage usually takes.
const MOST_CONTROLS: usize = 200;

/// Where to look for a newer version of each recorded case. One that is not found is judged as it was recorded.
#[derive(Clone, Copy)]
pub(crate) enum Edits<'a> {
    Given(&'a [CaseFile]),
    /// In the file that it was run from.
    InPlace,
}

/// Results that need not be worked out again, by the call's folder.
#[derive(Default)]
pub(crate) struct Judged(HashMap<String, CallResult>);

impl Judged {
    /// What these folders were last judged to hold. One whose results are missing or damaged gives nothing.
    pub(crate) fn earlier<'a>(runs: impl IntoIterator<Item = &'a RunFolder>) -> Self {
        let results = runs.into_iter().filter_map(|run| read_results(&run.path).ok());
        let calls = results.flat_map(|results| results.calls);
        Self(calls.map(|call| (call.recording.clone(), call)).collect())
    }
}

pub(crate) struct Assessment<'a> {
    pub(crate) edits: Edits<'a>,
    pub(crate) text_run: &'a TextRun,
    pub(crate) judged: Judged,
    /// For rubrics, and meanings that the reader is not sure of.
    pub(crate) model: Option<&'a ModelSettings>,
    pub(crate) transcriber: &'a mut Transcriber,
    pub(crate) observer: &'a Observer<'a>,
}

impl Assessment<'_> {
    /// `stopped` is why the calls ended early, if they did.
    pub(crate) fn of(mut self, run: &RunFolder, stopped: Option<Error>) -> Result<Results> {
        // All the cases first, so that a mistake in the last does not wait for the judging of the rest.
        let (mut cases, mut editions, mut overlap) = (Vec::new(), Editions::new(self.edits), Overlap::default());
        for call in &run.plan.calls {
            let recording = run.recording(call)?;
            recording.iter().filter(|_| run.plan.merged).for_each(|recording| overlap.add(recording));
            cases.push(recording.map(|recording| editions.latest(recording.header)).transpose()?);
        }
        let private: Private = cases.iter().flatten().collect();
        let mut held_back = Vec::new();
        let (mut calls, mut warm_ups, mut not_called) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (call, case)) in run.plan.calls.iter().zip(cases).enumerate() {
            let Some((recording, case)) = run.recording(call)?.zip(case) else {
                not_called.extend((!call.warm_up).then(|| call.case.clone()));
                continue;
            };
            (self.observer)(Progress::Judging { index, of: run.plan.calls.len(), case: &call.case });
            let controls = &calls[calls.len().saturating_sub(MOST_CONTROLS)..];
            let earlier = self.judged_before(call, &recording, &case);
            let mut result = earlier.map_or_else(|| self.judge(run, call, &recording, &case, controls), Ok)?;
            result.count_calls_beside(|time| overlap.calls_at(&recording, time));
            if call.warm_up {
                warm_ups.push(result);
            } else if private.concerns(&result) {
                held_back.push(calls.len());
                calls.push(result);
            } else {
                (self.observer)(Progress::Judged { call: &result });
                calls.push(result);
            }
        }
        let load = Load::of(&calls);
        let gated = Results::new(run.plan.target.clone(), calls, not_called, stopped.map(|error| error.to_string()));
        held_back.into_iter().for_each(|index| (self.observer)(Progress::Judged { call: &gated.calls[index] }));
        let (origin, shard, retired) = (run.plan.origin.clone(), run.plan.shard(), run.plan.retired.clone());
        let results = Results { origin, shard, load, warm_ups, retired, ..gated }
            .with_unplayed(run.plan.withheld.clone(), editions.labels(&run.plan.labels));
        run.save_results(&results)?;
        Ok(results)
    }

    fn judge(
        &mut self,
        run: &RunFolder,
        call: &PlannedCall,
        recording: &Recording,
        case: &Case,
        earlier: &[CallResult],
    ) -> Result<CallResult> {
        self.transcriber.add_to_glossary(&recording.header.target.glossary);
        let mut evidence = self.gather(recording, case)?;
        if let Some(settings) = self.model.filter(|_| case.has_rubrics() || second_opinion::is_needed(&evidence)) {
            let model = Model::shared(settings)?;
            rubric::rate(&mut evidence, case, &model);
            second_opinion::settle(&mut evidence, case, &model);
        }
        run.save_evidence(call, &evidence)?;
        let as_text = self.text_run.judge(case)?;
        let mut result = judge_call(case, &evidence, call.folder.clone());
        assign_blame(&mut result, case, &evidence, Controls { earlier, as_text: as_text.as_ref() });
        result.set_load(&CallLoad::of(recording, &evidence));
        result.repeat = call.repeat;
        result.started = recording.header.started;
        result.fingerprint = Fingerprint::of(case, recording, &evidence);
        Ok(result)
    }

    /// What would not pass, and rests on the rig's transcript, is heard again by the second model.
    fn gather(&mut self, recording: &Recording, case: &Case) -> Result<CallEvidence> {
        let first = gather(recording, case, self.transcriber, &Rehearing::default())?;
        if recording.header.target.is_text {
            return Ok(first);
        }
        let Some(again) = judge_call(case, &first, String::new()).rehearing() else { return Ok(first) };
        let language = case.language().unwrap_or_default();
        Ok(self.transcriber.again(language, |second| gather(recording, case, second, &again))?.unwrap_or(first))
    }

    /// Only if it is of this very recording, case, checks and model. A failure is judged again, since the stage that it is
    /// put down to depends on the other calls.
    fn judged_before(&mut self, call: &PlannedCall, recording: &Recording, case: &Case) -> Option<CallResult> {
        let result = self.judged.0.remove(&call.folder)?;
        let model = Fingerprint::model_name(self.transcriber.model_for(case.language().unwrap_or_default()));
        let is_current = result.started == recording.header.started
            && result.fingerprint.checks_edition == Fingerprint::current_edition()
            && result.fingerprint.case == Fingerprint::of_case(case)
            && (recording.header.target.is_text || result.fingerprint.models.first() == model.as_ref());
        (is_current && result.all_checks().all(|check| check.outcome != Outcome::Fail)).then_some(result)
    }
}

/// Reads each case file once, however many calls it made.
struct Editions<'a> {
    given: Option<HashMap<&'a str, &'a CaseFile>>,
    in_place: HashMap<PathBuf, HashMap<String, CaseFile>>,
}

impl<'a> Editions<'a> {
    fn new(edits: Edits<'a>) -> Self {
        let given = match edits {
            Edits::Given(files) => Some(files.iter().map(|file| (file.case.id.as_str(), file)).collect()),
            Edits::InPlace => None,
        };
        Self { given, in_place: HashMap::new() }
    }

    /// The planned labels, with those of the given cases in their place.
    fn labels(&self, planned: &[Labels]) -> Vec<Labels> {
        let given = self.given.iter().flat_map(HashMap::values).map(|file| Labels::of(&file.case));
        let by_id: BTreeMap<String, Labels> =
            planned.iter().cloned().chain(given).map(|it| (it.case.clone(), it)).collect();
        by_id.into_values().collect()
    }

    fn latest(&mut self, recorded: Header) -> Result<Case> {
        let (id, path) = (&recorded.case.id, &recorded.case_file);
        if self.given.is_none() && path.is_file() && !self.in_place.contains_key(path) {
            let files =
                case::load_file(path, false, &checks::FIELDS)?.into_iter().map(|file| (file.case.id.clone(), file));
            self.in_place.insert(path.clone(), files.collect());
        }
        let edited = match &self.given {
            Some(given) => given.get(id.as_str()).copied(),
            None => self.in_place.get(path).and_then(|files| files.get(id)),
        };
        match edited {
            Some(file) => file.case.as_played(&recorded.case).ok_or_else(|| {
                let cause = format!("the caller's turns in `{id}` are no longer the recorded ones");
                Error::bad_file(&file.path, format!("{cause}; run it again, or judge with --as-recorded"))
            }),
            None => Ok(recorded.case),
        }
    }
}
