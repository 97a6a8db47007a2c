//! A frozen run or sweep: a copy of its results and audio, with a record of what they were made with.

use std::collections::BTreeSet;
use std::path::Path;

use base::{Error, Result, checksum, files};
use chrono::NaiveDate;
use format::evidence::EVIDENCE_FILE;
use judge::sweep::{self, Sweep};
use judge::{CallResult, Fingerprint, Results};
use serde::{Deserialize, Serialize};

use super::{RESULTS_FILE, RunFolder, is_sweep, read_sweep, read_whole_results};

const BASELINE_FILE: &str = "baseline.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Baseline {
    pub(crate) frozen: NaiveDate,
    pub(crate) note: Option<String>,
    pub(crate) target: String,
    pub(crate) versions: Versions,
    /// Shows whether the results are still the frozen ones.
    pub(crate) results_sha256: String,
}

/// Digests stand for what has no name. Each call in the results has its own.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Versions {
    pub(crate) bot: Option<String>,
    pub(crate) voicerig: Option<String>,
    pub(crate) cases: String,
    pub(crate) corpus: Option<String>,
    pub(crate) models: BTreeSet<String>,
    pub(crate) bench: Option<String>,
    pub(crate) policy: Option<String>,
}

impl Versions {
    pub(crate) fn of(results: &Results) -> Self {
        let digest = |of: fn(&CallResult) -> Option<&String>| {
            let parts: BTreeSet<&String> = results.calls.iter().filter_map(of).collect();
            (!parts.is_empty()).then(|| Fingerprint::digest(&parts))
        };
        Self {
            bot: results.origin.as_ref().and_then(|origin| origin.bot_version.clone()),
            voicerig: results.origin.as_ref().map(|origin| origin.voicerig.clone()),
            cases: digest(|call| Some(&call.fingerprint.case)).unwrap_or_default(),
            corpus: digest(|call| call.fingerprint.clips.as_ref()),
            models: results.calls.iter().flat_map(|call| call.fingerprint.models.clone()).collect(),
            bench: results.calls.iter().find_map(|call| call.fingerprint.bench.clone()),
            policy: results.calls.iter().find_map(|call| call.policy.current.clone()),
        }
    }
}

impl Baseline {
    pub(crate) fn freeze(run: &Path, folder: &Path, note: Option<String>, with_audio: bool) -> Result<(Self, Results)> {
        check_new(folder)?;
        let run = RunFolder::open(run)?;
        let results = read_whole_results(&run.path)?;
        if results.calls.is_empty() {
            return Err(Error::bad_file(&run.path, "it finished no call, so there is nothing to freeze"));
        }
        let fill = |copy: &Path| {
            for call in &results.calls {
                let planned = run.plan.calls.iter().find(|planned| planned.folder == call.recording);
                let source =
                    planned.map(|planned| run.call_folder(planned)).filter(|path| path.join(EVIDENCE_FILE).is_file());
                let stale =
                    format!("its results are not those of `{}` as it is now; run `voicerig judge`", call.recording);
                let source = source.ok_or_else(|| Error::bad_file(&run.path, stale))?;
                copy_call(&source, &copy.join(&call.recording), with_audio)?;
            }
            copy_file(&run.results_path(), &copy.join(RESULTS_FILE))
        };
        let baseline = Self::write(folder, note, &results.target, Versions::of(&results), fill)?;
        Ok((baseline, results))
    }

    /// Keeps the audio that its trials name, and not the calls of a sweep down a line.
    pub(crate) fn freeze_sweep(
        from: &Path,
        folder: &Path,
        note: Option<String>,
        with_audio: bool,
    ) -> Result<(Self, Sweep)> {
        check_new(folder)?;
        let found = read_sweep(from)?;
        if !found.is_whole() {
            return Err(Error::bad_file(
                from,
                "nothing could pass against a sweep that is not whole; finish it with --resume",
            ));
        }
        let from = super::sweep_folder(from);
        let fill = |copy: &Path| {
            let audio = found.trials.iter().flat_map(|trial| &trial.audio).filter(|_| with_audio);
            audio
                .map(String::as_str)
                .chain([sweep::FILE])
                .try_for_each(|file| copy_file(&from.join(file), &copy.join(file)))
        };
        let items: BTreeSet<&String> = found.items.iter().map(|item| &item.digest).collect();
        let versions = Versions { cases: Fingerprint::digest(&items), ..Versions::default() };
        let baseline = Self::write(folder, note, &found.subject, versions, fill)?;
        Ok((baseline, found))
    }

    /// The folder appears whole or not at all.
    fn write(
        folder: &Path,
        note: Option<String>,
        target: &str,
        versions: Versions,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Self> {
        let parent = folder.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let draft =
            std::fs::create_dir_all(parent).and_then(|()| tempfile::TempDir::with_prefix_in(".freezing-", parent));
        let draft = draft.map_err(|cause| Error::bad_file(folder, format!("cannot write here: {cause}")))?;
        // A temporary folder is private to its owner, and one made inside it is not.
        let copy = draft.path().join("baseline");
        fill(&copy)?;
        let baseline =
            Self { frozen: audio::today(), note, target: target.into(), versions, results_sha256: digest(&copy)? };
        files::write_json(&copy.join(BASELINE_FILE), &baseline)?;
        files::commit(&copy, folder)?;
        Ok(baseline)
    }

    /// `None` for a folder that is no baseline, such as a plain run.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(BASELINE_FILE);
        path.is_file().then(|| files::read_json(&path)).transpose()
    }

    pub(crate) fn is_intact(&self, folder: &Path) -> Result<bool> {
        Ok(digest(folder)? == self.results_sha256)
    }
}

fn check_new(folder: &Path) -> Result<()> {
    let cause = "it exists already, and a baseline is never replaced; name a new folder";
    if folder.exists() { Err(Error::bad_file(folder, cause)) } else { Ok(()) }
}

/// Of the text, so that a checkout with other line ends is the same baseline.
fn digest(folder: &Path) -> Result<String> {
    let file = if is_sweep(folder) { sweep::FILE } else { RESULTS_FILE };
    Ok(checksum::of_bytes(files::read_text(&folder.join(file))?.as_bytes()))
}

fn copy_call(from: &Path, to: &Path, with_audio: bool) -> Result<()> {
    for entry in from.read_dir().map_err(|cause| Error::bad_file(from, cause))? {
        let entry = entry.map_err(|cause| Error::bad_file(from, cause))?;
        let path = entry.path();
        if path.is_file() && (with_audio || path.extension().is_none_or(|end| end != "wav")) {
            copy_file(&path, &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let mut source = std::fs::File::open(from).map_err(|cause| Error::bad_file(from, cause))?;
    let mut copy = || {
        to.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut file = std::fs::File::create(to)?;
        std::io::copy(&mut source, &mut file)?;
        file.sync_all()
    };
    copy().map_err(|cause| Error::cannot_write(to, cause))
}
