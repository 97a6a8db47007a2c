//! Which stage got the caller, the state, a tool or the manner of a reply wrong.

use format::telemetry::Stage;

use super::wrong::Inquiry;
use super::{Blame, TEXT_STAGES};
use crate::checks::definition::Trace;
use crate::checks::recognition::{ANGER, CAUSE};
use crate::checks::state::{INTENT, REFERS_TO};
use crate::value::plain;
use crate::{ANGRY, FieldDiff, MemoryFailure, shown};

impl Inquiry<'_> {
    pub(super) fn of_dialogue(&self) -> Option<Blame> {
        let reason = &self.check.reason;
        match self.check.trace() {
            Trace::Understanding => self.misheard_among(&[]).or_else(|| Some(self.of_understanding(reason))),
            Trace::State => {
                let field = self.check.subject.as_ref().map_or(self.check.name.into(), |slot| format!("slots.{slot}"));
                self.of_state(self.result.state_diff.iter().find(|diff| diff.field == field)?)
            }
            Trace::Decision => {
                let arguments = self.case.turns[self.index].expect.tools.iter().flat_map(|tools| tools.iter());
                let values: Vec<String> = arguments.flat_map(|tool| tool.arguments.values()).map(plain).collect();
                let wrong_state = || self.of_state(self.result.state_diff.iter().find(|diff| !diff.matches)?);
                self.misheard_among(&values).or_else(wrong_state).or_else(|| self.of_policy(&[]))
            }
            Trace::Manner => {
                let later_suspects: &[Stage] = if self.seen().misspoken.is_empty() { &[] } else { &[Stage::Tts] };
                self.misheard_among(&[]).or_else(|| self.misread()).or_else(|| self.of_policy(later_suspects))
            }
            _ => None,
        }
    }

    /// Taking a value in is the NLU's work, and keeping it the policy's.
    fn of_state(&self, diff: &FieldDiff) -> Option<Blame> {
        let (value, reason) = (plain(&diff.expected), format!("{} holds {}", diff.field, shown(&diff.actual)));
        let is_just_given = self.case.turns[self.index].text().is_some_and(|text| self.holds(&text, &value));
        let stages: &[Stage] = match diff.field.as_str() {
            field if field == INTENT.name || field == REFERS_TO.name => &[Stage::Nlu],
            _ if self.result.memory_failure == Some(MemoryFailure::ReferenceFailed) => &[Stage::Nlu],
            // The correction was missed, or found and turned down.
            _ if is_just_given && self.result.memory_failure == Some(MemoryFailure::RigidPolicy) => &TEXT_STAGES,
            _ if is_just_given => &[Stage::Nlu],
            _ => &[Stage::Policy],
        };
        self.misheard_among(&[value]).or(Some(Blame::among(stages, reason)))
    }

    /// The bot got the caller's mood or wish wrong, and answered accordingly.
    fn misread(&self) -> Option<Blame> {
        let failed = self.result.checks.iter().find(|check| [&ANGER, &CAUSE, &INTENT].iter().any(|it| check.fails(it)));
        let levels = self.case.turns[self.index].anger.zip(self.told().understood.as_ref()?.anger);
        let is_off = |(truth, level): &(u8, u8)| truth.abs_diff(*level) > 1 && (*truth >= ANGRY) != (*level >= ANGRY);
        let off =
            levels.filter(is_off).map(|(truth, level)| format!("the bot put the anger at {level}, and it is {truth}"));
        Some(self.of_understanding(&failed.map(|check| check.reason.clone()).or(off)?))
    }

    /// Nothing upstream was seen to go wrong. `later_suspects` are later stages that may have.
    fn of_policy(&self, later_suspects: &[Stage]) -> Option<Blame> {
        let state = self.told().understood.as_ref();
        let intent = state.and_then(|state| state.intent.as_ref()).map(|intent| format!("the intent for `{intent}`"));
        let anger = state.and_then(|state| state.anger).map(|level| format!("the anger for {level}"));
        let findings: Vec<String> = intent.into_iter().chain(anger).collect();
        if findings.is_empty() {
            let has_heard = self.evidence.target.is_text || self.seen().mishearings.is_some();
            let suspects = [&TEXT_STAGES[..], later_suspects].concat();
            return has_heard
                .then(|| Blame::among(&suspects, "the bot had the caller's words, and reported no intent"));
        }
        let reason = format!("the bot took {}, and chose its answer from there", findings.join(" and "));
        Some(Blame::among(&[&[Stage::Policy], later_suspects].concat(), reason))
    }
}
