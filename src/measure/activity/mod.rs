//! Where a track holds sound, and which of that sound is speech.
//!
//! An utterance starts at its first 5 ms, and ends at its last 5 ms, that come within 28 dB of its loudest 5 ms.
//! It must hold a vowel. Voiceless sound counts only where it joins a vowel as a consonant would, which leaves out
//! breaths and clicks. Where noise hides that threshold, the edge is where any band first rises out of the noise.

mod edges;
pub mod frames;
pub mod neural;
pub mod noise;
pub mod texture;
mod voice;

use std::ops::Range;

use crate::audio::{Decibels, Track};
use crate::error::Result;
use crate::measure::percentiles::quantile;
use crate::time::Span;
use edges::Edges;
use frames::{Bands, Frames, TICKS_PER_FRAME, joined, runs, span_of_ticks, widened};
use noise::{Background, Prominence};
use voice::Voicing;

pub fn knob(name: &'static str, default: f32) -> f32 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?))).collect()
    });
    KNOBS.iter().find(|(k, _)| k == name).map_or(default, |(_, v)| *v)
}

/// A silence of more milliseconds than this parts two spans of speech.
const SHORTEST_PAUSE: usize = 250;
/// Vowels up to this many frames apart belong to one utterance, and so share its level.
const VOWEL_GAP: usize = 45;

/// The spans of a track in which somebody speaks, in order. Noise, tones and music are not speech.
pub fn speech_spans(track: &Track) -> Result<Vec<Span>> {
    Ok(Activity::find(track, &Frames::measure(track)?, &[])?.speech_spans())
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
}

impl Activity {
    /// `echo` is, frame by frame, the most that is left of an echo on the track; it is empty where there is none.
    pub fn find(track: &Track, frames: &Frames, echo: &[Bands]) -> Result<Self> {
        let scene = Scene::new(frames, echo);
        let speech = speech(&scene, &Voicing::find(track, &scene)?);
        Ok(Self { sounds: sounds(&scene), speech })
    }

    pub fn speech_spans(&self) -> Vec<Span> {
        self.speech.iter().map(|speech| speech.span).collect()
    }

    /// The speech cut to `span`.
    pub fn speech_within(&self, span: Span) -> Vec<Speech> {
        self.speech.iter().filter_map(|speech| Some(Speech { span: speech.span.overlap(span)?, ..*speech })).collect()
    }
}

/// A track's power beside what masks it.
struct Scene<'a> {
    frames: &'a Frames,
    echo: &'a [Bands],
    background: Background,
    prominence: Vec<Prominence>,
}

impl<'a> Scene<'a> {
    fn new(frames: &'a Frames, echo: &'a [Bands]) -> Self {
        let mut scene = Self { frames, echo, background: Background::learn(&frames.bands), prominence: Vec::new() };
        scene.prominence =
            frames.bands.iter().enumerate().map(|(frame, power)| Prominence::of(power, &scene.mask(frame))).collect();
        scene
    }

    fn mask(&self, frame: usize) -> Bands {
        let noise = self.background.at(frame).ceiling;
        self.echo.get(frame).map_or(noise, |echo| std::array::from_fn(|band| noise[band] + echo[band]))
    }

    /// Whether a frame stands out by more than any background does by itself.
    fn is_loud(&self, frame: usize) -> bool {
        self.prominence[frame].excess > knob("LOUD", 10.0) * self.background.at(frame).power()
    }

    fn noise_at(&self, tick: usize) -> f32 {
        self.background.at(tick / TICKS_PER_FRAME).power()
    }

    fn echo_at(&self, tick: usize) -> f32 {
        self.echo.get(tick / TICKS_PER_FRAME).map_or(0.0, |echo| echo.iter().sum())
    }

    /// The mean over these ticks, with silence beyond the track.
    fn power(&self, ticks: Range<usize>) -> f32 {
        self.frames.ticks[widened(&ticks, 0, self.frames.ticks.len())].iter().sum::<f32>() / ticks.len().max(1) as f32
    }

    /// The power of the loudest 5 ms that start in these ticks.
    fn peak(&self, ticks: &Range<usize>) -> f32 {
        ticks.clone().map(|tick| self.power(tick..tick + 5)).fold(0.0, f32::max)
    }

