//! The clips and cases of a sweep. A clip is taken as a case of one turn that expects nothing.

use std::path::{Path, PathBuf};

use analysis::speech::Synthesiser;
use audio::Clip;
use audio::degrade::seed_for;
use base::{Error, Result};
use format::case::{self, Case, CaseFile, Filter, Turn, Utterance};
use format::corpus::{Corpus, Entry, Lookup, MANIFEST, Origin, UNCHECKED_TEXT};
use format::target::Settings;
use itertools::Itertools;
use judge::sweep::Item;
use judge::{Fingerprint, checks};

use super::Round;
use crate::caller::{Script, Sound};
use crate::corpus::files;
use crate::corpus::selection::{Selection, Sieve};

pub(crate) struct Played {
    pub(crate) item: Item,
    pub(crate) file: CaseFile,
    /// False for a clip, which has no task to succeed in.
    pub(crate) is_case: bool,
    pub(crate) keywords: Vec<String>,
}

impl Played {
    /// What the caller says in each turn, if it is speech, and then in each standing answer.
    fn clips(case: &Case) -> Result<Vec<Option<Clip>>> {
        let settings = Settings::default();
        let script = Script::prepare(case, &settings, &Synthesiser::new())?;
        let turns = script.turns.into_iter().map(|step| step.turn.utterance().and(Some(step.sound)));
        let sounds = turns.chain(script.answers.into_iter().map(|answer| Some(answer.sound)));
        Ok(sounds.map(|sound| if let Some(Sound::Clip(clip)) = sound { Some(clip) } else { None }).collect())
    }

    /// In the order of [`Self::clips`]. An item's noise and losses depend on nothing but the seed and its name.
    pub(super) fn degraded(&self, round: &Round) -> Result<Vec<Option<Clip>>> {
        let degrade = |(index, clip): (usize, Option<Clip>)| {
            let seed = seed_for(round.seed, &format!("{} {index}", self.item.name));
            clip.map(|clip| round.degradation.apply(&clip, seed)).transpose()
        };
        let clips = Self::clips(&self.file.case)?.into_iter().enumerate().map(degrade).collect::<Result<_>>();
        clips.map_err(|error| error.within(&self.item.name))
    }

    fn new(file: CaseFile, labels: Entry, is_case: bool, keywords: &[String]) -> Result<Self> {
        let case = &file.case;
        let place = |error: Error| error.within(format!("{}, `{}`", file.path.display(), case.id));
        if case.is_reacting() {
            return Err(place(Error::input("its caller reacts, so no two conditions would hear the same words")));
        }
        let clips = Self::clips(case).map_err(place)?;
        let expected = case.turns.iter().flat_map(|turn| turn.expect.heard.iter());
        let keywords: Vec<String> = keywords.iter().chain(&labels.keywords).chain(expected).cloned().collect();
        let text = case.turns.iter().filter_map(Turn::text).join(" / ");
        let sounds: Vec<String> = clips.iter().flatten().map(|clip| Fingerprint::digest(&clip.wav_bytes())).collect();
        let item = Item {
            name: case.id.clone(),
            digest: Fingerprint::digest(&(sounds, &text, &keywords)),
            text,
            language: case.language().unwrap_or_default(),
            speaker: labels.speaker(),
            accent: labels.accent,
            emotion: labels.emotion,
            anger: case.turns.iter().filter_map(|turn| turn.anger).max().or(labels.anger),
            origin: labels.origin,
        };
        Ok(Self { item, file, is_case, keywords })
    }
}

/// Each of `paths` is a corpus, its sheet, a clip that a manifest lists, or cases.
pub(crate) fn read_items(
    paths: &[PathBuf],
    only: &[Selection],
    filter: &Filter,
    keywords: &[String],
) -> Result<Vec<Played>> {
    let (mut clips, mut case_paths, mut manifests) = (Vec::new(), Vec::new(), Lookup::default());
    for path in paths {
        if path.join(MANIFEST).is_file() || (path.is_file() && files::is_sheet(path)) {
            let corpus = Corpus::open(path)?;
            clips.extend(corpus.entries.iter().map(|entry| (corpus.path_of(entry), entry.clone())));
        } else if path.is_file() && files::is_audio(path) {
            let unlisted =
                || Error::bad_file(path, "no manifest.csv gives its words; `voicerig corpus import` makes one");
            clips.push((case::resolve(Path::new(""), path), manifests.entry(path).ok_or_else(unlisted)?));
        } else {
            case_paths.push(path.clone());
        }
    }
    let mut sieve = Sieve::new(only);
    clips.retain(|(_, entry)| sieve.keeps(entry));
    sieve.check()?;
    let mut items = Vec::new();
    for (path, entry) in clips {
        if entry.words().is_empty() || entry.label(UNCHECKED_TEXT).is_some() {
            let advice = "its manifest has no checked `text` for it, and errors are counted against that";
            return Err(Error::bad_file(&path, advice));
        }
        let turn = Turn { user: Some(entry.words()), audio: Some(path.clone()), ..Turn::default() };
        let case =
            Case { id: entry.file.clone(), language: Some(entry.language()), turns: vec![turn], ..Case::default() };
        items.push(Played::new(CaseFile { path, case }, entry, false, keywords)?);
    }
    if !case_paths.is_empty() {
        for file in filter.apply(case::load_all(&case_paths, true, &checks::FIELDS)?)? {
            let labels = labels_of(&file.case, &mut manifests);
            items.push(Played::new(file, labels, true, keywords)?);
        }
    }
    if let Some(name) = items.iter().map(|played| &played.item.name).duplicates().next() {
        return Err(Error::input(format!("two clips or cases are both called `{name}`")));
    }
    if items.is_empty() { Err(Error::input("there is no clip or case to play")) } else { Ok(items) }
}

/// Those of its first utterance. It has an origin only if all its utterances share one.
fn labels_of(case: &Case, manifests: &mut Lookup) -> Entry {
    let of = |utterance| match utterance {
        Utterance::Recorded(path) => manifests.entry(path).unwrap_or_default(),
        Utterance::Synthesised(_) => {
            Entry { origin: Some(Origin::Synthesised), voice: case.voice.clone(), ..Entry::default() }
        }
    };
    let entries: Vec<Entry> = case.turns.iter().filter_map(Turn::utterance).map(of).collect();
    let first = entries.first().cloned().unwrap_or_default();
    Entry { origin: first.origin.filter(|_| entries.iter().all(|entry| entry.origin == first.origin)), ..first }
}
