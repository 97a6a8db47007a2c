//! Where a track holds sound, and which of that sound is speech.
//!
//! An utterance starts at its first 5 ms, and ends at its last 5 ms, that come within 28 dB of its loudest 5 ms.
//! It must hold a vowel. Voiceless sound counts only where it joins a vowel as a consonant would, which leaves out
//! breaths and clicks. Where noise hides that threshold, the edge is where any band first rises out of the noise.

mod clutter;
mod dense;
mod edges;
#[cfg(test)]
mod fit;
pub mod frames;
pub(crate) mod neural;
pub mod noise;
mod scene;
pub(crate) mod silero;
pub mod speaker;
mod stubs;
#[cfg(test)]
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;
pub(crate) mod texture;
mod voice;

use std::ops::Range;

use audio::{Decibels, Millis, Rate, Span, Track, TrackWriter, quantile};
use base::Result;
use clutter::Clutter;
use edges::Edges;
use frames::{Bands, Frames, TICKS_PER_FRAME, joined, runs, span_of_ticks, widened};
use scene::Scene;
use speaker::Speaker;
use voice::Voicing;

/// A silence of more milliseconds than this parts two spans of speech.
const SHORTEST_PAUSE: usize = 250;
/// Milliseconds after a vowel in which its consonants and its reverberation may sound.
const RING: usize = 600;
/// Idle frames on each side of an utterance that show how its background flickers.
const FLICKER_FRAMES: usize = 500;

/// The spans of a track in which somebody speaks, in order. Noise, tones and music are not speech.
pub fn speech_spans(track: &Track) -> Result<Vec<Span>> {
    Ok(Activity::find(track, &Frames::measure(track)?, &[])?.speech_spans())
}

/// The speech within a span, timed from the track's start.
pub fn speech_in(track: &Track, span: Span) -> Result<Vec<Speech>> {
    /// Shown to the detector on both sides, so that it can learn the line's noise.
    const SURROUNDINGS: Millis = Millis(1000.0);
    let whole = Span::new(Millis::ZERO, track.duration());
    let (Some(span), Some(shown)) = (span.overlap(whole), span.widened(SURROUNDINGS).overlap(whole)) else {
        return Ok(Vec::new());
    };
    let mut excerpt = TrackWriter::new(Rate::ANALYSIS);
    track.read_span(shown, |samples| excerpt.push(samples))?;
    let excerpt = excerpt.finish()?;
    let activity = Activity::find(&excerpt, &Frames::measure(&excerpt)?, &[])?;
    let inside = activity.speech_within(span.shifted(-shown.start));
    Ok(inside.into_iter().map(|speech| Speech { span: speech.span.shifted(shown.start), ..speech }).collect())
}

/// Speech without a pause.
#[derive(Debug, Clone, Copy)]
pub struct Speech {
    pub span: Span,
    /// How far the loudest 5 ms of its utterance stand above the noise.
    pub over_noise: Decibels,
    /// How far they stand above what is left of an echo just before the span starts.
    pub over_echo: Decibels,
}

pub struct Activity {
    pub speech: Vec<Speech>,
    /// Everything that clearly stands out from the background, speech included.
    pub sounds: Vec<Span>,
    /// Loud sounds that were not counted as speech, but might be.
    pub unsure: Vec<Span>,
    /// Beeps and chimes.
    pub(crate) tones: Vec<Span>,
    /// The first moments of words that were cut off too soon to be speech by themselves.
    pub(crate) stubs: Vec<Span>,
}

impl Activity {
    /// `echo` is, frame by frame, the most that is left of an echo on the track; it is empty where there is none.
    pub fn find(track: &Track, frames: &Frames, echo: &[Bands]) -> Result<Self> {
        let scene = Scene::new(frames, echo);
        let Voicing { vowels, tones, neural } = Voicing::find(track, &scene)?;
        let Speaker { utterances, unsure } = Speaker::find(&scene, &vowels);
        let unsure = unsure.into_iter().map(span_of_ticks).collect();
        let speech = speech(&scene, &utterances, &tones, &neural);
        let tones: Vec<Span> = tones.iter().map(|tone| span_of_ticks(scene.ticks_of(tone))).collect();
        let stubs = stubs::find(&scene, &speech.iter().map(|speech| speech.span).collect::<Vec<_>>(), &tones);
        Ok(Self { speech, sounds: sounds(&scene), unsure, tones, stubs })
    }

