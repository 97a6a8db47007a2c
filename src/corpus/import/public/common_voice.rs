//! Mozilla's Common Voice: a folder for each language, with `clips/` and lists of them. A list may have millions of
//! rows, so it is streamed. It is not read as a sheet, since its quotation marks are text and need not be closed.

use std::path::{Path, PathBuf};

use base::{Error, Result, start_of_file, stream_file};
use format::corpus::Entry;
use language::Language;

use super::{Found, columns, credited, folder_name, found};
use crate::corpus::files;

/// In order of choice. Both hold only clips that listeners approved, and a delta release has no test split.
const LISTS: [&str; 2] = ["test.tsv", "validated.tsv"];
const NEEDED: [&str; 4] = ["client_id", "path", "sentence", "up_votes"];
/// Of a speaker's 128 hexadecimal digits.
const SPEAKER_DIGITS: usize = 16;

pub(crate) fn is_list(path: &Path) -> bool {
    let has_columns = |header: &str| NEEDED.iter().all(|name| header.split('\t').any(|column| column == *name));
    files::ends_in(path, &["tsv"])
        && start_of_file(path).is_ok_and(|start| start.lines().next().is_some_and(has_columns))
}

/// The list to take from a language's folder.
pub(crate) fn list_in(folder: &Path) -> Option<PathBuf> {
    let has_rows = |path: &PathBuf| start_of_file(path).is_ok_and(|start| start.trim().lines().count() > 1);
    LISTS.into_iter().map(|name| folder.join(name)).filter(|path| is_list(path)).find(has_rows)
}

/// `source` is a list, a language's folder, or a release that holds such folders.
pub(crate) fn lists(source: &Path) -> Result<Vec<PathBuf>> {
    if !source.is_dir() {
        return Ok(vec![source.into()]);
    }
    match list_in(source) {
        Some(list) => Ok(vec![list]),
        None => Ok(files::listed(source)?.iter().filter_map(|folder| list_in(folder)).collect()),
    }
}

pub(crate) fn find(list: &Path, mut offer: impl FnMut(Result<Found>)) -> Result<()> {
    if !is_list(list) {
        return Err(Error::bad_file(list, format!("a Common Voice list has the columns {}", NEEDED.join(", "))));
    }
    let whole = std::path::absolute(list).map_err(|cause| Error::bad_file(list, cause))?;
    let clips = list.with_file_name("clips");
    if !clips.is_dir() {
        return Err(Error::bad_file(list, "there is no `clips` folder beside it"));
    }
    let mut lines = stream_file(list)?.map(|line| line.map_err(|cause| Error::bad_file(list, cause)));
    let header: Vec<String> = lines.next().transpose()?.unwrap_or_default().split('\t').map(String::from).collect();
    for (number, line) in (2..).zip(lines) {
        let line = line?;
        if !line.trim().is_empty() {
            let clip = clip(&header, &line, &clips, folder_name(&whole, 1).unwrap_or_default());
            let cause = "the row is incomplete, or its sentence holds a tab or a line break";
            offer(clip.ok_or_else(|| Error::input(format!("{}:{number}: {cause}", list.display()))));
        }
    }
    Ok(())
}

/// Early releases have no `locale`, which the folder's name then gives.
fn clip(header: &[String], line: &str, clips: &Path, folder: &str) -> Option<Found> {
    let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
    let cell = |name: &str| cells.get(header.iter().position(|own| own == name)?).copied().filter(|it| !it.is_empty());
    // The votes follow the sentence, so they are in their place only if it is whole.
    cell("up_votes")?.parse::<u32>().ok().filter(|_| cells.len() <= header.len())?;
    let mut name = files::inside(cell("path")?);
    if !files::is_audio(Path::new(&name)) {
        name.push_str(".mp3");
    }
    let locale = cell("locale").unwrap_or(folder);
    // Hong Kong's is Cantonese, which `zh` would judge as Mandarin.
    let language = locale.parse().ok().filter(|_| locale != "zh-HK").unwrap_or(Language::UNKNOWN);
    let sex = cell("gender").filter(|it| *it != "do_not_wish_to_say").map(|gender| match gender {
        "male_masculine" => "male",
        "female_feminine" => "female",
        other => other,
    });
    let entry = Entry {
        file: format!("common-voice/{name}"),
        text: cell("sentence")?.into(),
        speaker: cell("client_id").map(|id| format!("common-voice-{}", &id[..id.floor_char_boundary(SPEAKER_DIGITS)])),
        accent: cell("accents").or(cell("accent")).map(String::from),
        other: columns([("sex", sex), ("age", cell("age"))]),
        ..credited(&format!("Mozilla Common Voice, {locale} (Ardila et al., 2020)"), "CC0 1.0", language)
    };
    Some(found(entry, &clips.join(name)))
}
