//! Finds a clip's written words in its audio. Names are what a recogniser gets wrong, so a stretch is placed by the
//! words around it that were heard rightly.

use std::ops::Range;

use analysis::evidence::private;
use audio::{Millis, Span};
use format::evidence::Transcript;
use language::{Pair, joined};

pub(crate) struct Alignment<'a> {
    transcript: &'a Transcript,
    length: Millis,
    /// For each side, the written and then the heard, the bytes of each token.
    tokens: [Vec<Range<usize>>; 2],
    /// The bytes on each side of the tokens that are the same.
    anchors: Vec<[Range<usize>; 2]>,
}

impl<'a> Alignment<'a> {
    pub(crate) fn new(written: &str, transcript: &'a Transcript, length: Millis) -> Self {
        let sides = [written, &joined(&transcript.words)].map(|side| language::searchable(side, transcript.language));
        let same = |pair| match pair {
            Pair::Same(first, second) => Some([sides[0][first].source.clone(), sides[1][second].source.clone()]),
            _ => None,
        };
        let anchors = language::align(&sides[0], &sides[1]).into_iter().filter_map(same).collect();
        let tokens = sides.map(|side| side.into_iter().map(|token| token.source).collect());
        Self { transcript, length, anchors, tokens }
    }

    /// When some written bytes are said. With no anchor on one side, the span runs to that end of the clip.
    pub(crate) fn span_of(&self, written: &Range<usize>) -> Span {
        let (start, end) = self.between_anchors(0, written);
        let heard = start.unwrap_or(0)..end.unwrap_or(usize::MAX);
        let whole = Span::new(Millis::ZERO, self.length);
        let span = private::span_of(&self.transcript.words, &heard).unwrap_or(whole);
        Span::new(start.map_or(whole.start, |_| span.start), end.map_or(whole.end, |_| span.end.min(whole.end)))
    }

    /// What the text has in the place of some heard bytes, if it has anything.
    pub(crate) fn written_as(&self, heard: &Range<usize>) -> Option<Range<usize>> {
        let (start, end) = self.between_anchors(1, heard);
        let is_within =
            |token: &&Range<usize>| token.start >= start.unwrap_or(0) && token.end <= end.unwrap_or(usize::MAX);
        self.tokens[0].iter().filter(is_within).cloned().reduce(|first, last| first.start..last.end)
    }

    /// On the other side: the end of the last anchor before the bytes, and the start of the first after them.
    fn between_anchors(&self, side: usize, bytes: &Range<usize>) -> (Option<usize>, Option<usize>) {
        let before = self.anchors.iter().rfind(|anchor| anchor[side].end <= bytes.start);
        let after = self.anchors.iter().find(|anchor| anchor[side].start >= bytes.end);
        (before.map(|anchor| anchor[1 - side].end), after.map(|anchor| anchor[1 - side].start))
    }
}

#[cfg(test)]
mod tests {
    use language::{Language, Word};

    use super::*;

    /// Each word takes a second.
    fn heard(text: &str) -> Transcript {
        let word = |(index, text): (usize, &str)| {
            let start = Millis(1000.0 * index as f64);
            Word { text: text.into(), span: Span::new(start, start + Millis(1000.0)), confidence: 1.0 }
        };
        let words = text.split_whitespace().enumerate().map(word).collect();
        Transcript { words, ..Transcript::written(text, Language::ENGLISH) }
    }

    #[test]
    fn a_name_is_placed_whether_it_was_heard_misheard_or_missed() {
        let written = "This is Siobhan from Leeds";
        for (transcript, start, end) in [
            ("This is Siobhan from Leeds", 1800.0, 3200.0),
            ("This is she von from Leeds", 1800.0, 4200.0),
            ("This is from Leeds", 800.0, 3200.0),
            ("This is she von for leads", 1800.0, 9000.0),
            ("", 0.0, 9000.0),
        ] {
            let span = Alignment::new(written, &heard(transcript), Millis(9000.0)).span_of(&(8..15));
            assert_eq!(span, Span::new(Millis(start), Millis(end)), "{transcript}");
        }
        let transcript = heard("This is Sharon from Leeds");
        assert_eq!(Alignment::new(written, &transcript, Millis(9000.0)).written_as(&(8..14)), Some(8..15));
    }
}
