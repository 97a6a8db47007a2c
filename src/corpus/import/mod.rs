//! Brings clips from elsewhere into a corpus. A whole file is copied as it is, and a cut keeps its rate and its level.

pub(crate) mod call;
mod haul;
mod kaldi;
mod public;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use audio::{Clip, Decoder, Millis, Span, flac};
use base::{Error, Result};
use format::case::resolve;
use format::corpus::{Corpus, Entry, MANIFEST, Reader};
pub(crate) use haul::Haul;
use public::{casia, common_voice, crema_d, esd, picovoice, ravdess};

use super::{Observer, save_bytes, taken};
use crate::corpus::files;

const MOST_ERRORS_SHOWN: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A CSV or xlsx sheet that names the files, or the folder that holds one
    Sheet,
    /// A folder of files with names such as 03-01-05-02-01-01-12.wav
    Ravdess,
    /// The repository, or its AudioWAV folder
    CremaD,
    /// The Emotional Speech Dataset, or one speaker's folder
    Esd,
    /// The CASIA Chinese emotional corpus
    Casia,
    /// A release, one language's folder, or one of its .tsv lists
    CommonVoice,
    /// Picovoice's wake-word-benchmark, or one phrase's folder
    Picovoice,
    /// A folder with wav.scp and text, and perhaps segments and utt2spk
    Kaldi,
    /// A recorded call, of which one side is cut into turns
    Call,
}

/// A clip to import, and where its sound is.
pub(crate) struct Found {
    pub(crate) entry: Entry,
    pub(crate) path: PathBuf,
    pub(crate) cut: Option<Cut>,
    /// Of a public set. Its user cannot mend a damaged clip, so that is left out and the rest go on.
    pub(crate) is_public: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cut {
    pub(crate) span: Span,
    /// `None` is the mean of all.
    pub(crate) channel: Option<usize>,
}

impl Format {
    pub(crate) fn of(source: &Path) -> Result<Self> {
        std::fs::metadata(source).map_err(|cause| Error::bad_file(source, cause))?;
        if common_voice::is_list(source) || common_voice::list_in(source).is_some() {
            Ok(Self::CommonVoice)
        } else if !source.is_dir() {
            Ok(if files::is_audio(source) { Self::Call } else { Self::Sheet })
        } else if source.join(kaldi::RECORDINGS).exists() {
            Ok(Self::Kaldi)
        } else if source.join(crema_d::ACTORS).exists() {
            Ok(Self::CremaD)
        } else if files::listed(source)?.iter().any(|path| files::is_sheet(path)) {
            Ok(Self::Sheet)
        } else if !common_voice::lists(source)?.is_empty() {
            Ok(Self::CommonVoice)
        } else {
            Self::by_names(source)
        }
    }

    fn by_names(folder: &Path) -> Result<Self> {
        let audio = public::audio_in(folder)?;
        let any = |holds: fn(&Path) -> bool| audio.iter().any(|path| holds(path));
        let sets = [
            (Self::Ravdess, any(ravdess::holds)),
            (Self::CremaD, any(crema_d::holds)),
            (Self::Esd, any(esd::holds)),
            (Self::Casia, any(casia::holds)),
            (Self::Picovoice, any(picovoice::holds)),
        ];
        let cause = match sets.iter().filter(|(_, is_there)| *is_there).collect::<Vec<_>>()[..] {
            [(only, _)] => return Ok(*only),
            [] => "it holds no CSV or xlsx sheet, no wav.scp, and none of the public sets that --help lists",
            _ => "it holds several public sets; name each one's folder, or choose one with --format",
        };
        Err(Error::bad_file(folder, cause))
    }

