//! The places in a transcript where a phrase may be, and the sentence around each.

use std::ops::Range;

use audio::{Millis, Span};
use format::evidence::Transcript;
use itertools::Itertools;
use language::{Language, Word};

/// A stretch whose words are on average less sure than this may be anything.
const UNCLEAR: f32 = 0.5;
const MOST_UNCLEAR_PLACES: usize = 3;
/// How far the audio that is scored may reach on either side of a place.
const REACH: Millis = Millis(6000.0);
/// That audio ends at a gap between words which is this long, or at a shorter one after a sentence's end.
const LONG_GAP: Millis = Millis(1000.0);
const MARGIN: Millis = Millis(250.0);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Match,
    SameSound,
    /// The same syllables, which another tone may make another word.
    OtherTone,
    /// The same time on the 12-hour clock, in either half of the day.
    Vague,
    /// A price without its point: whisper writes "twelve fifty" as 1250.
    RunTogether,
    NearMiss,
    /// Nothing like the phrase, but whisper was guessing.
    Unclear,
}

pub(crate) struct Place<'a> {
    pub kind: Kind,
    transcript: &'a Transcript,
    pub bytes: Range<usize>,
    /// What stands before and after the phrase once it replaces `bytes`, such as the other half of a contraction.
    remnants: (String, String),
    words: Range<usize>,
    sentence_bytes: Range<usize>,
    sentence_words: Range<usize>,
}

/// The likeliest places first.
pub(crate) fn candidates<'a>(transcript: &'a Transcript, phrase: &str) -> Vec<Place<'a>> {
    let (whole, language) = (transcript.text.as_str(), transcript.language);
    let layout = transcript.layout();
    let place = |kind, bytes, remnants| Place::new(kind, transcript, &layout, bytes, remnants);
    let matches = language::find_phrase(whole, phrase, language).into_iter();
    let mut places: Vec<Place> = matches.filter_map(|bytes| place(Kind::Match, bytes, Default::default())).collect();
    let vague = language::find_vaguely(whole, phrase, language).into_iter();
    places.extend(vague.filter_map(|bytes| place(Kind::Vague, bytes, Default::default())));
    if let Some(price) = language::Price::of(phrase, language) {
        let is_bare = |bytes: &Range<usize>| whole[bytes.clone()].contains(&price.digits);
        let found = language::find_phrase(whole, &price.run_together, language).into_iter().filter(is_bare);
        places.extend(found.filter_map(|bytes| place(Kind::RunTogether, bytes, Default::default())));
    }
    for miss in language::near_misses(whole, phrase, language) {
        let kind = match miss.same_sound {
            true if language::same_tones(&miss.heard, phrase, language) => Kind::SameSound,
            true => Kind::OtherTone,
            false => Kind::NearMiss,
        };
        places.extend(whole.match_indices(&miss.heard).find_map(|(start, heard)| {
            let bytes = start..start + heard.len();
            let middle = miss.rewritten.strip_prefix(&whole[..start])?.strip_suffix(&whole[bytes.end..])?;
            let (before, after) = middle.split_once(phrase)?;
            place(kind, bytes, (before.into(), after.into()))
        }));
    }
    let shortened = with_a_word_dropped(phrase, language);
    for bytes in shortened.iter().flat_map(|rest| language::find_phrase(whole, rest, language)) {
        if places.iter().all(|known| known.bytes.end <= bytes.start || bytes.end <= known.bytes.start) {
            places.extend(place(Kind::NearMiss, bytes, Default::default()));
        }
    }
    for words in unclear_stretches(&transcript.words[..layout.len()], language::normalize(phrase, language).len()) {
        let (start, last) = (layout[words.start].start, layout[words.end - 1].clone());
        let end = last.start + whole[last].trim_end_matches(|character: char| !character.is_alphanumeric()).len();
        if places.iter().all(|known| known.bytes != (start..end)) {
            places.extend(place(Kind::Unclear, start..end, Default::default()));
        }
    }
    places
}

/// Whisper can drop a word that runs into its neighbour ("your order number"), and be sure of the rest.
fn with_a_word_dropped(phrase: &str, language: Language) -> Vec<String> {
    let tokens = language::tokenize(phrase, language);
    // One character of a Mandarin word turns up in many others.
    let fewest = if language.is_unspaced() { 3 } else { 2 };
    let without = |token: &language::Token| [&phrase[..token.source.start], &phrase[token.source.end..]].concat();
    let rests = tokens.iter().filter(|_| tokens.len() >= fewest).map(without);
    rests.filter(|rest| rest.contains(char::is_alphanumeric)).collect()
}

