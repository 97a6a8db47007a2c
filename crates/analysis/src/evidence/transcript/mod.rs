//! What was said in a stretch of a track. Whisper hears only what the speech detector passes.

mod second_model;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use audio::{Clip, Decibels, Millis, Rate, Span, Track};
use base::Result;
use format::evidence::Transcript;
use language::{Language, Word};

use crate::speech::{LONGEST_SOUND, Languages, Recogniser, Recognition};
use measure::activity::{Speech, speech_in};

/// Kept on both sides of speech, for the soft sounds that the detector leaves out.
const MARGIN: Millis = Millis(250.0);
/// Noise hides whole words from the detector, and whisper may still make them out.
const MARGIN_IN_NOISE: Millis = Millis(800.0);
const CLEAR_OVER_NOISE: Decibels = Decibels(30.0);
/// Keeps memory bounded where speech never pauses for longer than its margins.
const LONGEST_PIECE: Millis = Millis(120_000.0);
/// Less speech than this is a word or two. It does not show its language, and is heard again if whisper is unsure.
const SHORT: Millis = Millis(1000.0);
const SURE_IF_SHORT: f32 = 0.8;
/// The second hearing expects an answer, and would find one in a clatter. So it must be this sure, or agree.
const SURE_IF_EXPECTED: f32 = 0.5;
const SURE_OF_A_WORD: f32 = 0.5;

/// Loads each model when it is first needed.
#[derive(Default)]
pub struct Transcriber {
    /// For every language, in place of its default.
    model: Option<String>,
    second_model: Option<String>,
    is_hearing_again: bool,
    threads: Option<usize>,
    glossary: Vec<String>,
    loaded: HashMap<String, Recogniser>,
}

impl Transcriber {
    /// `model` is a catalogue name or a path; `None` takes each language's default. `threads` of `None` leaves the
    /// choice to [`Recogniser::load`].
    pub fn new(model: Option<String>, threads: Option<usize>, glossary: Vec<String>) -> Self {
        Self { model, threads, glossary, ..Self::default() }
    }

    pub fn add_to_glossary(&mut self, terms: &[String]) {
        for term in terms {
            if !self.glossary.contains(term) {
                self.glossary.push(term.clone());
                self.loaded.clear();
            }
        }
    }

    /// Fetches and loads the models for these languages now, so that a missing one is found before any work.
    pub fn prepare(&mut self, languages: impl IntoIterator<Item = Language>) -> Result<()> {
        self.check_second_model()?;
        languages.into_iter().try_for_each(|language| self.recogniser(language)?.require(language))
    }

    pub fn model_for(&self, language: Language) -> &str {
        self.model.as_deref().unwrap_or(language.profile().asr.model)
    }

    pub(super) fn recogniser(&mut self, language: Language) -> Result<&mut Recogniser> {
        self.load(self.stand_in().unwrap_or(self.model_for(language)).to_owned())
    }

    fn load(&mut self, model: String) -> Result<&mut Recogniser> {
        // Only a large model can be hurried, and one that the user did not choose is the second opinion.
        let is_unchosen = self.model.as_ref() != Some(&model);
        Ok(match self.loaded.entry(model) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mut recogniser = Recogniser::load(entry.key())?.with_glossary(&self.glossary)?.hurried(is_unchosen);
                if let Some(threads) = self.threads {
                    recogniser = recogniser.with_threads(threads);
                }
                entry.insert(recogniser)
            }
        })
    }

    /// Transcribes a span of any length. With no language given, the first stretch of speech decides it.
    pub fn transcribe(&mut self, track: &Track, span: Span, mut language: Option<Language>) -> Result<Transcript> {
        let speech = speech_in(track, span)?;
        let within = Span::new(span.start, span.end.min(track.duration()));
        let passages = passages(&pieces(&speech, within));
        let (mut words, mut may_be_foreign) = (Vec::new(), None);
        for passage in &passages {
            let clip = passage.clip(track)?;
            if language.is_none() {
                language = self.recogniser(Language::ENGLISH)?.language_of(&clip)?;
            }
            if language == Some(Language::UNKNOWN) {
                let odds = self.recogniser(Language::UNKNOWN)?.languages_of(&clip, true)?;
                language = odds.map(|odds| odds.likeliest().0).or(language);
            }
            let (own, speaking) = (language.unwrap_or_default(), passage.time_of(&speech));
            let recogniser = self.recogniser(own)?;
            if may_be_foreign.is_none() && speaking >= SHORT {
                let odds = recogniser.languages_of(&clip, false)?;
                may_be_foreign = odds.filter(|odds| odds.of(own) < 0.5).map(|_| passage.span());
            }
            let mut heard = self.recognise(&clip, language, speaking)?;
            if self.stand_in().is_some() {
                // The larger model garbles some speech too, and is then unsure. That must not clear a red line.
                let first = self.load(self.model_for(own).to_owned())?.recognise(&clip, language)?;
                heard = surer_of(heard, first);
            }
            if is_invented(&heard, speaking) {
                continue;
            }
            let placed = |word: Word| Word { span: trimmed(passage.on_track(word.span), &speech), ..word };
            words.extend(heard.words.into_iter().map(placed));
        }
        let Recognition { text, language, words, confidence } =
            Recognition::of_words(words, language.unwrap_or_default());
        let confidence = if words.is_empty() && !passages.is_empty() { 0.0 } else { confidence };
        Ok(Transcript { text, language, words, confidence, may_be_foreign })
    }

    /// The odds of each language for the first speech in a span, by the model for `language`. Nothing if there is too
    /// little speech to tell.
    pub(crate) fn identify(&mut self, track: &Track, span: Span, language: Language) -> Result<Option<Languages>> {
        let speech = speech_in(track, span)?;
        let passages = passages(&pieces(&speech, span.widened(MARGIN)));
        let long_enough = passages.iter().find(|passage| passage.time_of(&speech) >= SHORT);
        let Some(passage) = long_enough else { return Ok(None) };
        self.recogniser(language)?.languages_of(&passage.clip(track)?, true)
    }

    /// A lone word has no context, so one that whisper is unsure of is heard again as an answer. If base is still
    /// unsure, small is asked too, unless that would take a download.
    fn recognise(&mut self, clip: &Clip, language: Option<Language>, speaking: Millis) -> Result<Recognition> {
        let own = language.unwrap_or_default();
        let mut heard = self.recogniser(own)?.recognise(clip, language)?;
        if speaking < SHORT && heard.confidence < SURE_IF_SHORT {
            heard = as_answer(heard, self.recogniser(own)?.recognise_answer(clip, own)?);
        }
        let is_base = self.model.is_none() && self.stand_in().is_none() && self.model_for(own) == "base";
        if !is_base || speaking >= SHORT || heard.confidence >= SURE_OF_A_WORD || !models::is_cached("small") {
            return Ok(heard);
        }
        Ok(surer_of(heard, self.load("small".into())?.recognise(clip, language)?))
    }

    pub fn transcribe_all(&mut self, track: &Track, language: Option<Language>) -> Result<Transcript> {
        self.transcribe(track, Span::new(Millis::ZERO, track.duration()), language)
    }
}

