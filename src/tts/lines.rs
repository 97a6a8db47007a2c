//! The lines that a synthesiser is tested on. Each is taken as a case of one turn.

use std::collections::HashSet;
use std::path::Path;

use audio::Millis;
use base::{Error, Result};
use format::case::{Case, Turn, resolve};
use format::corpus::{Entry, MANIFEST, Reader};
use language::Language;
use serde_json::json;

use crate::corpus::files::{audio_in, name_part};
use crate::store::holds_calls;

/// In bytes, of an id that is made from a line's text.
const LONGEST_ID: usize = 48;

pub(crate) struct Line {
    pub(crate) entry: Entry,
    pub(super) case: Case,
}

/// The rows of a sheet, which must each fill the column `needed`.
pub(crate) fn in_sheet(sheet: &Path, needed: &'static str) -> Result<Vec<Entry>> {
    let entries = Reader::open(sheet, needed)?.entries()?;
    if entries.is_empty() { Err(Error::bad_file(sheet, "it has no line to say")) } else { Ok(entries) }
}

/// What the folder's manifest lists, if it has one, and then all its other audio.
pub(crate) fn in_folder(folder: &Path) -> Result<Vec<Entry>> {
    if holds_calls(folder) {
        return Err(Error::bad_file(folder, "this is a run or a baseline; `voicerig judge` judges a run again"));
    }
    let manifest = folder.join(MANIFEST);
    let mut entries = if manifest.is_file() { Reader::open(&manifest, "file")?.entries()? } else { Vec::new() };
    let listed: HashSet<_> = entries.iter().map(|entry| resolve(folder, Path::new(&entry.file))).collect();
    for path in audio_in(folder)? {
        let file = path.strip_prefix(folder).unwrap_or(&path);
        let is_in_a_run = file.ancestors().any(|inner| holds_calls(&folder.join(inner)));
        if !is_in_a_run && !listed.contains(&resolve(folder, file)) {
            entries.push(Entry { file: file.to_string_lossy().replace('\\', "/"), ..Entry::default() });
        }
    }
    if entries.is_empty() { Err(Error::bad_file(folder, "it holds no audio file")) } else { Ok(entries) }
}

/// `language` is for the lines that state none.
pub(crate) fn lines(
    entries: Vec<Entry>,
    language: Option<Language>,
    min_expressiveness: Option<f64>,
) -> Result<Vec<Line>> {
    let mut taken = HashSet::new();
    let line = |(entry, number): (Entry, usize)| {
        let entry = Entry { language: entry.language.or(language), ..entry };
        let name = name_of(&entry);
        let mut ids = [name.clone()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
        let id = ids.find(|id| taken.insert(id.clone())).unwrap_or_default();
        let mut expect = json!({ "says": entry.keywords });
        if let Some(floor) = min_expressiveness {
            expect["expressiveness"] = floor.into();
        }
        let expect = serde_json::from_value(expect).map_err(|cause| Error::input(format!("line {number}: {cause}")))?;
        let user = Some(entry.words()).filter(|words| words.contains(char::is_alphanumeric));
        let language = entry.language.or(user.is_some().then(|| entry.language()));
        let turn = Turn { silence: user.is_none().then_some(Millis::ZERO), user, expect, ..Turn::default() };
        let case = Case { id, language, scenario: entry.scenario.clone(), turns: vec![turn], ..Case::default() };
        Ok(Line { entry, case })
    };
    entries.into_iter().zip(1..).map(line).collect()
}

/// Runs are paired by it, so it depends neither on the line's place among the others nor on its audio's format.
fn name_of(entry: &Entry) -> String {
    let of_file = || Some(Path::new(&entry.label("file")?).with_extension("").to_string_lossy().into_owned());
    let of_text = || {
        let name = name_part(&entry.words().to_lowercase().replace(['\'', '’'], ""));
        let start = &name[..name.floor_char_boundary(LONGEST_ID)];
        start.rsplit_once('-').filter(|_| start != name).map_or(start, |(words, _)| words).into()
    };
    let name = entry.label("id").or_else(of_file).map(|name| name.replace(char::is_control, " "));
    name.filter(|name| !name.trim().is_empty()).unwrap_or_else(of_text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_named_by_its_id_its_file_or_its_words_and_never_as_another_is() {
        let entry = |file: &str, text: &str| Entry { file: file.into(), text: text.into(), ..Entry::default() };
        let entries = vec![
            Entry { other: vec![("ID".into(), "greeting".into())], ..entry("a.wav", "Hello.") },
            entry("en/late.wav", ""),
            entry("en/late.mp3", ""),
            entry("", "I'm so sorry about the delay, and your refund is forty dollars."),
            entry("", "非常抱歉。"),
        ];
        let ids: Vec<String> = lines(entries, None, None).unwrap().into_iter().map(|line| line.case.id).collect();
        assert_eq!(
            ids,
            ["greeting", "en/late", "en/late-2", "im-so-sorry-about-the-delay-and-your-refund-is", "非常抱歉"]
        );
    }
}
