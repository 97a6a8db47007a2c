//! What a corpus holds, and what it lacks.

use std::collections::BTreeMap;

use audio::Millis;
use format::case::{Cause, Intensity};
use format::corpus::{Aim, Entry, Origin};
use language::Language;
use serde::Serialize;
use strum::VariantArray;

const COUNTED: [&str; 10] =
    ["language", "origin", "speaker", "accent", "anger", "cause", "aimed_at", "emotion", "scenario", "licence"];
pub(crate) const INTENSITIES: [Intensity; 4] =
    [Intensity::Calm, Intensity::Mild, Intensity::Accusing, Intensity::Furious];

#[derive(Debug, Serialize)]
pub(crate) struct Coverage {
    pub(crate) clips: usize,
    pub(crate) duration_ms: Millis,
    /// Clips whose audio is missing or unreadable, and so not in the duration.
    pub(crate) without_audio: usize,
    pub(crate) labels: Vec<Label>,
    pub(crate) matrix: Vec<MatrixRow>,
    pub(crate) gaps: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Label {
    pub(crate) name: &'static str,
    pub(crate) clips: BTreeMap<String, usize>,
    pub(crate) unlabelled: usize,
}

#[derive(Debug, Serialize)]
pub(crate) struct MatrixRow {
    pub(crate) language: Language,
    pub(crate) scenario: String,
    pub(crate) clips: BTreeMap<Intensity, usize>,
}

impl Coverage {
    pub(crate) fn of(entries: &[Entry], durations: &[Option<Millis>]) -> Self {
        let label = |name: &'static str| {
            let mut clips = BTreeMap::new();
            let value = |entry: &Entry| match name {
                "language" => Some(entry.language().to_string()),
                "speaker" => entry.speaker(),
                _ => entry.label(name),
            };
            entries.iter().filter_map(value).for_each(|value| *clips.entry(value).or_default() += 1);
            Label { name, unlabelled: entries.len() - clips.values().sum::<usize>(), clips }
        };
        let mut cells: BTreeMap<(Language, String), BTreeMap<Intensity, usize>> = BTreeMap::new();
        for entry in entries {
            if let Some((scenario, anger)) = entry.scenario.clone().zip(entry.anger) {
                let row =
                    cells.entry((entry.language(), scenario)).or_insert_with(|| INTENSITIES.map(|it| (it, 0)).into());
                *row.entry(Intensity::of_anger(anger)).or_default() += 1;
            }
        }
        let matrix: Vec<MatrixRow> =
            cells.into_iter().map(|((language, scenario), clips)| MatrixRow { language, scenario, clips }).collect();
        Self {
            clips: entries.len(),
            duration_ms: durations.iter().flatten().copied().sum(),
            without_audio: durations.iter().filter(|duration| duration.is_none()).count(),
            labels: COUNTED.map(label).into(),
            gaps: Language::BUNDLED.into_iter().flat_map(|language| gaps(language, entries, &matrix)).collect(),
            matrix,
        }
    }
}

fn gaps(language: Language, entries: &[Entry], matrix: &[MatrixRow]) -> Vec<String> {
    let entries: Vec<&Entry> = entries.iter().filter(|entry| entry.language() == language).collect();
    if entries.is_empty() {
        return Vec::new();
    }
    let lacking = |column: &str, wanted: Vec<String>| {
        let used: Vec<String> = entries.iter().filter_map(|entry| entry.label(column)).collect();
        let missing: Vec<String> = wanted.into_iter().filter(|value| !used.contains(value)).collect();
        match (used.is_empty(), missing.is_empty()) {
            (true, _) => Some(format!("no clip has its {column} labelled")),
            (_, false) => Some(format!("no clip has {column} {}", missing.join(", "))),
            _ => None,
        }
    };
    let empty_cells = matrix.iter().filter(|row| row.language == language).filter_map(|row| {
        let empty = row.clips.iter().filter(|(intensity, count)| **count == 0 && **intensity != Intensity::Calm);
        let empty: Vec<String> = empty.map(|(intensity, _)| intensity.to_string()).collect();
        (!empty.is_empty()).then(|| format!("{} has no {} clip", row.scenario, empty.join(" or ")))
    });
    let is_human = |entry: &&Entry| entry.origin == Some(Origin::Human);
    let is_first_speaker = |entry: &&Entry| entry.speaker().is_some() && entry.speaker() == entries[0].speaker();
    let general = [
        (!entries.iter().any(is_human)).then(|| "no clip is known to be of a human speaker".into()),
        entries.iter().all(is_first_speaker).then(|| "all clips are of one speaker".into()),
        lacking("anger", (1..=5).map(|anger| anger.to_string()).collect()),
        lacking("cause", Cause::VARIANTS.iter().map(ToString::to_string).collect()),
        lacking("aimed_at", Aim::VARIANTS.iter().map(ToString::to_string).collect()),
    ];
    general.into_iter().flatten().chain(empty_cells).map(|gap| format!("{language}: {gap}")).collect()
}