/// The least sure runs of about `length` words.
fn unclear_stretches(words: &[Word], length: usize) -> Vec<Range<usize>> {
    let lengths = (length.saturating_sub(1).max(1)..=length + 1).filter(|_| length > 0);
    let runs = lengths.flat_map(|count| (count..=words.len()).map(move |end| end - count..end));
    let mean_log = |run: &Range<usize>| {
        words[run.clone()].iter().map(|word| word.confidence.max(1e-3).ln()).sum::<f32>() / run.len().max(length) as f32
    };
    let by_clarity =
        |a: &Range<usize>, b: &Range<usize>| mean_log(a).total_cmp(&mean_log(b)).then(b.len().cmp(&a.len()));
    runs.filter(|run| mean_log(run) < UNCLEAR.ln()).sorted_by(by_clarity).take(MOST_UNCLEAR_PLACES).collect()
}

impl<'a> Place<'a> {
    /// A place that no phrase was sought at.
    pub(crate) fn at(transcript: &'a Transcript, bytes: Range<usize>) -> Option<Self> {
        Self::new(Kind::NearMiss, transcript, &transcript.layout(), bytes, Default::default())
    }

    fn new(
        kind: Kind,
        transcript: &'a Transcript,
        layout: &[Range<usize>],
        bytes: Range<usize>,
        remnants: (String, String),
    ) -> Option<Self> {
        let first = layout.iter().position(|word| word.end > bytes.start)?;
        let last = layout.iter().rposition(|word| word.start < bytes.end).filter(|&last| last >= first)?;
        let all = &transcript.words;
        let runs_on = |at: usize| {
            let ends_sentence = all[at].text.ends_with(['.', '?', '!', '。', '？', '！']);
            all[at + 1].span.start - all[at].span.end < if ends_sentence { MARGIN } else { LONG_GAP }
        };
        let before =
            (0..first).rev().take_while(|&at| runs_on(at) && all[first].span.start - all[at].span.start < REACH);
        let after =
            (last + 1..layout.len()).take_while(|&at| runs_on(at - 1) && all[at].span.end - all[last].span.end < REACH);
        let (from, to) = (before.last().unwrap_or(first), after.last().unwrap_or(last));
        let sentence_bytes = layout[from].start.min(bytes.start)..layout[to].end.max(bytes.end);
        let (words, sentence_words) = (first..last + 1, from..to + 1);
        Some(Self { kind, transcript, bytes, remnants, words, sentence_bytes, sentence_words })
    }

    pub(crate) fn heard(&self) -> &'a str {
        &self.transcript.text[self.bytes.clone()]
    }

    pub(crate) fn least_confidence(&self) -> f32 {
        self.transcript.words[self.words.clone()].iter().map(|word| word.confidence).fold(1.0, f32::min)
    }

    pub(crate) fn span(&self) -> Span {
        self.span_of(&self.words)
    }

    pub(crate) fn sentence_span(&self) -> Span {
        self.span_of(&self.sentence_words).widened(MARGIN)
    }

    fn span_of(&self, words: &Range<usize>) -> Span {
        Span::new(self.transcript.words[words.start].span.start, self.transcript.words[words.end - 1].span.end)
    }

    pub(crate) fn as_heard(&self) -> String {
        self.transcript.text[self.sentence_bytes.clone()].into()
    }

    /// The sentence with another wording in this place. Whisper's odds depend on capitals, so there is one sentence
    /// with the wording as typed and one with it as whisper would write it here.
    pub(crate) fn with(&self, wording: &str) -> Vec<String> {
        let whole = &self.transcript.text;
        let head = format!("{}{}", &whole[self.sentence_bytes.start..self.bytes.start], self.remnants.0);
        let tail = format!("{}{}", self.remnants.1, &whole[self.bytes.end..self.sentence_bytes.end]);
        let starts_sentence = head.trim_end().chars().next_back().is_none_or(|last| ".?!".contains(last));
        let typed = self.transcript.language.profile().in_script(wording);
        let spellings = [in_sentence_case(&typed, starts_sentence), typed].into_iter().dedup();
        spellings.map(|spelling| format!("{head}{spelling}{tail}")).collect()
    }
}

fn in_sentence_case(wording: &str, starts_sentence: bool) -> String {
    let write = |(index, word): (usize, &str)| {
        let mut word = word.to_lowercase();
        let capital = (index == 0 && starts_sentence) || word == "i" || word.starts_with("i'");
        if let Some(first) = word.get_mut(..1).filter(|_| capital) {
            first.make_ascii_uppercase();
        }
        word
    };
    wording.split_whitespace().enumerate().map(write).join(" ")
}
