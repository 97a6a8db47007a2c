//! How alike two wordings sound: by pinyin for Mandarin, and by the profile's phones for the rest.

use crate::Language;
use crate::zh::sound::{commonest_reading, syllable_difference};

/// Japanese writes the same characters, and reads them otherwise.
fn readings(token: &str, language: Language) -> Vec<&'static str> {
    if language == Language::MANDARIN { crate::zh::sound::readings(token) } else { Vec::new() }
}

/// Whether two runs of tokens differ only in spelling or, for Mandarin, in tone.
pub fn same_sound(first: &[&str], second: &[&str], language: Language) -> bool {
    let lexicon = language.lexicon();
    let are_homophones = |first: &str, second: &str| lexicon.homophone(first) == lexicon.homophone(second);
    let is_same = |(first, second): (&&str, &&str)| {
        let others = readings(second, language);
        are_homophones(first, second) || readings(first, language).iter().any(|reading| others.contains(reading))
    };
    !first.is_empty()
        && (are_homophones(&first.join(" "), &second.join(" "))
            || first.len() == second.len() && first.iter().zip(second).all(is_same))
}

/// Tokens with one key sound the same. Unlike `same_sound`, it knows only a character's commonest reading.
pub(crate) fn key(token: &str, language: Language) -> &str {
    commonest_reading(token).filter(|_| language == Language::MANDARIN).unwrap_or(language.lexicon().homophone(token))
}

/// The unit that wordings are compared in.
#[derive(Clone)]
pub(crate) enum Sound {
    /// One letter for one sound. Capitals are ch, sh, th and ng.
    Phone(char),
    /// The readings of a Chinese character, without tones.
    Syllable(Vec<&'static str>),
}

pub(crate) fn sounds(token: &str, language: Language) -> Vec<Sound> {
    match readings(token, language) {
        readings if readings.is_empty() => {
            (language.profile().spelling.phones)(key(token, language)).into_iter().map(Sound::Phone).collect()
        }
        readings => vec![Sound::Syllable(readings)],
    }
}

/// The edit distance in sounds, where exchanging two that are easily confused counts for less than one.
pub(crate) fn distance(first: &[Sound], second: &[Sound]) -> f32 {
    let mut row: Vec<f32> = (0..=second.len()).map(|length| length as f32).collect();
    for sound in first {
        let mut diagonal = row[0];
        row[0] += 1.0;
        for (at, other) in second.iter().enumerate() {
            let best = (diagonal + difference(sound, other)).min(row[at] + 1.0).min(row[at + 1] + 1.0);
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[second.len()]
}

fn difference(first: &Sound, second: &Sound) -> f32 {
    const CONFUSED: [&str; 10] = ["pb", "td", "kg", "ptk", "bdg", "fv", "fTs", "szS", "SCj", "mnN"];
    let are_confused =
        |first: char, second: char| CONFUSED.iter().any(|group| group.contains(first) && group.contains(second));
    match (first, second) {
        (Sound::Phone(first), Sound::Phone(second)) if first == second => 0.0,
        (Sound::Phone(first), Sound::Phone(second)) if are_confused(*first, *second) => 0.5,
        (Sound::Syllable(first), Sound::Syllable(second)) if first.iter().any(|reading| second.contains(reading)) => {
            0.0
        }
        (Sound::Syllable(first), Sound::Syllable(second)) => syllable_difference(first[0], second[0]),
        _ => 1.5,
    }
}
