//! Which stage a failed turn is put down to, and on what evidence. It takes the bot's telemetry or a text run to tell.

mod dialogue;
mod slow;
#[cfg(test)]
mod tests;
mod wrong;

use format::case::Case;
use format::evidence::CallEvidence;
use format::telemetry::Stage;

use super::{Blame, CallResult, Check, Outcome, TurnResult};
use crate::checks::definition::Trace;

const SPEECH_STAGES: [Stage; 3] = [Stage::Mic, Stage::Asr, Stage::Tts];
const TEXT_STAGES: [Stage; 2] = [Stage::Nlu, Stage::Policy];

impl Blame {
    fn on(stage: Stage, reason: impl Into<String>) -> Self {
        Self::among(&[stage], reason)
    }

    fn among(suspects: &[Stage], reason: impl Into<String>) -> Self {
        let stage = suspects.first().copied().filter(|_| suspects.len() == 1);
        Self { stage, suspects: suspects.into(), reason: reason.into() }
    }
}

/// What a call is held against.
#[derive(Clone, Copy, Default)]
pub struct Controls<'a> {
    /// The run's calls before this one, which show how long each stage usually takes.
    pub earlier: &'a [CallResult],
    /// The same case in a text run.
    pub as_text: Option<&'a CallResult>,
}

/// Gives each failed check its stage, and each failed turn the first stage that went wrong.
pub fn assign_blame(call: &mut CallResult, case: &Case, evidence: &CallEvidence, controls: Controls) {
    let language = case.language().unwrap_or_default();
    for index in 0..evidence.turns.len().min(call.turns.len()) {
        let as_text = controls.as_text.filter(|_| !evidence.target.is_text).and_then(|call| call.turns.get(index));
        let turn = &call.turns[index];
        let blame = |check: &Check| {
            if evidence.target.synthesis.is_some() {
                return Some(Blame::on(Stage::Tts, "the synthesiser was tested alone"));
            }
            if check.trace() != Trace::Wait {
                let passes_as_text = as_text.and_then(|turn| passes_as_text(check, turn));
                return wrong::Inquiry { case, evidence, index, result: turn, language, check, passes_as_text }.blame();
            }
            let others = controls.earlier.iter().chain([&*call]).flat_map(|call| &call.turns);
            slow::blame(turn, case.turns[index].expect.latency?, others, as_text)
        };
        let blames: Vec<Option<Blame>> =
            turn.checks.iter().map(|check| (check.outcome == Outcome::Fail).then(|| blame(check)).flatten()).collect();
        let turn = &mut call.turns[index];
        for (check, blame) in turn.checks.iter_mut().zip(&blames) {
            check.stage = blame.as_ref().and_then(|blame| blame.stage);
        }
        let place = |blame: &Blame| (blame.stage.is_none(), blame.suspects.is_empty(), blame.suspects.first().copied());
        turn.blame = blames.into_iter().flatten().min_by_key(place);
    }
}

/// `None` if the text run does not show it.
fn passes_as_text(check: &Check, as_text: &TurnResult) -> Option<bool> {
    let is_same = |other: &&Check| other.name == check.name && other.subject == check.subject;
    as_text.checks.iter().filter(is_same).find_map(Check::decided)
}
