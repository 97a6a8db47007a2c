//! Corrects Mandarin that was heard right and written wrong: 小题大作 or 冷净. It takes the likeliest words with the same
//! sounds, by the model's vocabulary and the built-in examples, at a cost for each character that it changes.

use std::collections::HashMap;

use super::simplified;
use super::sound::commonest_reading;
use crate::is_chinese_character;

/// In characters.
const LONGEST_WORD: usize = 4;
/// The weight of the examples, against that of the language at large.
const EXAMPLES_SHARE: f32 = 0.7;
/// Taken off each count, since characters that meet once may be no word.
const DISCOUNT: f32 = 0.5;
/// The costs are natural logarithms of odds.
const CHANGE: f32 = 4.0;
/// Added for a character whose sound is only near.
const BLUR: f32 = 2.0;
const UNKNOWN_CHARACTER: f32 = 16.0;

pub struct Speller {
    /// The words with their costs, by their blurred sounds.
    words: HashMap<String, Vec<(Vec<char>, f32)>>,
}

/// Most of these are three bytes long, and a respelled text keeps every byte in its place.
fn is_common(character: char) -> bool {
    is_chinese_character(character) && character.len_utf8() == 3
}

/// Without its tone.
fn sound(character: char) -> String {
    commonest_reading(&character.to_string()).map_or(character.into(), String::from)
}

/// Also without the differences that accents and phone lines blur.
fn blurred(word: &[char]) -> String {
    let sounds: String = word.iter().map(|&character| sound(character) + " ").collect();
    sounds.replace("zh", "z").replace("ch", "c").replace("sh", "s").replace("ng", "n")
}

impl Speller {
    /// `vocabulary` has each word's log-probability.
    pub fn new<'a>(vocabulary: impl Iterator<Item = (&'a str, f32)>, examples: &str) -> Self {
        let is_word = |word: &str| word.chars().all(is_common) && word.chars().count() <= LONGEST_WORD;
        let known: Vec<_> = vocabulary.filter(|(word, _)| is_word(word) && simplified(word) == *word).collect();
        let total: f32 = known.iter().map(|(_, odds)| odds.exp()).sum();
        let share = |(word, odds): (&str, f32)| (word.chars().collect(), (1.0 - EXAMPLES_SHARE) * odds.exp() / total);
        let mut shares: HashMap<Vec<char>, f32> = known.into_iter().map(share).collect();

        let characters: Vec<char> = examples.chars().collect();
        let mut counts: HashMap<&[char], f32> = HashMap::new();
        let runs = (1..=LONGEST_WORD).flat_map(|length| characters.windows(length));
        runs.filter(|run| run.iter().copied().all(is_common)).for_each(|run| *counts.entry(run).or_default() += 1.0);
        // Every run of characters was counted, though only about every other one is a word.
        let total = 2.0 * characters.iter().filter(|&&character| is_common(character)).count() as f32;
        for (run, count) in counts {
            *shares.entry(run.into()).or_default() += EXAMPLES_SHARE * (count - DISCOUNT) / total;
        }

        let mut words: HashMap<String, Vec<_>> = HashMap::new();
        shares.into_iter().for_each(|(word, share)| words.entry(blurred(&word)).or_default().push((word, -share.ln())));
        // So that a tie always goes the same way.
        words.values_mut().for_each(|alike| alike.sort_by(|a, b| a.0.cmp(&b.0)));
        Self { words }
    }

    pub fn respelled(&self, text: &str) -> String {
        let heard: Vec<char> = text.chars().collect();
        // For each length of the text: its least cost, and the last word of that spelling.
        let mut best: Vec<(f32, &[char])> = vec![(0.0, &[])];
        for end in 1..=heard.len() {
            let mut choice = (best[end - 1].0 + UNKNOWN_CHARACTER, &heard[end - 1..end]);
            for start in (end.saturating_sub(LONGEST_WORD)..end).rev().take_while(|&start| is_common(heard[start])) {
                for (word, rarity) in self.words.get(&blurred(&heard[start..end])).into_iter().flatten() {
                    let changes: f32 = word.iter().zip(&heard[start..end]).map(|(&new, &old)| change(old, new)).sum();
                    if best[start].0 + rarity + changes < choice.0 {
                        choice = (best[start].0 + rarity + changes, word);
                    }
                }
            }
            best.push(choice);
        }
        let (mut spelled, mut end) = (heard.clone(), heard.len());
        while end > 0 {
            let word = best[end].1;
            spelled[end - word.len()..end].copy_from_slice(word);
            end -= word.len();
        }
        spelled.into_iter().collect()
    }
}

fn change(old: char, new: char) -> f32 {
    match (old == new, sound(old) == sound(new)) {
        (true, _) => 0.0,
        (_, true) => CHANGE,
        _ => CHANGE + BLUR,
    }
}
