//! Mends Mandarin that was heard right and written wrong: 小题大作 or 冷净. Of the characters with each sound, it
//! takes those that follow each other most readily in the built-in examples.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::model;
use crate::text::{is_chinese_character, sound_key};

/// The cost of two neighbours that no example has, against none for two that one has.
const STRANGE_PAIR: f32 = 1.0;
/// The cost of changing a character: it is worth that to gain one pair, and a second change needs a second pair.
const CHANGE: f32 = 0.9;

struct Usage {
    pairs: HashSet<(char, char)>,
    by_sound: HashMap<String, Vec<char>>,
}

/// Most of these are three bytes long, and a respelled text keeps every byte in its place.
fn is_common(character: char) -> bool {
    is_chinese_character(character) && character.len_utf8() == 3
}

/// Without its tone, and without the differences that accents and phone lines blur.
fn sound(character: char) -> String {
    let written = character.to_string();
    sound_key(&written).replace("zh", "z").replace("ch", "c").replace("sh", "s").replace("ng", "n")
}

static USAGE: LazyLock<Usage> = LazyLock::new(|| {
    let mut usage = Usage { pairs: HashSet::new(), by_sound: HashMap::new() };
    let characters: Vec<char> = model::mandarin_replies().chars().collect();
    let mut seen = HashSet::new();
    for pair in characters.windows(2).filter(|pair| pair.iter().all(|&character| is_common(character))) {
        usage.pairs.insert((pair[0], pair[1]));
        for &character in pair.iter().filter(|&&character| seen.insert(character)) {
            usage.by_sound.entry(sound(character)).or_default().push(character);
        }
    }
    usage
});

pub fn respelled(text: &str) -> String {
    // For each spelling of the latest character: the least cost of the text so far, and that text.
    let mut best: Vec<(f32, String)> = vec![(0.0, String::new())];
    for heard in text.chars() {
        let alike = is_common(heard).then(|| USAGE.by_sound.get(&sound(heard))).flatten();
        let others = alike.into_iter().flatten().copied().filter(|&other| other != heard);
        let extend = |character: char| {
            let cost = |(cost, text): &(f32, String)| {
                let last = text.chars().next_back().filter(|&last| is_common(last) && is_common(character));
                let is_strange = last.is_some_and(|last| !USAGE.pairs.contains(&(last, character)));
                cost + STRANGE_PAIR * f32::from(is_strange) + CHANGE * f32::from(character != heard)
            };
            let before = best.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
            Some((cost(before), format!("{}{character}", before.1)))
        };
        best = [heard].into_iter().chain(others).filter_map(extend).collect();
    }
    best.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, text)| text).unwrap_or_default()
}
