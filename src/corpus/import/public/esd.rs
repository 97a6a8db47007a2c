//! ESD, the Emotional Speech Dataset: `0001/Angry/0001_000351.wav` with its words in `0001/0001.txt`. The first
//! release has `train`, `evaluation` and `test` folders within each emotion's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base::{Error, Result};
use format::corpus::Entry;
use itertools::Itertools;
use language::Language;

use super::{Found, anger_of, columns, credited, folder_name, found, read_transcript};

/// Each one's folder, its name in the Mandarin transcripts, and its label.
const EMOTIONS: [(&str, &str, &str); 5] = [
    ("Neutral", "中立", "neutral"),
    ("Angry", "生气", "angry"),
    ("Happy", "快乐", "happy"),
    ("Sad", "伤心", "sad"),
    ("Surprise", "惊喜", "surprised"),
];
const SPLITS: [&str; 3] = ["train", "evaluation", "test"];
/// As the set's ReadMe.txt gives them.
const MEN: [u8; 10] = [4, 5, 6, 8, 10, 11, 12, 13, 14, 20];
const LAST_MANDARIN_SPEAKER: u8 = 10;

pub(crate) fn holds(path: &Path) -> bool {
    entry(path).is_some()
}

pub(crate) fn find(audio: &[PathBuf]) -> Result<Vec<Result<Found>>> {
    let (mut transcripts, mut clips) = (HashMap::new(), Vec::new());
    for (path, (entry, list)) in audio.iter().filter_map(|path| Some((path, entry(path)?))) {
        if !transcripts.contains_key(&list) {
            let text = read_transcript(&list, entry.language())?;
            transcripts.insert(list.clone(), text.lines().filter_map(line).collect::<HashMap<_, _>>());
        }
        let id = path.file_stem().unwrap_or_default().to_string_lossy();
        clips.push(match transcripts[&list].get(&*id) {
            Some(text) => Ok(found(Entry { text: text.clone(), ..entry }, path)),
            None => Err(Error::bad_file(&list, format!("it has no words for {id}"))),
        });
    }
    Ok(clips)
}

/// `ID`, words and emotion. Some lines have a space where a tab should part them.
fn line(line: &str) -> Option<(String, String)> {
    let (id, rest) = line.trim().split_once(char::is_whitespace)?;
    let rest = rest.trim();
    let is_emotion = |word: &str| EMOTIONS.iter().any(|(english, chinese, _)| word == *english || word == *chinese);
    let by_space = || rest.rsplit_once(' ').filter(|(_, last)| is_emotion(last));
    let text = rest.rsplit_once('\t').or_else(by_space).map_or(rest, |(text, _)| text);
    (!is_emotion(text)).then(|| (id.into(), text.split_whitespace().join(" ")))
}

/// Without its words, and with the file that holds them.
fn entry(path: &Path) -> Option<(Entry, PathBuf)> {
    let (speaker, take) = path.file_stem()?.to_str()?.split_once('_')?;
    take.parse::<u32>().ok().filter(|_| take.len() == 6 && speaker.len() == 4)?;
    let number = speaker.parse::<u8>().ok().filter(|number| (1..=20).contains(number))?;
    let split = folder_name(path, 1).filter(|name| SPLITS.contains(name));
    let depth = 1 + usize::from(split.is_some());
    let folder = folder_name(path, depth)?;
    let (.., emotion) = EMOTIONS.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(folder))?;
    let language = if number <= LAST_MANDARIN_SPEAKER { Language::MANDARIN } else { Language::ENGLISH };
    let entry = Entry {
        file: format!("esd/{speaker}/{}", path.file_name()?.to_str()?),
        speaker: Some(format!("esd-{speaker}")),
        anger: anger_of(emotion),
        emotion: Some(emotion.into()),
        other: columns([("sex", Some(if MEN.contains(&number) { "male" } else { "female" })), ("split", split)]),
        ..credited("ESD (Zhou, Sisman, Liu and Li, 2021)", "research use only, by agreement with its makers", language)
    };
    Some((entry, path.ancestors().nth(depth + 1)?.join(format!("{speaker}.txt"))))
}
