//! The CASIA Chinese emotional corpus: `SPEAKER/EMOTION/201.wav`, with a numbered list of sentences beside the speakers.
//! Many copies are renamed to `EMOTION/201-EMOTION-SPEAKER.wav`, and have lost the list.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base::{Error, Result};
use format::corpus::Entry;
use language::Language;

use super::{Found, anger_of, columns, credited, folder_name, found, read_transcript};
use crate::corpus::files;

/// Each one's folder among the sentences that every emotion shares, the same among the others, and the speaker's sex.
const SPEAKERS: [(&str, &str, &str); 4] = [
    ("liuchanhg", "chang.liu", "female"),
    ("wangzhe", "zhe.wang", "male"),
    ("zhaoquanyin", "quanyin.zhao", "female"),
    ("zhaozuoxiang", "zuoxiang.zhao", "male"),
];
const EMOTIONS: [(&str, &str); 7] = [
    ("angry", "angry"),
    ("fear", "fearful"),
    ("happy", "happy"),
    ("neutral", "neutral"),
    ("normal", "neutral"),
    ("sad", "sad"),
    ("surprise", "surprised"),
];
const SOURCE: &str = "CASIA Chinese emotional corpus (Institute of Automation, Chinese Academy of Sciences)";
const LICENCE: &str = "by purchase from ChineseLDC (CLDC-SPC-2005-010)";

struct Take<'a> {
    entry: Entry,
    sentence: u32,
    /// The folder in which the list of sentences would be.
    top: &'a Path,
}

pub(crate) fn holds(path: &Path) -> bool {
    take(path).is_some()
}

pub(crate) fn find(audio: &[PathBuf]) -> Result<Vec<Result<Found>>> {
    let (mut lists, mut clips) = (HashMap::new(), Vec::new());
    for (path, Take { entry, sentence, top }) in audio.iter().filter_map(|path| Some((path, take(path)?))) {
        if !lists.contains_key(top) {
            lists.insert(top, sentences(top)?);
        }
        clips.push(found(Entry { text: lists[top].get(&sentence).cloned().unwrap_or_default(), ..entry }, path));
    }
    // A copy with no words still serves for its voices, but one clip without them would stop a sweep of the rest.
    let has_words = clips.iter().any(|clip| !clip.entry.text.is_empty());
    let worded = |clip: Found| {
        if has_words && clip.entry.text.is_empty() {
            return Err(Error::bad_file(
                &clip.path,
                "no list of sentences beside the speakers' folders has its number",
            ));
        }
        Ok(clip)
    };
    Ok(clips.into_iter().map(worded).collect())
}

/// From lines such as `201. 就是下雨也去。`. The list's name is Chinese, which unzipping often garbles.
fn sentences(folder: &Path) -> Result<HashMap<u32, String>> {
    let numbered = |line: &str| {
        let (number, text) = line.split_once(['.', '．', '、'])?;
        let text: String = text.split_whitespace().collect();
        Some((number.trim().parse::<u32>().ok()?, text))
            .filter(|(_, text)| text.starts_with(language::is_chinese_character))
    };
    let mut sentences = HashMap::new();
    for path in files::listed(folder)?.iter().filter(|path| files::ends_in(path, &["txt"])) {
        sentences.extend(read_transcript(path, Language::MANDARIN)?.lines().filter_map(numbered));
    }
    Ok(sentences)
}

fn take(path: &Path) -> Option<Take<'_>> {
    let (number, mood, folder, depth) = match path.file_stem()?.to_str()?.split('-').collect::<Vec<_>>()[..] {
        [number] => (number, folder_name(path, 1)?, folder_name(path, 2)?, 3),
        [number, mood, speaker] => (number, mood, speaker, 2),
        _ => return None,
    };
    let (sentence, folder) = (number.parse().ok()?, folder.to_lowercase());
    let (speaker, _, sex) = SPEAKERS.into_iter().find(|(name, other, _)| folder == *name || folder == *other)?;
    let (_, emotion) = EMOTIONS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(mood))?;
    let entry = Entry {
        file: format!("casia/{folder}/{emotion}-{sentence}.{}", path.extension()?.to_str()?),
        speaker: Some(format!("casia-{speaker}")),
        anger: anger_of(emotion),
        emotion: Some(emotion.into()),
        other: columns([("sex", Some(sex))]),
        ..credited(SOURCE, LICENCE, Language::MANDARIN)
    };
    Some(Take { entry, sentence, top: path.ancestors().nth(depth)? })
}