    fn ticks_of(&self, frames: &Range<usize>) -> Range<usize> {
        widened(&(frames.start * TICKS_PER_FRAME..frames.end * TICKS_PER_FRAME), 0, self.frames.ticks.len())
    }
}

fn speech(scene: &Scene, voicing: &Voicing) -> Vec<Speech> {
    let vowels = foreground(scene, &voicing.vowels);
    let utterances: Vec<&[Range<usize>]> =
        vowels.chunk_by(|earlier, later| later.start <= earlier.end + VOWEL_GAP * TICKS_PER_FRAME).collect();
    let idle = idle_frames(scene, &vowels);
    let mut speech: Vec<Speech> = Vec::new();
    let mut taken = 0;
    for (index, vowels) in utterances.iter().enumerate() {
        let voiced = vowels[0].start..vowels[vowels.len() - 1].end;
        let next = utterances.get(index + 1).map_or(scene.frames.ticks.len(), |next| next[0].start);
        let within = widened(&voiced, edges::REACH, next);
        let peak = scene.peak(&voiced);
        let pieces = Edges::new(scene, &voicing.tones, peak, flicker(scene, &idle, &voiced))
            .speech(vowels, within.start.max(taken)..within.end);
        for ticks in joined(pieces, SHORTEST_PAUSE) {
            let span = span_of_ticks(ticks.clone());
            match speech.last_mut() {
                Some(last) if ticks.start <= taken + SHORTEST_PAUSE => last.span.end = span.end,
                _ => speech.push(Speech {
                    span,
                    over_noise: Decibels::of_power(peak / scene.noise_at(ticks.start)),
                    over_echo: Decibels::of_power(
                        peak / scene.echo_at(ticks.start.saturating_sub(20)).max(frames::LEAST_POWER),
                    ),
                }),
            }
            taken = ticks.end;
        }
    }
    speech
}

/// The frames that are far from any vowel and hold nothing loud.
fn idle_frames(scene: &Scene, vowels: &[Range<usize>]) -> Vec<usize> {
    let is_idle = |&frame: &usize| {
        let tick = frame * TICKS_PER_FRAME;
        let next = vowels.get(vowels.partition_point(|vowel| vowel.end + 2 * edges::REACH < tick));
        next.is_none_or(|vowel| vowel.start > tick + edges::REACH / 2) && !scene.is_loud(frame)
    };
    (0..scene.prominence.len()).filter(is_idle).collect()
}

/// The contrast that the background reaches now and then by itself, around these ticks. Clatter and babble reach far
/// more than hiss does.
fn flicker(scene: &Scene, idle: &[usize], ticks: &Range<usize>) -> f32 {
    let place = idle.partition_point(|frame| frame * TICKS_PER_FRAME < ticks.start);
    let near = &idle[widened(&(place..place), knob("FLN", 500.0) as usize, idle.len())];
    knob("FLM", 1.2)
        * quantile(near.iter().map(|&frame| scene.prominence[frame].contrast), knob("FLQ", 0.98)).unwrap_or(0.0)
}

/// The ticks of the vowels that belong to the track's own speaker, not to voices in the background or to crosstalk.
fn foreground(scene: &Scene, vowels: &[Range<usize>]) -> Vec<Range<usize>> {
    let loudest =
        |frames: &Range<usize>| scene.prominence[frames.clone()].iter().map(|frame| frame.excess).fold(0.0, f32::max);
    let over_noise =
        |vowel: &Range<usize>| Decibels::of_power(loudest(vowel) / scene.background.at(vowel.start).power()).0;
    let clear: Vec<&Range<usize>> = vowels.iter().filter(|vowel| over_noise(vowel) > knob("MINSNR", 3.0)).collect();
    let levels = clear.iter().flat_map(|vowel| std::iter::repeat_n(Decibels::of_power(loudest(vowel)).0, vowel.len()));
    let Some(speaker) = quantile(levels, 0.85) else { return Vec::new() };
    let is_own = |vowel: &&Range<usize>| {
        let under_speaker = speaker - Decibels::of_power(loudest(vowel)).0;
        if std::env::var("DUMP").is_ok() {
            eprintln!("V {vowel:?} under {under_speaker} over {}", over_noise(vowel));
        }
        under_speaker < over_noise(vowel) + knob("OWN", 0.0) && under_speaker < 35.0
    };
    clear.into_iter().filter(is_own).map(|vowel| scene.ticks_of(vowel)).collect()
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
