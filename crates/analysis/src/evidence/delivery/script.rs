//! Gives the words of a known text their times, from a transcript that may have misheard some of them.

use std::ops::Range;

use audio::{Millis, Span};
use format::evidence::{Transcript, word_indices, word_layout};
use language::{Language, Pair, Token, Word, align, joined, tokenize};

/// Words that were heard right keep the transcript's times. The others share those of what was heard in their place,
/// or of the silence where nothing was, which ends at the edges of `within`.
pub(super) fn timed(mut written: Vec<Word>, heard: &Transcript, within: Span) -> Vec<Word> {
    let language = heard.language;
    let (ours, theirs) = (Side::of(&written, language), Side::of(&heard.words, language));
    // Each is a place between two written words that is also one between two heard words.
    let mut anchors = vec![(0, 0)];
    for pair in align(&ours.tokens, &theirs.tokens) {
        let Pair::Same(our, their) = pair else { continue };
        for anchor in [ours.before(our).zip(theirs.before(their)), ours.after(our).zip(theirs.after(their))] {
            let last = anchors[anchors.len() - 1];
            anchors.extend(anchor.filter(|anchor| anchor.0 >= last.0 && anchor.1 >= last.1));
        }
    }
    anchors.push((written.len(), heard.words.len()));
    for &[(first, heard_first), (end, heard_end)] in anchors.array_windows() {
        let mut spans: Vec<Span> = heard.words[heard_first..heard_end].iter().map(|word| word.span).collect();
        if spans.is_empty() {
            let start = heard.words[..heard_first].last().map_or(within.start, |word| word.span.end);
            let end = heard.words.get(heard_end).map_or(within.end, |word| word.span.start);
            spans.push(Span::new(start, end.max(start)));
        }
        share(&mut written[first..end], &spans, language);
    }
    written
}

/// One span each if they are as many, and otherwise by the words' syllables.
fn share(words: &mut [Word], spans: &[Span], language: Language) {
    if words.len() == spans.len() {
        return words.iter_mut().zip(spans).for_each(|(word, span)| word.span = *span);
    }
    let weight = |word: &Word| language.profile().syllables(&word.text).max(1) as f64;
    let whole: Millis = spans.iter().map(|span| span.duration()).sum();
    let unit = whole / words.iter().map(weight).sum::<f64>().max(1.0);
    let time_after = |mut spoken: Millis| {
        for span in spans {
            if spoken < span.duration() {
                return span.start + spoken;
            }
            spoken = spoken - span.duration();
        }
        spans[spans.len() - 1].end
    };
    let mut spoken = Millis::ZERO;
    for word in words {
        let start = time_after(spoken);
        spoken += unit * weight(word);
        word.span = Span::new(start, time_after(spoken));
    }
}

/// A word may make several tokens, as "I'm" and "$40" do, and a number that is spelled out makes its tokens together.
struct Side {
    tokens: Vec<Token>,
    /// Those of each token.
    words: Vec<Range<usize>>,
}

impl Side {
    fn of(words: &[Word], language: Language) -> Self {
        let text = joined(words);
        let (layout, tokens) = (word_layout(&text, words), tokenize(&text, language));
        Self { words: tokens.iter().map(|token| word_indices(&layout, &token.source)).collect(), tokens }
    }

    /// The place before a token, unless that is within a word.
    fn before(&self, token: usize) -> Option<usize> {
        let start = self.words[token].start;
        self.words[..token].last().is_none_or(|earlier| earlier.end <= start).then_some(start)
    }

    fn after(&self, token: usize) -> Option<usize> {
        let end = self.words[token].end;
        self.words.get(token + 1).is_none_or(|later| end <= later.start).then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use language::untimed_words;

    use super::*;

    /// Each heard word lasts 600 ms, from 600 ms on. Gives where each written word starts, and where the last ends.
    fn edges(written: &str, heard: &str) -> Vec<f64> {
        let mut words = untimed_words(heard);
        for (word, place) in words.iter_mut().zip(1..) {
            word.span = Span::new(Millis(600.0) * f64::from(place), Millis(600.0) * f64::from(place + 1));
        }
        let heard = Transcript { words, ..Transcript::written(heard, Language::ENGLISH.for_text(written)) };
        let words = timed(untimed_words(written), &heard, Span::new(Millis::ZERO, Millis(9000.0)));
        words.iter().map(|word| word.span.start.0).chain(words.last().map(|word| word.span.end.0)).collect()
    }

    #[test]
    fn written_words_take_the_times_of_whatever_was_heard_in_their_place() {
        for (written, heard, expected) in [
            ("Sorry to wait.", "Solid to wait", &[600.0, 1200.0, 1800.0, 2400.0][..]),
            ("I am sorry.", "I'm sorry.", &[600.0, 900.0, 1200.0, 1800.0]),
            ("We apologise now", "we a polar guys now", &[600.0, 1200.0, 3000.0, 3600.0]),
            ("Sorry, it came.", "It came.", &[0.0, 600.0, 1200.0, 1800.0]),
            ("Sorry, forty dollars then", "uh sorry $40 then", &[1200.0, 1800.0, 2100.0, 2400.0, 3000.0]),
            ("很抱歉，好", "很包间好", &[600.0, 1200.0, 1800.0, 2400.0, 3000.0]),
        ] {
            assert_eq!(edges(written, heard), expected, "{written}");
        }
    }
}
