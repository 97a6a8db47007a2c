//! One call's verdict.

use std::collections::{BTreeMap, BTreeSet};

use audio::time::{Millis, Span};
use chrono::{DateTime, Utc};
use format::case::{Case, Intensity, Priority, Severity, Tier, Turn};
use format::evidence::{Apology, CallEvidence, CallerOrigin, Network, Rating, TurnEvidence};
use format::recording::{Cost, NotConnected, Reactions};
use format::telemetry::{Stage, ToolCall, Understood};
use language::Language;
use language::mishearing::{Mishearings, Slip};
use serde::{Deserialize, Serialize};

use super::check::{Check, Outcome, Source};
use super::checks::{self, TurnView};
use super::policy::PolicyVersions;
use super::repeats::Terms;
use super::{Blame, CallScores, FieldDiff, Fingerprint, MemoryFailure, Verdict, scores, state};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CallResult {
    pub case: String,
    pub verdict: Verdict,
    pub language: Option<Language>,
    pub scenario: Option<String>,
    pub severity: Severity,
    #[serde(default)]
    pub slice: Option<String>,
    #[serde(default)]
    pub intensity: Option<Intensity>,
    #[serde(default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub priority: Option<Priority>,
    #[serde(default)]
    pub tier: Tier,
    /// Which of the case's calls this is, counted from 0.
    #[serde(default)]
    pub repeat: usize,
    /// The call's folder, relative to the run's.
    pub recording: String,
    pub rig_fault: Option<String>,
    pub not_connected: Option<NotConnected>,
    #[serde(default)]
    pub started: Option<DateTime<Utc>>,
    /// When it was dialled, itself included.
    #[serde(default)]
    pub calls_in_progress: Option<usize>,
    #[serde(default)]
    pub fingerprint: Fingerprint,
    #[serde(default)]
    pub terms: Terms,
    #[serde(default)]
    pub policy: PolicyVersions,
    #[serde(default)]
    pub is_text: bool,
    /// `None` if the caller had no voice.
    #[serde(default)]
    pub caller_origin: Option<CallerOrigin>,
    /// Whether the caller's words depended on the bot's.
    #[serde(default)]
    pub is_reacting: bool,
    /// On a line with RTP, whose latencies include the network.
    pub network: Option<Network>,
    /// How the bench differed from its profile, short of a rig fault.
    pub bench_notes: Vec<String>,
    pub greeting: Option<String>,
    /// What showed that the call was being passed to a person.
    pub handoff: Option<String>,
    /// Telemetry came from several calls that fit this one equally well, and was left out.
    pub telemetry_is_ambiguous: bool,
    #[serde(default)]
    pub role: Option<String>,
    /// What must turn up in no other call.
    #[serde(default)]
    pub private: Vec<String>,
    #[serde(default)]
    pub scores: CallScores,
    /// `None` for a scripted caller, and after a rig fault.
    #[serde(default)]
    pub reactions: Option<Reactions>,
    #[serde(default)]
    pub cost: Cost,
    /// Those of the call as a whole.
    pub checks: Vec<Check>,
    pub turns: Vec<TurnResult>,
}

/// A time is `None` where it was not observed, or a rig fault spoiled it.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnResult {
    pub user: Option<String>,
    pub reached: bool,
    pub verdict: Option<Verdict>,
    pub latency_ms: Option<Millis>,
    pub raw_latency_ms: Option<Millis>,
    pub path_delay_ms: Option<Millis>,
    pub latency_uncertainty_ms: Option<Millis>,
    pub first_sound_latency_ms: Option<Millis>,
    pub answer_latency_ms: Option<Millis>,
    pub stop_ms: Option<Millis>,
    /// In a room: the least and the most that `stop_ms` can be.
    pub stop_range_ms: Option<[Millis; 2]>,
    /// Halfway through the wait for the reply, which is at `counted_at_ms`.
    pub calls_in_progress: Option<usize>,
    pub counted_at_ms: Option<Millis>,
    /// The rig's longest hold-up before the reply.
    pub rig_late_ms: Option<Millis>,
    pub dead_air: Vec<Span>,
    pub talk_over_ms: Option<Millis>,
    pub cut_off: bool,
    pub reply_text: Option<String>,
    pub standing_answers: Vec<String>,
    /// From the bot's telemetry.
    pub heard: Option<String>,
    pub understood: Option<Understood>,
    pub tool_calls: Vec<ToolCall>,
    pub meant_to_say: Option<String>,
    /// Where the reply differs from that.
    pub misspoken: Vec<Slip>,
    pub mishearings: Option<Mishearings>,
    /// The rig's own transcript of the caller, made where the bot's differs from the case.
    pub control_text: Option<String>,
    pub caller_arousal: Option<f64>,
    pub apology: Option<Apology>,
    /// With `unexplained_ms`, they add up to `latency_ms`.
    pub stages_ms: BTreeMap<Stage, Millis>,
    /// Those of them that the bot did not time itself.
    pub inferred_stages: BTreeSet<Stage>,
    pub unexplained_ms: Option<Millis>,
    /// The caller's, by the case, or else by the rig's reading of the words.
    pub anger: Option<u8>,
    /// The reply's, from 0 to 3.
    pub empathy: Option<u8>,
    /// Each expected field of the bot's state.
    pub state_diff: Vec<FieldDiff>,
    pub memory_failure: Option<MemoryFailure>,
    /// The model judge's.
    pub ratings: Vec<Rating>,
    /// For a failed turn, the first stage that went wrong.
    pub blame: Option<Blame>,
    pub checks: Vec<Check>,
}

