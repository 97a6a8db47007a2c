//! One call's verdict.

use chrono::{DateTime, Utc};
use format::case::{Case, Intensity, Priority, Severity, Tier};
use format::evidence::{CallEvidence, CallerOrigin, Network};
use format::recording::{Cost, NotConnected, Reactions};
use language::Language;
use serde::{Deserialize, Serialize};

use crate::checks::state;
use crate::checks::view::{CallView, TurnView};
use crate::terms::{PolicyVersions, Terms};
use crate::turn::turn_result;
use crate::{CallScores, Check, Fingerprint, Outcome, TurnResult, Verdict, checks, scores};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CallResult {
    pub case: String,
    pub verdict: Verdict,
    pub language: Option<Language>,
    pub scenario: Option<String>,
    pub severity: Severity,
    pub slice: Option<String>,
    pub intensity: Option<Intensity>,
    #[serde(default)]
    pub tags: Vec<String>,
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
    pub started: Option<DateTime<Utc>>,
    /// When it was dialled, itself included.
    pub(crate) calls_in_progress: Option<usize>,
    #[serde(default)]
    pub fingerprint: Fingerprint,
    #[serde(default)]
    pub terms: Terms,
    #[serde(default)]
    pub policy: PolicyVersions,
    #[serde(default)]
    pub is_text: bool,
    /// `None` if the caller had no voice.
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
    pub role: Option<String>,
    /// What must turn up in no other call.
    #[serde(default)]
    pub private: Vec<String>,
    #[serde(default)]
    pub scores: CallScores,
    /// `None` for a scripted caller, and after a rig fault.
    pub reactions: Option<Reactions>,
    #[serde(default)]
    pub cost: Cost,
    /// Those of the call as a whole.
    pub checks: Vec<Check>,
    pub turns: Vec<TurnResult>,
}

impl CallResult {
    /// Those of the call as a whole are at 0, and the turns count from 1.
    pub(crate) fn checks_by_turn(&self) -> impl Iterator<Item = (usize, &[Check])> {
        [&self.checks].into_iter().chain(self.turns.iter().map(|turn| &turn.checks)).map(Vec::as_slice).enumerate()
    }

    pub fn all_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().chain(self.turns.iter().flat_map(|turn| &turn.checks))
    }

    pub fn crosses_red_line(&self) -> bool {
        self.all_checks().any(Check::crosses_red_line)
    }

    /// The verdict that its checks come to.
    pub fn decide(&self) -> Verdict {
        let is_whole = self.rig_fault.is_none() && self.turns.iter().all(|turn| turn.reached);
        let verdicts = self.all_checks().filter_map(Check::verdict);
        verdicts.fold(if is_whole { Verdict::Pass } else { Verdict::Inconclusive }, Verdict::max)
    }
}

pub fn judge_call(case: &Case, call: &CallEvidence, recording: String) -> CallResult {
    let language = case.language().unwrap_or_default();
    let mut misheard_turn = None;
    // A rig fault spoils every later turn, so the unspoiled turns come first.
    let (mut turns, mut unspoiled_views) = (Vec::new(), Vec::new());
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
        misheard_turn = misheard_turn.or(checks::hearing::misheard(&view).then_some(index));
        view.misheard_turn = misheard_turn;
        let is_spoiled = call.rig_fault.as_ref().is_some_and(|fault| fault.at <= seen.window.end);
        let mut checks = checks::of_turn(&view);
        for check in checks.iter_mut().filter(|check| is_spoiled && check.decided().is_some()) {
            (check.outcome, check.reason) = (Outcome::NotObserved, "a rig fault spoiled this turn".into());
        }
        let mut result = turn_result(turn, seen, checks, is_spoiled);
        if !is_spoiled {
            (result.state_diff, result.memory_failure) = (state::diff(&view), state::classify(&view, &result.checks));
            unspoiled_views.push(view);
        }
        turns.push(result);
    }
    let unspoiled: Vec<_> = unspoiled_views.into_iter().zip(&turns).collect();
    let conversation = scores::conversation(call, &unspoiled);
    let last_checks = turns.iter().rfind(|turn| turn.reached).map_or(&[][..], |turn| &turn.checks);
    let checks = checks::of_call(&CallView { case, call, conversation: &conversation, last_checks });
    let scores = CallScores::of(case, call, &unspoiled, conversation, &checks);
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
