//! Makes a run of calls that were recorded elsewhere, so that they are judged and reported as the rig's own are.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use analysis::evidence::{RecordedCall, RecordedTurn, Tracks};
use audio::{Millis, Rate, Span};
use base::{Error, Result};
use format::case::{Case, Expect, Policy, ReplyKind, Turn};
use format::evidence::TimingCaveat;
use format::recording::{Cue, Entry, Event, Header, LineInfo, LineKind, Recorder, TargetInfo, TrackName};
use itertools::Itertools;
use judge::{CallResult, Origin, Outcome, Results};
use report::printable;

use crate::run::Assessment;
use crate::store::{Plan, RunFolder};

/// Callers take a longer silence for a dead line.
pub(crate) const LONGEST_WAIT: Millis = Millis(3000.0);
/// After a holding phrase they are more patient.
pub(crate) const LONGEST_HOLD: Millis = Millis(8000.0);

/// What each turn is held to, besides the checks that need no expectation.
pub(crate) struct Standards {
    pub(crate) latency: Millis,
    pub(crate) answer: Millis,
    pub(crate) policy: Policy,
}

pub(crate) struct Import {
    folder: PathBuf,
    standards: Standards,
    /// Of every file, though some may turn out to be unreadable.
    plan: Plan,
    places: HashMap<PathBuf, usize>,
    /// Made with the first call, so that a mistake leaves no folder in the way.
    run: Option<RunFolder>,
}

impl Import {
    pub(crate) fn new(folder: &Path, files: &[PathBuf], standards: Standards) -> Result<Self> {
        RunFolder::check_free(folder)?;
        let files: Vec<&PathBuf> = files.iter().unique().collect();
        let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
        let home = files.first().and_then(|first| first.ancestors().skip(1).find(holds_all)).unwrap_or(Path::new(""));
        let id = |file: &Path| printable(&file.strip_prefix(home).unwrap_or(file).to_string_lossy());
        let cases: Vec<Case> = files.iter().map(|file| Case { id: id(file), ..Case::default() }).collect();
        let target = home.file_name().map_or("recordings".into(), |name| name.to_string_lossy().into());
        let plan = Plan::of_cases(target, Origin::of_recordings(), cases.iter());
        let places = files.into_iter().cloned().zip(0..).collect();
        Ok(Self { folder: folder.into(), standards, plan, places, run: None })
    }

    /// A file that is named twice is taken once.
    pub(crate) fn add(&mut self, file: &Path, tracks: &Tracks, call: &RecordedCall) -> Result<()> {
        let Some(place) = self.places.remove(file) else { return Ok(()) };
        if self.run.is_none() {
            self.run = Some(RunFolder::create(&self.folder, self.plan.clone())?);
        }
        let planned = &self.plan.calls[place];
        let turns = call.bots_turns().iter().map(|turn| self.turn(&planned.case, turn)).collect();
        let (name, policy, rate) = (self.plan.target.clone(), self.standards.policy.clone(), Rate::ANALYSIS);
        let header = Header {
            case: Case { id: planned.case.clone(), language: call.language, turns, ..Case::default() },
            case_file: PathBuf::new(),
            target: TargetInfo { name, policy, ..TargetInfo::default() },
            line: Some(LineInfo { kind: LineKind::Imported, caller_rate: rate, bot_rate: rate, loopback: false }),
            started: None,
            clips: None,
            clip_origins: Default::default(),
        };
        let mut recorder = Recorder::create(&self.folder.join(&planned.folder), &header)?;
        for (name, track) in [(TrackName::Caller, &tracks.caller), (TrackName::Bot, &tracks.bot)] {
            track.read_span(Span::new(Millis::ZERO, call.duration_ms), |samples| recorder.audio(name, samples))?;
        }
        entries(tracks, call).iter().try_for_each(|entry| recorder.note(entry))?;
        recorder.finish()
    }

    fn turn(&self, source: &str, found: &RecordedTurn) -> Turn {
        let timing = &found.timing;
        let has_wait = timing.latency.is_some() && timing.caveat != Some(TimingCaveat::TalkedThrough);
        let has_hold = has_wait && found.filler.is_some() && found.answer_start_ms.is_some();
        let [start, end] = [timing.caller_start, timing.caller_end].map(Millis::seconds);
        Turn {
            user: found.caller_text.clone().filter(|text| !text.is_empty()),
            // A media fragment, and no file: the turn's sound is in the recording.
            audio: Some(format!("{source}#t={start:.2},{end:.2}").into()),
            expect: Expect {
                reply: Some(ReplyKind::Speech),
                latency: has_wait.then_some(self.standards.latency),
                answer: has_hold.then_some(self.standards.answer),
                ..Expect::default()
            },
            ..Turn::default()
        }
    }

    /// Judges the calls that were added, and puts the worst first, in the plan too so that judging again keeps the order.
    pub(crate) fn judge(self, assessment: Assessment) -> Result<Results> {
        let mut run = self.run.ok_or_else(|| Error::input("no recording could be read, so there is no report"))?;
        let added = run.plan.calls.iter().filter(|call| run.call_folder(call).is_dir()).cloned().collect();
        run.replan(added)?;
        let mut results = assessment.of(&run, None)?;
        results.calls.sort_by_cached_key(|call| Reverse(badness(call)));
        let ranks: HashMap<String, usize> = results.calls.iter().map(|call| call.case.clone()).zip(0..).collect();
        results.cases.sort_by_key(|case| ranks.get(&case.case).copied());
        run.replan(run.plan.calls.iter().cloned().sorted_by_key(|call| ranks.get(&call.case).copied()).collect())?;
        run.save_results(&results)?;
        Ok(results)
    }
}

fn entries(tracks: &Tracks, call: &RecordedCall) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut note = |at, event| entries.push(Entry { at, event });
    if let Some(channels) = tracks.channels.as_ref().filter(|channels| channels.are_assumed()) {
        note(Millis::ZERO, Event::RigFault { reason: channels.to_string() });
    }
    for (turn, RecordedTurn { timing, .. }) in call.bots_turns().iter().enumerate() {
        note(timing.caller_end, Event::Played { cue: Cue::Turn { turn }, span: timing.caller_span() });
        timing
            .no_reply_due
            .into_iter()
            .for_each(|because| note(timing.caller_end, Event::NoReplyDue { turn, because }));
    }
    for remark in &call.back_channels {
        let agrees_to_wait = remark.agrees_to_wait(call.language.unwrap_or_default());
        note(remark.span.end, Event::BackChannel { span: remark.span, agrees_to_wait });
    }
    if let Some(handoff) = &call.handoff {
        let (bot_until, said) = (handoff.span.end, handoff.text.as_deref().unwrap_or_default());
        note(bot_until, Event::Transferred { bot_until, confirmed: false });
        note(bot_until, Event::Handoff { reason: format!("\"{said}\"") });
    }
    entries.sort_by(|a, b| a.at.0.total_cmp(&b.at.0));
    entries
}

fn badness(call: &CallResult) -> impl Ord + use<> {
    let failures = call.all_checks().filter(|check| check.outcome == Outcome::Fail).count();
    let waits = call.turns.iter().filter_map(|turn| turn.answer_latency_ms.or(turn.latency_ms));
    (call.verdict, call.crosses_red_line(), failures, waits.map(Millis::to_duration).max())
}