impl TurnResult {
    /// With `None`, the time that no stage explains.
    pub fn time_in(&self, stage: Option<Stage>) -> Option<Millis> {
        stage.map_or(self.unexplained_ms, |stage| self.stages_ms.get(&stage).copied())
    }
}

impl CallResult {
    /// Those of the call as a whole are at 0, and the turns count from 1.
    pub fn checks_by_turn(&self) -> impl Iterator<Item = (usize, &[Check])> {
        [&self.checks].into_iter().chain(self.turns.iter().map(|turn| &turn.checks)).map(Vec::as_slice).enumerate()
    }

    pub fn all_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().chain(self.turns.iter().flat_map(|turn| &turn.checks))
    }

    /// The verdict that its checks come to.
    pub fn decide(&self) -> Verdict {
        let is_whole = self.rig_fault.is_none() && self.turns.iter().all(|turn| turn.reached);
        let verdicts = self.all_checks().filter_map(Check::verdict);
        verdicts.fold(if is_whole { Verdict::Pass } else { Verdict::Inconclusive }, Verdict::max)
    }
}

pub fn judge_call(case: &Case, call: &CallEvidence, recording: String) -> CallResult {
    let language = case.language().unwrap_or(Language::English);
    let mut misheard_turn = None;
    // A rig fault spoils every later turn, so the sound ones are the first.
    let (mut turns, mut sound_views) = (Vec::new(), Vec::new());
    for (index, turn) in case.turns.iter().enumerate() {
        let Some(seen) = call.turns.get(index) else {
            turns.push(TurnResult { user: turn.text(), ..TurnResult::default() });
            continue;
        };
        let mut view = TurnView {
            case,
            index,
            turn,
            seen,
            call,
            language,
            is_last_played: index + 1 == call.turns.len(),
            is_interrupted: call.turns.get(index + 1).is_some_and(|next| next.stop.is_some()),
            misheard_turn,
        };
        misheard_turn = misheard_turn.or(checks::misheard(&view).then_some(index));
        view.misheard_turn = misheard_turn;
        let is_spoiled = call.rig_fault.as_ref().is_some_and(|fault| fault.at <= seen.window.end);
        let mut checks = checks::check_turn(&view);
        for check in checks.iter_mut().filter(|check| matches!(check.outcome, Outcome::Pass | Outcome::Fail)) {
            if is_spoiled {
                (check.outcome, check.reason) = (Outcome::NotObserved, "a rig fault spoiled this turn".into());
            }
        }
        let mut result = turn_result(turn, seen, checks, is_spoiled);
        if !is_spoiled {
            (result.state_diff, result.memory_failure) = (state::diff(&view), state::classify(&view, &result.checks));
            sound_views.push(view);
        }
        turns.push(result);
    }
    let mut checks = if call.rig_fault.is_none() { call_checks(call, &turns) } else { Vec::new() };
    let scores = CallScores::of(case, call, &sound_views.into_iter().zip(&turns).collect::<Vec<_>>(), &checks);
    checks.extend(checks::check_conversation(case, call, &scores.conversation));
    let result = CallResult {
        case: case.id.clone(),
        verdict: Verdict::Inconclusive,
        language: case.language(),
        scenario: case.scenario.clone(),
        severity: case.severity,
        slice: case.slice().map(String::from),
        intensity: case.intensity(),
        tags: case.tags.clone(),
        priority: case.priority,
        tier: case.tier,
        repeat: 0,
        terms: Terms::of(case),
        policy: PolicyVersions { assumed: case.policy_version.clone(), current: call.target.policy.version.clone() },
        is_text: call.target.is_text,
        caller_origin: call.caller_origin,
        is_reacting: false,
        recording,
        rig_fault: call.rig_fault.as_ref().map(|fault| fault.reason.clone()),
        not_connected: call.not_connected.clone(),
        started: None,
        calls_in_progress: None,
        fingerprint: Fingerprint::default(),
        network: call.network.clone(),
        bench_notes: call.bench_notes.clone(),
        greeting: call.greeting.clone(),
        handoff: call.handoff.clone(),
        telemetry_is_ambiguous: call.telemetry_is_ambiguous,
        reactions: call.reactions.clone(),
        cost: call.cost,
        role: case.role.clone(),
        private: case.private.to_vec(),
        scores,
        checks,
        turns,
    };
    CallResult { verdict: result.decide(), ..result }
}