    pub fn speech_spans(&self) -> Vec<Span> {
        self.speech.iter().map(|speech| speech.span).collect()
    }

    /// The speech cut to `span`.
    pub(crate) fn speech_within(&self, span: Span) -> Vec<Speech> {
        self.speech.iter().filter_map(|speech| Some(Speech { span: speech.span.overlap(span)?, ..*speech })).collect()
    }
}

fn speech(scene: &Scene, utterances: &[Vec<Range<usize>>], tones: &[Range<usize>], neural: &[f32]) -> Vec<Speech> {
    let idle = idle_frames(scene, &utterances.concat());
    let calm: Vec<usize> = idle.iter().copied().filter(|&frame| !scene.is_loud(frame)).collect();
    let clutter = Clutter { scene, idle: &idle, neural };
    let mut speech: Vec<Speech> = Vec::new();
    let mut taken = 0;
    for (index, vowels) in utterances.iter().enumerate() {
        let voiced = vowels[0].start..vowels[vowels.len() - 1].end;
        let next = utterances.get(index + 1).map_or(scene.frames.ticks.len(), |next| next[0].start);
        let within = widened(&voiced, edges::REACH, next);
        let peak = scene.peak(&voiced);
        let mut foreign = clutter.around(&voiced, peak);
        foreign.extend_from_slice(tones);
        foreign.sort_by_key(|frames| frames.start);
        let pieces = Edges::new(scene, &joined(foreign, 0), peak, flicker(scene, &calm, &voiced))
            .speech(vowels, within.start.max(taken)..within.end);
        for ticks in joined(pieces, SHORTEST_PAUSE) {
            let span = span_of_ticks(ticks.clone());
            match speech.last_mut() {
                Some(last) if ticks.start <= taken + SHORTEST_PAUSE => last.span.end = span.end,
                _ => {
                    let echo = scene.echo_at(ticks.start.saturating_sub(20)).max(frames::LEAST_POWER);
                    let over_noise = Decibels::of_power(peak / scene.noise_at(ticks.start));
                    speech.push(Speech { span, over_noise, over_echo: Decibels::of_power(peak / echo) });
                }
            }
            taken = ticks.end;
        }
    }
    speech
}

/// The frames that are far from any vowel.
fn idle_frames(scene: &Scene, vowels: &[Range<usize>]) -> Vec<usize> {
    let is_idle = |&frame: &usize| {
        let tick = frame * TICKS_PER_FRAME;
        let next = vowels.get(vowels.partition_point(|vowel| vowel.end + RING < tick));
        next.is_none_or(|vowel| vowel.start > tick + edges::REACH)
    };
    (0..scene.prominence.len()).filter(is_idle).collect()
}

/// The contrast that the background reaches now and then by itself, around these ticks. Clatter and babble reach far
/// more than hiss does.
fn flicker(scene: &Scene, calm: &[usize], ticks: &Range<usize>) -> f32 {
    let place = calm.partition_point(|frame| frame * TICKS_PER_FRAME < ticks.start);
    let near = &calm[widened(&(place..place), FLICKER_FRAMES, calm.len())];
    1.2 * quantile(near.iter().map(|&frame| scene.prominence[frame].contrast), 0.92).unwrap_or(0.0)
}

fn sounds(scene: &Scene) -> Vec<Span> {
    /// Below this, even on a silent line, nobody would hear a sound: -65 dB relative to full scale.
    const FAINTEST: f32 = 3e-7;
    let stands_out = |frame: usize| scene.is_loud(frame) && scene.prominence[frame].excess > FAINTEST;
    runs(0..scene.prominence.len(), 10, |frame| scene.prominence[frame].is_sound())
        .into_iter()
        .filter_map(|frames| {
            let clear = frames.clone().find(|&frame| stands_out(frame))?;
            let ticks = scene.ticks_of(&(frames.start.max(clear.saturating_sub(10))..frames.end));
            let pieces = Edges::new(scene, &[], scene.peak(&ticks), 0.0).audible(ticks);
            Some(span_of_ticks(pieces.first()?.start..pieces.last()?.end))
        })
        .collect()
}
