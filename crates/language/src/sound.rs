//! How alike two wordings sound: by pinyin for Mandarin, and by a rough phonetic spelling for English.

use std::sync::LazyLock;

use pinyin::{ToPinyin, ToPinyinMulti};
use regex::Regex;

use super::{Language, lexicon, normalize};

/// A character's later readings are rare or classical.
const READINGS_KEPT: usize = 3;

/// Whether two runs of tokens differ only in spelling or, for Mandarin, in tone.
pub fn same_sound(first: &[&str], second: &[&str]) -> bool {
    let are_homophones = |first: &str, second: &str| {
        lexicon::homophone(first).unwrap_or(first) == lexicon::homophone(second).unwrap_or(second)
    };
    let is_same = |(first, second): (&&str, &&str)| {
        let others = readings(second);
        are_homophones(first, second) || readings(first).iter().any(|reading| others.contains(reading))
    };
    let (first_joined, second_joined) = (first.join(" "), second.join(" "));
    !first.is_empty()
        && (are_homophones(&first_joined, &second_joined)
            || first.len() == second.len() && first.iter().zip(second).all(is_same))
}

/// Whether two texts that have the same sounds have the same tones too. 买 and 卖 do not.
pub fn same_tones(first: &str, second: &str, language: Language) -> bool {
    let [first, second] = [first, second].map(|text| normalize(text, language));
    let toned = |token: &String| -> Vec<&str> {
        let all = token.chars().next().and_then(|character| character.to_pinyin_multi());
        all.into_iter().flatten().take(READINGS_KEPT).map(|reading| reading.with_tone()).collect()
    };
    first.iter().map(toned).zip(second.iter().map(toned)).all(|(first, second)| {
        first.is_empty() || second.is_empty() || first.iter().any(|reading| second.contains(reading))
    })
}

/// Tokens with one key sound the same. Unlike `same_sound`, it knows only a character's commonest reading.
pub fn key(token: &str) -> &str {
    let reading = token.chars().next().and_then(|character| character.to_pinyin()).map(|reading| reading.plain());
    reading.or(lexicon::homophone(token)).unwrap_or(token)
}

fn readings(token: &str) -> Vec<&'static str> {
    let all = token.chars().next().and_then(|character| character.to_pinyin_multi());
    all.into_iter().flatten().take(READINGS_KEPT).map(|reading| reading.plain()).collect()
}

/// The unit that wordings are compared in.
#[derive(Clone)]
pub enum Sound {
    /// An English consonant, or `a` for any vowel.
    Phone(char),
    /// The readings of a Chinese character, without tones.
    Syllable(Vec<&'static str>),
}

pub fn sounds(token: &str) -> Vec<Sound> {
    match readings(token) {
        readings if readings.is_empty() => phones(key(token)).into_iter().map(Sound::Phone).collect(),
        readings => vec![Sound::Syllable(readings)],
    }
}

/// English vowels cannot be told from their spelling, so they are all one. Capitals are ch, sh, th and ng.
fn phones(word: &str) -> Vec<char> {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let rules = [
            ("^one$", "wan"),
            ("^two$", "ta"),
            ("^[kg]n|gn$", "n"),
            ("^wr", "r"),
            ("^wh", "w"),
            ("m[bn]$", "m"),
            ("al([mkf])", "a$1"),
            ("ould", "ud"),
            ("[tsc]i([oa][nlu])", "S$1"),
            ("t?ch", "C"),
            ("sh", "S"),
            ("th", "T"),
            ("ph", "f"),
            ("([aeiou])gh", "$1"),
            ("dg", "j"),
            ("ge$", "je"),
            ("ng", "N"),
            ("qu", "kw"),
            ("x", "ks"),
            ("c([eiy])", "s$1"),
            ("[cq]", "k"),
            ("([aeiouy][^aeiou]+)e$", "$1"),
            ("([aeiouy][^aeiou]*[^aeioutd])e([ds])$", "$1$2"),
            ("([aeiou])[wh]+([^aeiou]|$)", "$1$2"),
            ("^y", "Y"),
            ("[aeiouy]", "a"),
        ];
        rules.into_iter().map(|(pattern, sound)| (Regex::new(pattern).expect("the pattern is valid"), sound)).collect()
    });
    let spelled =
        RULES.iter().fold(word.to_owned(), |word, (pattern, sound)| pattern.replace_all(&word, *sound).into());
    let mut phones: Vec<char> = spelled.chars().collect();
    phones.dedup();
    phones
}

/// The edit distance in sounds, where exchanging two that are easily confused counts for less than one.
pub fn distance(first: &[Sound], second: &[Sound]) -> f32 {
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

/// Many accents merge zh with z, n with l, f with h, and -ng with -n; a phone line blurs aspiration.
fn syllable_difference(first: &str, second: &str) -> f32 {
    const CONFUSED: [&[&str]; 7] = [
        &["z", "zh", "c", "ch", "j", "q"],
        &["s", "sh", "x", "c", "ch", "q"],
        &["n", "l", "r"],
        &["f", "h"],
        &["g", "k", "h"],
        &["b", "p"],
        &["d", "t"],
    ];
    let [(first_initial, first_final), (second_initial, second_final)] = [first, second].map(|syllable| {
        let (initial, rest) = syllable.split_at(syllable.find(['a', 'e', 'i', 'o', 'u', 'ü']).unwrap_or(0));
        (initial, rest.trim_end_matches('g'))
    });
    let are_initials_close = first_initial == second_initial
        || CONFUSED.iter().any(|group| group.contains(&first_initial) && group.contains(&second_initial));
    match (first_final == second_final, are_initials_close) {
        (true, true) => 0.35,
        (true, false) => 0.75,
        (false, _) if first_initial == second_initial => 0.75,
        (false, _) => 1.5,
    }
}