/// A conversation that ended early is reported once.
fn call_checks(call: &CallEvidence, turns: &[TurnResult]) -> Vec<Check> {
    let played = call.turns.len();
    let last_reply_failed = played > 0
        && turns[played - 1].checks.iter().any(|check| check.name == "reply" && check.outcome == Outcome::Fail);
    let hung_up_early = call.hung_up && played < turns.len() && !last_reply_failed;
    let check = if let Some(reason) = &call.peer_fault {
        Check::new("line", Outcome::Fail, format!("the bot broke the line's protocol: {reason}")).from(Source::Line)
    } else if let Some(reason) = &call.derailed {
        Check::new("script", Outcome::Fail, format!("the conversation derailed: {reason}"))
    } else if call.handoff.is_some() && played < turns.len() {
        let was = if call.handoff_is_unconfirmed { "may have been" } else { "was" };
        Check::new("script", Outcome::Inconclusive, format!("the call {was} passed on before turn {}", played + 1))
    } else if hung_up_early {
        Check::new("script", Outcome::Fail, format!("the bot hung up before turn {}", played + 1)).from(Source::Line)
    } else if let Some(reactions) = &call.reactions {
        super::reacting::caller(reactions)
    } else if turns.is_empty() {
        Check::new("script", Outcome::Inconclusive, "the call ended before the caller could speak")
    } else {
        return Vec::new();
    };
    vec![check]
}

fn turn_result(turn: &Turn, seen: &TurnEvidence, checks: Vec<Check>, is_spoiled: bool) -> TurnResult {
    let words = TurnResult {
        user: turn.text().or(turn.keys.clone()),
        reached: true,
        verdict: checks.iter().filter_map(Check::verdict).max(),
        reply_text: seen.reply_text(),
        standing_answers: seen.standing_answers.clone(),
        heard: seen.telemetry.heard.clone(),
        understood: seen.telemetry.understood.clone(),
        tool_calls: seen.telemetry.tool_calls.clone(),
        meant_to_say: seen.telemetry.meant_to_say.clone(),
        control_text: seen.control.as_ref().map(|control| control.text.clone()),
        caller_arousal: seen.caller_arousal,
        ratings: seen.ratings.clone(),
        anger: turn.anger.or(turn.expect.anger).or(seen.caller_reading.as_ref().map(|reading| reading.anger)),
        checks,
        ..TurnResult::default()
    };
    if is_spoiled {
        return words;
    }
    let waterfall = seen.telemetry.waterfall.as_ref();
    TurnResult {
        latency_ms: seen.latency.map(|latency| latency.value),
        raw_latency_ms: seen.latency.map(|latency| latency.raw),
        path_delay_ms: seen.latency.and_then(|latency| latency.path_delay),
        latency_uncertainty_ms: seen.latency.and_then(|latency| latency.uncertainty),
        first_sound_latency_ms: seen.first_sound_latency.map(|latency| latency.value),
        answer_latency_ms: seen.answer_latency.map(|latency| latency.value),
        stop_ms: seen.stop.map(|stop| stop.value),
        stop_range_ms: seen.stop_range,
        dead_air: seen.timing.dead_air.clone(),
        talk_over_ms: Some(seen.timing.talk_over),
        cut_off: seen.timing.cut_off,
        mishearings: seen.mishearings.clone(),
        apology: seen.delivery.as_ref().and_then(|delivery| delivery.apology.clone()),
        misspoken: seen.misspoken.clone(),
        empathy: seen.reply_reading.as_ref().map(scores::empathy_points),
        stages_ms: waterfall.map(|waterfall| waterfall.stages.clone()).unwrap_or_default(),
        inferred_stages: waterfall.map(|waterfall| waterfall.inferred.clone()).unwrap_or_default(),
        unexplained_ms: waterfall.map(|waterfall| waterfall.unexplained),
        ..words
    }
}
