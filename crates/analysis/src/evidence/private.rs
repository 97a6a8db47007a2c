//! Where in a recording the private details are said.

use std::ops::Range;

use audio::{Millis, Span};
use format::evidence::{Transcript, word_layout};
use language::redaction::{self, Finding, Kind};
use language::{Word, joined};

/// Whisper's word times can be this far out.
const MARGIN: Millis = Millis(200.0);

#[derive(Debug, Clone, PartialEq)]
pub struct Detail {
    pub kind: Kind,
    pub words: String,
    pub span: Span,
}

/// What [`redaction::find`] finds in a transcript, with spans for [`redaction::blank`].
pub fn details(transcript: &Transcript, terms: &[String]) -> Vec<Detail> {
    let text = joined(&transcript.words);
    let place = |Finding { kind, bytes }| {
        Some(Detail { kind, span: span_of(&transcript.words, &bytes)?, words: text[bytes].into() })
    };
    redaction::find(&text, terms).into_iter().filter_map(place).collect()
}

/// Where some bytes of the words' running text are said, on the wide side. For no bytes, the gap at that place.
pub fn span_of(words: &[Word], bytes: &Range<usize>) -> Option<Span> {
    let places = word_layout(&joined(words), words);
    let first = places.iter().position(|word| word.end > bytes.start).unwrap_or(words.len().checked_sub(1)?);
    let last = places.iter().rposition(|word| word.start < bytes.end).unwrap_or(0);
    let (earlier, later) = (words[first.min(last)].span, words[first.max(last)].span);
    // Whisper times a long number as a short word, so all up to its neighbours is taken.
    let start = first.checked_sub(1).map_or(earlier.start, |before| words[before].span.end.min(earlier.start));
    let end = words.get(last + 1).map_or(later.end, |after| after.span.start.max(later.end));
    Some(Span::new(start, end).widened(MARGIN))
}