    /// Gives the source's clips that `haul` keeps. Only a call needs `side`.
    pub(crate) fn find(
        self,
        source: &Path,
        observer: &Observer,
        side: call::Side,
        haul: &mut Haul,
    ) -> Result<Vec<Found>> {
        let own = |clips: Vec<Found>| -> Vec<Result<Found>> { clips.into_iter().map(Ok).collect() };
        let (audio, faults_before) = (|| public::audio_in(source), haul.left_out.len());
        let clips = match self {
            Self::Kaldi => own(kaldi::find(source)?),
            Self::Sheet => own(from_sheet(source)?),
            Self::Call => own(call::find(source, side, observer)?),
            Self::Ravdess => public::once_each(ravdess::find(&audio()?)),
            Self::CremaD => public::once_each(crema_d::find(&audio()?)?),
            Self::Esd => public::once_each(esd::find(&audio()?)?),
            Self::Casia => public::once_each(casia::find(&audio()?)?),
            Self::Picovoice => public::once_each(picovoice::find(&audio()?)),
            Self::CommonVoice => {
                for list in common_voice::lists(source)? {
                    common_voice::find(&list, |clip| haul.offer(clip))?;
                }
                Vec::new()
            }
        };
        clips.into_iter().for_each(|clip| haul.offer(clip));
        let Some(clips) = haul.take() else {
            let faults = listing(&haul.left_out[faults_before..]);
            return Err(Error::bad_file(source, format!("no clip was found in it{faults}")));
        };
        public::refuse_pointers(&clips).map(|()| clips)
    }
}

/// The first few errors, each on an indented line of its own.
pub(crate) fn listing(errors: &[Error]) -> String {
    let shown = errors.iter().take(MOST_ERRORS_SHOWN).map(|error| format!("\n  {error}"));
    let more = errors.len().checked_sub(MOST_ERRORS_SHOWN).filter(|more| *more > 0);
    shown.chain(more.map(|more| format!("\n  and {more} more"))).collect()
}

fn from_sheet(source: &Path) -> Result<Vec<Found>> {
    let sheet = if source.is_dir() { only_sheet(source)? } else { source.into() };
    let folder = sheet.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Many sheets give a clip's name without its folder or its ending.
    let by_name = LazyCell::new(|| audio_by_name(folder));
    let mut found = Vec::new();
    for entry in Reader::open(&sheet, "file")?.entries()? {
        let (mut path, mut file) = (resolve(folder, Path::new(&entry.file)), files::inside(&entry.file));
        if !path.is_file() {
            let names = by_name.as_ref().map_err(Error::clone)?;
            if let Some([only]) = names.get(&entry.file.to_lowercase()).map(Vec::as_slice) {
                (path, file) =
                    (only.clone(), files::inside(&only.strip_prefix(folder).unwrap_or(only).to_string_lossy()));
            }
        }
        found.push(Found { entry: Entry { file, ..entry }, path, cut: None, is_public: false });
    }
    Ok(found)
}

fn only_sheet(folder: &Path) -> Result<PathBuf> {
    let sheets: Vec<PathBuf> = files::listed(folder)?.into_iter().filter(|path| files::is_sheet(path)).collect();
    match &sheets[..] {
        [only] => Ok(only.clone()),
        _ if folder.join(MANIFEST).exists() => Ok(folder.join(MANIFEST)),
        _ => Err(Error::bad_file(folder, format!("it holds {} sheets; name the one to import", sheets.len()))),
    }
}

fn audio_by_name(folder: &Path) -> Result<HashMap<String, Vec<PathBuf>>> {
    let mut names: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for path in files::audio_in(folder)? {
        for name in [path.file_name(), path.file_stem()].into_iter().flatten() {
            names.entry(name.to_string_lossy().to_lowercase()).or_default().push(path.clone());
        }
    }
    Ok(names)
}

/// Checks every clip before it writes any, and moves a public set's damaged ones from `found` to `left_out`.
/// A clip that the corpus lists already keeps its labels. Gives how many are new.
pub(crate) fn add(
    found: &mut Vec<Found>,
    left_out: &mut Vec<Error>,
    corpus: &mut Corpus,
    observer: &Observer,
) -> Result<usize> {
    let (mut errors, mut names, mut damaged) = (Vec::new(), HashSet::new(), HashSet::new());
    // Some file systems take A.wav and a.wav for one file.
    for clip in found.iter().filter(|clip| !names.insert(clip.entry.file.to_lowercase())) {
        errors.push(Error::input(format!("two clips would both be {}", clip.entry.file)));
    }
    let count = found.len();
    each_sound(found, &|index, _, name| observer(index, 2 * count, name), |clip, bytes| {
        let path = corpus.path_of(&clip.entry);
        let is_free = |bytes: Vec<u8>| !path.exists() || std::fs::read(&path).is_ok_and(|present| present == bytes);
        let readable =
            bytes.and_then(|bytes| if clip.cut.is_some() { Ok(bytes) } else { Clip::read(&clip.path).and(Ok(bytes)) });
        match readable {
            Ok(bytes) => errors.extend((!is_free(bytes)).then(|| taken(&path))),
            Err(error) if clip.is_public => {
                damaged.insert(clip.entry.file.to_lowercase());
                left_out.push(error);
            }
            Err(error) => errors.push(error),
        }
        Ok(())
    })?;
    errors.dedup();
    found.retain(|clip| !damaged.contains(&clip.entry.file.to_lowercase()));
    names.retain(|name| !damaged.contains(name));
    if !errors.is_empty() || found.is_empty() {
        let causes = listing(if errors.is_empty() { &left_out[..] } else { &errors[..] });
        return Err(Error::input(format!("nothing was imported:{causes}")));
    }
    let saving = |index, _, name: &str| observer(count + index, count + found.len(), name);
    each_sound(found, &saving, |clip, bytes| save_bytes(&corpus.path_of(&clip.entry), &bytes?))?;
    for entry in &corpus.entries {
        names.remove(&entry.file.to_lowercase());
    }
    let new = found.iter().filter(|clip| names.contains(&clip.entry.file.to_lowercase()));
    corpus.entries.extend(new.map(|clip| clip.entry.clone()));
    if !names.is_empty() {
        corpus.save()?;
    }
    Ok(names.len())
}

/// Gives each clip's file as it would be saved. A recording is decoded once for all the cuts from it.
fn each_sound(
    found: &[Found],
    observer: &Observer,
    mut take: impl FnMut(&Found, Result<Vec<u8>>) -> Result<()>,
) -> Result<()> {
    let mut done = 0;
    for clips in found.chunk_by(|first, second| first.path == second.path && first.cut.and(second.cut).is_some()) {
        let (path, cuts) = (&clips[0].path, clips.iter().filter_map(|clip| clip.cut).collect::<Vec<_>>());
        let sounds = if cuts.is_empty() { Ok(Vec::new()) } else { excerpts(path, &cuts) };
        for (index, clip) in clips.iter().enumerate() {
            observer(done, found.len(), &clip.entry.file);
            done += 1;
            let bytes = match sounds.as_ref().map(|sounds| sounds.get(index)) {
                Ok(None) => std::fs::read(path).map_err(|cause| Error::bad_file(path, cause)),
                Ok(Some(sound)) if sound.samples.is_empty() => {
                    Err(Error::bad_file(path, format!("it ends before {} begins", clip.entry.file)))
                }
                Ok(Some(sound)) => flac::encode(sound),
                Err(error) => Err(error.clone()),
            };
            take(clip, bytes)?;
        }
    }
    Ok(())
}

fn excerpts(path: &Path, cuts: &[Cut]) -> Result<Vec<Clip>> {
    let mut decoder = Decoder::open(path)?;
    let (rate, mut start) = (decoder.rate(), 0);
    let mut clips = vec![Clip::silence(rate, Millis::ZERO); cuts.len()];
    while let Some(block) = decoder.next_block()? {
        let end = start + block[0].len();
        for (clip, cut) in clips.iter_mut().zip(cuts) {
            let (range, channels) = (rate.range_of(cut.span), cut.channel.map_or(&block[..], |one| &block[one..=one]));
            let mean =
                |at: usize| channels.iter().map(|channel| channel[at - start]).sum::<f32>() / channels.len() as f32;
            clip.samples.extend((range.start.max(start)..range.end.min(end)).map(mean));
        }
        start = end;
    }
    Ok(clips)
}
