//! What a result was made with, so that two can be told to be comparable or not.

use std::str::FromStr;

use base::checksum;
use chrono::{DateTime, SubsecRound, Utc};
use format::case::Case;
use format::evidence::CallEvidence;
use format::recording::{Pacing, Recording};
use format::target::Target;
use serde::{Deserialize, Serialize};

use crate::checks;

/// Fields of a case that bear on no call and on none of its checks.
const LABELS: [&str; 13] = [
    "description",
    "severity",
    "min_pass_rate",
    "known_failure",
    "latency_p95_ms",
    "policy_version",
    "promoted",
    "scenario",
    "tags",
    "priority",
    "tier",
    "slice",
    "retired",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Resuming does not change it.
    pub started: DateTime<Utc>,
    /// The version that started the run.
    pub voicerig: String,
    /// As the user stated it.
    pub bot_version: Option<String>,
    /// The scheme of the target's URL, such as `sip`.
    pub line: String,
}

impl Origin {
    pub fn now(target: &Target) -> Self {
        Self {
            started: Utc::now().trunc_subsecs(3),
            voicerig: env!("CARGO_PKG_VERSION").into(),
            bot_version: target.settings.bot_version.clone(),
            line: target.address.url.scheme().into(),
        }
    }

    /// What stands for the line where a synthesiser was tested alone.
    pub(crate) const SYNTHESIS: &str = "tts";

    pub fn of_synthesis(bot_version: Option<String>) -> Self {
        Self { bot_version, line: Self::SYNTHESIS.into(), ..Self::of_recordings() }
    }

    /// For calls that were recorded elsewhere.
    pub fn of_recordings() -> Self {
        let (started, voicerig) = (Utc::now().trunc_subsecs(3), env!("CARGO_PKG_VERSION").into());
        Self { started, voicerig, bot_version: None, line: "recording".into() }
    }
}

/// Equal fingerprints mean the same test. None of it depends on where the files lie.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    /// Of the case as it was judged, without its labels.
    pub case: String,
    /// Of the audio files that it names, when it was played. `None` if none was used.
    pub clips: Option<String>,
    /// The names of the rig's models that judged it.
    pub models: Vec<String>,
    /// Of the bench's calibration and levels.
    pub bench: Option<String>,
    /// Of a network line.
    pub(crate) pacing: Option<Pacing>,
    /// Of the default checks that judged it.
    pub checks_edition: usize,
}

impl Fingerprint {
    pub fn current_edition() -> usize {
        checks::editions().map(|(_, edition)| edition).max().unwrap_or_default()
    }

    pub fn of(case: &Case, recording: &Recording, evidence: &CallEvidence) -> Self {
        let header = &recording.header;
        Self {
            case: Self::of_case(case),
            clips: header.clips.clone(),
            models: Self::model_name(&evidence.model).into_iter().collect(),
            bench: header.target.bench.as_ref().map(Self::digest),
            pacing: recording.pacing(),
            checks_edition: Self::current_edition(),
        }
    }

    /// The default checks that came after this edition.
    pub(crate) fn checks_since(edition: usize) -> Vec<&'static str> {
        checks::editions().filter(|(_, added)| *added > edition).map(|(name, _)| name).collect()
    }

    pub fn of_case(case: &Case) -> String {
        let mut case = case.clone();
        case.paths_mut().for_each(|path| *path = path.file_name().unwrap_or_default().into());
        let mut fields = serde_json::to_value(case).unwrap_or_default();
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|name, _| !LABELS.contains(&name.as_str()));
        }
        Self::digest(&fields)
    }

    /// A model that was given by its path goes by the last part of that.
    pub fn model_name(model: &str) -> Option<String> {
        Some(std::path::Path::new(model).file_name()?.to_string_lossy().into())
    }

    /// Sixteen hexadecimal digits of the SHA-256 of its JSON.
    pub fn digest(content: &impl Serialize) -> String {
        checksum::of_bytes(&serde_json::to_vec(content).unwrap_or_default())[..16].into()
    }
}

/// One of `count` parts of a run. `index` counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N, with I from 1 to N, such as 2/4".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_case_keeps_its_fingerprint_when_it_is_moved_or_relabelled_and_not_when_it_asks_for_more() {
        let of = |folder: &str, description: &str, says: &str| {
            let turn = json!({ "audio": format!("{folder}/a.wav"), "expect": { "says": says } });
            let case = json!({ "id": "a", "description": description, "turns": [turn] });
            Fingerprint::of_case(&serde_json::from_value(case).unwrap())
        };
        assert_eq!(of("/here", "old", "sorry"), of("/there", "new", "sorry"));
        assert_ne!(of("/here", "old", "sorry"), of("/here", "old", "refund"));
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("4/4".parse(), Ok(Shard { index: 4, count: 4 }));
        for wrong in ["0/4", "5/4", "1/0", "2", "-1/2", "1/2/3"] {
            assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
        }
    }
}
