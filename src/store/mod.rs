//! The run folder. `docs/reference.md#results` describes its files.

mod baseline;
mod plan;
mod shards;

use std::fs::File;
use std::path::{Path, PathBuf};

use base::{Error, Result, files};
pub(crate) use baseline::{Baseline, Versions};
use format::evidence::{CallEvidence, EVIDENCE_FILE};
use format::recording::Recording;
use judge::Results;
use judge::sweep::{self, Sweep};
use plan::{PLAN_FILE, stays_inside};
pub(crate) use plan::{Plan, PlannedCall};
pub(crate) use shards::Shards;

const RESULTS_FILE: &str = "results.json";
const LOCK_FILE: &str = ".lock";

/// Held by one process at a time.
pub(crate) struct RunFolder {
    pub(crate) path: PathBuf,
    pub(crate) plan: Plan,
    _lock: File,
}

impl RunFolder {
    /// Refuses a folder that holds anything, so that no run is ever overwritten.
    pub(crate) fn check_free(path: &Path) -> Result<()> {
        if path.join(PLAN_FILE).exists() {
            let cause = "it holds a run already; name another folder, or finish that run with --resume";
            return Err(Error::bad_file(path, cause));
        }
        check_empty(path, PLAN_FILE)
    }

    pub(crate) fn create(path: &Path, plan: Plan) -> Result<Self> {
        Self::check_free(path)?;
        std::fs::create_dir_all(path).map_err(|cause| Error::bad_file(path, cause))?;
        let lock = lock(path)?;
        // Another run may have come and gone in between.
        Self::check_free(path)?;
        files::write_json(&path.join(PLAN_FILE), &plan)?;
        Ok(Self { path: path.into(), plan, _lock: lock })
    }

    pub(crate) fn exists(path: &Path) -> bool {
        path.join(PLAN_FILE).is_file()
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let plan = Plan::read(path)?;
        Ok(Self { path: path.into(), plan, _lock: lock(path)? })
    }

    /// Opens a run to go on with it, which makes sense only with the same cases and target.
    pub(crate) fn resume(path: &Path, plan: &Plan) -> Result<Self> {
        let run = Self::open(path)?;
        let part = |plan: &Plan| plan.shard().map_or("the whole".into(), |shard| format!("shard {shard}"));
        let other_shard = || format!("is {}, not {}", part(&run.plan), part(plan));
        match run.plan.difference(plan).or_else(|| (run.plan.shard() != plan.shard()).then(other_shard)) {
            Some(difference) => Err(Error::bad_file(path, format!("that run {difference}"))),
            None => Ok(run),
        }
    }

    /// For imported calls, of which it is not known beforehand which can be read, or which is worst.
    pub(crate) fn replan(&mut self, calls: Vec<PlannedCall>) -> Result<()> {
        self.plan.calls = calls;
        files::write_json(&self.path.join(PLAN_FILE), &self.plan)
    }

    pub(crate) fn call_folder(&self, call: &PlannedCall) -> PathBuf {
        self.path.join(&call.folder)
    }

    /// `None` if the call was never finished.
    pub(crate) fn recording(&self, call: &PlannedCall) -> Result<Option<Recording>> {
        let folder = self.call_folder(call);
        folder.is_dir().then(|| Recording::open(&folder)).transpose()
    }

    /// The calls that are missing, or that a rig fault spoiled. If there are any, the bot is warmed up for them.
    pub(crate) fn outstanding(&self) -> Result<Vec<&PlannedCall>> {
        let mut calls = Vec::new();
        for call in &self.plan.calls {
            // Some faults, such as a bench that has moved, show only once the call is judged.
            let evidence = files::read_json::<CallEvidence>(&self.call_folder(call).join(EVIDENCE_FILE));
            let was_spoiled = evidence.is_ok_and(|evidence| evidence.rig_fault.is_some());
            if call.warm_up || was_spoiled || self.recording(call)?.is_none_or(|recording| recording.has_rig_fault()) {
                calls.push(call);
            }
        }
        Ok(if calls.iter().all(|call| call.warm_up) { Vec::new() } else { calls })
    }

    /// Makes room to call again, keeping the earlier attempt beside the new one.
    pub(crate) fn set_aside(&self, call: &PlannedCall) -> Result<()> {
        let folder = self.call_folder(call);
        for earlier in [folder.clone(), folder.with_added_extension("partial")].iter().filter(|path| path.exists()) {
            let mut names = (1..).map(|number| folder.with_added_extension(format!("attempt-{number}")));
            files::commit(earlier, &names.find(|name| !name.exists()).unwrap_or_default())?;
        }
        Ok(())
    }

    pub(crate) fn save_evidence(&self, call: &PlannedCall, evidence: &CallEvidence) -> Result<()> {
        files::write_json(&self.call_folder(call).join(EVIDENCE_FILE), evidence)
    }

    pub(crate) fn save_results(&self, results: &Results) -> Result<()> {
        files::write_json(&self.results_path(), results)
    }

