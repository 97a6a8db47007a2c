//! Sets stored waits from lines that sent each frame at its first sample beside those of lines that send it at its end.
//!
//! All that such a line sent reached the bot one frame sooner, so whatever the bot did in answer came one frame sooner.

use audio::Millis;
use format::recording::Pacing;
use format::telemetry::Stage;

use super::editions::revised;
use crate::checks::timing::{ANSWER_MS, LATENCY_MS, STOPS_WITHIN_MS};
use crate::{CallResult, Check, Outcome, Results, TurnResult};

/// A run's line, where it sent each frame once it had been spoken.
#[derive(Debug, Clone)]
pub struct PacedLine {
    scheme: String,
    pacing: Pacing,
}

impl PacedLine {
    pub fn of(results: &Results) -> Option<Self> {
        let pacing = results.calls.iter().find_map(|call| call.fingerprint.pacing)?;
        Some(Self { scheme: results.origin.as_ref()?.line.clone(), pacing })
    }
}

/// The results as they would have been with each frame sent at its end, and by how much their waits grew. `None` if
/// none did. They do not say how long their frames were, so on the same kind of line they go by `like`.
pub fn retimed(results: &Results, like: &PacedLine) -> Option<(Results, Millis)> {
    let scheme = without_tls(&results.origin.as_ref()?.line);
    let frame = match like.pacing {
        _ if scheme != without_tls(&like.scheme) => default_frame(scheme)?,
        // The message that ends the turn has always left at the end of the last frame.
        Pacing { push_to_talk: true, .. } => return None,
        Pacing { frame, .. } => frame,
    };
    let is_early = |call: &CallResult| !call.is_text && call.fingerprint.pacing.is_none();
    // A call that never connected has no pacing either.
    results.calls.iter().find(|call| is_early(call) && call.turns.iter().any(|turn| turn.reached))?;
    // RTVI gives the endpointing's length. Elsewhere that stage runs from the end of the caller's speech.
    let stage = (scheme != "pipecat+ws").then_some(Stage::Mic);
    let retime = |call: &mut CallResult| {
        if is_early(call) {
            call.turns.iter_mut().for_each(|turn| lengthen(turn, frame, stage));
        }
    };
    Some((revised(results, retime), frame))
}

fn without_tls(scheme: &str) -> &str {
    if scheme == "sips" || scheme.ends_with("wss") { &scheme[..scheme.len() - 1] } else { scheme }
}

/// Of the lines that sent early.
fn default_frame(scheme: &str) -> Option<Millis> {
    match scheme {
        "ws" | "demo" => Some(Millis(10.0)),
        "twilio+ws" | "pipecat+ws" | "realtime+ws" | "audiosocket" | "sip" => Some(Millis(20.0)),
        "xiaozhi+ws" => Some(Millis(60.0)),
        _ => None,
    }
}

fn lengthen(turn: &mut TurnResult, by: Millis, stage: Option<Stage>) {
    for check in &mut turn.checks {
        let wait = match () {
            () if check.is(&LATENCY_MS) => turn.latency_ms,
            () if check.is(&ANSWER_MS) => turn.answer_latency_ms.or(turn.latency_ms),
            () if check.is(&STOPS_WITHIN_MS) => turn.stop_ms,
            _ => None,
        };
        if let Some((outcome, reason)) =
            wait.and_then(|wait| against_limit(check, wait + by, turn.latency_uncertainty_ms))
        {
            (check.outcome, check.reason) = (outcome, reason);
        }
    }
    let share = stage.and_then(|stage| turn.stages_ms.get_mut(&stage)).or(turn.unexplained_ms.as_mut());
    let waits = [
        turn.latency_ms.as_mut(),
        turn.raw_latency_ms.as_mut(),
        turn.first_sound_latency_ms.as_mut(),
        turn.answer_latency_ms.as_mut(),
        turn.stop_ms.as_mut(),
        share,
    ];
    waits.into_iter().flatten().for_each(|wait| *wait += by);
}

/// The check for another wait. Stored results hold a limit only in the reason, which reads "the caller waited 711 ms;
/// the limit is 720 ms", and may go on ", and the time may be off by 12 ms".
fn against_limit(check: &Check, wait: Millis, uncertainty: Option<Millis>) -> Option<(Outcome, String)> {
    let time_after = |words: &str| Some(Millis(check.reason.split_once(words)?.1.split_once(" ms")?.0.parse().ok()?));
    let limit = time_after("; the limit is ")?;
    let error = time_after(" may be off by ").or(uncertainty).unwrap_or_default();
    let what = check.reason.split_once(" ms; ")?.0.rsplit_once(' ')?.0;
    let stated = format!("{what} {wait}; the limit is {limit}");
    Some(match (wait - limit).abs() < error {
        true => (Outcome::Inconclusive, format!("{stated}, and the time may be off by {error}")),
        false => (Outcome::of(wait <= limit), stated),
    })
}
