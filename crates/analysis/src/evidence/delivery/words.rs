//! Fits a transcript's words to the sound, and groups them into sentences.

use std::ops::Range;

use audio::{Millis, Span};
use language::apology::ends_sentence;
use language::{SHORTEST_PAUSE, Word};

use measure::prosody::Survey;

/// A pause this long ends a sentence, whatever the punctuation: whisper's Mandarin often has none.
pub(crate) const SENTENCE_PAUSE: Millis = Millis(300.0);
/// How far from whisper's time the edge of a word is looked for.
const REACH: Millis = Millis(120.0);

/// The words with their edges moved to the nearest dip between syllables, and with pauses left out of them.
pub(crate) fn snapped(words: &[Word], survey: &Survey) -> Vec<Word> {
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

pub(crate) fn sentences(words: &[Word]) -> Vec<Range<usize>> {
    let continues = |a: &Word, b: &Word| !ends_sentence(a) && b.span.start - a.span.end < SENTENCE_PAUSE;
    let mut end = 0;
    let ranges = words.chunk_by(continues).map(|sentence| {
        end += sentence.len();
        end - sentence.len()..end
    });
    ranges.collect()
}