/// The speech with its margins. They err on the wide side, since a dropped word leaves no trace in the text.
fn pieces(speech: &[Speech], within: Span) -> Vec<Span> {
    let mut pieces: Vec<Span> = Vec::new();
    for speech in speech {
        let margin = if speech.over_noise > CLEAR_OVER_NOISE { MARGIN } else { MARGIN_IN_NOISE };
        let Some(piece) = speech.span.widened(margin).overlap(within) else { continue };
        match pieces.last_mut().filter(|last| piece.start <= last.end) {
            Some(last) if last.duration() < LONGEST_PIECE => last.end = last.end.max(piece.end),
            Some(last) => {
                last.end = speech.span.start - MARGIN / 2.0;
                let rest = Span::new(last.end, piece.end);
                pieces.push(rest);
            }
            None => pieces.push(piece),
        }
    }
    pieces
}

fn surer_of(first: Recognition, second: Recognition) -> Recognition {
    if !second.words.is_empty() && second.confidence > first.confidence { second } else { first }
}

fn as_answer(first: Recognition, second: Recognition) -> Recognition {
    let words = |heard: &Recognition| language::normalize(&heard.text, heard.language);
    let is_credible = second.confidence >= SURE_IF_EXPECTED || words(&first) == words(&second);
    if is_credible { surer_of(first, second) } else { first }
}

/// Whether words are whisper's guess at a clatter that the detector took for a vowel: they are very unsure on a scrap
/// of sound, or unsure and more than anyone could say in that time.
fn is_invented(heard: &Recognition, speaking: Millis) -> bool {
    let is_scrap = speaking < SHORT;
    let is_crowded = heard.words.len() as f64 > 2.0 + 8.0 * speaking.seconds();
    (is_scrap && heard.confidence < 0.2) || (is_crowded && heard.confidence < 0.4)
}

/// A word's span without what sticks out of the speech, unless the detector missed the word altogether.
fn trimmed(word: Span, speech: &[Speech]) -> Span {
    let near = &speech[speech.partition_point(|speech| speech.span.end <= word.start)..];
    let parts = near.iter().map_while(|speech| speech.span.overlap(word));
    parts.reduce(|first, last| Span::new(first.start, last.end)).unwrap_or(word)
}

/// Pieces of a track that whisper hears in one go, with the waits, tones and music between them cut out.
struct Passage(Vec<Span>);

fn passages(pieces: &[Span]) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    for &piece in pieces {
        match passages.last_mut() {
            Some(last) if last.duration() + piece.duration() < LONGEST_SOUND => last.0.push(piece),
            _ => passages.push(Passage(vec![piece])),
        }
    }
    passages
}

impl Passage {
    fn duration(&self) -> Millis {
        self.0.iter().map(|piece| piece.duration()).sum()
    }

    fn span(&self) -> Span {
        Span::new(self.0[0].start, self.0[self.0.len() - 1].end)
    }

    /// How much of the passage is speech, without the margins.
    fn time_of(&self, speech: &[Speech]) -> Millis {
        let parts = self.0.iter().flat_map(|&piece| speech.iter().filter_map(move |speech| speech.span.overlap(piece)));
        parts.map(Span::duration).sum()
    }

    fn clip(&self, track: &Track) -> Result<Clip> {
        let pieces = self.0.iter().map(|&piece| Ok(track.clip(piece)?.samples));
        Ok(Clip::new(Rate::ANALYSIS, pieces.collect::<Result<Vec<_>>>()?.concat()))
    }

    /// Where a word lies on the track: in the piece that holds its middle.
    fn on_track(&self, word: Span) -> Span {
        let mut before = Millis::ZERO;
        for (index, &piece) in self.0.iter().enumerate() {
            if (word.start + word.end) / 2.0 < before + piece.duration() || index + 1 == self.0.len() {
                let moved = word.shifted(piece.start - before);
                let [start, end] = [moved.start, moved.end].map(|time| time.max(piece.start).min(piece.end));
                return Span::new(start, end);
            }
            before += piece.duration();
        }
        word
    }
}

#[cfg(test)]
mod tests;
