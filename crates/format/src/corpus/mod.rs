//! A corpus: a folder of clips, and the `manifest.csv` that labels them.
//! `docs/guides/asr.md#a-corpus` is the reference.

pub mod entry;
pub mod labels;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base::{Error, Result};
pub use entry::{Entry, Reader};
use itertools::Itertools;
pub use labels::{Aim, Origin};

use crate::case::resolve;
use crate::sheet::{self, Cell, Table};

pub const MANIFEST: &str = "manifest.csv";
/// The column that is filled while a clip's text is a recogniser's, which nobody has corrected.
pub const UNCHECKED_TEXT: &str = "unchecked_text";
/// A manifest without this column has version 1.
const VERSION_COLUMN: &str = "manifest_version";
const VERSION: usize = 1;
/// How many folders above a clip its manifest may stand.
const MOST_FOLDERS_UP: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub struct Corpus {
    pub folder: PathBuf,
    pub entries: Vec<Entry>,
}

impl Corpus {
    /// `path` is the folder, or a sheet that stands for its manifest. No audio is read.
    pub fn open(path: &Path) -> Result<Self> {
        let manifest = if path.is_dir() { path.join(MANIFEST) } else { path.into() };
        if path.is_dir() && !manifest.exists() {
            return Err(Error::bad_file(path, format!("it has no {MANIFEST}; `voicerig corpus import` makes one")));
        }
        let entries = Reader::open(&manifest, "file")?.entries()?;
        Ok(Self { folder: manifest.parent().unwrap_or(path).into(), entries })
    }

    /// The corpus in a folder, which is empty if the folder has no manifest or does not exist.
    pub fn open_or_new(folder: &Path) -> Result<Self> {
        if folder.is_file() {
            return Err(Error::bad_file(folder, "a corpus is a folder, and this is a file"));
        }
        let empty = Self { folder: folder.into(), entries: Vec::new() };
        if folder.join(MANIFEST).exists() { Self::open(folder) } else { Ok(empty) }
    }

    /// Each file's cell in one column of a sheet, whatever its other columns hold.
    pub fn column(path: &Path, name: &str) -> Result<Vec<(String, String)>> {
        let rows = sheet::Sheet::open(path, &[name])?;
        let (file, wanted) = (rows.require(entry::COLUMNS[0])?, rows.require(&[name])?);
        let cell = |row: &sheet::Row, column| row.text(column).unwrap_or_default().replace('\\', "/");
        rows.map(|row| row.map(|row| (cell(&row, file), cell(&row, wanted)))).collect()
    }

    pub fn path_of(&self, entry: &Entry) -> PathBuf {
        resolve(&self.folder, Path::new(&entry.file))
    }

    /// Writes the manifest whole or not at all. Columns of the user's own are kept.
    pub fn save(&self) -> Result<()> {
        let own = self.entries.iter().flat_map(|entry| &entry.other).map(|(name, _)| name.as_str());
        let names = entry::COLUMNS.iter().map(|names| names[0]).chain(own);
        let mut header: Vec<String> = names.unique().map(String::from).collect();
        let row =
            |entry: &Entry| header.iter().map(|name| entry.label(name).into()).chain([Cell::from(VERSION)]).collect();
        let rows = self.entries.iter().map(row).collect();
        header.push(VERSION_COLUMN.into());
        std::fs::create_dir_all(&self.folder).map_err(|cause| Error::cannot_write(&self.folder, cause))?;
        sheet::write_csv(&self.folder.join(MANIFEST), &Table { name: "manifest".into(), header, rows })
    }
}

/// Finds a clip's labels in the nearest manifest, beside it or above it, that lists it. Each manifest is read once.
#[derive(Default)]
pub struct Lookup(HashMap<PathBuf, HashMap<PathBuf, Entry>>);

impl Lookup {
    /// A manifest that cannot be read lists nothing, since it may be some other tool's.
    pub fn entry(&mut self, clip: &Path) -> Option<Entry> {
        let (typed, clip) = (std::path::absolute(clip).ok()?, clip.canonicalize().ok()?);
        let listed = |folder: &Path| {
            let corpus = folder.join(MANIFEST).is_file().then(|| Corpus::open(folder).ok()).flatten();
            let paths = |corpus: &Corpus| corpus.entries.iter().map(|it| (corpus.path_of(it), it.clone())).collect();
            corpus.as_ref().map_or_else(HashMap::new, paths)
        };
        let mut folders = [&typed, &clip].into_iter().flat_map(|path| path.ancestors().skip(1).take(MOST_FOLDERS_UP));
        folders.find_map(|folder| self.0.entry(folder.into()).or_insert_with(|| listed(folder)).get(&clip).cloned())
    }

    /// `None` where no manifest says.
    pub fn origin(&mut self, clip: &Path) -> Option<Origin> {
        self.entry(clip)?.origin
    }
}

#[cfg(test)]
mod tests {
    use language::Language;

    use super::*;
    use crate::case::Cause;

    fn corpus_of(manifest: &str) -> (tempfile::TempDir, Result<Corpus>) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(MANIFEST), manifest).unwrap();
        let corpus = Corpus::open(folder.path());
        (folder, corpus)
    }

    #[test]
    fn labels_are_read_as_people_type_them_and_survive_saving() {
        let (folder, corpus) = corpus_of(
            "File name;Transcript;Lang;Speaker;Origin;License;Anger;Cause;Aimed at;Keywords;Sex\n\
             zh\\a.wav;=没收到货;zh-CN;007;Synthesized with Kokoro;CC0;5.0;Service delay;company policy;货|没收到;f\n",
        );
        let corpus = corpus.unwrap();
        let expected = Entry {
            file: "zh/a.wav".into(),
            text: "=没收到货".into(),
            language: Some(Language::MANDARIN),
            speaker: Some("007".into()),
            origin: Some(Origin::Synthesised),
            source: Some("Kokoro".into()),
            licence: Some("CC0".into()),
            anger: Some(5),
            cause: Some(Cause::ServiceDelay),
            aimed_at: Some(Aim::CompanyPolicy),
            keywords: vec!["货".into(), "没收到".into()],
            other: vec![("Sex".into(), "f".into())],
            ..Entry::default()
        };
        assert_eq!(corpus.entries, [expected]);
        corpus.save().unwrap();
        assert_eq!(Corpus::open(folder.path()).unwrap(), corpus);
    }

    #[test]
    fn a_bad_label_or_a_newer_version_is_named_with_its_row() {
        for (column, value, complaint) in [
            ("anger", "6", "1 (calm) to 5"),
            ("anger", "2.5", "1 (calm) to 5"),
            ("cause", "fee dispte", "`fee-dispute`"),
            ("language", "elvish", "such as en, zh or es"),
            ("origin", "robot", "human"),
            ("manifest_version", "2", "version 2"),
        ] {
            let message = corpus_of(&format!("file,{column}\na.wav,\nb.wav,{value}\n")).1.unwrap_err().to_string();
            assert!(message.contains("manifest.csv:3: ") && message.contains(complaint), "{message}");
        }
    }

    #[test]
    fn a_clip_has_the_origin_that_a_manifest_above_it_gives() {
        let (folder, _) = corpus_of("file,origin\nen/a.wav,human\nen/b.wav,\n");
        std::fs::create_dir(folder.path().join("en")).unwrap();
        let origins = ["en/a.wav", "en/b.wav", "en/c.wav"].map(|name| {
            std::fs::write(folder.path().join(name), "").unwrap();
            Lookup::default().origin(&folder.path().join(name))
        });
        assert_eq!(origins, [Some(Origin::Human), None, None]);
    }
}
