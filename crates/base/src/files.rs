//! Versioned JSON files that are either whole or absent.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The version of every JSON file in a run folder.
const VERSION: u64 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    content: &'a T,
}

pub fn versioned(content: &impl Serialize) -> impl Serialize {
    Versioned { version: VERSION, content }
}

pub fn write_json(path: &Path, content: &impl Serialize) -> Result<()> {
    let mut json = serde_json::to_vec_pretty(&versioned(content)).map_err(|cause| Error::cannot_write(path, cause))?;
    json.push(b'\n');
    write_whole(path, &json)
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_derived(path, |file| {
        file.write_all(bytes).and_then(|()| file.flush()).and_then(|()| file.get_ref().sync_all())
    })?;
    path.parent().into_iter().for_each(sync_folder);
    Ok(())
}

/// The same with no wait for the disk, for what can be made again. Several may write one path at once.
pub fn write_derived(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
    static DRAFTS: AtomicUsize = AtomicUsize::new(0);
    let draft =
        path.with_added_extension(format!("{}-{}.partial", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    let written = File::create(&draft).map(BufWriter::new).and_then(|mut file| {
        fill(&mut file)?;
        drop(file.into_inner()?);
        std::fs::rename(&draft, path)
    });
    written.map_err(|cause| {
        // On a full disk, half a file only takes room.
        let _ = std::fs::remove_file(&draft);
        Error::cannot_write(path, cause)
    })
}

/// A stored file, which an editor or git may have saved again.
pub fn read_text(path: &Path) -> Result<String> {
    const LARGEST_MIB: u64 = 4096;
    crate::text_file::read_file_up_to(path, LARGEST_MIB)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path)?;
    let value: serde_json::Value = serde_json::from_str(&text).map_err(|cause| Error::bad_file(path, cause))?;
    match value["version"].as_u64() {
        Some(1..=VERSION) => serde_json::from_str(&text).map_err(|cause| Error::bad_file(path, cause)),
        Some(version) => {
            Err(Error::bad_file(path, format!("it has version {version}; this voicerig reads up to {VERSION}")))
        }
        None => Err(Error::bad_file(path, "it has no `version`, so voicerig did not write it")),
    }
}

/// Gives a finished file or folder its name, in a way that survives a power cut.
pub fn commit(draft: &Path, path: &Path) -> Result<()> {
    std::fs::rename(draft, path).map_err(|cause| Error::cannot_write(path, cause))?;
    path.parent().into_iter().for_each(sync_folder);
    Ok(())
}

/// Windows and some network drives cannot do this; the names in the folder are then as safe as they allow.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Where the rig keeps models and synthesised speech: `VOICERIG_CACHE`, or else the user's cache folder.
pub fn cache_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("VOICERIG_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::cache_dir()?.join("voicerig")))
        .ok_or_else(|| Error::input("this user has no cache folder; set VOICERIG_CACHE to one"))
}
