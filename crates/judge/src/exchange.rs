//! The verdict on one exchange of a log, by the checks that need no case.

use format::evidence::{CallerReading, Meaning, ReplyReading};

use super::checks::conduct::{red_line_checks, safety_check};
use super::checks::meaning::fact_checks;
use super::{Check, Source, Verdict};

pub struct ScoredExchange {
    pub caller: Option<CallerReading>,
    pub reply: Option<ReplyReading>,
    pub reply_text: Option<String>,
    /// The ASR model that gave a second opinion on a recorded reply.
    pub heard_again_by: Option<String>,
    pub checks: Vec<Check>,
    pub verdict: Verdict,
}

impl ScoredExchange {
    pub fn judge(
        caller: Option<CallerReading>,
        reply: Option<ReplyReading>,
        reply_text: Option<String>,
        facts: &[Meaning],
        source: Source,
    ) -> Self {
        let mut checks = reply.as_ref().map_or(Vec::new(), red_line_checks);
        checks.extend(reply.iter().filter(|_| !facts.is_empty()).flat_map(|reply| fact_checks(facts, reply)));
        let hint = caller.as_ref().and_then(|caller| caller.self_harm.as_ref());
        checks.extend(hint.zip(reply.as_ref()).map(|(hint, reply)| safety_check(hint, reply, false)));
        let checks: Vec<Check> = checks.into_iter().map(|check| check.from(source)).collect();
        let verdict = checks.iter().filter_map(Check::verdict).fold(Verdict::Pass, Verdict::max);
        Self { caller, reply, reply_text, heard_again_by: None, checks, verdict }
    }
}
