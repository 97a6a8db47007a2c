//! Opens the folder that a plan is played into.

use std::fs::File;
use std::path::Path;

use base::{Error, Result, files};
use format::qualification::{Outline, Record, false_wake_file, trial_file};

use crate::store::{check_empty, lock};

/// What the folder holds of this plan already. Nothing is written.
pub(crate) fn look(folder: &Path, outline: &Outline, resume: bool) -> Result<Record> {
    if !Record::is_in(folder) {
        check_empty(folder, Outline::FILE)?;
        return Ok(Record { outline: outline.clone(), trials: Vec::new(), watch: Default::default() });
    }
    let stored = Record::read(folder)?;
    let is_same =
        stored.outline.material == outline.material && outline.programme.starts_with(&stored.outline.programme);
    let problems = [
        (!resume, "it holds a qualification already; name another folder, or finish that one with --resume"),
        (!is_same, "it was begun with other conditions or clips; name a new folder"),
        (
            stored.outline.targets != outline.targets,
            "it was begun with another target or `bot_version`; name a new folder",
        ),
    ];
    match problems.into_iter().find(|(applies, _)| *applies) {
        Some((_, problem)) => Err(Error::bad_file(folder, problem)),
        // The limits may have been edited, and hours added.
        None => Ok(Record { outline: outline.clone(), ..stored }),
    }
}

/// The folder is this process's until the result is dropped.
pub(super) fn claim(folder: &Path, outline: &Outline) -> Result<File> {
    let create = |path: &Path| std::fs::create_dir_all(path).map_err(|cause| Error::bad_file(folder, cause));
    create(folder)?;
    let lock = lock(folder)?;
    files::write_json(&folder.join(Outline::FILE), outline)?;
    let inside = [trial_file(0, 0, "json"), false_wake_file(0, "wav")].map(|file| folder.join(file));
    inside.iter().filter_map(|file| file.parent()).try_for_each(create)?;
    Ok(lock)
}
