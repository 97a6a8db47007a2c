//! One turn's results.

use std::collections::{BTreeMap, BTreeSet};

use audio::{Millis, Span};
use format::case::Turn;
use format::evidence::{Apology, Rating, TurnEvidence};
use format::telemetry::{Stage, ToolCall, Understood};
use language::mishearing::{Mishearings, Slip};
use serde::{Deserialize, Serialize};

use crate::conversation::empathy_points;
use crate::{Check, FieldDiff, MemoryFailure, Verdict};

/// A time is `None` where it was not observed, or a rig fault spoiled it.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnResult {
    pub user: Option<String>,
    pub reached: bool,
    pub verdict: Option<Verdict>,
    pub latency_ms: Option<Millis>,
    pub(crate) raw_latency_ms: Option<Millis>,
    pub path_delay_ms: Option<Millis>,
    pub(crate) latency_uncertainty_ms: Option<Millis>,
    pub(crate) first_sound_latency_ms: Option<Millis>,
    pub answer_latency_ms: Option<Millis>,
    pub stop_ms: Option<Millis>,
    /// In a room: the least and the most that `stop_ms` can be.
    pub stop_range_ms: Option<[Millis; 2]>,
    /// Halfway through the wait for the reply, which is at `counted_at_ms`.
    pub(crate) calls_in_progress: Option<usize>,
    pub(crate) counted_at_ms: Option<Millis>,
    /// The rig's longest hold-up before the reply.
    pub(crate) rig_late_ms: Option<Millis>,
    pub dead_air: Vec<Span>,
    pub(crate) talk_over_ms: Option<Millis>,
    pub cut_off: bool,
    pub reply_text: Option<String>,
    /// The ASR model that gave a second opinion on the turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heard_again_by: Option<String>,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Blame {
    /// `None` unless the evidence leaves one suspect.
    pub stage: Option<Stage>,
    /// The stages that it may be. Empty if there is no telling, or if it is the unexplained rest.
    pub suspects: Vec<Stage>,
    pub reason: String,
}

impl TurnResult {
    /// With `None`, the time that no stage explains.
    pub(crate) fn time_in(&self, stage: Option<Stage>) -> Option<Millis> {
        stage.map_or(self.unexplained_ms, |stage| self.stages_ms.get(&stage).copied())
    }
}

pub(crate) fn turn_result(turn: &Turn, seen: &TurnEvidence, checks: Vec<Check>, is_spoiled: bool) -> TurnResult {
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
        heard_again_by: seen.heard_again_by.clone(),
        mishearings: seen.mishearings.clone(),
        apology: seen.delivery.as_ref().and_then(|delivery| delivery.apology.clone()),
        misspoken: seen.misspoken.clone(),
        empathy: seen.reply_reading.as_ref().map(empathy_points),
        stages_ms: waterfall.map(|waterfall| waterfall.stages.clone()).unwrap_or_default(),
        inferred_stages: waterfall.map(|waterfall| waterfall.inferred.clone()).unwrap_or_default(),
        unexplained_ms: waterfall.map(|waterfall| waterfall.unexplained),
        ..words
    }
}
