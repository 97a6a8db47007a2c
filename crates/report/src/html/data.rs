//! What the page is given: the results as they are, and where in its recording each turn lies.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use base::files;
use chrono::{DateTime, SubsecRound, Utc};
use format::evidence::{CallEvidence, EVIDENCE_FILE, ReplyReading, RigFault, TurnTiming};
use itertools::Itertools;
use judge::compare::Comparison;
use judge::sweep::Sweep;
use judge::{CallResult, Results, Verdict};
use language::Language;
use serde::Serialize;

use super::Audio;
use super::sound::{self, Source};
use super::sweep::ShownComparison;
use crate::marks::Review;
use crate::overview::Overview;
use crate::reasons::{self, Translator};
use crate::words::{CATALOGUES, Text};
use crate::{Report, Run};

#[derive(Serialize)]
pub(crate) struct Page<'a> {
    voicerig: &'static str,
    written: DateTime<Utc>,
    language: Option<Language>,
    words: &'static BTreeMap<Language, BTreeMap<String, String>>,
    /// The Chinese of each reason on the page, by its English.
    reasons: BTreeMap<&'a str, String>,
    /// The other files of the report are not beside it.
    is_single_file: bool,
    overview: Option<&'a Overview>,
    run: Option<ShownRun<'a>>,
    baseline: Option<ShownRun<'a>>,
    comparison: Option<&'a Comparison>,
    sweep: Option<serde_json::Value>,
    sweep_comparison: Option<ShownComparison<'a>>,
    review: Option<&'a Review>,
}

#[derive(Serialize)]
struct ShownRun<'a> {
    results: &'a Results,
    /// One for each of the results' calls.
    recordings: Vec<ShownRecording<'a>>,
}

#[derive(Serialize)]
struct ShownRecording<'a> {
    id: &'a str,
    evidence: Option<Drawn>,
    /// `None` for a call that never had any.
    audio: Option<Listening>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Listening {
    File(String),
    Missing(Text),
}

/// The part of the evidence that the results lack and the page draws.
#[derive(Serialize)]
struct Drawn {
    rig_fault: Option<RigFault>,
    turns: Vec<DrawnTurn>,
}

#[derive(Serialize)]
struct DrawnTurn {
    timing: TurnTiming,
    reply_reading: Option<ReplyReading>,
}

impl From<CallEvidence> for Drawn {
    fn from(evidence: CallEvidence) -> Self {
        let turns =
            evidence.turns.into_iter().map(|turn| DrawnTurn { timing: turn.timing, reply_reading: turn.reply_reading });
        Self { rig_fault: evidence.rig_fault, turns: turns.collect() }
    }
}

