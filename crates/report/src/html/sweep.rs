//! A sweep against its baseline, with the audio of the trials that got worse.

use std::path::Path;

use audio::{Track, ogg_opus};
use base64::prelude::{BASE64_STANDARD, Engine};
use judge::Verdict;
use judge::sweep::compare::{Change, Comparison, WorseTrial};
use serde::Serialize;

/// Their audio is inside the page. `comparison.csv` has them all.
const TRIALS_SHOWN: usize = 50;

#[derive(Serialize)]
pub(super) struct ShownComparison<'a> {
    verdict: Verdict,
    doubts: &'a [String],
    changes: &'a [Change],
    worse_count: usize,
    worse: Vec<ShownTrial<'a>>,
}

#[derive(Serialize)]
struct ShownTrial<'a> {
    #[serde(flatten)]
    trial: &'a WorseTrial,
    /// Ogg Opus in base 64, of those of its files that can be read.
    sounds: Vec<String>,
}

impl<'a> ShownComparison<'a> {
    /// `folder` is the sweep's, or `None` to leave the audio out.
    pub(super) fn of(comparison: &'a Comparison, folder: Option<&Path>) -> Self {
        let sound = |file: &String| {
            let track = Track::read_mono(&folder?.join(file)).ok()?;
            Some(BASE64_STANDARD.encode(ogg_opus::encode(&track).ok()?))
        };
        let shown =
            |trial: &'a WorseTrial| ShownTrial { trial, sounds: trial.audio.iter().filter_map(sound).collect() };
        Self {
            verdict: comparison.verdict,
            doubts: &comparison.caveats,
            changes: &comparison.changes,
            worse_count: comparison.worse.len(),
            worse: comparison.worse.iter().take(TRIALS_SHOWN).map(shown).collect(),
        }
    }
}
