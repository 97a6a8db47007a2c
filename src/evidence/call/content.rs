//! Faults in a reply's words that need no expectation in the case.

use serde::Serialize;

use super::CallEvidence;
use super::gather::Call;
use super::telemetry::spoken;
use crate::error::Result;
use crate::evidence::phrase::Finding;
use crate::time::Millis;

#[derive(Debug, Clone, Default, Serialize)]
pub struct ContentFaults {}

pub(super) fn add(call: &mut Call, evidence: &mut CallEvidence) -> Result<()> {
    for found in &mut evidence.turns {
        let Some((meant, came)) = found.telemetry.meant_to_say.as_ref().zip(found.reply_text()) else { continue };
        let was_interrupted = found.last_reply.is_some_and(|reply| reply.end > found.window.end - Millis(300.0));
        let (language, track) = (found.said[0].language, call.timeline.bot_alone());
        let mut listen_for = |phrase: &str| {
            Ok(call.listen_for(phrase, &found.said, track)?.map_or(Finding::Unsure, |evidence| evidence.finding))
        };
        found.misspoken = spoken::differences(meant, &came, language, was_interrupted, &mut listen_for)?;
    }
    Ok(())
}
