//! Spanish. It has no examples to learn meaning from, so the checks of meaning are skipped.

mod numbers;
#[cfg(test)]
mod tests;
mod values;
mod written;

use unicode_normalization::UnicodeNormalization;

use crate::lexicon::Lists;
use crate::profile::{Apologies, Asr, Negating, Numbers, PLAIN, Profile, Spelling, Voices};
use crate::{Language, en};

/// Spain writes 1.250,50 and Mexico 1,250.50, so either mark parts thousands where three digits follow it.
const NUMBER: &str = r"(?<whole>[1-9][0-9]{0,2}(?:[.,][0-9]{3})+(?-u:\b)|[0-9]+)(?:[.,](?<fraction>[0-9]+))?";

pub(super) const PROFILE: Profile = Profile {
    language: Language("es"),
    lists: Lists {
        classes: include_str!("classes.txt"),
        wordings: include_str!("wordings.txt"),
        turn_words: include_str!("turn_words.txt"),
        ..PLAIN.lists
    },
    spelling: Spelling { phones, syllables, ..PLAIN.spelling },
    negating: Negating { phrase: &["no {}"], ..PLAIN.negating },
    numbers: Some(Numbers {
        digits: *numbers::SMALL.first_chunk().expect("there are thirty"),
        point: "coma",
        cardinal: numbers::cardinal,
        quantity: numbers::cardinal,
        special: |_, _| None,
        are_grouped: true,
        patterns: [NUMBER, r" ?(?:millones|millón|mil)\b", " euros| dólares| pesos"],
        has_decimal_comma: true,
        is_day_first: true,
        read: written::read,
        find: numbers::find,
        values: &[values::time, values::date, en::amount::read],
    }),
    asr: Asr { short_answers: &["Sí.", "No.", "Vale.", "Claro."], holding: &["un momento"], ..PLAIN.asr },
    voices: Some(Voices {
        names: &["ef_dora", "em_alex", "em_santa"],
        caller: "em_alex",
        bot: "ef_dora",
        espeak: Some(("es", &[("a^ɪ", "I"), ("a^ʊ", "W"), ("e^ɪ", "A"), ("o^ɪ", "Y"), ("t^ʃ", "ʧ"), ("^", "")])),
        pack: "kokoro-voices-es",
        models: include_str!("models.toml"),
    }),
    // The pitch limits are those of English, which has no tones either. Spanish has more syllables to the second.
    apologies: Some(Apologies {
        phrases: include_str!("apologies.toml"),
        commonest: &["lo siento", "disculpe", "perdón"],
        scale: Language::ENGLISH,
        rushed: 10.0,
    }),
    ..PLAIN
};

/// As most speakers say them: s, z and soft c are one sound, and so are ll and y.
fn phones(word: &str) -> Vec<char> {
    #[rustfmt::skip]
    const SOUNDS: [(&str, &str); 15] = [
        ("ch", "C"), ("h", ""), ("ll", "y"), ("rr", "R"), ("v", "b"), ("z", "s"), ("ce", "se"), ("ci", "si"), ("qu", "k"),
        ("c", "k"), ("ge", "je"), ("gi", "ji"), ("gue", "ge"), ("gui", "gi"), ("x", "ks"),
    ];
    let unstressed: String = word.nfd().filter(|&mark| mark != '\u{301}').nfc().collect();
    SOUNDS.iter().fold(unstressed, |word, (letters, sound)| word.replace(letters, sound)).chars().collect()
}

/// An unstressed i or u shares the syllable of the vowel beside it.
fn syllables(word: &str) -> usize {
    let word = word.to_lowercase();
    let rows = word.split(|letter| !"aeiouáéíóúü".contains(letter)).filter(|row| !row.is_empty());
    rows.map(|row| row.chars().filter(|vowel| !"iuü".contains(*vowel)).count().max(1)).sum::<usize>().max(1)
}