    pub(crate) fn results_path(&self) -> PathBuf {
        self.path.join(RESULTS_FILE)
    }
}

/// The results in a run's folder, or in a `results.json` itself. It takes no lock and writes nothing.
pub(crate) fn read_results(path: &Path) -> Result<Results> {
    let file = if path.is_dir() { path.join(RESULTS_FILE) } else { path.into() };
    if path.is_dir() && !file.is_file() {
        let advice = if RunFolder::exists(path) { "`voicerig judge` makes it" } else { "it is not a run folder" };
        return Err(Error::bad_file(path, format!("it has no {RESULTS_FILE}; {advice}")));
    }
    let mut results: Results = files::read_json(&file)?;
    let (withheld, unplayed) = (std::mem::take(&mut results.withheld), std::mem::take(&mut results.unplayed));
    let results = results.with_unplayed(withheld, unplayed);
    // Older results have calls, and no cases.
    Ok(if results.cases.is_empty() { results.without(&Default::default()) } else { results })
}

/// The sweep in a folder, or in a `sweep.json` itself.
pub(crate) fn read_sweep(path: &Path) -> Result<Sweep> {
    let file = if path.is_dir() { path.join(sweep::FILE) } else { path.into() };
    if path.is_dir() && !file.is_file() {
        return Err(Error::bad_file(path, format!("it has no {}, so `voicerig sweep` did not write it", sweep::FILE)));
    }
    let sweep: Sweep = files::read_json(&file)?;
    match sweep.trials.iter().flat_map(|trial| &trial.audio).find(|audio| !stays_inside(audio)) {
        Some(audio) => Err(Error::bad_file(&file, format!("`{audio}` lies outside the sweep's folder"))),
        None => Ok(sweep),
    }
}

/// Whether this is a sweep's folder, a baseline of one, or a `sweep.json` itself.
pub(crate) fn is_sweep(path: &Path) -> bool {
    path.join(sweep::FILE).is_file() || path.ends_with(sweep::FILE)
}

/// A sweep is named by its folder, or by the file of results in it.
pub(crate) fn sweep_folder(path: &Path) -> &Path {
    if path.is_dir() { path } else { path.parent().unwrap_or(path) }
}

/// Whether this is a run's folder, or a baseline of one.
pub(crate) fn holds_calls(folder: &Path) -> bool {
    folder.join(RESULTS_FILE).is_file() || RunFolder::exists(folder)
}

/// As [`read_results`], for what makes sense only of a whole run.
pub(crate) fn read_whole_results(path: &Path) -> Result<Results> {
    let results = read_results(path)?;
    match results.shard.filter(|shard| shard.count > 1) {
        Some(shard) => {
            Err(Error::bad_file(path, format!("it is only shard {shard}; `voicerig merge` gives the whole run")))
        }
        None => Ok(results),
    }
}

/// The `results.json` of each run and baseline in this folder or under it, by name.
pub(crate) fn find_results(folder: &Path) -> Result<Vec<PathBuf>> {
    if holds_calls(folder) {
        return Ok(Vec::from_iter(Some(folder.join(RESULTS_FILE)).filter(|file| file.is_file())));
    }
    let entries = folder.read_dir().map_err(|cause| Error::bad_file(folder, cause))?.flatten();
    let is_inner = |entry: &std::fs::DirEntry| {
        let is_real = entry.file_type().is_ok_and(|kind| kind.is_dir()) || entry.path().join(RESULTS_FILE).is_file();
        is_real && !entry.file_name().to_string_lossy().starts_with('.')
    };
    let mut inner: Vec<PathBuf> = entries.filter(is_inner).map(|entry| entry.path()).collect();
    inner.sort();
    Ok(inner.iter().map(|folder| find_results(folder)).collect::<Result<Vec<_>>>()?.concat())
}

/// Work that is killed before it has written its first file leaves only its lock and that file's draft.
pub(crate) fn check_empty(path: &Path, first_file: &str) -> Result<()> {
    let is_false_start = |name: &str| name == LOCK_FILE || name.starts_with(first_file) && name.ends_with(".partial");
    let is_content = |entry: &std::io::Result<std::fs::DirEntry>| {
        !entry.as_ref().is_ok_and(|entry| is_false_start(&entry.file_name().to_string_lossy()))
    };
    match path.read_dir().map(|entries| entries.filter(is_content).count()) {
        Ok(1..) => Err(Error::bad_file(path, "it is not empty; name a new folder")),
        Err(cause) if path.exists() => Err(Error::bad_file(path, cause)),
        _ => Ok(()),
    }
}

pub(crate) fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK_FILE);
    let file = File::create(&path).map_err(|cause| Error::bad_file(folder, format!("cannot write here: {cause}")))?;
    match file.try_lock() {
        Err(std::fs::TryLockError::WouldBlock) => Err(Error::bad_file(folder, "another voicerig is using this run")),
        // Some network drives have no locks.
        _ => Ok(file),
    }
}