impl<'a> Page<'a> {
    /// Also makes the audio's files.
    pub(crate) fn gather(
        report: &'a Report,
        overview: Option<&'a Overview>,
        review: Option<&'a Review>,
        embedded: Option<Audio>,
    ) -> Self {
        let runs = [report.run.as_ref(), report.baseline.as_ref().map(|(run, _)| run)];
        let mut shown = runs.map(|run| run.map(ShownRun::of));
        let calls = || runs.into_iter().flatten().flat_map(|run| run.calls().map(move |(id, call)| (run, id, call)));
        let mut recordings: Vec<&mut ShownRecording> =
            shown.iter_mut().flatten().flat_map(|run| &mut run.recordings).collect();

        let sources: Vec<Source> = (calls().zip(&recordings))
            .filter(|(_, recording)| recording.audio.is_some())
            .map(|((run, id, call), _)| Source { id, run: run.folder, recording: &call.recording })
            .collect();
        let missing: HashMap<_, _> = sound::prepare(report.folder, &sources).into_iter().collect();

        // A flatter apology may pass its own checks, and still fail the gate.
        let flatter = || report.comparison().into_iter().flat_map(|comparison| &comparison.apologies.flatter);
        let not_passed = |call: &CallResult| call.verdict != Verdict::Pass || flatter().any(|it| it.case == call.case);
        let candidates = report.run.iter().flat_map(|run| &run.results.calls).filter(|call| not_passed(call));
        let cases_not_passed: HashSet<&str> = candidates.map(|call| &*call.case).collect();
        let in_run = report.run.as_ref().map_or(0, |run| run.results.calls.len());
        for (index, ((_, id, call), recording)) in calls().zip(&mut recordings).enumerate() {
            let is_wanted = match embedded {
                None | Some(Audio::All) => true,
                Some(Audio::NotPassed) if index < in_run => not_passed(call),
                Some(Audio::NotPassed) => cases_not_passed.contains(&*call.case),
                Some(Audio::None) => false,
            };
            let why_missing = match missing.get(id) {
                _ if !is_wanted => Text::say("audio.left_out", &[]),
                Some(error) => Text::say("audio.unreadable", &[("reason", Text::plain(error))]),
                None => continue,
            };
            recording.audio = recording.audio.as_ref().map(|_| Listening::Missing(why_missing));
        }
        let [run, baseline] = shown;
        Self {
            voicerig: env!("CARGO_PKG_VERSION"),
            written: Utc::now().trunc_subsecs(0),
            language: report.language,
            words: &CATALOGUES,
            reasons: reasons_in_chinese(report, overview),
            is_single_file: embedded.is_some(),
            overview,
            run,
            baseline,
            comparison: report.comparison(),
            sweep: report.sweep.map(Sweep::without_trials),
            sweep_comparison: report.sweep_comparison.map(|comparison| {
                ShownComparison::of(comparison, (embedded != Some(Audio::None)).then_some(report.folder))
            }),
            review,
        }
    }

    /// The ids of the calls that can be heard.
    pub(crate) fn audible(&self) -> BTreeSet<&str> {
        let recordings = self.run.iter().chain(&self.baseline).flat_map(|run| &run.recordings);
        recordings.filter(|shown| matches!(shown.audio, Some(Listening::File(_)))).map(|shown| shown.id).collect()
    }
}

fn reasons_in_chinese<'a>(report: &'a Report, overview: Option<&'a Overview>) -> BTreeMap<&'a str, String> {
    let runs = || report.run.iter().chain(report.baseline.iter().map(|(run, _)| run)).map(|run| run.results);
    let findings = overview.into_iter().flat_map(|overview| overview.worse.iter().chain(&overview.failing));
    let rules = report.comparison().into_iter().flat_map(|comparison| &comparison.rules);
    let curves = report.sweep.into_iter().flat_map(|sweep| &sweep.curves);
    let all = (runs().flat_map(reasons::of_run))
        .chain(findings.map(|finding| &finding.reason))
        .chain(rules.map(|rule| &rule.reason))
        .chain(report.comparison().into_iter().flat_map(|it| &it.apologies.flatter).map(|flatter| &flatter.reason))
        .chain(curves.flat_map(|curve| &curve.breaking_points).map(|point| &point.finding))
        .chain(report.sweep_comparison.into_iter().flat_map(|comparison| &comparison.caveats));
    let translator = Translator::of(runs());
    all.unique().filter_map(|reason| Some((&**reason, translator.chinese(reason)?))).collect()
}

impl<'a> ShownRun<'a> {
    fn of(run: &'a Run) -> Self {
        let recording = |(id, call): (&'a str, &CallResult)| {
            let evidence = files::read_json::<CallEvidence>(&run.folder.join(&call.recording).join(EVIDENCE_FILE));
            let had_audio = evidence.as_ref().map_or(call.caller_origin.is_some(), |evidence| evidence.line.is_some());
            let audio = (had_audio && call.not_connected.is_none()).then(|| Listening::File(sound::address(id)));
            ShownRecording { id, evidence: evidence.ok().map(Drawn::from), audio }
        };
        Self { results: run.results, recordings: run.calls().map(recording).collect() }
    }
}
