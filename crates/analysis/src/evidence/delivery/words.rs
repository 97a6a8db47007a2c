//! Fits a transcript's words to the sound, and groups them into sentences.

use std::ops::Range;

use audio::time::{Millis, Span};
use language::apology::ends_sentence;
use language::{SHORTEST_PAUSE, Word, is_chinese_character};

use crate::measure::prosody::Survey;

/// A pause this long ends a sentence, whatever the punctuation: whisper's Mandarin often has none.
pub const SENTENCE_PAUSE: Millis = Millis(300.0);
/// How far from whisper's time the edge of a word is looked for.
const REACH: Millis = Millis(120.0);

/// The words with their edges moved to the nearest dip between syllables, and with pauses left out of them.
pub fn snapped(words: &[Word], survey: &Survey) -> Vec<Word> {
    let middle = |word: &Word| (word.span.start + word.span.end) / 2.0;
    let snap = |(index, word): (usize, &Word)| {
        let earliest = index.checked_sub(1).map_or(Millis::ZERO, |before| middle(&words[before]));
        let latest = words.get(index + 1).map_or(survey.span().end, middle);
        let dip = |time: Millis, from: Millis, to: Millis| {
            survey.dip_near(time, Span::new(from.max(time - REACH), to.min(time + REACH)))
        };
        let span = Span::new(dip(word.span.start, earliest, middle(word)), dip(word.span.end, middle(word), latest));
        // A word holds no pause, so a scrap of sound beyond one belongs to its neighbour.
        let longest =
            survey.stretches(span, SHORTEST_PAUSE).into_iter().max_by(|a, b| a.duration().0.total_cmp(&b.duration().0));
        Word { span: longest.unwrap_or(span), ..word.clone() }
    };
    words.iter().enumerate().map(snap).collect()
}

pub fn sentences(words: &[Word]) -> Vec<Range<usize>> {
    let continues = |a: &Word, b: &Word| !ends_sentence(a) && b.span.start - a.span.end < SENTENCE_PAUSE;
    let mut end = 0;
    let ranges = words.chunk_by(continues).map(|sentence| {
        end += sentence.len();
        end - sentence.len()..end
    });
    ranges.collect()
}

/// Exact for Chinese characters; for English, a reading of the spelling that is right for most words.
pub fn syllables(word: &str) -> usize {
    let letters: String = word.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let vowel_groups = letters.as_bytes().chunk_by(|a, b| is_vowel(a) == is_vowel(b)).filter(|run| is_vowel(&run[0]));
    let silent_after = |ending: &str, sounded_after: &[u8]| {
        let stem = letters.strip_suffix(ending).map_or(&[][..], str::as_bytes);
        let syllabic_l = matches!(stem, [.., before, b'l'] if !is_vowel(before) && *before != b'l');
        stem.last().is_some_and(|last| !is_vowel(last) && !sounded_after.contains(last)) && !syllabic_l
    };
    let silent_e = [("e", &b""[..]), ("ed", b"td"), ("es", b"cghsxz"), ("ely", b""), ("ement", b"l")]
        .into_iter()
        .any(|(ending, sounded_after)| silent_after(ending, sounded_after));
    let spelt = vowel_groups.count().saturating_sub(usize::from(silent_e)).max(usize::from(!letters.is_empty()));
    spelt + word.chars().filter(|&character| character.is_numeric() || is_chinese_character(character)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syllables_are_counted_from_the_spelling() {
        for (text, count) in [
            ("I'm so sorry about that.", 7),
            ("We sincerely apologize for the trouble.", 12),
            ("Your replacement shipped, and we refunded the charges.", 13),
            ("非常抱歉，给您带来不便。", 10),
            ("code 678", 4),
            ("…", 0),
        ] {
            assert_eq!(text.split(' ').map(syllables).sum::<usize>(), count, "{text}");
        }
    }
}
