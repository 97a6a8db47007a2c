//! Finds where a voice sounds, among all the sounds of a track.

use std::ops::Range;

use super::frames::{FRAME_SAMPLES, joined, padded, runs, split, widened};
use super::scene::Scene;

use super::neural::NeuralDetector;
use super::texture::{Texture, TextureMeter, is_chime, voice_odds};
use crate::audio::Track;
use crate::error::Result;

/// Frames per texture.
const STEP: usize = 2;
/// Textures in a row that make a vowel.
const SHORTEST_VOWEL: usize = 3;
/// A vowel is judged with this many textures on each side; beside music, with only the near ones.
const CONTEXT: usize = 75;
const NEAR: usize = 8;
/// Odds beyond which, either way, a sound is plainly a voice or plainly not.
pub const PLAIN_ODDS: f32 = 2.0;

/// A sound that could be a vowel.
pub struct Vowel {
    pub frames: Range<usize>,
    /// That it is one: see [`voice_odds`].
    pub odds: f32,
}

/// Both in order of time.
#[derive(Default)]
pub struct Voicing {
    pub vowels: Vec<Vowel>,
    /// Ranges of frames.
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
                voicing.vowels.extend(burst.vowels(&tones));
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
}

impl Burst {
    fn measure(track: &Track, scene: &Scene, frames: Range<usize>, meter: &mut TextureMeter) -> Result<Self> {
        const FRAMES_PER_READ: usize = 200 * STEP;
        const HOP: usize = STEP * FRAME_SAMPLES;
        const MARGIN: usize = (TextureMeter::WINDOW - FRAME_SAMPLES) / 2;
        /// Samples before the burst from which the neural detector learns the background.
        const RUN_UP: usize = 2048;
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
        Ok(Self { frames, textures })
    }

    fn frames_of(&self, textures: &Range<usize>) -> Range<usize> {
        let frame_of = |index: usize| (self.frames.start + index * STEP).min(self.frames.end);
        frame_of(textures.start)..frame_of(textures.end)
    }

    /// Pure tones, even where they touch speech, and chimes that a moment of silence sets apart.
    fn tones(&self) -> Vec<Range<usize>> {
        let count = self.textures.len();
        let pure = runs(0..count, 0, |index| self.textures[index].is_tone()).into_iter().filter(|tone| tone.len() >= 2);
        // A texture is held against the one 40 ms before it, which is thus part of the same tone.
        let mut tones: Vec<Range<usize>> =
            pure.map(|tone| tone.start.saturating_sub(3)..(tone.end + 1).min(count)).collect();
        let is_chime = |sound: &Range<usize>| is_chime(&self.textures[sound.clone()]);
        tones.extend(runs(0..count, 0, |index| self.textures[index].partials > 0).into_iter().filter(is_chime));
        tones.sort_by_key(|tone| tone.start);
        joined(tones, 0)
    }

    fn vowels(&self, tones: &[Range<usize>]) -> Vec<Vowel> {
        let mut textures = self.textures.clone();
        tones.iter().for_each(|tone| textures[tone.clone()].fill(Texture::default()));
        let is_voiced = |index: usize| {
            let texture = &textures[index];
            // A breath is rough too, but far softer than the speech around it.
            let around = &textures[widened(&(index..index + 1), CONTEXT, textures.len())];
            let is_loud = || around.iter().all(|other| texture.excess > other.excess / 60.0);
            let is_periodic = index > 0 && texture.continues(&textures[index - 1]);
            texture.partials >= 2 && (is_periodic || texture.is_rough_vowel() && is_loud())
        };
        let voiced = runs(0..textures.len(), 0, is_voiced).into_iter().filter(|run| run.len() >= SHORTEST_VOWEL);
        // Long runs are judged piece by piece, since music may run straight into speech.
        let pieces = voiced.flat_map(|run| split(&run, NEAR));
        pieces.map(|piece| Vowel { frames: self.frames_of(&piece), odds: odds_in_context(&textures, &piece) }).collect()
    }
}

fn odds_in_context(textures: &[Texture], vowel: &Range<usize>) -> f32 {
    let odds = |within: Range<usize>| voice_odds(&textures[within]);
    let context = widened(vowel, CONTEXT, textures.len());
    let is_music = |side: Range<usize>| {
        let held = textures[side.clone()].iter().filter(|texture| texture.held > 0.3).count();
        held > CONTEXT / 6 && odds(side) < -PLAIN_ODDS
    };
    if is_music(context.start..vowel.start) || is_music(vowel.end..context.end) {
        let other_side = odds(context.start..vowel.end).max(odds(vowel.start..context.end));
        other_side.min(odds(widened(vowel, NEAR / 2, textures.len()))) - PLAIN_ODDS
    } else {
        odds(context)
    }
}
