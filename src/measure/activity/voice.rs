//! Finds where a voice sounds, among all the sounds of a track.

use std::ops::Range;

use super::Scene;
use super::frames::{FRAME_SAMPLES, joined, padded, runs, split, widened};
use super::knob;
use super::neural::NeuralDetector;
use super::texture::{MUSICAL, Texture, TextureMeter, musicality};
use crate::audio::Track;
use crate::error::Result;

/// Frames per texture.
const STEP: usize = 2;
/// Textures in a row that make a vowel.
const SHORTEST_VOWEL: usize = 3;
/// Textures on each side of a vowel that decide whether it is a note of music instead.
const NEAR: usize = 8;
const CONTEXT: usize = 50;
const FAR: usize = 200;
/// Amid music, a sound must score this far under [`MUSICAL`] to be a voice.
const AMID_MUSIC: f32 = 0.2;

/// Ranges of frames, in order.
#[derive(Default)]
pub struct Voicing {
    pub vowels: Vec<Range<usize>>,
    pub tones: Vec<Range<usize>>,
}

impl Voicing {
    pub fn find(track: &Track, scene: &Scene) -> Result<Self> {
        let mut voicing = Self::default();
        let mut meter = TextureMeter::new();
        for frames in runs(0..scene.prominence.len(), 12, |frame| scene.prominence[frame].is_sound()) {
            let is_clear = |frame: usize| scene.prominence[frame].excess > scene.background.at(frame).power();
            if frames.len() >= STEP * SHORTEST_VOWEL && frames.clone().any(is_clear) {
                let burst = Burst::measure(track, scene, frames, &mut meter)?;
                let tones = burst.tones();
                voicing.vowels.extend(burst.vowels(&tones).iter().map(|vowel| burst.frames_of(vowel)));
                voicing.tones.extend(tones.iter().map(|tone| burst.frames_of(tone)));
            }
        }
        Ok(voicing)
    }
}

/// A stretch of sound between silences. Its ranges are of textures.
struct Burst {
    frames: Range<usize>,
    textures: Vec<Texture>,
    /// The power over the mask at each texture.
    excess: Vec<f32>,
}

impl Burst {
    fn measure(track: &Track, scene: &Scene, frames: Range<usize>, meter: &mut TextureMeter) -> Result<Self> {
        const FRAMES_PER_READ: usize = 200 * STEP;
        const HOP: usize = STEP * FRAME_SAMPLES;
        const MARGIN: usize = (TextureMeter::WINDOW - FRAME_SAMPLES) / 2;
        /// Samples before the burst from which the neural detector learns the background.
        const RUN_UP: usize = 2048;
        let excess: Vec<f32> = frames.clone().step_by(STEP).map(|frame| scene.prominence[frame].excess).collect();
        let mut neural = NeuralDetector::new();
        let mut textures = Vec::new();
        meter.forget();
        for first in frames.clone().step_by(FRAMES_PER_READ) {
            let end = frames.end.min(first + FRAMES_PER_READ);
            let start = (first * FRAME_SAMPLES) as isize - MARGIN as isize;
            let samples = padded(track, start, (end - first) * FRAME_SAMPLES + 2 * MARGIN + HOP)?;
            let loudest = scene.prominence[widened(&(first..end), 50, frames.end)]
                .iter()
                .map(|frame| frame.excess)
                .fold(0.0, f32::max);
            if first == frames.start {
                neural.push(&padded(track, start - RUN_UP as isize, RUN_UP + TextureMeter::WINDOW)?, loudest);
            }
            for (frame, ahead) in
                (first..end).step_by(STEP).zip(samples.windows(TextureMeter::WINDOW + HOP).step_by(HOP))
            {
                let (window, next) = ahead.split_at(TextureMeter::WINDOW);
                let voice = neural.push(next, loudest);
                textures.push(if scene.prominence[frame].is_sound() {
                    meter.measure(window, &scene.frames.bands[frame], &scene.mask(frame), voice)
                } else {
                    meter.forget();
                    Texture::default()
                });
            }
        }
        if std::env::var("DUMP").is_ok() {
            for (i, t) in textures.iter().enumerate() {
                eprintln!(
                    "T {} {} {} {} {} {} {}",
                    frames.start + i * STEP,
                    t.periodicity,
                    t.voice * 134.0,
                    t.held,
                    t.likeness * 12.0,
                    t.strongest,
                    excess[i]
                );
            }
        }
        Ok(Self { frames, textures, excess })
    }

