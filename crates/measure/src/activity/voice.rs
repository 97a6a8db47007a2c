//! Finds where a voice sounds, among all the sounds of a track.

use std::ops::Range;

use audio::Track;
use audio::simd::greatest;
use base::Result;

use super::frames::{FRAME_SAMPLES, joined, padded, runs, split, widened};
use super::neural::{NeuralDetector, SILENT_ODDS};
use super::scene::Scene;
use super::silero::{CHUNK, Network};
use super::texture::{Texture, TextureMeter, is_chime, voice_odds};

/// Frames per texture.
const STEP: usize = 2;
/// Textures in a row that make a vowel.
const SHORTEST_VOWEL: usize = 3;
/// A vowel is judged with this many textures on each side, and a long one in pieces of so many.
const CONTEXT: usize = 40;
const PIECE: usize = 6;

/// A sound that could be a vowel.
pub struct Vowel {
    pub frames: Range<usize>,
    /// That it is one: see [`voice_odds`].
    pub(crate) odds: f32,
}

/// All in order of time.
pub(crate) struct Voicing {
    pub(crate) vowels: Vec<Vowel>,
    /// Ranges of frames.
    pub(crate) tones: Vec<Range<usize>>,
    /// The neural detector's odds for each frame.
    pub(crate) neural: Vec<f32>,
}

impl Voicing {
    pub(crate) fn find(track: &Track, scene: &Scene) -> Result<Self> {
        let mut voicing = Self { vowels: Vec::new(), tones: Vec::new(), neural: neural_odds(track, scene)? };
        let mut meter = TextureMeter::default();
        for frames in runs(0..scene.prominence.len(), 12, |frame| scene.prominence[frame].is_sound()) {
            if frames.len() >= STEP * SHORTEST_VOWEL && frames.clone().any(|frame| scene.is_clear(frame)) {
                let burst = Burst::measure(track, scene, &voicing.neural, frames, &mut meter)?;
                let tones = burst.tones();
                voicing.vowels.extend(burst.vowels(&tones));
                voicing.tones.extend(tones.iter().map(|tone| burst.frames_of(tone)));
            }
        }
        Ok(voicing)
    }
}

/// The neural detector's odds for each frame. It is asked only around sound that is clear of the background.
fn neural_odds(track: &Track, scene: &Scene) -> Result<Vec<f32>> {
    /// In frames: how much it hears before and after such sound, and how far its gain looks.
    const MARGIN: usize = 16;
    const GAIN_REACH: usize = 150;
    /// How far its output lags behind the sound.
    const LAG: usize = 3;
    /// Frames that make a whole number of chunks.
    const BLOCK: usize = 5 * CHUNK / FRAME_SAMPLES;
    /// Frames that the network takes at once.
    const BATCH: usize = 6 * BLOCK;
    let (network, count) = (Network::shared()?, scene.prominence.len());
    let excess: Vec<f32> = scene.prominence.iter().map(|frame| frame.excess).collect();
    let mut odds = vec![SILENT_ODDS; count];
    for sound in runs(0..count, 3 * MARGIN, |frame| scene.is_clear(frame)) {
        let (mut neural, heard) = (NeuralDetector::new(network), widened(&sound, MARGIN, count));
        for (start, odds) in heard.clone().step_by(BATCH).zip(odds[heard.clone()].chunks_mut(BATCH)) {
            let end = start + odds.len().next_multiple_of(BLOCK);
            let samples = track.samples(start * FRAME_SAMPLES..end * FRAME_SAMPLES)?;
            for (first, block) in (start..).step_by(BLOCK).zip(samples.chunks(BLOCK * FRAME_SAMPLES)) {
                let near = widened(&(first..first + BLOCK), GAIN_REACH, heard.end);
                let loudest = greatest(&excess[near.start.max(heard.start)..near.end]);
                neural.push(block, loudest, scene.background.at(first).power());
            }
            let chunks = neural.take_odds();
            for (frame, odds) in odds.iter_mut().enumerate() {
                *odds = chunks[(frame * FRAME_SAMPLES + FRAME_SAMPLES / 2) / CHUNK];
            }
        }
    }
    Ok((0..count).map(|frame| odds[frame].max(odds[(frame + LAG).min(count - 1)])).collect())
}

/// A stretch of sound between silences. Its ranges are of textures.
struct Burst {
    frames: Range<usize>,
    textures: Vec<Texture>,
}

impl Burst {
    fn measure(
        track: &Track,
        scene: &Scene,
        neural: &[f32],
        frames: Range<usize>,
        meter: &mut TextureMeter,
    ) -> Result<Self> {
        const FRAMES_PER_READ: usize = 200 * STEP;
        const HOP: usize = STEP * FRAME_SAMPLES;
        const MARGIN: usize = (TextureMeter::WINDOW - FRAME_SAMPLES) / 2;
        let mut textures = Vec::new();
        meter.forget();
        for first in frames.clone().step_by(FRAMES_PER_READ) {
            let end = frames.end.min(first + FRAMES_PER_READ);
            let start = (first * FRAME_SAMPLES) as isize - MARGIN as isize;
            let samples = padded(track, start, (end - first) * FRAME_SAMPLES + 2 * MARGIN)?;
            for (frame, window) in (first..end).step_by(STEP).zip(samples.windows(TextureMeter::WINDOW).step_by(HOP)) {
                textures.push(if scene.prominence[frame].is_sound() {
                    meter.measure(window, &scene.frames.bands[frame], &scene.mask(frame), neural[frame])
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
        // A texture is compared with the one 40 ms before it, which is thus part of the same tone.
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
        let judged = |piece: Range<usize>| {
            let neural = textures[piece.clone()].iter().map(|texture| texture.voice).fold(f32::MIN, f32::max);
            let odds = voice_odds(neural, &textures[widened(&piece, CONTEXT, textures.len())]);
            Vowel { frames: self.frames_of(&piece), odds }
        };
        voiced.flat_map(|run| split(&run, PIECE)).map(judged).collect()
    }
}
