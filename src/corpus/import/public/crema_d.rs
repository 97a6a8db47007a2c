//! CREMA-D: `AudioWAV/ACTOR_SENTENCE_EMOTION_LEVEL.wav` and the same as MP3, beside sheets of its actors and ratings.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use base::{Error, Result};
use format::corpus::Entry;
use format::sheet::{Row, Sheet};
use language::Language;

use super::{Found, anger_of, columns, credited, found};
use crate::corpus::files;

pub(crate) const ACTORS: &str = "VideoDemographics.csv";
const RATINGS: &str = "processedResults/summaryTable.csv";
const SENTENCES: [(&str, &str); 12] = [
    ("IEO", "It's eleven o'clock."),
    ("TIE", "That is exactly what happened."),
    ("IOM", "I'm on my way to the meeting."),
    ("IWW", "I wonder what this is about."),
    ("TAI", "The airplane is almost full."),
    ("MTI", "Maybe tomorrow it will be cold."),
    ("IWL", "I would like a new alarm clock."),
    ("ITH", "I think I have a doctor's appointment."),
    ("DFA", "Don't forget a jacket."),
    ("ITS", "I think I've seen this before."),
    ("TSI", "The surface is slick."),
    ("WSI", "We'll stop in a couple of minutes."),
];
/// The ratings use each code's first letter.
const EMOTIONS: [(&str, &str); 6] =
    [("ANG", "angry"), ("DIS", "disgusted"), ("FEA", "fearful"), ("HAP", "happy"), ("NEU", "neutral"), ("SAD", "sad")];
/// With the anger of an angry clip. `X` is a slip for `XX`, in one name of older copies.
const LEVELS: [(&str, Option<&str>, u8); 5] =
    [("LO", Some("low"), 3), ("MD", Some("medium"), 4), ("HI", Some("high"), 5), ("XX", None, 4), ("X", None, 4)];
/// As the set's README lists them.
const WRONG_SOUND: [&str; 5] =
    ["1076_MTI_SAD_XX.wav", "1076_MTI_SAD_XX.mp3", "1076_MTI_NEU_XX.mp3", "1064_TIE_SAD_XX.mp3", "1064_IEO_DIS_MD.mp3"];

/// A sheet's cells, by the cell in its key column.
type Rows<const N: usize> = HashMap<String, [Option<String>; N]>;

pub(crate) fn holds(path: &Path) -> bool {
    entry(path, &Rows::new(), &Rows::new()).is_some()
}

pub(crate) fn find(audio: &[PathBuf]) -> Result<Vec<Result<Found>>> {
    let mut paths: Vec<&PathBuf> = audio.iter().filter(|path| holds(path)).collect();
    if paths.iter().any(|path| files::ends_in(path, &["wav"])) {
        paths.retain(|path| files::ends_in(path, &["wav"]));
    }
    let Some(first) = paths.first() else { return Ok(Vec::new()) };
    let (actors, ratings) =
        (rows(first, ACTORS, "ActorID", ["Age", "Sex"])?, rows(first, RATINGS, "FileName", ["VoiceVote"])?);
    let clip = |path: &&PathBuf| {
        if WRONG_SOUND.iter().any(|name| path.ends_with(name)) {
            return Some(Err(Error::bad_file(path, "CREMA-D's makers say that it does not hold its sentence")));
        }
        Some(Ok(found(entry(path, &actors, &ratings)?, path)))
    };
    Ok(paths.iter().filter_map(clip).collect())
}

/// Of the sheet beside a clip or its folder. Copies of the audio alone have none.
fn rows<const N: usize>(clip: &Path, name: &str, key: &str, wanted: [&str; N]) -> Result<Rows<N>> {
    let Some(path) = clip.ancestors().skip(1).take(2).map(|folder| folder.join(name)).find(|path| path.is_file())
    else {
        return Ok(Rows::new());
    };
    let sheet = Sheet::open(&path, &[&[key][..], &wanted[..]].concat())?;
    let key = sheet.require(&[key])?;
    let wanted = wanted.iter().map(|name| sheet.require(&[*name])).collect::<Result<Vec<_>>>()?;
    let cells = |row: Row| {
        let cells = std::array::from_fn(|index| row.text(wanted[index]).map(str::to_lowercase));
        (row.text(key).unwrap_or_default().to_owned(), cells)
    };
    sheet.map(|row| row.map(cells)).collect()
}

fn entry(path: &Path, actors: &Rows<2>, ratings: &Rows<1>) -> Option<Entry> {
    let [actor, sentence, mood, level] = path.file_stem()?.to_str()?.split('_').collect::<Vec<_>>()[..] else {
        return None;
    };
    actor.parse::<u16>().ok().filter(|_| actor.len() == 4)?;
    let (_, text) = SENTENCES.into_iter().find(|(code, _)| *code == sentence)?;
    let (_, emotion) = EMOTIONS.into_iter().find(|(code, _)| *code == mood)?;
    let (_, intensity, anger) = LEVELS.into_iter().find(|(code, ..)| *code == level)?;
    let name = format!("{actor}_{sentence}_{mood}_{level:X<2}");
    let [age, sex] = actors.get(actor).cloned().unwrap_or_default();
    // A tie, such as `A:D`, is no label.
    let [vote] = ratings.get(&name).cloned().unwrap_or_default();
    let heard = vote.and_then(|vote| EMOTIONS.into_iter().find(|(code, _)| code[..1].eq_ignore_ascii_case(&vote)));
    Some(Entry {
        file: format!("crema-d/{name}.{}", path.extension()?.to_str()?),
        text: text.into(),
        speaker: Some(format!("crema-d-{actor}")),
        anger: if emotion == "angry" { Some(anger) } else { anger_of(emotion) },
        emotion: Some(emotion.into()),
        other: columns([
            ("intensity", intensity),
            ("sex", sex.as_deref()),
            ("age", age.as_deref()),
            ("heard_as", heard.map(|(_, emotion)| emotion)),
        ]),
        ..credited("CREMA-D (Cao et al., 2014)", "ODbL 1.0; contents DbCL 1.0", Language::ENGLISH)
    })
}
