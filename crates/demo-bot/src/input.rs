//! Endpointing: cuts the caller's utterances out of all that the bot hears.

use std::collections::VecDeque;

use audio::{Clip, Decibels, Millis, Rate, Span, mean_power};
use measure::Listener;
use measure::activity::frames::runs;

/// The silence after which the caller has finished.
const END_OF_TURN: Millis = Millis(550.0);
/// A caller who never pauses is answered after this long.
const LONGEST_UTTERANCE: Millis = Millis(25_000.0);
/// Kept around the speech, for soft consonants.
const MARGIN: Millis = Millis(250.0);
/// Speech is dated back by less than this, margin included.
const LOOK_BACK: Millis = Millis(2500.0);
/// How far the output may run ahead of the input, which drifts on a sound card.
const LONGEST_LEAD: Millis = Millis(250.0);
const STEP: Millis = Millis(10.0);
/// For the bot's record, speech is what comes within this much of its loudest 5 ms.
const AUDIBLE: Decibels = Decibels(-28.0);
/// How far the listener's edges may lie from those.
const EDGE_TOLERANCE: Millis = Millis(120.0);
/// The listener can miss an opening word this long. It is joined to the rest across a gap of up to `LONGEST_GAP_MS`.
const LONGEST_MISSED: Millis = Millis(700.0);
const LONGEST_GAP_MS: usize = 200;

/// Times are on the bot's clock.
pub(crate) enum SpeechEvent {
    Began(Millis),
    Ended { clip: Clip, speech: Span },
}

/// Its own times are on the listener's clock, which counts the samples heard.
#[derive(Default)]
pub(crate) struct SpeechInput {
    listener: Listener,
    played: VecDeque<f32>,
    /// The latest samples heard.
    history: VecDeque<f32>,
    utterance_start: Option<Millis>,
    last_cut: Millis,
}

impl SpeechInput {
    /// Keeps the bot's output, so that its echo is not taken for the caller.
    pub(crate) fn played(&mut self, samples: &[f32]) {
        self.played.extend(samples);
        keep_latest(&mut self.played, LONGEST_LEAD + Rate::ANALYSIS.time_of(samples.len()));
    }

    pub(crate) fn heard(&mut self, samples: &[f32], at: Millis) -> Vec<SpeechEvent> {
        let offset = at - self.listener.now();
        samples.chunks(Rate::ANALYSIS.samples_in(STEP)).filter_map(|step| self.step(step, offset)).collect()
    }

    /// How long ago the utterance began, if the caller is speaking now.
    pub(crate) fn talked_for(&self) -> Millis {
        let start = self.utterance_start.filter(|_| self.listener.is_speaking());
        start.map_or(Millis::ZERO, |start| self.listener.now() - start)
    }

    fn step(&mut self, samples: &[f32], offset: Millis) -> Option<SpeechEvent> {
        let played: Vec<f32> = self.played.drain(..samples.len().min(self.played.len())).collect();
        self.listener.push(&played, samples);
        self.history.extend(samples);
        let now = self.listener.now();

        let Some(start) = self.utterance_start else {
            keep_latest(&mut self.history, LOOK_BACK);
            let start = self.listener.speech_started().filter(|_| self.listener.is_speaking())?.max(self.last_cut);
            self.utterance_start = Some(start);
            return Some(SpeechEvent::Began(self.audible(Span::new(start, now)).start + offset));
        };
        let end = match self.listener.speech_ended().filter(|_| !self.listener.is_speaking()) {
            Some(end) if now - end >= END_OF_TURN => end.max(start),
            _ if now - start >= LONGEST_UTTERANCE => now,
            _ => return None,
        };
        (self.utterance_start, self.last_cut) = (None, end);
        let history = Clip::new(Rate::ANALYSIS, self.history.iter().copied().collect());
        let speech = Span::new(start, end);
        let clip = history.slice(speech.shifted(history.duration() - now).widened(MARGIN));
        Some(SpeechEvent::Ended { clip, speech: self.audible(speech).shifted(offset) })
    }

    /// The listener's edges follow the noise floor, in steps of 10 ms. These follow the voice, to the millisecond.
    fn audible(&mut self, rough: Span) -> Span {
        let (rate, history) = (Rate::ANALYSIS, &*self.history.make_contiguous());
        let first = self.listener.now() - rate.time_of(history.len());
        let sought = rough.shifted(-first).widened(EDGE_TOLERANCE);
        let within = rate.range_of(Span::new((sought.start - LONGEST_MISSED).max(Millis::ZERO), sought.end));
        let (window, step) = (rate.samples_in(Millis(5.0)), rate.samples_in(Millis(1.0)));
        let near = history.get(within.start..within.end.min(history.len())).unwrap_or_default();
        let powers: Vec<f32> = near.windows(window).step_by(step).map(mean_power).collect();
        let least = powers.iter().copied().fold(0.0, f32::max) * AUDIBLE.amplitude().powi(2);
        let middle = |index: usize| first + rate.time_of(within.start + index * step + window / 2);
        let words = runs(0..powers.len(), LONGEST_GAP_MS, |index| powers[index] > least);
        let mut own = words.iter().filter(|words| middle(words.end) > rough.start - EDGE_TOLERANCE);
        match own.next().map(|opening| (opening.start, own.next_back().unwrap_or(opening).end - 1)) {
            // If even the first window is audible, so is the noise, and the listener's edges are the better ones.
            Some((start, end)) if start > 0 => Span::new(middle(start), middle(end)),
            _ => rough,
        }
    }
}

fn keep_latest(samples: &mut VecDeque<f32>, length: Millis) {
    samples.drain(..samples.len().saturating_sub(Rate::ANALYSIS.samples_in(length)));
}
