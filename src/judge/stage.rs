//! Which stage a failed check points at. Only the bot's telemetry can tell.

use super::check::Check;
use crate::evidence::call::TurnEvidence;
use crate::protocol::telemetry::Stage;
use crate::text::{self, Language};

pub fn blame(check: &Check, seen: &TurnEvidence, language: Language) -> Option<Stage> {
    let telemetry = &seen.telemetry;
    let meant = |phrases: &str| {
        let text = telemetry.meant_to_say.as_ref()?;
        Some(phrases.split(" | ").any(|phrase| text::contains_phrase(text, phrase, language)))
    };
    let subject = check.subject.as_deref().unwrap_or("");
    match check.name {
        "heard" => Some(if telemetry.heard.is_some() { Stage::Asr } else { Stage::Mic }),
        _ if telemetry.is_empty() => None,
        "latency_ms" => telemetry.stages.iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0)).map(|(stage, _)| *stage),
        "reply" if seen.said.is_empty() => telemetry.meant_to_say.as_ref().map(|_| Stage::Tts),
        "read_back"
            if telemetry.heard.as_ref().is_some_and(|heard| !text::contains_phrase(heard, subject, language)) =>
        {
            Some(Stage::Asr)
        }
        "says" | "says_any" | "read_back" => meant(subject).map(|meant| if meant { Stage::Tts } else { Stage::Policy }),
        "never_says" => meant(subject).map(|meant| if meant { Stage::Policy } else { Stage::Tts }),
        "apology" | "apology_like" => match seen.delivery.as_ref().and_then(|delivery| delivery.apology.as_ref()) {
            Some(apology) if apology.flat == Some(true) || check.name == "apology_like" => Some(Stage::Tts),
            _ => telemetry.meant_to_say.as_ref().map(|_| Stage::Policy),
        },
        _ => None,
    }
}
