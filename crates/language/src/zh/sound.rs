//! How Chinese characters sound.

use pinyin::{Pinyin, ToPinyin, ToPinyinMulti};

use super::simplified;
use crate::{Language, normalize};

/// A character's later readings are rare or classical.
const READINGS_KEPT: usize = 3;

fn all_readings(token: &str) -> impl Iterator<Item = Pinyin> + use<> {
    token.chars().next().and_then(|character| character.to_pinyin_multi()).into_iter().flatten().take(READINGS_KEPT)
}

/// Of a token's first character, without tones. Empty for any other script.
pub(crate) fn readings(token: &str) -> Vec<&'static str> {
    all_readings(token).map(Pinyin::plain).collect()
}

pub(crate) fn commonest_reading(token: &str) -> Option<&'static str> {
    Some(token.chars().next()?.to_pinyin()?.plain())
}

/// Whether two texts that have the same sounds have the same tones too. 买 and 卖 do not.
pub fn same_tones(first: &str, second: &str, language: Language) -> bool {
    let [first, second] = [first, second].map(|text| normalize(text, language));
    let toned = |token: &String| all_readings(token).map(Pinyin::with_tone).collect::<Vec<_>>();
    first.iter().map(toned).zip(second.iter().map(toned)).all(|(first, second)| {
        first.is_empty() || second.is_empty() || first.iter().any(|reading| second.contains(reading))
    })
}

/// Many accents merge zh with z, n with l, f with h, and -ng with -n; a phone line blurs aspiration.
pub(crate) fn syllable_difference(first: &str, second: &str) -> f32 {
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

/// The phrase with one character exchanged for its opposite, where only a tone parts them: 卖 for 买.
pub fn tonal_opposites(phrase: &str) -> Vec<String> {
    const OPPOSITES: [(char, char); 2] = [('买', '卖'), ('收', '售')];
    let phrase = simplified(phrase);
    let pairs = OPPOSITES.into_iter().flat_map(|(first, second)| [(first, second), (second, first)]);
    let exchanged = |(own, other): (char, char)| {
        phrase
            .match_indices(own)
            .map(|(at, own)| format!("{}{other}{}", &phrase[..at], &phrase[at + own.len()..]))
            .collect::<Vec<_>>()
    };
    pairs.flat_map(exchanged).collect()
}