    fn frames_of(&self, textures: &Range<usize>) -> Range<usize> {
        let frame_of = |index: usize| (self.frames.start + index * STEP).min(self.frames.end);
        frame_of(textures.start)..frame_of(textures.end)
    }

    fn loudest(&self, within: Range<usize>) -> f32 {
        self.excess[within].iter().copied().fold(0.0, f32::max)
    }

    /// Of the moments that come within 17 dB of `loudest`.
    fn musicality(&self, within: Range<usize>, loudest: f32) -> f32 {
        musicality(within.filter(|&index| self.excess[index] > loudest / 50.0).map(|index| &self.textures[index]))
    }

    /// Pure tones, even where they touch speech, and chimes that a moment of silence sets apart.
    fn tones(&self) -> Vec<Range<usize>> {
        let count = self.textures.len();
        let pure = runs(0..count, 0, |index| self.textures[index].is_tone()).into_iter().filter(|tone| tone.len() >= 2);
        // A texture is held against the one 40 ms before it, which is thus part of the same tone.
        let mut tones: Vec<Range<usize>> =
            pure.map(|tone| tone.start.saturating_sub(3)..(tone.end + 1).min(count)).collect();
        let is_chime = |sound: &Range<usize>| {
            sound.len() >= 6
                && self.musicality(sound.clone(), self.loudest(sound.clone())) > MUSICAL + knob("CHIME", 0.15)
        };
        tones.extend(runs(0..count, 0, |index| self.textures[index].partials > 0).into_iter().filter(is_chime));
        tones.sort_by_key(|tone| tone.start);
        joined(tones, 0)
    }

    fn vowels(&self, tones: &[Range<usize>]) -> Vec<Range<usize>> {
        let count = self.textures.len();
        let mut is_tone = vec![false; count];
        tones.iter().for_each(|tone| is_tone[tone.clone()].fill(true));
        let is_voiced = |index: usize| {
            let texture = &self.textures[index];
            // A breath is rough too, but far softer than the speech around it.
            let is_loud = || {
                self.excess[index] > self.loudest(widened(&(index..index + 1), CONTEXT, count)) / knob("RLOUD", 60.0)
            };
            let is_periodic =
                index > 0 && texture.continues(&self.textures[index - 1]) && texture.voice > knob("PVOICE", 0.4);
            !is_tone[index] && texture.partials >= 2 && (is_periodic || texture.is_rough_vowel() && is_loud())
        };
        // Long runs are judged piece by piece, since music may run straight into speech.
        let voiced = runs(0..count, 0, is_voiced).into_iter().filter(|run| run.len() >= SHORTEST_VOWEL);
        let pieces = voiced.flat_map(|run| split(&run, NEAR));
        joined(pieces.filter(|piece| !self.is_music(piece, &is_tone)), 0)
    }

    fn is_music(&self, vowel: &Range<usize>, is_tone: &[bool]) -> bool {
        let loudest = self.loudest(vowel.clone());
        let score = |within: Range<usize>| {
            let counts = |&index: &usize| !is_tone[index] && self.excess[index] > loudest / 50.0;
            musicality(within.filter(counts).map(|index| &self.textures[index]))
        };
        let around = |reach: usize| widened(vowel, reach, self.textures.len());
        let (context, far) = (around(CONTEXT), around(FAR));
        let sides = [far.start..vowel.start, vowel.end..far.end];
        let amid_music = sides.into_iter().any(|side| side.len() > CONTEXT && score(side) > knob("AMID", MUSICAL));
        if amid_music {
            let calmer_side = score(context.start..vowel.end).min(score(vowel.start..context.end));
            calmer_side.max(score(around(NEAR / 2))) > MUSICAL - knob("AMIDM", AMID_MUSIC)
        } else {
            score(context) > knob("MUSICAL", MUSICAL)
        }
    }
}
