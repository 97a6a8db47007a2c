//! Puts the shards of a run together in one folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use base::{Error, Result, files};
use judge::Shard;

use super::{Plan, RunFolder};

/// Shards of one run, in order and each once. Some may be missing.
pub(crate) struct Shards {
    pub(crate) folders: Vec<RunFolder>,
    pub(crate) missing: Vec<Shard>,
    merged: Plan,
}

impl Shards {
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut found: BTreeMap<usize, (&Path, Plan)> = BTreeMap::new();
        for path in paths {
            let plan = Plan::read(path)?;
            let shard = plan.shard().ok_or_else(|| Error::bad_file(path, "this run was made without --shard"))?;
            if let Some((other_path, other)) = found.values().next()
                && let Some(difference) = mismatch(&plan, other)
            {
                let reason = format!("this shard does not belong with {}: it {difference}", other_path.display());
                return Err(Error::bad_file(path, reason));
            }
            if let Some((other_path, _)) = found.insert(shard.index, (path, plan)) {
                let reason = format!("this is shard {shard}, and so is {}", other_path.display());
                return Err(Error::bad_file(path, reason));
            }
        }
        let plans = || found.values().map(|(_, plan)| plan);
        let first = plans().next().ok_or_else(|| Error::input("name the folders of the shards"))?;
        let origin = plans().filter_map(|plan| plan.origin.clone()).min_by_key(|origin| origin.started);
        let merged = Plan { origin, calls: first.whole().into(), part: None, merged: true, ..first.clone() };
        // A shard beyond the number of calls has none to miss.
        let count = first.shard().map_or(0, |shard| shard.count);
        let missing = (1..=count.min(merged.gated().count())).filter(|index| !found.contains_key(index));
        let missing = missing.map(|index| Shard { index, count }).collect();
        let folders = found.values().map(|(path, _)| RunFolder::open(path)).collect::<Result<_>>()?;
        Ok(Self { folders, missing, merged })
    }

    /// Makes a new run folder with their finished calls. The warm-ups are the first shard's.
    pub(crate) fn merge_into(&self, path: &Path) -> Result<RunFolder> {
        let run = RunFolder::create(path, self.merged.clone())?;
        for shard in &self.folders {
            for call in &shard.plan.calls {
                let (from, to) = (shard.call_folder(call), run.call_folder(call));
                if from.is_dir() && !to.exists() {
                    let draft = to.with_added_extension("partial");
                    copy_files(&from, &draft).map_err(|cause| Error::cannot_write(&draft, cause))?;
                    files::commit(&draft, &to)?;
                }
            }
        }
        Ok(run)
    }
}

fn mismatch(plan: &Plan, other: &Plan) -> Option<String> {
    let count = |plan: &Plan| plan.shard().map_or(0, |shard| shard.count);
    let version = |plan: &Plan| plan.origin.as_ref().map_or(String::new(), |origin| origin.voicerig.clone());
    if count(plan) != count(other) {
        Some(format!("is one of {}, not of {}", count(plan), count(other)))
    } else if version(plan) != version(other) {
        Some(format!("was made by voicerig {}, not {}", version(plan), version(other)))
    } else {
        plan.difference(other)
    }
}

/// A call's files are replaced and never edited, so where the disk allows they are shared.
fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        let is_finished = entry.file_type()?.is_file() && source.extension().is_none_or(|ending| ending != "partial");
        if is_finished && fs::hard_link(&source, &copy).is_err() {
            let mut file = File::create_new(&copy)?;
            io::copy(&mut File::open(&source)?, &mut file)?;
            file.sync_all()?;
        }
    }
    Ok(())
}
